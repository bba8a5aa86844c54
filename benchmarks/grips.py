"""How many real hands get a grip point: `python -m benchmarks.grips SCENES`.

SCENES has a mask NAME.png of the hands beside each NAME.jpg. A hand is one connected part of a
mask, so two hands that touch count as one. It is found if a grip lies on it, or within a hundredth
of the picture's width of it, since the masks' outlines are rough.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import click
import cv2
import numpy as np

from cardref.pipeline.sight import Sight
from cardref.tracking.hands import PLAIN_SCORE
from cardref.vision.sighting import Frame
from cardref.vision.types import Image
from training.art.deck import read_picture

SLACK = 0.01
LEAST_HAND = 0.001
"""The share of a picture below which a part of a mask is a stray fingertip."""


def grips_in(picture: Image) -> list[complex]:
    hands = Sight().see(Frame(0, picture)).hands
    return [hand.grip for hand in hands if hand.score >= PLAIN_SCORE]


def tally(photos: Iterable[Path], find: Callable[[Image], list[complex]] = grips_in) -> str:
    hands = on = near = astray = 0
    for photo in photos:
        mask = read_picture(photo.with_suffix(".png"))[..., 0] > 127
        height, width = mask.shape
        grips = np.array(find(read_picture(photo)), complex)
        at = grips.imag.clip(0, height - 1).astype(int), grips.real.clip(0, width - 1).astype(int)
        _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        for part in np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_HAND * mask.size) + 1:
            gap = _gaps(parts == part)[at].min(initial=width)
            hands, on, near = hands + 1, on + (gap == 0), near + (gap <= SLACK * width)
        astray += int((_gaps(mask)[at] > SLACK * width).sum())
    return (
        f"Of {hands} hands, {on / hands:.1%} have a grip on the mask, and {near / hands:.1%} within"
        f" the slack. {astray} grips are on no hand."
    )


def _gaps(mask: Image) -> Image:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)


@click.command(help=__doc__)
@click.argument("scenes", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(scenes: Path) -> None:
    if not (photos := sorted(scenes.glob("*.jpg"))):
        raise click.UsageError(f"{scenes} has no .jpg file.")
    print(tally(photos))


if __name__ == "__main__":
    main()
