"""The replay analysis, as one HTML file that needs nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardref.catalogue import listed, tr
from cardref.events import Json, clock
from cardref.games import GAMES
from cardref.referee import Card, Record
from cardref.referee.actions import Action, Move
from cardref.referee.events import Doubt, Foul, Race, Unexplained
from cardref.reports import charts, diagram
from cardref.reports.coaching import mistakes
from cardref.reports.figures import figures
from cardref.reports.house_rules import rules_in_force
from cardref.reports.pictures import Illustrator, Picture
from cardref.reports.story import Moment, Story, with_hindsight
from cardref.reports.summary import Summary
from cardref.reports.timeline import event_words, race_words, timeline
from cardref.sources.video import Recording
from cardref.storage.replays import cards_in
from cardref.voice.script import Script, card_text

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
    hindsights = [with_hindsight(record) for record in records]
    stories = [Story.of(record) for record, _ in hindsights]
    calls = sum(len(story.all(Foul)) + len(story.all(Race)) for story in stories)
    illustrator = Illustrator(video, calls, saved_as)
    games = [
        _game(story, settled, illustrator)
        for story, (_, settled) in zip(stories, hindsights, strict=True)
    ]
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(clock=clock, card=card_text, plays=_plays)
    page = environment.get_template("report.html").render(
        title=title, games=games, remarks=remarks, diagram=diagram, charts=charts, tr=tr
    )
    return page.encode(errors="replace")


def _game(story: Story, settled: dict[int, str], illustrator: Illustrator) -> Json:
    record, script = story.record, Script(story.record.players, coach=True)
    names, own = {seat: script.name(seat) for seat in story.game.seats}, figures(story)
    indices, excused = range(len(story.moments)), story.excused()
    unsure = (_doubt(n, story.moments[n], script, settled.get(n)) for n in indices)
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
        "fouls": [entry for n in indices for entry in _fouls(story, n, script, illustrator)],
        "races": [entry for n in indices for entry in _races(story, n, script, illustrator)],
        "unsure": [entry for entry in unsure if entry and entry.moment not in excused],
        "mistakes": mistakes(story),
        "timeline": {"names": names, "moments": timeline(story, script)},
    }


def _fouls(story: Story, index: int, script: Script, illustrator: Illustrator) -> Iterator[Entry]:
    moment = story.moments[index]
    sureness = _sureness(moment.action, exact=story.record.exact)
    for foul in (event for event in moment.events if isinstance(event, Foul)):
        cards = cards_in(foul)
        pictures = (
            illustrator.around(story, foul.t, cards)
            if isinstance(moment.action, Move) or not cards
            else illustrator.around(story, foul.t + 1.5, cards, STILL_FOR - 1.5)
        )
        heading = " ".join(script.accusation(foul)).rstrip(".")
        clip = illustrator.clip(story, moment, foul, is_this_game=pictures is not None)
        yield Entry(index, heading, (foul.rule.sentence, sureness), True, pictures, clip)


def _races(story: Story, index: int, script: Script, illustrator: Illustrator) -> Iterator[Entry]:
    moment = story.moments[index]
    if (race := moment.first(Race)) and isinstance(moment.action, Move):
        first_landed = race.t - race.margin
        pictures = illustrator.around(story, first_landed, {moment.action.card}, race.margin)
        yield Entry(index, race_words(race, script), (tr("report.no_foul"),), pictures=pictures)


def _doubt(index: int, moment: Moment, script: Script, hindsight: str | None) -> Entry | None:
    doubt = moment.first(Doubt)
    if not (doubt or hindsight or moment.first(Unexplained)):
        return None
    heading = " ".join(filter(None, (event_words(each, script) for each in moment.events)))
    why = [tr("report.may_have_broken", rule=doubt.rule.sentence)] if doubt else []
    later = tr("report.hindsight", hindsight=hindsight) if hindsight else tr("report.unsettled")
    return Entry(index, heading or tr("report.not_seen"), (*why, later))


def _sureness(action: Action, *, exact: bool) -> str:
    """How far a foul can be trusted. Older and typed records have no probability."""
    if action.probability is not None:
        clause = action.alternative and action.alternative.clause
        key = "report.sure.or_else" if clause else "report.sure.stated"
        return tr(key, probability=min(action.probability, 0.9999), alternative=clause)
    if not exact and isinstance(action, Move) and action.odds:
        return tr("report.sure.of_card", odds=min(action.odds, 0.999))
    return tr("report.sure.typed" if exact else "report.sure.seen")


def _plays(steps: Iterable[tuple[Card, Card | None]]) -> str:
    return listed(tr("report.play", card=card_text(a), onto=card_text(b)) for a, b in steps)
