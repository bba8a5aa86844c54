"""Spite and Malice as people play it: with habits."""

from dataclasses import dataclass, replace
from functools import partial

from cardref.referee.table import Seat
from training.chance import Rng, pick
from training.simulator.actor import Actor
from training.simulator.game import Style
from training.simulator.habits import Habit
from training.simulator.spite_and_malice import HAND, ROW_DEPTHS, Player, SpiteAndMaliceGame
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap, Prop
from training.simulator.untidy_actor import UntidyActor
from training.simulator.untidy_game import UntidyGame, centre_heap, centre_spacing


@dataclass(eq=False)
class UntidyPlayer(Player):
    laid_down: Heap
    """Where the hand may lie between turns."""


class UntidySpiteAndMalice(UntidyGame, SpiteAndMaliceGame):
    @staticmethod
    def _seat(rng: Rng, style: Style, seat: Seat, bearing: float, depth: float) -> Player:
        habits = style.habits
        has_neighbours = depth >= ROW_DEPTHS[3]
        actor = UntidyActor(rng, bearing, depth, style)
        pitch = rng.uniform(74, 80) + 4 * (Habit.ARCS in habits)
        splay = rng.uniform(15, 22) if Habit.CASCADES in habits else style.splay_mm
        *sides, beyond = (
            actor.row_heap((n - 0.9) * pitch, splay=splay, slip=2, twist=3) for n in range(5)
        )
        if Habit.HOLDING in habits:
            hand = actor.hold(-290, depth + 80, fan=10, tilt=pick(rng, [FACE_UP, FACE_DOWN]))
        else:
            hand = actor.heap(0, depth + 480)
        laid_down = (
            actor.heap(-190, depth + 150) if has_neighbours else actor.heap(-295, depth - 30)
        )
        payoff = actor.row_heap(-2.1 * pitch)
        return UntidyPlayer(seat, actor, payoff, sides, beyond, hand, replace(laid_down, fan=7))

    def _set_out(self, payoff: int) -> None:
        rng, dealer = self.rng, self.actors[0]
        spacing = min(centre_spacing(rng, self.style, tidy=80), 105)
        *self.centres, self._fourth = (
            centre_heap(rng, self.style, dealer.heap(20 + n * spacing, 0, slip=3, twist=6), spacing)
            for n in (-1, 0, 1, 2)
        )
        self.stock = dealer.heap(-spacing - 90, 0)
        if Habit.TABLE_DEAL in self.style.habits:
            self._deal_on_the_table(payoff)
        else:
            super()._set_out(payoff)

    def _deal_on_the_table(self, payoff: int) -> None:
        for prop in self.props:
            self.stock.stack(self.rng, prop, FACE_DOWN)
        dealer = self.actors[0]
        assert isinstance(dealer, UntidyActor)
        dealer.wait(0.5)
        dealer.riffle(self.stock)
        for player in self.players:
            player.actor.carry(self.stock, player.payoff, FACE_DOWN, payoff)
        for player in self.players:
            player.actor.carry(self.stock, player.hand, FACE_DOWN, HAND)
            player.actor.carry(player.payoff, player.payoff)

    def _wait_to_begin(self) -> None:
        self._pause(0 if Habit.QUICK_START in self.style.habits else 3)

    def _turn(self, player: Player, *, under_way: bool) -> bool:
        assert isinstance(player, UntidyPlayer)
        actor, laid_down = player.actor, player.laid_down
        if under_way and self._does(Habit.TALK, 0.12):
            self._pause(self.rng.uniform(3, 8))
        if laid_down.props:
            actor.carry(laid_down, player.hand, FACE_DOWN, len(laid_down.props))
        goes_on = super()._turn(player, under_way=under_way)
        if goes_on and player.hand.props and self._does(Habit.HAND_DOWN, 0.45):
            self.look_alikes["fifth_side"] += 1
            tilt = pick(self.rng, [FACE_UP, FACE_DOWN])
            actor.carry(player.hand, laid_down, tilt, len(player.hand.props))
        return goes_on

    def _play_fairly(self, player: Player, source: Heap, prop: Prop, target: Heap) -> float:
        self._meddle(player.actor, target)
        play = partial(self._note_play, player, source, prop, target)
        may_win = len(source.props) == 1 and source is not player.hand
        if may_win or not self._fumble(player.actor, target, play):
            play()
        return float(self.truth[-1]["t"])

    def _linger(self, actor: Actor, seconds: float) -> None:
        super()._linger(actor, seconds * self.rng.uniform(0.45, 1))
