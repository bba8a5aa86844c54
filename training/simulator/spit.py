"""Two players play Spit, with planted fouls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from cardref.referee.cards import Card
from cardref.referee.table import Seat
from training.chance import Rng, chance, pick
from training.simulator.game import PUT_BACK_PAUSE, SimulatedGame, Style
from training.simulator.stage import FACE_DOWN, FACE_UP, Actor, Heap

PILES, FULL_ROW = 5, 15
# Seconds that the players allow the referee.
OPENING_PAUSE, SPIT_PAUSE, DISPUTE_PAUSE, DAWDLE = 4.0, 2.5, 3.2, 7.5


@dataclass(eq=False)
class Player:
    seat: Seat
    actor: Actor
    row: list[Heap]
    beyond: Heap
    """Where a sixth pile goes."""
    stock: Heap
    centre: Heap
    lap: Heap
    """Out of sight, where the cards are shuffled."""

    @property
    def tops(self) -> list[Heap]:
        return [heap for heap in self.row if heap.props and heap.props[-1].face_up]

    @property
    def cards_left(self) -> int:
        return sum(len(heap.props) for heap in self.row)


class SpitGame(SimulatedGame):
    name = "spit"

    def __init__(self, rng: Rng, style: Style, seats: Sequence[Seat], split: int = 26) -> None:
        """The first seat is at +y, and starts with `split` cards."""
        self.players = [self._seat(rng, style, *pair) for pair in zip(seats, (0, 180), strict=True)]
        super().__init__(rng, style, [player.actor for player in self.players], decks=1)
        for number, prop in enumerate(self.props):
            self.players[number >= split].lap.props.append(prop)
        self._illegal_at = -np.inf

    @property
    def piles(self) -> list[Heap]:
        return [heap for p in self.players for heap in (*p.row, p.beyond, p.centre)]

    def play(self, seconds: float) -> None:
        self._deal(unseen=True)
        while True:
            winner = self._round()
            if winner and not winner.centre.props:
                self._note(self.truth[-1]["t"], "game_over", seat=winner.seat)
                return
            if self.now > seconds:
                return
            self._collect(winner)
            self._deal(unseen=False)

    def _deal(self, *, unseen: bool) -> None:
        self._pause(0 if unseen else 2)
        first, last = self.players if unseen or chance(self.rng, 0.5) else self.players[::-1]
        self._deal_row(first, unseen=unseen)
        if unseen or not self._plant({"misdeal": partial(self._misdeal, last)}):
            self._deal_row(last, unseen=unseen)

    def _deal_row(self, player: Player, *, unseen: bool, one_too_many: bool = False) -> None:
        pack = self._shuffled(player)
        cards = pack.props
        order = [
            (heap, first == n)
            for first in range(PILES)
            for n, heap in enumerate(player.row)
            if n >= first
        ]
        if len(cards) < len(order):
            self.look_alikes["misdeal"] += 1
            if not chance(self.rng, 0.5):
                order.sort(key=lambda pair: player.row.index(pair[0]))
        order += [(player.beyond, True)] * one_too_many
        for heap, face_up in order + [(player.stock, False)] * len(cards):
            tilt = FACE_UP if face_up else FACE_DOWN
            if cards and unseen:
                heap.stack(self.rng, cards.pop(), tilt)
            elif cards:
                count = len(cards) if heap is player.stock else 1
                player.actor.carry(pack, heap, tilt, count)
        while self._do_chore(player, fill=False):
            pass

    def _shuffled(self, player: Player) -> Heap:
        """The pack that the player deals from."""
        cards = player.lap.props
        cards[:] = [cards[index] for index in self.rng.permutation(len(cards))]
        return player.lap

    def _round(self) -> Player | None:
        """The player who went out, or None if the round stalled."""
        self._spit(OPENING_PAUSE)
        while True:
            able = [p for p in self.players if _unturned(p) or _fillable(p) or self._plays(p)]
            if not able and not any(player.stock.props for player in self.players):
                self._note(self.now, "round_over", seat=None)
                self._pause(SPIT_PAUSE)
                return None
            if not able:
                self._spit(SPIT_PAUSE)
                continue
            player = min(able, key=lambda player: player.actor.free_at)
            if not self._do_chore(player):
                self._take_turn(player, alone=len(able) == 1)
                if not player.cards_left:
                    self._note(self.truth[-1]["t"], "round_over", seat=player.seat)
                    return player

    def _spit(self, pause: float) -> None:
        if self.now - self._illegal_at < 0.5:
            self._pause(DISPUTE_PAUSE)
        self._note(self.now, "spit")
        self.look_alikes["early_spit"] += 1
        self._pause(pause)
        self._flip(self.players)

    def _flip(self, players: Sequence[Player]) -> None:
        for player in players:
            if player.stock.props:
                player.actor.wait(self.rng.uniform(0, 0.25))
                player.actor.carry(player.stock, player.centre)
        self._pause(0.3)

    def _take_turn(self, player: Player, *, alone: bool) -> None:
        rng, actor = self.rng, player.actor
        source, target = pick(rng, self._plays(player))
        actor.wait(rng.uniform(0.05, 0.6) * self.style.pace, until=target.settled_at)
        fouls: dict[str, Callable[[], bool]] = {
            "wrong_rank": partial(self._wrong_rank, player),
            "missed_play": lambda: alone and self._dawdle(player),
            "take_back": partial(self._take_back, player, source, target),
            "layout_stack": partial(self._move_within_row, player, "layout_stack"),
            "sixth_pile": partial(self._move_within_row, player, "sixth_pile"),
            "early_spit": partial(self._early_spit, player),
            "early_slap": partial(self._early_slap, player, target),
            "two_hands": partial(self._two_hands, player),
        }
        calm = self.now - self._illegal_at > 1.5 and all(p.cards_left > 2 for p in self.players)
        if calm and self._plant(fouls):
            return
        if chance(rng, self.style.feints):
            self.look_alikes.update(["take_back", "wrong_rank"])
            actor.feint(pick(rng, player.tops), target)
        elif chance(rng, self.style.feints):
            self.look_alikes["early_slap"] += 1
            actor.square_up(target)
        elif alone and chance(rng, self.style.feints / 2):
            self.look_alikes["missed_play"] += 1
            self._pause(2.5)
        source.at = source.at + rng.normal(0, 1.5, 2)
        self.look_alikes["two_hands"] += 1  # the hands take turns
        self._play_fairly(player, source, target)

    def _play_fairly(self, player: Player, source: Heap, target: Heap) -> None:
        self._play(player, source, target)

    def _play(self, player: Player, source: Heap, target: Heap, tilt: float = FACE_UP) -> float:
        cards = {"card": str(source.top), "onto": str(target.top)}
        stood_since = max(source.shown_at, target.shown_at, target.uncovered_at)
        fits = _fits(source, target)
        landed = player.actor.carry(source, target, tilt)
        self._note(landed, "play", seat=player.seat, **cards)
        if fits:
            self.reactions[player.seat].append(landed - stood_since)
        return landed

    def _misfits(self, player: Player) -> list[tuple[Heap, Heap]]:
        """Wrong plays that could not pass for a lost race."""
        free_at = player.actor.free_at
        return [p for p in self._pairs(player) if not _fits(*p) and p[1].settled_at < free_at - 1]

    def _wrong_rank(self, player: Player) -> bool:
        if not (wrong := self._misfits(player)):
            return False
        source, target = pick(self.rng, wrong)
        landed = self._play(player, source, target)
        self._foul(landed, "wrong_rank", player.seat, card=str(target.top))
        if chance(self.rng, 0.5):
            self._put_right(player, target, source)
        else:
            self._do_chore(player)
            self._illegal_at = player.actor.free_at
        return True

    def _put_right(self, player: Player, source: Heap, target: Heap) -> None:
        self._linger(player.actor, PUT_BACK_PAUSE)
        player.actor.carry(source, target)
        self._linger(player.actor, 0.3)

    @property
    def _still_since(self) -> float:
        return max(heap.settled_at for p in self.players for heap in (*p.row, p.centre))

    def _dawdle(self, player: Player) -> bool:
        still_since = self._still_since
        self._foul(still_since, "missed_play", player.seat)
        self._pause(DAWDLE - (self.now - still_since))
        self._play(player, *self._plays(player)[0])
        return True

    def _take_back(self, player: Player, source: Heap, target: Heap) -> bool:
        if len(source.props) < 2:  # an unturned card keeps "Spit!" from being due meanwhile
            return False
        self._linger(player.actor, 0.3)
        self._play(player, source, target)
        self._linger(player.actor, 1.2)
        self._foul(player.actor.carry(target, source), "take_back", player.seat)
        self._linger(player.actor, 1)
        return True

    def _move_within_row(self, player: Player, rule: str) -> bool:
        deep = [heap for heap in player.tops if len(heap.props) > 1]
        if len(player.tops) < PILES or not deep:
            return False
        source = pick(self.rng, deep)
        others = [heap for heap in player.row if heap is not source]
        target = player.beyond if rule == "sixth_pile" else pick(self.rng, others)
        self._linger(player.actor, 0.3)
        self._foul(player.actor.carry(source, target), rule, player.seat)
        self._put_right(player, target, source)
        return True

    def _early_spit(self, player: Player) -> bool:
        if any(map(_unturned, self.players)) or not all(
            len(p.stock.props) > 1 for p in self.players
        ):
            return False
        self._pause(1)
        self._foul(player.actor.carry(player.stock, player.centre), "early_spit", player.seat)
        self._pause(0.3)
        self._flip([other for other in self.players if other is not player])
        return True

    def _early_slap(self, player: Player, centre: Heap) -> bool:
        if len(centre.props) < 3 or not all(p.centre.props for p in self.players):
            return False
        self._pause(0.3)
        count = len(centre.props)
        self._foul(
            player.actor.carry(centre, player.lap, count=count) - 0.4, "early_slap", player.seat
        )
        self._pause(2)
        player.actor.carry(player.lap, centre, count=count)
        self._pause(1)
        return True

    def _two_hands(self, player: Player) -> bool:
        pairs = [
            (a, b)
            for a, b in product(self._plays(player), repeat=2)
            if a[0] is not b[0] and a[1] is not b[1]
        ]
        if not pairs:
            return False
        self._pause(0.3)
        cards = [{"card": str(source.top), "onto": str(target.top)} for source, target in pairs[0]]
        times = player.actor.carry_both(pairs[0])
        for t, played in zip(times, cards, strict=True):
            self._note(t, "play", seat=player.seat, **played)
        self._foul(times[-1], "two_hands", player.seat)
        self._pause(0.3)
        return True

    def _misdeal(self, player: Player) -> bool:
        if len(player.lap.props) < FULL_ROW + 2:
            return False
        self._deal_row(player, unseen=False, one_too_many=True)
        self._foul(self.now, "misdeal", player.seat)
        self._pause(5)
        player.actor.carry(player.beyond, player.stock, FACE_DOWN)
        return True

    def _pairs(self, player: Player) -> list[tuple[Heap, Heap]]:
        return list(product(player.tops, [p.centre for p in self.players if p.centre.props]))

    def _plays(self, player: Player) -> list[tuple[Heap, Heap]]:
        return [pair for pair in self._pairs(player) if _fits(*pair)]

    def _do_chore(self, player: Player, *, fill: bool = True) -> bool:
        if heap := _unturned(player):
            player.actor.carry(heap, heap)
            return True
        if fill and (pair := _fillable(player)):
            self.look_alikes.update(["layout_stack", "sixth_pile"])
            player.actor.carry(*pair)
            return True
        return False

    def _collect(self, winner: Player | None) -> None:
        """The winner slaps the smaller pile, and the other takes the rest."""
        self._pause(0.8)
        heaps = sorted((player.centre for player in self.players), key=lambda heap: len(heap.props))
        first = winner or min(self.players, key=lambda player: player.cards_left)
        for player, taken in zip(
            sorted(self.players, key=lambda p: p is not first), heaps, strict=True
        ):
            for heap in (taken, *player.row, player.stock):
                if heap.props:
                    player.actor.carry(heap, player.lap, FACE_DOWN, len(heap.props))

    @staticmethod
    def _seat(rng: Rng, style: Style, seat: Seat, bearing: float) -> Player:
        depth, pitch = rng.uniform(118, 140) + 4 * style.splay_mm, rng.uniform(72, 82)
        actor = Actor(rng, bearing, depth, style.pace)
        stock = {"centre": (160, 0), "row": (3.3 * pitch, depth), "held": (0, 520)}[
            style.spit_cards
        ]
        return Player(
            seat,
            actor,
            row=[actor.heap((n - 2) * pitch, depth, splay=-style.splay_mm) for n in range(PILES)],
            beyond=actor.heap(-3 * pitch, depth),
            stock=actor.heap(*stock),
            centre=actor.heap(54, 0, slip=rng.uniform(3, 6), twist=rng.uniform(5, 13)),
            lap=actor.heap(0, 520),
        )


def are_neighbours(card: Card, other: Card) -> bool:
    return bool(card.rank and other.rank and abs(card.rank - other.rank) in {1, 12})


def _fits(source: Heap, target: Heap) -> bool:
    return are_neighbours(source.top, target.top)


def _unturned(player: Player) -> Heap | None:
    return next((heap for heap in player.row if heap.props and not heap.props[-1].face_up), None)


def _fillable(player: Player) -> tuple[Heap, Heap] | None:
    tallest = max(player.row, key=lambda heap: len(heap.props))
    space = next((heap for heap in player.row if not heap.props), None)
    return (tallest, space) if space and len(tallest.props) > 1 else None
