"""What teaching any game shares: the steps of its deal, and the hints for a player who is stuck."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from cardref.events import AnyEvent, Hint
from cardref.games.spread import PlacedPile, Spread
from cardref.games.umpire import IN_VIEW, Umpire
from cardref.referee import Game, HouseRules, Place, Rank, Seat
from cardref.tracking.decisions import AGREED
from cardref.tracking.layout import Layout
from cardref.tracking.tracker import OVERLAP_MM
from cardref.vision.suppression import suppressed

Ladder: TypeAlias = tuple[Hint, ...]
"""Hints about one thing, from the slightest to the plainest."""
FRAMES_LYING = 3
"""For which a card must have been let go, to be part of a deal."""


class Spot(NamedTuple):
    """A pile in the picture of a step."""

    x: float
    y: float
    """In cards' widths from the middle of the table."""
    cards: int = 1
    face: str | None = None
    """Any card, as an example, if the top one is face up."""
    is_new: bool = False
    is_held: bool = False

    def opposite(self, face: str | None = None) -> "Spot":
        return self._replace(x=-self.x, y=-self.y, face=self.face and face)


class DealStep(NamedTuple):
    instruction: Hint
    picture: Sequence[Spot]


class Dealing(ABC):
    """Checks the deal of two beginners. It sees how piles lie, but not how thick they are."""

    starts_at_once: ClassVar[bool] = False
    """Play begins with the last step, so the rules are explained before that."""

    def __init__(self, rules: HouseRules) -> None:
        self.rules = rules
        self.seats: tuple[Seat, ...] = ()
        """Where the players sit, once the cards have shown that."""
        self.steps = list(self._steps())

    @abstractmethod
    def faults(self, spread: Spread, step: int) -> list[Hint]:
        """What keeps a step from being done. That may be its instruction, if it is not begun."""

    @abstractmethod
    def briefing(self) -> Iterator[Hint]:
        """The rules, as this house has them."""

    def as_dealt(self, layout: Layout) -> Layout:
        """What a table is known to be, when its deal has been watched to the end."""
        return layout

    @abstractmethod
    def _steps(self) -> Iterable[DealStep]: ...

    def _seat_of(self, spread: Spread, middle: complex, way: complex) -> Seat:
        """The player who sits this way from the middle."""
        seats = spread.seats(middle, [way, -way])
        self.seats = tuple(seats)
        return next(seat for seat, own in seats.items() if complex(*own) == way)


class Hinter(ABC):
    """Says what can be done at one deal. It is given only the cards that lie face up."""

    thinking_time = 1.0
    """How long a player needs for a move, beside a move of Spit."""
    last_resort: ClassVar[str]
    """The topic of a hint that holds whatever the table, in case the referee has that wrong."""

    def __init__(self, umpire: Umpire) -> None:
        self._umpire = umpire

    @abstractmethod
    def ladders(self, learners: Collection[Seat]) -> Iterator[Ladder]:
        """For each who has something to do. One whose hints have no seat is for everybody."""

    def start(self) -> Iterable[Hint]:
        """What sets two beginners going, where the referee has no call for that."""
        return ()

    def remarks(self, event: AnyEvent) -> Iterable[Hint]:  # noqa: ARG002
        """What they are told of an event in their first round."""
        return ()

    def _rank_at(self, place: Place) -> Rank | None:
        """That of a pile's top card, if it is as sure as an accusation would have to be."""
        umpire, top = self._umpire, self._umpire.belief.best.top(place)
        if not top or umpire.now - umpire.moves.tracker.saw_cards_at > IN_VIEW:
            return None
        return (
            top.card.rank if top.rank_probability > AGREED and umpire.are_confirmed([top]) else None
        )

    def _play_for(self, game: Game, seat: Seat) -> Ladder:
        """About the first of a player's face-up cards that surely fits, if any does."""
        for own, centre in game.plays(seat):
            rank, onto = self._rank_at(own), self._rank_at(centre)
            recorded = [top.rank if top else None for top in map(game.table.top, (own, centre))]
            if rank and [rank, onto] == recorded:
                where = hint("goes" if onto else "starts", seat, rank=rank, onto=onto)
                return hint("look", seat, rank=rank), where
        return ()

    @staticmethod
    def _put_back_for(game: Game, seat: Seat) -> Ladder:
        return (hint("take_back", seat),) if game.fouls.owed_by(seat) else ()


def hint(
    topic: str, seat: Seat | None = None, *, rank: Rank | None = None, onto: Rank | None = None,
    ranks: Iterable[Rank] = (), count: int | None = None,
) -> Hint:  # fmt: skip
    """It is given its time when it is said."""
    return Hint(0, topic, seat, rank, onto, tuple(ranks), count)


def lying(
    spread: Spread, *, cut_off: bool = False, one_pile_mm: float = OVERLAP_MM
) -> tuple[list[PlacedPile], list[PlacedPile]]:
    """The faces and the backs, without what the players hold. Each pile counts once.

    A pile that the picture's edge has `cut_off` may be in a hand, unless it is part of a row.
    """
    piles = [pile for pile in (*spread.faces, *spread.backs) if cut_off or not pile.is_cut_off]
    free = [pile for pile in piles if pile.track.let_go >= FRAMES_LYING]
    apart = suppressed(free, lambda pile, other: abs(pile.at - other.at) < one_pile_mm)
    return [e for e in apart if is_face_up(e)], [e for e in apart if not is_face_up(e)]


def is_face_up(pile: PlacedPile) -> bool:
    return pile.track.reading is not None
