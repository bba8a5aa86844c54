"""What simulated games share. They share no rule with the referee that they test."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np

from cardref.referee.cards import DECK
from cardref.referee.table import Seat
from training.chance import Rng, chance
from training.scene.clutter import Stray
from training.simulator.actor import Actor
from training.simulator.habits import Habit
from training.simulator.hand import Hand
from training.simulator.house import House
from training.simulator.stage import Heap, Prop, Track

Truth = dict[str, Any]
SpitCards = Literal["centre", "row", "held"]
PUT_BACK_PAUSE = 2.6
"""Seconds that a foul stays on the table before it is put right."""


@dataclass(frozen=True)
class Style:
    pace: float = 1
    """How long gestures take; 0.6 is a frantic game."""
    fouls: float = 0.08
    """The chance of a foul at each play."""
    only: tuple[str, ...] = ()
    """The fouls that are planted; by default, all that need no house rule. It also names the
    incidents that happen only when asked for: `last_card`, `grab`, `dead_heat` and `break`."""
    feints: float = 0.08
    splay_mm: float = 0
    spit_cards: SpitCards = "centre"
    habits: frozenset[Habit] = frozenset()
    house: House = field(default_factory=House)


class SimulatedGame(ABC):
    name: ClassVar[str]

    def __init__(self, rng: Rng, style: Style, actors: Mapping[Seat, Actor], decks: int) -> None:
        self.rng, self.style, self.house = rng, style, style.house
        self.actors, self._seated = list(actors.values()), actors
        cards = DECK * decks
        self.props = [Prop(cards[n], Track(np.zeros(5))) for n in rng.permutation(len(cards))]
        self.strays: list[Stray] = []
        self.truth: list[Truth] = []
        self.look_alikes = Counter[str]()
        """How often the players did something legal that looks like each foul."""
        self.reactions: defaultdict[str, list[float]] = defaultdict(list)
        """For each legal play of a seat in Spit, the seconds for which both its cards had lain."""
        self.rules: dict[str, object] = {}
        self._planted = Counter[str]()
        self._offences = Counter[str]()
        """Of each seat, in this deal."""

    @property
    def now(self) -> float:
        return max(actor.free_at for actor in self.actors)

    @property
    def hands(self) -> list[Hand]:
        return [hand for actor in self.actors for hand in actor.hands]

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(self._seated)

    def seat_of(self, hand: Hand) -> Seat | None:
        """None for an onlooker's."""
        return next((seat for seat, actor in self._seated.items() if hand in actor.hands), None)

    @property
    @abstractmethod
    def piles(self) -> list[Heap]:
        """Those that a referee must be able to see."""

    @abstractmethod
    def play(self, seconds: float) -> None:
        """The film opens on the deal, and ends with the game or at a pause after `seconds`."""

    def _plant(self, fouls: Mapping[str, Callable[[], bool]]) -> bool:
        """Sometimes commits one of these fouls: the rarest so far that the table allows."""
        if not chance(self.rng, self.style.fouls):
            return False
        wanted = [rule for rule in fouls if rule in (self.style.only or fouls)]
        self.rng.shuffle(wanted)
        return any(fouls[rule]() for rule in sorted(wanted, key=self._planted.__getitem__))

    def _thinking_time(self) -> float:
        """Before a play in a game of speed."""
        return self.rng.uniform(0.05, 0.6) * self.style.pace

    def _pause(self, seconds: float) -> None:
        until = self.now
        for actor in self.actors:
            actor.wait(seconds, until)

    def _linger(self, actor: Actor, seconds: float) -> None:
        """A pause around a foul of this actor's. Tidy players all stop for it."""
        actor.wait(0, until=self.now)
        self._pause(seconds)

    def _note(self, t: float, kind: str, **details: object) -> None:
        self.truth.append({"t": round(t, 3), "type": kind, **details})

    def _foul(self, t: float, rule: str, seat: str, **details: object) -> None:
        self._planted[rule] += 1
        if rule in self.house.ignore:
            self._point(t + 2)
            return
        self._note(t, "foul", rule=rule, seat=seat, **details)
        self._offences[seat] += rule != "misdeal"
        if self._has_forfeited(seat):
            self._note(t, "forfeit", seat=seat)
        elif self.house.penalty_cards:
            self._note(t, "penalty", seat=seat)

    def _has_forfeited(self, seat: str) -> bool:
        return 0 < self.house.foul_limit <= self._offences[seat]

    def _point(self, t: float) -> None:
        """By this time, a house rule or an incident has made a difference."""
        self._note(t, "point")

    def _take_a_break(self) -> None:
        """Once, the referee is switched off and on again."""
        if "break" in self.style.only and not self._is_after_a_break:
            self._note(self.now + 1, "break")
            self._pause(3.5)

    @property
    def _is_after_a_break(self) -> bool:
        return any(event["type"] == "break" for event in self.truth)
