"""The games that follow one another at a table: the last one, and the score that it hands on.

Once a game has left the table, anybody may change its file, so only that is believed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from cardref.analysis import archive
from cardref.messages.errors import InputError
from cardref.referee.record import FOLLOWS
from cardref.session.host import Host
from cardref.session.resuming import ABANDONED_SECONDS, LeftOff
from cardref.session.scores import carry_score
from cardref.session.session import Setup
from cardref.storage.records import (
    SavedRecord,
    as_seen_from,
    beside_record,
    can_go_on,
    is_abandoned,
)
from cardref.umpire.match import Match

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
    is_of_this_sitting: bool = True


class Series:
    def __init__(self, host: Host, remember: Callable[..., None]) -> None:
        self._host, self._remember = host, remember
        self._last: _Last | None = None
        self.camera_is_a_file = False
        self._remembered: Path | None = None
        self._under_way: Match | None = None
        self._predecessors = WeakKeyDictionary[Match, tuple[SavedRecord, object]]()
        """For each game, the file of the one before, and what its score was last set from."""

    @property
    def last_path(self) -> Path | None:
        return self._last.file.path if self._last else None

    @property
    def last_match(self) -> Match | None:
        return self._last.file.match if self._last else None

    @property
    def on_offer(self) -> Path | None:
        """The game, or the match, that the players may carry on with."""
        match = self._open_match
        return match.saved_as if match and can_go_on(match) else None

    @property
    def goes_on(self) -> bool:
        """Whether the next deal carries on the last game's match, with nothing pressed."""
        return bool((match := self._to_score_from) and match.game.outcome)

    @property
    def just_won(self) -> Match | None:
        match, last = self._open_match, self._last
        is_news = last and last.is_of_this_sitting and last.is_sought
        return match if is_news and match and match.game.outcome else None

    def left_off(self, setup: Setup) -> LeftOff | None:
        """The game to look for on the table, if these may be its players."""
        match, last = self._open_match, self._last
        if not (match and last and last.is_sought and _may_go_on_by_itself(match, setup)):
            return None
        return LeftOff(match.game, last.file.age, self.camera_is_a_file)

    def recall(self, path: Path, *, by_itself: bool) -> None:
        """Takes the last game of an earlier sitting."""
        self._last = _Last(
            SavedRecord(path),
            is_sought=by_itself,
            hands_on_score=by_itself,
            is_of_this_sitting=False,
        )

    def rescore(self, match: Match) -> None:
        """Brings the score before a game into line with the file of the game before."""
        if not match.follows or match.follows == match.saved_as:
            return
        if match.saved_as and FOLLOWS not in match.record.details:
            match.add_details({FOLLOWS: as_seen_from(match.saved_as.parent, match.follows)})
        file, last_basis = self._predecessors.get(match) or (SavedRecord(match.follows), None)
        basis = (earlier := file.match), dict(match.record.players)
        self._predecessors[match] = file, basis
        if earlier and basis != last_basis:
            carry_score(earlier, match)
            _hand_on_score(match)

    def follow(self, match: Match | None) -> None:
        """Takes the game on the table. With none, the next will have its score from the last."""
        if not match and (earlier := self._to_score_from):
            self._host.carry_score_from(earlier)
        if not match or not (path := match.saved_as):
            return
        if match is not self._under_way and (match.game.outcome or not is_abandoned(match.record)):
            self._under_way = match
            if self._last:
                self._last.is_offered = False
        if path != self._remembered and self._may_displace_the_last(match):
            self._remembered = path
            self._remember(last_game=str(path.resolve()))

    def leave(self, match: Match | None) -> None:
        """A game leaves the table. One that was hardly begun does not hide an unfinished one."""
        if match:
            _hand_on_score(match)
        if match and match.saved_as and self._may_displace_the_last(match):
            self._last = _Last(SavedRecord(match.saved_as))

    def stop_looking(self) -> None:
        if self._last:
            self._last.is_sought = False

    def begin_afresh(self, *, keeps_score: bool) -> None:
        self.stop_looking()
        self._host.begin_afresh()
        if not keeps_score:
            self._host.forget_scores()
            self._remembered = None
            self._remember(last_game=None)
            if self._last:
                self._last.hands_on_score = False

    def go_on_with(self, match: Match, path: Path) -> None:
        """A game is resumed, so the last is the one before that."""
        match.follows = earlier = beside_record(path, match.record.details.get(FOLLOWS))
        self._last = None
        if earlier:
            self._last = _Last(SavedRecord(earlier), is_offered=False, hands_on_score=False)

    def go_on_after(self, path: Path) -> None:
        self._last = _Last(SavedRecord(path), is_offered=False)

    @property
    def _open_match(self) -> Match | None:
        return self._last.file.match if self._last and self._last.is_offered else None

    @property
    def _to_score_from(self) -> Match | None:
        if not ((last := self._last) and last.hands_on_score and (match := last.file.match)):
            return None
        longest = MATCH_SECONDS if match.record.rules.best_of > 1 else ABANDONED_SECONDS
        return match if last.is_of_this_sitting or last.file.age < longest else None

    def _may_displace_the_last(self, match: Match) -> bool:
        if match is self._under_way or not self.on_offer:
            return True
        return self.goes_on and match.follows == self.last_path


def _hand_on_score(match: Match) -> None:
    """Only a game that was resumed can have others after it."""
    if match.was_resumed:
        with suppress(InputError):
            archive.hand_on_score(match)


def _may_go_on_by_itself(match: Match, setup: Setup) -> bool:
    record = match.record
    names = {name for name in record.players.values() if name}
    are_others = names and any(setup.names) and names != set(setup.names)
    is_wanted = setup.game in {None, record.game} and not are_others
    return is_wanted and not record.exact and not match.game.outcome
