"""The trace: why each move was believed, as JSON Lines. docs/commands.md describes it."""

import json
from pathlib import Path

from cardref.calibration.look import Look
from cardref.messages.console import note
from cardref.tracking.state import Step
from cardref.umpire.findings import Finding

DIGITS = 6
"""Of a probability: enough to tell apart two that are both near 1."""


def trace_line(finding: Finding, now: float) -> str:
    line = {
        "t": round(finding.step.t, 2),
        "decided": round(now, 2),
        "step": _step(finding.step),
        "probability": round(finding.probability, DIGITS),
        "sure": bool(finding.is_sure),
        "look": _evidence(finding.step.look),
        "runner_up": [_step(step) for step in finding.runner_up],
        "alternative": finding.alternative,
    }
    return f"{json.dumps(line)}\n"


class TraceFile:
    """Writes each line at once. If the disk refuses one, it says so and writes no more."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.stopped = False
        self._append("")

    def add(self, finding: Finding, now: float) -> None:
        if not self.stopped:
            self._append(trace_line(finding, now))

    def close(self) -> None:
        if not self.stopped:
            note(f"Saved {self.path}")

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


def _evidence(look: Look) -> dict[str, object]:
    reading = look.reading
    return {
        "shows": look.shows.name.lower(),
        "read": str(reading.likeliest()) if reading else None,
        "confidence": round(reading.confidence, DIGITS) if reading else None,
        "at": [round(look.x), round(look.y)],
        "first_seen": round(look.first_seen, 2),
        "last_seen": round(look.last_seen, 2),
        "frames": look.frames,
        "on_top": round(float(look.on_top), 1),
        "let_go": round(float(look.let_go), 1),
    }
