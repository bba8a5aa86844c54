"""Follows the table in each layout that it may have, until play shows which is right."""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, inf

from cardref.events import Advice, AnyEvent
from cardref.games.umpire import Umpire
from cardref.referee.events import CARD_MOVES, Dealt, Seen
from cardref.tracking.decisions import AGREED
from cardref.tracking.layout import Layout
from cardref.tracking.track import CardTrack

BEATEN = 1e-5
"""The probability below which a layout is given up."""
TOO_LONG = 60.0
"""Seconds after which play has nothing more to tell."""
MOST_RIVALS = 5


class Candidates:
    def __init__(self, umpires: Sequence[Umpire]) -> None:
        self.leader = umpires[0]
        self._unheard: dict[Umpire, list[AnyEvent]] = {umpire: [] for umpire in umpires}
        self._starts = {umpire: umpire.layout.score for umpire in umpires}
        self._heard_until = -inf
        self._rank()

    @property
    def umpires(self) -> list[Umpire]:
        return list(self._unheard)

    def lacks(self, layout: Layout) -> bool:
        """Whether there is room for a layout, and no umpire follows all its piles."""
        return len(self._unheard) <= MOST_RIVALS and not any(
            _agree(umpire.layout, layout) and all(map(umpire.follows, layout.faces))
            for umpire in self._unheard
        )

    def admit(self, rival: Umpire) -> None:
        """It starts behind by the leader's support, and must make better sense of what follows."""
        self._starts[rival] = self._score(self.leader) - max(self.leader.decisions.support, 0)
        self._unheard[rival] = []
        self._rank()

    def stand_by(self, now: float) -> None:
        for umpire in self._unheard:
            umpire.stand_by(now)

    def update(self, opened: Sequence[CardTrack], now: float) -> list[AnyEvent]:
        """The leader's events. A new leader adds those that came after the old one's last."""
        for umpire, unheard in self._unheard.items():
            unheard.extend(umpire.update(opened, now))
        leader = self.leader
        self._rank()
        events, self._unheard[self.leader] = self._unheard[self.leader], []
        if self.leader is not leader:
            events = [r for r in events if isinstance(r, Advice) or r.t > self._heard_until + 0.5]
        times = (event.t for event in events if not isinstance(event, Advice | Dealt | Seen))
        self._heard_until = max(self._heard_until, *times, -inf)
        return events

    def _score(self, umpire: Umpire) -> float:
        return self._starts[umpire] + umpire.belief.evidence

    def _rank(self) -> None:
        scores = {umpire: self._score(umpire) for umpire in self._unheard}
        best = max(scores, key=scores.__getitem__)
        if scores[best] > scores[self.leader] + 1:  # a tie keeps its leader
            self.leader = best
        weights = {umpire: exp(score - scores[best]) for umpire, score in scores.items()}
        for umpire, weight in weights.items():
            layout = umpire.layout
            alike = sum(each for other, each in weights.items() if _agree(layout, other.layout))
            # A few cards can look like a deal by chance, until play makes sense of them.
            by_chance = exp(-layout.score - 2 * umpire.decisions.support)
            umpire.standing = alike / sum(weights.values()) / (1 + by_chance)
            if umpire is self.leader:
                continue
            umpire.standing = min(umpire.standing, AGREED)  # too little to accuse anybody
            is_idle = _agree(layout, best.layout) and umpire.now - umpire.began_at > TOO_LONG
            if weight < BEATEN or is_idle or self.leader.sheet.game.outcome:
                del self._unheard[umpire], self._starts[umpire]


class Tentative:
    """Follows in silence a table that may be no game at all."""

    def __init__(self, umpires: Sequence[Umpire]) -> None:
        self.candidates = Candidates(umpires)
        self._events: defaultdict[Umpire, list[AnyEvent]] = defaultdict(list)

    @property
    def withheld(self) -> list[AnyEvent]:
        """The leader's moves. It is too late for anything else."""
        return [e for e in self._events[self.candidates.leader] if isinstance(e, CARD_MOVES)]

    def is_passed(self, opened: Sequence[CardTrack], now: float) -> bool:
        events = self.candidates.update(opened, now)
        self._events[self.candidates.leader] += events
        return self.candidates.leader.has_shown_its_game


def _agree(layout: Layout, other: Layout) -> bool:
    """Whether they have the same game, with the same players."""
    return (layout.game, layout.seats) == (other.game, other.seats)
