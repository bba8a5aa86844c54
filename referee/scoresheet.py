"""One game as it is played: its record, its state and its events, kept in step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import inf
from pathlib import Path

from cardref.referee.actions import Action, Deal, Learning, Move, Pause, Resume
from cardref.referee.changes import logged
from cardref.referee.events import (
    Breach,
    Dealt,
    Event,
    Foul,
    GameOver,
    Mistake,
    Race,
    RoundOver,
    Seen,
    TableEvent,
)
from cardref.referee.forms import Shares
from cardref.referee.record import HINDSIGHT, Record, Score
from cardref.referee.rules import HouseRules
from cardref.referee.table import Seat
from cardref.referee.telling import dealt, piles_of, unsaid
from cardref.referee.trails import corrections_of

BREAK_SECONDS = 2.0
"""What a break of any length takes on a record's clock."""
FIXED_AT_THE_DEAL = (
    "layout", "payoff", "handicap", "decks", "hand_size", "partners", "penalty_cards", "foul_limit",
)  # fmt: skip
"""The rules that would change a game's counts, or punish its earlier fouls."""


@dataclass(eq=False)
class Scoresheet:
    record: Record
    amendments: int = 0
    head_start: float | None = None
    """If it was resumed, the seconds by which its record's clock is ahead of this run's."""
    saved_as: Path | None = None
    follows: Path | None = None
    """The file of the game from which its score is carried."""
    is_resuming: bool = False
    """It was resumed or lost from sight, and nothing has been seen of it since."""
    unaccounted: float = 0
    """The cards by which the counts that are carried from round to round may be out."""

    def __post_init__(self) -> None:
        self.game = self.record.new_game()
        self.events = list(self.record.judged(self.game))
        """Those of each action in the record."""
        self.learners = self.game.learners
        """Who is learning now. The record is told before its next action."""

    @classmethod
    def resumed(cls, stored: Record, now: float) -> "Scoresheet":
        """The earlier actions are dated to before `now`."""
        ends = (a.t + a.seconds if isinstance(a, Pause) else a.t for a in stored.actions)
        head_start = round(max(ends, default=0) + BREAK_SECONDS - now, 2)
        sheet = cls(_shifted(stored, -head_start), head_start=head_start)
        sheet.record.details.pop(HINDSIGHT, None)  # it has not been over what is to come
        sheet.apply(Resume(round(now, 2)))
        sheet.is_resuming = True
        sheet.unaccounted = inf if sheet.ends else 0  # the record does not say how sure they were
        return sheet

    @property
    def stored(self) -> Record:
        """The record, by its own clock."""
        return _shifted(self.record, self.head_start) if self.head_start else self.record

    def stored_time(self, t: float) -> float:
        return round(t + (self.head_start or 0), 2)

    @property
    def was_resumed(self) -> bool:
        return self.head_start is not None

    @property
    def ends(self) -> list[RoundOver | GameOver]:
        return [e for events in self.events for e in events if isinstance(e, RoundOver | GameOver)]

    @property
    def fouls(self) -> list[Foul]:
        return [event for events in self.events for event in events if isinstance(event, Foul)]

    @property
    def breaches(self) -> list[Foul | Mistake]:
        return [e for events in self.events for e in events if isinstance(e, Foul | Mistake)]

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever the record does."""
        return len(self.record.actions), self.amendments

    def add_details(self, details: Mapping[str, str]) -> None:
        """To the head of the record, where it lacks them."""
        self.record.details = {**details, **self.record.details}
        self.amendments += 1

    def set_score(self, score: Score) -> None:
        """The one before this game."""
        record = self.record
        if score != record.score():
            others = {n: v for n, v in record.details.items() if n not in record.score().details}
            record.details = others | score.details
            self.amendments += 1

    def change_rules(self, rules: HouseRules) -> None:
        self.events = self.game.change_rules(rules)
        self.record.rules = rules
        self.amendments += 1

    def adopt(self, rules: HouseRules) -> None:
        """Takes on as much of these rules as can change at this point of the game."""
        names = FIXED_AT_THE_DEAL if self._has_begun else ()
        fixed = {name: getattr(self.record.rules, name) for name in names}
        self.change_rules(replace(rules.seated(self.record.players), **fixed))

    def apply(
        self, action: Action, may_accuse: Callable[[Breach], bool] = bool
    ) -> list[TableEvent]:
        """Returns its events. It goes in as unsure, if it would be a foul that may not be called.

        The move of a card that the players have corrected is logged with those corrections.
        """
        if not isinstance(action, Learning | Pause | Resume):
            for seat in sorted(self.learners ^ self.game.learners):
                self.apply(Learning(action.t, seat, seat in self.learners))
        if isinstance(action, Move) and not action.edits:
            edits = corrections_of(self.record.actions, action.source, action.card)
            action = logged(action, *edits) if edits else action
        before, events = piles_of(self.game), self.game.apply(action)
        if any(isinstance(event, Breach) and not may_accuse(event) for event in events):
            self.game.undo()
            events = self.game.apply(action := replace(action, sure=False))
        self.events.append(events)
        self.record.actions.append(action)
        self.is_resuming &= isinstance(action, Pause | Learning)
        seen = [] if isinstance(action, Deal) else unsaid(before, events, self.game, action.t)
        return [*events, *seen]

    def retold(self, moves: Sequence[object], now: float) -> tuple[list[Dealt], list[Seen]]:
        """What goes before and after some of its moves, for those who have heard of no others."""
        deals = [n for n, action in enumerate(self.record.actions, 1) if isinstance(action, Deal)]
        if not deals:
            return [], []
        at_the_deal = Scoresheet(replace(self.record, actions=self.record.actions[: deals[-1]]))
        deal = dealt(self.record, at_the_deal.game, self.record.actions[deals[-1] - 1].t)
        return [deal], unsaid({}, [deal, *moves], self.game, now)

    def events_unless_overruled(self, index: int) -> list[Event]:
        """Those that an action would have, if its call stood."""
        *earlier, action = self.record.actions[: index + 1]
        game = self.record.new_game()
        game.rewrite(earlier)
        return game.apply(replace(action, overruled=False))

    def insert(self, index: int, action: Action) -> list[TableEvent]:
        """For an action that comes to light late. Those after it no longer accuse anybody.

        Returns its events, and the races that those are now found to have lost.
        """
        later, told = self.record.actions[index:], list(chain(*self.events[index:]))
        before = piles_of(self.game)
        unsure = (replace(each, sure=False) if isinstance(each, Move) else each for each in later)
        self.rewrite([*self.record.actions[:index], action, *unsure])
        again = chain(*self.events[index + 1 :])
        news = [*self.events[index], *(e for e in again if isinstance(e, Race) and e not in told)]
        return [*news, *unsaid(before, news, self.game, action.t)]

    def rewrite(self, actions: Sequence[Action]) -> None:
        """Puts these in the place of all the record's actions."""
        self.events = self.game.rewrite(actions)
        self.record.actions[:] = actions
        self.amendments += 1

    def rename(self, players: Mapping[Seat, str], theirs: HouseRules | None = None) -> None:
        """A name that moves to another seat takes its handicap and its score along.

        A new name has the handicaps that `theirs` gives it, if there are such rules. Once play has
        begun, the cards are dealt, so only a game that had no names and no handicap takes one.
        """
        record = self.record
        renamed = {seat: players[seat] for seat in record.players}
        moved = seats_now(record.players, renamed)
        self.set_score(record.score().reseated(moved, list(record.players)))
        rules = record.rules.renamed(moved)
        is_dealt_for = self._has_begun and bool(rules.handicap)
        for before, seat in moved.items():
            if theirs and (last := record.players[before]) != renamed[seat]:
                own = theirs.seated(renamed)
                rules = replace(
                    rules, extra_time=_with_share(rules.extra_time, seat, own.extra_time)
                )
                if not (is_dealt_for or (last and self._has_begun)):
                    rules = replace(rules, handicap=_with_share(rules.handicap, seat, own.handicap))
        if rules != record.rules:
            self.change_rules(rules)
        record.players = renamed
        self.amendments += 1

    @property
    def _has_begun(self) -> bool:
        return any(isinstance(action, Move) for action in self.record.actions)

    def amend(self, index: int, action: Action) -> None:
        self.events = self.game.amend(index, action)
        self.record.actions[index] = action
        self.amendments += 1


