"""The Python interface, the stream of events, and the examples that are built on them."""

import doctest
import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.running import json_lines
from cardref import api
from cardref.web.stream import EventLog
from tests.support.fixtures import DEAL, DEAL_CARDS, FOUL_VIDEO
from tests.support.watching import read_until, running

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


def test_the_documented_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = doctest.testfile(str(ROOT / "docs" / "api.md"), module_relative=False)
    assert (bool(result.attempted), result.failed) == (True, 0)


def test_a_file_and_an_array_give_the_same_cards():
    found = api.read_picture(DEAL)
    assert sorted(str(seen.card) for seen in found) == sorted(DEAL_CARDS)
    assert [seen.card for seen in api.read_picture(cv2.imread(str(DEAL)))] == [
        s.card for s in found
    ]


def test_a_video_gives_what_replay_prints_and_stores_nothing(cardref, home):
    events = list(api.follow_video(FOUL_VIDEO, players=["Ann", "Bob"]))
    assert not home.exists()
    assert events == json_lines(
        cardref("replay", FOUL_VIDEO, "--json", "--players", "Ann,Bob").stdout
    )


def test_a_camera_can_be_left_at_any_event():
    threads = threading.active_count()
    events = api.follow_camera(FOUL_VIDEO)
    assert next(event for event in events if event["type"] == "deal")["game"] == "spit"
    events.close()
    assert threading.active_count() <= threads


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.read_picture("nowhere.jpg"), "no such file"),
        (lambda: api.read_picture(FOUL_VIDEO), "is not a picture"),
        (lambda: api.read_picture(np.zeros((9, 9))), "must be bytes"),
        (lambda: next(api.follow_video(DEAL)), "is a picture"),
        (lambda: next(api.follow_video(FOUL_VIDEO, game="sped")), "did you mean 'speed'"),
        (lambda: next(api.follow_video(FOUL_VIDEO, players="Ann")), "must be a list"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(api.InputError, match=message):
        call()


def test_a_late_reader_begins_at_the_last_deal_or_where_it_left_off():
    def read(log, last_id=""):
        found = re.findall(r"^id: (.*)\ndata: (.*)$", "".join(log.stream(last_id)), re.MULTILINE)
        return {number: json.loads(event)["type"] for number, event in found}

    earlier, log = EventLog(), EventLog()
    for kind in ("deal", "play", "deal", "foul"):
        earlier.add({"type": kind})
        log.add({"type": kind})
    earlier.close()
    log.close()
    assert list(read(log).values()) == ["deal", "foul"]
    deal, foul = read(log)
    assert (read(log, deal), read(log, foul)) == ({foul: "foul"}, {})
    assert read(log, next(iter(read(earlier)))) == read(log)


def test_the_overlay_follows_a_live_game(tmp_path):
    overlay = tmp_path / "overlay.txt"
    with running("live", "--camera", FOUL_VIDEO, "--mute", "--players", "Ann,Bob") as process:
        address = re.search(r"http\S+", read_until(process, "The live page is at"))[0]
        command = [sys.executable, EXAMPLES / "obs_overlay.py", overlay, address]
        subprocess.run(command, check=True, timeout=120)
    tops, call = overlay.read_text("utf-8").splitlines()
    assert re.fullmatch(r"\w+[♠♥♦♣]  \w+[♠♥♦♣]", tops)
    assert re.fullmatch("Foul by (Ann|Bob): wrong rank", call)


def test_the_bot_beats_random_play():
    done = subprocess.run(
        [sys.executable, EXAMPLES / "bot.py", "20"], capture_output=True, text=True, check=True
    )
    won, lost, _ = map(int, re.findall(r"\d+", done.stdout))
    assert won > 3 * lost


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_an_example_is_short(example):
    assert len(example.read_text("utf-8").splitlines()) < 60
