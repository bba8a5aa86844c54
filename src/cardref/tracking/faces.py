"""The explanations of a look that shows a face."""

from collections.abc import Iterator
from dataclasses import replace
from math import exp, inf

from cardref.referee.table import Place, Role
from cardref.tracking import parameters
from cardref.tracking.blanks import SAME_PILE_MM
from cardref.tracking.evidence import MOVED, Evidence, unseen
from cardref.tracking.landings import (
    LEAST_LIKENESS,
    Departure,
    Explanation,
    hidden_departures,
    known_departures,
    laid,
    landings,
    lifts,
    unseen_landings,
)
from cardref.tracking.moves import Moves, unused
from cardref.tracking.state import Beneath, Flight, Kind, Pile, State, Step
from cardref.tracking.tokens import Token

FAINTEST = 2e-4
PLAIN = 60.0
"""An explanation with no move that is this likely needs no rival."""
MOST_UNSEEN = 3
TOUCHING_MM = 45
"""A card whose middle is nearer than this to a pile's lies on it."""


class FaceExplainer:
    """Explains one look in one state. Explanations below `least` are not worth building."""

    def __init__(self, state: State, seen: Evidence, moves: Moves, least: float) -> None:
        self._state, self._seen, self._moves, self._least = state, seen, moves, least
        self._nearby = seen.nearby(state)

    def explanations(self) -> list[Explanation]:
        found = [each for place in self._nearby for each in self._already_there(place)]
        may_be_twin = not (self._moves.one_deck or self._seen.look.is_repeat)
        if any(weight > PLAIN * (50 if may_be_twin else 1) for weight, _ in found):
            return found
        seen, state = self._seen, self._state
        self._new = seen.new
        self._novelty = self._how_new()
        targets = self._targets()
        turned = [each for target in targets for each in self._turned(*target, state)]
        found += [*turned, *self._no_landing(targets[0][1], sum(weight for weight, _ in turned))]
        if not seen.may_have_landed:
            return found
        for nearness, place in targets:
            found += self._arrivals(nearness, state, place)
            self._least = max(
                self._least,
                FAINTEST
                * max((w for w, s in found if not (s.steps and s.steps[-1].foul)), default=0),
            )
            found += self._replacements(nearness, place)
        innocent = (w for w, after in found if not (after.steps and after.steps[-1].foul))
        is_puzzling = max(innocent, default=0) < 1
        for nearness, place in targets:
            if place.role is Role.CENTRE and nearness > parameters.UNUSUAL:
                found += self._after_unseen(nearness, state, place, is_puzzling=is_puzzling)
        return [*found, *self._unknown(*targets[0])]

    def _targets(self) -> list[tuple[float, Place]]:
        """The piles that the card may be on, each with how well its place agrees, best first."""
        scatter = parameters.SCATTER_MM
        piles = {at: mm for at, mm in self._nearby.items() if at.role not in _NO_TARGETS}
        nearest = min(piles.values(), default=10 * scatter)
        wide = exp(-max(nearest - TOUCHING_MM, 0) / scatter)
        targets = []
        for place, mm in piles.items():
            nearness = exp((nearest**2 - mm**2) / (2 * scatter**2)) * wide ** (
                3 if place.seat else 1
            )
            is_uncovered = self._state.piles[place].look.last_on_top >= self._seen.t
            is_beside = is_uncovered and mm > TOUCHING_MM + scatter
            targets.append((nearness * (parameters.UNUSUAL if is_beside else 1), place))
        apart = exp(-((max(TOUCHING_MM + scatter / 2 - nearest, 0) / (scatter / 2)) ** 2))
        apart *= 0.1 if self._seen.look.is_crowded and nearest > 2 * TOUCHING_MM else 1
        apart *= min(self._seen.look.let_go / 2, 1) ** 2 + parameters.UNKNOWN
        targets += [
            (apart * w, at) for w, at in self._moves.new_piles(self._state, self._seen.look)
        ]
        targets.sort(key=lambda pair: -pair[0])
        return targets[:1] + [pair for pair in targets[1:] if pair[0] > parameters.UNKNOWN]

    def _how_new(self) -> float:
        """How likely the reading is from a card that has not been seen."""
        if not self._moves.one_deck:
            return 1
        state = self._state
        known = [c for at, p in state.piles.items() if at.role != Role.ASIDE for c in p.cards[-4:]]
        known += [flight.cards[-1] for flight in state.air if flight.source]
        twin = max(map(self._seen.likeness, known), default=0) / 50
        return max(1 - twin, parameters.MISREAD_SUIT / 2)

    def _already_there(self, place: Place) -> Iterator[Explanation]:
        """It is the pile's top card, or a lower one: uncovered, or only peeping out."""
        seen, pile = self._seen, self._state.piles[place]
        beyond = max(self._nearby[place] - TOUCHING_MM, 0)
        nearness = exp(-beyond / parameters.SCATTER_MM)
        for depth, card in enumerate(reversed(pile.cards)):
            if seen.likeness(card) < (LEAST_LIKENESS if depth or beyond else 0):
                continue
            weight = nearness * seen.likeness(card) * seen.stillness(card)
            if beyond and not seen.has_left(card.look):
                continue
            if not depth:
                yield weight, self._with_top_seen(self._state, place)
                continue
            is_overlaid = not seen.has_left(pile.cards[-1].look)
            top = pile.cards[-1].look
            is_plain = top is not None and top.last_on_top >= seen.t
            peeping = max(seen.buried, parameters.FOUL if is_plain else parameters.LOST)
            yield weight * peeping, self._with_note(self._state, Kind.STAY, card, place)
            if not is_overlaid and depth <= 2:
                for prior, after in self._uncovered(self._state, place, depth):
                    yield weight * prior, self._with_top_seen(after, place)

    def _uncovered(self, state: State, place: Place, cards: int) -> Iterator[Explanation]:
        for prior, after in lifts(state, place, self._seen, self._moves):
            if cards == 1:
                yield prior, after
            else:
                for more, last in self._uncovered(after, place, cards - 1):
                    yield prior * more * unseen(self._seen.gap(state.piles[place])), last

    def _with_top_seen(self, state: State, place: Place) -> State:
        pile, seen = state.piles[place], self._seen
        card = seen.of(pile.cards[-1])
        after = state.with_pile(place, Pile(seen.look, (*pile.cards[:-1], card), pile.beneath))
        return after if seen.look.is_repeat else self._with_note(after, Kind.STAY, card, place)

    def _with_note(self, state: State, kind: Kind, card: Token, place: Place) -> State:
        return state.with_step(Step(kind, self._seen.look, card, place, self._seen.t))

    def _departures(self, state: State, target: Place) -> Iterator[Departure]:
        """Wherever the card that is seen can have come from, weighed by its likeness."""
        seen, card, novelty = self._seen, self._new, self._novelty
        for each in known_departures(state, seen, self._moves, LEAST_LIKENESS):
            likeness = seen.likeness(each.cards[-1])
            again = seen.of(each.cards[-1])
            if each.source:
                cards = (*each.cards[:-1], again)
                yield Departure(
                    each.weight * likeness, each.state, cards, each.source, each.lifted_at
                )
            elif likeness > 1:
                state, card, novelty = each.state, again, self._novelty * likeness
        if novelty > self._least:
            for each in hidden_departures(state, card, target, seen, self._moves):
                yield Departure(each.weight * novelty, each.state, each.cards, each.source)

    def _turned(self, prior: float, place: Place, state: State) -> Iterator[Explanation]:
        """The card was in the pile, and shows for the first time."""
        seen, pile = self._seen, state.piles.get(place)
        if pile and not pile.cards and pile.beneath is not Beneath.TABLE:
            step = Step(Kind.TURN, seen.look, self._new, place, seen.t, seat=place.seat)
            turned = Pile(seen.look, (self._new,), Beneath.UNKNOWN)
            glimpses = (seen.likeness(each.cards[-1]) for each in state.air if not each.source)
            weight = prior * self._novelty * max(1, *glimpses, 1)
            rest = tuple(f for f in state.air if f.source or seen.likeness(f.cards[-1]) < 1)
            yield weight, state.with_air(rest).with_pile(place, turned).with_step(step)

    def _arrivals(self, prior: float, state: State, place: Place) -> Iterator[Explanation]:
        """The card lands on a pile, or goes back to it."""
        seen = self._seen
        for each in self._departures(state, place):
            if prior * each.weight < self._least:
                continue
            if source := self._slid(each, place):
                after = replace(laid(each.state, source, each.cards, seen), moved_at=seen.t)
                yield prior * each.weight * MOVED, after
            elif each.source != place:
                home = state.piles.get(each.source) if each.source else None
                if len(each.cards) > 1 or (home and seen.distance(home) < SAME_PILE_MM):
                    continue
                for weight, after in landings(each, place, seen, self._moves, self._least / prior):
                    yield prior * weight, after
            elif each.lifted_at <= seen.t:
                after = replace(laid(each.state, place, each.cards, seen), moved_at=seen.t)
                yield prior * each.weight * 3 * MOVED, after

    def _slid(self, departure: Departure, target: Place) -> Place | None:
        """The pile that has moved, whole, to a free spot that would have the same role."""
        source, piles = departure.source, departure.state.piles
        if not source or source == target or source.role in self._moves.face_down_roles:
            return None
        is_alike = (source.role, source.seat) == (target.role, target.seat)
        are_free = all(at not in piles or piles[at].is_gone for at in (source, target))
        return source if is_alike and are_free and source.role is not Role.HAND else None

    def _replacements(self, nearness: float, place: Place) -> Iterator[Explanation]:
        """The pile's top card left before this one came."""
        seen, pile = self._seen, self._state.piles.get(place)
        if not pile or not pile.top or not seen.has_left(pile.top.look):
            return
        prior = nearness * unseen(seen.gap(pile) * (2 if place.seat else 1))
        for weight, after in lifts(self._state, place, seen, self._moves):
            if prior * weight * PLAIN > self._least:
                yield from self._turned(prior * weight, place, after)
                yield from self._arrivals(prior * weight, after, place)

    def _after_unseen(
        self, nearness: float, state: State, centre: Place, *, is_puzzling: bool
    ) -> Iterator[Explanation]:
        """Other cards landed first. Unless the look needs them, only those in the air are tried."""
        chains = [(nearness, state)]
        for _ in range(MOST_UNSEEN):
            chains = [
                (prior * weight, after)
                for prior, before in chains
                for weight, after in unseen_landings(
                    before,
                    centre,
                    self._seen,
                    self._moves,
                    self._least / prior / PLAIN,
                    only_from_air=not is_puzzling,
                )
            ]
            chains = sorted(chains, key=lambda chain: -chain[0])[:4]
            for prior, after in chains:
                yield from self._arrivals(prior, after, centre)

    def _no_landing(self, place: Place, turned: float) -> Iterator[Explanation]:
        """The card is in a hand, is no part of the game, or is not there at all."""
        seen, state = self._seen, self._state
        is_vague = seen.look.reading and seen.look.reading.rank_odds < 0.35
        yield 10 if is_vague and self._is_apart else seen.buried, state
        passing = parameters.LOST if turned > 0.5 * self._novelty else 1
        known = list(known_departures(state, seen, self._moves, 1))
        if all(each.source for each in known):
            held = state.with_air((*state.air, Flight((self._new,), None, seen.t)))
            yield (
                passing * seen.held * self._novelty,
                self._with_note(held, Kind.HELD, self._new, place),
            )
        for each in known:
            if each.source == place and each.lifted_at == inf:
                continue  # to be held over its own pile is as good as lying there
            cards = (*each.cards[:-1], seen.of(each.cards[-1]))
            flight = Flight(
                cards, each.source, min(each.lifted_at, seen.t) if each.source else seen.t
            )
            after = each.state.with_air((*each.state.air, flight))
            weight = (
                seen.held
                * each.weight
                * seen.likeness(each.cards[-1])
                * (1 if each.source else passing * max(seen.stillness(each.cards[-1]), 1))
            )
            yield weight, self._with_note(after, Kind.HELD, cards[-1], place)
            if len(cards) > 1 and each.source and not each.source.seat and self._is_apart:
                aside = each.state.with_pile(unused(state, Role.ASIDE), Pile(seen.look, cards[-1:]))
                yield each.weight * seen.likeness(cards[-1]) * MOVED * 3, aside

    @property
    def _is_apart(self) -> bool:
        return all(mm > TOUCHING_MM for at, mm in self._nearby.items() if at.role != Role.ASIDE)

    def _unknown(self, nearness: float, place: Place) -> Iterator[Explanation]:
        seen, state = self._seen, self._state
        pile = state.piles.get(place)
        if self._is_apart and seen.look.let_go:
            stray = Pile(seen.look, (self._new,))
            spot = next(
                (
                    at
                    for at in self._nearby
                    if at.role is Role.ASIDE and self._nearby[at] < TOUCHING_MM
                ),
                None,
            )
            prior = parameters.UNUSUAL * max(
                1 - nearness, 1 if seen.look.is_crowded else parameters.LOST
            )
            strays = (pile for at, pile in state.piles.items() if at.role is Role.ASIDE)
            if nearness < 0.5 and any(seen.distance(each) < 2 * TOUCHING_MM for each in strays):
                prior = 1  # where a player holds a fan, one card after another shows
            yield prior * seen.strayness, state.with_pile(spot or unused(state, Role.ASIDE), stray)
        was_blind = seen.was_blind(pile.look.last_seen if pile else seen.t - 0.5)
        card = replace(self._new, disputed=True, landed_at=seen.t)
        if pile and place.role in self._moves.face_down_roles:
            state = state.with_pile(place, Pile(seen.look, (), Beneath.UNKNOWN))
        step = Step(Kind.UNKNOWN, seen.look, card, place, seen.t)
        prior = parameters.UNSEEN if was_blind else parameters.UNKNOWN
        yield prior * max(nearness, 1e-6), laid(state, place, (card,), seen).with_step(step)


_NO_TARGETS = frozenset({Role.STOCK, Role.ASIDE})
