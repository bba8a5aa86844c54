"""What all games share: their history, their table, and what comes of a breach."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import ClassVar

from cardref.catalogue import tr
from cardref.referee import events
from cardref.referee.actions import (
    Action,
    Deal,
    Learning,
    Move,
    Pause,
    Result,
    Resume,
    See,
    Struck,
    Take,
    TurnUp,
)
from cardref.referee.cards import Card, Rank
from cardref.referee.errors import ActionError
from cardref.referee.events import Cause, Event, Foul, GameOver, Penalty, Rule, Verdict
from cardref.referee.fouls import FoulSheet
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.table import Place, Role, Seat, Table


class Game(ABC):
    """Follows actions, legal or not, and says what each one means.

    `seats` are in the order of play. A game that is not `exact` was seen by a camera: its counts
    are estimates, which accuse nobody and end nothing until they are confirmed.
    """

    name: ClassVar[GameName]
    _SHARED: ClassVar[frozenset[Role]]
    _OWN: ClassVar[frozenset[Role]]
    _PLAYERS: ClassVar[range]
    disputed: Move | None
    """The last move, while it may be wrong and may be taken back."""

    def __init__(
        self, seats: Sequence[Seat], rules: HouseRules | None = None, *, exact: bool = True
    ) -> None:
        if len(seats) not in self._PLAYERS or len(set(seats)) < len(seats):
            fewest, most = self._PLAYERS[0], self._PLAYERS[-1]
            key = "referee.players_from" if fewest < most else "referee.players"
            raise ActionError(tr(key, game=self.name, fewest=fewest, most=most))
        self.seats, self.rules, self.exact = tuple(map(Seat, seats)), rules or HouseRules(), exact
        self.history: list[Action] = []
        self._known: set[Place | Seat | None] = {None, *self.seats}
        self._replay()

    def apply(self, action: Action) -> list[Event]:
        """Raises ActionError, and changes nothing, if the action has no meaning here."""
        self._check(action)
        found = self._judge(action)
        self.history.append(action)
        return found

    def undo(self) -> Action:
        """Takes back the last action. Like `amend`, it replays the game from its start."""
        if not self.history:
            raise ActionError(tr("referee.nothing_to_undo"))
        action = self.history.pop()
        self._replay()
        return action

    def amend(self, index: int, action: Action) -> list[list[Event]]:
        """Replaces one action of the history, and returns the events of each."""
        history = list(self.history)
        history[index] = action
        return self.rewrite(history)

    def rewrite(
        self, history: Sequence[Action], rules: HouseRules | None = None
    ) -> list[list[Event]]:
        """Replaces the whole history, and perhaps the rules. Returns the events of each action."""
        for action in history:
            self._check(action)
        original = list(self.history), self.rules
        self.history[:], self.rules = history, rules or self.rules
        try:
            return self._replay()
        except ActionError:
            self.history[:], self.rules = original
            self._replay()
            raise

    def change_rules(self, rules: HouseRules) -> list[list[Event]]:
        """Judges the whole game again by other house rules, and returns each action's events."""
        return self.rewrite(self.history, rules)

    def side(self, seat: Seat) -> tuple[Seat, ...]:
        """A player, and any partner, in the order of play."""
        return (seat,)

    def points(self, seat: Seat) -> int:  # noqa: ARG002
        """What a player has scored by this game, where the house keeps points."""
        return 0

    def must_put_back(self, seat: Seat, source: Place | None = None) -> bool:
        """Whether a player may not yet play from `source`, since an illegal card must go back."""
        owed = self.fouls.owed_by(seat) if self.rules.must_put_back else []
        return any(each.place != source for each in owed)

    @property
    def decks(self) -> int:
        """How many are shuffled together."""
        return 1

    @property
    def deal_is_over(self) -> bool:
        """Whether the cards of the last deal have been played to an end."""
        return self.outcome is not None

    @abstractmethod
    def fits(self, card: Card, onto: Card | None) -> bool | None:
        """Whether `card` may go on a centre pile that shows `onto`; None if that is unknown."""

    @abstractmethod
    def ranks_after(self, rank: Rank | None) -> tuple[Rank, ...]:
        """Those that go on a centre pile which has reached a rank, or else that begin one."""

    @abstractmethod
    def plays(self, seat: Seat) -> list[tuple[Place, Place]]:
        """Each of a player's face-up cards that surely fits: where it lies, and where it can go."""

    @abstractmethod
    def cards_left(self, seat: Seat) -> int:
        """What a player must still get rid of: the layout, the pay-off pile, or all."""

    @abstractmethod
    def last_card_is_illegal(self, seat: Seat) -> bool:
        """Whether the last of those cards to go was a foul, and has not come back."""

    @abstractmethod
    def _set_up(self) -> None: ...

    @abstractmethod
    def _supply(self, place: Place) -> Place | None:
        """Where the face-down cards are counted that can come to the top of `place`."""

    @abstractmethod
    def _move(self, move: Move) -> list[Event]: ...

    @abstractmethod
    def _other(self, action: Action) -> list[Event]:
        """Judges what is neither a move nor the same in every game."""

    @abstractmethod
    def _penalise(self, t: float, seat: Seat, cards: int) -> Penalty:
        """Gives a player so many penalty cards, or as many as there are."""

    @abstractmethod
    def _forfeit(self, t: float, seat: Seat, cause: Cause) -> list[Event]:
        """Ends the deal, with this player as its loser."""

    def _replay(self) -> list[list[Event]]:
        self.table = Table()
        self.fouls = FoulSheet(self.table)
        self.outcome: GameOver | None = None
        self.learners: frozenset[Seat] = frozenset()
        self._set_up()
        return [self._judge(action) for action in self.history]

    def _judge(self, action: Action) -> list[Event]:
        found = self._follow(action)
        for foul in [event for event in found if isinstance(event, Foul)]:
            if foul.rule is not Rule.MISDEAL and not self.deal_is_over:  # dealing again mends it
                self.fouls.note(foul, action.target if isinstance(action, Move) else None)
                found += [] if foul.seat in self.learners else self._punish(foul)
        return list(map(self._forgiven, found)) if self.learners else found

    def _forgiven(self, event: Event) -> Event:
        if not isinstance(event, Foul) or event.seat not in self.learners:
            return event
        onto = event.onto_stands_for or (event.onto.rank if event.onto else None)
        is_known = event.rule is Rule.WRONG_RANK and (onto or not event.onto)
        parts = {each.name: getattr(event, each.name) for each in fields(event)}
        return events.Mistake(**parts, fitting=self.ranks_after(onto) if is_known else ())

    def _punish(self, foul: Foul) -> list[Event]:
        self.fouls.counts[foul.seat] += 1
        if self.fouls.counts[foul.seat] == self.rules.foul_limit:
            return self._forfeit(foul.t, foul.seat, Cause.TOO_MANY_FOULS)
        penalty = self._penalise(foul.t, foul.seat, self.rules.penalty_cards)
        return [penalty] if penalty.cards else []

    def _won_by(self, t: float, seat: Seat | None) -> GameOver:
        side = self.side(seat) if seat else ()
        return GameOver(t, seat, side if len(side) > 1 else ())

    def _follow(self, action: Action) -> list[Event]:
        if isinstance(action, Move):
            return self._move(action)
        if isinstance(action, TurnUp):
            return self._turn_up(action)
        if isinstance(action, See):
            return self._see(action)
        if isinstance(action, Pause | Resume | Struck):
            return []
        if isinstance(action, Learning):
            others = self.learners - {action.seat}
            self.learners = others | {action.seat} if action.is_learning else others
            return []
        if action.overruled and not isinstance(action, Deal | Take):
            return []
        if isinstance(action, Result):
            self.outcome = self._won_by(action.t, action.seat)
            return [self.outcome]
        return self._other(action)

    def _turn_up(self, turn: TurnUp) -> list[Event]:
        place, supply = turn.place, self._supply(turn.place)
        if not place.seat or not supply:
            raise ActionError(tr("referee.nothing_face_down", place=place))
        found: list[Event] = []
        if top := self.table.top(place):
            found.append(events.Mismatch(turn.t, place, top, None))
            self.table.lose(place, keep=0)
        self.table.reveal(turn.card, supply, place)
        return [*found, events.Turn(turn.t, place.seat, turn.card, target=place)]

    def _see(self, see: See) -> list[Event]:
        place, card = see.place, see.card
        pile, top = self.table.face_up[place], self.table.top(place)
        if not card:
            self.table.lose(place, keep=0)
        elif not top:
            self.table.reveal(card, self._supply(place), place)
            return []
        elif card in pile[-3:-1] and not card.may_be(top):
            self.table.lose(place, keep=len(pile) - pile[::-1].index(card))
        else:
            pile[-1] = card
        agrees = card.may_be(top) if card and top else card is top
        return [] if agrees else [events.Mismatch(see.t, place, top, card)]

    def _carry(self, move: Move, source: Place) -> list[Event]:
        """Moves the card. Returns a mismatch if it did not lie at `source`."""
        table, found = self.table, list[Event]()
        pile = table.face_up.get(source)
        self.fouls.lift(source)
        if pile and not pile[-1].may_be(move.card):
            found.append(events.Mismatch(move.t, source, pile[-1], move.card))
            table.lose(source, keep=len(pile) - 1)
            pile = pile if pile and pile[-1].may_be(move.card) else None
        if pile:
            pile.pop()
            table.face_up[move.target].append(move.card)
        else:
            table.reveal(move.card, self._supply(source), move.target)
        return found

    def _collect(self, t: float, centre: Place, target: Place) -> list[Event]:
        """Puts a centre pile, if it has any cards, face down on a place that is nobody's."""
        cards = len(self.table.face_up[centre])
        self.table.gather(centre, target)
        self.fouls.forget(centre)
        return [events.Collect(t, None, cards, source=centre)] if cards else []

    def _call(self, action: Action, foul: Foul, *, sure: bool = True) -> list[Event]:
        """The one way to a foul."""
        if action.overruled or foul.rule in self.rules.ignore:
            return []
        if not (action.sure and sure):
            return [events.Doubt(foul.t, foul.rule, foul.seat, foul.card)]
        return [replace(foul, probability=action.probability, alternative=action.alternative)]

    @staticmethod
    def _verdict(calls: list[Event]) -> Verdict:
        if not calls:
            return Verdict.LEGAL
        return Verdict.ILLEGAL if isinstance(calls[0], Foul) else Verdict.UNSURE

    def _check(self, action: Action) -> None:
        named = [getattr(action, part, None) for part in ("seat", "source", "target", "place")]
        if self._known.issuperset(named):
            return
        for name in named:
            seat = name.seat if isinstance(name, Place) else name
            if seat not in self._known:
                raise ActionError(tr("referee.no_such_seat", seat=seat))
            if isinstance(name, Place) and name.role not in (self._OWN if seat else self._SHARED):
                raise ActionError(tr("referee.no_such_place", game=self.name, place=name))
        self._known.update(named)
