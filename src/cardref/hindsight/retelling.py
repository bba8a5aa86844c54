"""A record's events, each at the time when a perfect referee would have told it."""

from collections.abc import Iterator

from cardref.events import AnyEvent, Measure, NewRound, Opening, Standing
from cardref.games import GAMES, auditor_of
from cardref.referee import Game, Record
from cardref.referee.actions import Action, CallSpit, Move, Out, Wait
from cardref.referee.events import Dealt, RoundOver
from cardref.referee.racing import TIME_TO_PLAY
from cardref.referee.telling import with_the_table

TO_SEE_NOBODY_CAN_PLAY, TO_PUT_A_CARD_BACK = 0.8, 3.5
"""Seconds before "Spit!": after a card, and after one that may go back."""
TO_SEE_THE_END = 1.0
"""Seconds after a last card, in which another may still beat it."""
MOST_SLACK = 1
"""The cards by which a count may be out, and be said."""


def retold(record: Record, game: Game | None = None) -> Iterator[tuple[float, list[AnyEvent]]]:
    """Each action's, with the counts between rounds. Pass a new `game` to watch it meanwhile."""
    game, now, number, is_new_round = game or record.new_game(), 0.0, 0, True
    shares = {share.end: share for share in auditor_of(record.new_game()).shares(record.actions)}
    for index, told in enumerate(with_the_table(record, game, record.judged(game))):
        action, events = record.actions[index], list[AnyEvent](told)
        if is_new_round and any(isinstance(event, Dealt) for event in told):
            number, is_new_round = number + 1, False
            opening = (
                []
                if number > 1
                else [Opening(action.t, game.name, game.seats, 1, game.rules.best_of)]
            )
            rounds = [NewRound(action.t, number)] if GAMES[record.game].has_rounds else []
            events = [*opening, *rounds, *events]
        is_new_round |= any(isinstance(event, RoundOver) for event in told)
        if (share := shares.get(index)) and share.slack <= MOST_SLACK:
            events.append(Standing(action.t, Measure.CARDS, tuple(share.cards.items())))
        now = max(now, _when_due(action, record.actions[index - 1]))
        yield now, events


def _when_due(action: Action, previous: Action) -> float:
    if isinstance(action, Wait):
        return action.t + (action.seconds or TIME_TO_PLAY)
    if isinstance(action, CallSpit):
        follows_a_foul = isinstance(previous, Move) and previous.probability is not None
        return action.t + (TO_PUT_A_CARD_BACK if follows_a_foul else TO_SEE_NOBODY_CAN_PLAY)
    return action.t + (TO_SEE_THE_END if isinstance(action, Out) else 0)
