"""Referees card games and plays them out, with no camera. It needs only the standard library.

The names here, and those in `actions` and `events`, are the public library: see docs/library.md.
"""

from cardref.referee import actions, events
from cardref.referee.board import Board, Choice
from cardref.referee.cards import Card, Rank, Suit
from cardref.referee.errors import (
    ActionError,
    IllegalMoveError,
    RecordError,
    RefereeError,
    RulesError,
)
from cardref.referee.game import Game
from cardref.referee.reading import parse_record, read_record
from cardref.referee.record import Record
from cardref.referee.rules import HouseRules
from cardref.referee.speed import Speed, SpeedBoard
from cardref.referee.spit import Spit
from cardref.referee.spit_board import SpitBoard
from cardref.referee.spite_and_malice import SpiteAndMalice
from cardref.referee.spite_and_malice_board import SpiteAndMaliceBoard
from cardref.referee.table import Place, Role, Seat

__all__ = [
    "ActionError",
    "Board",
    "Card",
    "Choice",
    "Game",
    "HouseRules",
    "IllegalMoveError",
    "Place",
    "Rank",
    "Record",
    "RecordError",
    "RefereeError",
    "Role",
    "RulesError",
    "Seat",
    "Speed",
    "SpeedBoard",
    "Spit",
    "SpitBoard",
    "SpiteAndMalice",
    "SpiteAndMaliceBoard",
    "Suit",
    "actions",
    "events",
    "parse_record",
    "read_record",
]
