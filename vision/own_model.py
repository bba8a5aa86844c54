"""A user's own Ultralytics model, which has the last word on what it sees.

Its boxes may be whole cards or corner indices, upright, turned or with four keypoints. Where its
classes are not card names, the shipped reader names the cards that it finds.
"""

import ast
import re
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from cardref.catalogue import tr
from cardref.models import network
from cardref.referee.cards import SPELLINGS, Card, Rank
from cardref.vision import quads
from cardref.vision.crops import scaled
from cardref.vision.detector import Outline
from cardref.vision.reader import Reader
from cardref.vision.repeats import distinct
from cardref.vision.sighting import Reading, Sighting
from cardref.vision.suppression import suppressed
from cardref.vision.types import Floats, Image, Quad, in_pixels

LEAST_BOX_SCORE, SAME_BOX, MOST_BOXES = 0.35, 0.5, 300
GREY = 114
INDEX_SHARE = 0.3
"""A box with less of a card's area than this is its index."""
IN_SHARES = 2
"""Boxes whose numbers are all below this are in shares of the picture, and not in pixels."""
_EXTRA_COLUMNS = {"detect": 0, "obb": 1, "segment": 32}
_WORDS = {
    **{rank.name.lower(): str(Card(rank))[0].lower() for rank in Rank if rank is not Rank.JOKER},
    **{
        suit + plural: suit[0]
        for suit in ("spade", "heart", "diamond", "club")
        for plural in ("s", "")
    },
    "of": "",
}


