"""What a learner does wrong is no foul."""

import pytest

from cardref.referee import Card, Place, Rank, Role, parse_record
from cardref.referee.corrections import rename_card
from cardref.referee.events import Foul, Mistake, Penalty, Play, Verdict
from cardref.referee.scoresheet import Scoresheet
from tests.support.fixtures import FIXTURES

EXAMPLES = sorted((FIXTURES.parent.parent / "seeds" / "examples").glob("*.txt"))


def played_by_learners(path, **rules):
    record = parse_record(path.read_text())
    actions, record.actions, record.lines = record.actions, [], []
    record.rules = record.rules.with_settings(rules)
    sheet = Scoresheet(record)
    sheet.learners = frozenset(record.players)
    return sheet, [event for action in actions for event in sheet.apply(action)]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_each_foul_is_a_mistake_that_costs_nothing_and_stays_one_in_the_record(path):
    fouls = Scoresheet(parse_record(path.read_text())).fouls
    sheet, events = played_by_learners(path, penalty_cards=2, foul_limit=1)
    mistakes = [event for event in events if isinstance(event, Mistake)]
    assert [(e.rule, e.seat) for e in mistakes] == [(e.rule, e.seat) for e in fouls]
    assert not any(isinstance(event, Foul | Penalty) for event in events)
    assert Scoresheet(parse_record(str(sheet.record))).events == sheet.events


def test_a_wrong_card_is_still_illegal_and_comes_with_what_would_fit():
    (path,) = (each for each in EXAMPLES if each.name == "spit.wrong_rank.txt")
    _, events = played_by_learners(path)
    at, mistake = next((n, e) for n, e in enumerate(events) if isinstance(e, Mistake))
    assert isinstance(events[at - 1], Play)
    assert events[at - 1].verdict is Verdict.ILLEGAL
    below, above = ((mistake.onto.rank + step - 1) % 13 + 1 for step in (-1, 1))
    assert set(mistake.fitting) == {Rank(below), Rank(above)}


MIXED = """game: spit
bottom: Ann
top: Bob
rule: penalty-cards = 2
rule: foul-limit = 1
Ann is learning
Ann deals 6S 8H KD KC 2S
Bob deals 7D TC TD 2H 2C
Ann flips 5H to centre1
Bob flips 9S to centre2
Ann plays 6S from row1 to centre1
"""


def test_a_card_that_is_corrected_afterwards_is_a_learners_mistake_too():
    sheet = Scoresheet(parse_record(MIXED))
    rename_card(sheet, Place(Role.CENTRE, 1), Card.parse("6S"), Card.parse("9C"))
    assert [type(each) for each in sheet.breaches] == [Mistake]
    assert sheet.ends == []


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        ("Ann plays KD to centre1", Mistake),
        ("Bob plays TC to centre1", Foul),
        ("Ann is not learning\nAnn plays KD to centre1", Foul),
    ],
)
def test_only_a_player_who_is_learning_at_the_time_is_forgiven(lines, kind):
    assert [type(each) for each in Scoresheet(parse_record(MIXED + lines)).breaches] == [kind]


def test_a_wild_card_is_among_those_that_would_fit():
    (path,) = (each for each in EXAMPLES if each.name == "spite-and-malice.wrong_rank.txt")
    sheet, _ = played_by_learners(path, jokers_wild=True)
    assert Rank.JOKER in sheet.breaches[0].fitting
