"""The ways in which people who don't play for the camera differ from those who do."""

from enum import StrEnum, auto

import numpy as np

from training.chance import chance


class Habit(StrEnum):
    HOVERING = auto()
    """Hands wander over the cards, or rest on them, and do not withdraw."""
    HOLDING = auto()
    """The other hand holds the spit cards, or a fan, in view."""
    HEAPS = auto()
    """Cards are thrown onto the centre, and lie white on white."""
    ARCS = auto()
    """Rows are uneven arcs, whose piles drift."""
    SQUARING = auto()
    """Centre piles are often squared up."""
    CASCADES = auto()
    """Side stacks show every index. In Spit, the layout's piles are splayed."""
    EAGER_FLIPS = auto()
    """Spit players who are stuck flip without waiting for the call."""
    RACES = auto()
    """In Spit, a card that loses a race lands and is taken back."""
    CLUTTER = auto()
    """The card box, a phone, a mug and jokers lie about."""
    TABLE_DEAL = auto()
    """The cards are shuffled and dealt in view."""
    FACE_DOWN = auto()
    """A played card sometimes lands face down, and is turned over."""
    FALLING = auto()
    """A played card sometimes slides off its pile, and is put back."""
    TOUCHING = auto()
    """The centre piles touch."""
    ANGLED_ROWS = auto()
    """Each row lies at an angle of its own."""
    QUICK_START = auto()
    """Play begins within half a second of the deal."""
    HAND_DOWN = auto()
    """A hand is laid on the table, face up or down. In Spit, it is the spit cards."""
    THIRD_PERSON = auto()
    """An onlooker reaches in, to point or to tidy a pile."""
    TALK = auto()
    """Play pauses for talk."""
    EDGE_GRIPS = auto()
    """A card is pinched by its edge, and the fingers come over it as it is laid."""
    THROWING = auto()
    """A card is let go short of its pile, and flies the rest of the way."""
    SLIDING = auto()
    """A card is pushed across the table, and is not lifted."""
    RUNS = auto()
    """A player with another card to play makes no pause."""
    POINTING = auto()
    """Players point at cards, and reach aside for a mug."""
    LEANING = auto()
    """Heads lean in over the table."""
    DRAGGING = auto()
    """After a round, the piles are dragged into a heap."""
    SLOW_DEAL = auto()
    """The deal is unhurried, and stops for talk."""
    SHAKY = auto()
    """The camera is held in a hand, or is on a lid that shakes at each card."""


HELD_OUT = frozenset({Habit.THIRD_PERSON, Habit.FALLING})
"""Habits that nothing is fitted on, so that they can measure an unforeseen kind of mess."""
COMMON = frozenset(
    {Habit.HOVERING, Habit.HOLDING, Habit.HEAPS, Habit.ARCS, Habit.SQUARING}
    | {Habit.CASCADES, Habit.EAGER_FLIPS, Habit.RACES, Habit.CLUTTER}
)
"""Habits that most families have."""
EVENING = COMMON | frozenset(
    {Habit.EDGE_GRIPS, Habit.THROWING, Habit.SLIDING, Habit.RUNS, Habit.POINTING, Habit.LEANING}
    | {Habit.DRAGGING, Habit.TABLE_DEAL, Habit.SLOW_DEAL, Habit.SHAKY, Habit.TALK}
)
"""Those of a whole evening's play, from the first deal to the win."""


def mixed_habits(seed: int, *, held_out: bool = False) -> frozenset[Habit]:
    """A mix chosen by the seed: most of the common habits, and a few of the others."""
    rng = np.random.default_rng([seed, len(Habit)])
    mix = frozenset(habit for habit in Habit if chance(rng, 0.75 if habit in COMMON else 0.35))
    return mix if held_out else mix - HELD_OUT
