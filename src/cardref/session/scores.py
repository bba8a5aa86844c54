"""Carries the running score from one game to the next between the same players."""

from cardref.referee.record import Record
from cardref.referee.score import Score
from cardref.umpire.match import Match


def company(record: Record) -> object:
    """Players are known by their names, wherever they sit, or else by their seats."""
    return record.game, frozenset(name or seat for seat, name in record.players.items())


def carry_score(earlier: Match, match: Match) -> None:
    """Sets the score before a game from the game before. A match that is won starts it afresh."""
    players, before = match.record.players, earlier.record.players
    if company(earlier.record) == company(match.record):
        seats = {name or seat: seat for seat, name in players.items()}
        moves = {seat: seats[name or seat] for seat, name in before.items()}
    elif before.keys() == players.keys():  # a name has been spelt anew
        moves = {seat: seat for seat in before}
    else:
        return
    score = earlier.record.score(earlier.game).reseated(moves, list(players))
    is_won = score.winners(match.record.rules.best_of)
    match.set_score(Score.parse(list(players), {}) if is_won else score)
