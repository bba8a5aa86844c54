"""Nothing outside `games` and the referee asks which game it is.

An import contract keeps each game's modules out. These are the ways round that contract.
"""

import ast
from pathlib import Path

import pytest

import cardref
from cardref.games import GAMES
from cardref.referee import record
from cardref.referee.rules import GAME_NAMES

PACKAGE = Path(cardref.__file__).parent
PARTS = [part for part in PACKAGE.iterdir() if part.name not in {"games", "referee"}]
MODULES = [
    module for part in PARTS for module in (part, *part.rglob("*")) if module.suffix == ".py"
]
CLASSES = {game.__name__ for game in record.GAMES.values()}
NOT_A_GAME = {(f"{module}.py", "speed") for module in ("cli/doctor", "cli/voice", "web/setup")}
"""The speeds of the computer and of the voice."""


def games_named(source):
    """Each game's name that is written as a string, and each class taken from the library's top."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str(name)) if name in GAME_NAMES:
                yield name
            case ast.ImportFrom(module="cardref.referee"):
                yield from (alias.name for alias in node.names if alias.name in CLASSES)


def test_no_shared_module_names_a_game():
    found = [
        (module.relative_to(PACKAGE).as_posix(), name)
        for module in MODULES
        for name in games_named(module.read_text("utf-8"))
    ]
    assert set(found) == NOT_A_GAME


@pytest.mark.parametrize(
    "source",
    ['record.game == "spit"', '{"spite-and-malice": 1}', "from cardref.referee import Spit"],
)
def test_a_branch_on_the_game_would_be_found(source):
    assert list(games_named(source))


def test_every_game_of_the_referee_is_described():
    assert set(GAMES) == set(GAME_NAMES)
