"""What a referee adds to the rulings: the introduction, the thanks, the score and the questions."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from weakref import WeakSet

from cardref.games import GAMES, display_of
from cardref.referee.events import Foul, GameOver, NextTurn, PutBack, RoundOver
from cardref.referee.table import Seat
from cardref.session.chronicle import Chronicle
from cardref.session.scores import carry_score, company
from cardref.umpire.findings import LIKELY
from cardref.umpire.match import Match
from cardref.umpire.notices import (
    TOO_LATE,
    Custom,
    MatchOver,
    Measure,
    NewRound,
    NoRemedy,
    Opening,
    PutRight,
    Question,
    Report,
    Standing,
)
from cardref.umpire.umpire import Umpire

ANSWER_SECONDS, ASKING_SECONDS = 60.0, 15.0
"""For which a question may be answered, and for which the game waits for that."""


class Host:
    def __init__(self, customs: Collection[Custom] = ()) -> None:
        """It asks about each of the `customs`, the first time that it is seen."""
        self.chronicle = Chronicle()
        self.question: Question | None = None
        """The last, while it awaits an answer."""
        self._unasked = set(customs)
        self._match: Match | None = None
        self._earlier: dict[object, Match] = {}
        """The latest game of each kind and company."""
        self._scored = WeakSet[Match]()
        """A game may come back, as one reading of a table overtakes another."""
        self._opening: Opening | None = None
        """The last, until its game has a result."""
        self._is_introduced = False
        self._round = 0
        """The last to be announced since the opening."""
        self._called: dict[Seat, float] = {}
        """Who has been asked to take a card back, and when it landed."""

    def carry_score_from(self, match: Match) -> None:
        """Also when its players have been renamed."""
        others = {key: each for key, each in self._earlier.items() if each is not match}
        self._earlier = others | {company(match.record): match}

    def forget_scores(self) -> None:
        self._earlier.clear()

    def begin_afresh(self) -> None:
        """The next game is introduced, though it is just like the last."""
        self._opening = self.question = None

    def comment(self, reports: Sequence[Report], umpire: Umpire | None, now: float) -> list[Report]:
        """The reports of one moment, with what should be said around them."""
        if not umpire:
            return list(reports)
        match = umpire.match
        self.take_up(match)
        is_plain = umpire.standing > LIKELY and not match.game.outcome
        said = [*self._introduction(match, now), *self._new_round(match, now)] if is_plain else []
        if self.question and now - self.question.t > ANSWER_SECONDS:
            self.question = None
        for report in self.chronicle.completed(reports, match, now):
            said += [report, *self._remarks(report, match, now)]
        if self.question in said:
            umpire.allow_time(ASKING_SECONDS)
        return said

    def take_up(self, match: Match) -> None:
        """A game that is new to it gets its score from the last."""
        if match is self._match:
            return
        if self._match and self._match.game.outcome:
            self._opening = None
        self._match, self._called, self._is_introduced = match, {}, False
        earlier = self._earlier.get(company(match.record))
        if earlier and match not in self._scored and not match.was_resumed:
            carry_score(earlier, match)
            match.follows = earlier.saved_as or earlier.follows
        self._scored.add(match)
        self.carry_score_from(match)

    def _introduction(self, match: Match, now: float) -> Iterator[Report]:
        if self._is_introduced:
            return
        self._is_introduced, game = True, match.game
        played = sum(match.record.score().wins.values()) // len(game.side(game.seats[0]))
        opening = Opening(
            0, game.name, game.seats, played + 1, game.rules.best_of, match.was_resumed
        )
        if opening != self._opening:  # a better reading of the same table is no new game
            self._opening, self._round = opening, 0
            yield replace(opening, t=now)
            yield from _position(match, now) if match.was_resumed else ()

    def _new_round(self, match: Match, now: float) -> Iterator[Report]:
        is_in_a_round = GAMES[match.record.game].has_rounds and not match.game.deal_is_over
        if is_in_a_round and self._round != len(match.ends) + 1:
            self._round = len(match.ends) + 1
            yield NewRound(now, self._round)

    def _remarks(self, report: Report, match: Match, now: float) -> Iterator[Report]:
        match report:
            case Foul():
                if report.rule.card_goes_back and now - report.t <= TOO_LATE:
                    self._called[report.seat] = report.t
                custom = GAMES[match.record.game].custom_in(report, match.record.rules)
                if custom and custom in self._unasked:
                    self._unasked.remove(custom)
                    self.question = Question(report.t, report.seat, custom)
                    yield self.question
            case NoRemedy():
                self._called = {seat: t for seat, t in self._called.items() if t != report.t}
            case PutBack() if report.seat in self._called:
                if not match.game.fouls.owed_by(report.seat):
                    del self._called[report.seat]
                    yield PutRight(report.t, report.seat)
            case RoundOver() | NextTurn():
                owed_by = match.game.fouls.owed_by
                self._called = {seat: t for seat, t in self._called.items() if owed_by(seat)}
            case GameOver():
                yield from summary(match, report.t)


def _position(match: Match, t: float) -> Iterator[Report]:
    game, display = match.game, display_of(match.game)
    if display.turn:
        yield NextTurn(t, display.turn, tuple((s, game.cards_left(s)) for s in game.seats))
    else:
        yield Standing(t, display.measure, tuple((s, display.score(s)) for s in game.seats))


def summary(match: Match, t: float) -> Iterator[Report]:
    """What is said after a game's result."""
    game, display, score = match.game, display_of(match.game), match.record.score(match.game)
    fouls = [foul.seat for foul in match.fouls]
    if not any(map(game.last_card_is_illegal, game.seats)):  # its player would seem to have won
        yield Standing(t, display.measure, tuple((s, display.score(s)) for s in game.seats))
    yield Standing(t, Measure.FOULS, tuple((s, fouls.count(s)) for s in game.seats if s in fouls))
    if any(score.points.values()):
        yield Standing(t, Measure.POINTS, tuple(score.points.items()))
    if any(score.wins.values()):
        yield Standing(t, Measure.GAMES, tuple(score.wins.items()))
    if winners := score.winners(game.rules.best_of):
        yield MatchOver(t, winners)
