"""What the players change in a game: a call, a card, a count, the turn or a result.

Each change is made whole or not at all, and can be undone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from cardref.calibration.advice import Advice
from cardref.console import note
from cardref.errors import RefusalError
from cardref.formats import card_text
from cardref.games import GAMES, display_of
from cardref.live.calls import Call
from cardref.live.game import LiveGame
from cardref.match import Match
from cardref.questionnaire import in_words
from cardref.referee.actions import Action, Count, Out, Result, SetTurn
from cardref.referee.cards import Card
from cardref.referee.events import Foul, Rule
from cardref.referee.rules import HouseRules
from cardref.referee.table import Place, Seat
from cardref.storage.settings import load_settings
from cardref.umpire.notices import Report
from cardref.umpire.umpire import TO_GET_READY, Umpire

MOST_CARDS = 200


@dataclass
class _Change:
    name: str
    """As it follows "Undo"."""
    words: str = ""
    """What the players are shown."""
    originals: list[tuple[Action, Action | None]] = field(default_factory=list)
    """Each action that it wrote, and the one that this replaced."""
    length: int = 0
    """Of the record, once it was made."""
    reverse: Callable[[], object] = lambda: None
    """Undoes what it did outside the record's actions."""


class Corrections:
    def __init__(self, live: LiveGame) -> None:
        self._live = live
        self._changes: list[_Change] = []
        self._of: Match | None = None

    @property
    def undoable(self) -> str | None:
        return self._changes[-1].name if self._changes and self._of is self._live.match else None

    def toggle(self, call: Call) -> None:
        """Strikes out a call, or restores it."""
        with self._live.lock:
            self.rule_on(call, upheld=self._umpire.match.record.actions[call.action].overruled)

    def toggle_last_foul(self) -> None:
        with self._live.lock:
            if foul := self._live.sheet.last_foul:
                self.toggle(foul)

    def rule_on(self, call: Call, *, upheld: bool) -> None:
        """Upholds a call, or overrules it. Doing so twice changes nothing more."""
        live = self._live
        with live.lock:
            was_overruled = self._umpire.match.record.actions[call.action].overruled
            if upheld and not was_overruled and call.key not in live.sheet.upheld:
                live.caption(f"The call stands. {call.words}")
            (live.sheet.upheld.add if upheld else live.sheet.upheld.discard)(call.key)
            if was_overruled != upheld:
                return
            live.announcer.hush()
            words = f"{'Restored' if upheld else 'Overruled'}: {call.words}"
            with self._changing(_Change("restoring" if upheld else "overruling", words)) as umpire:
                umpire.match.overrule(call.action)
            note(words)

    def allow(self, call: Call) -> None:
        """Changes the house rules to allow a foul. If no rule would, it is allowed this once."""
        with self._live.lock:
            if not (setting := self.allowance(call)):
                self.rule_on(call, upheld=False)
                return
            self._live.announcer.hush()
            self._live.host.question = None
            self._change_rule(setting)

    def allowance(self, call: Call) -> str | None:
        """The setting that would allow a foul. Allowing any card on any other would be no game."""
        record, foul = self._umpire.match.record, call.event
        if not isinstance(foul, Foul):
            return None
        game, rules = GAMES[record.game], record.rules
        ignoring = f"ignore={','.join((*rules.ignore, foul.rule))}"
        last_resort = None if foul.rule is Rule.WRONG_RANK else ignoring
        return game.custom_in(foul, rules) or game.leniency_for(foul, rules) or last_resort

    def rule_in_words(self, setting: str) -> str:
        record = self._umpire.match.record
        before, after = record.rules.settings(), record.rules.with_typed(setting).settings()
        changed = (new for old, new in zip(before, after, strict=True) if old != new)
        return " ".join(in_words(each, record.players) for each in changed)

    def answer(self, *, allowed: bool) -> bool:
        """Settles the question about a house rule for good. Returns whether there was one."""
        live = self._live
        with live.lock:
            question, live.host.question = live.host.question, None
            if not question or not live.session.umpire:
                return False
            live.announcer.hush()
            live.announce([Advice.ALLOWED if allowed else Advice.NOT_ALLOWED])
            if allowed:
                self._change_rule(question.custom)
            else:
                live.remember(refused=(*load_settings().refused, str(question.custom)))
            self._umpire.allow_time(TO_GET_READY)
            return True

    def rename_card(self, place: Place, wrong: Card, card: Card) -> None:
        """`wrong` is the card that the players saw on top of the place. It may have moved since."""
        change = _Change("correcting a card", f"That {card_text(wrong)} is now {card_text(card)}.")
        with self._changing(change) as umpire:
            if not (lies_at := umpire.correct(place, wrong, card)):
                raise RefusalError(f"The {card_text(wrong)} is no longer there.")
            change.reverse = lambda: umpire.believe(lies_at, card, wrong)

    def recount(self, seat: Seat, left: int) -> None:
        """Says how many cards a player has left to get rid of."""
        with self._changing(_Change("the count")) as umpire:
            umpire.open_the_record()
            game = umpire.match.game
            place = display_of(game).counted_place(seat)
            face_up = game.cards_left(seat) - game.table.face_down[place]
            if not face_up <= left <= MOST_CARDS:
                raise RefusalError(
                    f"The count is from {face_up}, which lie face up, to {MOST_CARDS}."
                )
            umpire.match.apply(Count(self._now, left - face_up, place))
        self._live.caption(f"{self._name(seat)} has {left} left.")

    def give_turn(self, seat: Seat) -> None:
        with self._changing(_Change("the turn", f"It is {self._name(seat)}'s turn.")) as umpire:
            umpire.open_the_record()
            umpire.match.apply(SetTurn(self._now, seat))

    def give_round(self, seat: Seat) -> None:
        """Ends the round with this winner, or gives the one that has just ended to them."""
        with self._changing(_Change("the round's result")) as umpire:
            match = umpire.match
            if match.game.deal_is_over and match.ends:
                index = max(n for n, events in enumerate(match.events) if match.ends[-1] in events)
                if not isinstance(end := match.record.actions[index], Out):
                    raise RefusalError("That round was lost by a foul; overrule the foul instead.")
                match.amend(index, Out(end.t, seat))
            else:
                umpire.open_the_record()
                match.apply(Out(self._now, seat))

    def give_game(self, seat: Seat | None) -> None:
        """None makes it a draw."""
        with self._changing(_Change("the result")) as umpire:
            umpire.open_the_record()
            outcome = umpire.match.game.outcome
            if not outcome or outcome.seat is not seat:
                umpire.match.apply(Result(self._now, seat))

    def undo(self) -> None:
        """Takes back the players' last change. The moves that were seen since then stay."""
        with self._live.lock:
            if not self.undoable:
                return
            change = self._changes.pop()
            with self._amending(f"Undone: {change.name}.") as umpire:
                # A rule that comes back excuses what was done without it, but not what led to it.
                earlier = umpire.match.record.actions[: change.length]
                change.reverse()
                later = umpire.match.record.actions[change.length :]
                originals = {id(written): original for written, original in change.originals}
                actions = (originals.get(id(each), each) for each in (*earlier, *later))
                umpire.match.rewrite([action for action in actions if action])

    @property
    def _umpire(self) -> Umpire:
        if not (umpire := self._live.session.umpire):
            raise RefusalError("No game has been dealt yet.")
        return umpire

    @property
    def _now(self) -> float:
        return round(self._live.now, 2)

    def _name(self, seat: Seat) -> str:
        return self._live.announcer.script.name(seat)

    def _change_rule(self, setting: str) -> None:
        before, remembered = self._live.session.setup.rules, load_settings().rules
        change = _Change("the new rule", f"From now on: {self.rule_in_words(setting)}")
        with self._changing(change) as umpire:
            played_by = umpire.match.record.rules
            change.reverse = lambda: self._set_rules(played_by, before, remembered)
            self._set_rules(*(each.with_typed(setting) for each in (played_by, before, remembered)))

    def _set_rules(self, this_game: HouseRules, next_game: HouseRules, stored: HouseRules) -> None:
        session = self._live.session
        self._umpire.match.change_rules(this_game)
        session.setup = replace(session.setup, rules=next_game)
        self._live.remember(rules=stored)

    @contextmanager
    def _changing(self, change: _Change) -> Iterator[Umpire]:
        """Notes what the block does to the record, so that it can be undone."""
        with self._amending(change.words) as umpire:
            match, before = umpire.match, list(umpire.match.record.actions)
            yield umpire
            after = match.record.actions
            changed = zip(after, before, strict=False)
            change.originals = [(new, old) for new, old in changed if new is not old]
            # A deal that went into the record along with the change stays there.
            added = after[len(before) :][-1:]
            change.originals += [(action, None) for action in added]
            change.length = len(after)
            self._changes = [*(self._changes if match is self._of else []), change]
            self._of = match

    @contextmanager
    def _amending(self, words: str) -> Iterator[Umpire]:
        """Saves what the block changes, and tells the players what follows from it."""
        live = self._live
        with live.lock:
            umpire = self._umpire
            match = umpire.match
            ends, turn = match.ends, display_of(match.game).turn
            yield umpire
            umpire.follow_the_record()
            if display_of(match.game).turn is not turn:
                umpire.follow_the_turn()
            fouls = [call.words for call in live.catch_up() if call.is_foul]
            if words:
                live.caption(" ".join([words, *(["That makes a foul."] if fouls else []), *fouls]))
            if match.ends != ends:
                news: list[Report] = [end for end in match.ends if end not in ends]
                live.say(news or [Advice.RESULT_WITHDRAWN])
            live.show_change()
