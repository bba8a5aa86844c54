"""How likely each move of Spite and Malice is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from math import prod
from statistics import fmean
from typing import ClassVar, NamedTuple

import numpy as np

from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.referee.cards import Rank
from cardref.referee.events import Rule
from cardref.referee.spite_and_malice import (
    FORBIDDEN_ROUTES,
    MOST_CENTRES,
    MOST_SIDES,
    SpiteAndMalice,
)
from cardref.referee.table import Place, Role, Seat
from cardref.tracking import parameters
from cardref.tracking.arms import Arms
from cardref.tracking.evidence import unseen
from cardref.tracking.moves import Moves, Ruling
from cardref.tracking.state import Beneath, Kind, Pile, State, Step
from cardref.tracking.tokens import CARDS, Token
from cardref.vision.types import Floats

HAND = Place(Role.HAND)
"""Whichever player's: the ruling says."""
CHOICE = 13
"""A card that a player chooses from the hand to fit is so much likelier than any one card."""
_RANKS = np.array([card.rank for card in CARDS])


class Turn(NamedTuple):
    seat: Seat | None = None
    is_firm: bool = False
    """Nothing has happened that the players may take for its end."""
    undrawn: frozenset[Seat] = frozenset()
    """Who has discarded, and has not drawn since."""
    draws_show: bool = False


