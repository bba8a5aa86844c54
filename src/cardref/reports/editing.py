"""The changes that the players can make to a saved game. One that makes no sense is refused."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NoReturn

from cardref.catalogue import tr
from cardref.errors import RefusalError
from cardref.events import clock
from cardref.games import auditor_of, flaws_in
from cardref.games.auditing import Fault, Flaw, source_of
from cardref.referee import Card, Place, Role, Seat, corrections
from cardref.referee.actions import Action, Move, Out, Result, TurnUp, Wait
from cardref.referee.events import Breach, Play, Race
from cardref.referee.racing import RACE_SECONDS, TIME_TO_PLAY
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.trails import onward_trail, trail
from cardref.reports.story import Moment, Story
from cardref.voice.script import Script, card_text

IMPOSSIBLE = (Fault.TWIN, Fault.MISMATCH)
USUAL_GAP = 1.0
"""Seconds from one move to another that is added after it, at most."""


class Editor:
    """Makes one change. If that raises RefusalError, the scoresheet must not be saved.

    A moment is the index of an action in the record.
    """

    def __init__(self, sheet: Scoresheet) -> None:
        self._sheet, self.record = sheet, sheet.record
        self._before = Story.as_written(replace(sheet.record, actions=list(sheet.record.actions)))
        self._name = Script(dict(sheet.record.players)).name

    def rename_card(self, moment: int, place: Place, card: Card) -> None:
        """The one on top of a place, in every action that moved it."""
        wrong = self._before.moments[moment].top(place)
        actions = [_with_its_source(each) for each in self._before.moments]
        earlier = list(trail(actions[: moment + 1], place, wrong)) if wrong else []
        if not wrong or not earlier:
            _refuse("edit.no_card")
        if wrong == card:
            _refuse("edit.no_change")
        mentions = [*earlier, *onward_trail(actions, moment, place, wrong)]
        corrections.rename_mentions(self._sheet, mentions, card)
        self._check()

    def give_move(self, moment: int, seat: Seat) -> None:
        """To another player, with its foul, and with its card's return if it went back."""
        is_a_foul = self._before.moments[moment].first(Breach) is not None
        move = replace(self._move(moment), upheld=is_a_foul)
        if move.seat is seat:
            _refuse("edit.no_change")
        struck = self._with_its_turning(moment)
        if move.source and move.source.role is Role.STOCK:
            ways: Iterable[Sequence[Action]] = [[replace(move, seat=seat, source=_stock(seat))]]
        elif move.source and move.source in self._before.moments[min(struck) - 1].piles:
            _refuse(
                "edit.not_theirs",
                card=card_text(move.card),
                name=self._name(move.source.seat or seat),
            )
        else:
            ways = self._ways(min(struck) - 1, replace(move, seat=seat, sure=True, whose=None))
        way = self._likeliest(ways, struck, moment, seat)
        added = {moment: way}
        if back := self._before.returns.get(moment):
            struck.add(back)
            added[back] = [replace(self._move(back), seat=seat, target=source_of(way))]
        corrections.replace_actions(self._sheet, struck, added)
        self._check()

    def add_move(
        self, after: int, seat: Seat, card: Card, target: Place, *, is_a_flip: bool
    ) -> None:
        """It is a foul if it breaks a rule."""
        if any(isinstance(each.action, Out | Result) for each in self._deal_until(after)):
            _refuse("edit.is_over")
        move = Move(
            self._time_after(after), seat, card, None, target, upheld=True, within=RACE_SECONDS
        )
        ways = [[replace(move, source=_stock(seat))]] if is_a_flip else self._ways(after, move)
        corrections.replace_actions(
            self._sheet, (), {after: self._likeliest(ways, set(), after, seat)}
        )
        self._check()

    def strike(self, moment: int) -> None:
        """A move, with its card's return if it went back."""
        if not isinstance(self.record.actions[moment], Move | TurnUp | Wait):
            _refuse("edit.no_move")
        back = {self._before.returns[moment]} if moment in self._before.returns else set()
        corrections.replace_actions(self._sheet, self._with_its_turning(moment) | back, {})
        self._check()

    def confirm(self, moment: int) -> None:
        """That an action was as the record has it."""
        if self.record.actions[moment].upheld:
            _refuse("edit.no_change")
        corrections.confirm(self._sheet, moment)

    def call_foul(self, moment: int) -> None:
        """For whatever rule its cards show that it broke."""
        self.confirm(moment)
        self._need_a_new_foul("edit.no_foul")

    def call_two_hands(self, moment: int) -> None:
        move = replace(self._move(moment), two_hands=True, sure=True, upheld=True, overruled=False)
        corrections.replace_actions(self._sheet, [moment], {moment: [move]})
        self._need_a_new_foul("edit.no_foul")

    def call_missed_play(self, after: int, seat: Seat) -> None:
        extra = dict(self.record.rules.seated(self.record.players).extra_time).get(seat)
        wait = Wait(self.record.actions[after].t, seat, extra and extra + TIME_TO_PLAY, upheld=True)
        corrections.replace_actions(self._sheet, (), {after: [wait]})
        self._need_a_new_foul("edit.no_play", name=self._name(seat))

    def overrule(self, moment: int) -> None:
        if self.record.actions[moment].overruled:
            _refuse("edit.no_change")
        corrections.rule_on(self._sheet, moment, upheld=False)

    def turn_race_round(self, moment: int) -> None:
        """The card that came second is put first. Whichever went back still does."""
        late, race = self._move(moment), self._before.moments[moment].first(Race)
        plays = ((n, self._before.moments[n].first(Play)) for n in reversed(range(moment)))
        first = next(
            (
                n
                for n, e in plays
                if race and e and (e.seat, e.target) == (race.winner, late.target)
            ),
            None,
        )
        if first is None:
            _refuse("edit.no_race")
        between = self.record.actions[first + 1 : moment]
        moved = [
            first + 1 + n for n, each in enumerate(between) if _follows(each, self._move(first))
        ]
        later = [replace(self.record.actions[n], t=late.t) for n in (first, *moved)]
        corrections.replace_actions(self._sheet, [first, *moved], {moment: later})
        self._check()

    def give_round(self, moment: int, seat: Seat) -> None:
        out = self.record.actions[moment]
        if not isinstance(out, Out):
            _refuse("edit.no_round")
        if out.seat is seat:
            _refuse("edit.no_change")
        corrections.give_to(self._sheet, moment, seat)

    def give_result(self, winner: Seat | None) -> None:
        if (outcome := self._sheet.game.outcome) and outcome.seat is winner:
            _refuse("edit.no_change")
        corrections.give_result(self._sheet, winner)

    def rename_players(self, names: Mapping[Seat, str]) -> None:
        if names == self.record.players:
            _refuse("edit.no_change")
        corrections.rename_players(self._sheet, names)

    def change_rule(self, name: str, value: object) -> None:
        rules = self.record.rules
        changed = set(rules.with_settings({name: value}).settings()) - set(rules.settings())
        if len(changed) != 1:
            _refuse("edit.no_change")
        corrections.adopt(self._sheet, *changed)

    def take_back(self, number: int) -> None:
        """The last change can always be, and so in turn can all."""
        standing = [change.number for change in corrections.changes_in(self.record)]
        if number not in standing:
            _refuse("edit.no_such_change")
        corrections.take_back(self._sheet, number)
        if number != standing[-1]:
            self._check()

    def _move(self, moment: int) -> Move:
        move = self.record.actions[moment]
        return move if isinstance(move, Move) else _refuse("edit.no_move")

    def _with_its_turning(self, moment: int) -> set[int]:
        """Hindsight infers a card's turning up along with its play."""
        action, earlier = self.record.actions[moment], self.record.actions[moment - 1]
        is_its = (
            isinstance(earlier, TurnUp) and isinstance(action, Move) and earlier.card == action.card
        )
        return {moment - 1, moment} if is_its and earlier.inferred else {moment}

    def _deal_until(self, moment: int) -> Sequence[Moment]:
        deal = next(each for each in self._before.deals if moment in each)
        return self._before.moments[deal.start : moment + 1]

    def _time_after(self, moment: int) -> float:
        t, *later = (action.t for action in self.record.actions[moment : moment + 2])
        return round(t + min([USUAL_GAP, *(max(each - t, 0) / 2 for each in later)]), 2)

    def _ways(self, after: int, move: Move) -> list[Sequence[Action]]:
        tops = {place: pile[-1] for place, pile in self._before.moments[after].piles.items()}
        ways = auditor_of(self.record.new_game()).ways(move, tops)
        return [[replace(each, inferred=False) for each in way] for way in ways]

    def _likeliest(
        self, ways: Iterable[Sequence[Action]], struck: set[int], after: int, seat: Seat
    ) -> Sequence[Action]:
        actions = self.record.actions
        earlier = [each for n, each in enumerate(actions[: after + 1]) if n not in struck]
        trials = [(len(self._flaws([*earlier, *way, *actions[after + 1 :]])), way) for way in ways]
        if not trials:
            _refuse("edit.not_held", name=self._name(seat))
        return min(trials, key=lambda trial: trial[0])[1]

    def _flaws(self, actions: Iterable[Action]) -> list[Flaw]:
        return flaws_in(self.record.new_game(), actions)

    def _check(self) -> None:
        """Refuses a change that makes more of the game impossible than was so before."""
        before, after = self._flaws(self._before.record.actions), self._flaws(self.record.actions)
        for fault in IMPOSSIBLE:
            old, new = (
                Counter(e.action.t for e in flaws if e.fault is fault) for flaws in (before, after)
            )
            if new.total() > old.total():
                _refuse(f"edit.{fault}", time=clock(min(new - old)))

    def _need_a_new_foul(self, refusal: str, **fields: object) -> None:
        if len(self._sheet.breaches) <= len(self._before.all(Breach)):
            _refuse(refusal, **fields)


def _with_its_source(moment: Moment) -> Action:
    """A typed move need not say where its card lay."""
    action = moment.action
    if not isinstance(action, Move) or action.source:
        return action
    sources = (getattr(event, "source", None) for event in moment.events)
    return replace(action, source=next(filter(None, sources), None))


def _follows(action: Action, move: Move) -> bool:
    """Whether it needs the pile that a card has left."""
    place = action.target if isinstance(action, Move) else getattr(action, "place", None)
    return move.source is not None and place == move.source


def _stock(seat: Seat) -> Place:
    return Place(Role.STOCK, 0, seat)


def _refuse(key: str, **fields: object) -> NoReturn:
    raise RefusalError(tr(key, **fields))
