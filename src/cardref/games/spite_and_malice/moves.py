"""How likely each move of Spite and Malice is."""

from collections.abc import Iterable, Iterator
from math import prod
from statistics import fmean

from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.games.spite_and_malice import turns
from cardref.games.spite_and_malice.layouts import CROWDED_CENTRE
from cardref.games.spite_and_malice.stacks import Stacks, unchanged
from cardref.games.spite_and_malice.turns import HAND, Turn, shaken, turn_of
from cardref.referee.events import Rule
from cardref.referee.spite_and_malice import (
    FORBIDDEN_ROUTES,
    SpiteAndMalice,
)
from cardref.referee.table import Place, Role, Seat
from cardref.tracking import parameters
from cardref.tracking.looks import Looks
from cardref.tracking.moves import OLD_SPOT_MM, Moves, Ruling
from cardref.tracking.state import LONGEST_FLIGHT, Beneath, Flight, State, Step

CHOICE = 13
"""A card that a player chooses from the hand to fit is so much likelier than any one card."""
PLAINLY_ASIDE_MM = 50
PILE_MM = 40
"""By how much each further pile widens a row, on each side."""


class SpiteAndMaliceMoves(Moves):
    one_deck = False
    own_role = Role.SIDE
    face_down_roles = frozenset({Role.PAYOFF})
    unseen_hand = parameters.UNUSUAL  # with turns, a hand seldom comes to a pile for nothing

    def __init__(self, game: SpiteAndMalice, layout: Layout, looks: Looks) -> None:
        super().__init__(layout, looks)
        self._game, self._known_stacks = game, Stacks(game)
        self.first_turn = Turn(game.turn)  # a game that is resumed has one

    @property
    def _stacks(self) -> Stacks:
        """By the rules of the moment: the players may allow something in mid-game."""
        if self._known_stacks.rules is not self._game.rules:
            self._known_stacks = Stacks(self._game)
        return self._known_stacks

    def reach_mm(self, role: Role) -> float:
        rules = self._game.rules
        if role is Role.CENTRE:
            return 100 + PILE_MM * max(rules.centre_stacks or CROWDED_CENTRE, 3)
        return 160 + PILE_MM * max(rules.side_stacks, 4)

    def hidden_sources(self, target: Place) -> Iterable[Place]:
        return [] if target.role is Role.PAYOFF else [HAND]

    def taking(self, state: State, centre: Place) -> float:
        if self._stacks.lacks(state.piles[centre], 0):
            return 1
        return parameters.UNUSUAL if self._stacks.lacks(state.piles[centre], 1) else parameters.LOST

    def running_out(self, state: State, place: Place) -> float:
        """Players may have dealt fewer pay-off cards than the rules say, but they seldom do."""
        is_early = (
            place.role is Role.PAYOFF and place.seat and self._game.cards_left(place.seat) > 1
        )
        return min(super().running_out(state, place), parameters.UNUSUAL if is_early else 1)

    def handled(self, state: State, stock: Look) -> Iterable[tuple[float, State]]:
        seat = turn_of(state).seat
        return turns.draws(state, self.makers(stock), seat and self._game.after(seat))

    def new_piles(self, state: State, look: Look) -> Iterator[tuple[float, Place]]:
        payoff = Place(Role.PAYOFF, 0, self.position(look).seat)
        if state.piles[payoff].is_gone and look.distance(state.piles[payoff].look) < OLD_SPOT_MM:
            yield 1, payoff
            return
        for weight, place in super().new_piles(state, look):
            is_odd = place.seat and self._is_behind_payoff(state, place.seat, look)
            # A card that was never let go is in a hand, unless it lies just where piles do.
            is_in_place = look.let_go or weight > 0.5
            yield weight * (1 if is_in_place and not is_odd else parameters.LOST), place

    def rulings(self, state: State, move: Step) -> Iterator[Ruling]:
        source, card = move.source, move.card
        if not source or source.role is Role.ASIDE:
            return
        if move.target == HAND or (card.disputed and card.came_from == move.target):
            yield self._put_back(state, move, source)
        elif not source.seat and source != HAND:  # off a centre stack, which breaks no rule
            is_usual = card.disputed or card.came_from == move.target
            prior = parameters.UNUSUAL if is_usual else parameters.LOST / 10
            yield Ruling(prior, state, card.by, disputed=not move.target.seat)
        else:
            is_busy = any(_is_carried_during(flight, move) for flight in state.air)
            makers = dict.fromkeys(self.layout.seats, 1.0)
            if move.is_seen:
                # The way that a card comes from a pile says nothing of its player.
                makers = (self.makers if source == HAND else self.touches.reachers)(move.look)
            for seat, likelihood in makers.items():
                prior = likelihood * (parameters.LOST / 3 if is_busy else 1)
                yield from (each.times(prior) for each in self._by(seat, state, move, source))

    def _is_behind_payoff(self, state: State, seat: Seat, look: Look) -> bool:
        """Side stacks lie to one side of the pay-off pile, and a hand is put down on the other."""
        payoff = self.position(state.piles[Place(Role.PAYOFF, 0, seat)].look).aside
        sides = [self.position(p.look).aside for p in state.standing(Role.SIDE, seat).values()]
        inward = fmean(sides or [0]) - payoff
        return abs(inward) > PLAINLY_ASIDE_MM and (self.position(look).aside - payoff) * inward < 0

    @staticmethod
    def _put_back(state: State, move: Step, source: Place) -> Ruling:
        card, to_hand = move.card, move.target == HAND
        turn = turn_of(state)._replace(is_firm=card.disputed and not to_hand)
        if to_hand and source.role is Role.SIDE:  # so that discard ended no turn
            turn = turn._replace(seat=card.by)
        is_owed = card.disputed and card.foul is not Rule.NO_DRAW  # a late draw puts that right
        return Ruling(1 if is_owed else parameters.UNUSUAL, state.with_turn(turn), card.by)

    def _by(self, seat: Seat, state: State, move: Step, source: Place) -> Iterator[Ruling]:
        """How it can be that this player moves: in turn, after an unseen discard, or by a foul."""
        turn, t = turn_of(state), move.look.first_seen
        has_turn = turn.seat in {None, seat}
        may_have_passed = not has_turn and turn.seat is not None and self._game.may_pass(turn.seat)
        is_partners = source.role is Role.PAYOFF and source.seat is self._game.partner(seat)
        owners = {None if is_partners else source.seat, move.target.seat}
        # A card on the bare table may be a hand that is put down, or a stack that has strayed.
        is_plain = move.onto is not None or not move.target.seat
        if owners - {None, seat}:
            rule = Rule.OTHER_PLAYERS_PILE if is_plain else None
            prior = parameters.FOUL / 3 if is_plain else parameters.LOST
            if has_turn:
                yield Ruling(prior, shaken(state), seat, rule, disputed=True)
            return
        if not has_turn and turn.is_firm and is_plain and not may_have_passed:
            yield self._jumped_in(state, move, seat)
        prior = 1 if has_turn else turns.unseen_discard(state, t, self.looks.hands.missed)
        if may_have_passed:
            prior = max(prior, parameters.UNSEEN)
        elif turn.seat and seat is self._game.after(turn.seat):
            state = turns.with_twin(state, turn.seat) or state
        for ruling in self._routes(turns.taken_by(state, seat), move, source, seat):
            if ruling.foul or not turns.has_not_drawn(state, seat, t):
                yield ruling.times(prior)
            else:
                yield ruling._replace(foul=Rule.NO_DRAW).times(parameters.FOUL)
                unseen_draw = self.looks.hands.missed**2  # the hand is missed both ways
                yield ruling.times(4 * parameters.UNKNOWN + unseen_draw)

    def _jumped_in(self, state: State, move: Step, seat: Seat) -> Ruling:
        ruling = Ruling(parameters.FOUL / 2, shaken(state), seat, Rule.OUT_OF_TURN)
        if move.source != HAND or move.target.seat:
            return ruling
        fits = self._stacks.fitting(state.piles.get(move.target))
        return ruling._replace(cards=fits).times(CHOICE)

    def _routes(self, state: State, move: Step, source: Place, seat: Seat) -> Iterator[Ruling]:
        if not move.target.seat:
            yield from self._played(state, move, seat)
        elif rule := FORBIDDEN_ROUTES.get((source.role, move.target.role)):
            left = state.piles[source]
            if source.role is Role.SIDE and not move.onto and not left.top:  # the stack has slid
                yield Ruling(parameters.UNUSUAL, state.with_beneath(source, Beneath.TABLE), seat)
            yield Ruling(parameters.FOUL, shaken(state), seat, rule)
        elif source == HAND:
            yield from self._discarded(state, move, seat)

    def _played(self, state: State, move: Step, seat: Seat) -> Iterator[Ruling]:
        pile, choice = state.piles.get(move.target), CHOICE if move.source == HAND else 1
        fits, begins = self._stacks.fitting(pile), self._stacks.lacks(pile, 0)
        foul = Ruling(parameters.FOUL, shaken(state), seat, Rule.WRONG_RANK, cards=1 - fits)
        if begins and self._stacks.is_full(state):
            foul = foul._replace(foul=Rule.FOURTH_CENTRE)
            yield foul._replace(cards=fits).times(choice)
        else:
            yield Ruling(choice, state, seat, cards=fits)
        yield foul.times(1 / 4 if begins else 1)

    def _discarded(self, state: State, move: Step, seat: Seat) -> Iterator[Ruling]:
        sides, turn = state.standing(Role.SIDE, seat).values(), turn_of(state)
        if not move.onto and len(sides) >= self._game.rules.side_stacks:
            is_plain = all(pile.top and move.t - pile.look.last_on_top < 2 for pile in sides)
            rule = Rule.FIFTH_SIDE if is_plain else None
            yield Ruling(parameters.FOUL, shaken(state), seat, rule, disputed=True)
            return
        may_be_a_fan = not move.onto and move.look.is_crowded
        turn = Turn(
            self._game.after(seat), not may_be_a_fan, turn.undrawn | {seat}, turn.draws_show
        )
        t = move.look.first_seen
        owed = self._stacks.owed(state, t)
        innocent = (1 - owed) * prod(
            1 - float(pile.top.believed.dot(owed)) * unchanged(pile, t)
            for place, pile in state.piles.items()
            if place.seat is seat and pile.top
        )
        in_order, after = self._stacks.discards_on(move.onto), state.with_turn(turn)
        yield Ruling(1, after, seat, cards=innocent * in_order)
        yield Ruling(
            parameters.FOUL, after, seat, Rule.MISSED_PLAY, cards=(1 - innocent) * in_order
        )
        if in_order.min() < 1:
            yield Ruling(parameters.FOUL, shaken(state), seat, Rule.SIDE_ORDER, cards=1 - in_order)


def _is_carried_during(flight: Flight, move: Step) -> bool:
    """A player with one card in the air seldom moves another, but may have done so before."""
    may_follow = not move.is_seen and flight.since > move.earliest
    is_from_a_row = flight.source is not None and flight.source.seat is not None
    return is_from_a_row and not may_follow and move.t - flight.since < LONGEST_FLIGHT
