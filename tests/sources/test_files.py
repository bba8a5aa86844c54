import os
import struct
import sys
from unittest.mock import patch

import av
import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest

from cardref.errors import InputError
from cardref.sources.pictures import load_photo
from cardref.sources.timing import Clock, Sampler
from cardref.sources.video import Recording, VideoFile
from tests.support.fixtures import DEAL


def load_picture(name):
    return load_photo(name).picture


def write_video(path, frames, fps):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, (64, 48))
    for number in range(frames):
        writer.write(np.full((48, 64, 3), number, np.uint8))
    writer.release()
    return str(path)


@pytest.mark.parametrize(
    ("mode", "suffix"), [("RGB", "webp"), ("RGBA", "png"), ("CMYK", "jpg"), ("RGB", "bmp")]
)
def test_a_picture_is_the_same_in_any_form(tmp_path, mode, suffix):
    path = tmp_path / f"mój stół.{suffix}"
    with PIL.Image.open(DEAL) as picture:
        picture.convert(mode).save(path, quality=95)
    assert cv2.absdiff(load_picture(str(path)), load_picture(str(DEAL))).mean() < 2


def test_an_iphones_heic_is_read(tmp_path):
    with PIL.Image.open(DEAL) as picture:
        pillow_heif.from_pillow(picture).save(tmp_path / "IMG_0001.HEIC", quality=90)
    difference = cv2.absdiff(load_picture(str(tmp_path / "IMG_0001.HEIC")), load_picture(str(DEAL)))
    assert difference.mean() < 2


def test_a_phones_rotation_tag_is_applied(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    with PIL.Image.open(DEAL) as picture:
        picture.rotate(90, expand=True).save(tmp_path / "phone.png", exif=exif)
    assert (load_picture(str(tmp_path / "phone.png")) == load_picture(str(DEAL))).all()


def test_sixteen_bits_of_grey_keep_their_shades(tmp_path):
    cv2.imwrite(str(tmp_path / "deep.png"), np.full((4, 4), 0x8000, np.uint16))
    assert (load_picture(str(tmp_path / "deep.png")) == 128).all()


def test_a_picture_past_the_limit_is_refused(tmp_path):
    PIL.Image.new("1", (12_000, 11_000)).save(tmp_path / "huge.png")
    with pytest.raises(InputError, match="more than 120 megapixels"):
        load_picture(str(tmp_path / "huge.png"))


def test_frames_carry_their_own_times(tmp_path):
    video = Recording([write_video(tmp_path / "50%: a.avi", frames=25, fps=25)])
    assert [frame.t for frame in video.frames(5)] == pytest.approx([0, 0.2, 0.4, 0.6, 0.8])
    assert not video.damage


def test_a_video_that_breaks_off_says_where(tmp_path):
    path = tmp_path / "cut.avi"
    write_video(path, frames=200, fps=10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video = Recording([str(path)])
    last = list(video.frames(10))[-1]
    assert (True, pytest.approx(last.t, abs=0.11)) in [each[1:] for each in video.damage]


@pytest.mark.parametrize(
    ("chunk", "offset", "values", "cause"),
    [(b"strf", 12, (9000, 9000), "36 megapixels"), (b"strh", 40, (500_000,), "12 hours")],
)
def test_a_video_past_a_limit_is_refused_from_its_header(tmp_path, chunk, offset, values, cause):
    path = tmp_path / "vast.avi"
    write_video(path, frames=0, fps=10)
    data = bytearray(path.read_bytes())
    struct.pack_into(f"<{len(values)}I", data, data.index(chunk) + offset, *values)
    path.write_bytes(data)
    with pytest.raises(InputError, match=cause):
        VideoFile(str(path))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_opened(tmp_path):
    name = os.fsdecode(os.fsencode(tmp_path) + b"/caf\xe9.avi")
    os.replace(write_video(tmp_path / "plain.avi", frames=5, fps=5), name)  # noqa: PTH105
    assert len(list(VideoFile(name).frames(5))) == 5


def test_an_uneven_frame_rate_is_thinned_by_time():
    sampler = Sampler(10)
    assert [t for t in (0, 0.03, 0.1, 0.12, 0.55, 0.58, 0.6) if sampler.wants(t)] == [
        0,
        0.1,
        0.55,
        0.6,
    ]


@pytest.mark.parametrize(("rate", "start"), [(24, 0), (30, 0), (60, 0), (60, 0.52)])
def test_only_frames_that_are_not_wanted_go_undecoded(tmp_path, monkeypatch, rate, start):
    with av.open(tmp_path / "a.mp4", "w") as file:
        track = file.add_stream("libx264", rate, {"x264-params": "bframes=3:b-adapt=0:scenecut=0"})
        for number in range(2 * rate):
            picture = np.full((480, 640, 3), 2 * number, np.uint8)
            file.mux(track.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        file.mux(track.encode())

    video = VideoFile(str(tmp_path / "a.mp4"))

    def shown_and_decoded():
        with patch.object(Clock, "tick", autospec=True, side_effect=Clock.tick) as tick:
            frames = video.frames(15, start)
            return [(frame.t, frame.picture.mean()) for frame in frames], tick.call_count

    shown, decoded = shown_and_decoded()
    monkeypatch.setattr(Sampler, "may_want", lambda *_: True)
    assert shown_and_decoded() == (shown, 2 * rate)
    assert decoded < 1.8 * rate
