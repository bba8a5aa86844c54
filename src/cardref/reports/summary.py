"""A game's result in a few sentences: who won, and why."""

from collections import Counter
from dataclasses import dataclass

from cardref.catalogue import tr
from cardref.events import Json, Measure
from cardref.games import GAMES, display_of
from cardref.referee.actions import Result
from cardref.referee.events import Forfeit, Foul, GameOver, RoundOver
from cardref.reports.story import Story
from cardref.reports.timeline import event_words
from cardref.voice.script import Script


@dataclass(frozen=True)
class Summary:
    headline: str
    sentences: list[str]
    picture: Json
    """What `saveResult` in templates/result.js draws."""

    @classmethod
    def of(cls, story: Story) -> "Summary":
        script = Script(story.record.players)
        headline, why = _headline(story, script), _why(story, script)
        sentences = [why] if why else []
        if won := story.rounds_won:
            counts = ((seat, won[seat]) for seat in story.game.seats)
            sentences.append(" ".join(script.standing(Measure.ROUNDS, counts)))
        return cls(headline, sentences, _picture(story, headline, script))


def _headline(story: Story, script: Script) -> str:
    if story.outcome:
        return event_words(story.outcome, script)
    ends = story.all(RoundOver)
    if len(ends) == 1:
        return event_words(ends[0], script)
    return tr("report.no_winner_yet", count=len(ends)) if ends else tr("report.unfinished")


def _why(story: Story, script: Script) -> str | None:
    last = next((each for each in reversed(story.moments) if each.first(GameOver)), None)
    if not last or not (end := story.outcome):
        return None
    if isinstance(last.action, Result):
        return tr("report.result_given")
    if forfeit := last.first(Forfeit):
        return event_words(forfeit, script)
    if end.seat:
        return tr(f"game.{story.record.game}.won", name=script.name(end.seat))
    return tr("report.cards_ran_out")


def _picture(story: Story, headline: str, script: Script) -> Json:
    display, record, seats = display_of(story.game), story.record, story.game.seats
    fouls = Counter(foul.seat for foul in story.all(Foul))
    return {
        "headline": headline,
        "about": ", ".join(filter(None, (GAMES[record.game].title, record.details.get("date")))),
        "columns": [display.score_title, tr("report.fouls")],
        "players": [(script.name(seat), display.score(seat), fouls[seat]) for seat in seats],
    }
