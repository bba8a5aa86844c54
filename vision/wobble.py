"""Takes a lid's wobble out of a video, so that the cards need not be found and read again."""

import cv2
import numpy as np

from cardref.vision.types import Floats, Image, Indices

REACH = 7
"""In pixels. A camera that goes farther has been moved, and the tracker follows it."""
TILES, STRIDE = (12, 20), 5
"""Each tile of the picture gives its sharpest edge, sought at every so many pixels."""
SAME, COVERED = 5, 30
"""The levels by which edges differ: on average when they are still, and at most."""
PLAINLY_BETTER = 0.8
_SHIFTS = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1].reshape(2, -1).T


class Wobble:
    def __init__(self) -> None:
        self.has_wobbled = False
        """Since the frame before."""
        self._shape: tuple[int, ...] = ()
        self._shift = np.zeros(2, int)
        self._edges: Indices = np.empty(0, int)
        self._levels: Floats = np.empty(0)

    def undone(self, picture: Image) -> Image:
        """Shifted by whole pixels, to where its edges last were."""
        if min(picture.shape[:2]) < STRIDE * max(TILES):
            return picture
        is_known = picture.shape == self._shape and self._follow(picture)
        if self._shift.any():
            (below, right), (above, left) = np.maximum([self._shift, -self._shift], 0).tolist()
            kept = picture[below : -above or None, right : -left or None]
            picture = cv2.copyMakeBorder(kept, above, below, left, right, cv2.BORDER_REPLICATE)
        if not is_known:
            self._shape, self._edges = picture.shape, _edges_in(picture)
            self._levels = picture.take(self._edges).astype(np.float32)
        return picture

    def _follow(self, picture: Image) -> bool:
        """Returns whether the edges were found. If not, the table has changed since."""

        def errors(shifts: Indices) -> Floats:
            levels = picture.take(self._edges + shifts @ [[3 * picture.shape[1]], [3]])
            return np.asarray(np.abs(levels - self._levels).clip(max=COVERED).mean(axis=-1))

        self.has_wobbled = False
        if (unmoved := errors(self._shift)) < SAME:
            return True
        if (shifted := errors(_SHIFTS)).min() < PLAINLY_BETTER * unmoved:
            self._shift, self.has_wobbled = _SHIFTS[shifted.argmin()], True
        return self.has_wobbled


def _edges_in(picture: Image) -> Indices:
    """As places of green in the flattened picture."""
    rows, columns = (
        np.linspace(2 * REACH, side - 2 * REACH, side // STRIDE // n * n, dtype=int).reshape(n, -1)
        for side, n in zip(picture.shape[:2], TILES, strict=True)
    )
    places = (rows[:, None, :, None] * picture.shape[1] + columns[:, None]) * 3 + 1
    places = places.reshape(len(rows) * len(columns), -1)
    across, down = (
        cv2.absdiff(picture.take(places + step), picture.take(places - step))
        for step in (3, 3 * picture.shape[1])
    )
    return np.asarray(places[np.arange(len(places)), cv2.add(across, down).argmax(axis=1)])
