"""The page's routes put together, and who may use them."""

import mimetypes
from collections.abc import Collection, Iterable
from functools import partial
from http import HTTPStatus
from secrets import compare_digest
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, abort, jsonify, render_template, request
from werkzeug.exceptions import BadRequest, Forbidden, InternalServerError

from cardref.catalogue import language, tr
from cardref.errors import InputError, RefusalError
from cardref.games import GAMES
from cardref.referee import HouseRules, RefereeError
from cardref.reports.diagram import STYLE, script
from cardref.reports.house_rules import rules_in_brief
from cardref.storage.log import fault_words
from cardref.storage.translations import language_names

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
SCRIPT_TYPE, STYLE_TYPE = "text/javascript", "text/css"
SENTENCES = ("page", "standings.column", "voice.player")
"""The parts of the catalogue that the page's scripts use."""
LARGEST_REQUEST = 10_000

mimetypes.add_type(SCRIPT_TYPE, ".js")  # Windows' registry may say otherwise
mimetypes.add_type(STYLE_TYPE, ".css")


class _Site(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """By its route's name, since its path may hold the token."""
        self.logger.error("A fault in %s", request.endpoint, exc_info=exc_info)


def make_site(screens: Iterable[Blueprint], hosts: Collection[str], token: str = "") -> Flask:
    """With a token, every route lies under `/TOKEN/`."""
    base = f"/{token}" if token else ""
    site = _Site(__name__, f"{base}/static", template_folder=".")
    site.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
    _guard(site, hosts, base)
    site.jinja_env.globals.update(tr=tr, language=language, language_names=language_names)
    site.jinja_env.globals.update(games=GAMES, rules_of=partial(rules_in_brief, rules=HouseRules()))
    route = site.add_url_rule
    route(f"{base}/", "page", lambda: render_template("index.html"))
    route(
        f"{base}/table.js",
        "script",
        lambda: Response(script(*SENTENCES), mimetype=SCRIPT_TYPE),
    )
    route(f"{base}/table.css", "style", lambda: Response(STYLE, mimetype=STYLE_TYPE))
    for screen in screens:
        site.register_blueprint(screen, url_prefix=base)
    for kind in (InputError, RefereeError, RefusalError):
        site.register_error_handler(kind, refusal)
    for unreadable in (BadRequest, RecursionError, UnicodeError, msgspec.ValidationError):
        site.register_error_handler(unreadable, lambda _: refusal(tr("page.senseless")))
    site.register_error_handler(Forbidden, lambda _: Forbidden(tr("page.forbidden")))
    site.register_error_handler(InternalServerError, _own_fault)
    return site


def refusal(error: object, status: int = HTTPStatus.BAD_REQUEST) -> tuple[Response, int]:
    return jsonify(error=tr("list.sentence", text=str(error).removesuffix("."))), status


def _own_fault(error: InternalServerError) -> tuple[Response, int]:
    """Flask has logged it."""
    words = fault_words(type(error.original_exception or error))
    return refusal(words, HTTPStatus.INTERNAL_SERVER_ERROR)


def _guard(site: Flask, hosts: Collection[str], base: str) -> None:
    @site.before_request
    def admit() -> None:
        """Another site must not reach the camera by DNS rebinding, nor press the buttons."""
        origin = request.headers.get("Origin")
        is_plain_get = origin is None and request.method == "GET"
        from_this_page = is_plain_get or origin == f"{request.scheme}://{request.host}"
        has_token = compare_digest(request.path[: len(base)].encode(), base.encode())
        if request.host.rpartition(":")[0] not in hosts or not from_this_page or not has_token:
            abort(HTTPStatus.FORBIDDEN)

    @site.after_request
    def harden(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response
