"""The steps by which a card leaves one pile and comes to another."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from cardref.referee.table import Place, Role
from cardref.tracking.evidence import Evidence, unseen
from cardref.tracking.hands import FLIGHT_SECONDS
from cardref.tracking.moves import Explanations, Moves
from cardref.tracking.releases import CARRYING_SECONDS
from cardref.tracking.state import AIR_SECONDS, Beneath, Flight, Kind, Pile, State, Step
from cardref.tracking.tokens import ANY_CARD, Token
from cardref.tracking.touches import FRAME_SECONDS
from cardref.tracking.track import LAPPING_MM, CardTrack, Shows
from cardref.tracking.weights import WEIGHTS
from cardref.vision.sighting import BEYOND_DOUBT

LEAST_LIKENESS = 0.01
SECOND_THOUGHTS = 6.0
"""Seconds in which a fair card may go back to the hand. One in dispute may at any time."""
NOTICING_SECONDS = 1.3
"""Before which a player has hardly noticed a foul, and taken the card back."""
OWN_LANDING = 0.1
"""Seconds for which a card hides a pile as it lands. Only one from another pile can race it."""
THROW_MM = 150
LEAST_PRIOR = 3e-4
"""Below which a source is not worth trying."""


class Departure(NamedTuple):
    """A card that has left somewhere, and the state without it."""

    weight: float
    state: State
    cards: tuple[Token, ...]
    source: Place | None
    lifted_at: float = inf


def lifts(state: State, place: Place, seen: Evidence, moves: Moves) -> Explanations:
    """The top card of a pile is in the air, or back in its player's hand."""
    card = state.piles[place].cards[-1]
    after, home = state.lifted(place, 1, seen.t), card.came_from
    is_recent = card.disputed or seen.t - card.landed_at < SECOND_THOUGHTS
    odds = moves.returning(state, card) if home and home.role is Role.HAND and is_recent else 0
    yield _leaving(card, place, seen.t) / max(odds, 1), after
    if home and odds:
        move = Step(Kind.MOVE, seen.track, card, home, seen.t, source=place)
        in_hand = after.with_air((*state.air, Flight((card,), None, seen.t)))
        for ruling in moves.rulings(in_hand, move):
            prior = ruling.prior * _noticing(card, seen.t)
            yield prior, ruling.state.with_step(replace(move, seat=ruling.seat, foul=ruling.foul))


def known_departures(
    state: State, seen: Evidence, moves: Moves, likeness: float = 0
) -> Iterator[Departure]:
    """The cards in the air, and those on piles not seen since, that have this likeness or more."""
    for flight in state.air:
        if seen.likeness(flight.cards[-1]) < likeness:
            continue
        prior = flight.survival(seen.t - AIR_SECONDS)  # it may have landed out of sight
        yield Departure(prior, state.without(flight), flight.cards, flight.source, flight.since)
    for place, pile in state.piles.items():
        if pile.top and seen.has_left(pile.top.track) and seen.likeness(pile.top) >= likeness:
            prior = _leaving(pile.top, place, seen.t)
            rest_of_pile = Pile(pile.track, pile.cards[:-1], pile.beneath)
            yield Departure(prior, state.with_pile(place, rest_of_pile), (pile.top,), place)
            if len(pile.cards) > 1 and likeness and seen.has_left(pile.cards[-2].track):
                prior = WEIGHTS.own_pile_lifted if place.seat else moves.taking(state, place)
                yield Departure(prior, state.with_pile(place, Pile(pile.track)), pile.cards, place)


def hidden_departures(
    state: State, card: Token, target: Place, seen: Evidence, moves: Moves
) -> Iterator[Departure]:
    """The ways in which a card can come that has not lain face up."""
    piles = {
        place: pile
        for place, pile in state.piles.items()
        if place != target and place.role in moves.face_down_roles and len(pile.cards) < 2
    }
    carry = card.track and seen.carry_of(card.track)
    blanks = {place: pile.track for place, pile in piles.items() if not pile.top}
    carried_from = {at for at in blanks if carry and carry.first.distance(blanks[at]) < LAPPING_MM}
    was_seen_to_leave = any(not piles[place].is_gone for place in carried_from)
    elsewhere = WEIGHTS.carried_from_elsewhere if was_seen_to_leave else 1
    for source in moves.hidden_sources(target):
        yield Departure(elsewhere, state, (card,), source)
    for place, pile in piles.items():
        has_left, gap = seen.has_left(pile.track), seen.gap(pile)
        if pile.top:
            prior = has_left * unseen(gap) * unseen(gap / 2) * (pile.beneath is not Beneath.TABLE)
        elif place in carried_from:
            prior = 1 if pile.beneath is not Beneath.TABLE else WEIGHTS.carried_from_a_bare_pile
        else:  # another back may show already, or the bare table
            is_fresh = seen.t - pile.track.first_seen < FLIGHT_SECONDS and not pile.is_gone
            unnoticed = has_left * unseen(gap) * (not pile.is_gone)
            prior = elsewhere * max(unnoticed, is_fresh * WEIGHTS.from_under_a_fresh_back)
        if prior > LEAST_PRIOR:
            after = state.lifted(place, 1, seen.t) if pile.top else state
            if has_left and not pile.is_gone:
                after = after.with_beneath(place, Beneath.UNKNOWN)
            yield Departure(prior, after, (card,), place)


