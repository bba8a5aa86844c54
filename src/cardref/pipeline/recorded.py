"""What `replay` and the page share when they referee a recording."""

from collections.abc import Sequence

from cardref.calibration.advice import Advice
from cardref.output.formats import clock, damage_notes
from cardref.sources.recording import Recording
from cardref.umpire.notices import Report

CAVEATS = (
    Advice.FROZEN, Advice.SLOW_MOTION, Advice.TIME_LAPSE, Advice.BLURRED, Advice.GAP,
    Advice.FEW_FRAMES,
)  # fmt: skip


def caveats_in(reports: Sequence[Report], t: float) -> list[str]:
    """What the referee has just said of the video itself."""
    return [
        f'At {clock(t)} the referee said: "{each.value}"' for each in CAVEATS if each in reports
    ]


def damage_in(recording: Recording, name: str | None = None) -> list[str]:
    """A sentence for each damaged part. `name` takes the place of the files' own."""
    found = recording.damage.items()
    return [each for part, times in found for each in damage_notes(name or part.path.name, *times)]
