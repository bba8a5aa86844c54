"""Why a table cannot be made out, and what to change."""

from enum import Enum


class Advice(Enum):
    TOO_DARK = "It is too dark for me to see cards. Turn on a light, or uncover the lens."
    NO_CARDS = "I can't see any cards. Point the camera at the table, and deal."
    TOO_SMALL = "The cards are too small for me to read. Bring the camera closer, or raise it."
    CUT_OFF = "Some cards are at the edge of the picture. Move the camera until it sees them all."
    NOT_A_DEAL = "I can't see a game. Deal two facing rows of five piles, with room between them."
    FACE_DOWN = "Turn up the top card of every pile."
    LOST_SIGHT = "I can't see the table. Check that nothing is in front of the camera."
