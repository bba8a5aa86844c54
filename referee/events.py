"""What a referee reports. `t` is when it happened on the table, in seconds."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TypeAlias

from cardref.catalogue import tr
from cardref.referee.actions import Alternative
from cardref.referee.cards import Card, Rank
from cardref.referee.forms import Written
from cardref.referee.table import Place, Seat


class Verdict(StrEnum):
    LEGAL = auto()
    ILLEGAL = auto()
    UNSURE = auto()


class Rule(StrEnum):
    """The name that a foul cites."""

    WRONG_RANK = auto()
    MISSED_PLAY = auto()
    TAKE_BACK = auto()
    SIXTH_PILE = auto()
    LAYOUT_STACK = auto()
    EARLY_SPIT = auto()
    EARLY_SLAP = auto()
    TWO_HANDS = auto()
    MISDEAL = auto()
    SIDE_TO_SIDE = auto()
    SIDE_TO_PAYOFF = auto()
    PAYOFF_TO_SIDE = auto()
    FOURTH_CENTRE = auto()
    FIFTH_SIDE = auto()
    OUT_OF_TURN = auto()
    OTHER_PLAYERS_PILE = auto()
    NO_DRAW = auto()
    SIDE_ORDER = auto()
    PLAYED_ON = auto()

    @property
    def sentence(self) -> str:
        return tr(f"foul.rule.{self}")

    @property
    def card_goes_back(self) -> bool:
        """Whether the foul is put right by taking back the card that moved."""
        return self not in _NOTHING_GOES_BACK


_NOTHING_GOES_BACK = frozenset(
    {Rule.MISSED_PLAY, Rule.TAKE_BACK, Rule.EARLY_SPIT, Rule.EARLY_SLAP}
    | {Rule.TWO_HANDS, Rule.MISDEAL, Rule.NO_DRAW}
)


@dataclass(frozen=True, slots=True)
class _Event:
    t: float


@dataclass(frozen=True, slots=True)
class _Movement(_Event):
    source: Place | None = field(default=None, kw_only=True, compare=False, repr=False)
    target: Place | None = field(default=None, kw_only=True, compare=False, repr=False)
    """Where the cards came from and went, as far as that is known."""


@dataclass(frozen=True, slots=True)
class _CardEvent(_Movement):
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Play(_CardEvent):
    """A player's card landed on a centre pile, legal or not."""

    onto: Card | None
    verdict: Verdict
    stands_for: Rank | None = field(default=None, kw_only=True, compare=False)
    """The rank that the card fills, if it is wild."""


@dataclass(frozen=True, slots=True)
class Breach(_Event):
    """What a foul and a learner's mistake both say."""

    rule: Rule
    seat: Seat
    card: Card | None = None
    """The card that moved, if one did."""
    onto: Card | None = None
    """What it covered, or what the `missed` card would have."""
    missed: Card | None = None
    """A card that could have been played."""
    probability: float | None = field(default=None, kw_only=True, compare=False)
    alternative: Alternative | None = field(default=None, kw_only=True, compare=False)
    """Both are those of the action, if a camera saw it."""
    onto_stands_for: Rank | None = field(default=None, kw_only=True, compare=False)
    """The rank that `onto` fills, if it is wild."""
    same_colour: bool | None = field(default=None, kw_only=True, compare=False)
    """True if colours must alternate, and these two do not."""


@dataclass(frozen=True, slots=True)
class Foul(Breach):
    """A player broke a rule."""


@dataclass(frozen=True, slots=True)
class Mistake(Breach):
    """A learner broke a rule. It is put right like a foul, but costs nothing and is not counted."""

    fitting: tuple[Rank, ...] = field(default=(), kw_only=True)
    """The ranks that would have fitted, in place of a wrong one."""


@dataclass(frozen=True, slots=True)
class Penalty(_Event):
    """A foul costs its player so many cards."""

    seat: Seat
    cards: int
    source: Place | None
    """Where they are taken from at once; None if they change hands after the round."""


