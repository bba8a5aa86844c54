"""Each player's chance of winning as a game went on, from playing it out on the library's boards.

The players are taken to be equally quick and equally skilled, so this is the luck of the cards.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from random import Random
from statistics import fmean

from cardref.games import tactics_of
from cardref.games.tactics import Tactics
from cardref.referee import Board, Game, Seat
from cardref.referee.actions import Count, Deal
from cardref.referee.cards import DECK
from cardref.referee.events import Discard, Flip, GameOver, Play, RoundOver
from cardref.reports.rounds import with_the_smaller_pile
from cardref.reports.story import Story

MOVES_FOR_A_POSITION, MOVES_FOR_A_DEAL = 2000, 6
"""It is played out until so many moves are made, and to deal a board costs as much as a few.

Near the end, where each playout is a plain win or loss, that makes many more of them.
"""
MOST_POSITIONS = 80
"""A longer game is sampled more thinly, so that the time does not grow with it."""


@dataclass(frozen=True)
class Chances:
    by_moment: dict[int, dict[Seat, float]]
    """In order. Partners have the same chance, and a draw is shared out."""


def chances_of(story: Story) -> Chances:
    game, wanted, found = story.record.new_game(), _positions(story), {}
    tactics, shares = tactics_of(game), {share.end: share for share in story.shares}
    for deal in story.deals:
        share = shares.get(deal.stop - 1)
        for index in deal:
            moment = story.moments[index]
            game.apply(moment.action)
            if game.outcome and moment.first(GameOver):
                found[index] = _decided(game, game.outcome)
            elif share and index == share.end:
                found[index] = tactics.chances(share.cards)
            elif share and moment.first(RoundOver):
                found[index] = tactics.chances(with_the_smaller_pile(share))
            elif index in wanted and _can_go_on(game):
                found[index] = chances_in(game)
    return Chances(found)


def chances_in(game: Game) -> dict[Seat, float]:
    """Every position has the same seeds, so that the graph moves with the game and not by luck."""
    tactics, outcomes, spent = tactics_of(game), list[Mapping[Seat, float]](), 0
    while spent < MOVES_FOR_A_POSITION:
        board = _played_out(tactics, seed=len(outcomes))
        left = tactics.cards_left(board)
        outcomes.append(_decided(game, board.outcome) if board.outcome else tactics.chances(left))
        spent += MOVES_FOR_A_DEAL + len(board.moves)
    return {seat: round(fmean(each[seat] for each in outcomes), 3) for seat in game.seats}


def _can_go_on(game: Game) -> bool:
    """A few cards too many are a camera's mistakes, but twice the pack is no game."""
    showing = sum(map(len, game.table.face_up.values()))
    return not (game.deal_is_over or game.outcome) and showing < 2 * len(DECK) * game.decks


def _played_out(tactics: Tactics, seed: int) -> Board:
    """To the game's end, the next deal or the horizon. The cards left then tell the rest."""
    board, chance = tactics.board.from_game(tactics.game, seed=seed), Random(seed)
    for _ in range(tactics.horizon):
        if board.outcome or board.deals > 1:
            break
        board.push(tactics.choose(board, chance))
    return board


def _decided(game: Game, outcome: GameOver) -> dict[Seat, float]:
    if not outcome.seat:
        return {seat: len(game.side(seat)) / len(game.seats) for seat in game.seats}
    return {seat: float(seat in game.side(outcome.seat)) for seat in game.seats}


def _positions(story: Story) -> set[int]:
    """Moments at which the table is whole, and no card is about to go back."""
    unsettled = {index for play, back in story.returns.items() for index in range(play, back)}
    moments, found = story.moments, []
    for index, moment in enumerate(moments):
        following = moments[index + 1] if index + 1 < len(moments) else None
        has_sequel = following and (
            isinstance(following.action, Deal | Count)
            or (following.first(Flip) and moment.first(Flip))
        )
        is_a_move = any(isinstance(event, Play | Discard | Flip) for event in moment.events)
        if (is_a_move or isinstance(moment.action, Deal)) and not has_sequel:
            found += [index] * (index not in unsettled)
    return set(found[:: ceil(len(found) / MOST_POSITIONS) or 1])
