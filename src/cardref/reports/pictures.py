"""A call's frames and its clip, with the piles' cards marked and other faces blurred."""

import base64
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cardref.catalogue import tr
from cardref.errors import InputError, writing
from cardref.referee import Card
from cardref.referee.actions import Action
from cardref.reports.kept import frames_of
from cardref.reports.secrecy import Screening, by_place, has_secrets, spots_by_name
from cardref.reports.story import Story
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import Recording
from cardref.storage import replays
from cardref.storage.kept_videos import kept_video
from cardref.storage.videos import mp4_of
from cardref.vision.drawing import fitted, jpeg_of
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame

BUDGET_BYTES = 5_000_000
"""For all of a report's pictures."""
MOST_CALLS = 100
"""That get pictures. Each takes a second or two."""
CLIP_BUDGET_BYTES = 10_000_000
"""Once a report's clips have this much, later calls get none."""
PROOF_SIDE, SMALLEST_SIDE, QUALITY = 720, 160, 70
MARGIN = 0.12
TRIES_BEFORE, TRIES_AFTER = (-0.6, -1.0, -1.5), (0.4, 0.8, 1.3)
"""Seconds from the call. The frame that shows the cards best is taken, as hands hide some."""
FURTHER_LOOKS = (0.7, 1.4, 2.1, 3.0, 4.0)


@dataclass(frozen=True)
class Picture:
    t: float
    address: str
    cards: frozenset[Card]


class Illustrator:
    def __init__(self, video: Recording | None, calls: int, saved_as: Path | None = None) -> None:
        self._video = video
        self._most_bytes = BUDGET_BYTES // max(2 * min(calls, MOST_CALLS), 1)
        self._calls_left = self._clips_left = MOST_CALLS
        self._saved_as, self._room_for_clips = saved_as, CLIP_BUDGET_BYTES

    def clip(self, story: Story, action: Action, cards: Collection[Card]) -> str | None:
        """The seconds around a call: the replay that was kept, or else from a video."""
        self._clips_left -= 1
        if self._room_for_clips <= 0 or self._clips_left < 0:
            return None
        mp4 = replays.kept_replay(self._saved_as, action.t) if self._saved_as else None
        if not mp4 and not story.record.is_resumed_by(action.t):
            start = max(replays.climax(action) - replays.BEFORE, 0)
            frames = self._frames(story, start, start + replays.BEFORE + replays.AFTER, cards)
            with writing(tr("file.temporary_folder")):
                mp4 = mp4_of(frames, frames[0].t) if frames else None
        self._room_for_clips -= len(mp4 or b"")
        return _address("video/mp4", mp4) if mp4 else None

    def _frames(
        self, story: Story, start: float, end: float, cards: Collection[Card]
    ) -> list[Frame]:
        if kept := kept_video(self._saved_as):
            with suppress(InputError):
                return [_small(frame) for frame in frames_of(kept, start, end)]
        if not (video := self._video):
            return []
        small: list[Frame] = []

        def frames() -> Iterator[Frame]:
            for frame in video.frames(FRAMES_PER_SECOND, start, end):
                small.append(_small(frame))
                yield frame

        screenings, blurs = _screenings(video, frames(), story), has_secrets(story.record.game)
        if cards and not any(mark.card in cards for each in screenings for mark in each.public):
            return []  # it may be a video of another game
        return [
            Frame(frame.t, screening.drawn_on(frame.picture, cards, blurs=blurs))
            for frame, screening in zip(small, screenings, strict=True)
        ]

    def around(
        self, story: Story, t: float, cards: Collection[Card], until: float = 0
    ) -> tuple[Picture, Picture] | None:
        """`until` is how much later than `t` the call's second half is."""
        self._calls_left -= 1
        if not self._video or self._calls_left < 0:
            return None
        if story.record.is_resumed_by(t):
            return None  # the video is of the first sitting
        before = self._best(story, [t + offset for offset in sorted(TRIES_BEFORE)], cards, t)
        after = self._best(story, [t + until + offset for offset in TRIES_AFTER], cards, t + until)
        if not before or not after:
            return None
        # Frames that show none of the cards prove nothing, and may be of another game.
        return (before, after) if not cards or (before.cards | after.cards) & {*cards} else None

    def _best(
        self, story: Story, times: Sequence[float], cards: Collection[Card], near: float
    ) -> Picture | None:
        assert self._video
        frames = self._video.frames_at(times)
        views = list(zip(frames, _screenings(self._video, frames, story), strict=True))

        def merit(view: tuple[Frame, Screening]) -> tuple[int, float]:
            shown = {mark.card for mark in view[1].public}
            return len(shown.intersection(cards)), -abs(view[0].t - near)

        return self._picture(story, *max(views, key=merit), cards) if views else None

    def _picture(
        self, story: Story, frame: Frame, screening: Screening, cards: Collection[Card]
    ) -> Picture:
        drawn = screening.drawn_on(frame.picture, cards, blurs=has_secrets(story.record.game))
        tops = [mark for mark in screening.public if mark.is_outlined or mark.card in cards]
        if faces := [mark.quad for mark in tops if mark.card]:
            corners = np.concatenate(faces)
            margin = MARGIN * np.ptp(corners, axis=0).max()
            left, top = (corners.min(axis=0) - margin).clip(0)
            right, bottom = corners.max(axis=0) + margin
            drawn = drawn[int(top) : int(bottom), int(left) : int(right)]
        side = PROOF_SIDE
        while True:
            jpeg = jpeg_of(fitted(drawn, side), QUALITY)
            if len(jpeg) <= self._most_bytes or side < SMALLEST_SIDE:
                shown = frozenset(mark.card for mark in tops if mark.card)
                return Picture(frame.t, _address("image/jpeg", jpeg), shown)
            side = side * 3 // 4


def _small(frame: Frame) -> Frame:
    return Frame(frame.t, fitted(frame.picture, replays.REPLAY_SIDE))


def _screenings(video: Recording, frames: Iterable[Frame], story: Story) -> list[Screening]:
    """A card that is known to lie on a pile in one frame is known there in all.

    Where cards have twins, a few frames more are looked at, in which hands may be elsewhere.
    """
    eye, decks = Eye(), story.game.decks
    scenes = list(map(eye.see, frames))
    further = [scenes[-1].t + later for later in FURTHER_LOOKS] if scenes and decks > 1 else []
    spots = [
        spot
        for scene in (*scenes, *map(eye.see, video.frames_at(further) if further else ()))
        for spot in spots_by_name(scene, _piles_at(story, scene.t), decks)
    ]
    return [by_place(scene, spots) for scene in scenes]


def _address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _piles_at(story: Story, t: float) -> list[tuple[Card, ...]]:
    """The face-up cards of each pile, as the record has them at a time."""
    moment = next((each for each in reversed(story.moments) if each.action.t <= t), None)
    return list(moment.piles.values()) if moment else []
