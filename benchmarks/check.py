"""The moves a second that `check` handles, start-up and all: `python -m benchmarks.check`."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.running import cardref
from cardref.referee.reading import MOST_MEGABYTES

# Play can go on for ever only if cards come back, so every other move is judged a breach.
GAMES = {
    "spit": [
        "bottom deals 6S 8H KD KC 2S\ntop deals 6D TC TD 2H 2C\n"
        "spit\nbottom flips 5H to centre1\ntop flips 9S to centre2",
        "bottom plays 6S from row1 to centre1",
        "bottom moves 6S from centre1 to row1 (overruled)",
        "top plays TC from row2 to centre2",
        "top moves TC from centre2 to row2 (overruled)",
    ],
    "spite-and-malice": [
        "bottom deals 9H\ntop deals QC\nbottom plays AS from hand to centre1",
        "bottom plays 2D from hand to centre1",
        "bottom moves 2D from centre1 to hand",
        "bottom discards KH to side1",
        "bottom moves KH from side1 to hand",
    ],
}


def main(record: Path) -> None:
    for game, (opening, *moves) in GAMES.items():
        for count in (50_000, 500_000):
            lines = (f"{n} {move}\n" for n, move in enumerate(islice(cycle(moves), count), 20))
            record.write_text(f"game: {game}\n{opening}\n{''.join(lines)}")
            seconds = min(cardref("check", record).seconds for _ in range(3))
            print(f"{game}: {count} moves in {seconds:.2f} s, {count / seconds:.0f} a second")
    record.write_text("spit\n" * MOST_MEGABYTES * 10**6)
    print(f"five times the limit is refused in {cardref('check', record, code=2).seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch) / "record.txt")
