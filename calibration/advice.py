"""Why a table cannot be made out, and what to change."""

from enum import Enum

import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import Scene, Sighting

DARK = 0.12
LEAST_THICKNESS = 16
"""Pixels across a card, below which it cannot be read."""


class Advice(Enum):
    TOO_DARK = "It is too dark for me to see cards. Turn on a light, or uncover the lens."
    NO_CARDS = "I can't see any cards. Point the camera at the table, and deal."
    TOO_SMALL = "The cards are too small for me to read. Bring the camera closer, or raise it."
    CUT_OFF = "Some cards are at the edge of the picture. Move the camera until it sees them all."
    NOT_A_DEAL = "I can't see a game. Deal two facing rows of five piles, with room between them."
    FACE_DOWN = "Turn up the top card of every pile."
    LOST_SIGHT = "I can't see the table. Check that nothing is in front of the camera."


def why_unreadable(scene: Scene, tops: list[Sighting]) -> Advice | None:
    """What is wrong with the view of these piles, whichever game they are."""
    if not tops:
        return Advice.TOO_DARK if scene.brightness < DARK else Advice.NO_CARDS
    if np.percentile([quads.thickness(top.quad) for top in tops], 20) < LEAST_THICKNESS:
        return Advice.TOO_SMALL
    height, width = np.multiply(scene.cards.odds.shape, scene.cards.cell)
    corners = np.concatenate([top.quad for top in tops])
    return Advice.CUT_OFF if (corners < 0).any() or (corners > (width, height)).any() else None
