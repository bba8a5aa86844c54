"""All that is said in a simulated match: `python -m benchmarks.transcript GAME`.

It is for reading as a player would hear it. The sightings are simulated, and nothing is rendered.
"""

from dataclasses import replace

import click

from benchmarks.house_rules import heard
from cardref.voice.announcer import Announcer
from cardref.voice.script import Script
from training.simulator.house import House
from training.simulator.production import Production

NAMES = "Ann", "Bob"
TABLE = Production(view="overhead", fouls=0.05, seconds=3000)
MATCHES = {
    "spit": replace(TABLE, house=House(best_of=3, handicap=8)),
    "speed": replace(TABLE, game="speed"),
    "spite-and-malice": replace(
        TABLE, game="spite-and-malice", payoff=3, house=House(best_of=3, scoring="cards", wild=(2,))
    ),
}


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(list(MATCHES)))
@click.option("--seed", default=0, show_default=True)
@click.option("--say-turns", is_flag=True)
def main(game: str, seed: int, *, say_turns: bool) -> None:
    match = replace(MATCHES[game], seed=seed)
    announcer, record = Announcer(Script(say_turns=say_turns), NAMES, aloud=False), None
    for events, session, now in heard(match.scenes(), match.truth(), NAMES):
        if session.sheet and session.sheet.record is not record:
            announcer.introduce(record := session.sheet.record)
        announcer.announce(events, now)


if __name__ == "__main__":
    main()
