"""The log-odds against each flaw in a true game, and against each mistake of a camera's.

They are round estimates, checked on rendered and simulated games. No one of them matters much.
"""

from enum import Enum, auto

from cardref.games.auditing import Fault


class CameraError(Enum):
    UNSEEN = auto()
    """A card landed, and was covered before it was seen."""
    SEEN_LATER = auto()
    """A card landed unseen, and showed afterwards."""
    UNSEEN_RETURN = auto()
    TOLD_TWICE = auto()
    INVENTED = auto()
    MISSEEN = auto()
    """A pile was thought to show a card that it did not."""
    TAKEN_FOR_A_FLIP = auto()
    TOLD_LATE = auto()
    OUT_OF_ORDER = auto()
    OTHER_PILE = auto()
    OTHER_PLAYER = auto()
    UNREAD = auto()
    FALSE_CALL = auto()


class Extra(Enum):
    """What makes a mistake less likely still."""

    SURE = auto()
    """The referee was sure of the move."""
    ANOTHERS_RUN = auto()
    """An unseen card is mostly by whoever laid the one before."""
    TOLD_SO = auto()
    """Besides the referee's own odds for a player, which leave out what it saw afterwards."""
    TROUBLE = auto()
    """Taken off an imbalance for each other flaw: where some show, others are hidden."""


COSTS: dict[Fault | CameraError | Extra, float] = {
    Fault.MISFIT: 5.5,
    Fault.RETURNED: 2.5,
    Fault.DOUBT: 2.5,
    Fault.MISMATCH: 4.0,
    Fault.TWIN: 6.0,
    Fault.UNREAD: 1.5,
    Fault.UNEXPLAINED: 4.0,
    Fault.OTHER_HAND: 5.0,
    Fault.LONE_FLIP: 4.0,
    Fault.HASTY_FLIP: 2.0,
    Fault.OUT_OF_TURN: 4.0,
    Fault.MISCOUNT: 1.0,
    Fault.IMBALANCE: 4.5,
    CameraError.UNSEEN: 5.0,
    CameraError.SEEN_LATER: 3.5,
    CameraError.UNSEEN_RETURN: 1.5,
    CameraError.TOLD_TWICE: 3.0,
    CameraError.INVENTED: 7.0,
    CameraError.MISSEEN: 3.0,
    CameraError.TAKEN_FOR_A_FLIP: 1.5,
    CameraError.TOLD_LATE: 0.5,
    CameraError.OUT_OF_ORDER: 2.0,
    CameraError.OTHER_PILE: 4.0,
    CameraError.OTHER_PLAYER: 2.5,
    CameraError.UNREAD: 1.0,
    CameraError.FALSE_CALL: 4.0,
    Extra.SURE: 2.5,
    Extra.ANOTHERS_RUN: 0.5,
    Extra.TOLD_SO: 1.5,
    Extra.TROUBLE: 1.0,
}