def on_top(
    departure: Departure, target: Place, seen: Evidence, moves: Moves, least: float
) -> Explanations:
    """Each way that the game has to understand a card's landing on a pile."""
    state, card, source = departure.state, departure.cards[-1], departure.source
    pile = state.piles.get(target)
    if pile and pile.is_gone:
        pile = None
    earliest, t, error = _times(departure, pile, seen, moves)
    onto, is_blind = pile.top if pile else None, seen.was_blind(earliest)
    is_unsettled = any(each.source == target and not target.seat for each in state.air)
    is_adopted = onto and onto.disputed and not onto.came_from
    can_accuse = card.track and not is_adopted and not is_blind and not is_unsettled
    move = Step(
        Kind.MOVE, seen.track, card, target, t, earliest, source, onto, departure.lifted_at,
        error=error,
    )  # fmt: skip
    for ruling in moves.rulings(state, move):
        share = ruling.share(card.believed if card.corrected else card.read)
        weight = departure.weight * ruling.prior * share
        if ruling.foul and card.read is ANY_CARD:  # nothing at all speaks for it
            weight *= WEIGHTS.unread_foul
        if weight < least:
            continue
        landed = Token(
            card.read, card.track, ruling.cards, card.corrections, source, ruling.seat, t,
            disputed=ruling.disputed or ruling.foul is not None or is_blind,
            foul=ruling.foul, height=onto.height + 1 if onto else 1, earlier=card.earlier,
        )  # fmt: skip
        step = Step(
            move.kind, move.track, landed, target, t, earliest, source, onto, move.lifted_at,
            ruling.seat, ruling.foul if can_accuse else None, error,
        )  # fmt: skip
        after = ruling.state.laid(target, (*departure.cards[:-1], landed), seen.track)
        yield weight, after.with_step(step)
        if step.foul and pile and not target.seat:  # the top card may have changed meanwhile
            stale = min(seen.gap(pile) / WEIGHTS.stale_seconds, 1) ** 3 * WEIGHTS.stale_top
            yield weight * stale, after.with_step(replace(step, foul=None))


def beneath(departure: Departure, centre: Place, seen: Evidence, moves: Moves) -> Explanations:
    """The card won a race unseen, and shows now that the loser's is taken off it."""
    state, card, source = departure.state, departure.cards[-1], departure.source
    pile = state.piles[centre]
    *below, loser = pile.cards
    lost = next((s for s in reversed(state.steps) if s.target == centre and s.changes_table), None)
    carry = seen.carry_of(seen.track)
    if not lost or lost.t != loser.landed_at or (carry and carry.last_away > lost.t):
        return
    t, onto = lost.t - FRAME_SECONDS, below[-1]
    move = Step(Kind.MOVE, seen.track, card, centre, t, t, source, onto, error=2 * FRAME_SECONDS)
    for ruling in moves.winning_unseen(state, move, loser):
        winner = replace(
            card, ruled=ruling.cards, came_from=source, by=ruling.seat, landed_at=t,
            height=loser.height, disputed=False, foul=None,
        )  # fmt: skip
        beaten = replace(loser, disputed=True, height=loser.height + 1)
        index, steps = state.steps.index(lost), list(state.steps)
        steps.insert(index, replace(move, card=winner, seat=ruling.seat))
        raced = state.with_pile(centre, Pile(seen.track, (*below, winner, beaten), pile.beneath))
        raced = replace(raced.with_step(steps[index]), steps=tuple(steps))  # counted, and in order
        for prior, after in lifts(raced, centre, seen, moves):
            yield departure.weight * ruling.prior * ruling.share(card.read) * prior, after


def covered(
    state: State, centre: Place, seen: Evidence, moves: Moves, least: float, *, only_from_air: bool
) -> Explanations:
    """A move to a centre pile, whose card was covered before it was seen there."""
    pile = state.piles.get(centre)
    gap = min(seen.gap(pile), AIR_SECONDS / 4 if not pile or pile.is_gone else inf)
    if pile and _may_be_covered(pile, seen):
        gap = max(gap, 2 * AIR_SECONDS)
    by_a_hand = 1 if _was_reached(pile, seen) else WEIGHTS.unseen_with_no_hand_near
    departures = [
        each
        for each in known_departures(state, seen, moves)
        if each.source
        and each.source.seat
        and len(each.cards) == 1
        and not _is_seen(each.cards[0], seen)
        and (each.lifted_at < inf or not only_from_air)
    ]
    for flight in state.air:  # seen on its way from a hand or from under a back
        card = flight.cards[0]
        if not flight.source and _was_held_over(card.track, pile) and not _is_seen(card, seen):
            departures += hidden_departures(state.without(flight), card, centre, seen, moves)
    if not only_from_air:
        departures += hidden_departures(state, Token(ANY_CARD), centre, seen, moves)
    for departure in departures:
        card = departure.cards[0]
        held = card.track if _was_held_over(card.track, pile) else None
        prior = WEIGHTS.unseen_after_a_hold if held else by_a_hand * _going_unseen(departure, gap)
        if prior * departure.weight < least / 20:
            continue
        card = replace(card, track=None, held=held, earlier=card.readings)
        hidden = departure._replace(cards=(card,))
        for weight, after in on_top(hidden, centre, seen, moves, least / prior):
            yield weight * prior, after


