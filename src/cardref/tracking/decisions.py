"""Picks, from the belief, the steps that are sure enough or old enough to be told."""

from collections import deque
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial
from math import exp, inf

from cardref.referee.actions import Alternative
from cardref.referee.events import Rule
from cardref.referee.table import Role, Seat
from cardref.tracking.belief import Belief
from cardref.tracking.grounds import MEMORY_SECONDS, Assertion
from cardref.tracking.state import Kind, State, Step

AGREED = 0.95
"""The probability at which a step that blames nobody is told at once."""
LIKELY = 0.9
"""The probability that is enough for what accuses nobody."""
PATIENCE = 2.0
"""Seconds after which the best explanation is told, as unsure."""
TO_FIND_THE_PLAYER = 0.4
"""Seconds after which an illegal card is challenged without one."""
PATIENCE_FOR_SEAT = 4.5
"""The same, where only the player is in doubt. The end of the turn will show whose it was."""
FIRM_SUPPORT, MOST_SUPPORT = 4, 6

IsWarranted = Callable[[Rule | Assertion, Step, float], bool]
"""Whether blame of a kind may be spoken, for a step to which the belief gives this probability."""


@dataclass(frozen=True)
class Decision:
    step: Step
    probability: float
    """Of its foul, if it has one. Otherwise of the step, with its source and its player."""
    whose: float
    """The probability of its player, if it happened."""
    runner_up: tuple[Step, ...]
    """How the best explanation that disagrees accounts for the same track."""
    alternative: Alternative
    is_sure: bool
    is_late: bool
    """Its card surely has to go back to its player, as after a lost race."""


class Decisions:
    def __init__(self, belief: Belief, is_warranted: IsWarranted, *, in_order: bool) -> None:
        """Without `in_order`, steps wait only for those on the same piles."""
        self._belief, self._is_warranted, self._in_order = belief, is_warranted, in_order
        self._told: deque[Step] = deque(maxlen=40)
        self._challenged: deque[Step] = deque(maxlen=4)
        self._settled: set[Step] = set()
        self._guesses: deque[tuple[float, float]] = deque(maxlen=40)
        self.support = 0
        """For the layout. It rises with each fair move, and falls with each unexplained step."""

    @property
    def is_firm(self) -> bool:
        return self.support >= FIRM_SUPPORT

    @property
    def is_lost(self) -> bool:
        return self.support <= -FIRM_SUPPORT

    def guesswork(self, now: float) -> float:
        """The steps that have lately been told on a guess."""
        return sum(share * exp((t - now) / MEMORY_SECONDS) for t, share in self._guesses)

    @property
    def untold(self) -> list[Step]:
        steps = self._belief.best.steps
        fresh = (step for step in steps if step not in self._settled and step.changes_table)
        untold = [step for step in fresh if not self._was_told(step)]
        self._settled = set(steps).difference(untold)
        for successor in list(filter(_takes_a_cards_place, untold)):
            # The card that lay there may have been seen to land only afterwards.
            later = untold[untold.index(successor) :]
            if leaving := next((step for step in later if _makes_way(step, successor)), None):
                untold.remove(successor)
                untold.insert(untold.index(leaving) + 1, successor)
        return untold

    def due(self, now: float, must_wait: Callable[[Step], bool]) -> list[Decision]:
        """In the order in which they happened.

        A step that is due takes its causes with it, but it waits for one that is undecided.
        """
        untold, ready, waiting = self.untold, list[Step](), list[Step]()
        for step in untold:
            if must_wait(step) or any(self._comes_before(each, step) for each in waiting):
                waiting.append(step)
            elif self._is_due(step, now):
                ready.append(step)
            elif now - step.track.first_seen < _holds_up_others_for(step):
                waiting.append(step)
        due: list[Step] = []
        for step in reversed(untold):
            if step in ready or any(self._comes_before(step, later) for later in due):
                due.insert(0, step)
        self._told.extend(due)
        found = [self._decision(step) for step in due]
        for decision in found:
            step = decision.step
            self._guesses.append((now, self._guessed(step, decision.probability)))
            support = self.support + (-2 if step.kind is Kind.UNKNOWN else step.is_fair_move)
            self.support = max(min(support, MOST_SUPPORT), -MOST_SUPPORT)
        return found

    def challenges(self, now: float) -> list[Step]:
        """The cards that surely do not fit, though no foul is sure yet. Each comes once."""
        found = [
            step
            for step in self.untold
            if step.foul is Rule.WRONG_RANK
            and _shows_both_cards(step, self._belief.best)
            and now - step.track.first_seen >= TO_FIND_THE_PLAYER
            and not any(map(step.is_like, self._challenged))
            and self._is_warranted(Assertion.CHALLENGE, step, self._goes_back(step, {*Seat}))
        ]
        self._challenged.extend(found)
        return found

    def _was_told(self, step: Step) -> bool:
        """A card lands once, though the belief may change its mind about the pile."""
        return any(step.is_like(told) or _is_same_landing(step, told) for told in self._told)

    def _comes_before(self, step: Step, later: Step) -> bool:
        shared = {step.source, step.target} & {later.source, later.target} - {None}
        return self._in_order or bool(shared)

    def _is_due(self, step: Step, now: float) -> bool:
        belief, age = self._belief, now - step.track.first_seen
        is_old_top_in_the_air = any(flight.source == step.target for flight in belief.best.air)
        if _takes_a_cards_place(step) and is_old_top_in_the_air and age < PATIENCE:
            return False
        is_sure = self._is_sure(step, self._probability(step))
        if is_sure and not step.foul:
            return not step.may_have_lost_a_race or age > PATIENCE / 2 or self.is_late(step)
        if is_sure:
            return age > PATIENCE / 2 or self._is_plain_what_it_covers(step)
        if step.track.last_seen == now and not step.track.let_go:
            return False
        patience = PATIENCE if self._whose(step) > 0.8 else PATIENCE_FOR_SEAT
        return self._of_a_step(step.is_like) > 0.5 and age > patience

    def _whose(self, step: Step) -> float:
        by_them = self._of_a_step(lambda other: step.is_like(other) and other.seat is step.seat)
        return by_them / (self._of_a_step(step.is_like) or 1)

    def _of_a_step(self, holds: Callable[[Step], object]) -> float:
        """The probability that there has been such a step."""
        return self._belief.probability(lambda state: any(map(holds, state.steps)))

    def _is_plain_what_it_covers(self, step: Step) -> bool:
        """A call names both cards, and a card that is in the air may yet prove to lie between."""
        is_in_the_air = any(each.seat and each.since < step.t for each in self._belief.best.air)
        return bool(step.target.seat) or not is_in_the_air

    def _decision(self, step: Step) -> Decision:
        agrees, states = partial(_agrees, step), (state for _, state in self._belief.beam)
        rival = next((state.steps for state in states if not any(map(agrees, state.steps))), ())
        steps = tuple(other for other in rival if other.track is step.track)
        alternative, is_late = _alternative(step, steps), self.is_late(step)
        probability = self._probability(step)
        is_sure = self._is_sure(step, probability)
        return Decision(step, probability, self._whose(step), steps, alternative, is_sure, is_late)

    def _guessed(self, step: Step, probability: float) -> float:
        """How much of a step was guessed, from 0 to 1. Without turns, its player is no part."""
        if step.kind is Kind.UNKNOWN:
            return 1
        understood = probability
        if not (self._in_order or step.foul):
            understood = self._of_a_step(lambda s: s.source == step.source and step.is_like(s))
        doubt = 1 - understood if understood < LIKELY else 0
        return doubt if step.is_seen or step.target.role is Role.HAND else max(doubt, 0.5)

    def _is_sure(self, step: Step, probability: float) -> bool:
        if step.foul:
            return self._is_warranted(step.foul, step, probability)
        return probability >= AGREED

    def is_late(self, step: Step) -> bool:
        """Whether its player can be told that the card has lost a race."""
        if not step.may_have_lost_a_race:
            return False
        return self._is_warranted(Assertion.RACE, step, self._goes_back(step, {step.seat}))

    def _goes_back(self, step: Step, seats: Container[Seat | None]) -> float:
        """The probability that its card came by a foul or a lost race, from one of these seats."""

        def is_disputed(other: Step) -> bool:
            return other.kind is Kind.MOVE and other.card.disputed and other.seat in seats

        return self._of_a_step(lambda other: step.is_like(other) and is_disputed(other))

    def _probability(self, step: Step) -> float:
        """Of a foul, it is that the player is at fault, so long as the rule is fairly plain."""
        agreed = self._of_a_step(partial(_agrees, step))
        if not step.foul:
            return agreed
        named = self._of_a_step(lambda other: other.foul is step.foul and _agrees(step, other))
        return agreed if named > LIKELY * agreed else named


