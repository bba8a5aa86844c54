"""The evidence for what lies on top of one place."""

from collections import deque
from dataclasses import dataclass
from math import inf

from cardref.tracking.look import (
    AT_REST,
    MEMORY_FRAMES,
    NUDGED,
    UNMOVED,
    VAGUE_SECONDS,
    Glimpse,
    Look,
)
from cardref.tracking.observations import Blank
from cardref.vision.sighting import Reading
from cardref.vision.types import Quad

OTHER_SUIT = 0.02
FORGET_SECONDS = 0.4
EMPTY_SECONDS, GONE_SECONDS = 0.12, 0.5
"""For which a place must be bare: a player's, and a shared one, which may only be squared up."""
TURN_SECONDS = 0.3


@dataclass(frozen=True)
class Change:
    before: Look | None
    after: Look
    hidden_since: float
    """When the place was last seen as it was before."""
    muddled: bool = False

    @property
    def may_be_a_better_look(self) -> bool:
        """No card is laid on another so exactly that its corners stay where they were."""
        before, after = self.before, self.after
        if not (before and before.reading and after.reading):
            return False
        is_unmoved = before.distance(after.quad) < NUDGED
        return before.could_be(after.shows, after.quad) or (
            is_unmoved and before.reading.resembles(after.reading)
        )


class Pile:
    def __init__(self, *, is_shared: bool) -> None:
        self._is_shared = is_shared
        self.top: Look | None = None
        self.last_face: Reading | None = None
        self.in_plain_view = False
        self.seen_at = -inf
        """When it was last seen to be as `top` says."""
        self.moved_at = -inf
        self.handled_at = -inf
        """When it last came back into plain view."""
        self.nudged: Reading | None = None
        """In the frame after a hand has left: the top card, if it is not quite as it was."""
        self.turned_up: deque[tuple[float, Reading]] = deque(maxlen=MEMORY_FRAMES)
        """Glimpses of a face, too brief to be believed, where the top was not known to be one."""
        self.unwatched_at = -inf
        """When such a top had last been out of sight for long enough to be turned and played."""
        self._candidate: Look | None = None
        self._strangers: deque[Reading] = deque(maxlen=MEMORY_FRAMES)
        self._disturbed = True
        self._unheralded = False
        """A new name came with no hand."""

    @property
    def vacant(self) -> bool:
        return not self.top or self.top.shows is Blank.EMPTY

    def begin_empty(self, t: float, spot: Quad) -> None:
        self.top, self.seen_at = Look(t, Glimpse(Blank.EMPTY, spot)), t

    def see(self, t: float, glimpse: Glimpse | None) -> Change | None:
        """Take a frame's view, or None if the place is hidden. A change needs several frames."""
        disturbed, self._disturbed = self._disturbed, True
        self.in_plain_view, self.nudged = False, None
        top = self.top
        if not top or top.shows is Blank.FACE_DOWN:
            self._watch_for_turning(t, glimpse)
        if glimpse is None:
            return None
        self._note_strangers(glimpse)
        face = glimpse.shows if isinstance(glimpse.shows, Reading) else None
        if (
            self._is_shared
            and top
            and top.stays_vague
            and face
            and face.named.rank
            and not glimpse.touched
        ):
            return self._consider(t, glimpse)  # a vague reading would pass for any next card
        is_mate = (
            not self._is_shared and top and top.reading and face and _are_mates(top.reading, face)
        )
        if top and top.could_be(glimpse.shows, glimpse.quad) and not is_mate:
            if disturbed and not glimpse.touched:
                self.nudged, self.handled_at = top.altered(glimpse), t
            self._confirm(t, top, glimpse)
            return None
        if top and top.reading and face and top.distance(glimpse.quad) < UNMOVED:
            # Another name in the very same spot is a misreading, unless a hand came by or it lasts.
            if glimpse.touched:
                return None
            if not disturbed and not face.beyond_doubt:
                self._confirm(t, top, glimpse)
                return None
            self._unheralded |= not disturbed
        return None if glimpse.buried else self._consider(t, glimpse)

    def _note_strangers(self, glimpse: Glimpse) -> None:
        """Keeps the uncovered faces that were seen since the top was last plainly itself."""
        known = self.top and self.top.reading
        if not known or not isinstance(glimpse.shows, Reading):
            return
        if known.same_rank(glimpse.shows) > 0.6:
            self._strangers.clear()
        elif not glimpse.touched:
            self._strangers.append(glimpse.shows)

    def _watch_for_turning(self, t: float, glimpse: Glimpse | None) -> None:
        if t - self.seen_at > TURN_SECONDS:
            self.unwatched_at = t
        if glimpse and isinstance(glimpse.shows, Reading):
            self.turned_up.append((t, glimpse.shows))

    def _confirm(self, t: float, top: Look, glimpse: Glimpse) -> None:
        if top.distance(glimpse.quad) > AT_REST:
            self.moved_at = t
            if glimpse.touched:
                return
        top.add(t, glimpse)
        self.seen_at, self._candidate, self._unheralded = t, None, False
        self.in_plain_view = not glimpse.touched
        self._disturbed = glimpse.touched

    def _consider(self, t: float, glimpse: Glimpse) -> Change | None:
        look = self._candidate
        if not (
            look
            and t - look.last_seen <= FORGET_SECONDS
            and look.could_be(glimpse.shows, glimpse.quad)
            and look.distance(glimpse.quad) < AT_REST
        ):
            self._candidate = Look(t, glimpse)
            return None
        look.add(t, glimpse)
        if not self._is_settled(look):
            return None
        others = (
            sum(look.reading.same_rank(face) < 0.3 for face in self._strangers)
            if look.reading
            else 0
        )
        change = Change(self.top, look, self.seen_at, muddled=others >= 2 or self._unheralded)
        self._strangers.clear()
        self.top, self._candidate, self._unheralded = look, None, False
        if look.reading:
            self.last_face = look.reading
            self.turned_up.clear()
        self.seen_at, self.moved_at = t, look.first_seen
        return change

    def _is_settled(self, look: Look) -> bool:
        seconds = look.last_seen - look.first_seen
        if look.reading is None:
            bare_for = GONE_SECONDS if self._is_shared else EMPTY_SECONDS
            return look.shows is Blank.FACE_DOWN or seconds >= bare_for
        if look.plain_frames:
            is_plain = look.reading.rank_odds > 0.7 and not self._unheralded
            return is_plain or seconds >= VAGUE_SECONDS
        return look.reading.rank_odds > 0.9


def _are_mates(first: Reading, second: Reading) -> bool:
    """Plainly of two suits, though they may be of one rank and colour."""
    return float(first.suits @ second.suits) < OTHER_SUIT
