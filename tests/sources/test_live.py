import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import cv2
import pytest

from cardref.errors import InputError
from cardref.sources import live
from cardref.vision.sighting import Frame
from tests.support.fixtures import DEAL


class Stream(BaseHTTPRequestHandler):
    """As a phone's camera app serves it."""

    def do_GET(self):
        if self.path != "/video":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        jpeg = DEAL.read_bytes()
        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
        for _ in range(30):
            self.wfile.write(head.encode() + jpeg + b"\r\n")
            time.sleep(0.03)


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_stream_gives_frames_and_its_end_is_an_error(address):
    frames = live.open_live(f"http://{address}/video", 15)
    assert next(frames).picture.shape == cv2.imread(str(DEAL)).shape
    with pytest.raises(InputError, match="stopped sending pictures"):
        list(frames)


def test_a_wrong_address_is_named_without_its_password(address):
    with pytest.raises(InputError) as error:
        live.open_live(f"http://ann:secret@{address}/nothing", 15)
    assert (
        str(error.value) == f"http://ann@{address}/nothing: no video stream answers at this address"
    )


@pytest.mark.parametrize(("wanted", "index"), [("2", 2), ("logi", 2), ("USB2.0 Camera", 0)])
def test_a_camera_is_chosen_by_index_or_name(monkeypatch, wanted, index):
    cameras = [
        SimpleNamespace(index=0, name="USB2.0 Camera", path=""),
        SimpleNamespace(index=2, name="Logitech C270", path=""),
    ]
    opened = []
    capture = SimpleNamespace(isOpened=lambda: True, set=lambda *_: True)
    monkeypatch.setattr(live, "enumerate_cameras", lambda _: cameras)
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, _: opened.append(index) or capture)
    live.open_live(wanted, 15)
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
