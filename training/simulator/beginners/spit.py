"""Two beginners at Spit."""

from collections.abc import Callable, Sequence
from functools import partial

from cardref.events import AnyEvent, Hint
from cardref.referee import Seat
from cardref.referee.events import Spit
from training.chance import chance, pick
from training.simulator.beginners.listening import STALLS, Beginners, Doing, Option, Slip, carry
from training.simulator.spit import PILES, Player, SpitGame, are_neighbours, fillable, unturned
from training.simulator.stage import FACE_DOWN, FACE_UP, Heap

FIRST_SLIPS = "short_row", "long_row", "too_many_up", "first_card_up"
LATER_SLIPS = None, None, None, "next_pile", "wrong_pile_up", "clear_the_middle"
FLIPS = "spit.flip", "spit.flip_again", "spit.anybody"


class SpitBeginners(Beginners):
    game: SpitGame

    def __init__(self, game: SpitGame) -> None:
        super().__init__(game)
        self._players = {player.seat: player for player in game.players}
        for player in game.players:
            cards, player.lap.props = player.lap.props, []
            for prop in cards:
                player.lap.stack(self._rng, prop, FACE_DOWN)

    def _deal(self) -> Doing:
        first, second = self.game.players
        yield from self._told("spit.deal_1")
        yield from self._mend(map(self._lay_a_row, self.game.players))
        for number in range(1, PILES):
            yield from self._told(f"spit.deal_{number + 1 if number < PILES - 1 else 'last'}")
            self._deal_pass(second, number)
            yield from self._mend([self._add_to_the_row(first, number)])
        for player in self.game.players:
            player.actor.carry(player.lap, player.stock, FACE_DOWN, len(player.lap.props))

    def _lay_a_row(self, player: Player) -> Slip:
        row, slip = player.row, pick(self._rng, FIRST_SLIPS)
        mend: Callable[[], object]
        match slip:
            case "short_row":
                self._lay(player, row[:-1], face_up=row[:1])
                mend = partial(self._lay, player, row[-1:])
            case "long_row":
                self._lay(player, [*row, player.beyond], face_up=row[:1])
                mend = partial(player.actor.carry, player.beyond, player.lap, FACE_DOWN)
            case "too_many_up":
                self._lay(player, row, face_up=row)
                mend = partial(_turn, player, row[1:], FACE_DOWN)
            case _:
                self._lay(player, row)
                mend = partial(_turn, player, row[:1], FACE_UP)
        return Slip(f"spit.{slip}", player.seat, mend)

    def _add_to_the_row(self, player: Player, number: int) -> Slip | None:
        slip, deal = pick(self._rng, LATER_SLIPS), partial(self._deal_pass, player, number)
        if slip == "next_pile":
            return Slip("spit.next_pile", player.seat, deal)
        if not slip or (slip == "wrong_pile_up" and number == PILES - 1):
            deal()
            return None
        is_in_the_row = slip == "wrong_pile_up"
        wrong = player.row[-1] if is_in_the_row else player.centre
        self._lay(player, [wrong], face_up=[wrong])

        def mend() -> None:
            player.actor.carry(wrong, player.lap, FACE_DOWN)
            deal()

        return Slip(f"spit.{slip}", player.seat if is_in_the_row else None, mend)

    def _deal_pass(self, player: Player, number: int) -> None:
        self._lay(player, player.row[number:], face_up=[player.row[number]])

    def _lay(self, player: Player, heaps: Sequence[Heap], face_up: Sequence[Heap] = ()) -> None:
        for heap in heaps:
            player.actor.wait(self._rng.uniform(0, 0.8))
            player.actor.carry(player.lap, heap, FACE_UP if heap in face_up else FACE_DOWN)

    def _play(self) -> Doing:
        players = self.game.players
        while all(player.cards_left for player in players):
            able = [p for p in players if unturned(p) or fillable(p) or self._options(p.seat)]
            if not able and not any(player.stock.props for player in players):
                return
            if not able:
                yield from self._flip()
            for player in able:
                yield from self._wake(player.seat)
            if awake := [player for player in able if player.seat not in self._stalled]:
                yield from self._move(pick(self._rng, awake))
            yield
        self.winner = min(players, key=lambda player: player.cards_left).seat

    def _flip(self) -> Doing:
        yield from self._await(_allows_a_flip)
        self._heard.clear()
        if chance(self._rng, STALLS):
            self.did["stalls"] += 1
            yield from self._await(_is_about_a_flip)
        for player in self.game.players:
            if player.stock.props:
                player.actor.wait(self._rng.uniform(0, 0.5))
                player.actor.carry(player.stock, player.centre)
        yield from self._pause(1)
        self._heard.clear()

    def _move(self, player: Player) -> Doing:
        yield from self._pause(self._rng.uniform(0.3, 1.5))
        if heap := unturned(player):
            player.actor.carry(heap, heap)
        elif pair := fillable(player):
            player.actor.carry(*pair)
        else:
            right = self._options(player.seat)
            wrong = [e for e in self._pairs(player) if e not in right and player.cards_left > 1]
            yield from self._maybe_err(player.seat, player.actor, wrong)
            carry(player.actor, pick(self._rng, right))
        self._maybe_stall(player.seat)

    def _options(self, seat: Seat) -> list[Option]:
        pairs = self._pairs(self._players[seat])
        return [each for each in pairs if are_neighbours(each.prop.card, each.target.top)]

    def _pairs(self, player: Player) -> list[Option]:
        centres = [each.centre for each in self.game.players if each.centre.props]
        return [Option(heap, heap.props[-1], centre) for heap in player.tops for centre in centres]

    def _face_up(self, seat: Seat) -> list[Heap]:
        return self._players[seat].tops

    def _is_true(self, hint: Hint) -> bool:
        if hint.topic == "spit.take_this":
            smaller = min((p.centre for p in self.game.players), key=lambda heap: len(heap.props))
            return hint.ranks == (smaller.top.rank,)
        if hint.topic == "spit.turn_up" and hint.seat:
            return bool(unturned(self._players[hint.seat]))
        if hint.topic == "spit.fill" and hint.seat:
            return not all(heap.props for heap in self._players[hint.seat].row)
        return super()._is_true(hint)


def _turn(player: Player, heaps: Sequence[Heap], tilt: float) -> None:
    for heap in heaps:
        player.actor.carry(heap, heap, tilt)


def _allows_a_flip(event: AnyEvent) -> bool:
    return isinstance(event, Spit) or _is_about_a_flip(event)


def _is_about_a_flip(event: AnyEvent) -> bool:
    return isinstance(event, Hint) and event.topic in FLIPS
