"""What the players have chosen: the game, the house rules and their names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from unicodedata import category

from cardref.catalogue import tr
from cardref.errors import InputError
from cardref.referee import HouseRules, Record, Seat
from cardref.referee.rules import GameName
from cardref.referee.text import composed, is_showable, name_key

LONGEST_NAME, MOST_PLAYERS = 40, 6


def tidy_names(typed: Iterable[str], subject: str) -> tuple[str, ...]:
    """Without stray spaces. A name may be empty. `subject` is what an error blames."""
    names = tuple(composed(" ".join(name.split())) for name in typed)
    given = [name for name in names if name]
    if len(set(map(name_key, given))) < len(given):
        raise InputError(subject, tr("name.twice"))
    if not all(is_showable(name) and len(name) <= LONGEST_NAME for name in given):
        raise InputError(subject, tr("name.too_long", most=LONGEST_NAME))
    if not all(any(category(char) not in {"Cf", "Zs"} for char in name) for name in given):
        raise InputError(subject, tr("name.invisible"))
    if any("," in name for name in given):
        raise InputError(subject, tr("name.comma"))
    return names


@dataclass(frozen=True)
class Setup:
    game: GameName | None = None
    """None to tell it from the table."""
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    """Clockwise, from the bottom or the left of the picture."""
    learners: tuple[str, ...] = ()
    """By name or by seat."""


def names_by_seat(names: Sequence[str], seats: Sequence[Seat]) -> dict[Seat, str]:
    """Names that are too few or too many cannot be matched to seats."""
    names = names if len(names) == len(seats) else list(filter(None, names))
    in_order = [seat for seat in Seat if seat in seats]
    named = dict(zip(in_order, names, strict=True)) if len(names) == len(seats) else {}
    return {seat: named.get(seat, "") for seat in seats}


def clockwise(record: Record) -> tuple[str, ...]:
    return tuple(record.players[seat] for seat in Seat if seat in record.players)
