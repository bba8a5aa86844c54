"""The events as a stream, for other programs. docs/api.md describes it."""

import json
import threading
from collections import deque
from collections.abc import Iterator
from http import HTTPStatus
from secrets import token_hex

from flask import Blueprint, Response, abort, request

from cardref.events import Json

MOST_EVENTS = 5000
MOST_READERS = 12
"""Each holds one of the server's threads, which the page needs too."""
COMMENT = ":\n\n"
HEARTBEAT_SECONDS = 10.0
"""A reader that has gone is noticed only when something is sent to it."""


class EventLog:
    """Keeps the latest events, each with a number, for readers who come at any time."""

    def __init__(self) -> None:
        self._run = token_hex(4)
        self._events: deque[tuple[int, Json]] = deque(maxlen=MOST_EVENTS)
        self._count = self._last_deal = 0
        self._is_closed = False
        self._changed = threading.Condition()

    def add(self, event: Json) -> None:
        with self._changed:
            self._count += 1
            self._events.append((self._count, event))
            if event["type"] == "deal":
                self._last_deal = self._count
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def stream(self, last_id: str) -> Iterator[str]:
        """Yields server-sent events: after `last_id` if it is known, or from the last deal."""
        with self._changed:
            numbers = {f"{self._run}-{number}": number for number, _ in self._events}
            sent = numbers.get(last_id, max(self._last_deal - 1, 0))
        yield COMMENT
        while (news := self._after(sent)) is not None:
            lines = (f"id: {self._run}-{n}\ndata: {json.dumps(event)}\n\n" for n, event in news)
            yield "".join(lines) or COMMENT
            sent = news[-1][0] if news else sent

    def _after(self, number: int) -> list[tuple[int, Json]] | None:
        """Returns the later events, after waiting a while for one. None once there are no more."""
        with self._changed:
            if self._count <= number and not self._is_closed:
                self._changed.wait(HEARTBEAT_SECONDS)
            news = [each for each in self._events if each[0] > number]
            return None if self._is_closed and not news else news


def routes(log: EventLog) -> Blueprint:
    blueprint, seats = Blueprint("events", __name__), threading.Semaphore(MOST_READERS)

    @blueprint.get("/events")
    def events() -> Response:
        if not seats.acquire(blocking=False):
            abort(HTTPStatus.SERVICE_UNAVAILABLE)
        stream = log.stream(request.headers.get("Last-Event-ID", ""))
        response = Response(stream, mimetype="text/event-stream")
        response.call_on_close(seats.release)
        return response

    return blueprint
