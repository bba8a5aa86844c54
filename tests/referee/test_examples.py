"""The records in seeds/examples, each of which marks its one foul."""

import pytest

from cardref.referee import read_record
from cardref.referee.events import Doubt, Foul, Mismatch, Rule
from tests.support.records import EXAMPLES


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_has_its_foul_on_the_marked_line(path):
    record = read_record(path)
    marked = [
        n for n, line in enumerate(path.read_text().splitlines(), 1) if line.endswith("# foul")
    ]
    found = [
        (line, getattr(event, "rule", event))
        for line, events in zip(record.lines, record.judged(), strict=True)
        for event in events
        if isinstance(event, Foul | Doubt | Mismatch)
    ]
    assert found == [(*marked, path.stem.split(".")[1])]


def test_every_rule_has_an_example_and_is_in_its_rulebook():
    assert {path.stem.split(".")[1] for path in EXAMPLES} == set(Rule)
    for path in EXAMPLES:
        game, rule = path.stem.split(".")
        assert f"`{rule}`" in (path.parents[1] / f"{game}.md").read_text()
