"""Two players play Spit, with planted fouls."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from cardref.referee.cards import Card
from cardref.referee.table import Seat
from training.chance import Rng, chance, pick
from training.simulator.actor import Actor
from training.simulator.game import PUT_BACK_PAUSE, SimulatedGame, Style
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap

PILES, FULL_ROW, ACE, KING = 5, 15, 1, 13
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
        super().__init__(rng, style, {p.seat: p.actor for p in self.players}, decks=1)
        self.rules, self._share = self.house.settings(seats[0]), split - self.house.handicap
        for number, prop in enumerate(self.props):
            self.players[number >= self._share].lap.props.append(prop)
        self._illegal_at = -np.inf

    @property
    def piles(self) -> list[Heap]:
        return [heap for p in self.players for heap in (*p.row, p.beyond, p.centre)]

    def play(self, seconds: float) -> None:
        self._deal(unseen=True)
        wins = Counter[Seat]()
        while True:
            winner = self._round()
            if winner and not winner.centre.props and not winner.cards_left:
                self._note(self.truth[-1]["t"], "game_over", seat=winner.seat)
                if self.house.handicap and not self.style.fouls:
                    self._point(self.now)
                wins[winner.seat] += 1
                if wins[winner.seat] > self.house.best_of / 2:
                    return
                self._begin_again()
                continue
            if winner and self._has_a_sequel(winner):
                self._settle_up(winner)
                return
            if self.now > seconds:
                return
            self._collect(winner)
            self._deal(unseen=False)

    def _begin_again(self) -> None:
        self._pause(8)
        self._collect(None)
        first, second = (player.lap for player in self.players)
        cards = first.props + second.props
        first.props, second.props = cards[: self._share], cards[self._share :]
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
                player.actor.wait(self._interruption())
                player.actor.carry(pack, heap, tilt, count)
        while self._do_chore(player, fill=False):
            pass

    def _interruption(self) -> float:
        """Seconds for which the deal stops before a card."""
        return 0

    def _shuffled(self, player: Player) -> Heap:
        """The pack that the player deals from."""
        cards = player.lap.props
        cards[:] = [cards[index] for index in self.rng.permutation(len(cards))]
        return player.lap

    def _round(self) -> Player | None:
        """The player who won it, or None if it stalled."""
        self._offences.clear()
        self._spit(OPENING_PAUSE)
        while True:
            able = [p for p in self.players if unturned(p) or fillable(p) or self._plays(p)]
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
                if self._has_forfeited(player.seat):
                    return self._lose(player, self.truth[-1]["t"])
                if not player.cards_left:
                    self._note(self.truth[-1]["t"], "round_over", seat=player.seat)
                    return player
            if "last_card" in self.style.only and (t := self._end_illegally(player)):
                return self._lose(player, t)
            if player.cards_left < FULL_ROW - 3:
                self._take_a_break()

    def _lose(self, player: Player, t: float) -> Player:
        self._note(t, "round_over", seat=self._rival_of(player).seat, waited=self.now - t)
        self._point(self.now)
        self._pause(3)
        return self._rival_of(player)

    def _end_illegally(self, player: Player) -> float | None:
        """Plays a last card that does not fit, and leaves it there. Returns when."""
        if player.cards_left != 1 or not self._plays(player) or not self._misfits(player):
            return None
        source, target = self._misfits(player)[0]
        landed = self._play(player, source, target)
        self._foul(landed, "wrong_rank", player.seat, card=str(target.top))
        self._note(landed, "forfeit", seat=player.seat)
        self._pause(13)
        return landed

    def _has_a_sequel(self, winner: Player) -> bool:
        """Whether what follows the round is the point of the game."""
        is_asked = self.house.slap == "both" or {"grab", "break"} & set(self.style.only)
        owes = self.house.penalty_cards and self._offences.total()
        return bool(is_asked or owes) and all(
            p.centre.props for p in (winner, self._rival_of(winner))
        )

    def _settle_up(self, winner: Player) -> None:
        """The slap, and the cards that each player then has."""
        ended, first = self.truth[-1]["t"], winner
        smaller = min((player.centre for player in self.players), key=lambda heap: len(heap.props))
        if self.house.slap == "both":
            first = self._slap(winner, smaller)
        elif "grab" in self.style.only:
            first = self._rival_of(winner)
            self._pause(1)
            self._note(self.now, "reminder", seat=first.seat, chore="wait_for_winner")
            first.actor.carry(smaller, first.lap, FACE_DOWN, len(smaller.props))
            self._pause(1.5)
        said = self.truth[-1]["t"]
        self._collect(first)
        owed = {
            p: self._offences[p.seat] - self._offences[self._rival_of(p).seat] for p in self.players
        }
        counts = {
            p.seat: len(p.lap.props) + self.house.penalty_cards * owed[p] for p in self.players
        }
        self._note(max(ended, said), "standing", of="cards", counts=counts)
        self._point(self.now)

    def _slap(self, winner: Player, pile: Heap) -> Player:
        """Both go for one pile. Returns who gets it."""
        is_dead_heat = "dead_heat" in self.style.only
        first = winner if is_dead_heat else self._rival_of(winner)
        at, lag = self.now + 0.6, 0 if is_dead_heat else self.rng.uniform(0.25, 0.4)
        first.actor.slap(pile, at, until=at + 1.6)
        self._rival_of(first).actor.slap(pile, at + lag, until=at + 1.4)
        self._note(at, "slap", seat=None if is_dead_heat else first.seat)
        return first

    def _rival_of(self, player: Player) -> Player:
        return self.players[player is self.players[0]]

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
        actor.wait(self._thinking_time(), until=target.settled_at)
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
        if "played_on" in self.style.only:
            fouls["played_on"] = partial(self._play_on, player, source, target)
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
        fits = self._fits(source, target)
        landed = player.actor.carry(source, target, tilt)
        self._note(landed, "play", seat=player.seat, **cards)
        if fits:
            self.reactions[player.seat].append(landed - stood_since)
        return landed

    def _misfits(self, player: Player) -> list[tuple[Heap, Heap]]:
        """Wrong plays that could not pass for a lost race."""
        free_at = player.actor.free_at
        return [
            p for p in self._pairs(player) if not self._fits(*p) and p[1].settled_at < free_at - 1
        ]

    def _wrong_rank(self, player: Player) -> bool:
        if not (wrong := self._misfits(player)):
            return False
        wrapping = [pair for pair in wrong if are_neighbours(pair[0].top, pair[1].top)]
        source, target = pick(self.rng, wrapping or wrong)
        landed = self._play(player, source, target)
        if wrapping:
            self._point(landed)
        self._foul(landed, "wrong_rank", player.seat, card=str(target.top))
        if self._has_forfeited(player.seat):
            return True
        if chance(self.rng, 0.5) or self.house.must_put_back:
            self._put_right(player, target, source)
        else:
            self._do_chore(player)
            self._illegal_at = player.actor.free_at
        return True

    def _play_on(self, player: Player, source: Heap, target: Heap) -> bool:
        """An illegal card, and then a fair one while it still lies there."""
        wrong = [(a, b) for a, b in self._misfits(player) if a is not source and b is not target]
        if not wrong:
            return False
        self._pause(0.3)
        self._foul(self._play(player, *wrong[0]), "wrong_rank", player.seat)
        self._pause(1.5)
        self._foul(landed := self._play(player, source, target), "played_on", player.seat)
        self._point(landed)
        self._put_right(player, target, source)
        self._put_right(player, *wrong[0][::-1])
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
        if self.house.extra_time and player is self.players[0]:
            self._point(still_since + DAWDLE)
        else:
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
        if any(map(unturned, self.players)) or not all(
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
        return [pair for pair in self._pairs(player) if self._fits(*pair)]

    def _fits(self, source: Heap, target: Heap) -> bool:
        wraps = {source.top.rank, target.top.rank} == {ACE, KING}
        return are_neighbours(source.top, target.top) and (self.house.wrap or not wraps)

    def _do_chore(self, player: Player, *, fill: bool = True) -> bool:
        if heap := unturned(player):
            player.actor.carry(heap, heap)
            return True
        if fill and (pair := fillable(player)):
            self.look_alikes.update(["layout_stack", "sixth_pile"])
            player.actor.carry(*pair)
            return True
        return False

    def _collect(self, winner: Player | None) -> None:
        """The winner slaps the smaller pile, and the other takes the rest."""
        self._pause(0.8)
        first = winner or min(self.players, key=lambda player: player.cards_left)
        takers = sorted(self.players, key=lambda player: player is not first)
        t, heaps = self.now, self._by_choice(first)
        for player, taken in zip(takers, heaps, strict=True):
            self._gather(player, [taken, *player.row, player.stock])
        self._note(t, "counts", cards={p.seat: len(p.lap.props) for p in self.players})

    def _by_choice(self, chooser: Player) -> list[Heap]:  # noqa: ARG002
        """The centre piles, with the one that is chosen first."""
        return sorted((player.centre for player in self.players), key=lambda heap: len(heap.props))

    def _gather(self, player: Player, heaps: Sequence[Heap]) -> None:
        for heap in heaps:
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


def unturned(player: Player) -> Heap | None:
    return next((heap for heap in player.row if heap.props and not heap.props[-1].face_up), None)


def fillable(player: Player) -> tuple[Heap, Heap] | None:
    tallest = max(player.row, key=lambda heap: len(heap.props))
    space = next((heap for heap in player.row if not heap.props), None)
    return (tallest, space) if space and len(tallest.props) > 1 else None
