"""Notices where the picture does not go on from one frame to the next, as a table does."""

from collections import deque
from collections.abc import Sequence
from math import inf

from cardref.calibration.advice import Advice
from cardref.calibration.feed import is_frozen
from cardref.calibration.look import TOUCHING_MM, Look
from cardref.referee.cards import JOKER
from cardref.tracking.hands import HandTrack, HandTracks
from cardref.vision.sighting import Scene
from cardref.vision.suppression import suppressed

LOST_FRAMES, GAP_SECONDS = 0.45, 1.5
"""Seconds between two frames in which a card can be played, and in which several can."""
MOST_CARDS_A_SECOND = 6
"""That two players can bring to light, one after another."""
QUICK, CARRIED_MM = 250, 60
"""Millimetres a second that some hand passes in any move, and how far one goes to make it."""
WATCHED_SECONDS = 2.0
MOVE_SECONDS, SLOW_MOTION_SECONDS = 3.0, 35.0
"""Within which a hand has been that quick, and the longest that a phone's slowed wait lasts."""


class Breaks:
    """A gap, a cut, a covered lens, a blur and a time-lapse are all one thing: a break."""

    def __init__(self, hands: HandTracks) -> None:
        self._hands = hands
        self.at = -inf
        """When the last one was."""
        self.cause: Advice | None = None
        """Of one in the latest frame, if the players should hear of it."""
        self.stalled_at = -inf
        """When the picture's clock last ran ahead of the table's, so that no wait was real."""
        self._slowed_at = -inf
        self._news: deque[float] = deque(maxlen=MOST_CARDS_A_SECOND + 1)

    @property
    def is_slow_motion(self) -> bool:
        return self._hands.now - self._slowed_at < SLOW_MOTION_SECONDS

    def note_frame(self, scene: Scene, gap: float, *, is_blind: bool) -> None:
        """`gap` is the seconds since the last frame."""
        self.cause = None
        if is_blind or scene.is_blurred or gap > LOST_FRAMES:
            self._mark(scene.t, Advice.GAP if gap > GAP_SECONDS else None)
        if is_frozen(scene, LOST_FRAMES) or self.is_slow_motion:
            self.stalled_at = scene.t

    def note_looks(self, opened: Sequence[Look], others: Sequence[Look], now: float) -> None:
        """`others` are the looks at every spot that is remembered."""
        faces = [look for look in opened if look.reading and not look.is_repeat]
        self._judge_pace(faces, now)
        new = [look for look in faces if self._is_new_card(look, others)]
        self._news.extend([now] if new else [])
        sudden = [look for look in new if look.is_sudden]
        if len(self._news) > MOST_CARDS_A_SECOND and now - self._news[0] < 1:
            self._mark(now, Advice.TIME_LAPSE)
        elif len(suppressed(sudden, lambda one, other: one.distance(other) < TOUCHING_MM)) > 1:
            self._mark(now, Advice.LOST_TRACK)

    def _is_new_card(self, look: Look, others: Sequence[Look]) -> bool:
        """Whether it is plain, and has not just been somewhere else. Much passes for a joker."""
        if not (look.reading and look.is_plain) or look.reading.named == JOKER:
            return False
        t = look.first_seen
        earlier = (each for each in others if each.first_seen < t < each.last_seen + MOVE_SECONDS)
        return not (self._hands.carry_of(look) or any(map(look.is_same_card, earlier)))

    def _mark(self, t: float, cause: Advice | None) -> None:
        self.at, self.cause = t, self.cause or cause

    def _judge_pace(self, faces: Sequence[Look], now: float) -> None:
        """It is slow motion from when a card is carried with no quick hand, until one is quick."""
        hands = self._hands
        carriers = list(filter(None, map(hands.nearest, filter(hands.carry_of, faces))))
        if not (carriers or self.is_slow_motion):
            return
        if hands.top_speed(now - MOVE_SECONDS) > QUICK:
            self._slowed_at = -inf
        elif any(self._has_come_slowly(hand, now) for hand in carriers):
            self._slowed_at = now

    def _has_come_slowly(self, hand: HandTrack, now: float) -> bool:
        """A hand that has only just come into view has no pace to judge."""
        is_known = now - hand.poses[0].t > WATCHED_SECONDS
        return is_known and self._hands.way_of(hand, now - MOVE_SECONDS) > CARRIED_MM
