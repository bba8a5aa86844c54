"""Notices where the picture does not go on from one frame to the next, as a table does."""

from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from cardref.events import Advice
from cardref.referee.cards import JOKER
from cardref.tracking.hands import HandTrack, HandTracks
from cardref.tracking.track import TOUCHING_MM, CardTrack
from cardref.vision.sighting import Scene
from cardref.vision.suppression import suppressed

LOST_FRAMES, GAP_SECONDS = 0.45, 1.5
"""Seconds between two frames in which a card can be played, and in which several can."""
FEWEST_A_SECOND, RATE_SECONDS = 4.5, 4.0
"""With fewer frames, for so long, a card is played between one and the next but one."""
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
        if scene.is_frozen(LOST_FRAMES) or self.is_slow_motion:
            self.stalled_at = scene.t

    def note_tracks(
        self, opened: Sequence[CardTrack], others: Sequence[CardTrack], now: float
    ) -> None:
        """`others` are the tracks at every spot that is remembered."""
        faces = [track for track in opened if track.reading and not track.is_repeat]
        self._judge_pace(faces, now)
        new = [track for track in faces if self._is_new_card(track, others)]
        self._news.extend([now] if new else [])
        sudden = [track for track in new if track.is_sudden]
        if len(self._news) > MOST_CARDS_A_SECOND and now - self._news[0] < 1:
            self._mark(now, Advice.TIME_LAPSE)
        elif len(suppressed(sudden, lambda one, other: one.distance(other) < TOUCHING_MM)) > 1:
            self._mark(now, Advice.LOST_TRACK)

    def _is_new_card(self, track: CardTrack, others: Sequence[CardTrack]) -> bool:
        """Whether it is plain, and has not just been somewhere else. Much passes for a joker."""
        if not (track.reading and track.is_plain) or track.reading.named == JOKER:
            return False
        t = track.first_seen
        earlier = (each for each in others if each.first_seen < t < each.last_seen + MOVE_SECONDS)
        return not (self._hands.carry_of(track) or any(map(track.is_same_card, earlier)))

    def _mark(self, t: float, cause: Advice | None) -> None:
        self.at, self.cause = t, self.cause or cause

    def _judge_pace(self, faces: Sequence[CardTrack], now: float) -> None:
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


class FrameRate:
    def __init__(self) -> None:
        self._times: deque[float] = deque()

    def is_too_low(self, t: float) -> bool:
        """Whether most frames up to this one have come too far apart. One break is no low rate."""
        self._times.append(t)
        while len(self._times) > 4 and t - self._times[1] >= RATE_SECONDS:
            self._times.popleft()
        late = sum(later - each > 1 / FEWEST_A_SECOND for each, later in pairwise(self._times))
        return t - self._times[0] >= RATE_SECONDS and late >= max(3, len(self._times) / 2)
