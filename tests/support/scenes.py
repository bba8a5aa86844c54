"""Sightings made by hand, so that tests of what follows vision need no model."""

import cv2
import numpy as np

from cardref.referee.cards import Card
from cardref.vision.sighting import CoverMap, HandSighting, Reading, Scene, Sighting
from training.scene.camera import Camera
from training.scene.canvas import Pose

OVERHEAD = Camera((1280, 720), 1.4)
BACK = "##"
CELL = 8
SURE = 0.9999


def reading(name, odds=SURE, doubt=0.11):
    """A name such as 5H/3H is surely one of the two, and by default too doubtful to be named."""
    first, _, second = name.partition("/")
    seen = Reading.of(Card.parse(first), odds)
    if not second:
        return seen
    other = Reading.of(Card.parse(second), odds)
    return Reading(
        (1 - doubt) * seen.ranks + doubt * other.ranks,
        (1 - doubt) * seen.suits + doubt * other.suits,
    )


def sighting(name, x, y, camera=OVERHEAD, angle=0, odds=SURE, doubt=0.11, **flags):
    quad = camera.project(Pose(x, y, angle=angle).corners((61, 88)))
    return Sighting(quad, None if name == BACK else reading(name, odds, doubt), **flags)


def cover_map(quads, size=OVERHEAD.size):
    odds = np.zeros((size[1] // CELL, size[0] // CELL), np.float32)
    for quad in quads:
        cv2.fillConvexPoly(odds, (quad / CELL - 0.5).round().astype(np.int32), 1)
    return CoverMap(odds, CELL)


def hand(grip, elbow, camera=OVERHEAD):
    """It grips at one point of the table, and its arm comes from another."""
    way = np.subtract(elbow, grip) / np.linalg.norm(np.subtract(elbow, grip))
    points = np.c_[grip + np.outer([0, 150, 250], way), np.zeros(3)]
    grip, wrist, forearm = camera.project(points) @ [1, 1j]
    return HandSighting(grip, wrist, (forearm - wrist) / abs(forearm - wrist), score=0.6)


def scene(sightings, t=0.0, arms=(), brightness=0.9, glare=(), hands=()):
    maps = map(cover_map, (arms, [seen.quad for seen in sightings], glare))
    return Scene(t, list(sightings), list(hands), *maps, brightness, OVERHEAD.size)
