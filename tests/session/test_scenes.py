"""A recording is seen in stretches, by workers."""

import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from cardref.errors import InputError
from cardref.session import scenes
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import Recording
from cardref.vision.photo import UserModels
from tests.support.fixtures import FOUL_VIDEO
from tests.support.watching import running

PARTS = 3
DIES_ONCE = """
import os, runpy, sys
if not os.path.exists(sys.argv[1]):
    open(sys.argv[1], "w").close()
    sys.stdout.buffer.write(b"\\x80\\x04\\x95")
    sys.exit(9)
runpy.run_module("cardref.session.scenes", run_name="__main__")
"""


def seen(cores=2):
    """The same video several times over, so that each part begins a stretch."""
    recording = Recording([FOUL_VIDEO] * PARTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scenes, "usable_cores", lambda: cores)
        patch.setattr(scenes, "STRETCH_SECONDS", 3.0)
        assert len(scenes.stretches_of(recording, 0, recording.seconds)) >= PARTS
        return [
            (scene.t, [each.quad.tolist() for each in scene.sightings], len(scene.hands))
            for scene in scenes.scenes_of(recording, UserModels())
        ]


@pytest.fixture(scope="module")
def on_one_core():
    return seen(cores=1)


def test_each_frame_is_seen_once_and_in_order(on_one_core):
    frames = Recording([FOUL_VIDEO] * PARTS).frames(FRAMES_PER_SECOND)
    assert [t for t, _, _ in on_one_core] == pytest.approx([frame.t for frame in frames])


def test_the_scenes_do_not_depend_on_the_cores(on_one_core):
    assert seen(cores=3) == on_one_core


def test_a_worker_that_dies_in_mid_answer_is_replaced(on_one_core, monkeypatch, tmp_path):
    monkeypatch.setattr(scenes, "WORKER", [sys.executable, "-c", DIES_ONCE, tmp_path / "died"])
    assert (seen(), (tmp_path / "died").exists()) == (on_one_core, True)


def test_workers_that_keep_dying_are_a_clear_error(monkeypatch):
    monkeypatch.setattr(scenes, "WORKER", [sys.executable, "-c", "raise SystemExit(9)"])
    with pytest.raises(InputError, match=f"{FOUL_VIDEO.name}: .* stopped"):
        seen()


def eventually(is_so):
    deadline = time.monotonic() + 60
    while not (answer := is_so()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return answer


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_worker_outlives_a_replay_that_is_stopped(stop, code):
    with running("replay", *[FOUL_VIDEO] * 12, "--json") as replay:
        workers = eventually(psutil.Process(replay.pid).children)
        replay.send_signal(getattr(signal, stop))
        assert (bool(workers), replay.wait(60)) == (True, code)
    assert eventually(lambda: not any(map(is_running, workers)))
