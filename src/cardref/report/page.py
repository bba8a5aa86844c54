"""The replay analysis, as one HTML file that needs nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardref import diagram
from cardref.analysis.coaching import lessons
from cardref.analysis.figures import figures
from cardref.analysis.hindsight import with_hindsight
from cardref.analysis.story import Moment, Story, refuse_if_too_long
from cardref.games import GAMES
from cardref.output.formats import Json, card_text, clock
from cardref.output.questionnaire import rules_in_force
from cardref.referee.actions import Move
from cardref.referee.events import Doubt, Foul, Race, Unexplained
from cardref.referee.record import Record
from cardref.report import charts
from cardref.report.proof import Picture, Proofs
from cardref.report.summary import Summary
from cardref.report.timeline import timeline
from cardref.report.words import Words
from cardref.sources.recording import Recording
from cardref.storage.replays import cards_in
from cardref.voice.script import Script

STILL_FOR = 4.0
"""Seconds into the lull of a call about a still table, at which its second frame is taken."""


@dataclass(frozen=True)
class Entry:
    """A foul, a race or an unsure move."""

    moment: int
    heading: str
    sentences: tuple[str, ...]
    is_foul: bool = False
    pictures: tuple[Picture, Picture] | None = None
    clip: str | None = None
    """As a data address."""


def report_html(
    records: Sequence[Record],
    title: str,
    video: Recording | None,
    remarks: Sequence[str],
    saved_as: Path | None = None,
) -> bytes:
    """`saved_as` is the record's file, for which replays may have been kept."""
    for record in records:
        refuse_if_too_long(record)
    hindsights = [with_hindsight(record) for record in records]
    stories = [Story.of(record) for record, _ in hindsights]
    calls = sum(len(story.all(Foul)) + len(story.all(Race)) for story in stories)
    proofs = Proofs(video, calls, saved_as)
    games = [
        _game(story, settled, proofs)
        for story, (_, settled) in zip(stories, hindsights, strict=True)
    ]
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(clock=clock, card=card_text)
    page = environment.get_template("report.html").render(
        title=title, games=games, remarks=remarks, diagram=diagram, charts=charts
    )
    return page.encode(errors="replace")


def _game(story: Story, settled: dict[int, str], proofs: Proofs) -> Json:
    record, script = story.record, Script(story.record.players, coach=True)
    words, own = Words(script), figures(story)
    names = {seat: script.name(seat) for seat in story.game.seats}
    moments, line = list(enumerate(story.moments)), timeline(story, words)
    return {
        "title": GAMES[record.game].title,
        "date": record.details.get("date", ""),
        "result": Summary.of(story),
        "names": names,
        "rules": rules_in_force(record),
        "figures": own,
        "span": charts.span(story),
        "lines": charts.lines(story),
        "bars": charts.bars(own),
        "fouls": [entry for n, _ in moments for entry in _fouls(story, n, words, proofs)],
        "races": [entry for n, _ in moments for entry in _races(story, n, words, proofs)],
        "unsure": [
            entry
            for n, moment in moments
            for entry in _doubts(n, moment, words, settled.get(n))
            if not story.is_excused(n)
        ],
        "lessons": lessons(story),
        "words": words,
        "timeline": {"names": names, "moments": line},
    }


def _fouls(story: Story, index: int, words: Words, proofs: Proofs) -> Iterator[Entry]:
    moment = story.moments[index]
    sureness = words.sureness(moment.action, exact=story.record.exact)
    for foul in (event for event in moment.events if isinstance(event, Foul)):
        cards = cards_in(foul)
        pictures = (
            proofs.around(story, foul.t, cards)
            if isinstance(moment.action, Move) or not cards
            else proofs.around(story, foul.t + 1.5, cards, STILL_FOR - 1.5)
        )
        heading = " ".join(words.script.accusation(foul)).rstrip(".")
        clip = proofs.clip(story, moment, foul, is_this_game=pictures is not None)
        yield Entry(index, heading, (foul.rule.sentence, sureness), True, pictures, clip)


def _races(story: Story, index: int, words: Words, proofs: Proofs) -> Iterator[Entry]:
    moment = story.moments[index]
    if (race := moment.first(Race)) and isinstance(moment.action, Move):
        pictures = proofs.around(story, race.t - race.margin, {moment.action.card}, race.margin)
        yield Entry(
            index,
            words.race(race),
            ("No foul: the later card goes back.",),
            pictures=pictures,
        )


def _doubts(index: int, moment: Moment, words: Words, hindsight: str | None) -> Iterator[Entry]:
    doubt = moment.first(Doubt)
    if doubt or hindsight or moment.first(Unexplained):
        heading = (
            " ".join(filter(None, map(words.event, moment.events)))
            or "Something was not seen well."
        )
        why = f"It may have broken this rule: {doubt.rule.sentence}" if doubt else ""
        later = f"With hindsight: {hindsight}" if hindsight else "Nothing seen later settles it."
        yield Entry(index, heading, tuple(filter(None, (why, later))))
