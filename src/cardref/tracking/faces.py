"""The explanations of a track that shows a face."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from cardref.referee.cards import DECK
from cardref.referee.table import Place, Role
from cardref.tracking import landings, staying
from cardref.tracking.blanks import SAME_PILE_MM
from cardref.tracking.evidence import Evidence, has_settled, unseen
from cardref.tracking.landings import Departure, hidden_departures, known_departures, lifts
from cardref.tracking.moves import Explanation, Explanations, Moves
from cardref.tracking.state import Beneath, Kind, Pile, State, Step
from cardref.tracking.surroundings import Surroundings
from cardref.tracking.weights import WEIGHTS

FAINTEST = 2e-4
"""Beside the best explanation. It is well below what decides an accusation."""
KNOWN = float(len(DECK))
"""The most by which a known card makes a reading likelier than a new card does."""
MOST_UNSEEN, MOST_CHAINS = 3, 4
GOING_BACK_SECONDS = 3.0
"""Within which a card that has lost a race is taken off the winner's."""
NEAR_ENOUGH = 0.02
"""The nearness to a pile below which no unseen move is tried there."""


class FaceExplainer:
    """Explains one track in one state. Explanations below `least` are not worth building."""

    def __init__(self, state: State, seen: Evidence, moves: Moves, least: float) -> None:
        self._state, self._seen, self._moves, self._least = state, seen, moves, least

    def explanations(self) -> list[Explanation]:
        state, seen, moves = self._state, self._seen, self._moves
        around = Surroundings(state, seen)
        found = [e for at in around.distances for e in staying.already_there(around, at, moves)]
        may_be_twin = not (moves.one_deck or seen.track.is_repeat)
        if any(weight > KNOWN * (KNOWN if may_be_twin else 1) for weight, _ in found):
            return found
        targets = around.targets(moves)
        nearness, nearest = targets[0]
        turned = [each for target in targets for each in self._turned(*target, state)]
        # A new card seldom stops over a pile that it might have been turned up on.
        is_passing = sum(weight for weight, _ in turned) > self._novelty / 2
        novelty = self._novelty * (WEIGHTS.passes_over_a_back if is_passing else 1)
        by_a_hand = self._by_a_hand() if has_settled(seen.track) else 1
        found += [*turned, staying.ignored(around)]
        found += _times(by_a_hand, staying.held(state, nearest, seen, moves, novelty))
        if has_settled(seen.track):
            laid_here = around.on_top * by_a_hand
            self._add_landings(found, [(near * laid_here, place) for near, place in targets])
            found += _times(by_a_hand, staying.set_aside(around, moves, nearness))
            found += _times(by_a_hand, [self._unknown(nearness, nearest)])
        return found

    def _by_a_hand(self) -> float:
        """How likely the hands are if one brought the card, beside there being no new card."""
        unseen_hand = WEIGHTS.brought_unseen + self._seen.missed_hands
        return min(max(self._moves.touches.release(self._seen.track).seen, unseen_hand), 1)

    def _add_landings(self, found: list[Explanation], targets: list[tuple[float, Place]]) -> None:
        for nearness, place in targets:
            found += self._arrivals(nearness, place, self._state)
            self._least = max(self._least, FAINTEST * _best_innocent(found))
            found += self._replacements(nearness, place)
        is_puzzling = not any(weight >= 1 and _is_ordinary(state) for weight, state in found)
        for nearness, place in targets:
            if place.role is Role.CENTRE and nearness > NEAR_ENOUGH:
                found += self._after_unseen(nearness, place, is_puzzling=is_puzzling)
                found += self._winners(nearness, place)

    @cached_property
    def _novelty(self) -> float:
        """How likely the reading is from a card that has not been seen."""
        if not self._moves.one_deck:
            return WEIGHTS.twin_in_the_same_spot if self._seen.has_lain else 1
        state = self._state
        known = [c for at, p in state.piles.items() if at.role != Role.ASIDE for c in p.cards[-4:]]
        known += [flight.cards[-1] for flight in state.air if flight.source]
        twin = max(map(self._seen.likeness, known), default=0) / KNOWN
        return max(1 - 1.05 * twin, WEIGHTS.duplicate_card)

    def _turned(self, prior: float, place: Place, state: State) -> Explanations:
        """The card was in the pile, and shows for the first time."""
        seen, pile = self._seen, state.piles.get(place)
        if not pile or pile.cards:
            return
        if pile.is_gone:  # its back may have been taken for the table
            if place.role not in self._moves.face_down_roles:
                return
            prior *= WEIGHTS.back_taken_for_the_table
        carried = {f: seen.likeness(f.cards[-1]) for f in state.air if not f.source}
        after = state.with_air(tuple(f for f in state.air if carried.get(f, 0) < 1))
        after = after.with_pile(place, Pile(seen.track, (seen.new,), Beneath.UNKNOWN))
        step = Step(Kind.TURN, seen.track, seen.new, place, seen.t, seat=place.seat)
        prior *= WEIGHTS.turned_up
        yield prior * self._novelty * max([1, *carried.values()]), after.with_step(step)

    def _arrivals(self, prior: float, place: Place, state: State) -> Explanations:
        """The card lands on a pile, or goes back to it."""
        seen = self._seen
        for each in self._departures(state, place):
            if prior * each.weight < self._least:
                continue
            home = state.piles.get(each.source) if each.source else None
            is_back = each.source == place and each.lifted_at <= seen.t
            if each.source and (is_back or self._has_slid(each, place)):
                after = each.state.laid(each.source, each.cards, seen.track)
                how = WEIGHTS.put_back_in_place if is_back else WEIGHTS.pile_slid
                yield prior * each.weight * how, replace(after, moved_at=seen.t)
            elif each.source != place and len(each.cards) == 1:
                if home and seen.distance(home) < SAME_PILE_MM:
                    continue
                least = self._least / prior
                yield from _times(prior, landings.on_top(each, place, seen, self._moves, least))

    def _departures(self, state: State, target: Place) -> Iterator[Departure]:
        """Wherever the card that is seen can have come from, weighed by its likeness."""
        seen, card, novelty = self._seen, self._seen.new, self._novelty
        for each in known_departures(state, seen, self._moves, landings.LEAST_LIKENESS):
            likeness, again = seen.likeness(each.cards[-1]), seen.of(each.cards[-1])
            if each.source:
                yield each._replace(weight=each.weight * likeness, cards=(*each.cards[:-1], again))
            elif likeness > 1:  # it was seen on its way
                state, card, novelty = each.state, again, self._novelty * likeness
        if novelty > self._least:
            for each in hidden_departures(state, card, target, seen, self._moves):
                yield each._replace(weight=each.weight * novelty)

    def _has_slid(self, departure: Departure, target: Place) -> bool:
        """Whether a whole pile has moved to a free spot that would have the same role."""
        source, piles = departure.source, departure.state.piles
        if not source or source == target or source.role in self._moves.face_down_roles:
            return False
        is_alike = (source.role, source.seat) == (target.role, target.seat)
        return is_alike and all(at not in piles or piles[at].is_gone for at in (source, target))

    def _replacements(self, nearness: float, place: Place) -> Explanations:
        """The pile's top card left before this one came."""
        seen, pile = self._seen, self._state.piles.get(place)
        if not pile or not pile.top or not seen.has_left(pile.top.track):
            return
        prior = nearness * unseen(seen.gap(pile) * (2 if place.seat else 1))
        for weight, after in lifts(self._state, place, seen, self._moves):
            if prior * weight * KNOWN > self._least:
                yield from self._turned(prior * weight, place, after)
                yield from self._arrivals(prior * weight, place, after)

    def _winners(self, nearness: float, centre: Place) -> Explanations:
        """The card lay beneath the top one, which has lost a race to it and goes back."""
        seen, pile = self._seen, self._state.piles.get(centre)
        if not pile or len(pile.cards) < 2 or not seen.has_left(pile.cards[-1].track):
            return
        if seen.t - pile.cards[-1].landed_at < GOING_BACK_SECONDS:
            for each in self._departures(self._state, centre):
                if each.source != centre and len(each.cards) == 1:
                    yield from _times(nearness, landings.beneath(each, centre, seen, self._moves))

    def _after_unseen(self, nearness: float, centre: Place, *, is_puzzling: bool) -> Explanations:
        """Other cards landed first. Only those in the air are tried, unless more are needed."""
        seen, moves, least = self._seen, self._moves, self._least / KNOWN
        chains = [(nearness, self._state)]
        for _ in range(MOST_UNSEEN):
            longer = [
                (prior * weight, after)
                for prior, before in chains
                for weight, after in landings.covered(
                    before, centre, seen, moves, least / prior, only_from_air=not is_puzzling
                )
            ]
            chains = sorted(longer, key=lambda chain: -chain[0])[:MOST_CHAINS]
            for prior, after in chains:
                yield from self._arrivals(prior, centre, after)

    def _unknown(self, nearness: float, place: Place) -> Explanation:
        """The table is adopted as it lies."""
        seen, state = self._seen, self._state
        pile = state.piles.get(place)
        was_blind = seen.was_blind(pile.track.last_seen if pile else seen.t - 0.5)
        if pile and place.role in self._moves.face_down_roles:
            state = state.with_pile(place, Pile(seen.track, (), Beneath.UNKNOWN))
        card = replace(seen.new, disputed=True, landed_at=seen.t)
        step = Step(Kind.UNKNOWN, seen.track, card, place, seen.t)
        prior = WEIGHTS.unknown_where_it_lay if seen.has_lain else WEIGHTS.unknown_step
        prior = WEIGHTS.unknown_after_a_break if was_blind else prior
        return prior * nearness, state.laid(place, (card,), seen.track).with_step(step)


def _times(factor: float, explanations: Iterable[Explanation]) -> list[Explanation]:
    return [(factor * weight, state) for weight, state in explanations]


def _is_ordinary(state: State) -> bool:
    """Whether its last step needs neither a foul nor a lost race."""
    last = state.steps[-1] if state.steps else None
    return not (last and (last.foul or last.may_have_lost_a_race))


def _best_innocent(found: list[Explanation]) -> float:
    return max((w for w, state in found if not (state.steps and state.steps[-1].foul)), default=0)
