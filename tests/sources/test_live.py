from types import SimpleNamespace

import cv2
import pytest

from cardref.errors import InputError
from cardref.sources import cameras, live
from cardref.vision.sighting import Frame
from tests.support.phone import PhoneCamera


def test_a_wrong_address_is_named_without_its_password():
    with PhoneCamera([]) as phone, pytest.raises(InputError) as error:
        live.open_live(f"http://ann:secret@{phone.address}/nothing", 15)
    assert str(error.value).startswith(f"the stream at {phone.address}: no video stream")


@pytest.mark.parametrize(("wanted", "index"), [("2", 2), ("logi", 2), ("USB2.0 Camera", 0)])
def test_a_camera_is_chosen_by_index_or_name(monkeypatch, wanted, index):
    attached = [
        SimpleNamespace(index=0, name="USB2.0 Camera", path=""),
        SimpleNamespace(index=2, name="Logitech C270", path=""),
    ]
    opened = []
    capture = SimpleNamespace(isOpened=lambda: True, set=lambda *_: True)
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda _: attached)
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, _: opened.append(index) or capture)
    cameras.Camera(wanted)
    assert opened == [index]
    with pytest.raises(InputError, match=r"no such camera; attached: 0 \(USB2.0 Camera\), 2 "):
        live.open_live("Canon", 15)


def test_a_file_plays_at_its_own_speed_and_drops_what_is_late(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep))
    delivered = []
    for frame in live.at_own_speed(Frame(t / 4, None) for t in range(7)):
        delivered.append((frame.t, clock.now))
        if frame.t == 0.25:
            sleep(0.75)
    assert delivered == [(0, 0), (0.25, 0.25), (1, 1), (1.25, 1.25), (1.5, 1.5)]
