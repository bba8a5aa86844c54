"""A game's result in a few sentences: who won, why, and when they took the lead for good."""

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from cardref.catalogue import tr
from cardref.events import Json, Measure
from cardref.games import GAMES, display_of
from cardref.referee import Seat
from cardref.referee.actions import Count, Deal, Result
from cardref.referee.events import Forfeit, Foul, GameOver, RoundOver
from cardref.reports.story import Moment, Story
from cardref.reports.timeline import event_words
from cardref.voice.script import Script


@dataclass(frozen=True)
class TurningPoint:
    moment: int
    side: tuple[Seat, ...]
    from_the_deal: bool


def turning_point(story: Story) -> TurningPoint | None:
    """When the winner, or the last round's, took the lead for good."""
    ends = [n for n, moment in enumerate(story.moments) if moment.first(RoundOver)]
    last = ends[-1] if ends else len(story.moments) - 1
    end = story.moments[last].first(RoundOver) if ends else story.outcome
    # A game that was forfeited or awarded was not won by taking a lead.
    was_given = any(map(_gives, story.moments[last if ends else 0 :]))
    if not end or not (winner := end.seat) or was_given:
        return None
    side = story.game.side(winner)

    def lead(moment: Moment) -> int:
        others = [cards for seat, cards in moment.left.items() if seat not in side]
        return (sum(others) if side[1:] else min(others)) - sum(moment.left[seat] for seat in side)

    deals = [n for n in range(last + 1) if isinstance(story.moments[n].action, Deal)]
    if not deals or _is_miscounted(story.moments[deals[-1] : last + 1], winner):
        return None
    ahead = takewhile(lambda n: lead(story.moments[n]) > 0, range(last, deals[-1] - 1, -1))
    since = min(ahead, default=None)
    return None if since is None else TurningPoint(since, side, since == deals[-1])


def _is_miscounted(moments: list[Moment], winner: Seat) -> bool:
    """Whether a deal's counts were not known from its start, or proved to be wrong."""
    deal, *later = (moment.action for moment in moments)
    was_joined = isinstance(deal, Deal) and deal.joined
    was_recounted = any(isinstance(action, Count) for action in later)
    return was_joined or was_recounted or moments[-1].left[winner] > 0


def _gives(moment: Moment) -> bool:
    return isinstance(moment.action, Result) or moment.first(Forfeit) is not None


@dataclass(frozen=True)
class Summary:
    headline: str
    sentences: list[str]
    lead: tuple[str, int] | None
    """A sentence on the turning point, and its moment."""
    rounds: list[str]
    picture: Json
    """What `saveResult` in templates/result.js draws."""

    @classmethod
    def of(cls, story: Story) -> "Summary":
        script, turn = Script(story.record.players), turning_point(story)
        ends = [moment for moment in story.moments if moment.first(RoundOver)]
        headline, why = _headline(story, script), _why(story, script)
        sentences = [why] if why else []
        if won := story.rounds_won:
            counts = ((seat, won[seat]) for seat in story.game.seats)
            sentences.append(" ".join(script.standing(Measure.ROUNDS, counts)))
        lead = (_lead(turn, len(ends), script), turn.moment) if turn else None
        rounds = [_round(n, end, script) for n, end in enumerate(ends, 1)]
        return cls(headline, sentences, lead, rounds, _picture(story, headline, script))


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


def _lead(turn: TurningPoint, rounds: int, script: Script) -> str:
    key = "report.lead.from_deal" if turn.from_the_deal else "report.lead.taken"
    names = " ".join(script.names_of(turn.side))
    return tr(f"{key}_in_round" if rounds else key, names=names, round=rounds)


def _round(number: int, end: Moment, script: Script) -> str:
    forfeit, over = end.first(Forfeit), end.first(RoundOver)
    name = script.name(over.seat) if over and over.seat else None
    result = tr("report.round_won" if name else "report.round_stalled", number=number, name=name)
    return f"{result} {event_words(forfeit, script)}" if forfeit else result


def _picture(story: Story, headline: str, script: Script) -> Json:
    display, record, seats = display_of(story.game), story.record, story.game.seats
    fouls = Counter(foul.seat for foul in story.all(Foul))
    return {
        "headline": headline,
        "about": ", ".join(filter(None, (GAMES[record.game].title, record.details.get("date")))),
        "columns": [display.score_title, tr("report.fouls")],
        "players": [(script.name(seat), display.score(seat), fouls[seat]) for seat in seats],
    }
