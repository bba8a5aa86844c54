"""How likely each move of Spite and Malice is."""

from collections.abc import Iterable, Iterator
from math import inf, prod
from statistics import fmean

from cardref.games.spite_and_malice import turns
from cardref.games.spite_and_malice.layouts import CROWDED_CENTRE
from cardref.games.spite_and_malice.stacks import Stacks, unchanged
from cardref.games.spite_and_malice.turns import TurnState, shaken, turn_of
from cardref.referee import Place, Role, Seat
from cardref.referee.events import Rule
from cardref.referee.spite_and_malice import FORBIDDEN_ROUTES, SpiteAndMalice
from cardref.tracking.layout import Layout
from cardref.tracking.moves import HAND, Explanations, Moves, Ruling
from cardref.tracking.state import AIR_SECONDS, LONGEST_FLIGHT, Beneath, Flight, State, Step
from cardref.tracking.track import TOUCHING_MM, CardTrack
from cardref.tracking.tracker import CardTracker
from cardref.tracking.weights import WEIGHTS

PLAINLY_ASIDE_MM = 50
PILE_MM = 40
"""By how much each further pile widens a row, on each side."""


class SpiteAndMaliceMoves(Moves):
    one_deck = False
    own_role = Role.SIDE
    face_down_roles = frozenset({Role.PAYOFF})
    unseen_hand = 0.02  # with turns, a hand seldom comes to a pile for nothing

    def __init__(self, game: SpiteAndMalice, layout: Layout, tracker: CardTracker) -> None:
        super().__init__(layout, tracker)
        self._rulebook, self._known_stacks = game, Stacks(game)
        self.first_turn = TurnState(game.turn)  # a game that is resumed has one

    @property
    def _stacks(self) -> Stacks:
        """By the rules of the moment: the players may allow something in mid-game."""
        if self._known_stacks.rules is not self._rulebook.rules:
            self._known_stacks = Stacks(self._rulebook)
        return self._known_stacks

    def reach_mm(self, role: Role) -> float:
        rules = self._rulebook.rules
        if role is Role.CENTRE:
            return 100 + PILE_MM * max(rules.centre_stacks or CROWDED_CENTRE, 3)
        return 160 + PILE_MM * max(rules.side_stacks, 4)

    def hidden_sources(self, target: Place) -> Iterable[Place]:
        return [] if target.role is Role.PAYOFF else [HAND]

    def taking(self, state: State, centre: Place) -> float:
        if self._stacks.lacks(state.piles[centre], 0):
            return 1
        is_one_short = self._stacks.lacks(state.piles[centre], 1)
        return WEIGHTS.stack_taken_one_short if is_one_short else WEIGHTS.stack_taken_early

    def running_out(self, state: State, place: Place) -> float:
        """Players may have dealt fewer pay-off cards than the rules say, but they seldom do."""
        is_early = place.role is Role.PAYOFF and self.cards_left(state, place) > 1
        return min(super().running_out(state, place), WEIGHTS.payoff_dealt_short if is_early else 1)

    def handled(self, state: State, stock: CardTrack) -> Explanations:
        seat = turn_of(state).seat
        return turns.draws(state, self.makers(stock), seat and self._rulebook.after(seat))

    def new_piles(self, state: State, track: CardTrack) -> Iterator[tuple[float, Place]]:
        payoff = Place(Role.PAYOFF, 0, self.position(track).seat)
        if state.piles[payoff].is_gone and track.distance(state.piles[payoff].track) < TOUCHING_MM:
            yield 1, payoff
            return
        for weight, place in super().new_piles(state, track):
            is_odd = place.seat and self._is_behind_payoff(state, place.seat, track)
            # A card that was never let go is in a hand, unless it lies just where piles do.
            is_in_place = track.let_go or weight > 0.5
            yield weight * (1 if is_in_place and not is_odd else WEIGHTS.stack_out_of_place), place

    def rulings(self, state: State, move: Step) -> Iterator[Ruling]:
        source, card = move.source, move.card
        if not source or source.role is Role.ASIDE:
            return
        if move.target == HAND or (card.disputed and card.came_from == move.target):
            yield self._put_back(state, move, source)
        elif not source.seat and source != HAND:  # off a centre stack, which breaks no rule
            is_usual = card.disputed or card.came_from == move.target
            prior = WEIGHTS.disputed_card_moved_on if is_usual else WEIGHTS.off_the_centre
            yield Ruling(prior, state, card.by, disputed=not move.target.seat)
        else:
            is_busy = any(_is_carried_during(flight, move) for flight in state.air)
            makers = dict.fromkeys(self.layout.seats, 1.0)
            if move.is_seen:
                # The way that a card comes from a pile says nothing of its player.
                makers = (self.makers if source == HAND else self.touches.reachers)(move.track)
            for seat, likelihood in makers.items():
                prior = likelihood * (WEIGHTS.moved_while_another_flies if is_busy else 1)
                yield from (each.times(prior) for each in self._by(seat, state, move, source))

    def _is_behind_payoff(self, state: State, seat: Seat, track: CardTrack) -> bool:
        """Side stacks lie to one side of the pay-off pile, and a hand is put down on the other."""
        payoff = self.position(state.piles[Place(Role.PAYOFF, 0, seat)].track).aside
        sides = [self.position(p.track).aside for p in state.standing(Role.SIDE, seat).values()]
        inward = fmean(sides or [0]) - payoff
        return abs(inward) > PLAINLY_ASIDE_MM and (self.position(track).aside - payoff) * inward < 0

    @staticmethod
    def _put_back(state: State, move: Step, source: Place) -> Ruling:
        card, to_hand = move.card, move.target == HAND
        turn = turn_of(state)._replace(is_firm=card.disputed and not to_hand)
        if to_hand and source.role is Role.SIDE:  # so that discard ended no turn
            turn = turn._replace(seat=card.by)
        is_owed = card.disputed and card.foul is not Rule.NO_DRAW  # a late draw puts that right
        return Ruling(1 if is_owed else WEIGHTS.fair_card_put_back, state.with_turn(turn), card.by)

    def _by(self, seat: Seat, state: State, move: Step, source: Place) -> Iterator[Ruling]:
        """How it can be that this player moves: in turn, after an unseen discard, or by a foul."""
        turn, t = turn_of(state), move.track.first_seen
        has_turn = turn.seat in {None, seat}
        may_have_passed = not has_turn and self._may_pass(state, turn.seat)
        is_partners = source.role is Role.PAYOFF and source.seat is self._rulebook.partner(seat)
        owners = {None if is_partners else source.seat, move.target.seat}
        # A card on the bare table may be a hand that is put down, or a stack that has strayed.
        is_plain = move.onto is not None or not move.target.seat
        if owners - {None, seat}:
            rule = Rule.OTHER_PLAYERS_PILE if is_plain else None
            prior = WEIGHTS.foul_against_another if is_plain else WEIGHTS.begun_in_another_row
            if has_turn:
                yield Ruling(prior, shaken(state), seat, rule, disputed=True)
            return
        if not has_turn and turn.is_firm and is_plain and not may_have_passed:
            yield self._jumped_in(state, move, seat)
        missed = self.tracker.hands.missed
        prior = 1.0
        if not has_turn:
            prior = turns.unseen_discard(state, t, missed) + self._drew(seat, state, t)
        if may_have_passed:
            prior = max(prior, WEIGHTS.passed)
        elif turn.seat and seat is self._rulebook.after(turn.seat):
            state = turns.with_twin(state, turn.seat) or state
        for ruling in self._routes(turns.taken_by(state, seat), move, source, seat):
            if ruling.foul or not turns.has_not_drawn(state, seat, t):
                yield ruling.times(prior)
            else:
                yield ruling._replace(foul=Rule.NO_DRAW).times(WEIGHTS.foul)
                unseen_draw = WEIGHTS.unseen_draw + missed**2  # the hand is missed both ways
                yield ruling.times(unseen_draw + self._drew(seat, state, t))

    def _drew(self, seat: Seat, state: State, t: float) -> float:
        """How likely it is that a player has drawn, by where their hands have been.

        A discard often shows only after the next player has reached for the stock.
        """
        moves = (step.t for step in state.steps if step.source)
        since, stocks = max(moves, default=-inf) - AIR_SECONDS, state.standing(Role.STOCK).values()
        reaches = (self.touches.reach(seat, p.track, since, t - turns.PASSING) for p in stocks)
        return WEIGHTS.reached_for_the_stock * max(reaches, default=0)

    def _may_pass(self, state: State, seat: Seat | None) -> bool:
        """Whether a turn may end with no discard, since the hand may hold none that is legal."""
        rules, sides = self._rulebook.rules, state.standing(Role.SIDE, seat)
        return rules.side_order != "any" and len(sides) >= rules.side_stacks

    def _jumped_in(self, state: State, move: Step, seat: Seat) -> Ruling:
        ruling = Ruling(WEIGHTS.foul_against_another, shaken(state), seat, Rule.OUT_OF_TURN)
        if move.source != HAND or move.target.seat:
            return ruling
        fits = self._stacks.fitting(state.piles.get(move.target))
        return ruling._replace(cards=fits).times(WEIGHTS.chosen_for_a_stack)

    def _routes(self, state: State, move: Step, source: Place, seat: Seat) -> Iterator[Ruling]:
        if not move.target.seat:
            yield from self._played(state, move, seat)
        elif rule := FORBIDDEN_ROUTES.get((source.role, move.target.role)):
            left = state.piles[source]
            if source.role is Role.SIDE and not move.onto and not left.top:  # the stack has slid
                after = state.with_beneath(source, Beneath.TABLE)
                yield Ruling(WEIGHTS.side_stack_slid, after, seat)
            yield Ruling(WEIGHTS.foul, shaken(state), seat, rule)
        elif source == HAND:
            yield from self._discarded(state, move, seat)

    def _played(self, state: State, move: Step, seat: Seat) -> Iterator[Ruling]:
        pile = state.piles.get(move.target)
        choice = WEIGHTS.chosen_for_a_stack if move.source == HAND else 1
        fits, begins = self._stacks.fitting(pile), self._stacks.lacks(pile, 0)
        foul = Ruling(WEIGHTS.foul, shaken(state), seat, Rule.WRONG_RANK, cards=1 - fits)
        if begins and self._stacks.is_full(state):
            foul = foul._replace(foul=Rule.FOURTH_CENTRE)
            yield foul._replace(cards=fits).times(choice)
        else:
            yield Ruling(choice, state, seat, cards=fits)
        yield foul.times(WEIGHTS.wrong_first_card if begins else 1)

    def _discarded(self, state: State, move: Step, seat: Seat) -> Iterator[Ruling]:
        sides, turn = state.standing(Role.SIDE, seat).values(), turn_of(state)
        if not move.onto and len(sides) >= self._rulebook.rules.side_stacks:
            is_plain = all(pile.top and move.t - pile.track.last_on_top < 2 for pile in sides)
            rule = Rule.FIFTH_SIDE if is_plain else None
            yield Ruling(WEIGHTS.foul, shaken(state), seat, rule, disputed=True)
            return
        may_be_a_fan = not move.onto and move.track.is_crowded
        following, t = self._rulebook.after(seat), move.track.first_seen
        turn = TurnState(following, not may_be_a_fan, turn.undrawn | {seat}, turn.draws_show)
        owed = self._stacks.owed(state, t)
        innocent = (1 - owed) * prod(
            1 - float(pile.top.believed.dot(owed)) * unchanged(pile, t)
            for place, pile in state.piles.items()
            if place.seat is seat and pile.top
        )
        in_order, after = self._stacks.discards_on(move.onto), state.with_turn(turn)
        yield Ruling(1, after, seat, cards=innocent * in_order)
        yield Ruling(WEIGHTS.foul, after, seat, Rule.MISSED_PLAY, cards=(1 - innocent) * in_order)
        if in_order.min() < 1:
            yield Ruling(WEIGHTS.foul, shaken(state), seat, Rule.SIDE_ORDER, cards=1 - in_order)


def _is_carried_during(flight: Flight, move: Step) -> bool:
    """A player with one card in the air seldom moves another, but may have done so before."""
    may_follow = not move.is_seen and flight.since > move.earliest
    return bool(flight.seat) and not may_follow and move.t - flight.since < LONGEST_FLIGHT
