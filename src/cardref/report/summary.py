"""A game's result in a few sentences: who won, why, and the score of its rounds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from cardref.analysis.story import Moment, Story
from cardref.analysis.turning_point import TurningPoint, turning_point
from cardref.games import GAMES, display_of
from cardref.output.formats import Json
from cardref.referee.actions import Result
from cardref.referee.events import Forfeit, Foul, GameOver, RoundOver
from cardref.report.words import Words
from cardref.voice.script import Script


@dataclass(frozen=True)
class Summary:
    headline: str
    sentences: list[str]
    lead: tuple[str, int] | None
    """The words that lead up to the time of the turning point, and its moment."""
    rounds: list[str]
    picture: Json
    """What `saveResult` in diagram/result.js draws."""

    @classmethod
    def of(cls, story: Story) -> "Summary":
        words, turn = Words(Script(story.record.players)), turning_point(story)
        ends = [moment for moment in story.moments if moment.first(RoundOver)]
        headline = _headline(story, words)
        sentences = [*_why(story, words), *_score_of_rounds(story, words)]
        lead = (_lead(turn, len(ends), words), turn.moment) if turn else None
        rounds = [f"Round {n}: {_round(end, words)}" for n, end in enumerate(ends, 1)]
        picture = _picture(story, headline, words)
        return cls(headline, sentences, lead, rounds, picture)


def _headline(story: Story, words: Words) -> str:
    if story.outcome:
        return words.outcome(story.outcome)
    ends = story.all(RoundOver)
    if len(ends) == 1:
        return words.event(ends[0])
    return f"No winner yet, after {len(ends)} rounds." if ends else "The game is not finished."


def _why(story: Story, words: Words) -> Iterator[str]:
    last = next((each for each in reversed(story.moments) if each.first(GameOver)), None)
    if not last or not (end := story.outcome):
        return
    if isinstance(last.action, Result):
        yield "The players gave this result."
    elif forfeit := last.first(Forfeit):
        yield words.event(forfeit)
    elif end.seat:
        yield f"{words.script.name(end.seat)} {GAMES[story.record.game].winning_feat}."
    else:
        yield "The cards ran out."


def _score_of_rounds(story: Story, words: Words) -> Iterator[str]:
    if won := Counter(end.seat for end in story.all(RoundOver)):
        scores = (f"{words.script.name(seat)} {won[seat]}" for seat in story.game.seats)
        yield f"Rounds won: {', '.join(scores)}."


def _lead(turn: TurningPoint, rounds: int, words: Words) -> str:
    when = f"In round {rounds}, " if rounds else ""
    how = "led all the way from the deal, at" if turn.from_the_deal else "took the lead for good at"
    return f"{when}{words.names(turn.side)} {how}"


def _round(end: Moment, words: Words) -> str:
    forfeit, over = end.first(Forfeit), end.first(RoundOver)
    result = f"won by {words.script.name(over.seat)}." if over and over.seat else "stalled."
    return f"{result} {words.event(forfeit)}" if forfeit else result


def _picture(story: Story, headline: str, words: Words) -> Json:
    display, record = display_of(story.game), story.record
    fouls = Counter(foul.seat for foul in story.all(Foul))
    return {
        "headline": headline,
        "about": ", ".join(filter(None, (GAMES[record.game].title, record.details.get("date")))),
        "columns": [display.score_title, "Fouls"],
        "players": [
            (words.script.name(seat), display.score(seat), fouls[seat]) for seat in story.game.seats
        ],
    }
