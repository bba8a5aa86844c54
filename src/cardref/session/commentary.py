"""What a referee adds to the rulings: the introduction, the thanks, the score and the questions."""

from collections.abc import Iterator, Sequence
from weakref import WeakSet

from msgspec.structs import replace

from cardref.events import (
    TOO_LATE,
    AnyEvent,
    Custom,
    MatchOver,
    Measure,
    NewRound,
    NoRemedy,
    Opening,
    PutRight,
    Question,
    Standing,
)
from cardref.games import GAMES, display_of
from cardref.games.umpire import Umpire
from cardref.referee import Seat
from cardref.referee.events import Breach, Foul, GameOver, NextTurn, PutBack, RoundOver
from cardref.referee.scoresheet import Scoresheet, carry_score, company
from cardref.tracking.decisions import LIKELY

ANSWER_SECONDS, ASKING_SECONDS = 60.0, 15.0
"""For which a question may be answered, and for which the game waits for that."""


class Commentator:
    def __init__(self) -> None:
        self.unasked: set[Custom] = set()
        """It asks about each of these, the first time that it is seen."""
        self.question: Question | None = None
        """The last, while it awaits an answer."""
        self._sheet: Scoresheet | None = None
        self._earlier: dict[object, Scoresheet] = {}
        """The latest game of each kind and company."""
        self._scored = WeakSet[Scoresheet]()
        """A game may come back, as one reading of a table overtakes another."""
        self._opening: Opening | None = None
        """The last, until its game has a result."""
        self._is_introduced = False
        self._round = 0
        """The last to be announced since the opening."""
        self._called: dict[Seat, float] = {}
        """Who has been asked to take a card back, and when it landed."""

    def carry_score_from(self, sheet: Scoresheet) -> None:
        """Also when its players have been renamed."""
        others = {key: each for key, each in self._earlier.items() if each is not sheet}
        self._earlier = others | {company(sheet.record): sheet}

    def forget_scores(self) -> None:
        self._earlier.clear()

    def begin_afresh(self) -> None:
        """The next game is introduced, though it is just like the last."""
        self._opening = self.question = None

    def comment(
        self, events: Sequence[AnyEvent], umpire: Umpire | None, now: float
    ) -> list[AnyEvent]:
        """The events of one moment, with what should be said around them."""
        if not umpire:
            return list(events)
        sheet = umpire.sheet
        self.take_up(sheet)
        is_plain = umpire.standing > LIKELY and not sheet.game.outcome
        said = [*self._introduction(sheet, now), *self._new_round(sheet, now)] if is_plain else []
        if self.question and now - self.question.t > ANSWER_SECONDS:
            self.question = None
        for event in events:
            said += [event, *self._remarks(event, sheet, now)]
        if self.question in said:
            umpire.allow_time(ASKING_SECONDS)
        return said

    def take_up(self, sheet: Scoresheet) -> None:
        """A game that is new to it gets its score from the last."""
        if sheet is self._sheet:
            return
        if self._sheet and self._sheet.game.outcome:
            self._opening = None
        self._sheet, self._called, self._is_introduced = sheet, {}, False
        earlier = self._earlier.get(company(sheet.record))
        if earlier and sheet not in self._scored and not sheet.was_resumed:
            carry_score(earlier, sheet)
            sheet.follows = earlier.saved_as or earlier.follows
        self._scored.add(sheet)
        self.carry_score_from(sheet)

    def _introduction(self, sheet: Scoresheet, now: float) -> Iterator[AnyEvent]:
        if self._is_introduced:
            return
        self._is_introduced, game = True, sheet.game
        played = sum(sheet.record.score().wins.values()) // len(game.side(game.seats[0]))
        opening = Opening(
            0, game.name, game.seats, played + 1, game.rules.best_of, sheet.was_resumed
        )
        if opening != self._opening:  # a better reading of the same table is no new game
            self._opening, self._round = opening, 0
            yield replace(opening, t=now)
            yield from _position(sheet, now) if sheet.was_resumed else ()

    def _new_round(self, sheet: Scoresheet, now: float) -> Iterator[AnyEvent]:
        is_in_a_round = GAMES[sheet.record.game].has_rounds and not sheet.game.deal_is_over
        if is_in_a_round and self._round != len(sheet.ends) + 1:
            self._round = len(sheet.ends) + 1
            yield NewRound(now, self._round)

    def _remarks(self, event: AnyEvent, sheet: Scoresheet, now: float) -> Iterator[AnyEvent]:
        match event:
            case Breach():
                if event.rule.card_goes_back and now - event.t <= TOO_LATE:
                    self._called[event.seat] = event.t
                custom_in = GAMES[sheet.record.game].custom_in
                custom = isinstance(event, Foul) and custom_in(event, sheet.record.rules)
                if custom and custom in self.unasked:
                    self.unasked.remove(custom)
                    self.question = Question(event.t, event.seat, custom)
                    yield self.question
            case NoRemedy():
                self._called = {seat: t for seat, t in self._called.items() if t != event.t}
            case PutBack() if event.seat in self._called:
                if not sheet.game.fouls.owed_by(event.seat):
                    del self._called[event.seat]
                    yield PutRight(event.t, event.seat)
            case RoundOver() | NextTurn():
                owed_by = sheet.game.fouls.owed_by
                self._called = {seat: t for seat, t in self._called.items() if owed_by(seat)}
            case GameOver():
                yield from after_the_game(sheet, event.t)


def _position(sheet: Scoresheet, t: float) -> Iterator[AnyEvent]:
    game, display = sheet.game, display_of(sheet.game)
    if display.turn:
        yield NextTurn(t, display.turn, tuple((s, game.cards_left(s)) for s in game.seats))
    else:
        yield Standing(t, display.measure, tuple((s, display.score(s)) for s in game.seats))


def after_the_game(sheet: Scoresheet, t: float) -> Iterator[AnyEvent]:
    """What is said after a game's result."""
    game, display, score = sheet.game, display_of(sheet.game), sheet.record.score(sheet.game)
    fouls = [foul.seat for foul in sheet.fouls]
    if not any(map(game.last_card_is_illegal, game.seats)):  # its player would seem to have won
        yield Standing(t, display.measure, tuple((s, display.score(s)) for s in game.seats))
    yield Standing(t, Measure.FOULS, tuple((s, fouls.count(s)) for s in game.seats if s in fouls))
    if any(score.points.values()):
        yield Standing(t, Measure.POINTS, tuple(score.points.items()))
    if any(score.wins.values()):
        yield Standing(t, Measure.GAMES, tuple(score.wins.items()))
    if winners := score.winners(game.rules.best_of):
        yield MatchOver(t, winners)
