"""What happens at the table. Each action is one line of a game record.

`t` is in seconds. An action that is not `sure` is followed, and accuses nobody.
Making one that a record could not hold raises ActionError.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from cardref.catalogue import tr
from cardref.referee.cards import Card
from cardref.referee.errors import ActionError
from cardref.referee.table import NUMBERED, SHARED, Place, Role, Seat

LARGEST_NUMBER, MOST_PILES, MOST_CARDS = 1e11, 99, 999


class Alternative(StrEnum):
    """What else a camera may have seen, in place of a foul."""

    MISREAD = auto()
    UNSEEN_MOVE = auto()
    HELD = auto()
    SAME_CARD = auto()
    OTHER_PILE = auto()
    OTHER_SOURCE = auto()
    OTHER_PLAYER = auto()
    HIDDEN = auto()
    UNKNOWN = auto()

    @property
    def clause(self) -> str:
        return tr(f"alternative.{self}")


STRUCK = "struck"
"""The part of an `Edit` by which an action was struck out."""


class Edit(NamedTuple):
    """What one part of an action, or one house rule, was before the players changed it."""

    change: int
    part: str
    was: object = None


@dataclass(frozen=True, slots=True)
class _Action:
    t: float
    sure: bool = field(default=True, kw_only=True)
    overruled: bool = field(default=False, kw_only=True)
    """The players say that the referee was wrong about it."""
    upheld: bool = field(default=False, kw_only=True)
    """The players say that the referee was right."""
    probability: float | None = field(default=None, kw_only=True)
    """That a camera's call is right."""
    alternative: Alternative | None = field(default=None, kw_only=True)
    """The best innocent explanation of what that camera saw."""
    inferred: bool = field(default=False, kw_only=True)
    """No camera saw it so, but the rest of the game shows it."""
    edits: tuple[Edit, ...] = field(default=(), kw_only=True, compare=False, repr=False)
    """From the oldest. They change no ruling."""

    def __post_init__(self) -> None:
        if not abs(self.t) < LARGEST_NUMBER:
            raise ActionError(tr("referee.no_time", time=self.t))
        _check_measure("probability", self.probability)
        _check_fields(self)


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
    whose: float | None = None
    """That a camera saw rightly whose hand it came from, if that was in doubt."""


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
    """A Spit player let time pass, with no card moving."""

    seat: Seat
    seconds: float | None = None
    """None for the usual five."""


@dataclass(frozen=True, slots=True)
class CallSpit(_Action):
    """Somebody calls for the next spit cards."""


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
    slack: float | None = None
    """The cards by which a camera's count of each player's share may be out, if it knows."""


@dataclass(frozen=True, slots=True)
class Claim(_Action):
    """After a round of Spit, a player's hand was the first on a centre pile."""

    seat: Seat | None
    """None if both hands came at once."""
    place: Place


@dataclass(frozen=True, slots=True)
class Pause(_Action):
    """The game stood for so many seconds from `t`, or nobody watched it."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Resume(_Action):
    """The game went on in a later sitting. Its clock did not run meanwhile."""


@dataclass(frozen=True, slots=True)
class Result(_Action):
    """The players say who won, whatever the moves so far say."""

    seat: Seat | None
    """None for a draw."""


@dataclass(frozen=True, slots=True)
class SetTurn(_Action):
    """The players say whose turn it is, whatever the moves so far say."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Learning(_Action):
    """From now on, a rule that this player breaks is a mistake and no foul, or no longer is."""

    seat: Seat
    is_learning: bool = True


@dataclass(frozen=True, slots=True)
class Struck(_Action):
    """The players say that this did not happen. It is kept so that they can take that back."""

    action: "Action"


Action: TypeAlias = (
    Deal | Move | TurnUp | Take | Wait | CallSpit | Out | See | Count
    | Claim | Pause | Resume | Result | SetTurn | Learning | Struck
)  # fmt: skip


def _check_fields(action: _Action) -> None:
    """Raises ActionError if a record could not hold the fields of the action's own kind."""
    match action:
        case Move():
            _check_measure("odds", action.odds)
            _check_measure("within", action.within)
            _check_measure("whose", action.whose)
            _check_pile(action.target)
            if action.source:
                _check_place(action.source)
        case TurnUp() | Take() | See() | Claim():
            _check_pile(action.place)
            if isinstance(action, TurnUp) and not action.place.seat:
                raise ActionError(tr("referee.nothing_face_down", place=action.place))
        case Count(cards=cards):
            _check_place(action.place)
            _check_measure("slack", action.slack)
            if not isinstance(cards, int) or not 0 <= cards <= MOST_CARDS:
                raise ActionError(tr("referee.bad_count", most=MOST_CARDS, cards=cards))
        case Wait() | Pause():
            _check_measure("seconds", action.seconds)
        case Struck(action=was) if was.t != action.t or STRUCK not in (e.part for e in was.edits):
            raise ActionError(tr("referee.not_struck"))
        case Deal() if len(action.tops) > MOST_PILES:
            raise ActionError(tr("referee.most_piles", most=MOST_PILES))


def _check_measure(name: str, value: float | None) -> None:
    if value is not None and not 0 <= value < LARGEST_NUMBER:
        raise ActionError(tr("referee.bad_measure", name=name, most=LARGEST_NUMBER, value=value))


@cache
def _check_place(place: Place) -> None:
    if not 0 <= place.number <= (MOST_PILES if place.role in NUMBERED else 0):
        raise ActionError(tr("referee.bad_number", role=place.role, number=place.number))
    if place.role is not Role.STOCK and (place.seat is None) != (place.role in SHARED):
        key = "referee.shared" if place.seat else "referee.needs_a_seat"
        raise ActionError(tr(key, place=place))


@cache
def _check_pile(place: Place) -> None:
    _check_place(place)
    if not place.number and place.role in NUMBERED:
        raise ActionError(tr("referee.unnumbered", place=place))
