"""A recording, which a camera may have split into several files."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from math import inf
from pathlib import Path

from cardref.messages.errors import InputError
from cardref.sources.video import MOST_HOURS, VideoFile
from cardref.vision.sighting import Frame


@dataclass(frozen=True)
class Part:
    path: Path
    start: float
    end: float


class Recording:
    """Its times count from the first file's first frame. One file is open at a time."""

    def __init__(self, names: Sequence[str | Path]) -> None:
        self.parts: list[Part] = []
        self.damage: dict[Part, tuple[float | None, float | None]] = {}
        """Each part's `broke_off_at` and `spoilt_at`, once it has been read."""
        self._open: tuple[Part, VideoFile] | None = None
        self.seconds = 0.0
        for name in names:
            with closing(VideoFile(str(name))) as video:
                self.parts.append(Part(Path(name), self.seconds, self.seconds + video.seconds))
            self.seconds = self.parts[-1].end
            if self.seconds > MOST_HOURS * 3600:
                raise InputError(name, f"makes the recording longer than {MOST_HOURS} hours")

    def frames(self, per_second: float, start: float = 0, end: float = inf) -> Iterator[Frame]:
        for part in self.parts:
            is_last = part is self.parts[-1]
            if part.start > end or (start >= part.end and not is_last):
                continue
            video, stop = self._video_of(part), end if is_last else min(end, part.end)
            for frame in video.frames(per_second, max(start - part.start, 0), stop - part.start):
                yield Frame(part.start + frame.t, frame.picture)
            self.damage[part] = video.broke_off_at, video.spoilt_at

    def frame_at(self, t: float) -> Frame | None:
        return next(self.frames(1000, max(t, 0)), None)

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def _video_of(self, part: Part) -> VideoFile:
        if self._open and self._open[0] is not part:
            self._open[1].close()
            self._open = None
        self._open = self._open or (part, VideoFile(str(part.path)))
        return self._open[1]
