"""What a learner does wrong is no foul."""

import pytest

from cardref.referee import Rank, parse_record
from cardref.referee.events import Foul, Mistake, Penalty, Play, Verdict
from cardref.referee.scoresheet import Scoresheet
from tests.support.fixtures import FIXTURES

EXAMPLES = sorted((FIXTURES.parent.parent / "seeds" / "examples").glob("*.txt"))


def played_by_learners(path, **rules):
    record = parse_record(path.read_text())
    actions, record.actions, record.lines = record.actions, [], []
    record.rules = record.rules.with_settings(rules)
    sheet = Scoresheet(record, learners=frozenset(record.players))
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
