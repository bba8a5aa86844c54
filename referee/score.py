"""The running score, over the games that the same players play one after another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cardref.catalogue import tr
from cardref.referee.errors import RecordError
from cardref.referee.game import Game
from cardref.referee.table import Seat


@dataclass(frozen=True)
class Score:
    wins: Mapping[Seat, int]
    points: Mapping[Seat, int]

    @classmethod
    def parse(cls, seats: Sequence[Seat], details: Mapping[str, str]) -> "Score":
        """From a record's headings `wins` and `points`. Without them it is nil all."""

        def numbers(heading: str) -> dict[Seat, int]:
            words = details.get(heading, "").partition("#")[0].replace(",", " ").split()
            words = words or ["0"] * len(seats)
            if len(words) != len(seats) or not all(w.isdecimal() and len(w) < 9 for w in words):
                raise RecordError(tr("record.bad_score", heading=heading, count=len(seats)))
            return dict(zip(seats, map(int, words), strict=True))

        return cls(numbers("wins"), numbers("points"))

    @property
    def details(self) -> dict[str, str]:
        """As the headings of the next game's record."""
        rows = {"wins": self.wins.values(), "points": self.points.values()}
        return {name: " ".join(map(str, row)) for name, row in rows.items() if any(row)}

    def reseated(self, moves: Mapping[Seat, Seat], order: Sequence[Seat]) -> "Score":
        """Once each player has moved to another seat. `order` is the new order of play."""
        came_from = {new: old for old, new in moves.items()}
        wins, points = ({s: row[came_from[s]] for s in order} for row in (self.wins, self.points))
        return Score(wins, points)

    def after(self, game: Game) -> "Score":
        """With a game added. One that is drawn or unfinished changes nothing."""
        winner = game.outcome.seat if game.outcome else None
        side = game.side(winner) if winner else ()
        return Score(
            {seat: won + (seat in side) for seat, won in self.wins.items()},
            {seat: points + game.points(seat) for seat, points in self.points.items()},
        )

    def winners(self, best_of: int) -> tuple[Seat, ...]:
        """Who has won the match. The best of one is no match, and its score runs on."""
        return tuple(seat for seat, won in self.wins.items() if best_of > 1 and won > best_of / 2)
