"""`live`, with files and streams for cameras."""

import os
import signal
import sys

import pytest

from benchmarks.running import json_lines
from cardref.events import Advice
from cardref.referee import read_record
from cardref.referee.actions import CallSpit
from cardref.sources.video import DEMO
from cardref.storage.videos import Film
from cardref.vision.sighting import Frame
from tests.support.fixtures import FOUL_VIDEO, truth_of
from tests.support.phone import PhoneCamera
from tests.support.truth import assert_agrees
from tests.support.watching import foul_frames, frames_of, read_until, refereed, running

QUIET = ("--mute", "--no-page")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")


def test_a_file_gives_its_calls_and_a_record_and_a_video_that_replay_alike(cardref, home):
    done = cardref("live", "--camera", FOUL_VIDEO, "--json", "--record", *QUIET)
    assert done.returncode == 0
    assert_agrees(json_lines(done.stdout), truth_of("foul"))
    video, record = sorted((home / "games").iterdir())
    assert_agrees(json_lines(cardref("check", record, "--json").stdout), truth_of("foul"))
    assert_agrees(refereed(frames_of(video))[0], truth_of("foul"))


def test_names_and_house_rules_are_remembered(cardref, tmp_path):
    film = Film(tmp_path / "short.mkv")
    film.add(foul_frames()[0])
    film.close()
    cardref("live", "--camera", "short.mkv", "--players", "Ann,Bob", "--rule", "play-equal", *QUIET)
    assert "play-equal = true" in cardref("rules").stdout
    assert "play-equal = false" in cardref("rules", "--preset", "standard").stdout
    assert "Bob: two on a four" in cardref("live", "--camera", FOUL_VIDEO, *QUIET).stdout


def test_a_stream_that_stops_is_said_and_resumes():
    phone = PhoneCamera([foul_frames()[0].picture])
    phone.__enter__()
    with running("live", "--camera", f"http://{phone.address}/video", *QUIET) as process:
        read_until(process, "Spit!")
        phone.__exit__()
        read_until(process, Advice.CAMERA_GONE.words)
        phone.pictures = [frame.picture for frame in foul_frames() for _ in range(2)][60:]
        with phone:
            read_until(process, Advice.BACK.words)
            read_until(process, "two on a four")


@posix_only
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 0), ("SIGKILL", -9)])
def test_ctrl_c_or_a_crash_costs_neither_record_nor_video(home, stop, code):
    with running("live", "--camera", DEMO, "--record", *QUIET) as process:
        for _ in range(3):
            read_until(process, "plays")
        process.send_signal(getattr(signal, stop))
        assert process.wait() == code
    video, record = sorted((home / "games").iterdir())
    actions = read_record(record).actions
    assert isinstance(actions[2], CallSpit)
    assert len(actions) >= 7
    assert list(frames_of(video))[-1].t > actions[-1].t - 1.5


def test_a_gap_in_a_recording_is_black_and_never_a_frozen_table(tmp_path):
    film, picture = Film(tmp_path / "gap.mkv"), foul_frames()[0].picture
    for t in (0.2, 0.4, 2):
        film.add(Frame(t, picture))
    film.close()
    lit = {round(frame.t, 2): frame.picture.mean() > 10 for frame in frames_of(film.path)}
    assert lit == {0: False, 0.2: True, 0.4: True, 0.47: False, 2: True}


def test_the_doctor_gives_a_remedy_for_each_fault(cardref):
    done = cardref("doctor", "--camera", FOUL_VIDEO, "--json")
    findings = {finding["check"]: finding for finding in json_lines(done.stdout)}
    assert list(findings) == [
        "camera",
        "frame rate",
        "light",
        "speaker",
        "speech",
        "speed",
        "files",
        "system",
        "log",
    ]
    assert (findings["camera"]["ok"], findings["light"]["ok"]) == (False, True)  # it is 540p
    assert all(finding["ok"] != bool(finding["remedy"]) for finding in findings.values())


@posix_only
def test_in_a_terminal_a_foul_is_red_and_a_key_overrules_it(home):
    import pty  # noqa: PLC0415 - Windows has none

    process, terminal = pty.fork()
    if not process:
        arguments = ["-m", "cardref", "live", "--camera", str(DEMO), *QUIET]
        os.execv(sys.executable, [sys.executable, *arguments])
    with os.fdopen(terminal, "r+b", buffering=0) as screen:
        lines = (line.decode() for line in screen)
        assert "\x1b[31m" in next(line for line in lines if "Foul," in line)
        screen.write(b"o")
        next(line for line in lines if "Overruled" in line)
        screen.write(b"\x03")
        next(line for line in lines if "Saved" in line)
        assert os.waitpid(process, 0)[1] == 0
    assert any(action.overruled for action in read_record(*(home / "games").iterdir()).actions)


def test_there_must_be_a_game_to_resume(cardref):
    done = cardref("live", "--camera", FOUL_VIDEO, "--resume", *QUIET)
    assert (done.returncode, done.stderr.startswith("cardref: --resume")) == (2, True)