class ModelError(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Detection:
    quad: Quad
    card: Card | None
    score: float


class OwnModel:
    def __init__(self, onnx_file: Path) -> None:
        self._file = onnx_file.resolve()
        try:
            self._session = network.open_session(onnx_file.read_bytes())
        except Exception as error:  # onnxruntime's errors share no base
            raise ModelError(tr("model.no_onnx")) from error
        about = self._session.get_modelmeta().custom_metadata_map
        self._task, self._input = about.get("task", "detect"), self._session.get_inputs()[0]
        try:
            self._cards = [card_named(name) for name in ast.literal_eval(about["names"]).values()]
            self._height, self._width = ast.literal_eval(about["imgsz"])
            keypoints = ast.literal_eval(about.get("kpt_shape", "[0, 0]"))
        except (KeyError, ValueError, SyntaxError, AttributeError, TypeError):
            raise ModelError(tr("model.no_names")) from None
        if self._task not in _EXTRA_COLUMNS and keypoints[0] != len(quads.UNIT_SQUARE):
            raise ModelError(tr("model.wrong_task", task=self._task))
        if len(self._cards) > 3 and not any(self._cards):
            raise ModelError(tr("model.wrong_classes"))
        self._extra = _EXTRA_COLUMNS.get(self._task, keypoints[0] * keypoints[1])
        try:
            self.detections(np.full((self._height, self._width, 3), GREY, np.uint8))
        except Exception as error:  # onnxruntime's errors share no base
            raise ModelError(tr("model.fails")) from error

    def __reduce__(self) -> tuple[object, ...]:
        """Another process opens the file for itself."""
        return OwnModel, (self._file,)

    def revise(self, picture: Image, sightings: list[Sighting], reader: Reader) -> list[Sighting]:
        detections = self.detections(picture)
        outlines = [Outline(each.quad, each.score, 1) for each in detections if not each.card]
        revised = distinct([*sightings, *filter(None, reader.read(picture, outlines))])
        named: set[int] = set()
        for detection in detections:
            if detection.card:
                reading = Reading.of(detection.card, min(0.5 + detection.score / 2, 0.995))
                _name(revised, named, detection, reading)
        return revised

    def detections(self, picture: Image) -> list[Detection]:
        """Best first, in the picture's pixels."""
        scale = min(self._width / picture.shape[1], self._height / picture.shape[0])
        small = scaled(picture, scale)
        padded = np.full((self._height, self._width, 3), GREY, np.uint8)
        padded[: small.shape[0], : small.shape[1]] = small[: self._height, : self._width]
        answers = self._session.run(None, {self._input.name: self._batch_of(padded)})[0][0]
        boxes, scores, classes, extras = self._columns(answers.astype(float))
        best = np.argsort(-scores)[: min(int((scores > LEAST_BOX_SCORE).sum()), MOST_BOXES)]
        detections = (
            Detection(quad, self._cards[classes[n]], float(scores[n]))
            for n in best
            if quads.is_convex(quad := self._corners(boxes[n], extras[n]) / scale)
        )
        return suppressed(detections, lambda a, b: quads.overlap(a.quad, b.quad) >= SAME_BOX)

    def _batch_of(self, picture: Image) -> NDArray[np.floating]:
        """An export may have a fixed batch above one, a single channel, or half precision."""
        count, channels = (size if isinstance(size, int) else 0 for size in self._input.shape[:2])
        shown = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY if channels == 1 else cv2.COLOR_BGR2RGB)
        batch = np.repeat(cv2.dnn.blobFromImage(shown, 1 / 255), count or 1, axis=0)
        return batch.astype(np.float16 if "float16" in self._input.type else np.float32)

    def _columns(self, answers: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Each box's centre and size, score, class, and whatever else its task adds."""
        count = len(self._cards)
        if len(answers) == 4 + count + self._extra:
            scores = answers[4 : 4 + count]
            return answers[:4].T, scores.max(axis=0), scores.argmax(axis=0), answers[4 + count :].T
        if answers[:, :4].max(initial=0) < IN_SHARES:
            return self._columns_of_detr(answers)
        # An end-to-end model has sifted its boxes itself, and gives upright ones by two corners.
        boxes, (first, second) = answers[:, :4], np.split(answers[:, :4], 2, axis=1)
        boxes = boxes if self._task == "obb" else np.hstack([(first + second) / 2, second - first])
        return boxes, answers[:, 4], answers[:, 5].astype(int), answers[:, 6:]

    def _columns_of_detr(self, answers: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """RT-DETR gives a score for each class, or in later releases the best and its class."""
        boxes, rest = answers[:, :4] * np.tile([self._width, self._height], 2), answers[:, 4:]
        if rest.shape[1] == 2 and (rest[:, 1] % 1 == 0).all():
            return boxes, rest[:, 0], rest[:, 1].astype(int), rest[:, 2:]
        return boxes, rest.max(axis=1), rest.argmax(axis=1), rest[:, :0]

    def _corners(self, box: Floats, extra: Floats) -> Quad:
        if self._task == "pose":
            corners = in_pixels(extra.reshape(4, -1)[:, :2])
        else:
            degrees = np.degrees(extra[0]) if self._task == "obb" else 0
            corners = in_pixels(cv2.boxPoints((tuple(box[:2]), tuple(box[2:]), degrees)))
        corners = corners if quads.area(corners) > 0 else corners[::-1]
        across, along = np.linalg.norm(quads.sides(corners), axis=1)
        return np.asarray(corners if across <= along else np.roll(corners, 1, axis=0), float)


def card_named(label: object) -> Card | None:
    """From a class name such as `10h`, `H10` or `ace_of_spades`."""
    short = "".join(_WORDS.get(word, word) for word in re.split(r"[\s_-]+", str(label).lower()))
    return SPELLINGS.get(short) or SPELLINGS.get(short[1:] + short[:1])


def _name(
    sightings: list[Sighting], named: set[int], detection: Detection, reading: Reading
) -> None:
    """Gives a mark's name to the card that it lies on, or adds a card for it."""
    centre = detection.quad.mean(axis=0)

    def gap(seen: Sighting) -> float:
        is_index = quads.area(detection.quad) < INDEX_SHARE * quads.area(seen.quad)
        points = seen.quad if is_index else seen.centre[None]
        return float(np.linalg.norm(points - centre, axis=1).min()) / quads.length(seen.quad)

    under = [n for n, seen in enumerate(sightings) if gap(seen) < 0.25]
    if under:
        n = min(under, key=lambda n: gap(sightings[n]))
        if n not in named:
            seen = sightings[n]
            if seen.reading and seen.reading.likeliest() == detection.card:
                reading = seen.reading.confirmed_by(reading)
            sightings[n] = replace(seen, reading=reading, score=max(seen.score, detection.score))
            named.add(n)
    elif all(not seen.reading or seen.reading.likeliest() != detection.card for seen in sightings):
        named.add(len(sightings))
        sightings.append(Sighting(detection.quad, reading, score=detection.score))
