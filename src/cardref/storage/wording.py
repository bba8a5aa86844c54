"""Rewrites a record's file, and keeps the words and comments that a person put in it."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from cardref.referee import Record
from cardref.referee.head import FIRST_LINE
from cardref.referee.notation import write_action
from cardref.referee.record import FIRST_WRITTEN_LINE


class Wording:
    def __init__(self, text: str, record: Record) -> None:
        """`record` is what was read from `text`. A line that was cut short becomes a comment."""
        lines = text.removesuffix("\n").split("\n")
        if record.cut_short:
            lines[record.cut_short - 1] = f"# {lines[record.cut_short - 1]}"
        starts = [number - 1 for number in record.lines]
        ends = [*starts[1:], len(lines)]
        self._head, self._play = record.head, list(map(write_action, record.actions))
        head = lines[: min(starts, default=len(lines))]
        self._own_head = [line for line in head if not FIRST_LINE.fullmatch(line.strip())]
        self._own_play = [lines[start:end] for start, end in zip(starts, ends, strict=False)]
        """For each action, its line and the comments below that."""

    def text_of(self, record: Record) -> str:
        head, play = record.head, list(map(write_action, record.actions))
        lines = [FIRST_WRITTEN_LINE]
        lines += self._own_head if head == self._head else [*_comments(self._own_head), *head]
        matcher = SequenceMatcher(None, self._play, play, autojunk=False)
        for relation, first, last, new_first, new_last in matcher.get_opcodes():
            own = [line for block in self._own_play[first:last] for line in block]
            lines += own if relation == "equal" else [*play[new_first:new_last], *_comments(own)]
        return "".join(f"{line}\n" for line in lines)


def _comments(lines: Iterable[str]) -> list[str]:
    return [line[line.index("#") :] for line in lines if "#" in line]
