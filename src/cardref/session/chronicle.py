"""Adds what the events need, for a program to rebuild the table from them alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from cardref.referee.actions import Deal
from cardref.referee.cards import Card
from cardref.referee.events import (
    Collect,
    Discard,
    Event,
    Fill,
    Flip,
    Play,
    PutBack,
    Turn,
    Unexplained,
)
from cardref.referee.forms import Written
from cardref.referee.game import Game
from cardref.referee.record import Record
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.table import Place, Role
from cardref.umpire.match import Match
from cardref.umpire.notices import Dealt, Report, Seen


class _Mirror:
    """The face-up cards, as a program has them that has read the events so far."""

    def __init__(self) -> None:
        self._piles: defaultdict[Place, list[Card]] = defaultdict(list)

    def follow(self, report: Report) -> None:
        match report:
            case Play() | Flip() | Turn() | Fill() | Discard() | PutBack() | Unexplained():
                if report.source:
                    del self._piles[report.source][-1:]
                if report.target and report.target.role is not Role.HAND:
                    self._piles[report.target].append(report.card)
            case Collect(source=Place() as source):
                self._piles[source] = []
            case Seen():
                self._piles[report.target] = [report.card] if report.card else []
            case Dealt():
                self._piles = defaultdict(list, {at: [card] for at, card in report.tops})

    def corrected(self, tops: Mapping[Place, Card], t: float) -> list[Seen]:
        """Takes on these top cards, and returns what that has changed."""
        own = {place: pile[-1] for place, pile in self._piles.items() if pile}
        news = [Seen(t, tops.get(at), at) for at in {**own, **tops} if own.get(at) != tops.get(at)]
        for each in news:
            self.follow(each)
        return news


class Chronicle:
    """Completes the reports of the games that a camera follows."""

    def __init__(self) -> None:
        self._mirror = _Mirror()
        self._match: Match | None = None
        self._version = (0, 0)

    def completed(self, reports: Sequence[Report], match: Match, now: float) -> list[Report]:
        """Returns one moment's reports with any new deal among them, and then what they omit."""
        if match is self._match and match.version == self._version:
            return list(reports)
        told = self._version[0] if match is self._match else 0
        self._match, self._version = match, match.version
        record, found = match.record, list(reports)
        deals = [n for n, each in enumerate(record.actions[told:], told) if isinstance(each, Deal)]
        if deals:
            dealt = Match(replace(record, actions=record.actions[: deals[-1] + 1]))
            earlier = [event for events in dealt.events[told:] for event in events]
            place = max((n + 1 for n, report in enumerate(found) if report in earlier), default=0)
            found.insert(place, _dealt(record, dealt.game, record.actions[deals[-1]].t))
        for report in found:
            self._mirror.follow(report)
        if record.actions:
            found += self._mirror.corrected(match.game.table.tops(), now)
        return found


def chronicled(
    record: Record, game: Game, judged: Iterable[list[Event]]
) -> Iterator[list[Event | Dealt | Seen]]:
    """Completes each action's events. `game` must move on as they are `judged`."""
    mirror, actions = _Mirror(), record.actions
    found: list[Event | Dealt | Seen] = []
    if actions and not isinstance(actions[0], Deal):  # a record of Speed needs no line for it
        found.append(_dealt(record, game, actions[0].t))
    for events, action, following in zip(judged, actions, [*actions[1:], None], strict=False):
        found += events
        if isinstance(action, Deal) and not isinstance(following, Deal):
            found.append(_dealt(record, game, action.t))
        for each in found:
            mirror.follow(each)
        if not isinstance(action, Deal):
            found += mirror.corrected(game.table.tops(), action.t)
        yield found
        found = []


def _dealt(record: Record, game: Game, t: float) -> Dealt:
    players, tops = tuple(record.players.items()), tuple(game.table.tops().items())
    return Dealt(t, record.game, players, _settings(record.rules, record.game), tops)


@lru_cache(maxsize=1)
def _settings(rules: HouseRules, game: GameName) -> tuple[tuple[str, Written], ...]:
    return tuple((each.name, each.value) for each in rules.settings() if game in each.games)
