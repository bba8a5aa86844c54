"""Makes one record of several readings of the same table, each of which led for a while."""

from collections.abc import Iterable
from dataclasses import replace

from cardref.referee import Record
from cardref.referee.scoresheet import Scoresheet


class Readings:
    def __init__(self) -> None:
        self._sheets: list[Scoresheet] = []
        """In the order in which they last led."""

    def __bool__(self) -> bool:
        return any(sheet.record.actions for sheet in self._sheets)

    def note(self, leader: Scoresheet | None) -> None:
        if leader and leader not in self._sheets[-1:]:
            self._sheets = [*(each for each in self._sheets if each is not leader), leader]

    def games(self) -> list[Record]:
        return one_for_each_game(sheet.record for sheet in self._sheets if sheet.record.actions)


def one_for_each_game(records: Iterable[Record]) -> list[Record]:
    """Where two overlap in time, the later reading is the better."""
    games: list[Record] = []
    for reading in records:
        record = reading
        while games and record.actions[0].t < max(action.t for action in games[-1].actions):
            record = _joined(games.pop(), record)
        games.append(record)
    return games


def _joined(earlier: Record, later: Record) -> Record:
    """The later reading, after what the earlier one saw before it began."""
    start = later.actions[0].t
    opening = [action for action in earlier.actions if action.t < start]
    if not opening or (earlier.game, earlier.players) != (later.game, later.players):
        return later
    sheet = Scoresheet(replace(earlier, actions=[*opening, *later.actions]))
    called = {foul.t for each in (earlier, later) for foul in Scoresheet(each).fouls}
    spared = {foul.t for foul in sheet.fouls} - called
    sheet.rewrite([replace(a, sure=False) if a.t in spared else a for a in sheet.record.actions])
    return sheet.record
