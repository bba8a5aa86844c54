"""From PyAV's packets to upright pictures, for files and streams alike."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.stream import Stream
from av.video.reformatter import Colorspace, VideoReformatter

from cardref.sources.timing import Clock
from cardref.vision.crops import scaled
from cardref.vision.types import Image

MOST_MEGAPIXELS = 36
LONGEST_SIDE = 2600
_CONVERTIBLE = {0, 1, 2, 4, 5, 6, 7, 9}
"""The colour matrices that FFmpeg can convert from, by their numbers in ITU-T H.273."""


def open_media(path: str | Path) -> InputContainer:
    """By its whole path, since FFmpeg takes a name with a colon for a protocol."""
    return av.open(str(Path(path).resolve()), metadata_errors="ignore")


def clock_for(file: InputContainer, interval: float, zero: float | None = None) -> Clock:
    return Clock(interval, zero, may_leap=Flags.ts_discont in Flags(file.format.flags))


def packets_of(source: InputContainer, *streams: Stream) -> Iterator["av.Packet[Any]"]:
    """Of these tracks, or of all. It goes on past a hole, where FFmpeg asks to be called again."""
    while True:
        with suppress(BlockingIOError):
            yield from source.demux(*streams)
            return


def pictures_of(source: InputContainer) -> av.VideoStream | None:
    """Its main video track, ready to decode on one thread. More would add lag, and do more work."""
    stream = source.streams.best("video")
    if not isinstance(stream, av.VideoStream) or not stream.codec_context:
        return None
    stream.thread_count = 1
    stream.codec_context.options = {"max_pixels": str(MOST_MEGAPIXELS * 10**6)}
    return stream


def decoded(
    source: InputContainer,
    stream: av.VideoStream,
    on_damage: Callable[[], None] = lambda: None,
    is_wanted: Callable[[int | None], bool] = lambda _: True,
) -> Iterator[av.VideoFrame]:
    """Up to the end, or to where the source fails. It goes on past a damaged packet.

    A frame whose timestamp is not wanted is left out, unless other frames are built on it.
    """
    with suppress(av.FFmpegError):
        for packet in packets_of(source, stream):
            stream.codec_context.skip_frame = "DEFAULT" if is_wanted(packet.pts) else "NONREF"
            try:
                yield from stream.decode(packet)
            except av.FFmpegError:
                on_damage()
        return
    with suppress(av.FFmpegError):
        yield from stream.decode(None)  # the frames that it was holding back


class Converter:
    """Turns a decoded frame into a picture. It keeps its converter, which is slow to set up."""

    def __init__(self) -> None:
        self._converter = VideoReformatter()

    def picture(self, frame: av.VideoFrame) -> Image:
        if frame.colorspace not in _CONVERTIBLE:
            frame.colorspace = Colorspace.ITU709
        # PyAV 15 heeds the frame's colour space only if it is given another, which BGR ignores.
        other = Colorspace.ITU709 if frame.colorspace == Colorspace.FCC else Colorspace.FCC
        converted = self._converter.reformat(
            frame, format="bgr24", dst_colorspace=other, src_color_range=frame.color_range
        )
        return _as_shown(moderate(np.ascontiguousarray(converted.to_ndarray(), np.uint8)), frame)


def _as_shown(picture: Image, frame: av.VideoFrame) -> Image:
    """Turned or mirrored, as the frame's display matrix says."""
    if not (matrix := frame.side_data.get("DISPLAYMATRIX")):
        return picture
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
    if abs(b) > abs(a):
        picture, a, d = cv2.transpose(picture), c, b
    flips = {(True, False): 1, (False, True): 0, (True, True): -1}.get((a < 0, d < 0))
    return picture if flips is None else cv2.flip(picture, flips)


def moderate(picture: Image) -> Image:
    """4K shows no card better than half of it does, and costs four times as much."""
    while max(picture.shape[:2]) > LONGEST_SIDE:
        picture = scaled(picture, 0.5)
    return picture
