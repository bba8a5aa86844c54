"""Games written as records, and their events as short strings."""

from pathlib import Path

from cardref.events import event_json
from cardref.referee import parse_record

EXAMPLES = sorted((Path(__file__).parents[2] / "seeds" / "examples").glob("*.txt"))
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
