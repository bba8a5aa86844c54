"""Cards, any part of which may be unknown."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from itertools import cycle

from cardref.catalogue import CATALOGUE, tr
from cardref.referee.errors import RefereeError
from cardref.referee.text import quoted

RANK_LETTERS = "A23456789TJQKX"


class Rank(IntEnum):
    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13
    JOKER = 14


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"


@dataclass(frozen=True, slots=True)
class Card:
    """A face-up card. A part that is not sure is None, and is written `?`."""

    rank: Rank | None = None
    suit: Suit | None = None

    @staticmethod
    def parse(text: str) -> "Card":
        """From `TH`, `10h`, `10♥`, `7?`, `7` or `joker`."""
        try:
            return SPELLINGS[text.lower()]
        except KeyError:
            raise RefereeError(tr("record.no_card", text=quoted(text))) from None

    @property
    def is_red(self) -> bool | None:
        return self.suit in {Suit.HEARTS, Suit.DIAMONDS} if self.suit else None

    def may_be(self, other: "Card") -> bool:
        """Whether no known rank tells them apart. Suits are misread too easily to count."""
        return self.rank is other.rank or not self.rank or not other.rank

    def __str__(self) -> str:
        return (RANK_LETTERS[self.rank - 1] if self.rank else "?") + (self.suit or "?")


DECK = tuple(Card(rank, suit) for suit in Suit for rank in Rank if rank is not Rank.JOKER)
JOKER = Card(Rank.JOKER)
DECK_WITH_JOKERS = (*DECK, JOKER, JOKER)

_RANKS = {**dict(zip(RANK_LETTERS.lower(), Rank, strict=True)), "10": Rank.TEN, "?": None}
_SUITS = {**dict(zip("shdc♠♥♦♣♤♡♢♧", cycle(Suit))), "?": None, "": None}
SPELLINGS = {
    "joker": JOKER,
    **{r + s: Card(rank, suit) for r, rank in _RANKS.items() for s, suit in _SUITS.items()},
}
RANK_SPELLINGS = {
    **{word: rank for word, rank in _RANKS.items() if rank},
    **{rank.name.lower() + plural: rank for rank in Rank for plural in ("", "s")},
}


def rank_text(rank: Rank) -> str:
    """As a card's index has it."""
    return {Rank.TEN: "10", Rank.JOKER: "joker"}.get(rank, RANK_LETTERS[rank - 1])


def index_of(rank: Rank) -> str:
    """What a card's corner shows, in a deck of the language in use."""
    key = f"table.index.{RANK_LETTERS[rank - 1]}"
    return tr(key) if key in CATALOGUE else rank_text(rank)
