"""What one look says."""

import numpy as np
import pytest

from cardref.calibration.movement import Steadier
from cardref.games.spite_and_malice.stacks import unchanged
from cardref.tracking.evidence import Evidence
from cardref.tracking.hands import HandTracks
from cardref.tracking.state import Pile
from cardref.tracking.tokens import ANY_CARD, Token
from cardref.tracking.track import CardTrack, Shows
from cardref.vision.quads import CARD_MM


def outline(top, bottom):
    """A card on its side, between two rows of the picture."""
    return np.array([[0, bottom], [0, top], [88, top], [88, bottom]], float)


def test_the_spot_of_a_card_that_was_held_up_is_measured_by_the_pile_beside_it():
    """From a laptop, a card on the table is foreshortened, and one that is being turned is not."""
    pile = Pile(CardTrack(0, outline(100, 120), Shows.BACK))
    bare = CardTrack(1, outline(50, 110), Shows.BARE)
    seen = Evidence(bare, HandTracks(Steadier()), is_flat=False, blind_at=-1)
    assert seen.distance(pile) == pytest.approx(1.5 * min(CARD_MM))


def test_a_card_is_not_known_to_be_uncovered_by_a_look_at_the_one_that_lay_on_it():
    beneath, lifted = (CardTrack(t, outline(0, 62), Shows.FACE) for t in (0, 10))
    assert unchanged(Pile(lifted, (Token(ANY_CARD, lifted),)), 10.2) > 0.999
    assert unchanged(Pile(lifted, (Token(ANY_CARD, beneath),)), 10.2) < 0.95
