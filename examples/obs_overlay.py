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


def main(file: str, page: str = USUAL_PAGE) -> None:
    piles: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    call = ""
    for event in events(page):
        kind, seat = event["type"], event.get("seat")
        player = names.get(seat or "") or seat
        if kind == "deal":
            piles = {place: [card] for place, card in event["tops"].items()}
            names, call = event["players"], ""
        elif kind == "seen":
            piles[event["to"]] = [event["card"]] if event["card"] else []
        elif kind == "collect":
            piles.pop(event.get("from", ""), None)
        elif "to" in event:
            del piles.get(event.get("from", ""), [])[-1:]
            piles.setdefault(event["to"], []).append(event["card"])
        elif kind == "foul":
            call = f"Foul by {player}: {event['rule'].replace('_', ' ')}"
        elif kind in {"round_over", "game_over"}:
            call = f"{player} wins" if player else "Nobody wins"
        tops = [pile[-1] for place, pile in sorted(piles.items()) if pile and "centre" in place]
        Path(file).write_text(f"{'  '.join(tops).translate(SIGNS)}\n{call}\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
