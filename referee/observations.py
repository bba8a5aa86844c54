"""What a referee is told about the table, whichever game is on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from cardref.referee.cards import Card
from cardref.referee.table import Place, Seat, Top


@dataclass(frozen=True, slots=True)
class Move:
    """A face-up card came to rest on `target`."""

    t: float
    card: Card
    source: Place | None
    """None if the card was not seen before: it was face down, or in a hand."""
    target: Place
    onto: Card | None = None
    sure: bool = True
    """Both cards were read beyond doubt, and nothing can have come between them unseen."""


@dataclass(frozen=True, slots=True)
class Survey:
    """The table as it lies now."""

    tops: Mapping[Place, Top]
    """What lay on each place when it was last seen."""
    still_since: float
    """When a card last moved."""
    hidden: frozenset[Place] = frozenset()
    """The places that are not in plain view."""
    doubtful: frozenset[Place] = frozenset()
    """The places whose card is not read well enough to accuse anybody."""
    clear_since: float | None = 0
    """Since when every place has been in plain view, with no card on its way; or None."""
    missing: Mapping[Seat, int] = field(default_factory=dict)
    """How many cards left each player's piles and were not seen to arrive."""


Observation: TypeAlias = Move | Survey
