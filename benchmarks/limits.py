"""Time and memory for the largest input of each kind: `python -m benchmarks.limits`. Linux only.

Each is just within its stated limit, and is made to be as costly as it can be.
"""

import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, cycle, islice, product
from pathlib import Path

import PIL.Image
import pillow_heif

from benchmarks.running import cardref
from cardref.referee.reading import MOST_ACTIONS, MOST_MEGABYTES
from cardref.reports.story import MOST_ACTIONS as MOST_ANALYSED
from cardref.sources.video import DEMO, VideoFile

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
PHOTO, VIDEO = (12_640, 9_480), "8000:4500"
"""Just under 120 megapixels, and just 36."""
PLAYERS = "ABCDEF"
SPITE = "game: spite-and-malice\nplayers: A, B\n"
DEAL = "A deals QH\nB deals QC\n"
OTHERS_DEAL = "".join(f"{player} deals QH\n" for player in PLAYERS[2:])


def record(path: Path, head: str, lines: Iterable[str], most: int) -> Path:
    room = MOST_MEGABYTES * 10**6
    with path.open("w") as file:
        for line in chain(head.splitlines(), islice(cycle(lines), most - 20)):
            if (room := room - len(line) - 1) >= 0:
                print(line, file=file)
    return path


def wild_stacks() -> Iterator[str]:
    """Discards that can be played in any order, as kings are wild."""
    for card, stack in product(("KS", "5H", "KD", "3C", "2S", "KH", "AS"), range(1, 13)):
        yield from (f"{player} discards {card} to side{stack}" for player in PLAYERS)


def records(folder: Path) -> Iterator[tuple[str, list[object]]]:
    opening, *moves = GAMES["spit"]
    spit, wild = f"game: spit\n{opening}\n", "preset: kings-wild\nrule: side-stacks=12\n"
    six = SPITE.replace("A, B", ", ".join(PLAYERS))
    kinds = {
        "plays": (spit, moves),
        "fouls": (spit, ["top plays 6D to centre2", "top moves 6D from centre2 to row1"]),
        "one deep pile": (f"{SPITE}seen by: camera\n{DEAL}", ["A discards K to side1"]),
        "pauses and plays": (spit, ["pause 0.5", *moves]),
        "wild stacks": (
            f"{six}{wild}rule: centre-stacks=any\n{DEAL}{OTHERS_DEAL}",
            list(wild_stacks()),
        ),
    }
    for kind, (head, lines) in kinds.items():
        path = folder / "record.txt"
        yield f"check: {kind}", ["check", record(path, head, lines, MOST_ACTIONS), "--json"]
        record(path, head, lines, MOST_ANALYSED)
        yield f"report: {kind}", ["report", path, "--out", folder / "report.html"]
        yield f"stats: {kind}", ["stats", path]
    record(path, *kinds["wild stacks"], 500)
    yield "report: 500 lines of wild stacks", ["report", path, "--out", folder / "report.html"]


def pictures(folder: Path) -> Iterator[tuple[str, list[object]]]:
    table = PIL.Image.fromarray(next(VideoFile(str(DEMO)).frames(1)).picture[..., ::-1])
    pillow_heif.register_heif_opener()
    sideways = PIL.Image.Exif()
    sideways[0x0112] = 6
    for mode, name in (
        ("RGB", "a.jpg"),
        ("CMYK", "b.jpg"),
        ("RGBA", "c.png"),
        ("RGB", "d.webp"),
        ("RGB", "e.heic"),
    ):
        large = table.convert(mode).resize(PHOTO)
        large.save(
            folder / name,
            exif=sideways,
            compress_level=1,
            method=0,
            enc_params={"preset": "ultrafast"},
        )
        yield f"read --draw: {mode} {name[2:]}", ["read", folder / name, "--out", folder]
    video = folder / "large.mp4"
    encoding = f"-t 2 -vf scale={VIDEO} -preset ultrafast".split()
    subprocess.run(["ffmpeg", "-v", "error", "-i", DEMO, *encoding, video], check=True)
    yield "replay: 36 megapixels", ["replay", video, "--json"]


def _made_elsewhere(folder: Path) -> list[tuple[str, list[object]]]:
    """A child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_listed_pictures, folder).result()


def _listed_pictures(folder: Path) -> list[tuple[str, list[object]]]:
    return list(pictures(folder))


def main(folder: Path) -> None:
    for cases in (records, _made_elsewhere):
        for name, arguments in cases(folder):
            run = cardref(*arguments)
            print(f"{name:36}{run.seconds:6.1f} s {run.megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
