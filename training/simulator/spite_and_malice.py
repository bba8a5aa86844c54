"""Two to six players play Spite and Malice, with planted fouls."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from cardref.referee.table import Seat
from training.chance import Rng, chance, pick
from training.simulator.actor import Actor
from training.simulator.game import PUT_BACK_PAUSE, SimulatedGame, Style
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap, Prop

HAND, KING = 5, 13
ROW_DEPTHS = {2: 140, 3: 285, 4: 285, 5: 375, 6: 440}
"""Millimetres from the middle, at which neighbours' rows clear each other."""


@dataclass(eq=False)
class Player:
    seat: Seat
    actor: Actor
    payoff: Heap
    sides: list[Heap]
    beyond: Heap
    """Where a fifth side stack goes."""
    hand: Heap

    @property
    def stacks(self) -> list[Heap]:
        return [heap for heap in self.sides if heap.props]


class SpiteAndMaliceGame(SimulatedGame):
    name = "spite-and-malice"

    def __init__(
        self,
        rng: Rng,
        style: Style,
        bearings: Mapping[Seat, float],
        *,
        payoff: int = 20,
        partners: bool = False,
    ) -> None:
        """`bearings` are in the order of play."""
        depth = ROW_DEPTHS[len(bearings)] + rng.uniform(0, 15)
        self.players = [
            self._seat(rng, style, seat, bearing, depth) for seat, bearing in bearings.items()
        ]
        house, actors = style.house, {p.seat: p.actor for p in self.players}
        super().__init__(rng, style, actors, house.decks or len(bearings))
        self.rules = {"payoff": payoff, "partners": partners} | house.settings(self.players[0].seat)
        for player in self.players:
            del player.sides[house.side_stacks :]
        first = self.actors[0]
        self.stock, self.finished = first.heap(-150, 0), first.heap(0, 1200)
        *self.centres, self._fourth = (
            first.heap(x, 0, slip=3, twist=6) for x in range(-62, 80 * house.centre_stacks - 61, 80)
        )
        self._partners, self._payoff, self._winner = partners, payoff, list[Player]()
        self._set_out(payoff)

    @property
    def piles(self) -> list[Heap]:
        rows = [heap for p in self.players for heap in (p.payoff, *p.sides, p.beyond)]
        return [*rows, *self.centres, self._fourth, self.stock]

    def _set_out(self, payoff: int) -> None:
        rng, cards = self.rng, list(self.props)
        for player in self.players:
            for left in reversed(range(payoff - self.house.handicap * (player is self.players[0]))):
                player.payoff.stack(rng, cards.pop(), FACE_DOWN if left else FACE_UP)
            for _ in range(self.house.hand_size):
                player.hand.stack(rng, cards.pop(), FACE_DOWN)
        for prop in cards:
            self.stock.stack(rng, prop, FACE_DOWN)

    def play(self, seconds: float) -> None:
        self._play_a_game(seconds)
        for played in range(1, self.house.best_of + 1):
            if len(self._winner) < played or self.house.best_of == 1:
                return
            if self._winner.count(self._winner[-1]) > self.house.best_of / 2:
                self._note(self.truth[-1]["t"], "match_over", seats=[self._winner[-1].seat])
                if played == self.house.best_of:
                    self._point(self.now)
                return
            self._deal_again()
            self._play_a_game(seconds)

    def _play_a_game(self, seconds: float) -> None:
        self._wait_to_begin()
        for number, player in enumerate(cycle(self.players)):
            if self.now > seconds or not self._turn(player, under_way=number >= len(self.players)):
                return
            if number == 2 * len(self.players) and self.house.hand_size != HAND:
                self._point(self.now)
            if len(player.payoff.props) < self._payoff:
                self._take_a_break()

    def _deal_again(self) -> None:
        self._pause(5)
        dealer, pack = self.actors[0], self.finished
        for heap in (*self.piles, *(player.hand for player in self.players)):
            if heap.props:
                dealer.carry(heap, pack, FACE_DOWN, len(heap.props))
        self.rng.shuffle(pack.props)
        self._pause(1)
        dealer.carry(pack, self.stock, FACE_DOWN, len(pack.props))
        for player in self.players:
            self._pause(0)
            player.actor.carry(self.stock, player.payoff, FACE_DOWN, self._payoff)
            player.actor.carry(self.stock, player.hand, FACE_DOWN, self.house.hand_size)
        for player in self.players:
            player.actor.carry(player.payoff, player.payoff)

    def _wait_to_begin(self) -> None:
        self._pause(3)

    def _turn(self, player: Player, *, under_way: bool) -> bool:
        """Returns whether the game goes on."""
        forgot = under_way and self._plant({"no_draw": partial(self._no_draw, player)})
        if forgot and self._has_won(player):
            return False
        if not self._draw(player):
            return False
        while True:
            self._pause(self.rng.uniform(0.3, 0.9) * self.style.pace)
            if under_way and self._plant(self._fouls(player)):
                if self._has_forfeited(player.seat):
                    return False
                continue
            if not (plays := self._plays(player)):
                break
            if under_way and self._plant({"missed_play": partial(self._missed_play, player)}):
                return True
            if player.stacks and chance(self.rng, self.style.feints):
                self.look_alikes.update(["wrong_rank", "side_to_side"])
                player.actor.feint(
                    pick(self.rng, player.stacks), pick(self.rng, self.centres + player.sides)
                )
            self._play(player, *plays[0])
            if self._has_won(player) or (not player.hand.props and not self._draw(player)):
                return False
        self.look_alikes.update(["missed_play", "out_of_turn", "payoff_to_side"])
        self._end_turn(player)
        return True

    def _end_turn(self, player: Player) -> None:
        """Where side stacks must go down, a hand may hold no discard."""
        if self.house.side_order == "any":
            self._discard(player, max(player.hand.props, key=_rank))
            return
        for prop in sorted(player.hand.props, key=_rank, reverse=True):
            for heap in (*player.stacks, *player.sides):
                if not heap.props or _rank(prop) <= _rank(heap.props[-1]):
                    self._discard(player, prop, heap)
                    return

    def _draw(self, player: Player) -> bool:
        while wanted := self.house.hand_size - len(player.hand.props):
            self.look_alikes["no_draw"] += 1
            if not self.stock.props and not self.finished.props:
                self._note(self.now, "game_over", seat=None)
                self._pause(4)
                return False
            if not self.stock.props:
                self.rng.shuffle(self.finished.props)
                player.actor.carry(self.finished, self.stock, FACE_DOWN, len(self.finished.props))
            player.actor.carry(
                self.stock, player.hand, FACE_DOWN, min(wanted, len(self.stock.props))
            )
        return True

    def _side_of(self, player: Player) -> list[Player]:
        partner = self.players[(self.players.index(player) + 2) % len(self.players)]
        return [player, partner] if self._partners else [player]

    def _plays(self, player: Player) -> list[tuple[Heap, Prop, Heap]]:
        heaps = [*(each.payoff for each in self._side_of(player)), *player.sides]
        cards = [(heap, heap.props[-1]) for heap in heaps if heap.props]
        cards += [(player.hand, prop) for prop in player.hand.props]
        return [
            (*card, centre)
            for card in cards
            for centre in self.centres
            if _rank(card[1]) in {len(centre.props) + 1, *self.house.wild}
        ]

    def _carry(
        self, player: Player, source: Heap, prop: Prop, target: Heap, tilt: float = FACE_UP
    ) -> float:
        source.props.remove(prop)
        source.props.append(prop)
        return player.actor.carry(source, target, tilt)

    def _play(self, player: Player, source: Heap, prop: Prop, target: Heap) -> float:
        landed = self._play_fairly(player, source, prop, target)
        if source.props and source is not player.hand and not source.props[-1].face_up:
            self.look_alikes["side_to_payoff"] += 1
            player.actor.carry(source, source)
        self.look_alikes["other_players_pile"] += (
            source is self._side_of(player)[-1].payoff and self._partners
        )
        self.look_alikes["fourth_centre"] += _rank(prop) == 1 and all(c.props for c in self.centres)
        if _rank(prop) != len(target.props) > 1 or target in self.centres[3:]:
            self._point(landed + 2)  # a wild card, or one stack more
        if len(target.props) == KING:
            self._pause(0.8)
            player.actor.carry(target, self.finished, FACE_DOWN, KING)
        return landed

    def _play_fairly(self, player: Player, source: Heap, prop: Prop, target: Heap) -> float:
        return self._note_play(player, source, prop, target)

    def _note_play(
        self, player: Player, source: Heap, prop: Prop, target: Heap, tilt: float = FACE_UP
    ) -> float:
        onto = str(target.top) if target.props else None
        landed = self._carry(player, source, prop, target, tilt)
        self._note(landed, "play", seat=player.seat, card=str(prop.card), onto=onto)
        return landed

    def _discard(self, player: Player, prop: Prop, target: Heap | None = None) -> float:
        self.look_alikes["fifth_side"] += not target and len(player.stacks) == len(player.sides)
        target = target or min(
            player.sides,
            key=lambda heap: (_rank(heap.props[-1]) - _rank(prop)) % KING if heap.props else 1.5,
        )
        landed = self._carry(player, player.hand, prop, target)
        self._note(landed, "discard", seat=player.seat, card=str(prop.card))
        self._pause(0.6)
        return landed

    def _has_won(self, player: Player) -> bool:
        if any(each.payoff.props for each in self._side_of(player)):
            return False
        t = max(event["t"] for event in self.truth if event["type"] in {"play", "foul"})
        self._note(t, "game_over", seat=player.seat)
        self._winner.append(player)
        if self._is_after_a_break or self.house.scoring != "none":
            left = {each.seat: len(each.payoff.props) for each in self.players}
            self._note(t, "standing", of="payoff", counts=left)
            self._point(t)
        if self.house.scoring != "none":
            points = sum(left.values()) + 5 * (self.house.scoring == "cards-plus-five")
            self._note(
                t, "standing", of="points", counts={s: points * (s is player.seat) for s in left}
            )
        return True

    def _fouls(self, player: Player) -> dict[str, partial[bool]]:
        rng, stacks = self.rng, player.stacks
        rival = self.players[self.players.index(player) - 1]
        payoff = [player.payoff] if len(player.payoff.props) > 1 else []
        first = rng.integers(len(stacks) or 1)
        one, others = stacks[first : first + 1], stacks[:first] + stacks[first + 1 :]
        by_house = {
            "side_order": partial(self._side_order, player),
            "played_on": partial(self._play_on, player),
        }
        return {rule: foul for rule, foul in by_house.items() if rule in self.style.only} | {
            "wrong_rank": partial(self._wrong_rank, player),
            "side_to_side": partial(self._misplace, player, "side_to_side", one, others),
            "side_to_payoff": partial(self._misplace, player, "side_to_payoff", one, payoff),
            "payoff_to_side": partial(
                self._misplace, player, "payoff_to_side", payoff, player.sides
            ),
            "fourth_centre": partial(self._fourth_centre, player),
            "fifth_side": partial(self._fifth_side, player),
            "other_players_pile": partial(self._borrow, player, rival),
            "out_of_turn": partial(self._jump_in, rival),
        }

    def _put_right(
        self, player: Player, landed: float, rule: str, source: Heap, home: Heap
    ) -> bool:
        self._foul(landed, rule, player.seat, card=str(source.top))
        self._linger(player.actor, PUT_BACK_PAUSE)
        if self._has_forfeited(player.seat):
            rival = self.players[self.players.index(player) - 1]
            self._note(landed, "game_over", seat=rival.seat)
            self._point(landed)
            return True
        player.actor.carry(source, home, FACE_DOWN if home is player.hand else FACE_UP)
        self._pause(0.5)
        if self.house.penalty_cards:
            player.actor.tuck(self.stock, player.payoff, self.house.penalty_cards)
            self._point(self.now + 4)
        elif rule in {"side_order", "played_on"} or self.house.side_stacks < 4:
            self._point(landed)
        return True

    def _side_order(self, player: Player) -> bool:
        prop = max(player.hand.props, key=_rank)
        lower = [heap for heap in player.stacks if _rank(heap.props[-1]) < _rank(prop)]
        if not lower or self._plays(player):
            return False
        landed = self._discard(player, prop, lower[0])
        return self._put_right(player, landed, "side_order", lower[0], player.hand)

    def _play_on(self, player: Player) -> bool:
        """An illegal card, and then a discard while it still lies there."""
        centre, hand = self.centres[0], player.hand
        if not centre.props or len(hand.props) < 3 or self._plays(player):
            return False
        self._foul(self._note_play(player, hand, hand.props[-1], centre), "wrong_rank", player.seat)
        self._pause(1.5)
        landed = self._discard(player, hand.props[-1], player.sides[0])
        self._put_right(player, landed, "played_on", player.sides[0], hand)
        player.actor.carry(centre, hand, FACE_DOWN)
        return True

    def _misplace(
        self, player: Player, rule: str, sources: list[Heap], targets: list[Heap]
    ) -> bool:
        if not sources or not targets:
            return False
        source, target = sources[0], pick(self.rng, targets)
        if target.props and target.top == source.top:
            return False
        return self._put_right(player, player.actor.carry(source, target), rule, target, source)

    def _wrong_rank(self, player: Player) -> bool:
        source, target = pick(self.rng, [player.hand, *player.stacks]), pick(self.rng, self.centres)
        prop = source.props[-1]
        if not target.props or _rank(prop) - len(target.props) in {-1, 0, 1}:
            return False
        return self._put_right(
            player, self._note_play(player, source, prop, target), "wrong_rank", target, source
        )

    def _fourth_centre(self, player: Player) -> bool:
        ace = next((prop for prop in player.hand.props if _rank(prop) == 1), None)
        if not ace or not all(centre.props for centre in self.centres):
            return False
        landed = self._note_play(player, player.hand, ace, self._fourth)
        return self._put_right(player, landed, "fourth_centre", self._fourth, player.hand)

    def _fifth_side(self, player: Player) -> bool:
        if len(player.stacks) < len(player.sides) or self._plays(player) or len(self.players) > 2:
            return False
        landed = self._discard(player, player.hand.props[-1], player.beyond)
        return self._put_right(player, landed, "fifth_side", player.beyond, player.hand)

    def _borrow(self, player: Player, rival: Player) -> bool:
        for source, prop, target in self._plays(rival):
            if source in rival.sides and _rank(prop) < KING:
                landed = self._note_play(player, source, prop, target)
                return self._put_right(player, landed, "other_players_pile", target, source)
        return False

    def _jump_in(self, rival: Player) -> bool:
        last = next(event for event in reversed(self.truth) if event["type"] in {"foul", "discard"})
        for source, prop, target in self._plays(rival) if last["type"] == "discard" else ():
            if source in (rival.hand, *rival.sides) and _rank(prop) < KING:
                landed = self._note_play(rival, source, prop, target)
                return self._put_right(rival, landed, "out_of_turn", target, source)
        return False

    def _missed_play(self, player: Player) -> bool:
        source, prop, _ = self._plays(player)[0]
        if source not in (player.payoff, player.hand, *player.sides):
            return False
        card = prop if source is player.hand else player.hand.props[-1]
        is_free = self.house.must_play != "always" and all(
            _rank(p) > 2 for _, p, _ in self._plays(player)
        )
        landed = self._discard(player, card)
        if is_free:
            self._point(landed + 1)
        else:
            self._foul(landed, "missed_play", player.seat, card=str(card.card))
        self._pause(1.5)
        return True

    def _no_draw(self, player: Player) -> bool:
        if not (plays := self._plays(player)):
            return False
        self._pause(0.5)
        self._foul(self._play(player, *plays[0]), "no_draw", player.seat)
        self._pause(1.5)
        return True

    @staticmethod
    def _seat(rng: Rng, style: Style, seat: Seat, bearing: float, depth: float) -> Player:
        actor, pitch = Actor(rng, bearing, depth, style.pace), rng.uniform(72, 78)
        *sides, beyond = (
            actor.heap((n - 0.9) * pitch, depth, splay=style.splay_mm, slip=2, twist=3)
            for n in range(5)
        )
        return Player(
            seat, actor, actor.heap(-2.1 * pitch, depth), sides, beyond, actor.heap(0, depth + 340)
        )


def _rank(prop: Prop) -> int:
    return prop.card.rank or 0
