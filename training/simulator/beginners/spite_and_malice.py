"""Two beginners at Spite and Malice."""

from collections.abc import Generator
from functools import partial
from itertools import cycle

from cardref.events import Hint
from cardref.referee import Seat
from training.simulator.beginners.listening import (
    Beginners,
    Doing,
    Option,
    Slip,
    carry,
    gather,
    rank_of,
)
from training.simulator.spite_and_malice import HAND, KING, Player, SpiteAndMaliceGame
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap


class SpiteAndMaliceBeginners(Beginners):
    game: SpiteAndMaliceGame

    def __init__(self, game: SpiteAndMaliceGame) -> None:
        super().__init__(game)
        self._players = {player.seat: player for player in game.players}
        self._payoff = len(game.players[0].payoff.props)
        gather(game, [*game.piles, *(player.hand for player in game.players)], game.finished)

    def _deal(self) -> Doing:
        game = self.game
        first, second = (game.players[n] for n in self._rng.permutation(2))
        yield from self._told("spite.deal_1")
        first.actor.carry(game.finished, game.stock, FACE_DOWN, len(game.props))
        first.actor.carry(game.stock, game.stock, FACE_UP)
        turn_down = partial(first.actor.carry, game.stock, game.stock, FACE_DOWN)
        yield from self._mend([Slip("spite.stock_down", None, turn_down)])

        yield from self._told("spite.deal_2")
        first.actor.carry(game.stock, first.payoff, FACE_DOWN, self._payoff)
        other = partial(second.actor.carry, game.stock, second.payoff, FACE_DOWN, self._payoff)
        yield from self._mend([Slip("spite.two_piles", None, other)])

        yield from self._told("spite.deal_3")
        for player in (first, second):
            self._draw(player)
        first.actor.carry(first.payoff, first.payoff)
        turn_up = partial(second.actor.carry, second.payoff, second.payoff)
        yield from self._mend([Slip("spite.turn_up", second.seat, turn_up)])

    def _play(self) -> Doing:
        yield from self._told("spite.starts", seat=self.game.players[0].seat)
        yield from self._pause(18)
        for player in cycle(self.game.players):
            self._draw(player)
            while (yield from self._move(player)):
                if not player.payoff.props:
                    self.winner = player.seat
                    return

    def _move(self, player: Player) -> Generator[None, None, bool]:
        """Returns whether the turn goes on."""
        game, actor = self.game, player.actor
        self._maybe_stall(player.seat)
        while player.seat in self._stalled:
            yield from self._wake(player.seat)
            yield
        yield from self._pause(self._rng.uniform(0.5, 2.5))
        if not player.payoff.props[-1].face_up:
            actor.carry(player.payoff, player.payoff)
        elif finished := next((each for each in game.centres if len(each.props) == KING), None):
            actor.carry(finished, game.finished, FACE_DOWN, KING)
        elif right := self._options(player.seat):
            wrong = [e for e in self._pairs(player) if e not in right and e.target.props]
            yield from self._maybe_err(
                player.seat, actor, [e for e in wrong if e.source is player.hand]
            )
            carry(actor, right[0])
            if not player.hand.props:
                self._draw(player)
        else:
            side = min(player.sides, key=lambda heap: len(heap.props))
            carry(actor, Option(player.hand, max(player.hand.props, key=rank_of), side))
            yield from self._pause(2)
            return False
        return True

    def _draw(self, player: Player) -> None:
        game = self.game
        player.actor.wait(0, until=game.now)
        while wanted := HAND - len(player.hand.props):
            if not game.stock.props:
                player.actor.carry(game.finished, game.stock, FACE_DOWN, len(game.finished.props))
            cards = min(wanted, len(game.stock.props))
            player.actor.carry(game.stock, player.hand, FACE_DOWN, cards)

    def _options(self, seat: Seat) -> list[Option]:
        pairs = self._pairs(self._players[seat])
        return [each for each in pairs if rank_of(each.prop) == len(each.target.props) + 1]

    def _pairs(self, player: Player) -> list[Option]:
        cards = [(heap, heap.props[-1]) for heap in self._face_up(player.seat)]
        cards += [(player.hand, prop) for prop in player.hand.props]
        return [Option(*card, centre) for card in cards for centre in self.game.centres]

    def _face_up(self, seat: Seat) -> list[Heap]:
        player = self._players[seat]
        return [e for e in (player.payoff, *player.sides) if e.props and e.props[-1].face_up]

    def _is_true(self, hint: Hint) -> bool:
        fitting = {len(centre.props) % KING + 1 for centre in self.game.centres}
        return set(hint.ranks) <= fitting and super()._is_true(hint)
