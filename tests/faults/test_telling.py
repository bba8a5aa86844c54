"""What went wrong is told, to people and to programs, and never with a password."""

import json
from base64 import b64encode

import cv2
import pytest

from tests.support.fixtures import DEAL, FOUL_VIDEO
from tests.support.phone import PhoneCamera

ADDRESSES = [
    "http://ann:hunter2@{}/nothing",
    "http://ann:hun#ter2@{}/nothing",
    "http://ann:hun/ter2@{}/nothing",
    "http://ann:hun ter2@{}/nothing",
    "http://{}/nothing?user=ann&pwd=hun@ter2",
    "http://{}/user=ann&password=hunter2",
    "http://ann:x@{}/nothing?pwd=hun@ter2",
    "http://ann:123/ter2@{}/nothing",
    "ann:hunter2@{}/nothing",
    "ann:/hunter2@{}/nothing",
    "hunter2@{}/nothing",
    "{}/nothing?pwd=hunter2",
    " {}/nothing?pwd=hunter2",
    "http:/{}/nothing?pwd=hunter2",
    "//ann:hunter2@{}/nothing",
]
QUIET = ("--mute", "--no-page")


def all_that_is_told(done, home):
    logs = "".join(path.read_text("utf-8") for path in home.glob("*.log"))
    return done.stdout + done.stderr + logs


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("command", [("live", *QUIET, "--camera"), ("replay",)], ids=str)
def test_a_password_is_never_printed(cardref, home, command, address):
    with PhoneCamera([]) as phone:
        done = cardref(*command, address.format(phone.address))
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "ter2" not in all_that_is_told(done, home)


@pytest.mark.parametrize("command", ["read", "check", "live", "report --video", "doctor --camera"])
def test_nor_is_it_by_any_other_command(cardref, home, command):
    with PhoneCamera([]) as phone:
        done = cardref(*command.split(), ADDRESSES[2].format(phone.address))
    assert "ter2" not in all_that_is_told(done, home)


def test_what_is_no_address_is_printed_as_it_is(cardref):
    assert "--from 10:30.0: is not" in cardref("replay", FOUL_VIDEO, "--from", "10:30").stderr


def test_a_password_with_odd_characters_reaches_the_camera(cardref):
    with PhoneCamera([cv2.imread(str(DEAL))], asks_for_a_login=True) as phone:
        done = cardref("doctor", "--camera", f"ann:a%23b%2Fc@d@{phone.address}/video", "--json")
    assert json.loads(done.stdout.splitlines()[1])["check"] == "frame rate"
    assert phone.logins[-1] == f"Basic {b64encode(b'ann:a#b/c@d').decode()}"


def test_a_fault_of_cardrefs_own_is_one_line_and_is_logged_and_the_doctor_finds_it(cardref, home):
    fault = (
        "import cardref.cli.check as check\n"
        "check.rules_command.callback = lambda *_, **__: {}['rtsp://ann:' + 'hunt' + 'er2@camera/']"
    )
    done = cardref("rules", among=[fault])
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "Traceback" in (home / "cardref.log").read_text()
    assert "hunter2" not in all_that_is_told(done, home)
    assert not examined(cardref)[1]["log"]["ok"]


def examined(cardref, *options):
    done = cardref("doctor", "--camera", FOUL_VIDEO, "--json", *options)
    return done.returncode, {e["check"]: e for e in map(json.loads, done.stdout.splitlines())}


def test_a_program_can_tell_that_the_doctor_has_found_a_fault(cardref, home):
    home.mkdir()
    (home / "settings.json").write_text("{")
    code, findings = examined(cardref, "--strict")
    assert (code, findings["files"]["ok"], findings["log"]["ok"]) == (1, False, True)
    assert "settings.json: is damaged" in findings["files"]["found"]


def test_ctrl_c_just_after_the_launch_is_an_interruption(cardref):
    done = cardref("demo", among=["computer.ctrl_c_at_launch()"])
    assert (done.returncode, done.stderr) == (130, "")


def test_a_report_of_many_wild_cards_is_not_searched_for_ever(cardref, tmp_path):
    cards = "65K4K43K3K2KA2KA2KAA"
    turns = (
        f"Ann discards {card} to side{n % 4 + 1}\nBob discards Q to side1\n"
        for n, card in enumerate(cards)
    )
    head = "game: spite-and-malice\nplayers: Ann, Bob\npreset: kings-wild\nrule: decks=8\n"
    (tmp_path / "wild.txt").write_text(f"{head}Ann deals QH\nBob deals QC\n{''.join(turns)}")
    counted = (
        "import itertools, cardref.reports.coaching as coaching\n"
        "tries, placings = itertools.count(), coaching._placings\n"
        "coaching._placings = lambda *a: placings(*a) if next(tries) < 500_000 else sys.exit(3)"
    )
    assert cardref("report", "wild.txt", among=[counted]).returncode == 0
    assert "What to learn" in (tmp_path / "wild.html").read_text("utf-8")
