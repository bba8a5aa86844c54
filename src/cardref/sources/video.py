"""One video on disk."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from math import inf
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from cardref.messages.errors import InputError
from cardref.sources.clock import Clock
from cardref.sources.decoding import (
    MOST_MEGAPIXELS,
    Developer,
    clock_for,
    decoded,
    open_media,
    packets_of,
    pictures_of,
)
from cardref.sources.pictures import load_picture
from cardref.sources.sampling import Sampler
from cardref.vision.sighting import Frame

DEMO = Path(__file__).parent.parent / "data" / "demo.mp4"
MOST_HOURS = 12
TEXT_CODECS = frozenset({"ansi", "bintext", "idf", "xbin"})  # FFmpeg will "play" a text file
DECODING_THREADS = 1 if (os.cpu_count() or 1) <= 2 else 2
"""Two cores are kept busy by the rest, and a second thread would only add its overhead."""
UNKNOWN_FRAMES = 2**30
"""What an AVI's header says if its writer could not go back to it."""
NEAR_SECONDS = 4.0
"""A frame no farther ahead than this is reached more quickly by decoding than by seeking."""
SHORTFALL = 1.5
"""Seconds by which an undamaged file's pictures may end before the length that it states."""


class _Survey(NamedTuple):
    seconds: float
    """Of the pictures."""
    last_stamp: float
    """The end of any track, on the file's own clock."""
    is_steady: bool
    """That clock never jumps, so a time can be sought."""


