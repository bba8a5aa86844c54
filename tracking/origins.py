"""The cards that have left a player's pile, or may have, and have not been seen to arrive."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from cardref.referee.table import Place, Seat
from cardref.tracking.arrivals import PLAIN_MATCH, SURE_FRAMES
from cardref.tracking.look import Look
from cardref.tracking.pile import Pile
from cardref.vision.sighting import Reading

IN_FLIGHT_SECONDS = 3.5
"""A card that has been gone for longer no longer holds up the referee."""
TWIN_SECONDS = 6.0
"""With several decks, a card that has been gone for longer may have turned up as its twin."""
PONDER_SECONDS = 60.0
JUST_BEFORE = 1.5
GLIMPSE_MATCH = 0.2
MOST_GONE = 30


@dataclass(frozen=True, eq=False)
class Origin:
    place: Place
    reading: Reading
    last_seen: float
    noticed_gone: float | None
    """None while the place is hidden, and the card may still be there."""
    lay_there: bool = False
    """It was seen there untouched, and so was not just passing."""

    def in_flight(self, now: float, seconds: float = IN_FLIGHT_SECONDS) -> bool:
        return self.noticed_gone is not None and now - self.noticed_gone < seconds


class Origins:
    def __init__(self, piles: Mapping[Place, Pile], *, one_deck: bool) -> None:
        self._all_piles = piles
        self.one_deck = one_deck
        self.gone: list[Origin] = []
        self.landed_at = -inf
        """When a card last landed anywhere."""
        self._turned_at: dict[Seat | None, float] = {}
        self.nudged: deque[Origin] = deque(maxlen=MOST_GONE)
        """Cards that were handled and seem to lie there still, as they would above their twins."""

    def leave(self, place: Place, look: Look | None, last_seen: float, now: float) -> Origin | None:
        if not look or not look.reading:
            return None
        return self.add(Origin(place, look.reading, last_seen, now, _lay_there(look)))

    def add(self, origin: Origin) -> Origin:
        self.gone = [*self.gone[-MOST_GONE:], origin]
        return origin

    def turned_up(self, place: Place, t: float) -> None:
        self._turned_at[place.seat] = t

    def in_the_air_since(self, origin: Origin, t: float) -> float:
        """Never, if it left long before `t`, or if a card has shown in its row since.

        It may then have been played unseen, or be that card, misread.
        """
        left_at = origin.noticed_gone if origin.lay_there and origin.in_flight(t) else None
        return left_at if left_at and left_at > self._turned_at.get(origin.place.seat, 0) else inf

    def flying(self, t: float) -> list[Origin]:
        return [origin for origin in self.gone if origin.in_flight(t)]

    def any_in_flight(self, t: float) -> bool:
        return any(origin.in_flight(t) or self._is_pondered(origin, t) for origin in self.gone)

    def left_from(self, place: Place, reading: Reading, t: float) -> Origin | None:
        left = (origin for origin in reversed(self._recent(t)) if origin.place == place)
        return next((o for o in left if o.reading.same_card(reading) > PLAIN_MATCH), None)

    def hidden_since(self, t: float) -> list[Origin]:
        """The top cards that have not been seen from `t` on."""
        return [
            Origin(place, pile.top.reading, pile.seen_at, None, _lay_there(pile.top))
            for place, pile in self._piles()
            if pile.top and pile.top.reading and pile.seen_at < t
        ]

    def best_for(self, reading: Reading, t: float, least_odds: float) -> Origin | None:
        """Where a card that was first seen elsewhere at `t` most likely came from."""

        def odds(origin: Origin) -> float:
            return origin.reading.same_card(reading) * (1 if origin.in_flight(t) else 0.8)

        left_in_time = [origin for origin in self._recent(t) if origin.last_seen < t]
        best = max(left_in_time + self.hidden_since(t), key=odds, default=None)
        return best if best and odds(best) >= least_odds else None

    def misnamed(self, reading: Reading, t: float, besides: Place) -> Origin | None:
        """A card on its way at `t` that was read as another, as an unfamiliar court may be."""
        flying = (o for o in self.flying(t) if o.last_seen < t and o.place != besides)
        return next((origin for origin in flying if origin.reading.may_pass_for(reading)), None)

    def glimpsed(self, reading: Reading, t: float) -> Origin | None:
        """Where such a card was glimpsed as it was turned up, just before `t`."""
        glimpses = [
            Origin(place, shows, seen_at, noticed_gone=seen_at)
            for place, pile in self._piles()
            for seen_at, shows in pile.turned_up
            if self.one_deck
            and 0 < t - seen_at < JUST_BEFORE
            and shows.same_card(reading) > GLIMPSE_MATCH
        ]
        return max(glimpses, key=lambda origin: origin.reading.same_card(reading), default=None)

    def above_its_twin(self, reading: Reading, t: float) -> Origin | None:
        lately = (origin for origin in self.nudged if abs(t - origin.last_seen) < JUST_BEFORE / 2)
        return next((origin for origin in lately if _are_alike(origin.reading, reading)), None)

    def has_twin_beside(self, place: Place, reading: Reading) -> bool:
        """Whether another of that player's piles shows this card, and may have given up a twin."""
        beside = (pile for at, pile in self._piles() if at.seat is place.seat and at != place)
        tops = (p.top for p in beside if not p.in_plain_view or p.handled_at > self.landed_at)
        return any(top and top.reading and _are_alike(top.reading, reading) for top in tops)

    def unwatched(self, t: float) -> tuple[Place, ...]:
        """The piles from which a card could have been turned and played unseen, just before `t`."""
        return tuple(
            place for place, pile in self._piles() if t - pile.unwatched_at < JUST_BEFORE / 2
        )

    def lying(self, reading: Reading) -> Look | None:
        """Such a card on top of a player's pile."""
        tops = (pile.top for _, pile in self._piles() if pile.top)
        return next(
            (top for top in tops if top.reading and top.reading.same_card(reading) > 0.5), None
        )

    def claim(self, origin: Origin) -> None:
        if origin.noticed_gone is None:
            self._all_piles[origin.place].top = None
        elif origin in self.gone:
            self.gone.remove(origin)

    def _recent(self, t: float) -> list[Origin]:
        return [
            origin
            for origin in self.gone
            if self.one_deck or origin.in_flight(t, TWIN_SECONDS) or self._is_pondered(origin, t)
        ]

    def _is_pondered(self, origin: Origin, t: float) -> bool:
        """A player with time to think may hold a card for as long as nothing else is played."""
        is_latest = origin.last_seen > self.landed_at and origin.in_flight(t, PONDER_SECONDS)
        return is_latest and not self.one_deck

    def _piles(self) -> Iterator[tuple[Place, Pile]]:
        return ((place, pile) for place, pile in self._all_piles.items() if place.seat)


def _are_alike(first: Reading, second: Reading) -> bool:
    return first.same_card(second) > PLAIN_MATCH or first.may_pass_for(second)


def _lay_there(look: Look) -> bool:
    return look.plain_frames >= SURE_FRAMES
