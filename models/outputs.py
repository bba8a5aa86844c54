"""What the networks take, and what each channel of their answers means. Training reads it too."""

from enum import IntEnum

WHITE = 128
"""A network takes BGRA bytes, scaled so that the picture's brightest part has this level."""

# The detector answers once for each cell of a grid.
CELL = 8
PADDING = 32
"""The detector's input is a multiple of this wide and high."""
FACE, BACK, HAND = 0, 1, 2
FIT = slice(3, 5)
"""How well each of the two sets of corners fits: one for upright cards, one for sideways ones."""
CORNERS = slice(5, 21)
"""Two sets of four (x, y) offsets from the cell's centre."""
CORNER_UNIT = 24.0

# The hand finder answers for each cell too, in a smaller picture.
ON_A_HAND, GRIP_FIT = 0, 1
"""Whether the cell shows a hand, short of its forearm, and how well it knows that hand's grip."""
GRIP, WRIST = slice(2, 4), slice(4, 6)
"""Offsets from the cell's centre, in `CORNER_UNIT`s. The grip is where a card would be pinched."""
FOREARM = slice(6, 8)
"""The direction from the wrist to the elbow."""


# The readers answer once for each crop. The index reader gives only RANK and SUIT.
class Kind(IntEnum):
    FACE = 0
    BACK = 1
    HIDDEN = 2
    NOT_A_CARD = 3


RANK = slice(0, 14)
"""Ace to king, then the joker."""
SUIT = slice(14, 18)
KIND = slice(18, 22)
UNDER_CARD, UNDER_HAND = 22, 23
SHIFTS = slice(24, 32)
"""How far each true corner lies from the given one."""
SHIFT_UNIT = 0.05
"""Of the card's width and height."""
MIRRORED = 32
LIFTED = 33
"""The card is held or in flight, and does not lie on the table."""
