"""Whether a speech recogniser understands the calls: `python -m benchmarks.calls_heard`.

Half of the calls are wrong ranks, and the rest are the other fouls, reminders and results. One is
understood if its transcript has the player, the cards in their order, and its kind. In English the
kind is told by its key words. In another language it is that of the call which the transcript is
most like. Words that sound the same count as the same. It fetches `openai/whisper-base` once.
"""

import os
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unicodedata import normalize

import click
from transformers import pipeline

from cardref.catalogue import ENGLISH, language, use_language
from cardref.events import AnyEvent, Chore, Reminder
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Foul, GameOver, Race, RoundOver, Rule, Spit
from cardref.referee.table import Seat
from cardref.storage.settings import VoiceSettings
from cardref.storage.translations import load_language
from cardref.voice.diction import Diction
from cardref.voice.phrases import Phrases
from cardref.voice.script import Script, rank_name
from training.hearing import as_heard

NAMES = {
    "en": "Ann Bob Maria David Sophie Tom Grandma Oliver",
    "es": "Ana Pablo María David Sofía Carlos Abuela Lucía",
    "de": "Anna Paul Maria David Sophie Tom Oma Lukas",
    "fr": "Anne Paul Marie David Sophie Thomas Mamie Lucas",
}
UNLISTED_NAMES = {
    "en": "Alice Amber Audrey Barbara Bella Caroline Daisy Dorothy Elizabeth Grace Heather Holly "
    "Jennifer Linda Lucy Margaret Molly Olivia Patricia Ruby Samantha Victoria Alexander Anthony "
    "Benjamin Charlie Christopher Daniel Dylan Edward Felix George Harry Henry Isaac James "
    "Jonathan Joseph Joshua Nicholas Peter Ryan Simon Toby",
    "es": "Amanda Esteban Gloria Emilio Mónica Ricardo Verónica Felipe",
    "de": "Ingrid Bruno Nadine Robert Vanessa Konrad Helena Viktor",
    "fr": "Brigitte Denis Mélanie Damien Valentine Bruno Delphine Robert",
}
"""They have no clip, and no choice in making the names' voice was tried on them."""
SEATS = Seat.LEFT, Seat.RIGHT, Seat.TOP, Seat.BOTTOM
SAME_SOUND = {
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
LEAST_LIKENESS = 0.75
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
            found.append(Case(foul, name, " ".join(map(rank_name, ranks)), "on"))
    return found


def report(calls: Iterable[Case], diction: Diction) -> None:
    recogniser = pipeline("automatic-speech-recognition", "openai/whisper-base")
    options = {"language": language().code, "max_new_tokens": 40, "num_beams": 1}
    right, total = Counter[str](), 0
    for case in calls:
        call = _call_of(case.report, case.name)
        text = recogniser(as_heard(diction.sound(call)), generate_kwargs=options)["text"]
        parts = {
            "player": _has_in_order(text, case.name),
            "cards": _has_in_order(text, case.cards),
            "kind": _is_of_its_kind(text, case),
        }
        right.update(part for part, is_right in parts.items() if is_right)
        right["all"] += all(parts.values())
        total += 1
        if not all(parts.values()):
            print(f"{' '.join(call)} Heard: {text}", flush=True)
    print(f"of {total} calls:", ", ".join(f"{part} {count}" for part, count in right.items()))


def _call_of(event: AnyEvent, name: str) -> Phrases:
    return Script({SEAT: name}).calls([event])[0]


def _is_of_its_kind(text: str, case: Case) -> bool:
    if language() is ENGLISH:
        return _has_in_order(text, f"{'foul' * isinstance(case.report, Foul)} {case.kind}")

    def likeness(event: AnyEvent) -> float:
        call = " ".join(_call_of(event, case.name))
        return SequenceMatcher(None, " ".join(_words(text)), " ".join(_words(call))).ratio()

    rivals = (event for event, _ in OTHERS if event is not case.report)
    return likeness(case.report) > max(LEAST_LIKENESS, *map(likeness, rivals))


def _has_in_order(text: str, words: str) -> bool:
    heard = iter(_words(text))
    return all(word in heard for word in _words(words))


def _words(text: str) -> Sequence[str]:
    """Without accents, and with each rank's number as its name."""
    named = re.sub(r"\b([2-9]|10)\b", lambda number: rank_name(Rank(int(number[0]))), text)
    plain = normalize("NFD", named.casefold()).encode("ascii", "ignore").decode()
    same = SAME_SOUND if language() is ENGLISH else {}
    return [word for each in re.findall("[a-z]+", plain) for word in same.get(each, each).split()]


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--calls", default=132)
@click.option("--seed", default=2)
@click.option("--language", "code", type=click.Choice(list(NAMES)), default="en")
@click.option("--seats", is_flag=True, help="Call the players by their seats.")
@click.option("--unlisted", is_flag=True, help="Take names that the voice was not tried on.")
def main(calls: int, seed: int, code: str, *, seats: bool, unlisted: bool) -> None:
    use_language(load_language(code))
    diction = Diction(VoiceSettings())
    names = (UNLISTED_NAMES if unlisted else NAMES)[code]
    players = list(map(Script().name, SEATS)) if seats else names.split()
    with TemporaryDirectory() as folder:
        os.environ["CARDREF_HOME"] = folder  # which has no recordings
        if not (seats or diction.learn_names(players, Path(folder))):
            raise click.ClickException("The names could not be said.")
    report(cases(calls, seed, players), diction)


if __name__ == "__main__":
    main()