def _going_unseen(departure: Departure, gap: float) -> float:
    """How likely a card is to land and be covered, while its pile is hidden for so long."""
    if departure.lifted_at < inf:
        return WEIGHTS.unseen_from_the_air * unseen(gap + AIR_SECONDS / 2)
    if departure.cards[0].track:
        return WEIGHTS.unseen_from_a_pile * unseen(gap)
    return WEIGHTS.unseen_from_hiding * unseen(gap - OWN_LANDING)


def _was_reached(pile: Pile | None, seen: Evidence) -> bool:
    """Whether a hand was near a pile while it was hidden, before the one that brought this card."""
    if not pile:
        return True
    until = seen.t - CARRYING_SECONDS
    since = min(pile.track.last_on_top, until) - CARRYING_SECONDS
    return seen.nearest_approach(pile.track, since, until) < THROW_MM


def _may_be_covered(pile: Pile, seen: Evidence) -> bool:
    """Whether a hand has been to a pile whose top card was plain before, and has not been since."""
    top = pile.top
    if not (top and top.track and top.rank_probability > BEYOND_DOUBT):
        return False
    since = max(top.track.last_plain, top.landed_at + CARRYING_SECONDS)
    gap = seen.nearest_approach(pile.track, since, seen.t - 2 * CARRYING_SECONDS)
    return gap < THROW_MM


def _leaving(card: Token, place: Place, t: float) -> float:
    """A card leaves the centre only to go back, and one that was never let go was hardly there."""
    was_let_go = card.track is None or card.track.let_go > 0
    is_free = place.seat or (card.disputed and was_let_go)
    if not is_free:
        return WEIGHTS.centre_card_lifted
    return _noticing(card, t) if card.foul else 1


def _noticing(card: Token, t: float) -> float:
    """How likely it is that a card which has landed is taken back as soon as this."""
    if card.disputed and not card.foul:  # its player sees that the race is lost as it lands
        return 1
    needed = NOTICING_SECONDS if card.foul else NOTICING_SECONDS / 2
    return WEIGHTS.taken_back_at_once if t - card.landed_at < needed else 1


def _was_held_over(track: CardTrack | None, pile: Pile | None) -> bool:
    if not track or not pile:
        return False
    return track.first_seen > pile.track.first_seen and track.distance(pile.track) < LAPPING_MM


def _is_seen(card: Token, seen: Evidence) -> bool:
    return float(card.read.dot(seen.read)) > 0.3


def _times(
    departure: Departure, pile: Pile | None, seen: Evidence, moves: Moves
) -> tuple[float, float, float]:
    """The earliest that a card can have landed, the likeliest time, and that time's error."""
    if pile and pile.top and pile.track.shows is Shows.BACK:  # it landed face down
        return pile.track.first_seen - 1, pile.track.first_seen, 1
    card = departure.cards[-1]
    earliest = min(pile.track.last_on_top if pile else seen.t - 0.5, seen.t - 0.05)
    covers_from = pile.top.landed_at if pile and pile.top else -inf
    after = max(earliest, covers_from)
    if departure.source and departure.source in departure.state.piles:
        after = max(after, departure.state.piles[departure.source].track.last_seen)
    sight = card.track or card.held
    release = moves.touches.release(sight) if sight else None
    # A hand that comes long after a card has left its pile is not the one that laid it.
    flown = departure.lifted_at + AIR_SECONDS / 4
    is_overdue = max(flown, after) < seen.t - 2 * AIR_SECONDS and flown < inf
    if release and release.hand and not is_overdue:
        return earliest, min(max(release.t, covers_from), seen.t), release.error
    seat = departure.source.seat if departure.source and not sight else None
    if seat and after <= (came := moves.touches.arrivals(seen.track).get(seat, inf)) < seen.t:
        return earliest, came, 2 * FRAME_SECONDS
    gap = max(seen.t - after, 0)
    t = seen.t - min(gap / 2, max(gap / 2 - 0.6, 0.03), 0.6)
    if is_overdue or not card.track:
        t = min(max(flown, after if card.track else covers_from), t)
    return earliest, t, min(seen.t - t + FRAME_SECONDS / 2, 1)
