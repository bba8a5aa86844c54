"""What all beginners share: they act in answer to what the referee says, frame by frame."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from cardref.events import AnyEvent, Chore, Hint, Reminder
from cardref.referee import Rank, Seat
from cardref.referee.events import GameOver, Mistake, RoundOver
from training.chance import chance, pick
from training.simulator.actor import Actor
from training.simulator.game import SimulatedGame
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap, Prop

Doing: TypeAlias = Iterator[None]
"""It goes on by one frame at a time."""
STALLS, WRONG_CARDS = 0.25, 0.08
"""The chance of each, at a move."""
TO_UNDERSTAND = 2.5, 6.0
"""Seconds from the start of a sentence to acting on it."""
RESULT_WAIT = 90
"""Seconds for which they wait to hear who has won."""


class Slip(NamedTuple):
    """A fault in the deal. It is mended only when the referee has named it, to the right player."""

    topic: str
    seat: Seat | None
    mend: Callable[[], object]

    def is_named_by(self, event: AnyEvent) -> bool:
        return isinstance(event, Hint) and (event.topic, event.seat) == (self.topic, self.seat)


class Option(NamedTuple):
    source: Heap
    prop: Prop
    target: Heap


class Beginners(ABC):
    def __init__(self, game: SimulatedGame) -> None:
        self.game, self._rng, self._t = game, game.rng, 0.0
        self.winner: Seat | None = None
        self.is_finished = self._has_result = False
        self.did = Counter[str]()
        """How often they did each thing that needed the referee."""
        self.false_hints: list[Hint] = []
        self._heard: list[AnyEvent] = []
        self._slips: list[Slip] = []
        self._stalled: set[Seat] = set()
        self._doing = self._learn()

    def hear(self, events: Iterable[AnyEvent], t: float) -> None:
        """Takes what the referee made of the frame at `t`, and plans what follows."""
        self._t = t
        for event in events:
            self._heard.append(event)
            if isinstance(event, Hint) and t > self.game.now and not self._is_true(event):
                self.false_hints.append(event)
            if isinstance(event, RoundOver | GameOver) and not self._has_result:
                self._has_result = True
                self.did["results called too soon"] += self.winner is None
            if _asks_to_see(event) and t > self.game.now:
                for hand in self.game.hands:
                    hand.track.move(t + 1.5, t + 2.2, hand.rest)
        if t >= self.game.now:
            for actor in self.game.actors:
                actor.wait(0, until=t)
            next(self._doing, None)

    def pass_the_step(self, events: Iterable[AnyEvent]) -> bool:
        """Whether they press Next step: the referee has offered that, and their deal is right."""
        is_offered = any(isinstance(each, Hint) and each.topic == "next_step" for each in events)
        if is_pressed := is_offered and not self._slips:
            self.did["steps passed with Next step"] += 1
        return is_pressed

    def give_the_result(self, events: Iterable[AnyEvent]) -> bool:
        """Whether they say on the page who has won: the referee has asked, and one of them has."""
        is_asked = any(isinstance(each, Hint) and each.topic == "speed.who_won" for each in events)
        if is_given := is_asked and self.winner is not None:
            self.did["results given on the page"] += 1
        return is_given

    @abstractmethod
    def _deal(self) -> Doing: ...

    @abstractmethod
    def _play(self) -> Doing:
        """Until the round is over."""

    @abstractmethod
    def _options(self, seat: Seat) -> list[Option]:
        """A player's legal plays."""

    @abstractmethod
    def _face_up(self, seat: Seat) -> list[Heap]:
        """A player's piles whose top card everybody can see."""

    def _learn(self) -> Doing:
        yield from self._deal()
        yield from self._play()
        until = self._t + RESULT_WAIT
        while self._t < until and not self._has_result:
            yield
        yield from self._pause(10)
        self.is_finished = True

    def _is_true(self, hint: Hint) -> bool:
        """Whether a card that it names lies face up, and goes where it is said to."""
        if not (hint.rank and hint.seat):
            return True
        return any(
            source in self._face_up(hint.seat)
            and prop.card.rank is hint.rank
            and hint.onto in {None, target.top.rank if target.props else None}
            for source, prop, target in self._options(hint.seat)
        )

    def _pause(self, seconds: float) -> Doing:
        until = max(self._t, self.game.now) + seconds
        while self._t < until:
            yield

    def _take_heard(self, is_wanted: Callable[[AnyEvent], bool]) -> bool:
        found = list(filter(is_wanted, self._heard))
        self._heard = [each for each in self._heard if each not in found]
        return bool(found)

    def _await(self, is_wanted: Callable[[AnyEvent], bool]) -> Doing:
        while not self._take_heard(is_wanted):
            yield
        yield from self._pause(self._rng.uniform(*TO_UNDERSTAND))

    def _told(self, *topics: str, seat: Seat | None = None) -> Doing:
        yield from self._await(
            lambda e: isinstance(e, Hint) and e.topic in topics and e.seat is seat
        )

    def _mend(self, slips: Iterable[Slip | None]) -> Doing:
        self._heard.clear()
        self._slips = list(filter(None, slips))
        self.did["slips in the deal"] += len(self._slips)
        while self._slips:
            for slip in list(self._slips):
                if self._take_heard(slip.is_named_by):
                    yield from self._pause(self._rng.uniform(*TO_UNDERSTAND))
                    slip.mend()
                    self._slips.remove(slip)
            yield

    def _maybe_stall(self, seat: Seat) -> None:
        """After a move. A player who has stalled does nothing until there is a hint."""
        self._take_heard(lambda each: isinstance(each, Hint))
        if chance(self._rng, STALLS):
            self._stalled.add(seat)

    def _wake(self, seat: Seat) -> Doing:
        """Lets a stalled player go on, if there has been a hint. A slight one may not do."""
        hints = [e for e in self._heard if isinstance(e, Hint) and e.seat in {seat, None}]
        if seat in self._stalled and hints:
            self._take_heard(hints.__contains__)
            if hints[-1].topic != "look" or chance(self._rng, 0.5):
                self.did["stalls"] += 1
                self._stalled -= {seat} if hints[-1].seat else set(self._stalled)
                yield from self._pause(self._rng.uniform(1.5, 3))

    def _maybe_err(self, seat: Seat, actor: Actor, wrong: Sequence[Option]) -> Doing:
        """Plays a wrong card, and leaves it until the referee has said something of it."""
        if not wrong or not chance(self._rng, WRONG_CARDS):
            return
        yield from self._pause(1.5)  # or it might pass for a lost race
        source, prop, target = pick(self._rng, wrong)
        was_up, self.did["wrong cards"] = prop.face_up, self.did["wrong cards"] + 1
        self._heard.clear()
        carry(actor, Option(source, prop, target))
        noticed_by = self.game.now + 8
        while self._t < noticed_by and not any(map(_is_a_mistake, self._heard)):
            yield
        self.did["wrong cards that were answered"] += self._take_heard(
            lambda each: isinstance(each, Mistake) and each.seat is seat and bool(each.fitting)
        )
        yield from self._pause(self._rng.uniform(*TO_UNDERSTAND))
        actor.carry(target, source, FACE_UP if was_up else FACE_DOWN)
        yield from self._pause(1)


def carry(actor: Actor, option: Option) -> None:
    option.source.props.remove(option.prop)
    option.source.props.append(option.prop)
    actor.carry(option.source, option.target)


def gather(game: SimulatedGame, heaps: Iterable[Heap], pack: Heap) -> None:
    """Undoes the deal that a game is made with, before the film begins."""
    for heap in heaps:
        heap.props.clear()
    for prop in game.props:
        pack.stack(game.rng, prop, FACE_DOWN)


def rank_of(prop: Prop) -> Rank:
    assert prop.card.rank
    return prop.card.rank


def _is_a_mistake(event: AnyEvent) -> bool:
    return isinstance(event, Mistake)


def _asks_to_see(event: AnyEvent) -> bool:
    is_a_hint = isinstance(event, Hint) and event.topic == "hands_away"
    return is_a_hint or (isinstance(event, Reminder) and event.chore is Chore.SHOW_PILE)