def _holds_up_others_for(step: Step) -> float:
    """In seconds. Of two cards that may have landed unseen, the wrong one soon shows again."""
    if step.foul:
        return PATIENCE
    return PATIENCE / 2 if step.target.role is Role.CENTRE and not step.is_seen else 0


def _is_same_landing(step: Step, other: Step) -> bool:
    is_one_track = step.track is other.track and step.is_seen and other.is_seen
    return is_one_track and step.kind is other.kind and step.target.role is other.target.role


def _takes_a_cards_place(step: Step) -> bool:
    """Whether it can be the next top of a pile from which a player has just taken a card."""
    return step.kind is Kind.TURN or (step.kind is Kind.MOVE and step.target.seat is not None)


def _makes_way(move: Step, successor: Step) -> bool:
    return move.source == successor.target and move.lifted_at <= successor.t


def _agrees(step: Step, other: Step) -> bool:
    """With a foul, any foul of that player agrees if it is about the same track or card."""
    if other.seat is not step.seat or bool(other.foul) != bool(step.foul):
        return False
    if step.foul:
        return other.track is step.track or step.is_like(other)
    return other.source == step.source and step.is_like(other)


def _shows_both_cards(step: Step, state: State) -> bool:
    """Whether a card lies free on top, and both it and the one beneath were read beyond doubt."""
    track, onto = step.track, step.onto
    was_plain = not onto or (onto.track is not None and onto.track.last_plain > -inf)
    return step.is_seen and track.is_plain and track.is_left and was_plain and step.lies_in(state)


def _alternative(step: Step, instead: tuple[Step, ...]) -> Alternative:
    last = instead[-1] if instead else None
    if not last or last.kind is Kind.UNKNOWN:
        return Alternative.UNKNOWN
    differences = {
        Alternative.HELD: last.kind is Kind.HELD,
        Alternative.SAME_CARD: last.kind is Kind.STAY,
        Alternative.UNSEEN_MOVE: len(instead) > 1,
        Alternative.OTHER_PILE: last.target != step.target,
        Alternative.OTHER_SOURCE: last.source != step.source,
        Alternative.OTHER_PLAYER: last.seat is not step.seat,
    }
    return next((name for name, holds in differences.items() if holds), Alternative.MISREAD)
