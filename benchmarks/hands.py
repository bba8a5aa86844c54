"""How much of real hands the detector marks: `python -m benchmarks.hands HANDS TABLE...`.

HANDS has scenes/, with a mask NAME.png beside each NAME.jpg, and cut-outs/, with hands on a clear
ground. Each TABLE is a folder of photos with no hand in them. The cut-outs are pasted on those
photos, sharp and blurred. A pixel is marked if its probability of a hand is over a half.
"""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path

import click
import cv2
import numpy as np

from cardref.pipeline.sight import Sight
from cardref.vision.sighting import Frame
from cardref.vision.types import Floats, Image
from training.art.deck import read_picture
from training.art.library import load_hands

BLURS = (1, 31)
HAND_SHARE = 0.45
"""A pasted hand's length, as a share of the photo's shorter side."""
Folder = click.Path(exists=True, file_okay=False, path_type=Path)


def marked(picture: Image) -> Floats:
    hands = Sight().see(Frame(0, picture)).arms
    shares = cv2.resize(hands.shares, None, fx=hands.cell, fy=hands.cell)
    return shares[: picture.shape[0], : picture.shape[1]] > 0.5


def share_marked(samples: Iterable[tuple[Image, Floats]]) -> float:
    """Of all the pixels that the masks choose in their pictures."""
    found = total = 0
    for picture, mask in samples:
        marks = marked(picture)
        found += int((marks & mask[: marks.shape[0], : marks.shape[1]]).sum())
        total += int(mask.sum())
    return found / total


def pasted(table: Image, cut_out: Image, blur: int) -> tuple[Image, Floats]:
    """The hand reaching in from the bottom of the photo, blurred along its way, and its mask."""
    height, width = table.shape[:2]
    scale = HAND_SHARE * min(height, width) / len(cut_out)
    left, top = (width - scale * cut_out.shape[1]) / 2, height - scale * len(cut_out)
    hand = cv2.warpAffine(cut_out, np.array([[scale, 0, left], [0, scale, top]]), (width, height))
    alpha = hand[..., 3:] / 255
    layers = cv2.blur(np.dstack([hand[..., :3] * alpha, alpha]), (blur, blur))
    picture = layers[..., :3] + table * (1 - layers[..., 3:])
    return picture.astype(np.uint8), layers[..., 3] > 0.5


def _at_720p(photo: Image) -> Image:
    scale = 720 / min(photo.shape[:2])
    return cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


@click.command(help=__doc__)
@click.argument("hands", type=Folder)
@click.argument("tables", nargs=-1, required=True, type=Folder)
def main(hands: Path, tables: list[Path]) -> None:
    scenes = [
        (read_picture(path), read_picture(path.with_suffix(".png")).max(axis=2) > 0)
        for path in sorted((hands / "scenes").glob("*.jpg"))
    ]
    print(f"hands in {len(scenes)} scenes: {share_marked(scenes):.1%} marked")
    bare = [_at_720p(read_picture(path)) for each in tables for path in sorted(each.glob("*.jpg"))]
    shares = [marked(photo).mean() for photo in bare]
    print(
        f"{len(bare)} tables with no hand: {np.mean(shares):.2%} marked, at most {max(shares):.1%}"
    )
    pairs = list(zip(bare[::4], cycle(load_hands(hands / "cut-outs"))))
    for blur in BLURS:
        share = share_marked(pasted(table, cut_out, blur) for table, cut_out in pairs)
        print(f"{len(pairs)} pasted hands, blurred by {blur} px: {share:.1%} marked")


if __name__ == "__main__":
    main()
