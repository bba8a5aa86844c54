"""Time and memory to open the review room of a long game: `python -m benchmarks.room`.

Each game is Spit, played on a board until it has so many moves, and saved as a camera would save
it. It is opened in Chromium, from a cardref that has just started and has nothing cached.
"""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.running import CARDREF
from cardref.referee import Record, Seat, Spit, SpitBoard
from cardref.referee.actions import Action, Out
from cardref.referee.events import RoundOver

SIZES = (500, 2500, 5000)
PLAYERS = {Seat.BOTTOM: "Ann", Seat.TOP: "Bob"}


def long_game(moves: int) -> Record:
    """A move that would win the game is taken back, so that it goes on."""
    board, chance, boards = SpitBoard(seed=moves), Random(moves), list[SpitBoard]()
    while len(boards) < moves:
        boards.append(board.copy())
        board.push(chance.choice(board.legal_moves()))
        if board.outcome:
            del boards[max(len(boards) - 100, 1) :]
            board = boards.pop()
    actions, game = list[Action](), Spit(board.seats)
    for action in board.actions:
        ends = [each for each in game.apply(action) if isinstance(each, RoundOver)]
        actions += [action, *(Out(action.t, end.seat) for end in ends)]
    return Record("spit", PLAYERS, actions=actions, exact=False)


def measure(page: Page, moves: int, home: Path) -> str:
    (home / "games").mkdir()
    (home / "games" / "long.txt").write_text(str(record := long_game(moves)), "utf-8")
    environment = os.environ | {"CARDREF_HOME": str(home)}
    with subprocess.Popen(
        [*CARDREF, "open", "--mute"], stderr=subprocess.PIPE, text=True, env=environment
    ) as server:
        assert server.stderr
        address = next(
            found[0] for line in server.stderr if (found := re.search(r"http\S+/", line))
        )
        page.goto(address)
        before, started = psutil.Process(server.pid).memory_info().rss, time.perf_counter()
        page.goto(f"{address}room?game=long")
        page.wait_for_selector(".log [aria-current]")
        opened = time.perf_counter() - started
        page.wait_for_selector(".graph")
        graphed, grown = (
            time.perf_counter() - started,
            psutil.Process(server.pid).memory_info().rss - before,
        )
        server.terminate()
    return (
        f"{moves} moves, {len(record.actions)} lines: open in {opened:.1f} s,"
        f" graph after {graphed:.1f} s, {grown / 1e6:.0f} MB more in cardref"
    )


def main() -> None:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        for moves in SIZES:
            with tempfile.TemporaryDirectory() as home:
                print(measure(browser.new_page(), moves, Path(home)), flush=True)


if __name__ == "__main__":
    main()
