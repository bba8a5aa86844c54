"""Watches a video, and looks again only where the picture changed."""

from dataclasses import dataclass, replace
from math import dist, inf
from typing import TypeGuard

import cv2
import numpy as np

from cardref.models import outputs
from cardref.vision import detector, quads
from cardref.vision.detector import Outline, sigmoid
from cardref.vision.missed_backs import MissedBacks
from cardref.vision.photo import UserModels
from cardref.vision.quality import Focus, Grain, difference_of, thinned
from cardref.vision.reader import PLAIN_OUTLINE
from cardref.vision.recall import Recall, Snapshot
from cardref.vision.repeats import distinct
from cardref.vision.scanner import Scan, Scanner
from cardref.vision.sighting import CoverMap, Frame, Scene, Sighting
from cardref.vision.thick_piles import with_thick_piles
from cardref.vision.types import Floats, Image

REREAD_SECONDS, DOUBTFUL_SECONDS, HANDLED_SECONDS = 4.0, 1.0, 0.4
MIRROR_SECONDS = 1.0
FRAMES_TO_READ = 3
"""In which a new top card is read, however plain it is, so that a misreading has no majority."""
SAME_POSE, ONE_PILE = 0.08, 0.6
"""In shares of a card."""
HAZE = 0.25
"""A probability that a table's grain can give. Over a whole card it would add up to a hand."""


@dataclass(frozen=True, eq=False)
class _Memory:
    outline: Outline
    sighting: Sighting | None
    until: float
    readings: int = FRAMES_TO_READ
    """The frames in which it has been read, as it lies."""

    def is_of(self, seen: Sighting | None) -> bool:
        """Whether a new sighting is of the same rank, in the same spot."""
        old = self.sighting
        if not (old and old.reading and seen and seen.reading):
            return False
        is_alike = old.rank is seen.rank and old.near(seen)
        return is_alike and quads.distance(old.quad, seen.quad) < SAME_POSE


