"""The explanations of a track that shows no face: a card's back, or the bare table."""

from dataclasses import replace

from cardref.referee.table import Place, Role
from cardref.tracking.evidence import Evidence
from cardref.tracking.landings import covered, lifts
from cardref.tracking.moves import Explanations, Moves, free_place
from cardref.tracking.state import Beneath, Pile, State
from cardref.tracking.track import Shows
from cardref.tracking.tracker import OVERLAP_MM
from cardref.tracking.weights import WEIGHTS

SAME_PILE_MM = 35
PLAINLY_LYING = 0.003
"""The likelihood of a hold, below which a back may begin a pile."""


def explain_blank(state: State, seen: Evidence, moves: Moves) -> Explanations:
    place, distance = next(iter(seen.nearby(state).items()), (None, 0))
    if seen.track.shows is Shows.BARE:
        is_on_pile = distance < SAME_PILE_MM
        yield from _bare(state, place, seen, moves) if place and is_on_pile else [(1, state)]
    elif place and distance < OVERLAP_MM:
        yield from _back(state, place, seen, moves)
    else:
        yield from _new_back(state, seen, moves)


def _bare(state: State, place: Place, seen: Evidence, moves: Moves) -> Explanations:
    pile, track = state.piles[place], seen.track
    if not seen.has_left(pile.top.track if pile.top else pile.track):
        yield 1, state
        return
    if place.role is Role.ASIDE:
        yield 1, state.with_pile(place, Pile(track))
        return
    yield seen.hidden, state
    below = pile.cards[-2].track if len(pile.cards) > 1 else None
    if below and (not seen.has_left(below) or track.distance(below) > SAME_PILE_MM):
        yield from lifts(state, place, seen, moves)  # only a card that lay wide has gone
        return
    gone = Pile(track)
    prior = moves.running_out(state, place)
    if len(pile.cards) == 1:
        for weight, after in lifts(state, place, seen, moves):
            yield prior * weight, after.with_pile(place, gone)
    elif not pile.cards:
        yield max(prior, WEIGHTS.face_down_pile_gone), state.with_pile(place, gone)
    elif place.role is Role.CENTRE:
        yield from _centre_taken(state, place, seen, moves)
    else:
        yield WEIGHTS.own_pile_lifted, _taken(state, place, seen)


def _centre_taken(state: State, centre: Place, seen: Evidence, moves: Moves) -> Explanations:
    """With or without a last card that was never seen on it."""
    prior = moves.taking(state, centre)
    yield prior, _taken(state, centre, seen)
    if prior == 1:
        return
    for weight, after in covered(state, centre, seen, moves, prior / 10, only_from_air=False):
        if moves.taking(after, centre) == 1:
            yield weight, _taken(after, centre, seen)


def _taken(state: State, place: Place, seen: Evidence) -> State:
    """With a whole pile in the air."""
    cards = len(state.piles[place].cards)
    return state.lifted(place, cards, seen.t).with_pile(place, Pile(seen.track))


def _back(state: State, place: Place, seen: Evidence, moves: Moves) -> Explanations:
    pile, backs = state.piles[place], Pile(seen.track, beneath=Beneath.BACKS)
    if not pile.top:
        after = state.with_pile(place, backs)
        yield from moves.handled(after, seen.track) if place.role is Role.STOCK else [(1, after)]
        return
    yield max(seen.buried, seen.held * WEIGHTS.back_held_over_a_pile), state
    if not seen.has_left(pile.top.track):
        yield WEIGHTS.back_beside_a_top, state
    elif place.role in moves.face_down_roles:
        prior = WEIGHTS.back_where_none_was if pile.beneath is Beneath.TABLE else 1
        prior *= WEIGHTS.second_card_lifted ** (len(pile.cards) - 1)
        for weight, after in lifts(state, place, seen, moves):
            yield prior * weight, after.with_pile(place, backs)
    else:  # a card has landed face down, or a finished stack is turned over
        prior = WEIGHTS.face_down_on_an_own_pile if place.seat else WEIGHTS.face_down_on_the_centre
        yield prior, state.with_pile(place, replace(pile, track=seen.track))
        if place.role is Role.CENTRE and (prior := moves.taking(state, place)) == 1:
            yield prior, _taken(state, place, seen)


def _new_back(state: State, seen: Evidence, moves: Moves) -> Explanations:
    """A pile that seemed gone, a stock that was overlooked, or nothing of the game's."""
    backs = Pile(seen.track, beneath=Beneath.BACKS)
    yield max(seen.held, WEIGHTS.stray_back), state
    for place, pile in state.piles.items():
        has_backs = place.role is Role.STOCK or place.role in moves.face_down_roles
        if has_backs and pile.is_gone and seen.distance(pile) < SAME_PILE_MM and seen.track.let_go:
            yield WEIGHTS.pile_returns, state.with_pile(place, backs)
            return
    is_in_centre = moves.position(seen.track).depth < 0.6
    if is_in_centre and not state.standing(Role.STOCK) and seen.held < PLAINLY_LYING:
        yield WEIGHTS.overlooked_stock, state.with_pile(free_place(state, Role.STOCK), backs)
