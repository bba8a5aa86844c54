"""A bot for Spite and Malice that looks ahead through its own turn: `python bot.py [GAMES]`.

It plays against random moves, and the referee checks every game.
"""

import sys
from random import Random

from cardref.referee import Board, Card, Choice, HouseRules, Role, Seat, SpiteAndMaliceBoard
from cardref.referee.events import Foul

BOT, DEPTH = Seat.BOTTOM, 3


def gap(card: Card, onto: Card | None) -> float:
    """How far a discard is from following its side stack down. An empty place is nearly best."""
    return ((onto.rank or 0) - (card.rank or 0)) % 13 if onto else 1.5


def worth(board: Board, move: Choice, depth: int) -> float:
    """Of a move and the best plays after it. A pay-off card is worth ten others."""
    if not (move.card and move.source and move.target):
        return 0
    if move.target.role is Role.SIDE:
        return -gap(move.card, board.top(move.target)) / 100
    if move.source.role is Role.PAYOFF:  # the bot must not peek at the card beneath
        return 10
    if not depth or len(board.pile(move.source)) == 1:  # nor at those that it would draw
        return 1
    board.push(move)
    best = max((worth(board, each, depth - 1) for each in board.legal_moves(BOT)), default=0)
    board.pop()
    return 1 + max(best, 0)


def play(seed: int) -> Seat | None:
    board, chance = SpiteAndMaliceBoard(rules=HouseRules(payoff=8), seed=seed), Random(seed)

    def choose(moves: list[Choice]) -> Choice:
        if board.turn is not BOT:
            return chance.choice(moves)
        return max(moves, key=lambda move: worth(board, move, DEPTH))

    outcome = board.play_out(choose)
    referee = board.referee(board.seats, board.rules)
    events = [event for action in board.actions for event in referee.apply(action)]
    assert not any(isinstance(event, Foul) for event in events)
    return outcome.seat


if __name__ == "__main__":
    winners = [play(seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 50)]
    lost = len(winners) - winners.count(BOT) - winners.count(None)
    print(f"won {winners.count(BOT)}, lost {lost}, drawn {winners.count(None)}")
