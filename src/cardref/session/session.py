"""The one loop, from scenes to events: it looks for a game, follows it, then looks for the next."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import inf
from statistics import mode

from cardref.calibration.movement import Steadier
from cardref.catalogue import tr
from cardref.console import NobodyReadsError, OutputError
from cardref.events import Advice, AnyEvent
from cardref.games import GAMES
from cardref.games.umpire import Phase, Umpire
from cardref.referee import Game, HouseRules, Record
from cardref.referee.actions import Pause
from cardref.referee.events import Dealt, GameOver, RoundOver, Seen, TableEvent
from cardref.referee.rules import GameName
from cardref.referee.scoresheet import Scoresheet
from cardref.session.candidates import Candidates, Tentative
from cardref.session.commentary import Commentator
from cardref.session.dealing import HIDDEN_SECONDS
from cardref.session.finding import PLAIN_FIT, USUAL, find_layouts
from cardref.session.resuming import Awaited, LeftOff
from cardref.session.setup import Setup, clockwise, names_by_seat
from cardref.session.succession import (
    GameIdentity,
    is_another_table,
    is_evident,
    is_laid_since,
    is_next_round,
)
from cardref.session.tutor import Tutor
from cardref.tracking.breaks import GAP_SECONDS, FrameRate
from cardref.tracking.decisions import Decision
from cardref.tracking.hands import BLINK, HandTracks
from cardref.tracking.layout import Layout
from cardref.tracking.touches import Touches
from cardref.tracking.track import CardTrack
from cardref.tracking.tracker import CardTracker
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


class Session:
    def __init__(self, setup: Setup | None = None, start: float = 0) -> None:
        self.setup, self.commentator = setup or Setup(), Commentator()
        self.tutor = Tutor()
        self.lock = threading.RLock()
        """For a live game, which the page's threads act on too."""
        self.trace: Callable[[Decision, Touches], None] | None = None
        """Is given each step that is told, and the hands' touches."""
        self._tracker, self._frame_rate = CardTracker(start), FrameRate()
        self.left_off: LeftOff | None = None
        """A game whose table is looked for, besides any other."""
        self._shows_left_off = False
        self._dealt_over: Game | None = None
        """One that was left off, and has been followed by a fresh deal of its kind."""
        self._candidates: Candidates | None = None
        self._tentative: Tentative | None = None
        self._awaited: Awaited | None = None
        self._identity = GameIdentity()
        self._failed_at = self._apologised_at = -inf
        self._now, self._searched_at, self._given_up_at = start, -inf, -inf
        self._paused_at: float | None = None
        self._results_in_pause: list[AnyEvent] = []
        self._searched: tuple[list[CardTrack], list[Layout] | Advice] = [], Advice.NO_CARDS
        self._found: tuple[Layout, float] | None = None
        self._found_last = -inf
        self._next_advice_at = start + ADVICE_SECONDS
        self._advised: set[Advice] = set()
        self._problems: deque[Advice] = deque(maxlen=45)

    @property
    def camera(self) -> Steadier:
        return self._tracker.camera

    @property
    def hands(self) -> HandTracks:
        return self._tracker.hands

    @property
    def awaited(self) -> Scoresheet | None:
        return self._awaited.sheet if self._awaited else None

    @property
    def has_found_left_off(self) -> bool:
        """No other game is begun meanwhile."""
        return self.left_off is not None and self._shows_left_off

    @property
    def umpire(self) -> Umpire | None:
        return self._candidates.leader if self._candidates else None

    @property
    def sheet(self) -> Scoresheet | None:
        return self.umpire.sheet if self.umpire else None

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
            return self._named_game
        is_known = self._named_game or self._identity.holds_for(self.umpire)
        return self.umpire.sheet.record.game if is_known else None

    @property
    def problem(self) -> Advice:
        """What has mostly been wrong with the table lately."""
        return mode(self._problems or [Advice.NOT_A_DEAL])

    @property
    def why_no_game(self) -> str:
        if Advice.FEW_FRAMES in self._advised:
            return Advice.FEW_FRAMES.words
        return tr("video.nobody_played") if self.sheet else self.problem.words

    def follow(self, scenes: Iterable[Scene]) -> Iterator[tuple[Scene, list[AnyEvent]]]:
        """Each scene with its events, whether it comes from a camera or from a recording."""
        for scene in scenes:
            yield scene, self.update(scene)

    def update(self, scene: Scene) -> list[AnyEvent]:
        events: list[AnyEvent] = []
        with self.surviving_faults():
            last, found = self.sheet, self._update(scene)
            if self.sheet and self.sheet is not last:  # nobody has heard how its table lies
                moves = [each for each in found if not isinstance(each, Dealt | Seen)]
                deal, seen = self.sheet.retold(moves, scene.t)
                found = [*deal, *moves, *seen]
            events = self._in_a_pause(found) if self.is_paused else self.commented(found)
            events = events if self.is_paused else self._taught(scene, events)
        if self._failed_at > self._apologised_at + APOLOGY_SECONDS:
            self._apologised_at = self._failed_at
            events.append(Advice.LOST_TRACK)
        return events

    def commented(self, events: Sequence[AnyEvent]) -> list[AnyEvent]:
        return self.commentator.comment(events, self.umpire, self._now)

    def _taught(self, scene: Scene, events: list[AnyEvent]) -> list[AnyEvent]:
        if self.tutor.guided_deal:
            self._next_advice_at = scene.t + ADVICE_SECONDS
            return events + self.tutor.watch_the_deal(scene, self._tracker.tops(HIDDEN_SECONDS))
        for sheet in self.open_sheets:
            sheet.learners = self.tutor.learners_in(sheet.record, self.setup.learners)
        return self.tutor.coached(events, self.umpire, scene.t) if self.umpire else events

    def _in_a_pause(self, events: Sequence[AnyEvent]) -> list[AnyEvent]:
        """Moves are told, a result waits, and the rest is dropped."""
        self._results_in_pause += [e for e in events if isinstance(e, RoundOver | GameOver)]
        return [e for e in events if isinstance(e, TableEvent) and e not in self._results_in_pause]

    @contextmanager
    def surviving_faults(self) -> Iterator[None]:
        """A fault of cardref's own in the block is logged, and the table is found again."""
        try:
            yield
        except (NobodyReadsError, OutputError):
            raise
        except Exception:
            logging.getLogger(__name__).exception("A fault in following the game")
            with self.lock:
                self._find_the_table_again()

    def _find_the_table_again(self) -> None:
        """The game goes on there, unless nothing has been seen of it since it last failed."""
        sheet, self._awaited = self.sheet or self.awaited, None
        has_failed_again = sheet and sheet.is_resuming and self._failed_at > -inf
        self._failed_at, self._tracker = self._now, CardTracker(self._now)
        self._look_afresh()
        if sheet and sheet.record.actions:
            sheet.rewrite(list(sheet.record.actions))  # it may have stopped in mid-move
            if not sheet.game.outcome and not has_failed_again:
                sheet.is_resuming, self._awaited = True, Awaited(sheet, self._now + SURE_SECONDS)

    def _update(self, scene: Scene) -> list[AnyEvent]:
        if scene.t - self._now > GAP_SECONDS and not self.is_paused:
            self._note_pause(self._now, scene.t)
        self._now = scene.t
        opened = self._tracker.update(scene)
        events = self._follow(self._candidates, opened, scene) if self._candidates else []
        events += self._try(self._tentative, opened) if self._tentative else []
        if self._frame_rate.is_too_low(scene.t):
            events += self._advise(Advice.FEW_FRAMES)
        if scene.is_blurred:
            events += self._advise(Advice.BLURRED)
        if scene.mirrored:
            events += self._advise(Advice.MIRRORED)
        if scene.t - self._searched_at >= self._search_interval() and not self.tutor.guided_deal:
            self._searched_at = scene.t
            events += self._search(scene)
        if self.umpire:
            self._identity.note(self.umpire)
        return events

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    def pause(self) -> None:
        """The table is still followed, so that the counts stay right, but nothing is judged."""
        if self._paused_at is None:
            self._paused_at = self._now

    def play_on(self) -> list[AnyEvent]:
        """Returns the results that came in the pause, and still stand."""
        since, self._paused_at = self._paused_at, None
        if since is not None:
            self._note_pause(since, self._now)
        results, self._results_in_pause = self._results_in_pause, []
        return [result for result in results if self.sheet and result in self.sheet.ends]

    @property
    def open_sheets(self) -> list[Scoresheet]:
        """The games that are followed, or waited for, and have no result."""
        on_trial = self._tentative.candidates if self._tentative else None
        rivals = filter(None, (self._candidates, on_trial))
        followed = [umpire.sheet for candidates in rivals for umpire in candidates.umpires]
        sheets = dict.fromkeys(filter(None, (*followed, self.awaited)))
        return [sheet for sheet in sheets if not sheet.game.outcome]

    def rename(self, names: tuple[str, ...]) -> None:
        """For the next game, and for this one unless it is finished."""
        self.setup = replace(self.setup, names=names)
        for sheet in self.open_sheets:
            if len(names) == len(sheet.game.seats):
                sheet.rename(names_by_seat(names, sheet.game.seats), self.setup.rules)

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        """For the next game. One that has begun keeps the rules that it was dealt by."""
        self.setup = replace(self.setup, rules=changed(self.setup.rules))
        if self.tutor.tutorial and self.tutor.guided_deal:
            self.tutor.begin(self.tutor.tutorial.game, self.setup.rules)
        if self.sheet and not self.sheet.record.actions:
            self._look_afresh()
        for sheet in self.open_sheets:
            game = GAMES[sheet.record.game]
            sheet.adopt(game.rules_for(changed(sheet.record.rules), len(sheet.game.seats)))

    def look_for(self, game: GameName | None) -> None:
        """None tells it from the table. A game that has begun goes on."""
        self.setup = replace(self.setup, game=game)
        self._tentative = None
        if not (self.sheet and self.sheet.record.actions):
            self._look_afresh()

    def await_a_deal(self) -> None:
        """Gives up the game, and does not join it again from the cards that are left."""
        self._awaited, self._given_up_at, self.tutor.tutorial = None, self._now, None
        self._look_afresh()

    def begin_again(self, record: Record) -> None:
        """Gives up whatever is being followed, and takes on a record's players and rules."""
        names = clockwise(record)
        rules = record.rules.renamed({seat: name for seat, name in record.players.items() if name})
        self.setup = replace(self.setup, rules=rules, names=names if all(names) else ())
        self._awaited, self._given_up_at, self.tutor.tutorial = None, -inf, None
        self._look_afresh()

    def resume(self, record: Record) -> Scoresheet:
        """Looks for the table of an unfinished game."""
        sheet = Scoresheet.resumed(record, self._now)
        sure_until = self._now + SURE_SECONDS if self.has_found_left_off else -inf
        self.begin_again(record)
        self._awaited = Awaited(sheet, sure_until, is_asked_for=sure_until < self._now)
        return sheet

    def _look_afresh(self) -> None:
        self._candidates, self._found, self._searched = None, None, ([], Advice.NO_CARDS)
        self._shows_left_off, self._tentative = False, None

    def _note_pause(self, start: float, end: float) -> None:
        sheet = self.sheet
        if not sheet or not sheet.record.actions or end <= start:
            return
        if not sheet.game.outcome or sheet.game.outcome.t > start:
            sheet.apply(Pause(round(start, 2), round(end - start, 2)))

    @property
    def _blind_for(self) -> float:
        return self._now - self._tracker.saw_cards_at

    def _follow(
        self, candidates: Candidates, opened: Sequence[CardTrack], scene: Scene
    ) -> list[AnyEvent]:
        if self.is_paused:
            candidates.stand_by(self._now)
        events = candidates.update(opened, self._now)
        umpire = candidates.leader
        if self.trace:
            for decision in umpire.found:
                self.trace(decision, umpire.moves.touches)
        if umpire.is_under_way or umpire.phase is Phase.OVER:
            self._awaited = None
        if umpire.phase is Phase.PLAYING:
            self._next_advice_at = self._now + SHUFFLE_SECONDS
        if (cause := self._tracker.breaks.cause) and umpire.phase is Phase.PLAYING:
            events = [*self._advise(cause), *events]
        if scene.is_frozen():
            events += self._advise(Advice.FROZEN)
        elif self._blind_for >= BLIND_SECONDS and umpire.phase is Phase.PLAYING:
            events += [] if Advice.FROZEN in self._advised else self._advise(Advice.LOST_SIGHT)
        elif not (self._blind_for or scene.is_blurred) and self._advised & BLINDNESS:
            self._advised -= BLINDNESS
            events.append(Advice.BACK)
        return events

    def _try(self, tentative: Tentative, opened: Sequence[CardTrack]) -> list[AnyEvent]:
        """Nothing is said of a game on trial, until its play has shown it."""
        if self.is_paused:
            tentative.candidates.stand_by(self._now)
        if not tentative.is_passed(opened, self._now):
            return []
        return [*self._take_up(tentative.candidates, is_first=True), *tentative.withheld]

    def _search_interval(self) -> float:
        umpire = self.umpire
        if not umpire:
            tops = self._tracker.tops(RECENT_SECONDS)
            is_news = any(top.let_go and self._now - top.lain_since < NEWS_SECONDS for top in tops)
            return 0 if is_news else SEARCH_SECONDS
        if umpire.phase is not Phase.PLAYING or not self.has_table:
            return SEARCH_SECONDS
        if not umpire.is_under_way:
            return CHECK_SECONDS
        return REVIEW_SECONDS if GAMES[umpire.layout.game].deal_tells_piles else inf

    def _search(self, scene: Scene) -> list[AnyEvent]:
        tops = self._tracker.tops(RECENT_SECONDS)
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
                return self._begin(self.tutor.as_dealt(found), tops)
            elif not self._tentative or self._is_new(found[0], self._tentative.candidates.leader):
                self._tentative = Tentative([self._umpire_for(each, tops) for each in found])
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
            return awaited.sheet.record.game
        return self._named_game

    @property
    def _named_game(self) -> GameName | None:
        return self.tutor.tutorial.game if self.tutor.tutorial else self.setup.game

    def _is_left_off_among(self, scene: Scene, tops: list[CardTrack]) -> bool:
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
        return self._tracker.breaks.at < self._now and is_evident(layout, self.umpire)

    def _is_new(self, found: Layout, umpire: Umpire | None) -> bool:
        """Whether a table that was found is other than the one that an umpire follows."""
        if not umpire:
            return found.is_fresh or is_laid_since(found, self._given_up_at)
        return not (umpire.is_under_way and self.has_table) and is_another_table(found, umpire)

    def _admit_rival(self, layout: Layout, tops: list[CardTrack]) -> None:
        """Where only the deal tells one pile from another, it may have been misunderstood.

        It may even have been the first cards of another game's deal.
        """
        candidates, umpire = self._candidates, self.umpire
        if not candidates or not umpire or umpire.phase is Phase.OVER or umpire.sheet.was_resumed:
            return
        followed = umpire.layout
        is_settled = all(self._now - face.lain_since >= ACCOUNTED_SECONDS for face in layout.faces)
        is_plainer_deal = layout.is_fresh and layout.score > followed.score
        is_rival = is_settled if layout.game == followed.game else is_plainer_deal
        if is_rival and GAMES[followed.game].deal_tells_piles and candidates.lacks(layout):
            candidates.admit(self._umpire_for(layout, tops))

    def _begin(self, layouts: list[Layout], tops: list[CardTrack]) -> list[AnyEvent]:
        last, best = self.umpire, layouts[0]
        goes_on = last is not None and is_next_round(best, last)
        if self._awaited and (layout := self._awaited.table_among(layouts, self._now)):
            candidates = Candidates([self._umpire_for(layout, tops, self._awaited.sheet)])
        elif last and goes_on:
            candidates = Candidates([self._umpire_for(best, tops, last.sheet)])
        else:
            candidates = Candidates([self._umpire_for(each, tops) for each in layouts])
            if self.left_off and best.is_fresh and best.game == self.left_off.game.name:
                self._dealt_over = self.left_off.game
        if not last or last.phase is Phase.OVER:
            self._tracker.forget_the_past()
        is_first = not last or (last.phase is Phase.OVER and not goes_on)
        return self._take_up(candidates, is_first=is_first)

    def _take_up(self, candidates: Candidates, *, is_first: bool) -> list[AnyEvent]:
        self._candidates, self._tentative, self._found = candidates, None, None
        self._advised &= {Advice.MIRRORED, Advice.FEW_FRAMES, *BLINDNESS}
        if is_first and self._awaited and self.sheet is not self.awaited:
            return [Advice.OTHER_TABLE]
        return [Advice.READY] if is_first else []

    def _umpire_for(
        self, layout: Layout, tops: list[CardTrack], sheet: Scoresheet | None = None
    ) -> Umpire:
        """With no `sheet`, it begins a new game."""
        game, used = GAMES[layout.game], set(layout.roles[0].values())
        if not sheet:
            players = names_by_seat(self.setup.names, layout.seats)
            rules = game.rules_for(self.setup.rules, len(players)).seated(players)
            sheet = Scoresheet(Record(layout.game, players, rules, exact=False))
        strays = [top for top in tops if top.reading and top not in used]
        return game.umpire(sheet, layout, self._tracker, strays, self._now)

    def _advise(self, advice: Advice) -> list[AnyEvent]:
        is_new = advice not in self._advised
        self._advised.add(advice)
        return [advice] if is_new else []
