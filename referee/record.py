"""A game as plain text that a person can read and type."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from cardref.catalogue import tr
from cardref.referee.actions import Action, Edit, Resume
from cardref.referee.errors import ActionError, RecordError
from cardref.referee.events import Event
from cardref.referee.game import Game
from cardref.referee.notation import write_action
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.speed import Speed
from cardref.referee.spit import Spit
from cardref.referee.spite_and_malice import SpiteAndMalice
from cardref.referee.table import Seat
from cardref.referee.text import is_showable

VERSION = 3
FIRST_WRITTEN_LINE = f"cardref record {VERSION}"
FOLLOWS = "follows"
"""The heading that names the record of the game before, from which the score is carried."""
HINDSIGHT, REMARKS, SCORED = "hindsight", "remarks", "scored"
"""The headings of a record that hindsight has been over, of what the referee said of its video,
and of the winner's points in a game that was played without the camera."""
GAMES: Mapping[GameName, type[Game]] = {game.name: game for game in (Spit, SpiteAndMalice, Speed)}


@dataclass(frozen=True)
class Score:
    """The running score, over the games that the same players play one after another."""

    wins: Mapping[Seat, int]
    points: Mapping[Seat, int]

    @classmethod
    def parse(cls, seats: Sequence[Seat], details: Mapping[str, str]) -> "Score":
        """From a record's headings `wins` and `points`. Without them it is nil all."""

        def numbers(heading: str) -> dict[Seat, int]:
            words = details.get(heading, "").partition("#")[0].replace(",", " ").split()
            words = words or ["0"] * len(seats)
            if len(words) != len(seats) or not all(map(_is_a_score, words)):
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


@dataclass
class Record:
    game: GameName
    players: dict[Seat, str]
    """In the order of play. A name may be empty."""
    rules: HouseRules = field(default_factory=HouseRules)
    actions: list[Action] = field(default_factory=list)
    exact: bool = True
    """False if a camera wrote it; see `Game`."""
    details: dict[str, str] = field(default_factory=dict)
    """`title`, `date`, `video`, the earlier games' `wins` and `points`, and `follows`."""
    lines: list[int] = field(default_factory=list, compare=False)
    """The line of each action, in a record that was read."""
    timed: bool = field(default=True, compare=False)
    """False if some action had no time, and was given one."""
    cut_short: int | None = field(default=None, compare=False)
    """The number of a last line that was unfinished, and is left out."""
    head_edits: tuple[Edit, ...] = field(default=(), compare=False)
    """What a house rule or a name was, before the players changed it."""
    version: ClassVar[int] = VERSION
    """Of the format in which it is written."""

    def new_game(self) -> Game:
        """The game before its first action."""
        rules = self.rules.seated(self.players)
        return GAMES[self.game](tuple(self.players), rules, exact=self.exact)

    def judged(self, game: Game | None = None) -> Iterator[list[Event]]:
        """The events of each action in turn. Pass a new `game` to watch its table meanwhile."""
        game = game or self.new_game()
        for index, action in enumerate(self.actions):
            try:
                yield game.apply(action)
            except ActionError as error:
                raise RecordError(str(error), self.lines[index] if self.lines else None) from None

    def score(self, game: Game | None = None) -> Score:
        """The running score before this game, or after it if the finished `game` is given."""
        before = Score.parse(tuple(self.players), self.details)
        return before.after(game) if game else before

    def scored(self) -> int:
        """The winner's points, in a game that was played without the camera."""
        word = self.details.get(SCORED, "").partition("#")[0].strip() or "0"
        if not _is_a_score(word):
            raise RecordError(tr("record.bad_points", heading=SCORED))
        return int(word)

    def is_resumed_by(self, t: float) -> bool:
        """Whether this time is in a later sitting, of which its `video` shows nothing."""
        return any(isinstance(action, Resume) and action.t < t for action in self.actions)

    @property
    def head(self) -> list[str]:
        """The lines between the first and those of play."""
        return [
            f"game: {self.game}",
            *(f"{name}: {_as_text(value)}" for name, value in self.details.items()),
            *(f"{seat}: {_as_text(name)}".rstrip() for seat, name in self.players.items()),
            *(f"rule: {setting}" for setting in self.rules.changed()),
            *(f"before{n}: {name} = {json.dumps(was)}" for n, name, was in self.head_edits),
            *([] if self.exact else ["seen by: camera"]),
            "",
        ]

    def __str__(self) -> str:
        lines = FIRST_WRITTEN_LINE, *self.head, *map(write_action, self.actions)
        return "".join(f"{line}\n" for line in lines)


def _is_a_score(word: str) -> bool:
    return word.isdecimal() and len(word) < 9


def _as_text(value: str) -> str:
    """Quoted, if it would not come back the same otherwise."""
    is_bare = value == value.strip() and not value.startswith('"') and "#" not in value
    return value if is_bare and is_showable(value) else json.dumps(value)