class SpiteAndMaliceMoves(Moves):
    one_deck = False
    own_role = Role.SIDE
    face_down_roles = frozenset({Role.PAYOFF})
    reach_mm: ClassVar = {Role.CENTRE: 260, Role.SIDE: 340}
    first_turn = Turn()

    def __init__(self, game: SpiteAndMalice, layout: Layout, arms: Arms) -> None:
        super().__init__(layout, arms)
        self._game = game
        self._wild = np.array([game.is_wild(card) for card in CARDS])
        self._heights = lru_cache(maxsize=64)(self._heights_of)

    def hidden_sources(self, target: Place) -> Iterable[Place]:
        return [] if target.role is Role.PAYOFF else [HAND]

    def taking(self, state: State, centre: Place) -> float:
        left = self._heights(state.piles[centre].cards)[[0, self._game.last_rank - 1]]
        return 1 if left[0] > 0.5 else parameters.UNSEEN if left[1] > 0.5 else parameters.LOST

    def new_piles(self, state: State, look: Look) -> Iterator[tuple[float, Place]]:
        """Side stacks lie to one side of the pay-off pile, and a hand is put down on the other."""
        for weight, place in super().new_piles(state, look):
            if not place.seat:
                yield weight, place
                continue
            payoff = self.position(state.piles[Place(Role.PAYOFF, 0, place.seat)].look).aside
            sides = [
                self.position(p.look).aside for p in state.standing(Role.SIDE, place.seat).values()
            ]
            inward = (fmean(sides) if sides else 0) - payoff
            is_behind = abs(inward) > 50 and (self.position(look).aside - payoff) * inward < 0
            yield weight * (parameters.UNUSUAL if is_behind else 1), place

    def is_finished(self, pile: Pile) -> bool:
        return bool(self._heights(pile.cards)[0] > 0.5)

    def handled(self, state: State, stock: Look) -> Iterator[tuple[float, State]]:
        turn, makers = _turn(state)._replace(draws_show=True), self.makers(stock)
        # An arm may only have passed over it, or one draw may take several reaches.
        passing = makers[turn.seat] * 0.6 * (turn.seat not in turn.undrawn) if turn.seat else 1
        yield max(passing, parameters.UNUSUAL), state.with_turn(turn)
        for seat in self.layout.seats:
            drawn = turn._replace(undrawn=turn.undrawn - {seat})
            if seat in turn.undrawn:
                early = parameters.UNUSUAL / 4
                yield makers[seat] * (1 if seat is turn.seat else early), state.with_turn(drawn)
            if turn.seat and seat is self._game.after(turn.seat):  # the discard went unseen
                handed_on = state.with_turn(drawn._replace(seat=seat, is_firm=False))
                prior = makers[seat] * parameters.LOST * (turn.seat not in turn.undrawn)
                twinned = _with_twin(handed_on, turn.seat)
                yield (prior, twinned) if twinned else (prior / 3, handed_on)

    def rulings(self, state: State, move: Step) -> Iterator[Ruling]:
        source, target, card = move.source, move.target, move.card
        if not source or source.role is Role.ASIDE:
            return
        if target.role is Role.HAND or (card.disputed and card.came_from == target):
            turn = _turn(state)._replace(is_firm=card.disputed and target.role is not Role.HAND)
            is_discard = source.role is Role.SIDE and target.role is Role.HAND
            turn = turn._replace(seat=card.by) if is_discard else turn
            yield Ruling(1 if card.disputed else parameters.UNUSUAL, state.with_turn(turn), card.by)
            return
        if not source.seat and source != HAND:  # off a centre stack, which breaks no rule
            yield Ruling(
                parameters.UNUSUAL
                if card.disputed or card.came_from == target
                else parameters.LOST / 10,
                state,
                card.by,
                disputed=not target.seat,
            )
            return
        # A player with one card in the air seldom moves another.
        is_busy = any(
            each.source and each.source.seat and move.t - each.since < 5 for each in state.air
        )
        makers = self.makers(move.look) if move.is_seen else dict.fromkeys(self.layout.seats, 1.0)
        for seat in self.layout.seats:
            prior = makers[seat] * (parameters.LOST if is_busy else 1)
            for weight, foul, after in self._turns(state, move, source, seat):
                if foul:
                    # Whoever jumps in has a card that fits.
                    pile, is_chosen = state.piles.get(target), source == HAND and not target.seat
                    fits = self._fitting(pile.cards if pile else ()) if is_chosen else None
                    weight *= CHOICE if is_chosen else 1
                    yield Ruling(prior * weight, _shaken(state), seat, foul, cards=fits)
                elif prior * weight > parameters.UNKNOWN:
                    for ruling in self._routes(after, move, source, seat):
                        ruling = replace(ruling, prior=ruling.prior * prior * weight)
                        if ruling.foul or not self._has_not_drawn(state, move, seat):
                            yield ruling
                            continue
                        yield replace(
                            ruling, prior=ruling.prior * parameters.FOUL, foul=Rule.NO_DRAW
                        )
                        yield replace(ruling, prior=ruling.prior * parameters.UNKNOWN * 4)

    def _has_not_drawn(self, state: State, move: Step, seat: Seat) -> bool:
        turn = _turn(state)
        owes = turn.draws_show and seat is turn.seat and seat in turn.undrawn
        return owes and self._lay_untouched(state, move)

    def _turns(
        self, state: State, move: Step, source: Place, seat: Seat
    ) -> Iterator[tuple[float, Rule | None, State]]:
        """How it can be that this player moves: in turn, after an unseen discard, or by a foul."""
        turn = _turn(state)
        is_partners = source.role is Role.PAYOFF and source.seat is self._game.partner(seat)
        own = state.with_turn(turn._replace(seat=seat, is_firm=True, undrawn=turn.undrawn - {seat}))
        if (source.seat not in {None, seat} and not is_partners) or move.target.seat not in {
            None,
            seat,
        }:
            if turn.seat in {None, seat}:
                yield parameters.FOUL / (1 if move.onto else 20), Rule.OTHER_PLAYERS_PILE, state
        elif turn.seat in {None, seat}:
            yield 1, None, own
        elif not turn.is_firm:
            yield parameters.UNSEEN / 2, None, own
        else:
            sides = state.standing(Role.SIDE, turn.seat).values()
            hidden = max((unseen(move.t - pile.look.last_on_top) for pile in sides), default=0)
            unwatched = parameters.LOST * (not self._lay_untouched(state, move))
            yield parameters.UNKNOWN * 4 + hidden * parameters.UNSEEN + unwatched, None, own
            yield parameters.FOUL / 3, Rule.OUT_OF_TURN, state

    def _routes(self, state: State, move: Step, source: Place, seat: Seat) -> Iterator[Ruling]:
        target, foul = move.target, parameters.FOUL
        if not target.seat:
            pile = state.piles.get(target)
            begins = not pile or self.is_finished(pile)
            fits = self._fitting(pile.cards if pile else ())
            choice = CHOICE if source == HAND else 1
            if begins and len(self._open_stacks(state)) >= MOST_CENTRES:
                yield Ruling(foul * choice, _shaken(state), seat, Rule.FOURTH_CENTRE, cards=fits)
                yield Ruling(foul / 4, _shaken(state), seat, Rule.FOURTH_CENTRE, cards=1 - fits)
                return
            yield Ruling(choice, state, seat, cards=fits)
            is_adopted = move.onto is not None and move.onto.disputed and not move.onto.came_from
            rule = None if is_adopted else Rule.WRONG_RANK
            yield Ruling(foul / (4 if begins else 1), _shaken(state), seat, rule, True, 1 - fits)
        elif rule := FORBIDDEN_ROUTES.get((source.role, target.role)):
            left = state.piles[source]
            if not move.onto and not left.top and left.beneath is Beneath.UNKNOWN:
                slid = state.with_beneath(source, Beneath.TABLE)  # it may be all of its pile
                yield Ruling(
                    parameters.UNUSUAL if source.role is Role.SIDE else parameters.UNKNOWN,
                    slid,
                    seat,
                )
            yield Ruling(foul, _shaken(state), seat, rule)
        elif source == HAND:
            yield from self._discards(state, move, seat)

    def _discards(self, state: State, move: Step, seat: Seat) -> Iterator[Ruling]:
        turn = _turn(state)
        if not move.onto and len(state.standing(Role.SIDE, seat)) >= MOST_SIDES:
            sides = state.standing(Role.SIDE, seat).values()
            is_plain = all(pile.top and move.t - pile.look.last_on_top < 2 for pile in sides)
            rule = Rule.FIFTH_SIDE if is_plain else None
            yield Ruling(parameters.FOUL, _shaken(state), seat, rule, disputed=True)
            return
        after = state.with_turn(
            turn._replace(seat=self._game.after(seat), undrawn=turn.undrawn | {seat})
        )
        owed = self._owed(state, move)
        own = (state.top(at) for at in state.piles if at.seat is seat)
        is_clear = prod(1 - float(top.believed.dot(owed)) for top in own if top)
        innocent = is_clear * (1 - owed)
        yield Ruling(1, after, seat, cards=innocent)
        yield Ruling(parameters.FOUL, after, seat, Rule.MISSED_PLAY, cards=1 - innocent)

    def _owed(self, state: State, move: Step) -> Floats:
        """For each card, the probability that it must be played if it is in view."""
        must_play, stacks = self._game.rules.must_play, self._open_stacks(state)
        free = np.ones(len(CARDS))
        if must_play != "never" and len(stacks) < MOST_CENTRES:
            free[_RANKS == Rank.ACE] = parameters.UNKNOWN
        for pile in stacks if must_play == "always" else ():
            if pile.top and not pile.top.disputed:
                is_current = 1 - unseen(max(move.look.first_seen - pile.look.last_on_top - 0.3, 0))
                free *= 1 - is_current * self._fitting(pile.cards)
        return np.asarray((1 - free) * ~self._wild)

    def _lay_untouched(self, state: State, move: Step) -> bool:
        """Whether the stock has been in plain view since its last look began."""
        looks = [pile.look for pile in state.standing(Role.STOCK).values()]
        t = move.look.first_seen
        return any(
            look.last_seen >= t and look.touched_at < look.first_seen + 0.1 for look in looks
        )

    def _open_stacks(self, state: State) -> list[Pile]:
        return [
            p for p in state.standing(Role.CENTRE).values() if p.top and not self.is_finished(p)
        ]

    def _fitting(self, stack: tuple[Token, ...]) -> Floats:
        """For each card, the probability that it may go on a centre stack."""
        return np.asarray(np.maximum(self._heights(stack)[_RANKS - 1], self._wild))

    def _heights_of(self, stack: tuple[Token, ...]) -> Floats:
        """The probability of each rank that a stack may have reached: 0 if empty or finished."""
        heights, last = np.zeros(len(Rank)), self._game.last_rank
        if not stack:
            heights[0] = 1
            return heights
        top = stack[-1].believed
        np.add.at(heights, _RANKS % last, top * ~self._wild * (last >= _RANKS))
        if (wild := float(top.dot(self._wild))) > parameters.LOST:
            heights[:last] += wild * np.roll(self._heights(stack[:-1])[:last], 1)
        return heights


def _turn(state: State) -> Turn:
    assert isinstance(state.turn, Turn)
    return state.turn


def _with_twin(state: State, seat: Seat) -> State | None:
    """With a discard laid squarely on its twin, on the side stack that a hand was last over."""
    stacks = state.standing(Role.SIDE, seat)
    place = max(stacks, key=lambda place: stacks[place].look.first_seen, default=None)
    if not place or not (top := stacks[place].top) or not top.look:
        return None
    if (t := top.look.first_seen) < state.moved_at + 0.5:
        return None
    twin = Token(top.read, top.look, came_from=HAND, by=seat, landed_at=t)
    step = Step(Kind.MOVE, top.look, twin, place, t, t, HAND, top, seat=seat)
    pile = replace(stacks[place], cards=(*stacks[place].cards, twin))
    return state.with_pile(place, pile).with_step(step)


def _shaken(state: State) -> State:
    """After a foul, nobody knows whether the players will put it right or play on."""
    return state.with_turn(_turn(state)._replace(is_firm=False))
