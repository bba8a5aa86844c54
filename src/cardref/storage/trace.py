"""The trace: why each move was believed, as JSON Lines. docs/commands.md describes it."""

import json
from pathlib import Path

from cardref.calibration.look import Look
from cardref.messages.console import note
from cardref.storage.outputs import note_saved
from cardref.tracking.hands import HandTrack
from cardref.tracking.state import Step
from cardref.tracking.touches import Touch, Touches
from cardref.umpire.findings import Finding

HANDS_SECONDS = 1.5
"""Before a move, from which its line gives the hands."""
DIGITS = 6
"""Of a probability: enough to tell apart two that are both near 1."""


def trace_line(finding: Finding, touches: Touches) -> str:
    now, since = touches.tracks.now, finding.step.t - HANDS_SECONDS
    line = {
        "t": round(finding.step.t, 2),
        "decided": round(now, 2),
        "step": _step(finding.step),
        "probability": round(finding.probability, DIGITS),
        "sure": bool(finding.is_sure),
        "look": _evidence(finding.step.look),
        "runner_up": [_step(step) for step in finding.runner_up],
        "alternative": finding.alternative,
        "hands": [_hand(track, since, touches) for track in touches.tracks if track.last.t > since],
        "touches": [_touch(touch) for touch in touches.since(since)],
    }
    return f"{json.dumps(line)}\n"


class TraceFile:
    """Writes each line at once. If the disk refuses one, it says so and writes no more."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stopped = False
        self._append("")

    def add(self, finding: Finding, touches: Touches) -> None:
        if not self.stopped:
            self._append(trace_line(finding, touches))

    def close(self) -> None:
        if not self.stopped:
            note_saved(self.path)

    def _append(self, text: str) -> None:
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            self.stopped = True
            note(f"The trace has stopped, as {self.path} cannot be written ({error.strerror}).")


def _step(step: Step) -> dict[str, object]:
    return {
        "kind": step.kind.name.lower(),
        "card": str(step.card.card),
        "seen": step.is_seen,
        "from": str(step.source) if step.source else None,
        "to": str(step.target),
        "onto": str(step.onto.card) if step.onto else None,
        "seat": step.seat,
        "foul": step.foul,
    }


def _hand(track: HandTrack, since: float, touches: Touches) -> dict[str, object]:
    poses = track.during(since, track.last.t)
    return {
        "hand": track.number,
        "seat": touches.seating.likeliest(track, track.last.t),
        "path": [
            {
                "t": round(pose.t, 2),
                "grip": _pixel(pose.grip),
                "wrist": _pixel(pose.wrist),
                "load": pose.load,
            }
            for pose in poses
        ],
    }


def _touch(touch: Touch) -> dict[str, object]:
    return {
        "kind": touch.kind,
        "hand": touch.hand.number if touch.hand else None,
        "seat": touch.seat,
        "at": _pixel(touch.at),
        "t": round(touch.t, 2),
        "error": round(touch.error, 2),
    }


def _pixel(at: complex) -> list[int]:
    return [round(at.real), round(at.imag)]


def _evidence(look: Look) -> dict[str, object]:
    reading = look.reading
    return {
        "shows": look.shows.name.lower(),
        "read": str(reading.likeliest()) if reading else None,
        "confidence": round(reading.confidence, DIGITS) if reading else None,
        "at": _pixel(look.at),
        "first_seen": round(look.first_seen, 2),
        "last_seen": round(look.last_seen, 2),
        "frames": look.frames,
        "on_top": round(float(look.on_top), 1),
        "let_go": round(float(look.let_go), 1),
    }
