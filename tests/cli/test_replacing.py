"""cardref replaces or deletes only what it can show that it made."""

import shutil
import subprocess
import sys
from contextlib import closing

import av
import numpy as np
import pytest

from cardref.referee import read_record
from cardref.storage.locks import VIDEO, InUseError, Lock, scratch_folder
from cardref.storage.settings import remember
from cardref.storage.videos import Film
from cardref.vision.sighting import Frame
from tests.support.fixtures import FIXTURES, FOUL_VIDEO
from tests.support.records import SPIT
from tests.support.watching import read_until, running

REPLAY = ("replay", FOUL_VIDEO, "--to", 3)
HEADER = "game,t,type,seat,player,card,onto,verdict,rule"
OUTPUTS = {"--save": "a.txt", "--csv": "a.csv", "--report": "a.html", "--trace": "a.jsonl"}
EVERY_OUTPUT = [word for pair in (OUTPUTS | {"--annotate": "a.webm"}).items() for word in pair]


def own_video(path):
    """Somebody's own, in the form that cardref gives to a .webm."""
    with av.open(path, "w") as file:
        track = file.add_stream("libvpx", 15, width=64, height=64)
        for _ in range(9):
            file.mux(track.encode(av.VideoFrame(64, 64, "yuv420p")))
        file.mux(track.encode())


def own_sound(path):
    with av.open(path, "w") as file:
        track = file.add_stream("libopus", 48_000, layout="mono")
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 9600), np.int16), "s16", "mono")
        sound.sample_rate = 48_000
        file.mux([*track.encode(sound), *track.encode()])


def recording(path):
    with closing(Film(path)) as film:
        film.add(Frame(0, np.zeros((64, 64, 3), np.uint8)))


@pytest.mark.parametrize(
    ("option", "name", "contents"),
    [
        ("--annotate", "a.webm", own_video),
        ("--annotate", "a.webm", own_sound),
        ("--save", "a.txt", "eggs\nmilk\n"),
        ("--save", "a.txt", "cardref record 1\n" + SPIT.format("")),
        ("--save", "a.txt", "cardref record 1\n" + SPIT.format("seen by: camera") + "# Gran's\n"),
        ("--save", "a.txt", (FIXTURES / "stored" / "record-2.txt").read_text("utf-8")),
        ("--csv", "a.csv", "rent,900\n"),
        ("--csv", "a.csv", f"{HEADER},my notes\n"),
        ("--report", "a.html", "<!doctype html><title>About cardref</title>"),
        ("--trace", "a.jsonl", '{"t": 1}\n'),
    ],
    ids=lambda each: str(getattr(each, "__name__", each))[:12],
)
def test_somebodys_file_is_left_alone(cardref, tmp_path, option, name, contents):
    path = tmp_path / name
    contents(path) if callable(contents) else path.write_text(contents, "utf-8")
    before, done = path.read_bytes(), cardref(*REPLAY, option, name)
    assert (done.returncode, done.stdout, path.read_bytes()) == (2, "", before)
    assert done.stderr.endswith("choose another name, or add --force\n")


@pytest.mark.parametrize("command", [["report"], ["report-problem", "--at", "2"]], ids=str)
def test_a_report_replaces_its_own_kind_and_otherwise_needs_force(cardref, tmp_path, command):
    (tmp_path / "game.txt").write_text(SPIT.format(""))
    (tmp_path / "out").write_text("notes")
    command = [*command, "game.txt", "--video", FOUL_VIDEO, "--out", "out"]
    assert [cardref(*command, *more).returncode for more in ([], ["--force"], [])] == [2, 0, 0]


def test_force_replaces_a_file_and_then_its_own_outputs_need_none(cardref, tmp_path):
    for name in EVERY_OUTPUT[1::2]:
        (tmp_path / name).write_text("mine")
    assert [cardref(*REPLAY, *EVERY_OUTPUT, *more).returncode for more in (["--force"], [])] == [
        0,
        0,
    ]
    assert read_record(tmp_path / "a.txt").game == "spit"


@pytest.mark.parametrize("release", ["1", "2"])
def test_the_report_of_an_earlier_release_is_replaced(cardref, tmp_path, release):
    shutil.copy(FIXTURES / "stored" / f"report-head-{release}.html", tmp_path / "a.html")
    assert cardref(*REPLAY, "--report", "a.html").returncode == 0


