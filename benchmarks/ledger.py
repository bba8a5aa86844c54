"""What must hold of the saved records, whatever the players press."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.scoring import Json
from cardref.referee import Record, read_record
from cardref.referee.actions import Action, Move, Result
from cardref.referee.changes import ABSENT, CARD
from cardref.referee.events import Foul
from cardref.referee.record import FOLLOWS
from cardref.referee.scoresheet import Scoresheet, company
from cardref.referee.table import Role


class Ledger:
    """Notes each action as it first reaches a file, which is before any press can change it."""

    def __init__(self) -> None:
        self._seen: dict[Path, dict[Hashable, Action]] = {}
        self._texts: dict[Path, str] = {}

    def check(self, paths: Iterable[Path]) -> None:
        """Every record loads whole, has lost nothing, and has its score from the game before."""
        texts = {path: path.read_text("utf-8") for path in paths}
        for path in self._texts.keys() - texts.keys():
            moves = sum(isinstance(action, Move) for action in self._seen.pop(path).values())
            assert moves < 6, f"{path.name} has gone"
        for path in (path for path, text in texts.items() if text != self._texts.get(path)):
            record = Scoresheet(read_record(path)).record
            assert not record.cut_short
            seen, now = self._seen.setdefault(path, {}), _seen_in(record)
            assert seen.keys() <= now.keys(), f"{path.name} has lost {seen.keys() - now.keys()}"
            self._seen[path] = now | seen
        self._texts = texts

    def check_nothing_is_changed(self, paths: Iterable[Path]) -> None:
        """Each record is as it was seen. A foul that nobody was told of may have become unsure."""
        for path in paths:
            record = read_record(path)
            assert not record.head_edits
            assert not any(a.edits or a.overruled or a.upheld for a in record.actions)
            assert not any(isinstance(action, Result) for action in record.actions)
            for key, action in _seen_in(record).items():
                first = self._seen[path][key]
                assert action == first or _was_amended_by_the_referee(first, action), (
                    first,
                    action,
                )
            check_score(path)


def check_page(state: Json, path: Path, *, is_dealing: bool) -> None:
    """The page shows what the file says. A deal that may be unfinished is only on the page."""
    sheet = Scoresheet(read_record(path))
    record, game = sheet.record, sheet.game
    assert all(state["names"][seat] == name for seat, name in record.players.items() if name)
    assert state["game"]["is_over"] == (game.outcome is not None)
    fouls = {n for n, events in enumerate(sheet.events) if Foul in map(type, events)}
    assert {c["action"] for c in state["calls"] if c["is_foul"] and not c["overruled"]} == fouls
    assert all(c["overruled"] == record.actions[c["action"]].overruled for c in state["calls"])
    changes = {edit.change for each in record.actions for edit in each.edits}
    changes |= {edit.change for edit in record.head_edits}
    assert {each["number"] for each in state["amendments"]} == changes
    wins = record.score(game).wins
    assert ", ".join(f"{state['names'][s]} {n}" for s, n in wins.items()) in state["game"]["match"]
    check_score(path)
    if not is_dealing:
        assert state["left"] == {seat: game.cards_left(seat) for seat in game.seats}
        tops = {str(place): str(card) for place, card in game.table.tops().items()}
        assert all(tops.get(place) == card for _, row in state["table"] for place, card in row)


def check_score(path: Path) -> None:
    """A game begins with the wins that the game before ended with, unless that won a match."""
    record = read_record(path)
    if not (name := record.details.get(FOLLOWS)) or not path.with_name(name).exists():
        return
    earlier = Scoresheet(read_record(path.with_name(name)))
    after, wins = earlier.record.score(earlier.game).wins, record.score().wins
    if company(earlier.record) == company(record) and max(after.values()) < 2:
        assert sorted(wins.values()) == sorted(after.values()), (path.name, wins, after)


def _seen_in(record: Record) -> dict[Hashable, Action]:
    """The camera's actions. One that moves a corrected card has the name that it was read by."""
    found, counts = dict[Hashable, Action](), Counter[Hashable]()
    for action in record.actions:
        if any(edit.part == ABSENT for edit in action.edits):
            continue
        key = (
            type(action).__name__,
            action.t,
            getattr(action, "target", None),
            getattr(action, "odds", None),
        )
        counts[key] += 1
        read = next((edit.was for edit in action.edits if edit.part == CARD), None)
        found[key, counts[key]] = replace(action, **{CARD: read}) if read else action  # type: ignore[arg-type]
    return found


def _was_amended_by_the_referee(first: Action, action: Action) -> bool:
    """It may make a move unsure, and learn whose a flip was."""
    if first.edits and not isinstance(first, Move):  # the press that changed it also saved it
        return True
    if isinstance(first, Move) and isinstance(action, Move):
        is_a_flip = first.source is not None and first.source.role is Role.STOCK
        first = replace(first, seat=action.seat, source=action.source) if is_a_flip else first
    return action == replace(first, sure=False)
