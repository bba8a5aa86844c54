"""What each player can learn from a game, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cardref.catalogue import listed, tr
from cardref.events import Json
from cardref.referee import Seat
from cardref.referee.events import Play
from cardref.reports.coaching import Grade, Line
from cardref.reports.figures import Figures, missed_chances
from cardref.reports.story import Story
from cardref.voice.script import Script, card_text

FEWEST_REACTIONS, NOTICEABLY_SLOWER = 8, 0.15
FEWEST_RACES = 4


class Lesson(NamedTuple):
    moment: int
    kind: str
    """`mistake`, `good` or `missed`."""
    words: str

    @property
    def can_be_tried(self) -> bool:
        return self.kind != "missed"


class Lessons(NamedTuple):
    remarks: list[str]
    """On the whole game."""
    moves: list[Lesson]
    """The costliest first."""


def lessons(
    story: Story, graded: Sequence[Grade], own: Mapping[Seat, Figures]
) -> dict[Seat, Lessons]:
    found = {seat: Lessons(list(_remarks(story, seat, own)), []) for seat in own}
    by_cost = sorted(graded, key=lambda grade: -grade.cost)
    for grade in (each for each in by_cost if each.cost):
        found[grade.made.seat].moves.append(Lesson(grade.moment, "mistake", grade_words(grade)))
    for moment, seat, card, onto in missed_chances(story):
        words = tr("learn.missed", card=card_text(card), onto=card_text(onto))
        found[seat].moves.append(Lesson(moment, "missed", words))
    for grade in (each for each in by_cost if not each.cost):
        found[grade.made.seat].moves.append(Lesson(grade.moment, "good", grade_words(grade)))
    return found


def grade_words(grade: Grade) -> str:
    made, best = grade.made, _plays(grade.options[0].line)
    if not isinstance(made, Play):
        return tr("learn.discarded", card=card_text(made.card), plays=best)
    key = "learn.mistake" if grade.cost else "learn.good"
    return tr(key, card=card_text(made.card), onto=card_text(made.onto), plays=best)


def puzzle(grade: Grade, script: Script) -> Json:
    """The position before a graded move, to be tried again."""
    best, answers = grade.options[0].line, []
    for source, target, line in grade.options:
        is_best = line.worth == best.worth
        words = tr("learn.right" if is_best else "learn.wrong", plays=_plays(line))
        answers.append({"from": str(source), "to": str(target), "is_best": is_best, "words": words})
    return {
        "seat": grade.made.seat,
        "kind": "mistake" if grade.cost else "good",
        "question": tr("learn.question", name=script.name(grade.made.seat)),
        "answers": answers,
    }


def _remarks(story: Story, seat: Seat, figures: Mapping[Seat, Figures]) -> Iterator[str]:
    """Where a player fell behind the best of the others."""
    script, own = Script(story.record.players), figures[seat]
    for rival, other in figures.items():
        name, are_many = (
            script.name(rival),
            min(len(own.reactions), len(other.reactions)) >= FEWEST_REACTIONS,
        )
        if (
            are_many
            and own.reaction
            and other.reaction
            and own.reaction - other.reaction >= NOTICEABLY_SLOWER
        ):
            yield tr("learn.slower", name=name, own=own.reaction, other=other.reaction)
        if other.races_won >= max(2 * own.races_won, FEWEST_RACES):
            yield tr("learn.races", name=name)


def _plays(line: Line) -> str:
    return listed(tr("report.play", card=card_text(a), onto=card_text(b)) for a, b in line.steps)
