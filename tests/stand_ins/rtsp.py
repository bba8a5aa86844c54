"""A camera that serves H.264 over RTSP on loopback, by TCP alone, with keyframes far apart."""

import re
import socketserver
import struct
import threading
from base64 import b64encode
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import takewhile

import av
import numpy as np

RATE, SECONDS = 15, 20


def _units():
    """The NAL units of each frame. Only the first is a keyframe, and each is a shade lighter."""
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 160, 120, "yuv420p"
    encoder.time_base, encoder.thread_count = Fraction(1, RATE), 1
    encoder.options = {"tune": "zerolatency", "g": "999", "sc_threshold": "0", "qp": "10"}
    for number in range(RATE * SECONDS):
        frame = av.VideoFrame.from_ndarray(np.full((120, 160, 3), number // 2, np.uint8), "bgr24")
        frame.pts = number
        yield re.split(b"\0?\0\0\1", b"".join(map(bytes, encoder.encode(frame))))[1:]


class _Camera(socketserver.StreamRequestHandler):
    def handle(self):
        frames = list(_units())
        sets = ",".join(b64encode(unit).decode() for unit in frames[0][:2])
        description = (
            "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
            f"a=rtpmap:96 H264/90000\r\na=fmtp:96 sprop-parameter-sets={sets}\r\na=control:1\r\n"
        )
        while request := b"".join(takewhile(bytes.strip, self.rfile)):
            method, text = request.split()[0], request.decode()
            head, body = f"CSeq: {re.search(r'CSeq: (.+)', text)[1].strip()}\r\nSession: 1\r\n", ""
            if method == b"DESCRIBE":
                head, body = f"{head}Content-Length: {len(description)}\r\n", description
            elif method == b"SETUP":
                self.server.transports.append(re.search(r"Transport: ([^;]+)", text)[1])
                head += "Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n"
            self.wfile.write(f"RTSP/1.0 200 OK\r\n{head}\r\n{body}".encode())
            if method == b"PLAY":
                with suppress(ConnectionError):
                    self._play(frames)
                return

    def _play(self, frames):
        sequence = 0
        for number, units in enumerate(frames):
            for unit in units:
                kind, sequence = 96 | 128 * (unit is units[-1]), sequence + 1
                packet = struct.pack(">BBHII", 128, kind, sequence, number * 6000, 1) + unit
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(packet)) + packet)
            if self.server.stopped.wait(1 / RATE):
                return


@contextmanager
def rtsp_camera():
    """Yields its address, and the list of the transports that it is asked for."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Camera) as server:
        server.daemon_threads, server.transports, server.stopped = True, [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"rtsp://127.0.0.1:{server.server_address[1]}/table", server.transports
        server.stopped.set()
        server.shutdown()