class VideoFile:
    """Its times count from its first frame, and run on where the file's own clock jumps."""

    def __init__(self, name: str, expected: str = "a video") -> None:
        if load_picture(name) is not None:
            raise InputError(name, "is a picture, not a video; `cardref read` names its cards")
        self.name, self._expected = name, expected
        self.broke_off_at: float | None = None
        self.spoilt_at: float | None = None
        """Where frames in the middle were first found that cannot be decoded."""
        self._t = 0.0
        self._sampler: Sampler | None = None
        self._developer = Developer()
        self._file = self._open()
        try:
            self._refuse_past_limits()
            self._begin()
        except InputError:
            self.close()
            raise

    @cached_property
    def seconds(self) -> float:
        return self._stated_seconds if self._is_indexed else self._survey.seconds

    def frames(self, per_second: float, start: float = 0, end: float = inf) -> Iterator[Frame]:
        """Times are from the file's first frame, wherever `start` is."""
        self._seek(start)
        self._sampler = sampler = Sampler(per_second, start)
        while self._t <= min(end, MOST_HOURS * 3600):
            if sampler.wants(self._t):
                yield Frame(self._t, self._developer.picture(self._frame))
            if not self._advance():
                self.broke_off_at = self._t if self._is_cut_short() else None
                return

    def close(self) -> None:
        """Windows will not delete a file that is open."""
        self._file.close()

    def _open(self) -> InputContainer:
        with suppress(av.FFmpegError):
            file = open_media(self.name)
            stream = pictures_of(file, DECODING_THREADS)
            if stream and stream.codec_context.name not in TEXT_CODECS:
                self._stream = stream
                return file
            file.close()
        raise self._unplayable()

    def _unplayable(self) -> InputError:
        hint = "; `cardref check` and `cardref report` take records"
        cause = f"is damaged, or is not {self._expected}"
        return InputError(self.name, cause + hint if self.name.endswith(".txt") else cause)

    def _refuse_past_limits(self) -> None:
        width, height = self._stream.width, self._stream.height
        if width * height > MOST_MEGAPIXELS * 1e6:
            cause = f"at {width}x{height}, it has more than {MOST_MEGAPIXELS} megapixels"
            raise InputError(self.name, cause)
        if self.seconds > MOST_HOURS * 3600:
            raise InputError(self.name, f"is longer than {MOST_HOURS} hours")

    def _begin(self) -> None:
        self._coming = self._decoded()
        self._clock = self._new_clock()
        if not self._advance():
            raise self._unplayable()

    def _decoded(self) -> Iterator[av.VideoFrame]:
        self._sampler = None  # the clock is set by the first frame
        return decoded(self._file, self._stream, self._note_damage, self._may_be_wanted)

    def _may_be_wanted(self, stamp: int | None) -> bool:
        is_timed = self._is_indexed and self._clock.is_steady and self._file.format.name != "avi"
        if not self._sampler or stamp is None or not is_timed:
            return True
        return self._sampler.may_want(self._in_seconds(stamp) - self._clock.zero)

    def _note_damage(self) -> None:
        """A file that was cut from another may begin, or end, with a part of a frame."""
        if self.spoilt_at is None and SHORTFALL < self._t < self.seconds - SHORTFALL:
            self.spoilt_at = self._t

    def _new_clock(self) -> Clock:
        return clock_for(self._file, 1 / float(self._stream.guessed_rate or 30))

    def _advance(self) -> bool:
        if not (frame := next(self._coming, None)):
            return False
        self._frame, self._t = frame, self._clock.tick(self._stamp(frame))
        return True

    def _stamp(self, frame: av.VideoFrame) -> float | None:
        """AVI knows only the order in which frames are decoded."""
        stamp = frame.dts if self._file.format.name == "avi" else frame.pts
        return None if stamp is None else self._in_seconds(stamp)

    def _in_seconds(self, stamp: int) -> float:
        return float(stamp * (self._stream.time_base or 0))

    def _seek(self, t: float) -> None:
        """To a frame at or before `t`."""
        if 0 <= t - self._t <= NEAR_SECONDS or (t > 0 and self._jump_before(t)):
            return
        if t < self._t:
            self.close()
            self._file = self._open()
            self._begin()

    def _jump_before(self, t: float) -> bool:
        """False if the file must be read through instead."""
        if not (self._is_indexed or self._survey.is_steady):
            return False
        self._t = inf  # until a frame says where the jump has landed
        with suppress(av.FFmpegError):
            unit = self._stream.time_base or 1
            self._file.seek(int((self._clock.zero + t) / unit), stream=self._stream)
            self._coming = self._decoded()
            if (frame := next(self._coming, None)) and (stamp := self._stamp(frame)) is not None:
                self._frame, self._t = frame, self._clock.set_to(stamp)
        return self._t <= t + self._clock.interval

    def _is_cut_short(self) -> bool:
        """A length that is not the pictures' own may be that of a longer sound."""
        if self._is_indexed:
            return self._t + self._clock.interval < self._stated_seconds - SHORTFALL
        return self._survey.is_steady and self._survey.last_stamp < self._stated_seconds - SHORTFALL

    @cached_property
    def _is_indexed(self) -> bool:
        """Its header lists every frame, as those of MP4, MOV and AVI do once they are finished."""
        return 0 < self._stream.frames < UNKNOWN_FRAMES

    @cached_property
    def _stated_seconds(self) -> float:
        """0 if the header has none. A file that was trimmed has more frames than it shows."""
        stream, unit = self._stream, float(self._stream.time_base or 0)
        if self._file.format.name == "avi":  # FFmpeg shortens the duration of one that is cut
            return stream.frames * unit if self._is_indexed else 0
        return (stream.duration or 0) * unit or (self._file.duration or 0) / av.time_base

    @cached_property
    def _survey(self) -> _Survey:
        """Of the packets, which are read without being decoded, up to the limit of hours."""
        clock, seconds, last_stamp = self._new_clock(), 0.0, 0.0
        with suppress(av.FFmpegError), open_media(self.name) as file:
            for packet in (each for each in packets_of(file) if each.size):
                stamp = None if packet.pts is None else float(packet.pts * packet.time_base)
                last_stamp = max(last_stamp, (stamp or 0) + clock.interval)
                if packet.stream.index == self._stream.index:
                    seconds = clock.tick(stamp) + clock.interval
                if seconds > MOST_HOURS * 3600:
                    break
        return _Survey(seconds, last_stamp, clock.is_steady)