@pytest.mark.parametrize("name", ["game.mp4", "ours.toml"])
def test_force_replaces_no_input(cardref, tmp_path, name):
    shutil.copy(FOUL_VIDEO, tmp_path / "game.mp4")
    (tmp_path / "ours.toml").write_text("wrap = false\n")
    done = cardref("replay", "game.mp4", "--rules", "ours.toml", "--csv", name, "--force")
    assert (done.returncode, "would overwrite an input" in done.stderr) == (2, True)


def test_force_does_not_replace_the_game_that_is_resumed(cardref, tmp_path):
    live = ("live", "--camera", FOUL_VIDEO, "--mute", "--no-page", "--save", "game.txt")
    plays = "".join(f"top plays {rank}C from row1 to centre1\n" for rank in "456789")
    (record := tmp_path / "game.txt").write_text(text := SPIT.format("seen by: camera") + plays)
    remember(last_game=str(record))
    done = cardref(*live, "--resume", "--force")
    assert (done.returncode, "would overwrite an input" in done.stderr) == (2, True)
    assert record.read_text() == text


def test_a_file_that_appears_during_the_work_is_left_alone(tmp_path):
    with running("replay", FOUL_VIDEO, "--csv", tmp_path / "a.csv") as process:
        read_until(process, "Spit!")
        (tmp_path / "a.csv").write_text("mine")
        assert (process.wait(), (tmp_path / "a.csv").read_text()) == (2, "mine")


@pytest.fixture
def games(home):
    (home / "games").mkdir(parents=True)
    (home / "games" / "a.txt").write_text(SPIT.format("video: evening.mkv"))
    return home / "games"


@pytest.mark.parametrize(
    "other", ["evening.mkv", "./evening.mkv", "{}/evening.mkv", "evening.mkv\n?"]
)
def test_a_video_is_deleted_only_with_the_last_game_that_names_it(cardref, games, other):
    recording(games / "evening.mkv")
    (games / "b.txt").write_text(SPIT.format(f"video: {other.format(games)}"))
    assert cardref("games", "a", "--delete").returncode == 0
    assert (games / "evening.mkv").exists()
    (games / "b.txt").write_text(SPIT.format("video: evening.mkv"))
    cardref("games", "b", "--delete")
    assert list(games.iterdir()) == []


def test_the_players_own_video_is_never_deleted(cardref, games):
    own_video(games / "evening.mkv")
    assert cardref("games", "a", "--delete").returncode == 0
    assert (games / "evening.mkv").exists()


def test_a_game_in_play_is_refused_and_the_video_that_is_being_recorded_stays(cardref, home):
    live = ("live", "--camera", FIXTURES / "laptop.mp4", "--mute", "--no-page", "--record")
    with running(*live) as process:
        read_until(process, "plays")
        (video,), (record,) = (list((home / "games").glob(f"2*.{e}")) for e in ("mkv", "txt"))
        for change in (["--winner", "draw"], ["--delete"]):
            done = cardref("games", record.name, *change)
            assert (done.returncode, "is in use by a cardref" in done.stderr) == (2, True)
        with pytest.raises(InUseError):
            Lock(video)
    assert "result" not in record.read_text()


def test_a_video_in_use_outlasts_its_game(cardref, games):
    recording(games / "evening.mkv")
    with Lock(games / "evening.mkv"):
        assert cardref("games", "a", "--delete").returncode == 0
    assert (games / "evening.mkv").exists()


def test_the_copy_of_a_video_that_a_killed_cardref_left_goes_at_the_next_start(cardref, home):
    killed = (
        "import os; from cardref.storage.locks import VIDEO, scratch_folder\n"
        "with scratch_folder() as folder: (folder / VIDEO).touch(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed], check=False)
    (mine := home / "cache" / "video-holidays").mkdir()
    (mine / "beach.mp4").touch()
    with scratch_folder() as in_use:
        (in_use / VIDEO).touch()
        assert len(list((home / "cache").iterdir())) == 3
        cardref("rules")
        assert set((home / "cache").iterdir()) == {mine, in_use}
