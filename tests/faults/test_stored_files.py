"""Nothing that is stored stands in the way of a game, and nothing is lost."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import av
import PIL.Image
import pytest
from PIL.PngImagePlugin import PngInfo

from cardref.referee import read_record
from tests.stand_ins import command_among
from tests.support.fixtures import FIXTURES, FOUL_VIDEO

LIVE = ("live", "--camera", FOUL_VIDEO, "--mute", "--no-page")
STORED = FIXTURES / "stored"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")


def seconds_in(video):
    with av.open(video) as file:
        return [frame.time for frame in file.decode(video=0)][-1]


@pytest.mark.parametrize("stored", ["", "{", "[" * 50_000, '{"version": 1, "rules": 7}'], ids=len)
def test_damaged_settings_are_set_aside(cardref, home, stored):
    home.mkdir()
    (home / "settings.json").write_text(stored)
    done = cardref("rules")
    assert (done.returncode, done.stderr.count("set aside as settings-damaged.json")) == (0, 1)
    assert (home / "settings-damaged.json").read_text() == stored
    assert cardref("rules").stderr == ""


def test_a_newer_releases_files_and_a_cut_deck_stop_no_game_and_stay_as_they_are(cardref, home):
    (home / "decks").mkdir(parents=True)
    (home / "settings.json").write_text('{"version": 99}')
    (home / "decks" / "cut.png").write_bytes((STORED / "deck.png").read_bytes()[:300])
    (newer := PngInfo()).add_text("cardref deck", "99")
    PIL.Image.open(STORED / "deck.png").save(home / "decks" / "newer.png", pnginfo=newer)
    before = {path: path.read_bytes() for path in home.rglob("*.*")}
    done = cardref(*LIVE, "--players", "Ann,Bob")
    assert (done.returncode, "Bob: two on a four" in done.stdout) == (0, True)
    warnings = ("has format version", "The deck cut is not used", "The deck newer is not used")
    assert [done.stderr.count(each) for each in warnings] == [1, 1, 1]
    assert cardref("voice", "--volume", 50, "--mute").returncode == 2
    assert {path: path.read_bytes() for path in before} == before


@posix_only
@pytest.mark.parametrize("command", ["stats", "games", "report"])
def test_what_is_no_saved_game_is_left_out_with_a_warning(cardref, home, command):
    (games := home / "games").mkdir(parents=True)
    for name in ("game.txt", ".cardref-0a1b2c3d.txt"):
        shutil.copy(STORED / "record.txt", games / name)
    clean = cardref(command, *["--json"] * (command != "report"))
    (games / "gone.txt").symlink_to(home / "nowhere")
    (games / "empty.txt").touch()
    done = cardref(command, *["--json"] * (command != "report"))
    assert (done.returncode, done.stdout) == (0, clean.stdout)
    assert all(name in done.stderr for name in ("gone.txt", "empty.txt", "0a1b2c3d"))
    assert '"played": 2' not in done.stdout


def test_stats_are_the_same_from_the_cache_and_follow_an_edit(cardref, home):
    (games := home / "games").mkdir(parents=True)
    cardref("replay", FOUL_VIDEO, "--save", games / "game.txt", "--players", "Ann,Bob")
    forgetful = "import cardref.reports.story as story; del story.Story.of"
    named = ("stats", games / "game.txt", "--json")
    assert cardref(*named).stdout == cardref(*named, among=[forgetful]).stdout != ""
    (games / "game.txt").write_text((games / "game.txt").read_text().replace("Ann", "Eve"))
    assert '"Eve"' in cardref(*named).stdout
    for kept in (home / "cache").rglob("*.json"):
        kept.write_text("[")
    assert '"Eve"' in cardref(*named).stdout


@pytest.mark.parametrize("call_at", ["NaN", "1e999", "-1", "1" + "0" * 400], ids=len)
def test_a_problem_file_with_no_real_time_is_refused(cardref, tmp_path, call_at):
    with (
        zipfile.ZipFile(STORED / "problem.zip") as old,
        zipfile.ZipFile(tmp_path / "a", "w") as new,
    ):
        new.writestr("problem.json", f'{{"version": 1, "call_at": {call_at}, "note": ""}}')
        for name in ("clip.mkv", "record.txt"):
            new.writestr(name, old.read(name))
    done = cardref("replay", "a")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@posix_only
@pytest.mark.parametrize("stop", ["SIGKILL", "a closed terminal"])
def test_a_sudden_end_costs_neither_record_nor_video(cardref, home, stop):
    import pty  # noqa: PLC0415 - Windows has none

    process, terminal = pty.fork()
    if not process:
        os.execv(sys.executable, [*command_among(()), *map(str, LIVE), "--record", "--json"])
    with os.fdopen(terminal, "rb", buffering=0) as screen:
        decided = json.loads(next(line for line in screen if b'"spit"}' in line))["decided"]
        time.sleep(1)
        if stop == "SIGKILL":
            os.kill(process, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]) == -9 * (stop == "SIGKILL")
    video, record = sorted((home / "games").glob("[!.]*"))
    assert read_record(record).cut_short is None
    assert seconds_in(video) > decided - 0.5
    assert cardref("report").returncode == 0


def test_a_report_does_without_a_video_that_cannot_be_played(cardref, tmp_path):
    cardref("replay", FOUL_VIDEO, "--save", "game.txt", "--mute")
    text = (tmp_path / "game.txt").read_text().splitlines(keepends=True)
    kept = (line if not line.startswith("video") else "video: game.mkv\n" for line in text)
    (tmp_path / "game.txt").write_text("".join(kept))
    (tmp_path / "game.mkv").touch()
    done = cardref("report", "game.txt")
    assert (done.returncode, "There are no pictures" in done.stderr) == (0, True)


def test_two_recordings_that_start_together_are_two(home):
    command = [*command_among(()), *map(str, LIVE), "--record", "--save", str(home / "game.txt")]
    home.mkdir()
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]:
        assert process.wait() == 0
    videos = {home / read_record(path).details["video"] for path in home.glob("*.txt")}
    assert [seconds_in(video) > 8 for video in videos] == [True, True]


@posix_only
def test_a_video_that_cannot_be_written_is_said_and_the_game_goes_on(cardref):
    done = cardref(*LIVE, "--record", among=["computer.files_stop_at(150_000)"])
    assert (done.returncode, done.stderr.count("The video has stopped")) == (0, 1)
    assert "two on a four" in done.stdout


@posix_only
def test_a_clip_that_cannot_be_written_is_not_blamed_on_the_record(cardref):
    cardref("replay", FOUL_VIDEO, "--save", "game.txt")
    done = cardref("report", "game.txt", among=["computer.files_stop_at(10_000)"])
    assert (done.returncode, "temporary files: cannot be written" in done.stderr) == (2, True)


@posix_only
def test_a_closed_standard_output_is_no_fault(cardref):
    done = cardref("replay", FOUL_VIDEO, "--json", preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (0, "")


@posix_only
def test_an_annotated_video_that_cannot_be_written_costs_no_other_output(cardref, tmp_path):
    outputs = ("--annotate", "a.mp4", "--save", "game.txt")
    done = cardref("replay", FOUL_VIDEO, *outputs, among=["computer.files_stop_at(50_000)"])
    assert (done.returncode, "a.mp4: cannot be written" in done.stderr) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == {"game.txt", "home"}


def test_a_full_disk_under_json_is_said_and_the_game_goes_on(cardref, home):
    full = ["computer.output_fails('ENOSPC', after=2)"]
    done = cardref(*LIVE, "--json", among=full)
    assert (done.returncode, done.stderr.count("standard output: cannot be written")) == (0, 1)
    assert "plays 2C" in next((home / "games").iterdir()).read_text()
    done = cardref("rules", among=full)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
