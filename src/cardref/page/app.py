"""The page's routes put together, and who may use them."""

import mimetypes
from collections.abc import Collection, Iterable
from http import HTTPStatus
from secrets import compare_digest

from flask import Blueprint, Flask, Response, abort, jsonify, request
from werkzeug.exceptions import BadRequest

from cardref import diagram
from cardref.messages.errors import InputError, RefusalError
from cardref.referee.errors import RefereeError

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
LARGEST_REQUEST = 10_000

for _suffix, _type in {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}.items():
    mimetypes.add_type(_type, _suffix)  # Windows' registry may say otherwise


def make_app(screens: Iterable[Blueprint], hosts: Collection[str], token: str = "") -> Flask:
    """With a token, every route lies under `/TOKEN/`."""
    base = f"/{token}" if token else ""
    app = Flask(__name__, static_url_path=f"{base}/static")
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    _guard(app, hosts, base)
    app.get(f"{base}/", endpoint="page")(lambda: app.send_static_file("index.html"))
    app.get(f"{base}/table.js", endpoint="script")(
        lambda: Response(diagram.SCRIPT, mimetype="text/javascript")
    )
    app.get(f"{base}/table.css", endpoint="style")(
        lambda: Response(diagram.STYLE, mimetype="text/css")
    )
    for screen in screens:
        app.register_blueprint(screen, url_prefix=base)
    for kind in (InputError, RefereeError, RefusalError):
        app.register_error_handler(kind, _refusal)
    for unreadable in (BadRequest, RecursionError):
        app.register_error_handler(unreadable, lambda _: _refusal("That request makes no sense"))
    return app


def _refusal(error: object) -> tuple[Response, int]:
    return jsonify(error=f"{str(error).removesuffix('.')}."), HTTPStatus.BAD_REQUEST


def _guard(app: Flask, hosts: Collection[str], base: str) -> None:
    @app.before_request
    def admit() -> None:
        """Another site must not reach the camera by DNS rebinding, nor press the buttons."""
        origin = request.headers.get("Origin")
        from_this_page = origin == f"http://{request.host}" or (
            origin is None and request.method == "GET"
        )
        has_token = compare_digest(request.path[: len(base)].encode(), base.encode())
        if request.host.rpartition(":")[0] not in hosts or not from_this_page or not has_token:
            abort(HTTPStatus.FORBIDDEN)

    @app.after_request
    def harden(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response
