"""Two beginners at Speed."""

from functools import partial

from cardref.events import Hint
from cardref.referee import Seat
from training.chance import chance, pick
from training.simulator.beginners.listening import (
    Beginners,
    Doing,
    Option,
    Slip,
    carry,
    gather,
    rank_of,
)
from training.simulator.speed import DRAW_PILE, HAND, SIDE_PILE, Player, SpeedGame
from training.simulator.spit import are_neighbours
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap


class SpeedBeginners(Beginners):
    game: SpeedGame

    def __init__(self, game: SpeedGame) -> None:
        super().__init__(game)
        self._players = {player.seat: player for player in game.players}
        self._pack = game.actors[0].heap(0, 620)
        gather(game, [*game.piles, *(player.hand for player in game.players)], self._pack)

    def _deal(self) -> Doing:
        first, second = (self.game.players[n] for n in self._rng.permutation(2))
        yield from self._told("speed.deal_1")
        for player in (first, second):
            self._lay(player, player.hand, HAND)
        self._lay(first, first.draw_pile, DRAW_PILE)
        draw_pile = partial(self._lay, second, second.draw_pile, DRAW_PILE)
        yield from self._mend([Slip("speed.two_draw_piles", None, draw_pile)])

        yield from self._told("speed.deal_2")
        self._lay(first, first.side_pile, SIDE_PILE)
        self._lay(first, first.centre, 1)
        self._lay(second, second.side_pile, SIDE_PILE)
        if chance(self._rng, 0.5):
            slip = Slip("speed.line", None, partial(self._lay, second, second.centre, 1))
        else:
            second.actor.carry(self._pack, second.centre, FACE_UP)
            slip = Slip("speed.face_down", None, partial(_turn, second, second.centre, FACE_DOWN))
        yield from self._mend([slip])

        yield from self._told("speed.deal_3")
        yield from self._pause(15)
        _turn(first, first.centre, FACE_UP)
        other = partial(_turn, second, second.centre, FACE_UP)
        yield from self._mend([Slip("speed.other_card", None, other)])

    def _lay(self, player: Player, heap: Heap, cards: int) -> None:
        player.actor.wait(self._rng.uniform(0.3, 1.5), until=self.game.now)
        player.actor.carry(self._pack, heap, FACE_DOWN, cards)

    def _play(self) -> Doing:
        players = self.game.players
        yield from self._pause(3)
        while all(player.cards_left for player in players):
            able = [player for player in players if self._options(player.seat)]
            if not able:
                yield from self._get_unstuck()
            for player in able:
                yield from self._wake(player.seat)
            if awake := [player for player in able if player.seat not in self._stalled]:
                yield from self._move(pick(self._rng, awake))
            yield
        self.winner = min(players, key=lambda player: player.cards_left).seat

    def _move(self, player: Player) -> Doing:
        yield from self._pause(self._rng.uniform(0.3, 1.5))
        right = self._options(player.seat)
        wrong = [
            each for each in self._pairs(player) if each not in right and player.cards_left > 1
        ]
        yield from self._maybe_err(player.seat, player.actor, wrong)
        carry(player.actor, pick(self._rng, right))
        if chance(self._rng, 0.6):
            _draw(player)
        self._maybe_stall(player.seat)

    def _get_unstuck(self) -> Doing:
        """They forget to draw, and do not know what to do when neither can play."""
        players, self.did["stalls"] = self.game.players, self.did["stalls"] + 1
        self._heard.clear()
        yield from self._told("speed.stuck", "speed.shuffle")
        self._stalled.clear()
        for player in players:
            _draw(player)
        if any(self._options(player.seat) for player in players):
            return
        yield from self._pause(2)
        if not all(player.side_pile.props for player in players):
            self.game.shuffle_the_centre()
        for player in players:
            player.actor.wait(self._rng.uniform(0, 0.4))
            player.actor.carry(player.side_pile, player.centre)
        yield from self._pause(1)

    def _options(self, seat: Seat) -> list[Option]:
        pairs = self._pairs(self._players[seat])
        return [each for each in pairs if are_neighbours(each.prop.card, each.target.top)]

    def _pairs(self, player: Player) -> list[Option]:
        centres = [each.centre for each in self.game.players if each.centre.props]
        return [Option(player.hand, prop, at) for prop in player.hand.props for at in centres]

    def _face_up(self, seat: Seat) -> list[Heap]:  # noqa: ARG002
        return []

    def _is_true(self, hint: Hint) -> bool:
        tops = [rank_of(each.centre.props[-1]) for each in self.game.players if each.centre.props]
        fitting = {(top + step - 1) % 13 + 1 for top in tops for step in (-1, 1)}
        return set(hint.ranks) <= fitting and super()._is_true(hint)


def _turn(player: Player, heap: Heap, tilt: float) -> None:
    player.actor.carry(heap, heap, tilt)


def _draw(player: Player) -> None:
    if cards := min(HAND - len(player.hand.props), len(player.draw_pile.props)):
        player.actor.carry(player.draw_pile, player.hand, FACE_DOWN, cards)
