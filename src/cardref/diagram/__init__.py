"""The diagram of the table, which the live page and the report both draw."""

from importlib.resources import files

from cardref.referee.game import Game
from cardref.referee.spit import Spit
from cardref.referee.table import Place, Role, Seat

Pile = tuple[str, str | None]
"""A place's name, and its top card if that is face up."""
SCRIPT, STYLE = ((files(__name__) / name).read_text("utf-8") for name in ("table.js", "table.css"))


def table_rows(game: Game) -> dict[str, list[Pile]]:
    """Each player's piles and the centre's, from the top down, as the first seat sees them."""
    tops, seats = game.table.tops(), sorted(game.seats, key=list(Seat).index, reverse=True)
    fewest = (
        {Role.ROW: game.cards.piles, Role.CENTRE: 2}
        if isinstance(game, Spit)
        else {Role.SIDE: 4, Role.CENTRE: 3}
    )

    def row(seat: Seat | None) -> list[Pile]:
        role = next(role for role in fewest if (role is Role.CENTRE) == (seat is None))
        places = {place for place in tops if place.seat is seat and place.role is role}
        for number in range(1, fewest[role] + 1):
            if len(places) < fewest[role]:
                places.add(Place(role, number, seat))
        payoff = [Place(Role.PAYOFF, 0, seat)] if role is Role.SIDE else []
        return [
            (str(at), str(tops[at]) if at in tops else None) for at in [*payoff, *sorted(places)]
        ]

    half = len(seats) // 2
    facing: dict[str, list[Pile]] = {seat: row(seat)[::-1] for seat in seats[:half]}
    return facing | {"centre": row(None)} | {seat: row(seat) for seat in seats[half:]}
