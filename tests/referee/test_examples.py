"""The records in seeds/examples, each of which marks its calls."""

import re
from dataclasses import replace

import pytest

from cardref.events import event_json
from cardref.referee import HouseRules, read_record
from cardref.referee.events import (
    Doubt,
    Forfeit,
    Foul,
    GameOver,
    Mismatch,
    Penalty,
    Reshuffle,
    RoundOver,
    Rule,
    Slap,
)
from tests.support.records import EXAMPLES

HOUSE_EXAMPLES = sorted((EXAMPLES[0].parent / "house-rules").glob("*.txt"))
NOTABLE = Foul | Doubt | Mismatch | Penalty | Forfeit | Slap | Reshuffle | RoundOver | GameOver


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
    assert [line for line, _ in found] == marked
    assert found[-1][1] == path.stem.split(".")[1]


@pytest.mark.parametrize("path", HOUSE_EXAMPLES, ids=lambda path: path.stem)
def test_a_house_rule_changes_its_example_as_the_comments_say(path):
    record, text = read_record(path), path.read_text().splitlines()
    default = getattr(HouseRules(), name := path.stem.replace("-", "_"))
    without = replace(record, rules=replace(record.rules, **{name: default}))
    for each, mark in ((record, "with it: "), (without, "without: ")):
        marked = {
            (number, word)
            for number, line in enumerate(text, 1)
            for words in re.findall(f"{mark}([a-z_0-9 ]+)", line)
            for word in words.split()
        }
        assert notable(each) == marked
    assert notable(record) != notable(without)


def notable(record):
    """Each call with its line, and the winner's points."""
    game, found = record.new_game(), set()
    for line, events in zip(record.lines, record.judged(game), strict=True):
        kinds = (event_json(event, 0) for event in events if isinstance(event, NOTABLE))
        found |= {(line, each.get("rule", each["type"])) for each in kinds}
    if record.score(game).winners(record.rules.best_of):
        found.add((line, "match_over"))
    points = max(map(game.points, game.seats))
    return found | ({(line, f"{points}_points")} if points else set())


def test_every_house_rule_has_an_example_and_a_row_in_its_rulebooks():
    examples = {path.stem for path in HOUSE_EXAMPLES}
    for setting in HouseRules().settings():
        assert setting.name in examples
        for game in setting.games:
            assert f"| `{setting.name}` |" in (EXAMPLES[0].parents[1] / f"{game}.md").read_text()


def test_every_rule_has_an_example_and_is_in_its_rulebook():
    assert {path.stem.split(".")[1] for path in EXAMPLES} == set(Rule)
    for path in EXAMPLES:
        game, rule = path.stem.split(".")
        assert f"`{rule}`" in (path.parents[1] / f"{game}.md").read_text()
