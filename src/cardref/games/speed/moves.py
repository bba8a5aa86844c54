"""How likely each move of Speed is."""

from collections.abc import Iterable, Iterator
from math import exp, inf, prod

from cardref.games import racing
from cardref.games.racing import FLIPPED_FROM, ONE_PAIR
from cardref.games.speed.layouts import PITCH_MM, USUAL_DEPTH_MM
from cardref.referee import Place, Role, Seat
from cardref.referee.events import Rule
from cardref.referee.racing import CENTRES
from cardref.tracking.hands import BLINK
from cardref.tracking.moves import HAND, Ruling
from cardref.tracking.state import Kind, State, Step
from cardref.tracking.tokens import Token
from cardref.tracking.touches import nearness
from cardref.tracking.track import CardTrack
from cardref.tracking.weights import WEIGHTS

WOBBLE_MM = 30
"""How far a flip strays from the line of piles."""
FLIP_SECONDS = 4.0
"""From a side pile to the centre, at most: players hold the card while they count to three."""
NEXT_CARD_SECONDS = 0.3
"""From one of a player's cards to the next, in a quick run."""
REACTION_SECONDS = 0.5
"""From a flip to a play on it, at the least: it has to be read, and a card found for it."""
STUCK_SECONDS = 1.0
"""For which no card is played, at the least, before both players agree to flip."""


class SpeedMoves(racing.RacingMoves):
    own_role = Role.HAND
    face_down_roles = frozenset[Role]()

    @property
    def choice(self) -> float:
        return WEIGHTS.chosen_to_fit

    def reach_mm(self, role: Role) -> float:  # noqa: ARG002
        return PITCH_MM

    def hidden_sources(self, target: Place) -> Iterable[Place]:  # noqa: ARG002
        return [HAND, FLIPPED_FROM]

    def taking(self, state: State, centre: Place) -> float:  # noqa: ARG002
        return WEIGHTS.centre_taken_with_side_piles if state.standing(Role.STOCK) else 1

    def running_out(self, state: State, place: Place) -> float:  # noqa: ARG002
        return 1

    def new_piles(self, state: State, track: CardTrack) -> Iterator[tuple[float, Place]]:
        """No pile is ever begun, but for a centre pile that was taken to be shuffled."""
        nearest = min(CENTRES, key=lambda centre: track.distance(state.piles[centre].track))
        found = {place: weight for weight, place in super().new_piles(state, track)}
        for centre in CENTRES:
            if centre in found or centre == nearest:
                yield max(found.get(centre, 0), WEIGHTS.unknown_step**2), centre

    def returning(self, state: State, card: Token) -> float:
        """The odds are high, since it has nowhere else to go. The other player may play on."""
        later = (s for s in state.steps if s.kind is Kind.MOVE and s.t > card.landed_at)
        may_return = card.disputed or not any(step.seat is card.by for step in later)
        return WEIGHTS.returns_to_the_hand if may_return else 0

    def waiting(self, state: State, now: float) -> float:
        """Both players flip together, so a flip that stays alone was more likely a play."""
        if not (centre := self.awaited_flip(state, now)):
            return 1
        flipped_at = max(step.t for step in state.steps if step.source == FLIPPED_FROM)

        def still_to_come(t: float) -> float:
            return exp(-2 * (max(t - flipped_at, 0) / ONE_PAIR) ** 2)

        seen_without = still_to_come(state.piles[centre].track.last_on_top)
        overlooked = max(seen_without, WEIGHTS.flip_overlooked)
        return max(still_to_come(now), WEIGHTS.lone_flip) * overlooked

    def _approach(self, track: CardTrack) -> float:
        """Millimetres that a card came from the first seat's side, since it was first seen."""

        def depth(track: CardTrack) -> float:
            seat, depth, _ = self.position(track)
            return depth * USUAL_DEPTH_MM * (1 if seat is self.layout.seats[0] else -1)

        carry = self.tracker.hands.carry_of(track)
        return depth(carry.first) - depth(track) if carry else 0

    def _by_a_side_pile(self, state: State, move: Step) -> float:
        """How likely a hand's last way is, if it brought the card from a side pile."""
        release = self.touches.release(move.track)
        if not (move.is_seen and release.hand):
            return 1
        played = (step.t + STUCK_SECONDS for step in state.steps if step.source == HAND)
        since = min(max([release.t - FLIP_SECONDS, *played]), release.t - STUCK_SECONDS)
        way = release.hand.during(since, release.t - BLINK / 2)
        sides = state.standing(Role.STOCK).values()
        gaps = [side.track.reach_to(pose.grip) for side in sides for pose in way]
        if len(sides) < len(CENTRES) or not gaps:
            return 1
        return max(nearness(min(gaps)), WEIGHTS.flip_from_afar)

    def rulings(self, state: State, move: Step) -> Iterator[Ruling]:
        source, card = move.source, move.card
        if move.target == HAND:
            is_owed = card.disputed or ((top := source and state.top(source)) and top.disputed)
            foul = None if is_owed else Rule.TAKE_BACK
            yield Ruling(1 if is_owed else WEIGHTS.take_back, state, card.by, foul)
        elif source == FLIPPED_FROM:
            came = self._approach(move.track) if move.is_seen else 0
            along_the_line = max(exp(-((came / WOBBLE_MM) ** 2) / 2), WEIGHTS.flip_off_the_line)
            prior = self._flipping(state, move) * along_the_line
            yield Ruling(prior * self._by_a_side_pile(state, move), state)
        elif source == HAND and move.onto:
            seats = self.layout.seats
            sight = move.track if move.is_seen else card.held
            makers = self.makers(sight) if sight else dict.fromkeys(seats, 1 / len(seats))
            # Players flip because no card fits, so nobody plays on a pile that awaits its flip.
            is_stuck = self.awaited_flip(state, move.t) == move.target
            prior = self.choice * (WEIGHTS.play_before_a_flip if is_stuck else 1)
            prior *= _has_been_read(move.onto, move.t)
            for seat, likelihood in makers.items():
                fitting = Ruling(1, state, seat, cards=self.fitting_on(move.onto))
                misfits = self._misfits(state, move, move.onto, seat, Rule.WRONG_RANK)
                weight = prior * likelihood * _has_had_time(state, seat, move)
                yield from (each.times(weight) for each in (fitting, *misfits))
        elif source in CENTRES and card.disputed and move.onto:  # it was meant for the other pile
            yield Ruling(1, state, card.by, cards=self.fitting_on(move.onto))

    def _flipping(self, state: State, move: Step) -> float:
        """How likely a flip is now. It comes after a lull, from a pile that a hand has been on."""
        if not move.onto:
            return 1
        if self.awaited_flip(state, move.t) == move.target:
            return WEIGHTS.second_flip
        tops = filter(None, map(state.top, CENTRES))
        is_stuck = min((_has_lain_for_a_lull(top, move.t) for top in tops), default=1)
        if any(s.source == FLIPPED_FROM and move.t - s.t < ONE_PAIR for s in state.steps):
            return WEIGHTS.first_flip * is_stuck  # that flip accounts for how the side piles look
        sides = state.standing(Role.STOCK).values()
        handled = prod(self._flipped_from(side.track, move.track.first_seen) for side in sides)
        return WEIGHTS.first_flip * is_stuck * handled

    def _flipped_from(self, side: CardTrack, t: float) -> float:
        """How much likelier a side pile is to look so if both flip at `t`, than if one plays."""
        if side.last_seen < t - ONE_PAIR:  # it is hard to see
            return 1
        if side.last_seen < t or max(side.first_seen, side.held_at) > t - ONE_PAIR / 2:
            return WEIGHTS.side_pile_handled
        # A card that is taken by its edge leaves the pile looking as it did.
        gap = self.tracker.hands.nearest_approach(side, t - ONE_PAIR / 2, t)
        return max(nearness(gap), WEIGHTS.side_pile_untouched)


