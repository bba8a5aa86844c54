"""The cards that have left a player's pile, or may have, and have not been seen to arrive."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from cardref.referee.table import Place, Role, Seat
from cardref.tracking.pile import Pile
from cardref.vision.sighting import Reading

IN_FLIGHT_SECONDS = 3.5
"""A card that has been gone for longer no longer holds up the referee."""
JUST_BEFORE = 1.5
GLIMPSE_MATCH = 0.2


@dataclass(frozen=True, eq=False)
class Origin:
    place: Place
    reading: Reading
    last_seen: float
    noticed_gone: float | None
    """None while the place is hidden, and the card may still be there."""

    def in_flight(self, now: float) -> bool:
        return self.noticed_gone is not None and now - self.noticed_gone < IN_FLIGHT_SECONDS


class Origins:
    def __init__(self, piles: Mapping[Place, Pile]) -> None:
        self._piles = {place: pile for place, pile in piles.items() if place.role is Role.LAYOUT}
        self.gone: list[Origin] = []

    def hidden_since(self, t: float) -> list[Origin]:
        """The top cards that have not been seen from `t` on."""
        return [
            Origin(place, pile.top.reading, pile.seen_at, noticed_gone=None)
            for place, pile in self._piles.items()
            if pile.top and pile.top.reading and pile.seen_at < t
        ]

    def best_for(self, reading: Reading, t: float, least_odds: float) -> Origin | None:
        """Where a card that was first seen elsewhere at `t` most likely came from."""

        def odds(origin: Origin) -> float:
            return origin.reading.same_card(reading) * (1 if origin.in_flight(t) else 0.8)

        left_in_time = [origin for origin in self.gone if origin.last_seen < t]
        best = max(left_in_time + self.hidden_since(t), key=odds, default=None)
        return best if best and odds(best) >= least_odds else None

    def glimpsed(self, reading: Reading, t: float) -> Origin | None:
        """Where such a card was glimpsed as it was turned up, just before `t`."""
        glimpses = [
            Origin(place, shows, seen_at, noticed_gone=seen_at)
            for place, pile in self._piles.items()
            for seen_at, shows in pile.turned_up
            if 0 < t - seen_at < JUST_BEFORE and shows.same_card(reading) > GLIMPSE_MATCH
        ]
        return max(glimpses, key=lambda origin: origin.reading.same_card(reading), default=None)

    def unwatched(self, t: float) -> tuple[Place, ...]:
        """The piles from which a card could have been turned and played unseen, just before `t`."""
        return tuple(
            place for place, pile in self._piles.items() if t - pile.unwatched_at < JUST_BEFORE / 2
        )

    def lies_in_layout(self, reading: Reading) -> bool:
        tops = (pile.top.reading for pile in self._piles.values() if pile.top)
        return any(top and top.same_card(reading) > 0.5 for top in tops)

    def claim(self, origin: Origin) -> None:
        if origin.noticed_gone is None:
            self._piles[origin.place].top = None
        elif origin in self.gone:
            self.gone.remove(origin)

    def missing(self) -> Mapping[Seat, int]:
        return Counter(origin.place.seat for origin in self.gone if origin.place.seat)
