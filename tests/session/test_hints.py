"""Hints for a player who is learning."""

from dataclasses import replace

import pytest

from cardref.referee import Seat
from cardref.reports.figures import figures
from cardref.reports.story import Story
from cardref.voice.script import Script
from tests.support.scenes import BACK
from tests.support.table import begun, rules_called, speed, spite_and_malice


def learning(table, *learners):
    """From now on, `table.heard` has each thing that is said, with its time."""
    session, table.heard = table.session, []
    session.setup = replace(session.setup, learners=learners)
    script = Script({Seat.BOTTOM: "Ann", Seat.TOP: "Bob"})

    def see(scene):
        events = session.update(scene)
        table.heard += [(scene.t, words)] if (words := script.words(events)) else []
        return events

    table.see = see
    table.wait(0.1)
    return table


def heard(table):
    return [words for _, words in table.heard]


@pytest.mark.parametrize("rules", [{}, {"preset": "gentle"}, {"preset": "tournament"}])
def test_a_learner_who_is_stuck_hears_the_card_and_then_where_it_goes(rules):
    table = learning(begun("AS 8H 8D 8C 8S", "6D TC TD 6H 6C", ("2H", "QS"), rules=rules), "bottom")
    table.wait(60)
    where = "Ann: your ace goes on the two."
    assert heard(table) == ["Ann: look at your ace.", where, where]
    assert table.events_of("foul", "mistake") == []


def test_the_parent_gets_no_hint_and_is_still_called():
    table = learning(begun("AS 8H 8D 8C 8S", "6D TC TD 6H 6C", ("2H", "5S")), "bottom")
    table.wait(12)
    assert {event["seat"] for event in table.events_of("hint")} == {"bottom"}
    assert [(each["rule"], each["seat"]) for each in table.events_of("foul")] == [
        ("missed_play", "top")
    ]


def test_a_wrong_card_is_answered_with_what_would_fit_and_is_in_no_count_of_fouls():
    table = learning(begun(rules={"preset": "tournament"}), "bottom")
    table.move("b2", "c0", then=2)
    table.move("c0", "b2", then=2)
    assert heard(table) == [
        "Ann: not that one. Only a four or a six goes on a five. Take it back.",
        "Thank you. Play on.",
    ]
    assert table.events_of("foul", "penalty") == []
    assert figures(Story.of(table.session.sheet.record))[Seat.BOTTOM].fouls == 0


def test_fouls_count_again_once_a_player_is_no_longer_marked():
    table = learning(begun(), "bottom")
    table.move("b2", "c0", then=2)
    table.move("c0", "b2", then=2)
    learning(table).move("b2", "c0", then=2)
    assert rules_called(table) == ["wrong_rank"]
    assert len(table.session.sheet.fouls) == 1


def test_hints_wait_longer_after_quick_plays_and_come_sooner_again_after_help():
    def wait_for_a_hint(table):
        since, said = table.t, len(table.heard)
        while len(table.heard) == said:
            table.wait(0.2)
        return table.t - since

    def dealt():
        return learning(begun("KS QH QD QC 6S", "KD KC KH 3H 3C", ("5H", "5S")), "bottom")

    quick, helped = dealt(), dealt()
    for table in (quick, helped):
        for beneath in ("7H", "8D", "9C", "TS"):
            table.wait(14 if table is helped and beneath == "TS" else 0.5)
            table.move("b4", "c0")
            table.turn("b4", beneath)
    assert quick.heard == []
    assert wait_for_a_hint(quick) > wait_for_a_hint(helped) + 2.5
    assert wait_for_a_hint(dealt()) < 4.5


def test_a_chore_is_explained_in_place_of_its_reminder():
    table = learning(begun("KS 6H KD KC 2S", "QD QC QH 2H 2C"), "bottom")
    table.move("b1", "c0", then=8)
    assert heard(table) == ["Ann: a card in your row is face down. Turn it over."]


def test_no_hint_rests_on_a_card_that_is_in_doubt():
    table = learning(begun("6S/9S 8H 8D 8C 8S", "QD QC QH 2H 2C", ("5H", "5S")), "bottom")
    table.wait(20)
    assert table.events_of("hint") == []


@pytest.mark.parametrize(
    ("deal", "first"),
    [
        (speed, "Now a four, a six, an eight or a ten would fit. Look in your hands."),
        (spite_and_malice, "Ann: an ace would fit. Look in your hand."),
    ],
)
def test_no_hint_tells_of_a_hand_though_the_camera_can_read_it(deal, first):
    said = []
    for held in (BACK, "6D", "AD"):
        table = learning(deal(), "bottom", "top")
        table.put("behind b1", held, under_hand=True, lifted=True)
        table.wait(60)
        said.append(heard(table))
    assert said[0][0] == first
    assert said[0] == said[1] == said[2]


def test_a_pay_off_card_that_fits_is_pointed_out():
    table = learning(spite_and_malice("AH"), "bottom", "top")
    table.wait(16)
    assert heard(table) == [
        "Ann: look at your ace.",
        "Ann: your ace can start a new stack, in the middle.",
    ]


def test_nothing_is_hinted_in_a_pause():
    table = learning(begun(), "bottom")
    table.session.pause()
    table.wait(30)
    assert heard(table) == []


def test_nothing_is_hinted_to_go_on_a_wrong_card_or_on_a_table_that_is_out_of_sight():
    table = learning(begun("QS 6H KD 3C 3S"), "bottom")
    table.move("b2", "c0", then=60)
    assert {each["topic"] for each in table.events_of("hint")} == {"take_back"}
    table = learning(begun(), "bottom")
    with table.hand_over(*table.piles):
        table.wait(30)
    assert table.events_of("hint") == []


def test_a_centre_pile_that_drops_out_of_sight_is_not_asked_for_again():
    table = learning(speed(), "bottom", "top")
    table.lay("6D", "c0")
    table.take("c1")
    table.wait(30)
    assert "speed.other_flip" not in {each["topic"] for each in table.events_of("hint")}
