"""The diagram of the table, which the live page and the report both draw."""

from importlib.resources import files

from cardref.games import display_of
from cardref.referee.game import Game
from cardref.referee.table import Place, Role, Seat

Pile = tuple[str, str | None]
"""A place's name, and its top card if that is face up."""
_SHOWN_AS_BACKS = frozenset({Role.STOCK, Role.PAYOFF, Role.DRAW})
SCRIPT = "".join((files(__name__) / name).read_text("utf-8") for name in ("table.js", "result.js"))
STYLE = (files(__name__) / "table.css").read_text("utf-8")


def counted_backs(game: Game) -> list[str]:
    """The stocks and other piles that have cards face down, by the game's count."""
    counts = game.table.face_down.items()
    return [str(at) for at, cards in counts if cards > 0 and at.role in _SHOWN_AS_BACKS]


def table_rows(game: Game) -> dict[str, list[Pile]]:
    """Each player's piles and the centre's, from the top down, as the first seat sees them."""
    tops, seats = game.table.tops(), sorted(game.seats, key=list(Seat).index, reverse=True)
    display, half = display_of(game), len(seats) // 2

    def row(places: list[Place]) -> list[Pile]:
        return [(str(at), str(tops[at]) if at in tops else None) for at in places]

    return {
        **{seat: row(display.own_places(seat))[::-1] for seat in seats[:half]},
        "centre": row(display.centre_places()),
        **{seat: row(display.own_places(seat)) for seat in seats[half:]},
    }
