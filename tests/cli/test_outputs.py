"""What `replay` writes, and the commands that take it back."""

import csv
import signal
import sys
import zipfile
from dataclasses import replace
from math import dist
from subprocess import DEVNULL

import av
import numpy as np
import pytest

from benchmarks.running import json_lines
from cardref.sources.video import DEMO
from cardref.storage.videos import Film
from tests.support.browser import needs_chromium, opened
from tests.support.fixtures import FIXTURES, FOUL_VIDEO, truth_of
from tests.support.records import EXAMPLES, SPIT
from tests.support.truth import assert_agrees
from tests.support.watching import frames_of, read_until, running


def kinds(done):
    return [event["type"] for event in json_lines(done.stdout)]


def test_csv_keeps_names_as_text(cardref, tmp_path):
    cardref("replay", FOUL_VIDEO, "--csv", "events.csv", "--players", "Zoë,=1+1")
    rows = list(csv.DictReader((tmp_path / "events.csv").read_text("utf-8-sig").splitlines()))
    plays = {row["card"]: row["player"] for row in rows if row["type"] == "play"}
    assert plays == {"4H": "Zoë", "TH": "'=1+1", "JD": "Zoë", "2C": "'=1+1"}


@pytest.mark.parametrize("command", [["replay"], ["live", "--no-page", "--camera"]], ids=str)
def test_the_trace_says_why_each_move_was_believed(cardref, tmp_path, command):
    done = cardref(*command, FOUL_VIDEO, "--trace", "why.jsonl", "--json", "--mute")
    trace = json_lines((tmp_path / "why.jsonl").read_text())
    plays = {event["card"] for event in json_lines(done.stdout) if event["type"] == "play"}
    assert plays <= {line["step"]["card"] for line in trace}
    assert all(line["t"] <= line["decided"] and 0 < line["probability"] <= 1 for line in trace)
    (foul,) = (line for line in trace if line["step"]["foul"])
    assert (foul["step"]["foul"], foul["look"]["read"], foul["sure"]) == ("wrong_rank", "2C", True)
    assert not any(step["foul"] for step in foul["runner_up"])
    *_, release = (each for each in foul["touches"] if each["seat"] == foul["step"]["seat"])
    (laying,) = (each for each in foul["hands"] if each["hand"] == release["hand"])
    assert (release["kind"], laying["seat"]) == ("release", foul["step"]["seat"])
    assert release["t"] == pytest.approx(truth_of("foul")[-1]["t"], abs=0.15)
    gaps = {
        each["hand"]: min(dist(pose["grip"], release["at"]) for pose in each["path"])
        for each in foul["hands"]
    }
    assert gaps[laying["hand"]] == min(gaps.values())


def test_from_and_to_pick_a_part_and_keep_the_files_times(cardref):
    events = json_lines(cardref("replay", FOUL_VIDEO, "--from", "0:01", "--to", 7, "--json").stdout)
    assert next(event for event in events if event["type"] == "spit")["decided"] > 2
    assert_agrees(events, [event | {"t": max(event["t"], 1)} for event in truth_of("foul")[:-2]])


@needs_chromium
@pytest.mark.parametrize("name", ["marked.webm", "marked.mp4"])
def test_an_annotated_video_plays_in_a_browser(cardref, tmp_path, name):
    assert cardref("replay", FOUL_VIDEO, "--to", 2, "--annotate", name).returncode == 0
    with opened((tmp_path / name).as_uri()) as page:
        page.wait_for_function("document.querySelector('video').currentTime > 0.2")
        assert page.evaluate("document.querySelector('video').duration") == pytest.approx(
            2, abs=0.2
        )


def test_the_hands_are_drawn_only_on_request_and_only_on_a_video(cardref, tmp_path):
    def last_frame(name, *options):
        cardref("replay", FOUL_VIDEO, "--from", 5, "--to", 7.5, "--annotate", name, *options)
        with av.open(tmp_path / name) as clip:
            return [*clip.decode(video=0)][-1].to_ndarray(format="gray").astype(int)

    changed = abs(last_frame("hands.mp4", "--hands") - last_frame("plain.mp4")) > 50
    assert 0.001 < changed.mean() < 0.05
    refused = cardref("replay", FOUL_VIDEO, "--hands")
    assert (refused.returncode, "--annotate" in refused.stderr) == (2, True)


def with_a_beep(path, at):
    """The fixture with a sound track, which is silent but for half a second."""
    with av.open(FOUL_VIDEO) as source, av.open(path, "w") as target:
        pictures = target.add_stream_from_template(source.streams.video[0])
        track = target.add_stream("aac", 44100, layout="mono")
        t = np.arange(8 * 44100) / 44100
        wave = np.sin(2 * np.pi * 880 * t) * (abs(t - at - 0.25) < 0.25)
        sound = av.AudioFrame.from_ndarray(np.float32([wave]), "fltp", "mono")
        sound.sample_rate, sound.pts = 44100, 0
        for packet in source.demux(video=0):
            packet.stream = pictures
            target.mux([packet] if packet.size else [])
        target.mux([*track.encode(sound), *track.encode()])


