"""What following Spit and Speed shares: cards that land on two centre piles, perhaps at once."""

from collections.abc import Iterator
from math import inf

import numpy as np

from cardref.games.auditing import Auditor, Fault
from cardref.referee import HouseRules, Place, Rank, Role, Seat
from cardref.referee.actions import Action, Move
from cardref.referee.events import Event, Flip, Foul, Play, Rule, Spit
from cardref.referee.racing import CENTRES, RACE_SECONDS, TIMING_ERROR, RacingGame
from cardref.tracking.layout import Layout
from cardref.tracking.moves import Moves, Ruling
from cardref.tracking.state import Kind, State, Step
from cardref.tracking.tokens import Token, fitting
from cardref.tracking.tracker import CardTracker
from cardref.tracking.weights import WEIGHTS
from cardref.vision.types import Floats

FLIPPED_FROM = Place(Role.STOCK)
"""Either player's spit cards, or either side pile."""
LATE_FLIP = 3.0
"""Seconds by which one player's flip may follow the other's."""
ONE_PAIR = 1.2
"""Seconds within which two flips are surely of one pair."""
ON_ITS_WAY = 1.0
"""Seconds after the last card in which another may already have been on its way."""
HASTY_SECONDS = 1.2
"""Seconds after a play, in which players have hardly seen that they are stuck."""
MOST_IN_A_RACE = 3


class RacingMoves(Moves):
    one_deck = True

    def __init__(self, game: RacingGame, layout: Layout, tracker: CardTracker) -> None:
        super().__init__(layout, tracker)
        self._rulebook = game
        self._rules, self._fits = game.rules, fitting(game.fits)

    @property
    def choice(self) -> float:
        """How much likelier a play is to have a fitting card than any card would be."""
        return 1

    def fitting_on(self, onto: Token) -> Floats:
        """For each card, the probability that it may go on this one."""
        if self._rules is not self._rulebook.rules:  # the players have allowed something
            self._rules, self._fits = self._rulebook.rules, fitting(self._rulebook.fits)
        return np.asarray(self._fits @ onto.believed)

    def awaited_flip(self, state: State, t: float) -> Place | None:
        """The centre pile on which the second flip of a pair is still to come."""
        lone: Step | None = None
        for step in sorted(filter(_lands_on_the_centre, state.steps), key=lambda step: step.t):
            is_answer = lone is not None and step.target != lone.target
            if step.source != FLIPPED_FROM:
                lone = None if is_answer else lone
            else:
                lone = None if lone and is_answer and step.t - lone.t < ONE_PAIR else step
        if not lone or t - lone.t >= LATE_FLIP:
            return None
        return next(centre for centre in CENTRES if centre != lone.target)

    def winning_unseen(self, state: State, move: Step, loser: Token) -> Iterator[Ruling]:
        source = move.source
        if not (loser.by and loser.track and move.onto and source):
            return
        winner = self._rulebook.opponent(loser.by)
        if source.seat is winner or source.role is Role.HAND:
            had_come = self.touches.visitors(loser.track.first)[winner]
            prior = self.choice * WEIGHTS.hidden_winner * had_come
            yield Ruling(prior, state, winner, cards=self.fitting_on(move.onto))

    def _misfits(
        self, state: State, move: Step, onto: Token, seat: Seat | None, rule: Rule | None
    ) -> Iterator[Ruling]:
        """A card that does not fit has lost a race, or else breaks `rule`."""
        wrong, cards = 1 - self.fitting_on(onto), state.piles[move.target].cards
        for depth in range(1, min(len(cards), MOST_IN_A_RACE + 1)):
            first = cards[-depth]
            if move.earliest - first.landed_at > RACE_SECONDS + TIMING_ERROR:
                break
            if first.by is not seat and first.came_from != FLIPPED_FROM:
                late = wrong * self.fitting_on(cards[-depth - 1])
                prior = WEIGHTS.lost_race * self._reached(move, seat)
                yield Ruling(prior, state, seat, disputed=True, cards=late)
                wrong = wrong - late
        yield Ruling(WEIGHTS.foul, state, seat, rule, disputed=True, cards=wrong)

    def _reached(self, move: Step, seat: Seat | None) -> float:
        """How likely the hands are if a player's card has only now come.

        A winner's card often shows for the first time as the loser takes theirs off it.
        """
        return self.touches.reachers(move.track)[seat] if seat and move.is_seen else 1


def _lands_on_the_centre(step: Step) -> bool:
    return step.kind is Kind.MOVE and step.target in CENTRES


def leniency_for(foul: Foul, rules: HouseRules) -> str | None:
    """The house rule that would allow a foul, if one would."""
    if foul.rule is Rule.TWO_HANDS:
        return "two-hands"
    if foul.rule is not Rule.WRONG_RANK or not foul.card or not foul.onto:
        return None
    ranks = {foul.card.rank, foul.onto.rank}
    if len(ranks) == 1 and not rules.play_equal:
        return "play-equal"
    if ranks == {Rank.ACE, Rank.KING} and not rules.wrap:
        return "wrap"
    steps = abs((foul.card.rank or 0) - (foul.onto.rank or 0))
    return "alternate-colours=false" if foul.same_colour and steps == 1 else None


class RacingAuditor(Auditor):
    def __init__(self, game: RacingGame) -> None:
        super().__init__(game)
        self._first_flip: Move | None = None
        self._played_at = -inf
        """Unless "Spit!" has been called since."""

    def _check_event(self, event: Event, action: Action) -> None:
        super()._check_event(event, action)
        if isinstance(event, Play | Spit):
            self._played_at = event.t if isinstance(event, Play) else -inf
        elif isinstance(event, Flip) and isinstance(action, Move):
            self._check_flip(action)

    def _check_flip(self, flip: Move) -> None:
        """Players flip together, once they have seen that they are stuck."""
        first, self._first_flip = self._first_flip, None
        if first and first.target != flip.target and abs(flip.t - first.t) < LATE_FLIP:
            self._forgive(Fault.LONE_FLIP, first)
            return
        self._first_flip = flip
        self._note(Fault.LONE_FLIP, flip, not self._may_flip_alone())
        self._note(Fault.HASTY_FLIP, flip, flip.t - self._played_at < HASTY_SECONDS)
        self._note(Fault.LONE_FLIP, flip, self._has_none_to_flip(flip))

    def _may_flip_alone(self) -> bool:
        return False

    def _has_none_to_flip(self, flip: Move) -> bool:  # noqa: ARG002
        return False
