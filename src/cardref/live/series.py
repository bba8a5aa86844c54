"""The games that follow one another at a table: the last one, and the score that it hands on.

Once a game has left the table, anybody may change its file, so only that is believed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from cardref.errors import InputError
from cardref.referee.record import FOLLOWS
from cardref.referee.scoresheet import Scoresheet, carry_score
from cardref.reports import archive
from cardref.session.commentary import Commentator
from cardref.session.resuming import ABANDONED_SECONDS, LeftOff
from cardref.session.setup import Setup
from cardref.storage import records
from cardref.storage.records import SavedRecord

MATCH_SECONDS = 12 * 3600
"""For which the best of several games goes on by itself. After that, it is only offered."""


@dataclass
class _Last:
    file: SavedRecord
    _: KW_ONLY
    is_offered: bool = True
    """No other game is under way."""
    is_sought: bool = True
    """The players have not given it up, so its table is looked for."""
    hands_on_score: bool = True
    is_of_this_run: bool = True


class Series:
    def __init__(self, commentator: Commentator, remember: Callable[..., None]) -> None:
        self._commentator, self._remember = commentator, remember
        self._last: _Last | None = None
        self.camera_is_a_file = False
        self._remembered: Path | None = None
        self._under_way: Scoresheet | None = None
        self._predecessors = WeakKeyDictionary[Scoresheet, tuple[SavedRecord, object]]()
        """For each game, the file of the one before, and what its score was last set from."""

    @property
    def last_path(self) -> Path | None:
        return self._last.file.path if self._last else None

    @property
    def last_sheet(self) -> Scoresheet | None:
        return self._last.file.sheet if self._last else None

    @property
    def on_offer(self) -> Path | None:
        """The game, or the match, that the players may carry on with."""
        sheet = self._open_sheet
        return sheet.saved_as if sheet and records.can_go_on(sheet) else None

    @property
    def goes_on(self) -> bool:
        """Whether the next deal carries on the last game's match, with nothing pressed."""
        return bool((sheet := self._to_score_from) and sheet.game.outcome)

    @property
    def just_won(self) -> Scoresheet | None:
        sheet, last = self._open_sheet, self._last
        is_news = last and last.is_of_this_run and last.is_sought
        return sheet if is_news and sheet and sheet.game.outcome else None

    def left_off(self, setup: Setup) -> LeftOff | None:
        """The game to look for on the table, if these may be its players."""
        sheet, last = self._open_sheet, self._last
        if not (sheet and last and last.is_sought and _may_go_on_by_itself(sheet, setup)):
            return None
        return LeftOff(sheet.game, last.file.age, self.camera_is_a_file)

    def recall(self, path: Path, *, by_itself: bool) -> None:
        """Takes the last game of an earlier run."""
        self._last = _Last(SavedRecord(path), is_of_this_run=False)
        self._last.is_sought = self._last.hands_on_score = by_itself

    def rescore(self, sheet: Scoresheet) -> None:
        """Brings the score before a game into line with the file of the game before."""
        if not sheet.follows or sheet.follows == sheet.saved_as:
            return
        if sheet.saved_as and FOLLOWS not in sheet.record.details:
            sheet.add_details({FOLLOWS: records.as_seen_from(sheet.saved_as.parent, sheet.follows)})
        file, last_basis = self._predecessors.get(sheet) or (SavedRecord(sheet.follows), None)
        basis = (earlier := file.sheet), dict(sheet.record.players)
        self._predecessors[sheet] = file, basis
        if earlier and basis != last_basis:
            carry_score(earlier, sheet)
            _hand_on_score(sheet)

    def follow(self, sheet: Scoresheet | None) -> None:
        """Takes the game on the table. With none, the next will have its score from the last."""
        if not sheet and (earlier := self._to_score_from):
            self._commentator.carry_score_from(earlier)
        if not sheet or not (path := sheet.saved_as):
            return
        is_new = sheet is not self._under_way
        if is_new and (sheet.game.outcome or not records.is_abandoned(sheet.record)):
            self._under_way = sheet
            if self._last:
                self._last.is_offered = False
        if path != self._remembered and self._may_displace_the_last(sheet):
            self._remembered = path
            self._remember(last_game=str(path.resolve()))

    def leave(self, sheet: Scoresheet | None) -> None:
        """A game leaves the table. One that was hardly begun does not hide an unfinished one."""
        if sheet:
            _hand_on_score(sheet)
        if sheet and sheet.saved_as and self._may_displace_the_last(sheet):
            self._last = _Last(SavedRecord(sheet.saved_as))

    def stop_looking(self) -> None:
        if self._last:
            self._last.is_sought = False

    def begin_afresh(self, *, keeps_score: bool) -> None:
        self.stop_looking()
        self._commentator.begin_afresh()
        if not keeps_score:
            self._commentator.forget_scores()
            self._remembered = None
            self._remember(last_game=None)
            if self._last:
                self._last.hands_on_score = False

    def go_on_with(self, sheet: Scoresheet, path: Path) -> None:
        """A game is resumed, so the last is the one before that."""
        sheet.follows = earlier = records.beside_record(path, sheet.record.details.get(FOLLOWS))
        self._last = None
        if earlier:
            self._last = _Last(SavedRecord(earlier), is_offered=False, hands_on_score=False)

    def go_on_after(self, path: Path) -> None:
        self._last = _Last(SavedRecord(path), is_offered=False)

    @property
    def _open_sheet(self) -> Scoresheet | None:
        return self._last.file.sheet if self._last and self._last.is_offered else None

    @property
    def _to_score_from(self) -> Scoresheet | None:
        if not ((last := self._last) and last.hands_on_score and (sheet := last.file.sheet)):
            return None
        longest = MATCH_SECONDS if sheet.record.rules.best_of > 1 else ABANDONED_SECONDS
        return sheet if last.is_of_this_run or last.file.age < longest else None

    def _may_displace_the_last(self, sheet: Scoresheet) -> bool:
        if sheet is self._under_way or not self.on_offer:
            return True
        return self.goes_on and sheet.follows == self.last_path


def _hand_on_score(sheet: Scoresheet) -> None:
    """Only a game that was resumed can have others after it."""
    if sheet.was_resumed:
        with suppress(InputError):
            archive.hand_on_score(sheet)


def _may_go_on_by_itself(sheet: Scoresheet, setup: Setup) -> bool:
    record = sheet.record
    names = {name for name in record.players.values() if name}
    are_others = names and any(setup.names) and names != set(setup.names)
    is_wanted = setup.game in {None, record.game} and not are_others
    return is_wanted and not record.exact and not sheet.game.outcome
