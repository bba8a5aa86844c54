"""Whether a speech recogniser understands the calls: `python -m benchmarks.calls_heard`.

Half of the calls are wrong ranks, and the rest are the other fouls, reminders and results. One is
understood if its transcript has the player, the cards in their order, and the key words of its
kind. Words that sound the same count as the same. It fetches `openai/whisper-base` once.
Players are called by their seats, in the bundled voice, unless `--names` is given.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from transformers import pipeline

from cardref.events import AnyEvent, Chore, Reminder
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Foul, GameOver, Race, RoundOver, Rule, Spit
from cardref.referee.table import Seat
from cardref.storage.settings import VoiceSettings
from cardref.voice.diction import Diction
from cardref.voice.script import Script
from cardref.voice.sound import Samples
from training.hearing import as_heard

NAMES = "Ann", "Bob", "Maria", "David", "Sophie", "Tom", "Grandma", "Oliver"
SEATS = [Script().name(seat) for seat in (Seat.LEFT, Seat.RIGHT, Seat.TOP, Seat.BOTTOM)]
SAME_SOUND = {
    **{str(rank.value): rank.name.lower() for rank in Rank},
    "to": "two", "too": "two", "for": "four", "ate": "eight", "fowl": "foul", "anne": "ann",
    "an": "ann", "sofie": "sophie", "center": "centre", "piles": "pile", "write": "right",
    "sidestacks": "side stacks",
}  # fmt: skip
FOULS = {
    Rule.MISSED_PLAY: "play",
    Rule.TAKE_BACK: "taking back",
    Rule.SIXTH_PILE: "pile many",
    Rule.LAYOUT_STACK: "space",
    Rule.EARLY_SPIT: "too",
    Rule.EARLY_SLAP: "not over",
    Rule.TWO_HANDS: "card time",
    Rule.MISDEAL: "deal",
    Rule.SIDE_TO_SIDE: "side another",
    Rule.SIDE_TO_PAYOFF: "nothing pile",
    Rule.PAYOFF_TO_SIDE: "only centre",
    Rule.FOURTH_CENTRE: "centre stacks",
    Rule.FIFTH_SIDE: "side stacks",
    Rule.OUT_OF_TURN: "not turn",
    Rule.OTHER_PLAYERS_PILE: "not pile",
    Rule.NO_DRAW: "draw",
}
"""The key words of each, which the first release's calls have too."""
SEAT = Seat.LEFT
OTHERS: list[tuple[AnyEvent, str]] = [
    *((Foul(0, rule, SEAT), words) for rule, words in FOULS.items()),
    (Race(0, SEAT, Seat.RIGHT, 0.5, too_close=False), "late"),
    (Reminder(0, SEAT, Chore.TURN_CARD), "turn over"),
    (Reminder(0, SEAT, Chore.FILL_SPACE), "space"),
    (RoundOver(0, SEAT), "round"),
    (GameOver(0, SEAT), "game"),
    (Spit(0), "spit"),
]


class Case(NamedTuple):
    report: AnyEvent
    name: str
    cards: str
    kind: str


def cases(count: int, seed: int, names: Sequence[str]) -> list[Case]:
    rng, found = random.Random(seed), []
    for number in range(count):
        name, ranks = rng.choice(names), rng.sample(list(Rank)[:-1], 2)
        if number % 2:
            report, kind = OTHERS[number // 2 % len(OTHERS)]
            found.append(Case(report, "" if isinstance(report, Spit) else name, "", kind))
        else:
            foul = Foul(0, Rule.WRONG_RANK, SEAT, *map(Card, ranks))
            found.append(Case(foul, name, " ".join(rank.name for rank in ranks), "on"))
    return found


def report(heard_as: Iterable[tuple[Case, Samples, str]]) -> None:
    """Each case comes with its sound, and with the words that mark it as a foul."""
    recogniser = pipeline("automatic-speech-recognition", "openai/whisper-base")
    options = {"language": "en", "max_new_tokens": 30, "num_beams": 1}
    right, total = Counter[str](), 0
    for case, sound, foul in heard_as:
        text = recogniser(as_heard(sound), generate_kwargs=options)["text"]
        wanted = {"player": case.name, "cards": case.cards, "kind": f"{foul} {case.kind}"}
        parts = {part: _has_in_order(text, words) for part, words in wanted.items()}
        right.update(part for part, is_right in parts.items() if is_right)
        right["all"] += all(parts.values())
        total += 1
        if not all(parts.values()):
            print(f"{' '.join(wanted.values()).lower()}: heard {text!r}", flush=True)
    print(f"of {total} calls:", ", ".join(f"{part} {count}" for part, count in right.items()))


def _has_in_order(text: str, words: str) -> bool:
    heard = iter(_words(text))
    return all(word in heard for word in _words(words))


def _words(text: str) -> Sequence[str]:
    spelt = re.findall(r"[a-z]+|\d+", text.lower())
    return [word for each in spelt for word in SAME_SOUND.get(each, each).split()]


def _spoken(case: Case, diction: Diction) -> tuple[Case, Samples, str]:
    sound = diction.sound(Script({SEAT: case.name}).calls([case.report])[0])
    return case, sound, "foul" if isinstance(case.report, Foul) else ""


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--calls", default=132)
@click.option("--seed", default=2)
@click.option("--names", "named", is_flag=True, help="This computer's speech engine says names.")
def main(calls: int, seed: int, *, named: bool) -> None:
    diction = Diction(VoiceSettings())
    with TemporaryDirectory() as cache:
        if named and not diction.learn(NAMES, Path(cache)):
            raise click.ClickException("No speech engine could say the names.")
        report(_spoken(case, diction) for case in cases(calls, seed, NAMES if named else SEATS))


if __name__ == "__main__":
    main()
