"""The games, as the camera's side knows them. Nothing else asks which game it is."""

from collections.abc import Mapping

from cardref.games import spit, spite_and_malice
from cardref.games.description import Description
from cardref.referee.rules import GameName

GAMES: Mapping[GameName, Description] = {
    game.name: game for game in (spit.DESCRIPTION, spite_and_malice.DESCRIPTION)
}