@pytest.mark.parametrize(
    ("name", "codecs"), [("a.mp4", ["h264", "aac"]), ("a.webm", ["vp8", "opus"])]
)
def test_an_annotated_video_keeps_its_sound_in_step(cardref, tmp_path, name, codecs):
    with_a_beep(tmp_path / "game.mov", at=3)
    for _ in range(2):  # it may replace its own work
        assert (
            cardref("replay", "game.mov", "--from", 1, "--to", 4, "--annotate", name).returncode
            == 0
        )
    with av.open(tmp_path / name) as clip:
        assert [stream.codec.canonical_name for stream in clip.streams] == codecs
        assert clip.streams.video[0].pix_fmt == "yuv420p"
        loud = [sound.time for sound in clip.decode(audio=0) if sound.to_ndarray().max() > 0.2]
    assert (loud[0], loud[-1]) == pytest.approx((2, 2.5), abs=0.06)


def test_chat_and_several_games_in_one_file_give_a_record_each(cardref, tmp_path):
    film, now = Film(tmp_path / "evening.mkv"), 0
    for video, seconds in ((FOUL_VIDEO, 9), (FIXTURES / "spite.mp4", 10)):
        now += 7
        for frame in frames_of(video):
            if frame.t < seconds:
                film.add(replace(frame, t=now + frame.t))
        now += seconds
    film.close()
    cardref("replay", "evening.mkv", "--save", "game.txt")
    games = [(tmp_path / name).read_text().split("\n")[1] for name in ("game.txt", "game-2.txt")]
    assert games == ["game: spit", "game: spite-and-malice"]


def test_a_video_that_is_damaged_part_way_is_analysed_up_to_there(cardref, tmp_path):
    whole = (FIXTURES / "forms" / "h264.mkv").read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: len(whole) * 6 // 10])
    done = cardref("replay", "cut.mkv", "--json", "--report", "cut.html")
    assert (done.returncode, kinds(done)[:4]) == (0, ["opening", "new_round", "deal", "spit"])
    assert "cut.mkv is damaged: it breaks off at 0:0" in done.stderr
    assert "it breaks off at" in (tmp_path / "cut.html").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_an_interrupted_run_leaves_no_file(tmp_path):
    outputs = ("--annotate", tmp_path / "a.webm", "--report", tmp_path / "r.html")
    with running("replay", DEMO, *outputs, "--trace", tmp_path / "t.jsonl") as process:
        read_until(process, "Spit!")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert list(tmp_path.iterdir()) == []


def test_a_problem_report_shows_what_it_holds_and_replays_the_call(cardref, tmp_path):
    cardref("replay", FOUL_VIDEO, "--save", "game.txt", "--players", "Ann,Bob")
    done = cardref("report-problem", "game.txt", "--note", "It was a three.")
    with zipfile.ZipFile(tmp_path / "game-problem.zip") as archive:
        assert all(name in done.stdout for name in archive.namelist())
    again = cardref("replay", "game-problem.zip", "--mute")
    assert "Bob: two on a four" in again.stdout
    assert "It was a three." in again.stderr


def test_check_names_the_line_and_the_rule(cardref):
    (example,) = (path for path in EXAMPLES if path.name == "spit.misdeal.txt")
    done = cardref("check", example)
    assert done.stdout.startswith("line 7: misdeal: Bob: that is not the right deal.")
    assert (done.returncode, done.stdout.endswith("1 foul.\n")) == (0, True)


def test_the_rules_in_force_can_be_given_back_as_a_file(cardref, tmp_path):
    printed = cardref("rules", "--preset", "kings-wild", "--rule", "payoff=12").stdout
    (tmp_path / "ours.toml").write_text(printed)
    assert cardref("rules", "--rules", "ours.toml").stdout == printed != cardref("rules").stdout


def test_stats_cover_the_saved_games_and_name_one_that_is_damaged(cardref, home):
    (home / "games").mkdir(parents=True)
    for path in EXAMPLES[:2]:
        (home / "games" / path.name).write_text(path.read_text() + "result Ann\n")
    (home / "games" / "shopping.txt").write_text("eggs\n")
    done = cardref("stats", "--json")
    players = json_lines(done.stdout)
    assert [(each["player"], each["played"]) for each in players] == [("Ann", 2), ("Bob", 2)]
    assert (sum(each["fouls"] for each in players), "shopping.txt" in done.stderr) == (2, True)


def test_check_names_a_card_that_is_typed_twice(cardref, tmp_path):
    (tmp_path / "slip.txt").write_text(SPIT.format("").replace("9S", "6S"))
    assert "line 9: 6S has already shown, on line 5." in cardref("check", "slip.txt").stdout


def test_files_are_written_though_nobody_reads_the_output(tmp_path):
    with running("replay", FOUL_VIDEO, "--save", tmp_path / "game.txt", errors=DEVNULL) as process:
        read_until(process, "Spit!")
        process.stdout.close()
        assert process.wait() == 0
    assert "plays 2C" in (tmp_path / "game.txt").read_text()


def test_a_report_shows_no_frames_of_another_game(cardref, tmp_path):
    (tmp_path / "game.txt").write_text(SPIT.format("") + "3 Bob plays TC to centre1\n")
    assert cardref("report", "game.txt", "--video", FOUL_VIDEO).returncode == 0
    assert "image/jpeg" not in (tmp_path / "game.html").read_text()
