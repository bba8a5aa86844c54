"""The diagram of the table, which the live page, the room and the report all draw."""

import json
from importlib.resources import files

from cardref.catalogue import plural_forms, section
from cardref.games import display_of
from cardref.referee import Game, Place, Role, Seat

Top = tuple[str, str | None]
"""A place's name, and its top card if that is face up."""
_SHOWN_AS_BACKS = frozenset({Role.STOCK, Role.PAYOFF, Role.DRAW})
_TEMPLATES = files(__package__) / "templates"
STYLE = "".join((_TEMPLATES / name).read_text("utf-8") for name in ("table.css", "review.css"))


def script(*sections: str) -> str:
    """The diagram's JavaScript, with its sentences and these further parts of the catalogue."""
    code = (
        (_TEMPLATES / name).read_text("utf-8") for name in ("table.js", "result.js", "viewer.js")
    )
    keys = section("table", "list", "viewer", *sections)
    sentences = json.dumps({key: _forms_of(key) for key in keys}).replace("<", r"\u003c")
    return f'"use strict";\nconst CATALOGUE = {sentences};\n{"".join(code)}'


def _forms_of(key: str) -> str | dict[str, str]:
    forms = plural_forms(key)
    return forms if len(set(forms.values())) > 1 else forms["other"]


def counted_backs(game: Game) -> list[str]:
    """The stocks and other piles that have cards face down, by the game's count."""
    counts = game.table.face_down.items()
    return [str(at) for at, cards in counts if cards > 0 and at.role in _SHOWN_AS_BACKS]


def table_rows(game: Game) -> dict[str, list[Top]]:
    """Each player's piles and the centre's, from the top down, as the first seat sees them."""
    tops, seats = game.table.tops(), sorted(game.seats, key=list(Seat).index, reverse=True)
    display, half = display_of(game), len(seats) // 2

    def row(places: list[Place]) -> list[Top]:
        return [(str(at), str(tops[at]) if at in tops else None) for at in places]

    return {
        **{seat: row(display.own_places(seat))[::-1] for seat in seats[:half]},
        "centre": row(display.centre_places()),
        **{seat: row(display.own_places(seat)) for seat in seats[half:]},
    }