class Eye:
    """Turns frames into scenes. It remembers the cards that lie still."""

    def __init__(self, user_models: UserModels | None = None) -> None:
        cv2.setNumThreads(1)  # its jobs here are too small to share, and idle workers spin
        self._user_models = user_models or UserModels()
        self._reader = self._user_models.reader(quick=True)
        self._scanner, self._recall = Scanner(), Recall()
        self._missed_backs = MissedBacks(self._reader)
        self._grain, self._focus = Grain(), Focus()
        self._grey: Image = np.empty(0)
        self._mirror_checked_at = -inf
        self._memories: list[_Memory] = []
        self._sightings: list[Sighting] = []
        self._cover: Floats = np.empty(0)

    def see(self, frame: Frame, *, expects_backs: bool = False) -> Scene:
        self._reader.expects_backs = expects_backs
        scan = self._scanner.scan(frame)
        cell, last, self._grey = scan.changed.cell, self._grey, thinned(frame.picture)
        if scan.changed.shares.any() or any(frame.t >= memory.until for memory in self._memories):
            self._cover = sigmoid(scan.grid[: outputs.FIT.start])
            self._cover[self._cover < HAZE] = 0
            self._read(scan)
        self._focus.note(scan.frame, self._sightings)
        sightings = self._sightings
        if expects_backs:
            sightings = with_thick_piles(self._missed_backs.added_to(sightings, scan))
        scene = Scene(
            frame.t,
            sightings,
            scan.hands,
            arms=CoverMap(self._cover[outputs.HAND], cell),
            cards=CoverMap(self._cover[outputs.FACE] + self._cover[outputs.BACK], cell),
            glare=scan.glare,
            brightness=scan.brightness,
            size=(frame.picture.shape[1], frame.picture.shape[0]),
            mirrored=self._reader.mirrored,
            is_blurred=self._focus.is_blurred,
            difference=difference_of(self._grey, last),
        )
        return self._grain.judged(scene)

    def _read(self, scan: Scan) -> None:
        picture, t = scan.frame.picture, scan.frame.t
        kept = self._undisturbed(scan)
        recalled, unknown = self._sorted_out(scan, [memory.outline for memory in kept])
        kept += recalled
        outlines = list(map(self._with_its_past, unknown))
        sightings = self._reader.read(picture, outlines, [memory.outline for memory in kept])
        tops = [seen for seen in (*(m.sighting for m in kept), *sightings) if _is_top(seen)]
        self._memories = kept + [
            self._remembered(scan, outline, seen, tops)
            for outline, seen in zip(unknown, sightings, strict=True)
        ]
        self._sightings = distinct([each.sighting for each in self._memories if each.sighting])
        if self._sightings and t - self._mirror_checked_at >= MIRROR_SECONDS:
            self._mirror_checked_at = t
            if self._reader.notice_mirror(picture, self._sightings):
                self._memories = [_Memory(memory.outline, None, t) for memory in self._memories]
                self._recall = Recall()
        if self._user_models.model:
            self._sightings = self._user_models.model.revise(picture, self._sightings, self._reader)

    def _undisturbed(self, scan: Scan) -> list[_Memory]:
        """The memories that have not run out, of places where nothing has changed."""
        memories = [] if scan.changed.shares.all() else self._memories  # it may be another grid
        changes = scan.changed.touches([memory.outline.quad for memory in memories])
        return [
            memory
            for memory, has_changed in zip(memories, changes, strict=True)
            if scan.frame.t < memory.until and not has_changed
        ]

    def _sorted_out(self, scan: Scan, known: list[Outline]) -> tuple[list[_Memory], list[Outline]]:
        """Of the other outlines, those that are known by their pixels, and those to be read."""
        self._recall.forget_the_old(scan)
        recalled, unknown = [], []
        for outline in detector.outlines(scan.grid, scan.scale, known):
            if snapshot := self._recall.known(scan, outline):
                recalled.append(_recalled(snapshot, outline, scan.frame.t))
            else:
                has_changed = scan.changed.within(outline.quad, outside=0) > 0
                unknown.append(replace(outline, is_still=not has_changed))
        return recalled, unknown

    def _remembered(
        self, scan: Scan, outline: Outline, seen: Sighting | None, tops: list[Sighting]
    ) -> _Memory:
        t = scan.frame.t
        if seen and seen.is_handled:
            # A finger that never moves, on no hand, is a shadow or a neighbour.
            hands = CoverMap(self._cover[outputs.HAND], scan.changed.cell)
            if not outline.is_still or hands.within(outline.quad, outside=0):
                return _Memory(outline, seen, t + HANDLED_SECONDS)
            seen = replace(seen, under_hand=False, lifted=False)
        readings = 1 + max((old.readings for old in self._memories if old.is_of(seen)), default=0)
        if not outline.is_still and not any(_covers(top, outline) for top in tops):
            return _Memory(outline, seen, t, readings)  # it is read again as soon as it has settled
        if _is_top(seen) and seen.reading and readings < FRAMES_TO_READ:
            return _Memory(outline, seen, t, readings)
        is_doubtful = _is_doubtful(seen) or (not seen and outline.score > PLAIN_OUTLINE)
        lasts = DOUBTFUL_SECONDS if is_doubtful else REREAD_SECONDS
        self._recall.note(Snapshot.of(scan, outline, seen, t + lasts))
        return _Memory(outline, seen, t + lasts)

    def _with_its_past(self, outline: Outline) -> Outline:
        """With the last sighting there, and its corrected corners, if the card has not moved.

        They are the other way up, so that two readings seldom share a mistake.
        """
        reach = 2 * SAME_POSE * outline.length
        for seen in self._sightings:
            if (
                dist(seen.middle, outline.centre) < reach
                and not _is_doubtful(seen)  # its corners may be those of the card beneath
                and quads.distance(seen.quad, outline.quad) < SAME_POSE
            ):
                return replace(outline, quad=quads.half_turned(seen.quad), last=seen)
        return outline


def _recalled(snapshot: Snapshot, outline: Outline, t: float) -> _Memory:
    """Its sighting is a new one, which tells the tracker that the card was looked at again."""
    if not (seen := snapshot.sighting):
        return _Memory(outline, None, snapshot.until)
    score = seen.score * outline.score / snapshot.outline.score
    until = t + HANDLED_SECONDS if seen.under_hand else snapshot.until
    return _Memory(outline, replace(seen, score=score, visible=outline.visible), until)


def _is_top(seen: Sighting | None) -> TypeGuard[Sighting]:
    """Whether it is a card that nothing lies on, and that leaves no doubt."""
    return seen is not None and not seen.under_card and not _is_doubtful(seen)


def _covers(top: Sighting, outline: Outline) -> bool:
    return dist(top.middle, outline.centre) < ONE_PILE * outline.length


def _is_doubtful(seen: Sighting | None) -> bool:
    return bool(seen and seen.reading and not seen.buried and not seen.is_plain)
