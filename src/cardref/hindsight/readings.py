"""Makes one record of several readings of the same table, each of which led for a while."""

from collections.abc import Iterable
from dataclasses import replace

from cardref.referee import Record
from cardref.referee.scoresheet import Scoresheet


def one_for_each_game(records: Iterable[Record]) -> list[Record]:
    """`records` are in the order in which they last led. The later reading is the better."""
    games: list[Record] = []
    for record in records:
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
