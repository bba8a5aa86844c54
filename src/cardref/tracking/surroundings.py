"""Which piles a face may lie on, by where it is."""

from math import exp

from cardref.referee.table import Place, Role
from cardref.tracking.evidence import SCATTER_MM, Evidence
from cardref.tracking.moves import Moves
from cardref.tracking.state import DEEPEST_PILE, Beneath, State
from cardref.tracking.track import LAPPING_MM, TOUCHING_MM
from cardref.tracking.weights import WEIGHTS, decay

LEAST_NEARNESS = 2e-5
"""Below which a pile is not worth trying."""
_NO_TARGETS = frozenset({Role.STOCK, Role.ASIDE})


class Surroundings:
    def __init__(self, state: State, seen: Evidence) -> None:
        self.state, self.seen = state, seen
        self.distances = seen.nearby(state)
        self._piles = {at: mm for at, mm in self.distances.items() if at.role not in _NO_TARGETS}
        self._nearest = min(self._piles.values(), default=4 * TOUCHING_MM)
        self.is_apart = self._nearest > TOUCHING_MM
        """It lies on no pile of the game."""
        self.is_clear = min(self.distances.values(), default=LAPPING_MM) >= LAPPING_MM
        """No pile, and no stray, can lie on it."""

    @property
    def are_all_known(self) -> bool:
        """Whether it lies on piles of which every card has been seen to land."""
        piles = [self.state.piles[at] for at, mm in self._piles.items() if mm < LAPPING_MM]
        known = (pile.beneath is Beneath.TABLE and len(pile.cards) < DEEPEST_PILE for pile in piles)
        return not self.is_apart and all(known)

    @property
    def on_top(self) -> float:
        """How likely the track is if the card is on top of its pile, beside one that plainly is."""
        if self.seen.track.on_top > 0.3 * self.seen.track.frames:
            return 1
        has_neighbour = sum(mm < LAPPING_MM for mm in self._piles.values()) > 1
        return WEIGHTS.lands_lapped if has_neighbour else WEIGHTS.lands_buried

    def nearness(self, place: Place) -> float:
        """How well its position agrees with a nearby pile, beside the best that it could."""
        millimetres = self.distances[place]
        nearest = min(self._nearest, millimetres)
        wide = max(nearest - TOUCHING_MM, 0) / SCATTER_MM
        farther = (millimetres**2 - nearest**2) / (2 * SCATTER_MM**2)
        return decay(farther + wide * WEIGHTS.wide_of_a_pile)

    def targets(self, moves: Moves) -> list[tuple[float, Place]]:
        """The piles, old and new, that it may have landed on, with the likeliest first."""
        old = [(self.nearness(place) * self._aim(place), place) for place in self._piles]
        apart = self._apart()
        new = [(apart * w, place) for w, place in moves.new_piles(self.state, self.seen.track)]
        best, *others = sorted(old + new, key=lambda target: -target[0])
        return [best, *(target for target in others if target[0] > LEAST_NEARNESS)]

    def _aim(self, place: Place) -> float:
        """Cards are thrown at the centre, but they are put on a player's own piles."""
        wide = max(self._piles[place] - TOUCHING_MM, 0) / SCATTER_MM
        old, new = self.state.piles[place].track, self.seen.track
        # The old top card stays in view if the new one falls off it, or is no card at all.
        is_suspect = wide > 1 or (old.is_plain and not new.is_plain)
        still_shows = is_suspect and old.last_on_top >= self.seen.t
        covers = WEIGHTS.old_top_still_shows if still_shows else 1
        return covers * (decay(wide * WEIGHTS.wide_of_an_own_pile) if place.seat else 1)

    def _apart(self) -> float:
        """How far it looks like the first card of a pile: clear of others, alone and let go."""
        track, edge = self.seen.track, SCATTER_MM / 2
        clear = exp(-((max(TOUCHING_MM + edge - self._nearest, 0) / edge) ** 2))
        is_fan = track.is_crowded and self._nearest > 2 * TOUCHING_MM
        let_go = min(track.let_go / 2, 1) ** 2 + WEIGHTS.first_card_held
        let_go = max(let_go, self.seen.rests_under_a_finger)
        return clear * let_go * (WEIGHTS.first_card_in_a_fan if is_fan else 1)
