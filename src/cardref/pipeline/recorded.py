"""What `replay` and the page share when they referee a recording."""

from collections.abc import Sequence
from math import inf

from cardref.calibration.advice import Advice
from cardref.output.formats import clock, damage_notes
from cardref.session.session import Session, Setup
from cardref.sources.recording import Recording
from cardref.sources.slow_motion import SlowMotion
from cardref.umpire.notices import Report

CAVEATS = (Advice.FROZEN, Advice.SLOW_MOTION, Advice.FEW_FRAMES)


def session_for(recording: Recording, setup: Setup, start: float = 0, end: float = inf) -> Session:
    session = Session(setup, start)
    session.is_slow_motion = SlowMotion(recording, end).is_at
    return session


def caveats_in(reports: Sequence[Report], t: float) -> list[str]:
    """What the referee has just said of the video itself."""
    return [
        f'At {clock(t)} the referee said: "{each.value}"' for each in CAVEATS if each in reports
    ]


def damage_in(recording: Recording, name: str | None = None) -> list[str]:
    """A sentence for each damaged part. `name` takes the place of the files' own."""
    found = recording.damage.items()
    return [each for part, times in found for each in damage_notes(name or part.path.name, *times)]
