"""Games written as records, and their events as short strings."""

from pathlib import Path
from random import Random

from cardref.events import event_json
from cardref.games import tactics_of
from cardref.referee import HouseRules, Record, Seat, parse_record
from cardref.referee.actions import Out
from cardref.referee.events import GameOver, RoundOver

EXAMPLES = sorted((Path(__file__).parents[2] / "seeds" / "examples").glob("*.txt"))
PLAYERS = {Seat.BOTTOM: "Ann", Seat.TOP: "Bob"}
SPIT = """game: spit
bottom: Ann
top: Bob
{}
Ann deals 6S 8H KD KC 2S
Bob deals 6D TC TD 2H 2C
spit
Ann flips 5H to centre1
Bob flips 9S to centre2
"""
SPITE = """game: spite-and-malice
bottom: Ann
top: Bob
{}
Ann deals 9H
Bob deals QC
"""


def gist(event):
    """An event's JSON without its times."""
    return " ".join(
        str(value)
        for key, value in event.items()
        if key not in {"t", "decided", "probability", "alternative", "from", "to"}
    )


def said(text, *kinds):
    events = [event_json(e, 0) for events in parse_record(text).judged() for e in events]
    return [gist(event) for event in events if event["type"] in kinds]


def final(text):
    record = parse_record(text)
    game = record.new_game()
    list(record.judged(game))
    return game


def lines(text):
    """One action for each semicolon."""
    return "".join(f"{line.strip()}\n" for line in text.split(";"))


CAMERA_SPIT = """game: spit
bottom: Ann
top: Bob
seen by: camera
0 Ann deals 6S 7H 8D KC 2S
0 Bob deals 6D TC TD 2H 2C
0 spit
2 Ann flips 5H to centre1
2 Bob flips 9S to centre2
"""
CAMERA_SPEED = """game: speed
bottom: Ann
top: Bob
seen by: camera
2 Ann flips 5H to centre1
2 Bob flips 9S to centre2
"""


def boards_of(name, seed):
    """A whole game, as its board after each move."""
    tactics = tactics_of(Record(name, PLAYERS, HouseRules(payoff=5)).new_game())
    boards, chance = [tactics.board(rules=tactics.game.rules, seed=seed)], Random(seed)
    while not boards[-1].outcome:
        boards.append(board := boards[-1].copy())
        board.push(tactics.choose(board, chance))
    return boards


def played_out(name, seed):
    """A whole game, as a camera that missed nothing would record it."""
    board = boards_of(name, seed)[-1]
    game, actions = board.referee(board.seats, board.rules), []
    for action in board.actions:
        ends = [each for each in game.apply(action) if isinstance(each, RoundOver | GameOver)]
        is_told = isinstance(action, Out)
        actions += [action, *(Out(action.t, end.seat) for end in ends[:1] if not is_told)]
    return Record(name, dict(PLAYERS), board.rules, actions, exact=False)
