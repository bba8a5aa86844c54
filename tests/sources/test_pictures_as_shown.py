"""A video's picture is the one that a player would show, and so is that of a video of cardref's."""

from contextlib import closing

import av
import numpy as np
import pytest

from cardref.sources.video import VideoFile
from cardref.storage.videos import Clip
from cardref.vision.sighting import Frame

RED = (40, 30, 200)
BT_709, BT_601 = 1, 6
SHOWN = {
    (1, 0, 0, 1): lambda picture: picture,
    (-1, 0, 0, 1): np.fliplr,
    (1, 0, 0, -1): np.flipud,
    (-1, 0, 0, -1): lambda picture: np.rot90(picture, 2),
    (0, 1, -1, 0): lambda picture: np.rot90(picture, -1),
    (0, -1, 1, 0): np.rot90,
    (0, 1, 1, 0): lambda picture: picture.swapaxes(0, 1),
    (0, -1, -1, 0): lambda picture: np.rot90(picture, 2).swapaxes(0, 1),
}
"""By the four numbers of an MP4's display matrix, as FFmpeg's own player shows each."""


def first_picture(path):
    return next(VideoFile(str(path)).frames(15)).picture.astype(int)


def filmed(path, picture):
    with closing(Clip(path)) as clip:
        clip.add(Frame(0, picture))
    return path


def with_matrix(path, a, b, c, d):
    data = bytearray(path.read_bytes())
    matrix = np.array([a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30], ">i4")
    start = data.index(b"tkhd") + 44
    data[start : start + matrix.nbytes] = matrix.tobytes()
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("matrix", SHOWN, ids=str)
def test_a_turn_or_a_mirror_in_the_display_matrix_is_applied(tmp_path, matrix):
    picture = np.zeros((48, 64, 3), np.uint8)
    picture[:16, :32] = 255
    path = with_matrix(filmed(tmp_path / "a.mp4", picture), *matrix)
    assert np.abs(first_picture(path) - SHOWN[matrix](picture)).mean() < 3


@pytest.mark.parametrize(
    ("space", "is_full_range", "values"),
    [(BT_709, 0, (74, 115, 202)), (BT_709, 1, (67, 114, 213)), (BT_601, 0, (86, 107, 202))],
)
def test_red_is_the_same_in_each_colour_space(tmp_path, space, is_full_range, values):
    with av.open(tmp_path / "a.mp4", "w") as file:
        track = file.add_stream("libx264", 15, width=64, height=64)
        track.codec_context.colorspace, track.codec_context.color_range = space, 1 + is_full_range
        frame = av.VideoFrame(64, 64, "yuv420p")
        for plane, value in zip(frame.planes, values, strict=True):
            plane.update(bytes([value]) * plane.buffer_size)
        file.mux([*track.encode(frame), *track.encode()])
    assert np.abs(first_picture(tmp_path / "a.mp4") - RED).max() <= 3


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_a_video_of_cardrefs_names_its_colour_space(tmp_path, name):
    path = filmed(tmp_path / name, np.full((720, 1280, 3), RED, np.uint8))
    with av.open(path) as file:
        assert next(file.decode(video=0)).colorspace in {5, BT_601}
    assert np.abs(first_picture(path) - RED).mean() <= 3
