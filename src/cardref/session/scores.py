"""Carries the running score from one game to the next between the same players."""

from cardref.referee.record import Record
from cardref.referee.score import Score
from cardref.umpire.match import Match
from cardref.umpire.players import seats_now


def company(record: Record) -> object:
    """Players are known by their names, wherever they sit, or else by their seats."""
    return record.game, frozenset(name or seat for seat, name in record.players.items())


def carry_score(earlier: Match, match: Match) -> None:
    """Sets the score before a game from the game before. A match that is won starts it afresh."""
    players, before = match.record.players, earlier.record.players
    are_all_new = all(before.values()) and not {*before.values()} & {*players.values()}
    if len(before) != len(players) or are_all_new:  # nothing tells who was who
        return
    moves = seats_now(before, players)
    score = earlier.record.score(earlier.game).reseated(moves, list(players))
    is_won = score.winners(match.record.rules.best_of)
    match.set_score(Score.parse(list(players), {}) if is_won else score)