class Cause(StrEnum):
    TOO_MANY_FOULS = auto()
    ILLEGAL_LAST_CARD = auto()


@dataclass(frozen=True, slots=True)
class Forfeit(_Event):
    """A player loses the round, or the game. The event that ends it follows."""

    seat: Seat
    cause: Cause


@dataclass(frozen=True, slots=True)
class Slap(_Event):
    """`seat` was first on a centre pile; None if it was too close to tell."""

    seat: Seat | None
    cards: int
    other_cards: int
    """In the pile that is left for the opponent."""


@dataclass(frozen=True, slots=True)
class Doubt(_Event):
    """What would have been a foul, had it been seen beyond doubt."""

    rule: Rule
    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Race(_Event):
    """`seat` lost a race for a centre pile, by `margin` seconds. The card goes back."""

    seat: Seat
    winner: Seat
    margin: float
    too_close: bool
    """The margin is less than the error in timing the two cards."""


@dataclass(frozen=True, slots=True)
class Spit(_Event):
    """Somebody called for the next spit cards."""


@dataclass(frozen=True, slots=True)
class Flip(_CardEvent):
    """A spit card, or a side pile's, was turned onto a centre pile."""


@dataclass(frozen=True, slots=True)
class Turn(_CardEvent):
    """A face-down card was turned up."""


@dataclass(frozen=True, slots=True)
class Fill(_CardEvent):
    """A card moved within a Spit row."""


@dataclass(frozen=True, slots=True)
class Discard(_CardEvent):
    """A card from the hand ended a turn."""


@dataclass(frozen=True, slots=True)
class PutBack(_CardEvent):
    """A card went back to its player."""


@dataclass(frozen=True, slots=True)
class Collect(_Movement):
    """A centre pile of `cards` cards was taken, or was finished and set aside."""

    seat: Seat | None
    cards: int


@dataclass(frozen=True, slots=True)
class Reshuffle(_Event):
    """The finished stacks became the stock, or the centre piles became side piles."""


@dataclass(frozen=True, slots=True)
class NextTurn(_Event):
    seat: Seat
    payoff: tuple[tuple[Seat, int], ...]
    """The pay-off cards that each player has left."""


@dataclass(frozen=True, slots=True)
class Unexplained(_Movement):
    """A card showed on a pile, and nothing tells whose it was."""

    card: Card


@dataclass(frozen=True, slots=True)
class Mismatch(_Event):
    """The table did not match the game, and the game now follows the table."""

    place: Place
    expected: Card | None
    found: Card | None


@dataclass(frozen=True, slots=True)
class RoundOver(_Event):
    seat: Seat | None
    """Who won it; None for a stalled round."""


@dataclass(frozen=True, slots=True)
class GameOver(_Event):
    seat: Seat | None
    """None for a draw."""
    seats: tuple[Seat, ...] = ()
    """Both partners, when a side has won."""


CARD_MOVES = Play | Flip | Turn | Fill | Discard | PutBack | Unexplained
Event: TypeAlias = (
    Play | Foul | Doubt | Race | Spit | Flip | Turn | Fill | Discard | PutBack | Collect
    | Reshuffle | NextTurn | Unexplained | Mismatch | RoundOver | GameOver
    | Penalty | Forfeit | Slap | Mistake
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Dealt(_Event):
    """How a deal lies before its first move."""

    game: str
    players: tuple[tuple[Seat, str], ...]
    rules: tuple[tuple[str, Written], ...]
    tops: tuple[tuple[Place, Card], ...]


@dataclass(frozen=True, slots=True)
class Seen(_Event):
    """A pile shows this card, or none, and no move has said so."""

    card: Card | None
    target: Place


TableEvent: TypeAlias = Event | Dealt | Seen
"""From these alone, another program can rebuild the table."""
