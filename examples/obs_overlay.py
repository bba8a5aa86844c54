"""Keeps a text file up to date with the game, for OBS to show over a stream.

Start `cardref`, and then run `python obs_overlay.py overlay.txt`. In OBS, add a Text source,
tick "Read from file" and choose overlay.txt. If the page has another address, give that too.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.request import urlopen

USUAL_PAGE = "http://127.0.0.1:8752/"
SIGNS = str.maketrans({"S": "♠", "H": "♥", "D": "♦", "C": "♣", "T": "10"})


def events(page: str) -> Iterator[dict[str, Any]]:
    with urlopen(f"{page.rstrip('/')}/events") as stream:
        yield from (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


def follow(piles: dict[str, list[str]], event: dict[str, Any]) -> None:
    """Keeps each place's face-up cards up to date."""
    if event["type"] == "deal":
        piles.clear()
        piles.update({place: [card] for place, card in event["tops"].items()})
    elif event["type"] == "seen":
        piles[event["to"]] = [event["card"]] if event["card"] else []
    elif event["type"] == "collect":
        piles.pop(event.get("from", ""), None)
    elif "to" in event:
        del piles.get(event.get("from", ""), [])[-1:]
        piles.setdefault(event["to"], []).append(event["card"])


def main(file: str, page: str = USUAL_PAGE) -> None:
    piles: dict[str, list[str]] = {}
    names, call = dict[str, str](), ""
    for event in events(page):
        follow(piles, event)
        kind, player = event["type"], names.get(event.get("seat", "")) or event.get("seat")
        if kind == "deal":
            names, call = event["players"], ""
        elif kind == "foul":
            call = f"Foul by {player}: {event['rule'].replace('_', ' ')}"
        elif kind in {"round_over", "game_over"}:
            call = f"{player} wins" if player else "Nobody wins"
        tops = [pile[-1] for place, pile in sorted(piles.items()) if pile and "centre" in place]
        Path(file).write_text(f"{'  '.join(tops).translate(SIGNS)}\n{call}\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
