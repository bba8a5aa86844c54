"""All that the report and the review room both show of a game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardref.catalogue import language, tr
from cardref.events import Json, clock
from cardref.games import GAMES
from cardref.referee import Seat
from cardref.referee.events import Forfeit
from cardref.referee.record import REMARKS
from cardref.reports.charts import span
from cardref.reports.coaching import Grade, grades
from cardref.reports.doubts import Query, queries
from cardref.reports.figures import Figures, figures
from cardref.reports.house_rules import rules_in_force
from cardref.reports.lessons import Lessons, lessons, puzzle
from cardref.reports.rounds import Figure, Round, choice_of_pile, rounds_of
from cardref.reports.story import Story
from cardref.reports.summary import Summary
from cardref.reports.timeline import event_words, timeline
from cardref.voice.script import Script

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["clock"] = clock
TEMPLATES.globals.update(tr=tr, language=language)


@dataclass(frozen=True)
class Review:
    story: Story

    @cached_property
    def script(self) -> Script:
        return Script(self.story.record.players, coach=True)

    @property
    def names(self) -> dict[Seat, str]:
        return {seat: self.script.name(seat) for seat in self.story.game.seats}

    @cached_property
    def result(self) -> Summary:
        return Summary.of(self.story)

    @property
    def about(self) -> str:
        """The game, its length, its date and its house rules."""
        record, (start, end) = self.story.record, span(self.story)
        date, rules = record.details.get("date"), rules_in_force(record)
        is_timed = record.timed and len(record.actions) > 1
        length = tr("report.length", length=clock(end - start).partition(".")[0]) * is_timed
        about = tr("list.separator").join(filter(None, (GAMES[record.game].title, length, date)))
        house = tr("page.play.house_rules", rules=" ".join(rules)) if rules else ""
        return f"{tr('list.sentence', text=about)} {house}".rstrip()

    @property
    def remarks(self) -> str:
        """What the referee said of the video."""
        return self.story.record.details.get(REMARKS, "")

    @cached_property
    def rounds(self) -> list[Round]:
        return rounds_of(self.story)

    @property
    def round_rows(self) -> list[tuple[Round, str, str]]:
        """Each with its result, and the verdict on its choice of pile."""
        story, has_rounds = self.story, GAMES[self.story.record.game].has_rounds
        return [
            (
                each,
                self._result_of(each),
                choice_of_pile(story, each.share, self.script) or "",
            )
            for each in self.rounds
            if has_rounds and each.seconds
        ]

    @cached_property
    def figures(self) -> Mapping[Seat, Figures]:
        return figures(self.story, self.rounds)

    @property
    def figure_rows(self) -> list[tuple[str, list[str]]]:
        """Each figure that means something in this game, with every player's."""
        everybody = self.figures.values()
        return [
            (tr(f"report.figure.{name}.title"), [self._figure(own, name) for own in everybody])
            for name in GAMES[self.story.record.game].figures
            if any(getattr(own, "plays" if name == "fouls" else name) for own in everybody)
        ]

    @cached_property
    def grades(self) -> Sequence[Grade]:
        return grades(self.story)

    @property
    def lessons(self) -> Mapping[Seat, Lessons]:
        """Empty for a game in which nothing that a player could choose from was in view."""
        found = lessons(self.story, self.grades, self.figures)
        has_choices = any(any(moment.plays.values()) for moment in self.story.moments)
        return found if has_choices or any(each.remarks for each in found.values()) else {}

    @cached_property
    def queries(self) -> Mapping[int, Query]:
        return queries(self.story)

    @cached_property
    def moments(self) -> list[Json]:
        return timeline(self.story, self.rounds, self.script)

    @property
    def for_the_viewer(self) -> Json:
        """What `makeViewer` in templates/viewer.js takes."""
        return {
            "names": self.names,
            "moments": self.moments,
            "doubts": {index: query.words for index, query in self.queries.items()},
            "puzzles": {grade.moment: puzzle(grade, self.script) for grade in self.grades},
        }

    def _result_of(self, deal: Round) -> str:
        if not deal.end:
            return tr("report.round.unfinished")
        name = self.script.name(deal.end.seat) if deal.end.seat else None
        forfeits = (self.story.moments[index].first(Forfeit) for index in deal.moments)
        why = (event_words(each, self.script) for each in forfeits if each)
        return " ".join(
            [tr("report.round.won" if name else "report.round.stalled", name=name), *why]
        )

    def _figure(self, own: Figures, name: str) -> str:
        """A camera's figures rest on its timing, but for those that it counts."""
        if (value := getattr(own, name)) is None:
            return tr("report.no_figure")
        counted = {"plays": own.are_plays_sure, "fouls": own.are_fouls_sure}
        figure = Figure(value, counted.get(name, self.story.record.exact))
        return tr(f"report.figure.{name}.value", value=figure)
