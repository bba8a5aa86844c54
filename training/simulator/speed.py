"""Two players play Speed, with planted fouls and whatever habits they are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cardref.referee.table import Seat
from training.chance import Rng, chance, pick
from training.simulator.game import PUT_BACK_PAUSE, Style
from training.simulator.habits import Habit
from training.simulator.spit import are_neighbours
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap, Prop
from training.simulator.untidy_actor import RACE_MARGINS, RACE_SECONDS, UntidyActor
from training.simulator.untidy_game import UntidyGame, centre_heap, centre_spacing

HAND, DRAW_PILE, SIDE_PILE = 5, 15, 5
NO_RACE = 1.5
"""Seconds after which a card that has been covered can no longer have been raced for."""
MOST_SHUFFLES = 4


@dataclass(eq=False)
class Player:
    seat: Seat
    actor: UntidyActor
    hand: Heap
    draw_pile: Heap
    side_pile: Heap
    centre: Heap

    @property
    def cards_left(self) -> int:
        return len(self.hand.props) + len(self.draw_pile.props)


class SpeedGame(UntidyGame):
    name = "speed"

    def __init__(self, rng: Rng, style: Style, seats: Sequence[Seat]) -> None:
        spacing = centre_spacing(rng, style, tidy=rng.uniform(85, 110))
        bearings = zip(seats, (0, 180), strict=True)
        self.players = [_seated(rng, style, *pair, spacing) for pair in bearings]
        super().__init__(rng, style, {p.seat: p.actor for p in self.players}, decks=1)
        self.rules, cards = self.house.settings(seats[0]), list(self.props)
        for player in self.players:
            sizes = {player.hand: HAND, player.draw_pile: DRAW_PILE, player.side_pile: SIDE_PILE}
            for heap, size in {**sizes, player.centre: 1}.items():
                for _ in range(size):
                    heap.stack(rng, cards.pop(), FACE_DOWN)
        self._shuffles = 0

    @property
    def piles(self) -> list[Heap]:
        return [heap for p in self.players for heap in (p.draw_pile, p.side_pile, p.centre)]

    def play(self, seconds: float) -> None:  # noqa: ARG002 - one game is short
        self._pause(self.rng.uniform(2, 4))
        for player in self.players:
            player.actor.wait(self.rng.uniform(0, 0.2))
            player.actor.carry(player.centre, player.centre)
        self._pause(0.2 if Habit.QUICK_START in self.style.habits else 1)
        while self._shuffles <= MOST_SHUFFLES:
            able = [player for player in self.players if self._plays(player)]
            if not able and not any(map(self._draw, self.players)):
                self._flip()
            if not able:
                continue
            player = min(able, key=lambda player: player.actor.free_at)
            self._take_turn(player)
            if not player.cards_left:
                self._note(self.truth[-1]["t"], "game_over", seat=player.seat)
                self._pause(3)
                return
            if chance(self.rng, 0.6):
                self._draw(player)

    def _take_turn(self, player: Player) -> None:
        prop, target = pick(self.rng, self._plays(player))
        player.actor.wait(self._thinking_time(), until=target.settled_at)
        if self._does(Habit.TALK, 0.04):
            self._pause(self.rng.uniform(2, 6))
        if player.cards_left == 1:  # the game ends with this card, so the rival's land first
            player.actor.wait(0, until=self.now - 0.2)
            self._play(player, prop, target)
            return
        fouls = {
            "wrong_rank": partial(self._wrong_rank, player),
            "take_back": partial(self._take_back, player, prop, target),
        }
        if self._plant(fouls):
            return
        if self.style.habits and chance(self.rng, self.style.feints):
            self.look_alikes.update(["take_back", "wrong_rank"])
            player.actor.feint(_with_on_top(player.hand, pick(self.rng, player.hand.props)), target)
        self._meddle(player.actor, target)
        raced_for = target.props[-1]
        if not self._fumble(player.actor, target, partial(self._play, player, prop, target)):
            self._play(player, prop, target)
            if self._does(Habit.RACES, 0.4):
                self._lose_race(self.players[player is self.players[0]], target, raced_for)

    def _play(self, player: Player, prop: Prop, target: Heap, tilt: float = FACE_UP) -> float:
        cards = {"card": str(prop.card), "onto": str(target.top)}
        landed = player.actor.carry(_with_on_top(player.hand, prop), target, tilt)
        self._note(landed, "play", seat=player.seat, **cards)
        return landed

    def _wrong_rank(self, player: Player) -> bool:
        long_ago = player.actor.free_at - NO_RACE
        wrong = [
            (prop, centre)
            for prop, centre in self._pairs(player)
            if not any(
                are_neighbours(prop.card, under.card)
                for under in centre.props[-1 if centre.shown_at < long_ago else -3 :]
            )
        ]
        if not wrong:
            return False
        prop, target = pick(self.rng, wrong)
        self._foul(self._play(player, prop, target), "wrong_rank", player.seat, card=str(prop.card))
        if chance(self.rng, 0.7):
            player.actor.wait(PUT_BACK_PAUSE * self.rng.uniform(0.6, 1))
            player.actor.carry(target, player.hand, FACE_DOWN)
        return True

    def _take_back(self, player: Player, prop: Prop, target: Heap) -> bool:
        self._play(player, prop, target)
        self._pause(1.2)
        self._foul(player.actor.carry(target, player.hand, FACE_DOWN), "take_back", player.seat)
        self._pause(1)
        return True

    def _lose_race(self, loser: Player, target: Heap, raced_for: Prop) -> None:
        prop = next((p for p in loser.hand.props if are_neighbours(p.card, raced_for.card)), None)
        landing = max(
            target.shown_at + self.rng.uniform(*RACE_MARGINS), loser.actor.free_at + RACE_SECONDS
        )
        if not prop or landing > target.shown_at + 0.9 or are_neighbours(prop.card, target.top):
            return
        self.look_alikes.update(["wrong_rank", "take_back"])
        cards = {"card": str(prop.card), "onto": str(target.top)}
        self._note(landing, "play", seat=loser.seat, **cards, optional=True)
        loser.actor.race(_with_on_top(loser.hand, prop), target, landing)
        loser.actor.wait(self.rng.uniform(0.1, 0.7))
        loser.actor.carry(target, loser.hand, FACE_DOWN)

    def _draw(self, player: Player) -> bool:
        cards = min(HAND - len(player.hand.props), len(player.draw_pile.props))
        if cards > 0:
            player.actor.carry(player.draw_pile, player.hand, FACE_DOWN, cards)
        return cards > 0

    def _flip(self) -> None:
        self.look_alikes["wrong_rank"] += 1
        self._pause(self.rng.uniform(0.6, 2.5))
        if not all(player.side_pile.props for player in self.players):
            self.shuffle_the_centre()
        for player in self.players:
            player.actor.wait(self.rng.uniform(0, 0.3))
            player.actor.carry(player.side_pile, player.centre)
        self._pause(0.3)

    def shuffle_the_centre(self) -> None:
        self._shuffles += 1
        dealer = self.players[0].actor
        lap = dealer.heap(0, 620)
        for heap in (heap for p in self.players for heap in (p.centre, p.side_pile) if heap.props):
            dealer.carry(heap, lap, FACE_DOWN, len(heap.props))
        lap.props[:] = [lap.props[index] for index in self.rng.permutation(len(lap.props))]
        dealer.wait(2)
        dealer.restack(lap)
        for player, cards in zip(self.players, (len(lap.props) // 2,) * 2, strict=True):
            dealer.carry(lap, player.side_pile, FACE_DOWN, cards)
        self._pause(1)

    def _pairs(self, player: Player) -> list[tuple[Prop, Heap]]:
        return [(prop, each.centre) for prop in player.hand.props for each in self.players]

    def _plays(self, player: Player) -> list[tuple[Prop, Heap]]:
        return [(p, heap) for p, heap in self._pairs(player) if are_neighbours(p.card, heap.top)]


def _seated(rng: Rng, style: Style, seat: Seat, bearing: float, spacing: float) -> Player:
    actor = UntidyActor(rng, bearing, rng.uniform(150, 190), style)
    if Habit.HOLDING in style.habits:
        hand = actor.hold(-190, 250, fan=10, tilt=pick(rng, [FACE_UP, FACE_DOWN]))
    else:
        hand = actor.heap(0, 480)
    centre = actor.heap(spacing / 2, 0, slip=rng.uniform(3, 6), twist=rng.uniform(5, 13))
    return Player(
        seat,
        actor,
        hand,
        draw_pile=actor.heap(rng.uniform(-60, 150), rng.uniform(125, 175)),
        side_pile=actor.heap(spacing / 2 + rng.uniform(85, 125), 0),
        centre=centre_heap(rng, style, centre, spacing),
    )


def _with_on_top(hand: Heap, prop: Prop) -> Heap:
    hand.props.remove(prop)
    hand.props.append(prop)
    return hand
