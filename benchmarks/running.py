"""Runs the command line as a user would, with nothing remembered, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.scoring import Json

CARDREF = [sys.executable, "-m", "cardref"]


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float
    processor_seconds: float

    @property
    def events(self) -> list[Json]:
        return json_lines(self.output)


def cardref(*arguments: object, code: int = 0) -> Run:
    return measured([*CARDREF, *map(str, arguments)], code)


def measured(command: list[str], code: int = 0, home: Path | None = None) -> Run:
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        environment = os.environ | {"CARDREF_HOME": str(home or empty)}
        with subprocess.Popen(
            command, stdout=output, stderr=subprocess.DEVNULL, env=environment
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        if process.returncode != code:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        processor_seconds = usage.ru_utime + usage.ru_stime
        return Run(output.read(), seconds, usage.ru_maxrss / 1024, processor_seconds)


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines()]


def truth_of(video: Path) -> list[Json]:
    return json_lines(video.with_suffix(".truth.jsonl").read_text())


def rule_flags(header: Json) -> list[str]:
    return [f"--rule={name}={value}" for name, value in header.get("rules", {}).items()]
