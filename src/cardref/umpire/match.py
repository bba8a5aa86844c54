"""One game as it is played: its record, its state and its calls, kept in step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain

from cardref.referee.actions import Action, Deal, Move, Pause, Resume, See, TurnUp
from cardref.referee.cards import Card
from cardref.referee.events import Event, Foul, GameOver, Race, RoundOver, Rule
from cardref.referee.record import Record
from cardref.referee.rules import HouseRules
from cardref.referee.table import Place, Seat

BREAK_SECONDS = 2.0
"""What a break of any length takes on a record's clock."""
FIXED_AT_THE_DEAL = (
    "layout", "payoff", "handicap", "decks", "hand_size", "partners", "penalty_cards", "foul_limit",
)  # fmt: skip
"""The rules that would change a game's counts, or punish its earlier fouls."""


@dataclass(eq=False)
class Match:
    record: Record
    events: list[list[Event]] = field(default_factory=list)
    """Those of each action in the record."""
    amendments: int = 0
    head_start: float | None = None
    """If it was resumed, the seconds by which its record's clock is ahead of this run's."""

    def __post_init__(self) -> None:
        self.game = self.record.new_game()
        self.events = list(self.record.judged(self.game))

    @classmethod
    def resumed(cls, stored: Record, now: float) -> "Match":
        """The earlier actions are dated to before `now`."""
        ends = (a.t + a.seconds if isinstance(a, Pause) else a.t for a in stored.actions)
        head_start = max(ends) + BREAK_SECONDS - now
        match = cls(_shifted(stored, -head_start), head_start=head_start)
        match.apply(Resume(now))
        return match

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
    def is_resuming(self) -> bool:
        """Nothing has been seen since it was resumed."""
        actions = (each for each in reversed(self.record.actions) if not isinstance(each, Pause))
        return isinstance(next(actions, None), Resume)

    @property
    def ends(self) -> list[RoundOver | GameOver]:
        return [e for events in self.events for e in events if isinstance(e, RoundOver | GameOver)]

    @property
    def fouls(self) -> list[Foul]:
        return [event for events in self.events for event in events if isinstance(event, Foul)]

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever the record does."""
        return len(self.record.actions), self.amendments

    def add_details(self, details: Mapping[str, str]) -> None:
        """To the head of the record, where it lacks them."""
        self.record.details = {**details, **self.record.details}
        self.amendments += 1

    @contextmanager
    def sparing(self, may_accuse: Callable[[Foul], bool]) -> Iterator[None]:
        """What was no foul before the block is none after it, unless it `may_accuse`.

        Nobody was told of a foul that an amendment makes, so nobody could have put it right.
        """
        before = set(map(charge, self.fouls))
        yield
        while spared := {
            index
            for index, events in enumerate(self.events)
            for event in events
            if isinstance(event, Foul) and charge(event) not in before and not may_accuse(event)
        }:
            actions = enumerate(self.record.actions)
            self.rewrite([replace(a, sure=False) if n in spared else a for n, a in actions])

    def change_rules(self, rules: HouseRules) -> None:
        self.events = self.game.change_rules(rules)
        self.record.rules = rules
        self.amendments += 1

    def adopt(self, rules: HouseRules) -> None:
        """Takes on as much of these rules as can change at this point of the game."""
        has_begun = any(isinstance(action, Move) for action in self.record.actions)
        fixed = {name: getattr(self.record.rules, name) for name in FIXED_AT_THE_DEAL if has_begun}
        self.change_rules(replace(rules.seated(self.record.players), **fixed))

    def apply(self, action: Action) -> list[Event]:
        self.events.append(self.game.apply(action))
        self.record.actions.append(action)
        return self.events[-1]

    def replace_last(self, action: Action) -> list[Event]:
        """For an action that nobody has been told of yet."""
        self.game.undo()
        del self.events[-1], self.record.actions[-1]
        return self.apply(action)

    def insert(self, index: int, action: Action) -> list[Event]:
        """For an action that comes to light late. Those after it no longer accuse anybody.

        Returns its events, and the races that those are now found to have lost.
        """
        later, told = self.record.actions[index:], list(chain(*self.events[index:]))
        del self.game.history[index + 1 :], self.record.actions[index:], self.events[index:]
        self.game.undo()
        events = list(self.apply(action))
        for each in later:
            again = self.apply(replace(each, sure=False) if isinstance(each, Move) else each)
            events += [event for event in again if isinstance(event, Race) and event not in told]
        self.amendments += 1
        return events

    def overrule(self, index: int) -> None:
        """Strikes out the calls of one action, or restores them."""
        action = self.record.actions[index]
        self.amend(index, replace(action, overruled=not action.overruled))

    def rewrite(self, actions: Sequence[Action]) -> None:
        """Puts these in the place of all the record's actions."""
        self.events = self.game.rewrite(actions)
        self.record.actions[:] = actions
        self.amendments += 1

    def rename(self, players: Mapping[Seat, str]) -> None:
        """A name that moves to another seat takes its handicap and its score along."""
        record, seats = self.record, {name: seat for seat, name in players.items() if name}
        moved = {seat: seats.get(name, seat) for seat, name in record.players.items()}
        if len(set(moved.values())) == len(moved):
            score = record.score().reseated(moved, list(record.players))
            record.details = record.details | score.details
            if (rules := record.rules.renamed(moved)) != record.rules:
                self.change_rules(rules)
        record.players = {seat: players[seat] for seat in record.players}
        self.amendments += 1

    def correct(self, place: Place, wrong: Card, card: Card) -> Place | None:
        """Renames a card that has lately been on top of a place, in each action that moved it.

        Returns where it lies now, or None if no such card has been there.
        """
        if not (found := self._whereabouts(place, wrong)):
            return None
        actions, (last, lies_at) = list(self.record.actions), found
        at: Place | None = lies_at
        for index in range(last, -1, -1):
            action = actions[index]
            if isinstance(action, Move) and action.target == at and action.card.may_be(wrong):
                actions[index], at = replace(action, card=card), action.source
            elif isinstance(action, TurnUp | See) and action.place == at and action.card:
                actions[index] = replace(action, card=card)
                at = at if isinstance(action, See) else None
            elif (
                isinstance(action, Deal) and at and action.seat is at.seat and wrong in action.tops
            ):
                tops = tuple(card if top == wrong else top for top in action.tops)
                actions[index], at = replace(action, tops=tops), None
            if not at or (isinstance(action, Deal) and not at.seat):
                break
        self.rewrite(actions)
        return lies_at

    def _whereabouts(self, place: Place, card: Card) -> tuple[int, Place] | None:
        """The last action after which a card from `place` was on top of a pile, and that pile."""
        game, found = self.record.new_game(), None
        for index, action in enumerate(self.record.actions):
            was_on_top = found and found[0] == index - 1
            game.apply(action)
            if game.table.top(place) == card:
                found = index, place
            elif found and game.table.top(found[1]) == card:
                found = index, found[1]
            elif found and was_on_top and isinstance(action, Move) and action.source == found[1]:
                found = index, action.target
        return found

    def amend(self, index: int, action: Action) -> None:
        self.events = self.game.amend(index, action)
        self.record.actions[index] = action
        self.amendments += 1


def _shifted(record: Record, seconds: float) -> Record:
    actions = [replace(action, t=round(action.t + seconds, 2)) for action in record.actions]
    return replace(record, actions=actions, lines=[], details=dict(record.details))


def charge(foul: Foul) -> tuple[float, Rule, Seat]:
    """What stays the same in a foul when its cards are renamed."""
    return foul.t, foul.rule, foul.seat
