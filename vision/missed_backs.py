"""Searches for face-down cards at every size, since a back may show at one and not at the next.

That is too slow for play, but a deal that is being taught mostly lies still.
"""

from itertools import compress
from math import inf

from cardref.vision import quads
from cardref.vision.photo import find_outlines
from cardref.vision.reader import Reader
from cardref.vision.scanner import PLAIN_SCORE, Scan
from cardref.vision.sighting import Sighting

SEARCH_SECONDS = 1.0
SAME_PLACE = 0.3
"""The share that two outlines have in common."""


class MissedBacks:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._backs: list[Sighting] = []
        self._searched_at, self._has_changed = -inf, True

    def added_to(self, sightings: list[Sighting], scan: Scan) -> list[Sighting]:
        """With the best first."""
        self._has_changed |= bool(scan.changed.shares.any())
        if self._has_changed and scan.frame.t - self._searched_at >= SEARCH_SECONDS:
            self._searched_at, self._has_changed = scan.frame.t, False
            self._backs = self._search(sightings, scan)
        else:
            disturbed = scan.changed.touches([back.quad for back in self._backs])
            self._backs = list(compress(self._backs, (not each for each in disturbed)))
        return sorted([*sightings, *self._backs], key=lambda seen: -seen.score)

    def _search(self, sightings: list[Sighting], scan: Scan) -> list[Sighting]:
        known = [seen for seen in sightings if seen.rank or seen.score > PLAIN_SCORE]
        height, width = scan.frame.picture.shape[:2]
        outlines = [
            outline
            for outline in find_outlines(scan.frame.picture)
            if (outline.quad <= (width, height)).all()  # the padding beyond has stripes
            and not any(quads.overlap(outline.quad, seen.quad) > SAME_PLACE for seen in known)
        ]
        found = filter(None, self._reader.read(scan.frame.picture, outlines))
        return [seen for seen in found if not (seen.reading or seen.is_handled)]
