"""Judges which player laid a card, from the last second of each hand's track.

It is a conditional logit model. `python -m training.releases` fits its weights.
"""

import json
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from cardref.tracking.hands import HandPose, HandTrack, Load
from cardref.tracking.track import CardTrack
from cardref.vision.types import Floats

BEFORE, AFTER = 1.2, 0.1
"""Seconds around a card's first showing, in which its hand was at it."""
CARRYING_SECONDS = 0.35
"""Before a hand's arrival, in which it is seen to come, and with what."""
PINCH_MM, FARTHEST_MM = 45, 320
"""From a card's middle to the grip that lays it, and to one that has nothing to do with it."""
LINGERING_MM = 40
"""What a second between a hand's being at a pile and the card's showing there counts for."""


class Approach(NamedTuple):
    """How a hand came to a card's spot. Each feature is about 1 where it is plain."""

    distance: float
    """Of its grip at its nearest, beyond a pinch."""
    earliness: float
    """By how long it was there before the pile was last seen without the card."""
    lag: float
    """From its being there to the card's showing."""
    advance: float
    """How far it had just come."""
    misaim: float
    """How far it pointed past the card."""
    load: float
    """Whether it was seen to hold a card on its way."""
    throw: float
    """Its distance, if it had only just come straight at the spot."""
    bias: float = 1


class Clues(NamedTuple):
    """What else points to one player."""

    carried: float
    """Whether that player's hand was seen with it."""
    heading: float
    """How far it came from that player's side."""


class Visit(NamedTuple):
    hand: HandTrack
    nearest: HandPose
    approach: Approach


class ReleaseWeights(NamedTuple):
    approach: Floats
    clues: Floats


@cache
def fitted_weights() -> ReleaseWeights:
    named = json.loads((files("cardref.models") / "releases.json").read_bytes())
    approach, clues = (np.array([named[n] for n in kind._fields]) for kind in (Approach, Clues))
    return ReleaseWeights(approach, clues)


def visits(hand_tracks: Iterable[HandTrack], track: CardTrack) -> list[Visit]:
    """Each hand that came near enough to have laid the card, or thrown it."""
    return [visit for hand_track in hand_tracks if (visit := _visit(hand_track, track))]


def odds(
    weights: ReleaseWeights, approaches: Floats, owners: Floats, clues: Floats, unseen: float
) -> tuple[Floats, Floats]:
    """The odds of each visit, and then of each player.

    `approaches` has a row for each visit, `clues` one for each player, and `owners` has the
    probability of each player for each visit. `unseen` is the odds of a hand that was not seen.
    """
    by_visit = np.exp(approaches @ weights.approach)
    return by_visit, (unseen + by_visit @ owners) * np.exp(clues @ weights.clues)


def _visit(hand_track: HandTrack, track: CardTrack) -> Visit | None:
    t = track.first_seen
    gaps = {pose: track.reach_to(pose.grip) for pose in hand_track.during(t - BEFORE, t + AFTER)}

    def remoteness(pose: HandPose) -> float:
        too_early = max(track.hidden_since - pose.t, 0)
        return max(gaps[pose], PINCH_MM) + LINGERING_MM * (abs(t - pose.t) + 4 * too_early)

    nearest = min(gaps, key=remoteness, default=None)
    if not nearest or gaps[nearest] > FARTHEST_MM:
        return None
    way = hand_track.during(nearest.t - CARRYING_SECONDS, nearest.t)
    came_from = max(track.reach_to(pose.grip) for pose in way)
    aim = (track.at - nearest.wrist) / (nearest.grip - nearest.wrist or 1)
    distance, lag = max(gaps[nearest] - PINCH_MM, 0) / 100, abs(t - nearest.t) / 0.5
    advance = min((came_from - gaps[nearest]) / 100, 1) if len(way) > 1 else 0.5
    misaim = abs(float(np.angle(aim)))
    earliness = min(max(track.hidden_since - nearest.t, 0) / 0.3, 2)
    load = any(pose.load is not Load.NOTHING for pose in way)
    throw = distance * advance * max(1 - lag - misaim, 0)
    approach = Approach(distance, earliness, lag, advance, misaim, load, throw)
    return Visit(hand_track, nearest, approach)
