"""`stats` on 2,000 saved games of 500 lines: `python -m benchmarks.stats`. Linux only."""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.running import CARDREF, measured
from cardref.referee import Record
from cardref.session.session import Session
from training.simulator.production import Production

GAMES, LINES, DIFFERENT = 2000, 500, 4


def game(seed: int) -> Record:
    """Simulated rounds of Spit, one after another, as a camera records them."""
    records: list[Record] = []
    while sum(len(record.actions) for record in records) < LINES:
        session = Session()
        for scene in Production(seed=100 * seed + len(records), view="overhead").scenes():
            session.update(scene)
        assert session.match
        records.append(session.match.record)
    actions = [
        replace(action, t=action.t + 200 * number)
        for number, record in enumerate(records)
        for action in record.actions
    ]
    players = dict(zip(records[0].players, ("Ann", "Bob"), strict=True))
    return replace(records[0], players=players, actions=actions[:LINES])


def main(home: Path) -> None:
    (home / "games").mkdir()
    texts = [str(game(seed)) for seed in range(DIFFERENT)]
    for number in range(GAMES):
        (home / "games" / f"{number}.txt").write_text(
            f"title: {number}\n{texts[number % DIFFERENT]}"
        )
    for when in ("the first time", "again", "again", "again"):
        run = measured([*CARDREF, "stats", "--json"], home=home)
        counted = f"{run.events[0]['played']} games, {sum(e['plays'] for e in run.events)} plays"
        print(f"{when}: {counted}, in {run.seconds:.1f} s and {run.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
