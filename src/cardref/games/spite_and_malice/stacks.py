"""What the centre stacks of Spite and Malice will take, when their cards are not certain."""

from functools import lru_cache

import numpy as np

from cardref.referee import Rank, Role
from cardref.referee.events import Rule
from cardref.referee.spite_and_malice import MUST_PLAY, SpiteAndMalice, most_centres
from cardref.tracking.evidence import unseen
from cardref.tracking.state import Pile, State
from cardref.tracking.tokens import CARDS, Token, fitting
from cardref.tracking.weights import WEIGHTS
from cardref.vision.sighting import NAMED_RANK
from cardref.vision.types import Floats

HARDLY_WILD = 0.003
"""The probability below which a card is taken at its face."""
_RANKS = np.array([card.rank for card in CARDS])
_FIT_ALL_THE_SAME = frozenset({Rule.NO_DRAW, Rule.OUT_OF_TURN, Rule.OTHER_PLAYERS_PILE})
"""Fouls that leave no doubt about how high a stack is."""


def unchanged(pile: Pile, t: float) -> float:
    """The probability that a pile has its supposed top card, by when that last showed on top."""
    track = (pile.top and pile.top.track) or pile.track
    return 1 - unseen(t - track.last_on_top - 0.3)


class Stacks:
    def __init__(self, game: SpiteAndMalice) -> None:
        self.rules, self._last_rank = game.rules, game.last_rank
        self._must_play = np.isin(_RANKS, list(MUST_PLAY[game.rules.must_play]))
        self._may_discard = fitting(lambda card, onto: game.may_discard(card, onto) is not False)
        self._wild = np.array([game.is_wild(card) for card in CARDS])
        self._heights = lru_cache(maxsize=64)(self._heights_of)

    def fitting(self, pile: Pile | None) -> Floats:
        """For each card, the probability that it may go on a stack, or begin one."""
        heights = self._heights(pile.cards if pile else ())
        return np.asarray(np.maximum(heights[_RANKS - 1], self._wild))

    def lacks(self, pile: Pile | None, cards: int) -> bool:
        """Whether a stack is so many cards short of finished. No stack at all lacks none."""
        return bool(self._heights(pile.cards if pile else ())[-cards % self._last_rank] > 0.5)

    def unfinished(self, state: State) -> list[Pile]:
        return [pile for pile in state.standing(Role.CENTRE).values() if not self.lacks(pile, 0)]

    def is_full(self, state: State) -> bool:
        """Whether no other stack may be begun."""
        return len(self.unfinished(state)) >= most_centres(self.rules)

    def discards_on(self, onto: Token | None) -> Floats:
        """For each card, the probability that it may go on a side stack."""
        if not onto or self.rules.side_order == "any":
            return np.ones(len(CARDS))
        return np.asarray(self._may_discard @ onto.believed)

    def owed(self, state: State, t: float) -> Floats:
        """For each card, the probability that it must be played if it is in view."""
        free = np.ones(len(CARDS))
        if not self.is_full(state):
            free[_RANKS == Rank.ACE] = WEIGHTS.unknown_step
        for pile in self.unfinished(state):
            top = pile.cards[-1]
            is_named = top.corrected or top.rank_probability >= NAMED_RANK
            if is_named and (not top.disputed or top.foul in _FIT_ALL_THE_SAME):
                free *= 1 - unchanged(pile, t) * self.fitting(pile)
        return np.asarray((1 - free) * self._must_play * ~self._wild)

    def _heights_of(self, stack: tuple[Token, ...]) -> Floats:
        """The probability of each rank that a stack may have reached: 0 if empty or finished."""
        heights, last = np.zeros(len(Rank)), self._last_rank
        if not stack:
            heights[0] = 1
            return heights
        top = stack[-1].believed
        np.add.at(heights, _RANKS % last, top * ~self._wild * (last >= _RANKS))
        if (wild := float(top.dot(self._wild))) > HARDLY_WILD:
            heights[:last] += wild * np.roll(self._heights(stack[:-1])[:last], 1)
        return heights
