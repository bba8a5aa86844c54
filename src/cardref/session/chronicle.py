"""Adds what the events need, for a program to rebuild the table from them alone."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cardref.referee import actions
from cardref.referee.cards import Card
from cardref.referee.events import Collect, Discard, Fill, Flip, Play, PutBack, Turn, Unexplained
from cardref.referee.record import Record
from cardref.referee.table import Place, Role
from cardref.umpire.match import Match
from cardref.umpire.notices import Deal, Report, Seen


class Mirror:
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
            case Deal():
                self._piles = defaultdict(list, {at: [card] for at, card in report.tops})

    def corrected(self, tops: Mapping[Place, Card], t: float) -> list[Seen]:
        """Takes on these top cards, and returns what that has changed."""
        own = {place: pile[-1] for place, pile in self._piles.items() if pile}
        news = [Seen(t, tops.get(at), at) for at in {**own, **tops} if own.get(at) != tops.get(at)]
        for each in news:
            self.follow(each)
        return news


class Chronicle:
    """Of games that a camera follows."""

    def __init__(self) -> None:
        self._mirror = Mirror()
        self._match: Match | None = None
        self._version = (0, 0)

    def completed(self, reports: Sequence[Report], match: Match, now: float) -> list[Report]:
        """The reports of one moment, after any new deal, and before what they leave untold."""
        if match is self._match and match.version == self._version:
            return list(reports)
        told = self._version[0] if match is self._match else 0
        self._match, self._version = match, match.version
        found = [*_last_deal(match.record, told), *reports]
        for report in found:
            self._mirror.follow(report)
        if not match.record.actions:
            return found
        return [*found, *self._mirror.corrected(match.game.table.tops(), now)]


def deal_notice(record: Record, tops: Mapping[Place, Card], t: float) -> Deal:
    settings = (each for each in record.rules.settings() if record.game in each.games)
    rules = tuple((setting.name, setting.value) for setting in settings)
    return Deal(t, record.game, tuple(record.players.items()), rules, tuple(tops.items()))


def _last_deal(record: Record, since: int) -> Iterator[Deal]:
    """If it is among the actions from this one on."""
    numbered = enumerate(record.actions[since:], since)
    if deals := [number for number, action in numbered if isinstance(action, actions.Deal)]:
        dealt = Match(replace(record, actions=record.actions[: deals[-1] + 1]))
        yield deal_notice(record, dealt.game.table.tops(), record.actions[deals[-1]].t)
