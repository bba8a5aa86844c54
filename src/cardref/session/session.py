"""Scenes in, reports out: looks for a game, follows it, then looks for the next."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from math import inf
from statistics import mode

from cardref.calibration.advice import Advice
from cardref.calibration.feed import FrameRate, is_frozen
from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.calibration.movement import Steadier
from cardref.games import GAMES
from cardref.messages.console import NobodyReadsError, OutputError
from cardref.referee.actions import Pause
from cardref.referee.game import Game
from cardref.referee.record import Record
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.table import Seat
from cardref.session.contest import Contest, Trial
from cardref.session.finding import PLAIN_FIT, USUAL, find_layouts
from cardref.session.proof import Proof
from cardref.session.resuming import Awaited, LeftOff
from cardref.session.succession import is_another_table, is_evident, is_laid_since, is_next_round
from cardref.tracking.breaks import GAP_SECONDS
from cardref.tracking.hands import BLINK, HandTracks
from cardref.tracking.looks import Looks
from cardref.tracking.touches import Touches
from cardref.umpire.findings import Finding
from cardref.umpire.match import Match
from cardref.umpire.notices import Report
from cardref.umpire.umpire import Phase, Umpire
from cardref.vision.sighting import Scene

STEADY_SECONDS, FEW_PILES_SECONDS, UNUSUAL_SECONDS = 0.15, 0.8, 2.0
"""For which a layout must be found before it is believed. A few piles prove less."""
SEARCH_SECONDS, CHECK_SECONDS, REVIEW_SECONDS = 0.13, 0.5, 2.0
"""Between searches for a deal: with none, once play has begun, and once it is under way."""
NEWS_SECONDS = 0.7
"""After a card is laid, in which every frame is searched: play may begin as soon as that."""
RECENT_SECONDS = 1.5
"""For which a pile that a hand hides still counts in the search."""
ACCOUNTED_SECONDS = 1.0
"""Until the leader has paid for explaining a new card, a rival would get that card for nothing."""
ADVICE_SECONDS = 6.0
SHUFFLE_SECONDS = 40.0
"""After a round, the players have this much longer before they hear advice."""
LOST_SECONDS, BLIND_SECONDS = 0.8, 2.0
"""Without sight of any card, after which the table is looked for afresh, and that is said."""
SURE_SECONDS = 10.0
"""For which a table that was known a moment ago is still that game's."""
APOLOGY_SECONDS = 60.0
"""Between two mentions of a fault."""
BLINDNESS = frozenset({Advice.LOST_SIGHT, Advice.FROZEN, Advice.BLURRED})


@dataclass(frozen=True)
class Setup:
    game: GameName | None = None
    """None to tell it from the table."""
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    """Clockwise, from the bottom or the left of the picture."""

    def renamed(self, names: tuple[str, ...]) -> "Setup":
        """A name that is only spelt anew keeps its handicap."""
        pairs = zip(self.names, names, strict=False)
        respelt = {
            old: new for old, new in pairs if new and old not in names and new not in self.names
        }
        return replace(self, names=names, rules=self.rules.renamed(respelt))


