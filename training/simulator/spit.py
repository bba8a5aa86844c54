"""Two players play Spit, with planted fouls. It shares no rule with the referee that it tests."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from cardref.referee.cards import Card, Rank, Suit
from cardref.referee.table import Seat
from training.chance import Rng, chance, pick
from training.scene.hands import Arm
from training.simulator.stage import FACE_DOWN, FACE_UP, Actor, Hand, Heap, Prop, Track

SpitCards = Literal["centre", "row", "held"]
Truth = dict[str, Any]
PILES = 5
# Seconds that the players allow the referee.
OPENING_PAUSE, SPIT_PAUSE, PUT_BACK_PAUSE, DAWDLE = 4.0, 2.5, 3.2, 7.5


@dataclass(frozen=True)
class Habits:
    pace: float = 1
    """How long gestures take; 0.6 is a frantic game."""
    fouls: float = 0.08
    feints: float = 0.08
    splay_mm: float = 0
    spit_cards: SpitCards = "centre"


@dataclass
class Player:
    seat: Seat
    actor: Actor
    row: list[Heap]
    stock: Heap
    centre: Heap
    lap: Heap
    """Out of sight, where the cards are shuffled."""

    @property
    def tops(self) -> list[Heap]:
        return [heap for heap in self.row if heap.props and heap.props[-1].face_up]


@dataclass
class SpitGame:
    rng: Rng
    habits: Habits
    seats: tuple[Seat, Seat]
    """Of the player at +y, then of the other."""
    truth: list[Truth] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.players = [
            self._player(seat, side) for seat, side in zip(self.seats, (1, -1), strict=True)
        ]
        self.props = [
            Prop(Card(rank, suit), Track(np.zeros(5))) for rank, suit in product(Rank, Suit)
        ]
        for number, index in enumerate(self.rng.permutation(len(self.props))):
            self.players[number % 2].lap.props.append(self.props[index])
        self._illegal_at = -np.inf

    @property
    def now(self) -> float:
        return max(player.actor.free_at for player in self.players)

    def play(self, rounds: int) -> None:
        """The film opens on the first deal, and ends with the game or after `rounds`."""
        for number in range(rounds):
            self._deal(unseen=number == 0)
            winner = self._round()
            if winner and not winner.stock.props and not all(p.centre.props for p in self.players):
                self._note(self.now, "game_over", seat=winner.seat)
                return
            if number + 1 < rounds:
                self._collect(winner)

    def _player(self, seat: Seat, side: int) -> Player:
        rng, habits = self.rng, self.habits
        depth, pitch = rng.uniform(118, 140) + 4 * habits.splay_mm, rng.uniform(72, 82)

        def heap(x: float, y: float, **looks: float) -> Heap:
            return Heap(
                np.array([x, y]) * side + rng.normal(0, 3, 2),
                looks.get("slip", 1.2),
                looks.get("twist", 2),
                looks.get("splay", 0),
            )

        arm = replace(Arm.random(rng), curl=rng.uniform(0.1, 0.6))
        hands = []
        for across in (1, -1):
            rest = np.array([150 * across * side, (depth + 120) * side, 25])
            shoulder = np.array([170 * across, 620]) * side
            hands.append(Hand(replace(arm, left=across < 0), shoulder, rest, Track(rest)))
        stock = {"centre": (160, 0), "row": (3.3 * pitch, depth), "held": (0, 520)}[
            habits.spit_cards
        ]
        return Player(
            seat,
            Actor(rng, side, hands, habits.pace),
            row=[heap((n - 2) * pitch, depth, splay=-side * habits.splay_mm) for n in range(PILES)],
            stock=heap(*stock),
            centre=heap(54, 0, slip=rng.uniform(3, 6), twist=rng.uniform(5, 13)),
            lap=heap(0, 520),
        )

    def _deal(self, *, unseen: bool) -> None:
        self._pause(0 if unseen else 2)
        for player in self.players:
            cards = player.lap.props
            cards[:] = [cards[index] for index in self.rng.permutation(len(cards))]
            order = [
                (heap, first == n)
                for first in range(PILES)
                for n, heap in enumerate(player.row)
                if n >= first
            ]
            for heap, face_up in order + [(player.stock, False)] * len(cards):
                tilt = FACE_UP if face_up else FACE_DOWN
                if cards and unseen:
                    cards[-1].track = Track(heap.next_pose(self.rng, tilt))
                    heap.props.append(cards.pop())
                elif cards:
                    player.actor.carry(
                        player.lap, heap, tilt, len(cards) if heap is player.stock else 1
                    )
            while self._do_chore(player, fill=False):
                pass

    def _round(self) -> Player | None:
        """The player who went out, or None if the round stalled."""
        self._spit(OPENING_PAUSE)
        while True:
            able = [
                player for player in self.players if self._has_chore(player) or self._plays(player)
            ]
            if not able and not any(player.stock.props for player in self.players):
                self._note(self.now, "round_over", seat=None)
                return None
            if not able:
                self._spit(SPIT_PAUSE)
                continue
            player = min(able, key=lambda player: player.actor.free_at)
            if not self._do_chore(player):
                landed = self._take_turn(player, alone=len(able) == 1)
                if not any(heap.props for heap in player.row):
                    self._note(landed, "round_over", seat=player.seat)
                    return player

    def _spit(self, pause: float) -> None:
        if self.now - self._illegal_at < 0.5:
            self._pause(PUT_BACK_PAUSE)
        self._note(self.now, "spit")
        self._pause(pause)
        for player in self.players:
            if player.stock.props:
                player.actor.wait(self.rng.uniform(0, 0.25))
                player.actor.carry(player.stock, player.centre)
        self._pause(0.3)

    def _take_turn(self, player: Player, *, alone: bool) -> float:
        rng, actor = self.rng, player.actor
        source, target = pick(rng, self._plays(player))
        actor.wait(rng.uniform(0.05, 0.6) * self.habits.pace, until=target.settled_at)
        wrong = [
            pair
            for pair in self._pairs(player)
            if not _fits(*pair) and pair[1].settled_at < actor.free_at - 1
        ]
        if alone and chance(rng, self.habits.fouls / 2) and self.now - self._illegal_at > 1:
            still_since = max(heap.settled_at for p in self.players for heap in (*p.row, p.centre))
            self._note(still_since, "foul", rule="missed_play", seat=player.seat)
            self._pause(DAWDLE - (self.now - still_since))
        elif (
            wrong
            and sum(len(heap.props) for heap in player.row) > 1
            and chance(rng, self.habits.fouls)
        ):
            return self._foul(player, *pick(rng, wrong))
        elif chance(rng, self.habits.feints):
            actor.feint(pick(rng, player.tops), target)
        elif chance(rng, self.habits.feints):
            actor.square_up(target)
        source.at = source.at + rng.normal(0, 1.5, 2)
        return self._play(player, source, target)

    def _play(self, player: Player, source: Heap, target: Heap) -> float:
        cards = {"card": str(source.props[-1].card), "onto": str(target.props[-1].card)}
        is_legal = _fits(source, target)
        landed = player.actor.carry(source, target)
        self._note(landed, "play", seat=player.seat, **cards)
        if not is_legal:
            self._note(landed, "foul", rule="wrong_rank", seat=player.seat, **cards)
        return landed

    def _foul(self, player: Player, source: Heap, target: Heap) -> float:
        landed = self._play(player, source, target)
        if chance(self.rng, 0.5):
            self._pause(2.3)
            player.actor.carry(target, source)
            target.settled_at = source.settled_at
        else:
            self._do_chore(player)
            self._illegal_at = player.actor.free_at
        return landed

    def _pairs(self, player: Player) -> list[tuple[Heap, Heap]]:
        return list(product(player.tops, [p.centre for p in self.players if p.centre.props]))

    def _plays(self, player: Player) -> list[tuple[Heap, Heap]]:
        return [pair for pair in self._pairs(player) if _fits(*pair)]

    def _has_chore(self, player: Player) -> bool:
        return _unturned(player) is not None or _fillable(player) is not None

    def _do_chore(self, player: Player, *, fill: bool = True) -> bool:
        if heap := _unturned(player):
            player.actor.carry(heap, heap)
            return True
        if fill and (pair := _fillable(player)):
            player.actor.carry(*pair)
            return True
        return False

    def _collect(self, winner: Player | None) -> None:
        """The winner slaps the smaller pile, and the other takes the rest."""
        self._pause(0.8)
        heaps = sorted((player.centre for player in self.players), key=lambda heap: len(heap.props))
        first = winner or min(
            self.players, key=lambda player: sum(len(heap.props) for heap in player.row)
        )
        for player, taken in zip(
            sorted(self.players, key=lambda p: p is not first), heaps, strict=True
        ):
            for heap in (taken, *player.row, player.stock):
                if heap.props:
                    player.actor.carry(heap, player.lap, FACE_DOWN, len(heap.props))

    def _pause(self, seconds: float) -> None:
        until = self.now
        for player in self.players:
            player.actor.wait(seconds, until)

    def _note(self, t: float, kind: str, **details: object) -> None:
        self.truth.append({"t": round(t, 3), "type": kind, **details})


def _fits(source: Heap, target: Heap) -> bool:
    upper, lower = source.props[-1].card.rank, target.props[-1].card.rank
    return bool(upper and lower and abs(upper - lower) in {1, 12})


def _unturned(player: Player) -> Heap | None:
    return next((heap for heap in player.row if heap.props and not heap.props[-1].face_up), None)


def _fillable(player: Player) -> tuple[Heap, Heap] | None:
    tallest = max(player.row, key=lambda heap: len(heap.props))
    space = next((heap for heap in player.row if not heap.props), None)
    return (tallest, space) if space and len(tallest.props) > 1 else None
