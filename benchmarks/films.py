"""The videos that the benchmarks run on. Each is rendered once, and kept in work/."""

import subprocess
from pathlib import Path

from training.simulator.production import Production

WORK = Path(__file__).parent.parent / "work"


def round_of_spit() -> Path:
    """720p at 30 frames a second, with hardly a moment's rest."""
    video = WORK / "benchmarks" / "round.mp4"
    if not video.with_suffix(".truth.jsonl").exists():
        Production(seed=7, view="raised", table="wood").film(video, WORK / "art")
    return video


def repeated(times: int) -> Path:
    return _derived(f"round-{times}.mp4", f"-stream_loop {times - 1}", "-c copy")


def still_table() -> Path:
    """The deal's first second, with its sensor noise, for half a minute."""
    return _derived("still.mp4", "", "-vf trim=end=1,loop=29:30,setpts=N/30/TB -crf 23")


def _derived(name: str, reading: str, writing: str) -> Path:
    video = WORK / "benchmarks" / name
    if not video.exists():
        source = [*reading.split(), "-i", str(round_of_spit())]
        subprocess.run(["ffmpeg", "-v", "error", *source, *writing.split(), video], check=True)
    return video
