"""Scenes of a simulated game from its geometry alone: a model-free eye that hands can block."""

import numpy as np

from cardref.vision import quads
from cardref.vision.sighting import Sighting
from tests.support.scenes import OVERHEAD, cover_map, hand, reading, scene
from training.scene.camera import turn

ARM = np.array([[-35, 0, 0], [35, 0, 0], [45, 400, 0], [-45, 400, 0]])


def scenes(game, camera=OVERHEAD, fps=15, times=None):
    hands = game.hands
    for t in times or np.arange(0, game.now + 3, 1 / fps):
        arms = [camera.project(ARM @ turn(each.heading(t)).T + each.track.at(t)) for each in hands]
        covered = cover_map(arms)
        poses = sorted(((prop.pose(t), prop) for prop in game.props), key=lambda pair: -pair[0].z)
        above, sightings = [], []
        for pose, prop in poses:
            if any(abs(pose.x - x) < 35 and abs(pose.y - y) < 45 for x, y in above):
                continue
            above.append((pose.x, pose.y))
            quad = camera.project(pose.corners((61, 88)))
            hidden = covered.within(quad)
            if hidden < 0.5 and abs(np.cos(np.radians(pose.tilt))) > 0.8:
                face_up = quads.area(quad) > 0
                shows = reading(str(prop.card)) if face_up else None
                sightings.append(
                    Sighting(
                        quad if face_up else quad[[1, 0, 3, 2]], shows, under_hand=hidden > 0.05
                    )
                )
        found = [hand(each.track.at(t)[:2], each.shoulder[:2], camera) for each in hands]
        yield scene(sightings, float(t), arms, hands=found)