class Session:
    def __init__(self, setup: Setup | None = None, start: float = 0) -> None:
        self.setup = setup or Setup()
        self.trace: Callable[[Finding, Touches], None] | None = None
        """Is given each step that is told, and the hands' touches."""
        self._looks, self._frame_rate = Looks(start), FrameRate()
        self.left_off: LeftOff | None = None
        """A game whose table is looked for, besides any other."""
        self._shows_left_off = False
        self._dealt_over: Game | None = None
        """One that was left off, and has been followed by a fresh deal of its kind."""
        self._contest: Contest | None = None
        self._trial: Trial | None = None
        self._awaited: Awaited | None = None
        self._proof = Proof()
        self._failed_at = self._apologised_at = -inf
        self._now, self._searched_at, self._given_up_at = start, -inf, -inf
        self._paused_at: float | None = None
        self._searched: tuple[list[Look], list[Layout] | Advice] = [], Advice.NO_CARDS
        self._found: tuple[Layout, float] | None = None
        self._found_last = -inf
        self._next_advice_at = start + ADVICE_SECONDS
        self._advised: set[Advice] = set()
        self._problems: deque[Advice] = deque(maxlen=45)

    @property
    def camera(self) -> Steadier:
        return self._looks.camera

    @property
    def hands(self) -> HandTracks:
        return self._looks.hands

    @property
    def awaited(self) -> Match | None:
        return self._awaited.match if self._awaited else None

    @property
    def has_found_left_off(self) -> bool:
        """No other game is begun meanwhile."""
        return self.left_off is not None and self._shows_left_off

    @property
    def umpire(self) -> Umpire | None:
        return self._contest.leader if self._contest else None

    @property
    def match(self) -> Match | None:
        return self.umpire.match if self.umpire else None

    @property
    def has_table(self) -> bool:
        return self.umpire is not None and self._blind_for < LOST_SECONDS

    @property
    def is_watching(self) -> bool:
        """Whether a game's piles are being followed."""
        return self.umpire is not None and self.umpire.is_watching

    @property
    def known_game(self) -> GameName | None:
        """The game on the table, if it has been named, or its deal or its play has shown it."""
        if not (self.is_watching and self.umpire):
            return self.setup.game
        is_known = self.setup.game or self._proof.holds_for(self.umpire)
        return self.umpire.match.record.game if is_known else None

    @property
    def problem(self) -> Advice:
        """What has mostly been wrong with the table lately."""
        return mode(self._problems or [Advice.NOT_A_DEAL])

    @property
    def why_no_game(self) -> str:
        if Advice.FEW_FRAMES in self._advised:
            return Advice.FEW_FRAMES.value
        return "A deal was seen, but nobody played." if self.match else self.problem.value

    def update(self, scene: Scene) -> list[Report]:
        reports: list[Report] = []
        with self.surviving_faults():
            reports = self._update(scene)
        if self._failed_at > self._apologised_at + APOLOGY_SECONDS:
            self._apologised_at = self._failed_at
            reports.append(Advice.LOST_TRACK)
        return reports

    @contextmanager
    def surviving_faults(
        self, lock: AbstractContextManager[object] | None = None
    ) -> Iterator[None]:
        """A fault of cardref's own in the block is logged, and the table is found again."""
        try:
            yield
        except (NobodyReadsError, OutputError):
            raise
        except Exception:
            logging.getLogger(__name__).exception("A fault in following the game")
            with lock or nullcontext():
                self._find_the_table_again()

    def _find_the_table_again(self) -> None:
        """The game goes on there, unless nothing has been seen of it since it last failed."""
        match, self._awaited = self.match or self.awaited, None
        has_failed_again = match and match.is_resuming and self._failed_at > -inf
        self._failed_at, self._looks = self._now, Looks(self._now)
        self._look_afresh()
        if match and match.record.actions:
            match.rewrite(list(match.record.actions))  # it may have stopped in mid-move
            if not match.game.outcome and not has_failed_again:
                match.is_resuming, self._awaited = True, Awaited(match, self._now + SURE_SECONDS)

    def _update(self, scene: Scene) -> list[Report]:
        if scene.t - self._now > GAP_SECONDS and not self.is_paused:
            self._note_pause(self._now, scene.t)
        self._now = scene.t
        opened = self._looks.update(scene)
        reports = self._follow(self._contest, opened, scene) if self._contest else []
        reports += self._try(self._trial, opened) if self._trial else []
        self._frame_rate.note(scene.t)
        if self._frame_rate.is_too_low:
            reports += self._advise(Advice.FEW_FRAMES)
        if scene.is_blurred:
            reports += self._advise(Advice.BLURRED)
        if scene.mirrored:
            reports += self._advise(Advice.MIRRORED)
        if scene.t - self._searched_at >= self._search_interval():
            self._searched_at = scene.t
            reports += self._search(scene)
        if self.umpire:
            self._proof.note(self.umpire)
        return reports

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    def pause(self) -> None:
        """The table is still followed, so that the counts stay right, but nothing is judged."""
        if self._paused_at is None:
            self._paused_at = self._now

    def play_on(self) -> None:
        since, self._paused_at = self._paused_at, None
        if since is not None:
            self._note_pause(since, self._now)

    @property
    def open_matches(self) -> list[Match]:
        """The games that are followed, or waited for, and have no result."""
        contests = filter(None, (self._contest, self._trial.contest if self._trial else None))
        followed = [umpire.match for contest in contests for umpire in contest.umpires]
        matches = dict.fromkeys(filter(None, (*followed, self.awaited)))
        return [match for match in matches if not match.game.outcome]

    def rename(self, names: tuple[str, ...]) -> None:
        """For the next game, and for this one unless it is finished."""
        self.setup = self.setup.renamed(names)
        for match in self.open_matches:
            if len(names) == len(match.game.seats):
                match.rename(_seated(names, match.game.seats))

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        """For the next game. One that has begun keeps the rules that it was dealt by."""
        self.setup = replace(self.setup, rules=changed(self.setup.rules))
        if self.match and not self.match.record.actions:
            self._look_afresh()
        for match in self.open_matches:
            game = GAMES[match.record.game]
            match.adopt(game.rules_for(changed(match.record.rules), len(match.game.seats)))

    def look_for(self, game: GameName | None) -> None:
        """None tells it from the table. A game that has begun goes on."""
        self.setup = replace(self.setup, game=game)
        self._trial = None
        if not (self.match and self.match.record.actions):
            self._look_afresh()

    def await_a_deal(self) -> None:
        """Gives up the game, and does not join it again from the cards that are left."""
        self._awaited, self._given_up_at = None, self._now
        self._look_afresh()

    def begin_again(self, record: Record) -> None:
        """Gives up whatever is being followed, and takes on a record's players and rules."""
        names = tuple(record.players[seat] for seat in Seat if seat in record.players)
        self.setup = replace(self.setup, rules=record.rules, names=names if all(names) else ())
        self._awaited, self._given_up_at = None, -inf
        self._look_afresh()

    def resume(self, record: Record) -> Match:
        """Looks for the table of an unfinished game."""
        match = Match.resumed(record, self._now)
        sure_until = self._now + SURE_SECONDS if self.has_found_left_off else -inf
        self.begin_again(record)
        self._awaited = Awaited(match, sure_until, is_asked_for=sure_until < self._now)
        return match

    def _look_afresh(self) -> None:
        self._contest, self._found, self._searched = None, None, ([], Advice.NO_CARDS)
        self._shows_left_off, self._trial = False, None

    def _note_pause(self, start: float, end: float) -> None:
        match = self.match
        if not match or not match.record.actions or end <= start:
            return
        if not match.game.outcome or match.game.outcome.t > start:
            match.apply(Pause(round(start, 2), round(end - start, 2)))

    @property
    def _blind_for(self) -> float:
        return self._now - self._looks.saw_cards_at

    def _follow(self, contest: Contest, opened: Sequence[Look], scene: Scene) -> list[Report]:
        if self.is_paused:
            contest.stand_by(self._now)
        reports = contest.update(opened, self._now)
        umpire = contest.leader
        if self.trace:
            for finding in umpire.found:
                self.trace(finding, umpire.moves.touches)
        if umpire.is_under_way or umpire.phase is Phase.OVER:
            self._awaited = None
        if umpire.phase is Phase.PLAYING:
            self._next_advice_at = self._now + SHUFFLE_SECONDS
        if (cause := self._looks.breaks.cause) and umpire.phase is Phase.PLAYING:
            reports = [*self._advise(cause), *reports]
        if is_frozen(scene):
            reports += self._advise(Advice.FROZEN)
        elif self._blind_for >= BLIND_SECONDS and umpire.phase is Phase.PLAYING:
            reports += [] if Advice.FROZEN in self._advised else self._advise(Advice.LOST_SIGHT)
        elif not (self._blind_for or scene.is_blurred) and self._advised & BLINDNESS:
            self._advised -= BLINDNESS
            reports.append(Advice.BACK)
        return reports

    def _try(self, trial: Trial, opened: Sequence[Look]) -> list[Report]:
        """Nothing is said of a game on trial, until its play has shown it."""
        if self.is_paused:
            trial.contest.stand_by(self._now)
        if not trial.is_passed(opened, self._now):
            return []
        return [*self._take_up(trial.contest, is_first=True), *trial.withheld]

    def _search_interval(self) -> float:
        umpire = self.umpire
        if not umpire:
            tops = self._looks.tops(RECENT_SECONDS)
            is_news = any(top.let_go and self._now - top.lain_since < NEWS_SECONDS for top in tops)
            return 0 if is_news else SEARCH_SECONDS
        if umpire.phase is not Phase.PLAYING or not self.has_table:
            return SEARCH_SECONDS
        if not umpire.is_under_way:
            return CHECK_SECONDS
        return REVIEW_SECONDS if GAMES[umpire.layout.game].deal_tells_piles else inf

    def _search(self, scene: Scene) -> list[Report]:
        tops = self._looks.tops(RECENT_SECONDS)
        if not tops or tops != self._searched[0] or any(top.frames < 10 for top in tops):
            self._searched = tops, find_layouts(scene, tops, self.setup.rules, self._game_sought)
            self._shows_left_off = self._is_left_off_among(scene, tops)
        if self.has_found_left_off:
            return []
        found = self._searched[1]
        if isinstance(found, list):
            self._found_last = scene.t
            if not self._is_steady(found[0]):
                return []
            if not self._is_new(found[0], self.umpire):
                self._admit_rival(found[0], tops)
            elif self._is_evident(found[0]):
                return self._begin(found, tops)
            elif not self._trial or self._is_new(found[0], self._trial.contest.leader):
                self._trial = Trial(self._new_contest(found, tops))
            return []
        self._found = self._found if scene.t - self._found_last <= BLINK else None
        self._problems.append(found)
        is_over = not self.umpire or self.umpire.phase is Phase.OVER
        if scene.t < self._next_advice_at or not is_over:
            return []
        self._next_advice_at = scene.t + ADVICE_SECONDS
        return self._advise(self.problem)

    @property
    def _game_sought(self) -> GameName | None:
        awaited = self._awaited
        if awaited and (awaited.is_asked_for or awaited.is_sure(self._now)):
            return awaited.match.record.game
        return self.setup.game

    def _is_left_off_among(self, scene: Scene, tops: list[Look]) -> bool:
        if not (left_off := self.left_off):
            return False
        if left_off.game is self._dealt_over:  # only its own cards can show it now
            left_off = replace(left_off, age=inf)
        found = find_layouts(scene, tops, left_off.game.rules, left_off.game.name)
        return isinstance(found, list) and any(map(left_off.is_shown_by, found))

    def _is_steady(self, layout: Layout) -> bool:
        """A pile may be hidden for a moment, but one more must prove that it stays."""
        earlier = self._found[0] if self._found else None
        if not earlier or earlier.game != layout.game or len(layout.faces) > len(earlier.faces):
            self._found = layout, self._now
        assert self._found
        return self._now - self._found[1] >= self._seconds_to_believe(layout)

    def _seconds_to_believe(self, layout: Layout) -> float:
        if self.left_off and not (layout.is_fresh and layout.fit > PLAIN_FIT):
            return UNUSUAL_SECONDS  # hands may hide the cards by which that game is known
        if layout.fit > PLAIN_FIT:
            return STEADY_SECONDS
        return UNUSUAL_SECONDS if layout.prior < USUAL else FEW_PILES_SECONDS

    def _is_evident(self, layout: Layout) -> bool:
        if self._game_sought or (self._awaited and self._awaited.table_among([layout], self._now)):
            return True
        return self._looks.breaks.at < self._now and is_evident(layout, self.umpire)

    def _is_new(self, found: Layout, umpire: Umpire | None) -> bool:
        """Whether a table that was found is other than the one that an umpire follows."""
        if not umpire:
            return found.is_fresh or is_laid_since(found, self._given_up_at)
        return not (umpire.is_under_way and self.has_table) and is_another_table(found, umpire)

    def _admit_rival(self, layout: Layout, tops: list[Look]) -> None:
        """Where only the deal tells one pile from another, it may have been misunderstood.

        It may even have been the first cards of another game's deal.
        """
        contest = self._contest
        if not contest or contest.leader.phase is Phase.OVER or contest.leader.match.was_resumed:
            return
        followed = contest.leader.layout
        is_settled = all(self._now - face.lain_since >= ACCOUNTED_SECONDS for face in layout.faces)
        is_plainer_deal = layout.is_fresh and layout.score > followed.score
        is_rival = is_settled if layout.game == followed.game else is_plainer_deal
        if is_rival and GAMES[followed.game].deal_tells_piles and contest.lacks(layout):
            contest.admit(self._umpire_for(layout, tops, Match(self._new_record(layout))))

    def _begin(self, layouts: list[Layout], tops: list[Look]) -> list[Report]:
        last, best = self.umpire, layouts[0]
        goes_on = last is not None and is_next_round(best, last)
        if self._awaited and (layout := self._awaited.table_among(layouts, self._now)):
            contest = Contest([self._umpire_for(layout, tops, self._awaited.match)])
        elif last and goes_on:
            contest = Contest([self._umpire_for(best, tops, last.match)])
        else:
            contest = self._new_contest(layouts, tops)
            if self.left_off and best.is_fresh and best.game == self.left_off.game.name:
                self._dealt_over = self.left_off.game
        if not last or last.phase is Phase.OVER:
            self._looks.forget_the_past()
        is_first = not last or (last.phase is Phase.OVER and not goes_on)
        return self._take_up(contest, is_first=is_first)

    def _take_up(self, contest: Contest, *, is_first: bool) -> list[Report]:
        self._contest, self._trial, self._found = contest, None, None
        self._advised &= {Advice.MIRRORED, Advice.FEW_FRAMES, *BLINDNESS}
        if is_first and self._awaited and self.match is not self.awaited:
            return [Advice.OTHER_TABLE]
        return [Advice.READY] if is_first else []

    def _new_contest(self, layouts: list[Layout], tops: list[Look]) -> Contest:
        return Contest([self._umpire_for(e, tops, Match(self._new_record(e))) for e in layouts])

    def _umpire_for(self, layout: Layout, tops: list[Look], match: Match) -> Umpire:
        used = set(layout.roles[0].values())
        strays = [top for top in tops if top.reading and top not in used]
        return GAMES[layout.game].umpire(match, layout, self._looks, strays, self._now)

    def _new_record(self, layout: Layout) -> Record:
        rules = GAMES[layout.game].rules_for(self.setup.rules, len(layout.seats))
        players = _seated(self.setup.names, layout.seats)
        return Record(layout.game, players, rules.seated(players), exact=False)

    def _advise(self, advice: Advice) -> list[Report]:
        is_new = advice not in self._advised
        self._advised.add(advice)
        return [advice] if is_new else []


def _seated(names: Sequence[str], seats: Sequence[Seat]) -> dict[Seat, str]:
    """Names that are too few or too many cannot be matched to seats."""
    clockwise = [seat for seat in Seat if seat in seats]
    named = dict(zip(clockwise, names, strict=True)) if len(names) == len(seats) else {}
    return {seat: named.get(seat, "") for seat in seats}
