"""Spit as people play it: with habits, and with no lull around a foul."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cardref.referee.cards import Card
from cardref.referee.table import Seat
from training.chance import Rng, pick
from training.simulator.actor import Actor
from training.simulator.game import Style
from training.simulator.habits import Habit
from training.simulator.spit import (
    DISPUTE_PAUSE,
    OPENING_PAUSE,
    PILES,
    Player,
    SpitGame,
    are_neighbours,
)
from training.simulator.stage import FACE_DOWN, Heap
from training.simulator.untidy_actor import RACE_MARGINS, RACE_SECONDS, UntidyActor
from training.simulator.untidy_game import UntidyGame, centre_heap, centre_spacing

NO_RACE = 1.5
"""Seconds after which a card that has been covered can no longer have been raced for."""
ALIKE_PILES = 3
"""The cards by which two heaps can differ, and no player tell which is the smaller."""


@dataclass(eq=False)
class UntidyPlayer(Player):
    actor: UntidyActor
    other_stock: Heap
    """Where the spit cards go when they are next laid down or picked up."""


class UntidySpit(UntidyGame, SpitGame):
    """A "Spit!" that is not waited for, and a card that loses a race, are `optional` events."""

    @staticmethod
    def _seat(rng: Rng, style: Style, seat: Seat, bearing: float) -> Player:
        habits = style.habits
        depth = rng.uniform(120, 135) + 18 * (Habit.HEAPS in habits)
        pitch = rng.uniform(74, 82) + 5 * (Habit.ARCS in habits)
        actor = UntidyActor(rng, bearing, depth, style)
        splay = 5 * (Habit.CASCADES in habits)
        spacing = centre_spacing(rng, style, tidy=108)
        centre = actor.heap(spacing / 2, 0, slip=rng.uniform(3, 6), twist=rng.uniform(5, 13))
        stock = on_table = actor.heap(spacing / 2 + 125, 0)
        if Habit.HOLDING in habits:
            stock = actor.hold(-3.4 * pitch, depth + 45)
        elif Habit.HAND_DOWN in habits or style.spit_cards == "held":
            stock = actor.heap(-120, 560)
        elif style.spit_cards == "row":
            stock = actor.row_heap(-3.3 * pitch)
        return UntidyPlayer(
            seat,
            actor,
            row=[actor.row_heap((n - 2) * pitch, splay=splay) for n in range(PILES)],
            beyond=actor.row_heap(3 * pitch),
            stock=stock,
            centre=centre_heap(rng, style, centre, spacing),
            lap=actor.heap(0, 620),
            other_stock=on_table,
        )

    def _deal(self, *, unseen: bool) -> None:
        if unseen:
            for player in self.players:
                cards, player.lap.props = player.lap.props, []
                for prop in cards:
                    player.lap.stack(self.rng, prop, FACE_DOWN)
        super()._deal(unseen=unseen and Habit.TABLE_DEAL not in self.style.habits)

    def _deal_row(self, player: Player, *, unseen: bool, one_too_many: bool = False) -> None:
        assert isinstance(player, UntidyPlayer)
        with player.actor.hurried():
            super()._deal_row(player, unseen=unseen, one_too_many=one_too_many)

    def _interruption(self) -> float:
        return self.rng.uniform(2, 6) if self._does(Habit.SLOW_DEAL, 0.06) else 0

    def _by_choice(self, chooser: Player) -> list[Heap]:
        smaller, bigger = heaps = super()._by_choice(chooser)
        look_alike = smaller.props and len(bigger.props) - len(smaller.props) <= ALIKE_PILES
        if look_alike and Habit.DRAGGING in self.style.habits:
            return [chooser.centre, self._rival_of(chooser).centre]
        return heaps

    def _gather(self, player: Player, heaps: Sequence[Heap]) -> None:
        assert isinstance(player, UntidyPlayer)
        if self._does(Habit.DRAGGING):
            gathered = player.actor.row_heap(self.rng.uniform(-40, 40))
            for heap in heaps:
                if heap.props and not heap.height:
                    player.actor.drag(heap, gathered)
            heaps = [gathered, player.stock]
        super()._gather(player, heaps)

    def _shuffled(self, player: Player) -> Heap:
        assert isinstance(player, UntidyPlayer)
        lap, actor = super()._shuffled(player), player.actor
        if actor.free_at:
            actor.restack(lap)
        if not lap.props or Habit.TABLE_DEAL not in self.style.habits:
            return lap
        pack = actor.heap(55, 10)
        actor.carry(lap, pack, FACE_DOWN, len(lap.props))
        for _ in range(self.rng.integers(1, 3)):
            actor.riffle(pack)
        return pack

    def _misdeal(self, player: Player) -> bool:
        # Before any play, nobody could say which game was misdealt.
        return bool(self.truth) and super()._misdeal(player)

    def _spit(self, pause: float) -> None:
        is_opening = pause == OPENING_PAUSE
        if self._does(Habit.QUICK_START) if is_opening else self._does(Habit.EAGER_FLIPS, 0.65):
            self._note(self._stuck_at, "spit", optional=True)
            self._pause(self.rng.uniform(0, 0.2) if is_opening else self.rng.uniform(0.3, 1.1))
        else:
            self._wait_for_the_call(pause)
        self.look_alikes["early_spit"] += 1
        self._flip(self.players)

    @property
    def _stuck_at(self) -> float:
        """The last card may be in the air still, when the hand that threw it is free."""
        return max(self.now, *(player.centre.shown_at for player in self.players))

    def _wait_for_the_call(self, pause: float) -> None:
        tops = {str(player.centre.top) for player in self.players if player.centre.props}
        fouls = [e["t"] for e in self.truth if e.get("rule") == "wrong_rank" and e["card"] in tops]
        self._pause(max([0, *(t + DISPUTE_PAUSE - self.now for t in fouls)]))
        # An onlooker's arm may hide a card until it is too late to call.
        is_hidden = Habit.THIRD_PERSON in self.style.habits and self._onlooker.free_at > self.now
        self._note(self._stuck_at, "spit", **({"optional": True} if is_hidden else {}))
        self._pause(pause + self._does(Habit.TALK, 0.2) * self.rng.uniform(2, 5))

    def _take_turn(self, player: Player, *, alone: bool) -> None:
        assert isinstance(player, UntidyPlayer)
        if self._does(Habit.TALK, 0.06):
            self._talk(player, alone=alone)
            return
        if player.stock.props and self._does(Habit.HAND_DOWN, 0.1):
            self.look_alikes["early_spit"] += 1
            player.actor.carry(player.stock, player.other_stock, FACE_DOWN, len(player.stock.props))
            player.stock, player.other_stock = player.other_stock, player.stock
        super()._take_turn(player, alone=alone)

    def _talk(self, player: Player, *, alone: bool) -> None:
        """A pause while a play exists: too short to be a foul, unless it is planted as one."""
        is_foul = self.style.fouls and "missed_play" in (self.style.only or ["missed_play"])
        if alone and is_foul and self._does(Habit.TALK, 0.4):
            self._dawdle(player)
            return
        self.look_alikes["missed_play"] += 1
        self._pause(max(0, self._still_since + self.rng.uniform(2, 3.4) - self.now))
        self._play_fairly(player, *pick(self.rng, self._plays(player)))

    @property
    def _still_since(self) -> float:
        heaps = [heap for p in self.players for heap in (*p.row, p.centre, p.stock)]
        return max(heap.settled_at for heap in heaps)

    def _play_fairly(self, player: Player, source: Heap, target: Heap) -> None:
        if player.cards_left == 1:  # the round ends with this card, so the rival's land first
            player.actor.wait(0, until=self.now - 0.2)
            self._play(player, source, target)
            return
        self._meddle(player.actor, target)
        if not self._fumble(player.actor, target, partial(self._play, player, source, target)):
            raced_for = target.top
            self._play(player, source, target)
            if self._does(Habit.RACES, 0.6):
                self._lose_race(self._rival_of(player), target, raced_for)

    def _lose_race(self, loser: Player, target: Heap, raced_for: Card) -> None:
        assert isinstance(loser, UntidyPlayer)
        source = next((heap for heap in loser.tops if are_neighbours(heap.top, raced_for)), None)
        landing = max(
            target.shown_at + self.rng.uniform(*RACE_MARGINS), loser.actor.free_at + RACE_SECONDS
        )
        if not source or landing > target.shown_at + 0.9:
            return
        self.look_alikes.update(["wrong_rank", "take_back"])
        cards = {"card": str(source.top), "onto": str(target.top)}
        self._note(landing, "play", seat=loser.seat, **cards, optional=True)
        loser.actor.race(source, target, landing)
        loser.actor.wait(self.rng.uniform(0.1, 0.7))
        loser.actor.carry(target, source)

    def _linger(self, actor: Actor, seconds: float) -> None:
        """The rival plays on meanwhile."""
        actor.wait(seconds * self.rng.uniform(0.5, 1))

    def _misfits(self, player: Player) -> list[tuple[Heap, Heap]]:
        def could_be_a_race(source: Heap, target: Heap) -> bool:
            is_fresh = target.shown_at > player.actor.free_at - NO_RACE
            return is_fresh and any(are_neighbours(source.top, p.card) for p in target.props[-3:])

        return [
            (source, target)
            for source, target in self._pairs(player)
            if not are_neighbours(source.top, target.top) and not could_be_a_race(source, target)
        ]

    def _early_spit(self, player: Player) -> bool:
        # If both had a play, the foul would be either's.
        return not self._plays(self._rival_of(player)) and super()._early_spit(player)

    def _two_hands(self, player: Player) -> bool:
        if Habit.HOLDING in self.style.habits:
            return False
        player.actor.wait(0, until=max(each.centre.settled_at for each in self.players))
        return super()._two_hands(player)
