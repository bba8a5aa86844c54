"""The events as a stream, for other programs. docs/api.md describes it."""

import json
import threading
from collections import deque
from collections.abc import Iterator

from flask import Blueprint, Response, request

from cardref.output.formats import Json

MOST_EVENTS = 5000
HEARTBEAT_SECONDS = 10.0
"""A reader that has gone is noticed only when something is sent to it."""


class EventLog:
    """It keeps the events since the last deal, which are all that a late reader needs."""

    def __init__(self) -> None:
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

    def stream(self, after: int | None) -> Iterator[str]:
        """As server-sent events. A number that is too high is from an earlier run."""
        sent = max(self._last_deal - 1, 0) if after is None or after > self._count else after
        yield ": cardref\n\n"
        while (news := self._after(sent)) is not None:
            yield "".join(f"id: {n}\ndata: {json.dumps(event)}\n\n" for n, event in news) or ":\n\n"
            sent = news[-1][0] if news else sent

    def _after(self, number: int) -> list[tuple[int, Json]] | None:
        """It waits a while for some. None once there will be no more."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._count > number or self._is_closed, HEARTBEAT_SECONDS
            )
            news = [each for each in self._events if each[0] > number]
            return None if self._is_closed and not news else news


def routes(log: EventLog) -> Blueprint:
    screen = Blueprint("events", __name__)

    @screen.get("/events")
    def events() -> Response:
        after = request.headers.get("Last-Event-ID", type=int)
        return Response(log.stream(after), mimetype="text/event-stream")

    return screen
