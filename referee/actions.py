"""What happens at the table. Each action is one line of a game record.

`t` is in seconds. An action that is not `sure` is followed, and accuses nobody.
"""

from dataclasses import dataclass, field
from typing import TypeAlias

from cardref.referee.cards import Card
from cardref.referee.table import Place, Seat


@dataclass(frozen=True, slots=True)
class _Action:
    t: float
    sure: bool = field(default=True, kw_only=True)
    overruled: bool = field(default=False, kw_only=True)
    """The players say that the referee was wrong about it."""


@dataclass(frozen=True, slots=True)
class Deal(_Action):
    """A player's face-up cards after the deal: the tops of a Spit row, or the pay-off card."""

    seat: Seat
    tops: tuple[Card | None, ...]
    """From the player's left; None for a space."""
    joined: bool = False
    """Play had already begun, so the counts are unknown."""
    spare: bool = False
    """The player was seen to have spit cards left over."""


@dataclass(frozen=True, slots=True)
class Move(_Action):
    seat: Seat | None
    """None if nobody saw who moved it."""
    card: Card
    source: Place | None
    """None to let the game find the card."""
    target: Place
    two_hands: bool = False
    """The player held another card at the same time."""
    undrawn: bool = False
    """The player began the turn without drawing."""
    odds: float | None = None
    """That a camera read the card rightly."""
    within: float | None = None
    """Seconds by which `t` may be out, either way."""


@dataclass(frozen=True, slots=True)
class TurnUp(_Action):
    card: Card
    place: Place


@dataclass(frozen=True, slots=True)
class Take(_Action):
    """A whole centre pile is picked up."""

    seat: Seat | None
    place: Place


@dataclass(frozen=True, slots=True)
class Wait(_Action):
    """A Spit player let five seconds pass, with no card moving."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class CallSpit(_Action):
    pass


@dataclass(frozen=True, slots=True)
class Out(_Action):
    """A player's layout or pay-off pile is gone. With no seat, nobody can go on."""

    seat: Seat | None


@dataclass(frozen=True, slots=True)
class See(_Action):
    """This lies on top of a place, whatever the moves so far say."""

    card: Card | None
    place: Place


@dataclass(frozen=True, slots=True)
class Count(_Action):
    """A place has this many face-down cards, whatever the moves so far say."""

    cards: int
    place: Place


Action: TypeAlias = Deal | Move | TurnUp | Take | Wait | CallSpit | Out | See | Count
