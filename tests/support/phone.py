"""An MJPEG server on loopback, as a phone's camera app offers."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class PhoneCamera:
    """Sends its pictures in turn, fifteen a second, and then the last for ever."""

    def __init__(self, pictures, *, asks_for_a_login=False):
        self.asks_for_a_login = asks_for_a_login
        self.pictures, self.logins, self._port = pictures, [], 0

    @property
    def address(self):
        return f"127.0.0.1:{self._port}"

    def __enter__(self):
        phone, self._stopped = self, threading.Event()

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                if self.path.partition("?")[0] != "/video":
                    return self.send_error(404)
                phone.logins.append(self.headers["Authorization"])
                if phone.asks_for_a_login and not phone.logins[-1]:
                    self.send_response(401)
                    self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                    return self.end_headers()
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(ConnectionError):
                    return phone._send(self.wfile)

        self._server = ThreadingHTTPServer(("127.0.0.1", self._port), Stream)
        self._port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def _send(self, client):
        while not self._stopped.wait(1 / 15):
            picture = self.pictures.pop(0) if len(self.pictures) > 1 else self.pictures[0]
            jpeg = cv2.imencode(".jpg", picture)[1].tobytes()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            client.write(head.encode() + jpeg + b"\r\n")
