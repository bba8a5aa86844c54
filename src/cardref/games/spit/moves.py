"""How likely each move of Spit is."""

from collections.abc import Iterable, Iterator
from math import prod

from cardref.games.racing import FLIPPED_FROM, LATE_FLIP, ONE_PAIR, RacingMoves
from cardref.referee import Place, Role, Seat
from cardref.referee.events import Rule
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.tracking.evidence import unseen
from cardref.tracking.layout import Layout
from cardref.tracking.moves import Ruling
from cardref.tracking.state import AIR_SECONDS, Beneath, Kind, State, Step
from cardref.tracking.tokens import Token, fitting
from cardref.tracking.track import CardTrack
from cardref.tracking.tracker import CardTracker
from cardref.tracking.weights import WEIGHTS

LONG_WAIT = 2.0
BOTH_HELD, LONGEST_HOLD = 0.06, 2.5 * AIR_SECONDS
"""Seconds for which two cards must be in the air together, and past which one was only lost."""
_SAME_RANK = fitting(lambda card, onto: card.rank is onto.rank)


class SpitMoves(RacingMoves):
    own_role = Role.ROW
    face_down_roles = frozenset({Role.ROW})

    def __init__(self, game: Spit, layout: Layout, tracker: CardTracker) -> None:
        super().__init__(game, layout, tracker)
        self._piles, self._refilled = game.cards.piles, game.cards.refilled

    def plays(self, state: State, seat: Seat) -> dict[tuple[Place, Place], float]:
        """For each of a player's piles and each centre pile, the probability that they fit."""
        return {
            (own, centre): float(pile.top.believed.dot(self.fitting_on(onto)))
            for own, pile in state.standing(Role.ROW, seat).items()
            for centre in CENTRES
            if pile.top and (onto := state.top(centre))
        }

    def stuck(self, state: State) -> float:
        """The probability that no card in either row fits."""
        fits = (fit for seat in self.layout.seats for fit in self.plays(state, seat).values())
        return prod(1 - fit for fit in fits)

    def awaited_flip(self, state: State, t: float) -> Place | None:
        flips = (step for step in state.steps if step.source == FLIPPED_FROM)
        one_spits_alone = len(state.standing(Role.CENTRE)) == 1 and any(e.onto for e in flips)
        if one_spits_alone or self.cards_left(state, FLIPPED_FROM) <= 0:
            return None
        return super().awaited_flip(state, t)

    def reach_mm(self, role: Role) -> float:
        return 130 if role is Role.CENTRE else 270

    def hidden_sources(self, target: Place) -> Iterable[Place]:  # noqa: ARG002
        return [FLIPPED_FROM]

    def taking(self, state: State, centre: Place) -> float:  # noqa: ARG002
        showing = {place.seat for place, pile in state.piles.items() if pile.top}
        holding = {flight.seat for flight in state.air}
        return 1 if set(self.layout.seats) - showing - holding else WEIGHTS.centre_taken_early

    def new_piles(self, state: State, track: CardTrack) -> Iterator[tuple[float, Place]]:
        for weight, place in super().new_piles(state, track):
            if place.seat or place in CENTRES:
                yield weight, place
                continue
            for centre in CENTRES:  # one that nobody has played on may be a stray
                if (top := state.top(centre)) and not top.came_from:
                    yield weight * WEIGHTS.centre_was_a_stray, centre

    def rulings(self, state: State, move: Step) -> Iterable[Ruling]:
        source, target = move.source, move.target
        if source == FLIPPED_FROM:
            return self._dealt(state, move) if target.seat else self._flipped(state, move)
        if not source or source.role is Role.ASIDE:
            return []
        if target.seat and source.seat:
            return self._within_row(state, move, source) if source.seat is target.seat else []
        if target.seat:
            return [self._taken_back(state, move)]
        seat = source.seat or move.card.by
        if not move.onto or not (source.seat or move.card.disputed):
            return [Ruling(WEIGHTS.off_the_centre, state, seat, disputed=True)]
        return self._played(state, move, move.onto, seat)

    def _played(self, state: State, move: Step, onto: Token, seat: Seat | None) -> Iterator[Ruling]:
        fits = self.fitting_on(onto)
        if not self._rulebook.rules.two_hands and self._held_two(state, move, seat):
            yield Ruling(WEIGHTS.foul, state, seat, Rule.TWO_HANDS, cards=fits)
        else:
            yield Ruling(1, state, seat, cards=fits)
        # After a long wait with nothing to play, a flip that was overlooked is likelier.
        has_waited = not any(s.changes_table and move.t - s.t < LONG_WAIT for s in state.steps)
        is_excused = has_waited and self.stuck(state) > 0.5
        rule = None if is_excused else Rule.WRONG_RANK
        yield from self._misfits(state, move, onto, seat, rule)

    def _held_two(self, state: State, move: Step, seat: Seat | None) -> bool:
        """Whether this card had left the row before the player's last one landed."""
        own = [step for step in state.steps if step.seat is seat and step.changes_table]
        if not own or move.t - move.lifted_at > LONGEST_HOLD:
            return False
        last = own[-1]
        first, second = (self.touches.release(step.track).hand for step in (last, move))
        if first and first is second:
            return False
        # No hand that holds two cards turns a third.
        has_turned = any(step.kind is Kind.TURN and step.t > move.lifted_at for step in own)
        is_play = last.is_seen and not last.target.seat and not has_turned
        return is_play and last.earliest - max(move.lifted_at, last.lifted_at) >= BOTH_HELD

    def _flipped(self, state: State, move: Step) -> Iterator[Ruling]:
        if self.awaited_flip(state, move.t) == move.target:
            yield Ruling(1, state)
            return
        rows = [p for seat in self.layout.seats for p in state.standing(Role.ROW, seat).values()]
        is_busy = not all(pile.top for pile in rows) or any(each.source for each in state.air)
        is_busy |= move.onto is not None and move.t - move.onto.landed_at < ONE_PAIR / 3
        stuck, taken = self.stuck(state) if move.onto else 1, self._stock_was_touched(state, move)
        yield Ruling(stuck * taken * (WEIGHTS.flip_while_busy if is_busy else 1), state)
        excused = 1 if taken < 1 else self._may_be_stuck(state, move)
        early = Ruling((1 - stuck) * taken * WEIGHTS.foul, state)
        yield early.times(excused)
        yield early._replace(foul=Rule.EARLY_SPIT).times(1 - excused)

    @staticmethod
    def _may_be_stuck(state: State, move: Step) -> float:
        """The probability that the centre is not as it seems, so that a flip is in order."""
        excuses = [0.0]
        for place, pile in state.standing(Role.CENTRE).items():
            reading, top = pile.track.reading, pile.top
            was_plainer = top and reading and reading.rank_probability < 0.99 < top.rank_probability
            has_dimmed = was_plainer or pile.track.has_dimmed
            if not top or top.disputed or (has_dimmed and place != move.target):
                return 1
            if place != move.target:
                gap = move.track.first_seen - pile.track.last_on_top
                excuses.append(unseen(gap - 0.3) * WEIGHTS.flip_after_an_unseen_play)
        return max(excuses)

    def _stock_was_touched(self, state: State, move: Step) -> float:
        """The probability that a spit card was taken, by how both players' have lain."""
        tracks = [pile.track for pile in state.standing(Role.STOCK).values()]
        t = move.track.first_seen
        lay_still = len(tracks) == len(self.layout.seats) and all(
            track.last_seen >= t and max(track.first_seen, track.held_at) < t - LATE_FLIP + 0.5
            for track in tracks
        )
        return WEIGHTS.flip_from_a_still_stock if lay_still else 1

    def _dealt(self, state: State, move: Step) -> list[Ruling]:
        is_dealing = not state.standing(Role.CENTRE)
        if self._refilled and not move.onto:
            return [Ruling(1, state, move.target.seat)]
        return [Ruling(WEIGHTS.dealt_late, state, move.target.seat)] if is_dealing else []

    @staticmethod
    def _taken_back(state: State, move: Step) -> Ruling:
        card, seat = move.card, move.target.seat
        uncovered = state.top(move.source) if move.source else None
        if card.by is not seat or move.onto:
            if card.disputed:
                return Ruling(WEIGHTS.disputed_card_to_another_pile, state, seat)
            return Ruling(WEIGHTS.fair_card_to_another_pile, state, seat)
        if card.disputed or (uncovered and uncovered.disputed):
            return Ruling(1, state, seat)
        return Ruling(WEIGHTS.take_back, state, seat, Rule.TAKE_BACK)

    def _within_row(self, state: State, move: Step, source: Place) -> Iterator[Ruling]:
        seat, card, row = source.seat, move.card, state.standing(Role.ROW, source.seat)
        # A space whose card is still in the air was hardly made yet.
        is_early = any(each.source == move.target and each.since >= move.t for each in state.air)
        is_free = WEIGHTS.space_filled_at_once if is_early else 1
        if card.disputed and card.came_from == move.target:
            yield Ruling(1, state, seat)
        elif move.onto:
            equal = _SAME_RANK @ move.onto.believed * self._rulebook.rules.stack_equal
            yield Ruling(1, state, seat, cards=equal)
            yield Ruling(WEIGHTS.foul, state, seat, Rule.LAYOUT_STACK, cards=1 - equal)
        elif move.target in row:
            is_space = row[move.target].beneath is Beneath.UNKNOWN
            prior = is_free * (1 if is_space else WEIGHTS.laid_on_a_back)
            after = state.with_beneath(move.target, Beneath.TABLE) if is_space else state
            yield Ruling(prior, after, seat)
        elif len(row) < self._piles:
            yield Ruling(is_free, state, seat)
        else:  # one too many, unless a pile whose fate is unknown has gone
            unknown = [at for at, p in row.items() if not p.top and p.beneath is Beneath.UNKNOWN]
            for place in unknown:
                after = state.with_beneath(place, Beneath.TABLE)
                yield Ruling(WEIGHTS.pile_gone_unseen, after, seat)
            for place in unknown:
                state = state.with_beneath(place, Beneath.BACKS)
            yield Ruling(WEIGHTS.foul, state, seat, Rule.SIXTH_PILE)
