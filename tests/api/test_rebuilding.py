"""The events alone give the table, whatever happens at it."""

import json
from itertools import takewhile
from random import Random

import pytest

from benchmarks.running import json_lines
from cardref.events import Advice, event_json
from cardref.referee import Record, SpeedBoard, SpitBoard, SpiteAndMaliceBoard
from cardref.session.session import Session
from tests.support.browser import client_of, control
from tests.support.rebuilding import tops_after, tops_of
from tests.support.records import EXAMPLES, SPIT, final
from tests.support.table import Table
from tests.support.watching import go_live
from training.simulator.habits import mixed_habits
from training.simulator.production import Production


def checked(cardref, text):
    return json_lines(cardref("check", "-", "--json", input=text).stdout)


@pytest.mark.parametrize("kind", [SpitBoard, SpiteAndMaliceBoard, SpeedBoard])
def test_the_events_of_a_legal_game_give_its_table(cardref, kind):
    board = kind(seed=3)
    board.play_out(Random(3).choice)
    text = str(Record(kind.referee.name, dict.fromkeys(board.seats, ""), actions=board.actions))
    events = checked(cardref, text)
    assert events[0]["type"] == "deal"
    assert tops_after(events) == tops_of(final(text))


@pytest.mark.parametrize(
    "name", ["spit.early_slap", "spite-and-malice.side_to_side", "speed.take_back"]
)
def test_so_do_those_of_a_game_with_a_foul(cardref, name):
    text = next(path for path in EXAMPLES if path.stem == name).read_text()
    assert tops_after(checked(cardref, text)) == tops_of(final(text))


def test_a_deal_names_the_players_and_the_rules_and_a_move_its_places(cardref):
    deal, _, flip, *_ = checked(cardref, SPIT.format("rule: play-equal"))
    assert (deal["game"], deal["players"]) == ("spit", {"bottom": "Ann", "top": "Bob"})
    assert (deal["rules"]["play-equal"], deal["tops"]["top:row2"]) == (True, "TC")
    assert (flip["from"], flip["to"]) == ("bottom:stock", "centre1")


def test_a_penalty_keeps_its_own_source(cardref):
    events = checked(cardref, SPIT.format("rule: penalty-cards=1") + "Bob plays TC to centre1\n")
    assert {"type": "penalty", "source": None}.items() <= events[-1].items()


def test_piped_text_that_is_no_record_is_refused_by_name(cardref):
    done = cardref("check", "-", input="")
    assert (done.returncode, done.stderr[:24]) == (2, "cardref: standard input:")


@pytest.mark.parametrize("game", ["spit", "spite-and-malice", "speed"])
def test_a_camera_that_errs_still_gives_its_table_at_every_moment(game):
    production = Production(1, game, seconds=30, fouls=0.2, habits=mixed_habits(1))
    session, events = Session(), []
    for scene in takewhile(lambda scene: scene.t < 30, production.scenes()):
        moment = session.update(scene)
        events += [event_json(each, scene.t) for each in moment if not isinstance(each, Advice)]
        if session.sheet and session.sheet.record.actions:
            assert tops_after(events) == tops_of(session.sheet.game)
    assert sum(event["type"] in {"play", "discard"} for event in events) > 2


def test_a_correction_and_a_move_in_a_pause_are_told(tmp_path):
    table, events = Table("6S 8H KD KC 2S", "6D TC TD 2H 2C"), []
    app = go_live(table, tmp_path / "game.txt")
    app.announcer.listeners.append(lambda event: events.append(json.loads(json.dumps(event))))
    table.wait(2.5)
    table.flip("5H", "9S")
    control(client_of(app), correct="centre2", card="JS")
    control(client_of(app), pause=True)
    table.move("b0", "c0", then=1)
    assert tops_after(events) == tops_of(app.game.sheet.game)
    assert {"centre1": "6S", "centre2": "JS"}.items() <= tops_after(events).items()
