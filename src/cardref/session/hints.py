"""Decides when a learner hears a hint. The quicker they get, the longer each waits."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from math import inf

from cardref.events import AnyEvent, Hint
from cardref.games.teaching import Hinter, Ladder, hint
from cardref.games.umpire import Phase, Umpire
from cardref.referee import Seat
from cardref.referee.events import Discard, Play, Verdict

PATIENCE, MORE_PATIENCE, MOST_STREAK = 4.0, 1.0, 12
"""Seconds before a hint: at first, and more for each of so many plays that needed none."""
SETBACK = 3
"""The plays that are taken off a streak, when one has needed the plainest hint."""
REPEAT_SECONDS = 15.0
"""After which the last hint of a ladder is said once more."""
MOST_RESORTS = 3
ON_ITS_WAY = 3.0
"""Seconds for which a card that has been lifted is taken to be about to land."""


@dataclass
class _Climb:
    """How far up a ladder the hints have got."""

    since: float
    said: int = 0


class Hints:
    def __init__(self) -> None:
        self._streaks = Counter[Hashable]()
        """By each learner's name, or else seat."""
        self._climbs: dict[Ladder, _Climb] = {}
        self._helped: dict[Seat, bool] = {}
        """Who has had a hint since their last move, and whether it was the plainest."""
        self._resorts = _Climb(-inf)

    def note(self, events: Sequence[AnyEvent], umpire: Umpire, now: float) -> None:
        """A player who has just moved is not stuck."""
        for event in events:
            if not isinstance(event, Play | Discard):
                continue
            own = [each for each in self._climbs if each[0].seat in {event.seat, None}]
            self._climbs |= {ladder: _Climb(now) for ladder in own}
            was_plain, who = self._helped.pop(event.seat, None), _identity(umpire, event.seat)
            is_wrong = isinstance(event, Play) and event.verdict is Verdict.ILLEGAL
            change = -SETBACK if was_plain or is_wrong else int(was_plain is None)
            self._streaks[who] = min(max(self._streaks[who] + change, 0), MOST_STREAK)

    def due(
        self, hinter: Hinter, umpire: Umpire, learners: Collection[Seat], quiet_since: float
    ) -> Hint | None:
        now, ladders = umpire.now, filter(None, hinter.ladders(learners))
        self._climbs = {ladder: self._climbs.get(ladder) or _Climb(now) for ladder in ladders}

        def due_at(ladder: Ladder) -> float:
            climb, seats = self._climbs[ladder], [ladder[0].seat] if ladder[0].seat else learners
            streak = min(self._streaks[_identity(umpire, seat)] for seat in seats)
            wait = hinter.thinking_time * (PATIENCE + MORE_PATIENCE * streak * (not climb.said))
            return max(climb.since, quiet_since) + (
                wait if climb.said < len(ladder) else REPEAT_SECONDS
            )

        unfinished = (each for each, climb in self._climbs.items() if climb.said <= len(each))
        if not (ladder := min(unfinished, key=due_at, default=None)):
            return self._last_resort(hinter, umpire, learners, quiet_since)
        is_moving = any(now - flight.since < ON_ITS_WAY for flight in umpire.belief.best.air)
        if due_at(ladder) > now or is_moving or not umpire.is_settled:  # it may be out of date
            return None
        climb = self._climbs[ladder]
        climb.since, climb.said = now, climb.said + 1
        said = ladder[min(climb.said, len(ladder)) - 1]
        self._helped |= dict.fromkeys([said.seat] if said.seat else learners, bool(said.onto))
        return said

    def _last_resort(
        self, hinter: Hinter, umpire: Umpire, learners: Collection[Seat], quiet_since: float
    ) -> Hint | None:
        """Where nobody at the table knows the game. It gives up, since they may have left."""
        if self._resorts.since < umpire.still_since:
            self._resorts = _Climb(umpire.still_since)
        are_alone = len(learners) == len(umpire.game.seats) and umpire.phase is not Phase.OVER
        waited = min(umpire.still_for, umpire.now - quiet_since)
        if not are_alone or waited < REPEAT_SECONDS or self._resorts.said == MOST_RESORTS:
            return None
        self._resorts.said += 1
        return hint(hinter.last_resort)


def _identity(umpire: Umpire, seat: Seat) -> Hashable:
    return umpire.sheet.record.players.get(seat) or seat
