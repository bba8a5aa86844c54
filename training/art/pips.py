"""Draws the four suits' signs, in the many shapes that makers give them."""

import cv2
import numpy as np

from cardref.vision.types import Floats, Image
from training.chance import Rng, chance

SIDE = 192
_SHARES = np.linspace(0, 1, 24)[:, None]


def random_pips(rng: Rng) -> list[Image]:
    """Masks of a spade, a heart, a diamond and a club."""
    return [_fitted(draw(rng)) for draw in (_spade, _heart, _diamond, _club)]


def _heart(rng: Rng) -> Image:
    return _mirrored(_heart_side(rng))


def _spade(rng: Rng) -> Image:
    height = rng.uniform(0.74, 0.88)
    leaf = _heart_side(rng) * (1, -height) + (0, height)
    return _mirrored(leaf) | _stem(rng, height - 0.25, rng.uniform(0.93, 1.05))


def _diamond(rng: Rng) -> Image:
    hollow = rng.uniform(-0.015, 0.075) if chance(rng, 0.7) else 0
    upper = _curve((0, 0), *[(0.25 - hollow, 0.25 + hollow)] * 2, (0.5, 0.5))
    return _mirrored(np.vstack([upper, (upper * (1, -1) + (0, 1))[::-1]]))


def _club(rng: Rng) -> Image:
    """From three leaves on thin stalks to three that merge into one round mass."""
    radius = rng.uniform(0.21, 0.3)
    top = radius * rng.uniform(0.92, 1.08)
    aside = 0.5 - radius
    apart = (radius + top) * rng.uniform(0.68, 1.04)
    low = top + np.sqrt(max(apart**2 - aside**2, 0.25**2))
    mask = _stem(rng, low - 0.05, low + radius + rng.uniform(0.06, 0.22))
    stalk = round(SIDE * rng.uniform(0.06, 0.22))
    for x, y, size in ((0, top, top), (-aside, low, radius), (aside, low, radius)):
        centre = _pixels(np.array([x, y])).tolist()
        cv2.circle(mask, centre, round(size * SIDE), 255, -1)
        cv2.line(mask, centre, _pixels(np.array([0, low - 0.04])).tolist(), 255, stalk)
    return mask


def _heart_side(rng: Rng) -> Floats:
    """The right half of its outline, from the cleft to the point."""
    cleft, widest = rng.uniform(0.13, 0.3), rng.uniform(0.24, 0.36)
    waist = rng.uniform(0.06, 0.26), rng.uniform(0.68, 0.8)
    lobe = _curve((0, cleft), (0.08, -0.1), (0.5, -0.06), (0.5, widest))
    return np.vstack([lobe, _curve((0.5, widest), (0.5, widest + 0.22), waist, (0, 1))])


def _stem(rng: Rng, top: float, bottom: float) -> Image:
    neck, foot = rng.uniform(0.012, 0.05), rng.uniform(0.06, 0.24)
    flare = (neck + rng.uniform(0, 0.4) * foot, bottom - 0.1)
    side = _curve((neck, top), (neck, top + 0.2), flare, (foot, bottom))
    return _mirrored(side)


def _curve(*controls: tuple[float, float]) -> Floats:
    """A cubic Bézier curve."""
    t = _SHARES
    weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.asarray(weights @ np.array(controls))


def _mirrored(side: Floats) -> Image:
    outline = np.vstack([side, side[::-1] * (-1, 1)])
    return cv2.fillPoly(np.zeros((2 * SIDE, 2 * SIDE), np.uint8), [_pixels(outline)], 255)


def _pixels(points: Floats) -> Floats:
    return np.asarray((points + np.array([1, 0.5])) * SIDE).round().astype(np.int32)


def _fitted(mask: Image) -> Image:
    x, y, width, height = cv2.boundingRect(mask)
    return cv2.resize(mask[y : y + height, x : x + width], (64, 64), interpolation=cv2.INTER_AREA)
