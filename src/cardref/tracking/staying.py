"""The explanations of a face by which no card has landed."""

from dataclasses import replace
from math import inf

from cardref.referee.table import Place, Role
from cardref.tracking.evidence import Evidence, unseen
from cardref.tracking.landings import LEAST_LIKENESS, known_departures, lifts
from cardref.tracking.moves import Explanation, Explanations, Moves, free_place
from cardref.tracking.state import Flight, Kind, Pile, State, Step
from cardref.tracking.surroundings import Surroundings
from cardref.tracking.tokens import Token
from cardref.tracking.track import TOUCHING_MM
from cardref.tracking.weights import WEIGHTS

DEEPEST_UNCOVERED, MOST_IN_A_FAN = 2, 6
AWAY_SECONDS = 2.0
"""A pile that is out of sight for so long, and then lies differently, has been moved."""
VAGUE = 0.35
"""A face whose rank is less sure than this, on the bare table, may be no card."""


def already_there(around: Surroundings, place: Place, moves: Moves) -> Explanations:
    """It is the pile's top card, or a lower one: uncovered, or only peeping out."""
    state, seen = around.state, around.seen
    pile, is_on_it = state.piles[place], around.distances[place] <= TOUCHING_MM
    for depth, card in enumerate(reversed(pile.cards)):
        may_be_it = (is_on_it and not depth) or seen.likeness(card) >= LEAST_LIKENESS
        if not may_be_it or not (is_on_it or seen.has_left(card.track)):
            continue
        weight = around.nearness(place) * seen.stillness(card)
        weight *= seen.likeness(card) if depth else seen.rereading(card)
        if not depth:
            yield weight, _with_top_seen(state, place, seen)
            continue
        if place.role is Role.ASIDE:  # a fan shows any of its cards
            yield weight, state
            continue
        is_overlaid = not seen.has_left(pile.cards[-1].track)
        is_lapped = is_overlaid or seen.track.on_top < 0.8 * seen.track.frames
        shows = WEIGHTS.lapped_card_shows if is_lapped else WEIGHTS.buried_card_shows
        peeping = max(seen.buried, shows)
        yield weight * peeping, _noted(state, Kind.STAY, card, place, seen)
        if not is_overlaid and depth <= DEEPEST_UNCOVERED:
            for prior, after in _lifted(state, place, depth, seen, moves):
                yield weight * prior, _with_top_seen(after, place, seen)


def held(state: State, over: Place, seen: Evidence, moves: Moves, novelty: float) -> Explanations:
    """It is in a hand. `novelty` is its likelihood if it has lain on no pile."""
    known = list(known_departures(state, seen, moves, 1))
    in_a_hand = seen.held if over.role in moves.face_down_roles else seen.held_out
    if all(each.source for each in known):
        after = state.with_air((*state.air, Flight((seen.new,), None, seen.t)))
        yield in_a_hand * novelty, _noted(after, Kind.HELD, seen.new, over, seen)
    for each in known:
        if each.source == over and each.lifted_at == inf:
            continue  # to be held over its own pile is as good as lying there
        card = each.cards[-1]
        weight = in_a_hand * each.weight * seen.likeness(card)
        weight *= 1 if each.source else novelty * max(seen.stillness(card), 1)
        weight *= WEIGHTS.held_over_its_pile if each.source == over else 1
        since = min(each.lifted_at, seen.t) if each.source else seen.t
        flight = Flight((*each.cards[:-1], seen.of(card)), each.source, since)
        after = each.state.with_air((*each.state.air, flight))
        yield weight, _noted(after, Kind.HELD, seen.of(card), over, seen)


def ignored(around: Surroundings) -> Explanation:
    """It is no card, or one that lies buried and was never known."""
    state, seen, reading = around.state, around.seen, around.seen.track.reading
    if reading and reading.rank_probability < VAGUE and around.is_apart:
        return WEIGHTS.phantom, state
    if seen.track.is_plain and around.is_clear:
        return seen.buried * WEIGHTS.plain_phantom, state
    has_no_room = seen.track.is_plain and around.are_all_known
    return seen.buried * (WEIGHTS.unknown_card_shows if has_no_room else 1), state


def set_aside(around: Surroundings, moves: Moves, in_play: float) -> Explanations:
    """It is no part of the game. `in_play` is how well its position suits a pile that is."""
    state, seen = around.state, around.seen
    if not around.is_apart or not seen.track.let_go:
        return
    strays = {at: seen.distance(pile) for at, pile in state.piles.items() if at.role is Role.ASIDE}
    nearest = min(strays, key=strays.__getitem__, default=None)
    distance = strays[nearest] if nearest else inf
    is_on_one = distance < TOUCHING_MM
    place = nearest if nearest and is_on_one else free_place(state, Role.ASIDE)
    others = state.piles[place].cards[-MOST_IN_A_FAN:] if place in state.piles else ()
    stray = Pile(seen.track, (*others, seen.new))
    apart = 1 if seen.track.is_crowded else max(1 - in_play, WEIGHTS.stray_among_piles)
    prior = WEIGHTS.new_stray * apart
    if (seen.track.is_crowded and distance < 2 * TOUCHING_MM) or (is_on_one and in_play < 0.5):
        prior = 1  # where a player holds a fan, one card after another shows
    yield prior * seen.strayness, state.with_pile(place, stray)
    for each in known_departures(state, seen, moves, 1):
        if len(each.cards) > 1 and each.source and not each.source.seat:  # a finished stack
            weight = each.weight * seen.likeness(each.cards[-1]) * WEIGHTS.stack_set_aside
            yield weight, each.state.with_pile(place, stray)


def _lifted(state: State, place: Place, cards: int, seen: Evidence, moves: Moves) -> Explanations:
    for prior, after in lifts(state, place, seen, moves):
        if cards == 1:
            yield prior, after
            continue
        for more, last in _lifted(after, place, cards - 1, seen, moves):
            yield prior * more * unseen(seen.gap(state.piles[place])), last


def _with_top_seen(state: State, place: Place, seen: Evidence) -> State:
    pile = state.piles[place]
    card = seen.of(pile.cards[-1])
    after = state.with_pile(place, Pile(seen.track, (*pile.cards[:-1], card), pile.beneath))
    if seen.track.is_repeat:
        return after
    has_moved = seen.gap(pile) > AWAY_SECONDS and seen.stillness(pile.cards[-1]) < 1
    if has_moved and place.role is not Role.ASIDE:
        after = replace(after, moved_at=max(after.moved_at, seen.t))
    return _noted(after, Kind.STAY, card, place, seen)


def _noted(state: State, kind: Kind, card: Token, place: Place, seen: Evidence) -> State:
    return state.with_step(Step(kind, seen.track, card, place, seen.t))
