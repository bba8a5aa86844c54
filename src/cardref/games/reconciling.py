"""Compares the table as it is believed with the record, and finds what each has yet to learn."""

from dataclasses import replace

from cardref.referee import Card, Game, Place, Role
from cardref.referee.actions import Move
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.trails import corrections_of
from cardref.tracking.state import State, Step
from cardref.tracking.tokens import Token, probabilities
from cardref.vision.sighting import BEYOND_DOUBT, Reading


def is_news(card: Card | None, known: Card | None) -> bool:
    """Whether a top card has another rank or colour than the one that the record has there."""
    if not (card and known):
        return card is not known
    has_other_colour = card.suit is not None and card.is_red != known.is_red
    return card.rank is not None and (card.rank is not known.rank or has_other_colour)


def changed_places(state: State, game: Game) -> list[Place]:
    tops = {at: pile.top.card for at, pile in state.piles.items() if pile.top}
    known = game.table.tops()
    same = {at for at in tops if at in known and tops[at].may_be(known[at])}
    return [at for at in known | tops if at.role is not Role.ASIDE and at not in same]


def cover_of(step: Step, state: State) -> Step | None:
    """The next card to land on this one."""
    later = state.steps[state.steps.index(step) + 1 :]
    return next((s for s in later if s.target == step.target and s.changes_table), None)


def index_in_record(cover: Step, sheet: Scoresheet) -> int | None:
    """Of a move that has been told already, if another can still be put before it."""
    actions = sheet.record.actions
    for index in reversed(range(len(actions))[-6:]):
        action = actions[index]
        if action.probability is not None:  # the players have heard of what follows
            return None
        if isinstance(action, Move) and action.target == cover.target:
            is_cover = action.card.rank is cover.card.card.rank and abs(action.t - cover.t) < 1
            return index if is_cover and action.seat is cover.seat else None
    return None


def recalled(state: State, sheet: Scoresheet, now: float) -> State:
    """A table that has been found again, with what its record knows and a track does not show."""
    return _with_heights(_with_dispute(_with_corrections(state, sheet), sheet, now), sheet)


def _with_heights(state: State, sheet: Scoresheet) -> State:
    if sheet.game.deal_is_over:
        return state
    for place, pile in state.standing(Role.CENTRE).items():
        lowest = len(sheet.game.table.face_up[place]) - len(pile.cards) + 1
        cards = (replace(card, height=n) for n, card in enumerate(pile.cards, max(lowest, 1)))
        state = state.with_pile(place, replace(pile, cards=tuple(cards)))
    return state


def _with_corrections(state: State, sheet: Scoresheet) -> State:
    """A card that was misread before is likely to be misread again."""
    for place, card in sheet.game.table.tops().items():
        edits = corrections_of(sheet.record.actions, place, card)
        if edits and isinstance(misread := edits[0].was, Card):
            state = state.renamed(place, misread, card, edits[-1].change)
    return state


def _with_dispute(state: State, sheet: Scoresheet, now: float) -> State:
    """A card that is in dispute may go back, as if it had just landed, and uncover another."""
    game, move = sheet.game, sheet.game.disputed
    pile = state.piles.get(move.target) if move else None
    if not (move and move.seat and pile and pile.top and pile.top.card.may_be(move.card)):
        return state
    owed = (each.foul.rule for each in game.fouls.owed_by(move.seat) if each.place == move.target)
    source = Place(Role.HAND) if move.source and move.source.role is Role.HAND else move.source
    foul = next(owed, None)
    top = replace(pile.top, came_from=source, by=move.seat, landed_at=now, disputed=True, foul=foul)
    beneath = game.table.face_up[move.target][-2:-1]
    lower = [Token(probabilities(Reading.of(card, BEYOND_DOUBT))) for card in beneath if card.rank]
    return state.with_pile(move.target, replace(pile, cards=(*lower, top)))