def _with_share(shares: Shares, seat: Seat, source: Shares) -> Shares:
    """With this seat's share as `source` has it."""
    return (*(e for e in shares if e[0] != seat), *(e for e in source if e[0] == seat))


def _shifted(record: Record, seconds: float) -> Record:
    actions = [replace(action, t=round(action.t + seconds, 2)) for action in record.actions]
    return replace(record, actions=actions, lines=[], details=dict(record.details))


def seats_now(before: Mapping[Seat, str], now: Mapping[Seat, str]) -> dict[Seat, Seat]:
    """Where each seat's player sits now. One whose name is gone has had it spelt anew."""
    seats = {name: seat for seat, name in now.items() if name}
    moves = {seat: seats.pop(name) for seat, name in before.items() if name in seats}
    unsettled = before.keys() - moves.keys() - {*moves.values()}
    moves |= {seat: seat for seat in now if seat in unsettled}
    free = (seat for seat in now if seat not in moves.values())
    return moves | dict(zip((seat for seat in before if seat not in moves), free, strict=True))


def company(record: Record) -> object:
    """Players are known by their names, wherever they sit, or else by their seats."""
    return record.game, frozenset(name or seat for seat, name in record.players.items())


def carry_score(earlier: Scoresheet, sheet: Scoresheet) -> None:
    """Sets the score before a game from the game before. A match that is won starts it afresh."""
    players, before = sheet.record.players, earlier.record.players
    are_all_new = all(before.values()) and not {*before.values()} & {*players.values()}
    if len(before) != len(players) or are_all_new:  # nothing tells who was who
        return
    moves = seats_now(before, players)
    score = earlier.record.score(earlier.game).reseated(moves, list(players))
    is_won = score.winners(sheet.record.rules.best_of)
    sheet.set_score(Score.parse(list(players), {}) if is_won else score)