def _has_had_time(state: State, seat: Seat, move: Step) -> float:
    """How likely it is that a player has fetched another card from the hand by now."""
    own = (step.t for step in state.steps if step.seat is seat and step.source == HAND)
    seconds = move.t - max(own, default=-inf)
    return _is_long_enough(abs(seconds), NEXT_CARD_SECONDS, WEIGHTS.two_cards_at_once)


def _has_been_read(top: Token, t: float) -> float:
    """How likely it is that a player has answered a top card by now, if its flip was seen.

    A run is planned, but nobody knows what a flip will bring. An unseen one's time is a guess.
    """
    if top.came_from != FLIPPED_FROM or not top.readings:
        return 1
    return _is_long_enough(t - top.landed_at, REACTION_SECONDS, WEIGHTS.play_before_a_flip)


def _has_lain_for_a_lull(top: Token, t: float) -> float:
    """How likely that is. A card that seems to be laid anew may have been covered by its like."""

    def since(landed_at: float, least: float) -> float:
        return _is_long_enough(t - landed_at, STUCK_SECONDS, least)

    by_its_look = since(top.track.lain_since, WEIGHTS.flip_on_a_like_card) if top.track else 1
    return min(since(top.landed_at, WEIGHTS.flip_without_a_lull), by_its_look)


def _is_long_enough(seconds: float, needed: float, least: float) -> float:
    """How likely it is that so many seconds will do. It falls steeply below what is needed."""
    return max(min(max(seconds, 0) / needed, 1) ** 4, least)
