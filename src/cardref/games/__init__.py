"""The games, as the camera's side knows them. Nothing else asks which game it is."""

from collections.abc import Iterable, Mapping

from cardref.games import speed, spit, spite_and_malice
from cardref.games.auditing import Auditor, Flaw
from cardref.games.description import Description, Display
from cardref.games.tactics import Tactics
from cardref.referee import Game
from cardref.referee.actions import Action
from cardref.referee.rules import GameName

GAMES: Mapping[GameName, Description] = {
    game.name: game for game in (spit.DESCRIPTION, spite_and_malice.DESCRIPTION, speed.DESCRIPTION)
}


def display_of(game: Game) -> Display:
    return GAMES[game.name].display(game)


def tactics_of(game: Game) -> Tactics:
    return GAMES[game.name].tactics(game)


def auditor_of(game: Game) -> Auditor:
    return GAMES[game.name].auditor(game)


def flaws_in(game: Game, actions: Iterable[Action]) -> list[Flaw]:
    """`game` has not begun."""
    auditor = auditor_of(game)
    for action in actions:
        auditor.read(action)
    return auditor.flaws
