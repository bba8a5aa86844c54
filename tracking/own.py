"""Explains each new top on a player's own pile: turned up, uncovered, put back or laid there."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from cardref.referee.table import Place, Role
from cardref.tracking.arrivals import (
    LIKELY_RANK,
    MATCH,
    PATIENCE,
    PLAIN_MATCH,
    SURE_FRAMES,
    Arrival,
    Witness,
)
from cardref.tracking.look import NUDGED, Look
from cardref.tracking.observations import Blank, Landing
from cardref.tracking.origins import Origin, Origins
from cardref.tracking.pile import OTHER_SUIT
from cardref.vision.sighting import Reading

COVERED_SECONDS = 0.3
"""For which the old top must stay away from every other pile, before it counts as covered."""
LONGEST_HIDDEN = 2.5
"""Seconds after which a card may have landed in another turn than the one in which it showed."""
DEEPEST = 40


@dataclass(frozen=True)
class _Waiting:
    arrival: Arrival
    before: Look | None
    displaced: Origin | None
    """The card that was on top. It counts as gone until it proves to be covered."""


class OwnPile:
    def __init__(
        self,
        place: Place,
        origins: Origins,
        witness: Witness,
        on_a_centre: Callable[[Reading], bool],
        *,
        is_extra: bool,
    ) -> None:
        self._place, self._origins = place, origins
        self._witness, self._on_a_centre = witness, on_a_centre
        self._plain_fill = place.role is Role.ROW and not is_extra
        self._beneath: deque[Look] = deque(maxlen=DEEPEST)
        self._returned: Origin | None = None
        """The top card's last departure, if it came back."""
        self.waiting: _Waiting | None = None

    def note(self, before: Look | None, arrival: Arrival, now: float) -> Iterator[Landing]:
        origins, after = self._origins, arrival.look
        returning = after.reading and origins.left_from(self._place, after.reading, now)
        if waiting := self.waiting:
            hovered = not waiting.arrival.look.plain_frames
            if hovered or (returning is waiting.displaced and self._uncovers(waiting.arrival)):
                before = self.waiting = None
        yield from self.landings(now, at_once=True)
        returning = returning if returning in origins.gone else None
        departure, self._returned = self._returned, returning
        if returning:
            origins.claim(returning)
            if before and before.reading:
                self._beneath.append(before)
            return
        if departure and before and not before.plain_frames:  # it was only held over its place
            displaced: Origin | None = origins.add(departure)
        else:
            displaced = origins.leave(self._place, before, arrival.hidden_since, now)
        if not after.reading:
            return
        # With several decks, a twin of the card beneath may have been laid on top.
        if self._uncovers(arrival) and (
            origins.one_deck or not displaced or self._beneath[-1].distance(after.quad) < NUDGED
        ):
            self._beneath.pop()
        else:
            self.waiting = _Waiting(arrival, before, displaced)

    def landings(self, now: float, *, at_once: bool = False) -> Iterator[Landing]:
        if self.waiting and (told := self._explain(self.waiting, now, at_once=at_once)) is not None:
            self.waiting = None
            yield from told

    def _uncovers(self, arrival: Arrival) -> bool:
        return bool(self._beneath) and arrival.is_card(self._beneath[-1].reading)

    def _explain(self, waiting: _Waiting, now: float, *, at_once: bool) -> list[Landing] | None:
        """None if it is too soon to say."""
        origins, arrival, place = self._origins, waiting.arrival, self._place
        t, covers = arrival.look.first_seen, waiting.displaced in origins.gone
        if not covers and self._uncovers(arrival):
            self._beneath.pop()
            return []
        if self._uncovers(arrival) and not at_once and now - t < PATIENCE:
            return None  # the old top may only be lifted
        origin = origins.best_for(arrival.reading, t, PLAIN_MATCH)
        fills = waiting.before is not None and waiting.before.shows is Blank.EMPTY
        if covers and place.role is Role.PAYOFF and not (origin and origin.in_flight(t)):
            origin = origins.above_its_twin(arrival.reading, t) or origin
        if place.role is Role.SIDE or (fills and place.role is Role.ROW):  # no card is turned there
            origin = origin or origins.misnamed(arrival.reading, t, besides=place)
        from_centre = not origin and self._on_a_centre(arrival.reading)
        if not origin and not from_centre and place.role is not Role.SIDE:
            is_vague = fills and not arrival.look.plain_frames and origins.any_in_flight(now)
            if is_vague and not at_once and now - t < PATIENCE:
                return None  # it may yet prove to be the card that is on its way
            self._beneath.clear()
            origins.turned_up(place, t)
            return []
        seen = self._witness(place, t) and arrival.look.plain_frames >= SURE_FRAMES
        has_left = not origin or origin.noticed_gone is not None
        settled = seen and has_left and now - t >= COVERED_SECONDS * covers
        harmless = origin and self._plain_fill and not covers
        if not (settled or harmless or at_once or now - t >= PATIENCE):
            return None
        if not origins.one_deck and not has_left:
            origin = None
        if not origin and place.role is not Role.SIDE:
            return []
        settled &= not self._uncovers(arrival)
        covers &= settled or not origins.one_deck or bool(origin and origin.place == place)
        return self._land(waiting, origin, covers=covers, sure=settled)

    def _land(
        self, waiting: _Waiting, origin: Origin | None, *, covers: bool, sure: bool
    ) -> list[Landing]:
        arrival, before = waiting.arrival, waiting.before
        if covers and before and waiting.displaced:
            self._origins.claim(waiting.displaced)
            self._beneath.append(before)
        elif before and not before.reading:
            self._beneath.clear()
        reading = arrival.reading
        if origin:
            self._origins.claim(origin)
            if origin.place == self._place:
                return []  # back from a centre pile, which has told that
            reading = reading.confirmed_by(origin.reading)
        onto = self._beneath[-1].reading if self._beneath else None
        watched = not arrival.interrupted and not arrival.crowded and not arrival.muddled
        if onto and _may_be_misread(onto, arrival.reading):
            are_plain = onto.beyond_doubt and arrival.reading.beyond_doubt
            was_carried = origin and arrival.by and not arrival.may_be_a_better_look
            watched &= bool(was_carried or (are_plain and (origin or arrival.by)))
        if not origin:  # from a hand, unless it came by another way unseen
            watched &= arrival.hidden_for < LONGEST_HIDDEN and not arrival.may_be_a_better_look
            watched &= bool(onto) or not arrival.may_have_lain_unseen
            watched &= not self._origins.has_twin_beside(self._place, reading)
        landing = Landing(
            arrival.landed_at,
            reading.card(LIKELY_RANK),
            origin.place if origin else None,
            self._place,
            onto.card(LIKELY_RANK) if onto else None,
            sure and watched and (not origin or origin.lay_there),
            arrival.by,
            reading.rank_odds,
            arrival.hidden_for / 2,
            candidates=tuple(reading.candidates),
        )
        return [landing]


def _may_be_misread(old: Reading, new: Reading) -> bool:
    """Whether the new top may be the old one. Red does not pass for black."""
    is_alike = old.same_rank(new) > MATCH or new.may_pass_for(old)
    return is_alike and old.same_colour(new) > OTHER_SUIT
