"""Settles, from what was seen later, moves that were unsure at the time."""

from dataclasses import replace

from cardref.output.formats import card_text
from cardref.referee.actions import Action, Deal, Move, See
from cardref.referee.cards import Card
from cardref.referee.events import Doubt, PutBack, Rule
from cardref.referee.record import Record

LOOK_AHEAD = 40
"""Actions."""


def with_hindsight(record: Record) -> tuple[Record, dict[int, str]]:
    """The record with its unread cards named, and what settled each move, by its index."""
    actions, settled = list(record.actions), {}
    judged = list(record.judged())
    for index, move in enumerate(actions):
        if not isinstance(move, Move) or (later := _next_at_its_pile(actions, index, move)) is None:
            continue
        doubted = any(isinstance(e, Doubt) and e.rule is Rule.WRONG_RANK for e in judged[index])
        if card := _better_look(actions[later], move):
            actions[index] = replace(move, card=card)
            settled[index] = (
                f"It could not be read then, and was seen later to be {card_text(card)}."
            )
        elif doubted and any(isinstance(e, PutBack) and e.seat is move.seat for e in judged[later]):
            settled[index] = "It went back to its player, so it most likely did not fit."
    return replace(record, actions=actions), settled


def _next_at_its_pile(actions: list[Action], index: int, move: Move) -> int | None:
    for later, action in enumerate(actions[index + 1 : index + LOOK_AHEAD], index + 1):
        if isinstance(action, Deal):
            return None
        if isinstance(action, See) and action.place == move.target:
            return later
        if isinstance(action, Move) and move.target in {action.source, action.target}:
            return later
    return None


def _better_look(sequel: Action, move: Move) -> Card | None:
    """The name of a card that landed unread, from when it was next seen or picked up."""
    if isinstance(sequel, See) or (isinstance(sequel, Move) and sequel.source == move.target):
        return sequel.card if sequel.card and sequel.card.rank and not move.card.rank else None
    return None
