"""Whose turn of Spite and Malice it is, and who has drawn, within one explanation."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import NamedTuple

from cardref.referee import Role, Seat
from cardref.tracking.evidence import unseen
from cardref.tracking.moves import HAND, Explanations
from cardref.tracking.state import Kind, State, Step
from cardref.tracking.tokens import Token
from cardref.tracking.weights import WEIGHTS

PASSING = 0.6
"""Seconds before a card lands in which its own arm may cross the stock. A draw takes longer."""


class TurnState(NamedTuple):
    seat: Seat | None = None
    is_firm: bool = False
    """Nothing has happened that the players may take for its end."""
    undrawn: frozenset[Seat] = frozenset()
    """Who has discarded, and has not drawn since."""
    draws_show: bool = False


def turn_of(state: State) -> TurnState:
    assert isinstance(state.turn, TurnState)
    return state.turn


def taken_by(state: State, seat: Seat) -> State:
    turn = turn_of(state)
    return state.with_turn(turn._replace(seat=seat, is_firm=True, undrawn=turn.undrawn - {seat}))


def shaken(state: State) -> State:
    """After a foul, nobody knows whether the players will put it right or play on."""
    return state.with_turn(turn_of(state)._replace(is_firm=False))


def draws(state: State, makers: Mapping[Seat, float], next_seat: Seat | None) -> Explanations:
    """What it may mean that a hand has been on the stock."""
    turn = turn_of(state)._replace(draws_show=True)
    # An arm may only have passed over it, or one draw may take several reaches.
    by_their_arm = makers[turn.seat] * WEIGHTS.arm_over_the_stock if turn.seat else 1
    passing = max(by_their_arm, WEIGHTS.arm_over_the_stock_floor)
    owes_a_draw = turn.seat in turn.undrawn
    yield WEIGHTS.touched_without_drawing if owes_a_draw else passing, state.with_turn(turn)
    for seat in turn.undrawn:
        prior = 1 if seat is turn.seat else WEIGHTS.draw_out_of_turn
        yield makers[seat] * prior, state.with_turn(turn._replace(undrawn=turn.undrawn - {seat}))
    if turn.seat and next_seat and not owes_a_draw:
        # A discard went unseen.
        handed_on = state.with_turn(TurnState(next_seat, False, turn.undrawn - {next_seat}, True))
        twinned = with_twin(handed_on, turn.seat)
        prior = WEIGHTS.draw_after_a_twin if twinned else WEIGHTS.draw_after_no_discard
        yield makers[next_seat] * prior, twinned or handed_on


def unseen_discard(state: State, t: float, missed_hands: float) -> float:
    """How likely it is that the turn has ended, with nothing to show for it."""
    turn = turn_of(state)
    if not turn.is_firm:
        return WEIGHTS.turn_in_doubt
    sides = state.standing(Role.SIDE, turn.seat).values()
    hidden = max((unseen(t - pile.track.last_on_top) for pile in sides), default=0)
    stocks = state.standing(Role.STOCK).values()
    unwatched = WEIGHTS.stock_unwatched * all(pile.track.last_seen < t - PASSING for pile in stocks)
    overlooked = missed_hands**3  # on the way to the side stack, to the stock, and back
    return WEIGHTS.unseen_discard + (hidden + overlooked) * WEIGHTS.hidden_discard + unwatched


def has_not_drawn(state: State, seat: Seat, t: float) -> bool:
    turn = turn_of(state)
    owes = turn.draws_show and seat is turn.seat and seat in turn.undrawn
    return owes and _stock_lay_untouched(state, t)


def _stock_lay_untouched(state: State, t: float) -> bool:
    """Whether the stock has been in plain view, with no hand near it, since the last move."""
    since = max((step.t for step in state.steps if step.kind is Kind.MOVE), default=-inf) + PASSING
    tracks = [pile.track for pile in state.standing(Role.STOCK).values()]
    return any(
        track.last_seen >= t - PASSING
        and not any(since < near < t - PASSING for near in (track.held_at, *track.hands_near))
        for track in tracks
    )


def with_twin(state: State, seat: Seat) -> State | None:
    """With a discard laid squarely on its twin, on the side stack that a hand was last over."""
    stacks = state.standing(Role.SIDE, seat)
    handled_at = {at: max(pile.track.first_seen, pile.track.held_at) for at, pile in stacks.items()}
    place = max(handled_at, key=handled_at.__getitem__, default=None)
    if not place or not (top := stacks[place].top) or not top.track:
        return None
    if (t := handled_at[place]) < state.moved_at + 0.5:
        return None
    twin = Token(top.read, top.track, came_from=HAND, by=seat, landed_at=t)
    step = Step(Kind.MOVE, top.track, twin, place, t, t, HAND, top, seat=seat)
    pile = replace(stacks[place], cards=(*stacks[place].cards, twin))
    return state.with_pile(place, pile).with_step(step)
