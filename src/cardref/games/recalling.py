"""Gives a table that has been found again what its record knows, and a track does not show."""

from dataclasses import replace

from cardref.referee import Card, Place, Role
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.trails import corrections_of
from cardref.tracking.state import State
from cardref.tracking.tokens import Token, probabilities
from cardref.vision.sighting import BEYOND_DOUBT, Reading


def recalled(state: State, sheet: Scoresheet, now: float) -> State:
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
