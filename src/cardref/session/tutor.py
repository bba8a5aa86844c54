"""Teaches: a tutorial's deal and first round, and the hints for players who are learning."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf

from msgspec.structs import replace

from cardref.catalogue import template
from cardref.events import Advice, AnyEvent, Chore, Hint, Notice, Opening, Reminder
from cardref.games import GAMES
from cardref.games.teaching import Hinter, hint
from cardref.games.umpire import Phase, Umpire
from cardref.referee import HouseRules, Record, Seat
from cardref.referee.events import Foul, Mistake
from cardref.referee.rules import GameName
from cardref.referee.text import name_key
from cardref.session.dealing import GuidedDeal
from cardref.session.hints import Hints
from cardref.tracking.layout import Layout
from cardref.tracking.track import CardTrack
from cardref.vision.sighting import Scene

PLAYERS, LOOK_SECONDS = 2, 0.13
LETTERS_A_SECOND, CALL_SECONDS = 14, 2.5
"""How fast a hint is heard or read, and about how long any other call takes."""
TO_TAKE_BACK = 10.0
"""Seconds for which nothing is called, while a learner hears why a card must go back."""
NEEDLESS_REMINDERS = {Chore.TURN_CARD, Chore.FILL_SPACE, Chore.PUT_DOWN}
MOST_EXPLAINED = 2
"""The times that a tutorial makes one remark."""


@dataclass
class Tutorial:
    game: GameName
    deal: GuidedDeal
    is_briefed: bool = False
    is_briefing: bool = False
    explained: Counter[Hint] = field(default_factory=Counter)


class Tutor:
    def __init__(self) -> None:
        self.tutorial: Tutorial | None = None
        self.is_speaking: Callable[[], bool] = bool
        """Whether the voice is, which may be slower than is reckoned with."""
        self._hints = Hints()
        self._quiet_since = self._looked_at = -inf

    @property
    def guided_deal(self) -> GuidedDeal | None:
        """The tutorial's, until it is done. No game is looked for meanwhile."""
        return self.tutorial.deal if self.tutorial and not self.tutorial.deal.is_done else None

    def begin(self, game: GameName, rules: HouseRules) -> None:
        description = GAMES[game]
        dealing = partial(description.dealing, description.rules_for(rules, PLAYERS))
        self.tutorial = Tutorial(game, GuidedDeal(dealing))

    def learners_in(self, record: Record, marked: Iterable[str]) -> frozenset[Seat]:
        """`marked` are names or seats. In a tutorial, everybody is learning."""
        keys, players = set(map(name_key, marked)), record.players.items()
        return frozenset(s for s, name in players if self.tutorial or keys & {s, name_key(name)})

    def as_dealt(self, layouts: list[Layout]) -> list[Layout]:
        """Those of a game that is about to begin, with what is known from watching its deal."""
        if not self.tutorial or self.tutorial.is_briefed or not self.tutorial.deal.was_seen_to_end:
            return layouts
        return list(map(self.tutorial.deal.dealing.as_dealt, layouts))

    def watch_the_deal(self, scene: Scene, tops: Sequence[CardTrack]) -> list[AnyEvent]:
        if not (deal := self.guided_deal) or not self._may_look(scene.t):
            return []
        return self._saying(deal.watch(scene, tops, self._quiet_since), scene.t)

    def coached(self, events: list[AnyEvent], umpire: Umpire, now: float) -> list[AnyEvent]:
        """The events of one moment, with what a learner should hear after them."""
        if not (learners := [s for s in umpire.game.seats if s in umpire.sheet.learners]):
            return events
        if umpire.phase is Phase.PLAYING:
            events = [event for event in events if not _is_no_help(event, learners)]
        return events + self._coaching(events, umpire, learners, now)

    def _coaching(
        self, events: Sequence[AnyEvent], umpire: Umpire, learners: Sequence[Seat], now: float
    ) -> list[AnyEvent]:
        hinter = GAMES[umpire.game.name].hinter(umpire)
        self._hints.note(events, umpire, now)
        if any(isinstance(event, Foul | Mistake | Notice | Advice) for event in events):
            self._quiet_since = max(self._quiet_since, now + CALL_SECONDS)
        if any(isinstance(event, Mistake) for event in events):
            umpire.allow_time(TO_TAKE_BACK)
        if self.tutorial and (remarks := self._remarks(self.tutorial, umpire, hinter, events)):
            return self._saying(remarks, now)
        if not self._may_look(now):
            return []
        if self.tutorial and self.tutorial.is_briefing:
            self.tutorial.is_briefing = now < self._quiet_since
            umpire.allow_time(2 * LOOK_SECONDS)
        due = self._hints.due(hinter, umpire, learners, self._quiet_since)
        return self._saying([due] if due else [], now)

    def _remarks(
        self, tutorial: Tutorial, umpire: Umpire, hinter: Hinter, events: Sequence[AnyEvent]
    ) -> list[Hint | Advice]:
        remarks: list[Hint | Advice] = []
        if not tutorial.is_briefed and any(isinstance(event, Opening) for event in events):
            tutorial.is_briefed = tutorial.is_briefing = True
            remarks += [*tutorial.deal.briefing(), *hinter.start()]
        for remark in (remark for event in events for remark in hinter.remarks(event)):
            tutorial.explained[remark] += 1
            remarks += [remark] * (tutorial.explained[remark] <= MOST_EXPLAINED)
        if umpire.sheet.ends:  # the players may have given the result themselves
            self.tutorial = None
            remarks.append(hint("finished"))
        return remarks

    def _may_look(self, now: float) -> bool:
        if now - self._looked_at < LOOK_SECONDS:
            return False
        self._looked_at = now
        self._quiet_since = max(self._quiet_since, now if self.is_speaking() else -inf)
        return True

    def _saying(self, remarks: Sequence[Hint | Advice], now: float) -> list[AnyEvent]:
        if remarks:
            letters = sum(len(template(remark.key)) for remark in remarks)
            self._quiet_since = max(self._quiet_since, now) + letters / LETTERS_A_SECOND
        return [replace(each, t=now) if isinstance(each, Hint) else each for each in remarks]


def _is_no_help(event: AnyEvent, learners: Sequence[Seat]) -> bool:
    """A hint explains a chore, where a reminder only names it. And a learner may take time."""
    if isinstance(event, Reminder):
        return event.seat in learners and event.chore in NEEDLESS_REMINDERS
    return event is Advice.SLOW_MOTION
