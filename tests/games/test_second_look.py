"""One misreading cannot accuse."""

from dataclasses import replace

import pytest

from tests.support.table import begun, rules_called, spite_and_malice


def lay_and_read(table, names, place):
    """Lays a card that is read once as each name, and is then remembered as the last."""
    with table.hand_over(place, by="b"):
        table.put(place, names[0])
    for name in names:
        table.piles[place][-1]["name"] = name
        table.wait(1 / 15)
    remembered = table.last_scene
    for _ in range(45):
        table.t += 1 / 15
        table.note(replace(remembered, t=table.t))


@pytest.mark.parametrize(("names", "fouls"), [(["9D"], []), (["9D"] * 3, ["wrong_rank"])])
def test_a_card_accuses_only_once_it_has_been_read_in_several_frames(names, fouls):
    table = spite_and_malice()
    table.lay("AS", "c0", by="b")
    lay_and_read(table, names, "c0")
    assert rules_called(table) == fouls


@pytest.mark.parametrize(("also_in_view", "fouls"), [("TD", ["wrong_rank"]), ("TC", [])])
def test_a_card_whose_name_is_on_another_card_too_accuses_nobody(also_in_view, fouls):
    table = begun()
    table.turn("t2", also_in_view)
    table.wait(3)
    table.move("t1", "c0", by="t", then=2.5)
    assert rules_called(table) == fouls
