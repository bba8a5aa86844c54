"""A rendered still, and what the renderer knows of each card in it."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardref.vision.quads import UNIT_SQUARE
from cardref.vision.types import Floats, Image, Quad
from training.scene.canvas import BOX, HAND

SIZE = 448
BACK, NO_RANK = -1, -2  # in place of a rank


@dataclass(frozen=True)
class Label:
    quad: Quad
    rank: int
    suit: int
    lifted: bool
    """It is held or in flight, and does not lie on the table."""
    visible: float
    under_hand: float
    under_cards: float
    corners_visible: Floats
    """The share that shows of the index area at each corner."""


@dataclass(frozen=True)
class HandLabel:
    points: Floats
    """Its grip, its wrist and a point on its forearm."""
    length: float
    """In pixels, as if it were held flat to the camera."""


@dataclass(frozen=True, eq=False)
class Still:
    jpeg: bytes
    owners_png: bytes
    labels: list[Label]
    """Label n is owner n + 1."""
    decoys: list[Quad]
    """The outlines of card boxes and of toys, which might be taken for cards."""
    hands: list[HandLabel]
    """Label n is owner `HAND` + n."""

    def picture(self) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))

    def owners(self) -> Image:
        return np.asarray(
            cv2.imdecode(np.frombuffer(self.owners_png, np.uint8), cv2.IMREAD_GRAYSCALE)
        )


def label(owners: Image, owner: int, quad: Quad, rank: int, suit: int, lifted: bool) -> Label:
    size = np.array([20, 28], np.float32)
    matrix = cv2.getPerspectiveTransform(quad.astype(np.float32), UNIT_SQUARE * size - 0.5)
    seen = cv2.warpPerspective(owners, matrix, (20, 28), flags=cv2.INTER_NEAREST)
    own = seen == owner
    corners = own[1:6, 1:4], own[1:6, -4:-1], own[-6:-1, -4:-1], own[-6:-1, 1:4]
    return Label(
        quad.astype(np.float32),
        rank,
        suit,
        lifted,
        visible=float(own.mean()),
        under_hand=float((seen >= HAND).mean()),
        under_cards=float(((seen > owner) & (seen < BOX)).mean()),
        corners_visible=np.mean(corners, axis=(1, 2)),
    )
