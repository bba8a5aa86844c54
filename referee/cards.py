"""Cards, any part of which may be unknown."""

from dataclasses import dataclass
from enum import Enum, IntEnum

RANK_LETTERS = "A23456789TJQK"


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


class Suit(Enum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"


@dataclass(frozen=True, slots=True)
class Card:
    """A face-up card. A part that is not sure is None, and is written `?`."""

    rank: Rank | None = None
    suit: Suit | None = None

    @classmethod
    def parse(cls, text: str) -> "Card":
        """From its two letters, as in `TD` or `7?`."""
        if len(text) != 2 or text[0] not in RANK_LETTERS + "?" or text[1] not in "SHDC?":
            raise ValueError(f"{text!r} is not a card: write a rank and a suit, as in TD or 7?")
        return cls(
            None if text[0] == "?" else Rank(RANK_LETTERS.index(text[0]) + 1),
            None if text[1] == "?" else Suit(text[1]),
        )

    def __str__(self) -> str:
        rank = RANK_LETTERS[self.rank - 1] if self.rank else "?"
        return rank + (self.suit.value if self.suit else "?")
