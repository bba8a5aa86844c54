"""Rewrites a record's file, and keeps the words and comments that a person put in it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from cardref.referee import Record
from cardref.referee.head import FIRST_LINE
from cardref.referee.notation import write_action
from cardref.referee.reading import UNTIMED_STEP
from cardref.referee.record import FIRST_WRITTEN_LINE


class _Line(NamedTuple):
    actions: range
    """By index. A line may hold several."""
    text: list[str]
    """With the comments below it."""


class Wording:
    def __init__(self, text: str, record: Record) -> None:
        """`record` is what was read from `text`. A line that was cut short becomes a comment."""
        lines = text.removesuffix("\n").split("\n")
        if record.cut_short:
            lines[record.cut_short - 1] = f"# {lines[record.cut_short - 1]}"
        self._head, self._players = record.head, dict(record.players)
        self._play = list(map(write_action, record.actions))
        self._earlier = _times_before(record)
        held = {n - 1: len(list(alike)) for n, alike in groupby(record.lines)}
        head = lines[: min(held, default=len(lines))]
        self._own_head = [line for line in head if not FIRST_LINE.fullmatch(line.strip())]
        self._lines, first = list[_Line](), 0
        for (start, count), end in zip(held.items(), [*held, len(lines)][1:], strict=True):
            self._lines.append(_Line(range(first, first := first + count), lines[start:end]))

    def text_of(self, record: Record) -> str:
        head = record.head
        lines = [FIRST_WRITTEN_LINE]
        lines += self._own_head if head == self._head else [*_comments(self._own_head), *head]
        return "".join(f"{line}\n" for line in (*lines, *self._lines_of_play(record)))

    def _lines_of_play(self, record: Record) -> Iterator[str]:
        """A line is kept if its actions, its names and the time that it follows are the same."""
        play, earlier = list(map(write_action, record.actions)), _times_before(record)
        blocks = SequenceMatcher(None, self._play, play, autojunk=False).get_matching_blocks()
        now_at = {old + n: new + n for old, new, size in blocks for n in range(size)}
        texts = dict(enumerate([line] for line in _as_typed(play, record)))
        comments, last = defaultdict[int, list[str]](list), -1
        for line in self._lines:
            places = [now_at[index] for index in line.actions if index in now_at]
            is_whole = len(places) == len(line.actions) and places[-1] - places[0] < len(places)
            last = places[-1] if places else min(last + 1, len(play) - 1)
            is_kept = is_whole and record.players == self._players
            if is_kept and (record.timed or earlier[places[0]] == self._earlier[line.actions[0]]):
                texts |= {index: line.text if index == last else [] for index in places}
            else:
                comments[last] += _comments(line.text)
        yield from comments[-1]
        for index, text in texts.items():
            yield from (*text, *comments[index])


def _as_typed(play: list[str], record: Record) -> Iterator[str]:
    """A record that had no times must not gain any."""
    for line, action, t in zip(play, record.actions, _times_before(record), strict=False):
        is_implied = not record.timed and action.t == t + UNTIMED_STEP
        yield line.split(maxsplit=1)[1] if is_implied else line


def _times_before(record: Record) -> list[float]:
    return [-UNTIMED_STEP, *(action.t for action in record.actions)]


def _comments(lines: Iterable[str]) -> list[str]:
    return [line[line.index("#") :] for line in lines if "#" in line]
