"""Reads the head of a game record: its game, its players and its rules."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from cardref.catalogue import tr
from cardref.referee.actions import Edit
from cardref.referee.errors import RecordError, RefereeError
from cardref.referee.forms import normal
from cardref.referee.record import FOLLOWS, HINDSIGHT, REMARKS, SCORED, VERSION, Record
from cardref.referee.rules import GAME_NAMES, GameName, HouseRules
from cardref.referee.table import Seat
from cardref.referee.text import composed, name_key, quoted, unknown

_SEATS = {seat.value: seat for seat in Seat}
_DETAILS = ("title", "date", "video")
_BELOW_THE_GAME = ("wins", "points", FOLLOWS, HINDSIGHT, REMARKS, SCORED)
USUAL_SEATS = {
    2: (Seat.BOTTOM, Seat.TOP),
    3: (Seat.BOTTOM, Seat.LEFT, Seat.TOP),
    4: (Seat.BOTTOM, Seat.LEFT, Seat.TOP, Seat.RIGHT),
}
_BETWEEN_NAMES = re.compile(r"\s*[,&]\s*(?:and\s+)?|\s+(?:and|vs?\.?)\s+", re.IGNORECASE)
FIRST_LINE = re.compile(r"cardref\s+record\s+(\S+)", re.IGNORECASE)
_HEADING = re.compile(r"([a-zA-Z][a-zA-Z -]*?)\s*:\s*(.*)")
_HEAD_EDIT = re.compile(r"before(\d{1,6}):\s*(.*)", re.IGNORECASE)
_TYPED_COMMENT = re.compile(r"((^|\s)#(?!\d)|#\s).*")
_ADDED_COMMENT = re.compile(r"\s\s#.*")
"""In a camera's record. Early releases wrote a name's own `#` without quotes."""


@dataclass
class Head:
    game: GameName | None = None
    players: dict[Seat, str] = field(default_factory=dict)
    """Each name as it is written, with any quotes or comment."""
    rules: HouseRules = field(default_factory=HouseRules)
    exact: bool = True
    details: dict[str, str] = field(default_factory=dict)
    head_edits: tuple[Edit, ...] = ()

    def takes(self, line: str, number: int) -> bool:
        """Whether the line belongs to the head. Free text above `game:` is the title."""
        line = line.strip().lstrip("\ufeff")
        if not line or line.startswith("#"):
            return True
        if version := FIRST_LINE.fullmatch(line):
            if version[1] not in map(str, range(1, VERSION + 1)):
                cause = tr("file.newer", version=quoted(version[1]), newest=VERSION)
                raise RecordError(cause, number)
            return True
        heading = _HEADING.fullmatch(line) if ":" in line[:40] else None
        try:
            if self.game and (edit := _HEAD_EDIT.fullmatch(line)):
                self.head_edits += (_head_edit(int(edit[1]), edit[2]),)
                return True
            if heading and self._set("-".join(heading[1].lower().split()), heading[2]):
                return True
        except RefereeError as error:
            raise RecordError(str(error), number) from None
        if not self.game:
            self.details.setdefault("title", line)
        return not self.game

    def _set(self, name: str, value: str) -> bool:
        plain = value.partition("#")[0].strip()
        if name == "game":
            self.game = _game_named(plain)
        elif name in _SEATS:
            self._seat(_SEATS[name], value)
        elif name == "players" and self.game:
            names = _BETWEEN_NAMES.split(plain)
            for seat, player in zip(USUAL_SEATS.get(len(names), Seat), names, strict=False):
                self._seat(seat, player)
        elif name in _DETAILS or (name in _BELOW_THE_GAME and self.game):
            self.details[name] = _unquoted(value)
        elif name == "rule":
            self.rules = self.rules.with_typed(_setting_in(value))
        elif name == "preset":
            self.rules = self.rules.with_settings({name: plain})
        elif name == "seen-by":
            self.exact = plain.lower() != "camera"
        elif self.game and "-" not in name.removeprefix("top-").removeprefix("bottom-"):
            known = ["game", "players", "rule", *_SEATS, *_DETAILS]
            raise RefereeError(unknown("heading", name, known))
        else:
            return False
        return True

    def _seat(self, seat: Seat, name: str) -> None:
        if seat in self.players:
            raise RefereeError(tr("record.seat_taken", seat=seat))
        self.players[seat] = name

    def record(self) -> Record:
        if not self.game:
            raise RecordError(tr("record.no_game"))
        players = self._names() or {Seat.BOTTOM: "", Seat.TOP: ""}
        record = Record(self.game, players, self.rules, exact=self.exact, details=self.details)
        record.head_edits = self.head_edits
        try:
            record.new_game()
            record.score()
            record.scored()
        except RefereeError as error:
            raise RecordError(str(error)) from None
        return record

    def _names(self) -> dict[Seat, str]:
        """A typed record's lines may go by name, so there each name must mean one player."""
        comment = _TYPED_COMMENT if self.exact else _ADDED_COMMENT
        names = {seat: _name_in(written, comment) for seat, written in self.players.items()}
        keys = [name_key(name) for name in names.values()]
        for (seat, name), key in zip(names.copy().items(), keys, strict=True):
            if name and keys.count(key) > 1:
                if self.exact:
                    raise RecordError(tr("record.same_name", name=quoted(name)))
                names[seat] = f"{name} ({seat})"
            elif self.exact and key != seat and key in names:
                raise RecordError(tr("record.named_as_a_seat", name=quoted(name), seat=seat))
        return names


def words_for(players: dict[Seat, str]) -> dict[str, Seat]:
    """Each seat, and each name that means nothing else."""
    names = {name_key(name): seat for seat, name in players.items()}
    for word in ("", "see", "count", "spit", "someone"):
        names.pop(word, None)
    return _SEATS | names | {seat.value: seat for seat in players}


def _name_in(written: str, comment: re.Pattern[str]) -> str:
    name = _unquoted(written)
    return composed(comment.sub("", name).rstrip() if name == written else name)


def _setting_in(written: str) -> str:
    """Without its comment. A value in quotes may have a `#` of its own."""
    name, _, value = (part.strip() for part in written.partition("="))
    plain = _unquoted(value)
    return written.partition("#")[0].strip() if plain == value else f"{name}={plain}"


def _head_edit(change: int, written: str) -> Edit:
    part, _, value = (each.strip() for each in written.partition("="))
    if part in _SEATS:
        return Edit(change, _SEATS[part], _name_in(value, _ADDED_COMMENT))
    typed = _setting_in(written)
    name, settings = normal(typed.partition("=")[0]), HouseRules().with_typed(typed).settings()
    if not (setting := next((each for each in settings if each.name == name), None)):
        raise RefereeError(tr("record.no_single_rule", name=quoted(name)))
    return Edit(change, name, setting.value)


def _game_named(words: str) -> GameName:
    name = "-".join(words.lower().replace("&", " and ").split())
    if not (game := next((known for known in GAME_NAMES if known == name), None)):
        raise RefereeError(unknown("game", words, GAME_NAMES))
    return game


def _unquoted(value: str) -> str:
    if value.startswith('"'):
        with suppress(ValueError):
            text, end = json.JSONDecoder().raw_decode(value)
            if not value[end:].partition("#")[0].strip():
                return str(text)
    return value
