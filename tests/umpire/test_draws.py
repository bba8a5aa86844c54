"""Whose an unknown hand at the stock is taken to be, with three players."""

import pytest

from cardref.referee import HouseRules
from cardref.referee.cards import Card
from cardref.referee.spite_and_malice import STOCK, SpiteAndMalice
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.observations import Blank, Landing, Reach, Survey
from cardref.umpire.draws import Draws

FIRST, SECOND, THIRD = SEATS = Seat.BOTTOM, Seat.LEFT, Seat.TOP
SURVEY = Survey(20, {STOCK: Blank.FACE_DOWN}, 0, clear_since=None)
PLAY = Landing(5, Card.parse("AS"), None, Place(Role.CENTRE, 1), None, True, SECOND)


@pytest.fixture
def draws():
    draws = Draws(SpiteAndMalice(SEATS, HouseRules()))
    draws.discarded(FIRST, 1)
    return draws


@pytest.mark.parametrize(("began", "drawers"), [(4, {FIRST, SECOND}), (6, {None})])
def test_a_hand_that_was_there_as_a_card_landed_laid_it_or_is_drawing_early(draws, began, drawers):
    draws.reached(Reach(3, STOCK, SECOND, began=2), None, moved_at=1)
    draws.reached(Reach(7, STOCK, None, began), PLAY, moved_at=PLAY.t)
    assert draws.drawers(3, SURVEY) == drawers


def test_the_first_hand_after_a_discard_that_is_told_late_is_the_next_players(draws):
    draws.reached(Reach(9, STOCK, None, began=8.5), PLAY, moved_at=PLAY.t)
    assert draws.drawers(8, SURVEY) == {None}
    draws.discarded(SECOND, 8)
    assert draws.drawers(8, SURVEY) == {THIRD}
