"""Talks two beginners through a deal, one step at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from math import inf
from statistics import mode

from cardref.calibration.aim import DARK, fault_in
from cardref.events import Advice, Hint
from cardref.games.spread import Spread
from cardref.games.teaching import FRAMES_LYING, Dealing, hint
from cardref.tracking.track import CardTrack
from cardref.vision.sighting import Scene, are_unreadable

Remarks = tuple[Hint | Advice, ...]
HIDDEN_SECONDS, UNSEEN_SECONDS = 120.0, 1.5
"""For which a pile counts though it does not show: under an arm, and in the open."""
FIRST_LOOK = 1.5
"""Seconds within which a deal that lies ready is found."""
LOOKS_TO_PASS, LOOKS_KEPT = 4, 15
"""A step is done when it has looked so in a row. A fault is what most looks have shown lately."""
FINISHING, STILL, LONGEST_FIDGET = 1.5, 4.0, 5.0
"""Seconds with no card touched: before the next step, and before a fault. Fidgeting adds a few."""
REPEAT_SECONDS, MOST_TELLINGS = 20.0, 3
SWEPT_PILES = 3
"""Once so many have lain on the table, an empty one means that the players have begun again."""
HARMLESS = {Advice.NO_CARDS, Advice.GLARE_LEFT, Advice.GLARE_MIDDLE, Advice.GLARE_RIGHT}
"""What may be wrong with the view, and is not why a deal looks wrong."""


class GuidedDeal:
    def __init__(self, new_dealing: Callable[[], Dealing]) -> None:
        self._new_dealing, self.dealing, self.step = new_dealing, new_dealing(), 0
        self.was_seen_to_end = self._has_briefed = False
        self._most_piles, self._cards_seen_at, self._hidden_at = 0, -inf, -inf
        self._told_step: int | None = None
        self._began_at: float | None = None
        self._looks: deque[Remarks] = deque(maxlen=LOOKS_KEPT)
        self._faults: Remarks = ()
        self._since = -inf
        """From when the table has had those faults."""
        self._tellings, self._asked_to_see = 0, False

    @property
    def is_done(self) -> bool:
        return self.step == len(self.dealing.steps)

    @property
    def told_faults(self) -> Remarks:
        """Those that the players have heard of, and have yet to put right."""
        return self._faults if self._tellings and not self._is_unbegun else ()

    def skip(self) -> None:
        """The players may say that a step is done, whatever the camera makes of it."""
        self.step, self._faults = min(self.step + 1, len(self.dealing.steps)), ()
        self._looks.clear()
        self._tellings = 0

    def repeat(self) -> None:
        self._told_step = None

    def briefing(self) -> Remarks:
        """The rules, unless they have been explained."""
        has_briefed, self._has_briefed = self._has_briefed, True
        return () if has_briefed else tuple(self.dealing.briefing())

    def watch(self, scene: Scene, tops: Sequence[CardTrack], quiet_since: float) -> Remarks:
        """Returns what is to be said now."""
        now, last = scene.t, len(self.dealing.steps) - 1
        tops = [
            top
            for top in tops
            if now - top.last_seen < UNSEEN_SECONDS or _is_under_an_arm(top, scene)
        ]
        if any(seen.under_hand and not seen.lifted for seen in scene.sightings):
            self._hidden_at = now
        self._began_at = now if self._began_at is None else self._began_at
        if now - self._began_at < FIRST_LOOK:
            self.step = self.step if self._faults_in(scene, tops, last) else last + 1
            return ()
        self._begin_again_if_swept(scene, tops)
        if self._told_step is None:  # even if it looks done: a pack may be of the wrong size
            return self._instruction()
        self._looks.append(self._faults_in(scene, tops, self.step))
        # Play may begin the moment that the last step is done.
        needed = 1 if self.step == last else LOOKS_TO_PASS
        if list(self._looks)[-needed:] == [()] * needed:
            self.was_seen_to_end = self.step == last
            self.skip()
            return ()
        if (faults := mode(self._looks)) != self._faults:
            self._faults, self._since, self._tellings, self._asked_to_see = faults, now, 0, False
        touched_at = max((max(top.first_seen, top.held_at) for top in tops), default=-inf)
        still_since = min(max(self._since, touched_at), self._since + LONGEST_FIDGET)
        if self._told_step != self.step:
            is_due = now - still_since >= FINISHING and now >= quiet_since
            return self._instruction() if is_due and faults else ()
        wait = REPEAT_SECONDS if self._tellings or self._is_unbegun else STILL
        is_due = now - max(still_since, quiet_since) >= wait and self._tellings < MOST_TELLINGS
        return self._correction(scene) if is_due and faults else ()

    @property
    def _is_unbegun(self) -> bool:
        return bool(self._faults) and self._faults[0] == self.dealing.steps[self.step].instruction

    def _begin_again_if_swept(self, scene: Scene, tops: Sequence[CardTrack]) -> None:
        """A lone pack may only have been picked up, to be dealt from."""
        self._most_piles = max(self._most_piles, sum(top.let_go >= FRAMES_LYING for top in tops))
        is_bare = len(scene.sightings) <= 1 and not any(seen.reading for seen in scene.sightings)
        is_swept = is_bare and scene.brightness > DARK
        if not (is_swept and self.step and self._most_piles >= SWEPT_PILES):
            self._cards_seen_at = scene.t
        elif scene.t - self._cards_seen_at > STILL:
            self.dealing, self.step, self._told_step = self._new_dealing(), 0, None
            self._most_piles, self._faults = 0, ()
            self._looks.clear()

    def _instruction(self) -> Remarks:
        is_next, self._told_step = self._told_step is not None, self.step
        has_handicap = not self.step and bool(self.dealing.rules.handicap)
        is_last, instruction = (
            self.step == len(self.dealing.steps) - 1,
            self.dealing.steps[self.step].instruction,
        )
        rules = self.briefing() if is_last and self.dealing.starts_at_once else ()
        return (*[hint("good")] * is_next, *rules, instruction, *[hint("handicap")] * has_handicap)

    def _correction(self, scene: Scene) -> Remarks:
        """A hand on the cards may hide one that has never shown, so it may be no fault at all."""
        is_hidden = scene.t - self._hidden_at < UNSEEN_SECONDS
        may_be_hidden = (is_hidden and not self._is_unbegun) or (self._tellings and scene.hands)
        if may_be_hidden and not self._asked_to_see:
            self._asked_to_see = True
            return (hint("hands_away"),)
        self._tellings += 1
        return (*self._faults, *[hint("next_step")] * (self._tellings > 1))

    def _faults_in(self, scene: Scene, tops: Sequence[CardTrack], step: int) -> Remarks:
        lying = [top for top in tops if top.let_go]
        if are_unreadable([top.reading for top in lying if top.reading]):
            return (Advice.UNKNOWN_DECK,)
        faults = (
            self.dealing.faults(Spread(tops, scene, jokers=True), step)
            if lying
            else [self.dealing.steps[step].instruction]
        )
        view = fault_in(scene, [top.quad for top in tops]) if faults else None
        return (view.advice,) if view and view.advice not in HARMLESS else tuple(faults)


def _is_under_an_arm(top: CardTrack, scene: Scene) -> bool:
    return scene.arms.within(top.quad, outside=0) > 0
