"""What the players change in a game: a call, a card, a count, the turn, a result or a rule."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from cardref.calibration.advice import Advice
from cardref.games import GAMES, display_of
from cardref.live.calls import Call, key_of
from cardref.live.game import LiveGame
from cardref.messages.console import note
from cardref.messages.errors import RefusalError
from cardref.output.formats import card_text
from cardref.output.questionnaire import in_words
from cardref.referee.actions import Action, Count, Out, Result, SetTurn
from cardref.referee.cards import Card
from cardref.referee.events import Foul, RoundOver, Rule
from cardref.referee.rules import HouseRules, Setting
from cardref.referee.table import Place, Seat
from cardref.storage.settings import load_settings
from cardref.umpire.match import Match, charge
from cardref.umpire.notices import Report
from cardref.umpire.umpire import TO_GET_READY, Umpire

MOST_CARDS = 200


@dataclass(frozen=True)
class _Change:
    name: str
    """As it follows "Undo"."""
    match: Match
    fouls_before: list[Foul]
    inverse: Callable[[], object]
    named: Card | None = None
    """The card, if it was a correction of one."""


class Corrections:
    """Every method but `undo` and those of the set-up makes a change that can be undone.

    The page's requests hold the game's lock. The methods that the terminal calls take it too.
    """

    def __init__(self, live: LiveGame) -> None:
        self._live = live
        self._changes: list[_Change] = []

    @property
    def undoable(self) -> str | None:
        last = self._changes[-1] if self._changes else None
        return last.name if last and last.match is self._live.match else None

    @property
    def named_twice(self) -> Card | None:
        """A card that the players named, and that has since shown elsewhere too."""
        if not self.undoable:
            return None
        game = self._umpire.match.game
        shown = Counter(card for pile in game.table.face_up.values() for card in pile)
        named = (change.named for change in self._changes if change.named and change.named.suit)
        return next((card for card in named if shown[card] > game.decks), None)

    def undo(self) -> None:
        """Takes back the players' last change. The moves that were seen since then stay."""
        with self._live.lock:
            if not self.undoable:
                return
            change = self._changes.pop()
            words, charges = f"Undone: {change.name}.", set(map(charge, change.fouls_before))
            with self._amending(words, may_accuse=lambda foul: charge(foul) in charges):
                change.inverse()
            note(words)

    def rule_on(self, call: Call, *, upheld: bool) -> None:
        """Upholds a call, or overrules it. Doing so twice changes nothing more."""
        live = self._live
        with live.lock:
            action = self._umpire.match.record.actions[call.action]
            if upheld and not action.overruled and call.key not in live.sheet.upheld:
                live.caption(f"The call stands. {call.words}")
            (live.sheet.upheld.add if upheld else live.sheet.upheld.discard)(call.key)
            if action.overruled != upheld:
                return
            live.announcer.hush()
            words = f"{'Restored' if upheld else 'Overruled'}: {call.words}"
            toggle = partial(
                self._replace, action, lambda it: replace(it, overruled=not it.overruled)
            )
            self._can_undo("restoring" if upheld else "overruling", toggle)
            with self._amending(words, may_accuse=lambda foul: foul.t == action.t):
                toggle()
            note(words)

    def toggle(self, call: Call | None) -> None:
        """Strikes out a call, or restores it."""
        if call:
            self.rule_on(call, upheld=self._umpire.match.record.actions[call.action].overruled)

    def overrule_last_foul(self) -> None:
        with self._live.lock:
            if foul := self._live.sheet.last_foul:
                self.rule_on(foul, upheld=False)

    def allow(self, call: Call) -> None:
        """Changes the house rules to allow a foul. If no rule would, it is allowed this once."""
        with self._live.lock:
            if setting := self.allowance(call):
                self._live.announcer.hush()
                self._live.host.question = None
                self._adopt(setting)
            else:
                self.rule_on(call, upheld=False)

    def allowance(self, call: Call) -> Setting | None:
        """The setting that would allow a foul. Allowing any card on any other would be no game."""
        record, foul = self._umpire.match.record, call.event
        if not isinstance(foul, Foul):
            return None
        game, rules = GAMES[record.game], record.rules
        ignoring = f"ignore={','.join((*rules.ignore, foul.rule))}"
        last_resort = None if foul.rule is Rule.WRONG_RANK else ignoring
        typed = game.custom_in(foul, rules) or game.leniency_for(foul, rules) or last_resort
        return _changed_by(typed, rules) if typed else None

    def answer(self, *, allowed: bool) -> bool:
        """Settles the question about a house rule for good. Returns whether there was one."""
        live = self._live
        with live.lock:
            question, live.host.question = live.host.question, None
            if not question or not live.session.umpire:
                return False
            live.announcer.hush()
            live.announce([Advice.ALLOWED if allowed else Advice.NOT_ALLOWED])
            if not allowed:
                live.remember(refused=(*load_settings().refused, str(question.custom)))
            elif setting := _changed_by(question.custom, self._umpire.match.record.rules):
                self._adopt(setting)
            self._umpire.allow_time(TO_GET_READY)
            return True

    def place_of(self, card: Card) -> Place | None:
        """Where a card lies face up, if the game's decks have no other like it."""
        game = self._umpire.shown_game
        places = [at for at, pile in game.table.face_up.items() for each in pile if each == card]
        return places[0] if card.suit and len(places) >= game.decks else None

    def rename_card(self, place: Place, wrong: Card, card: Card) -> None:
        """`wrong` is the card that the players saw on top of the place. It may have moved since."""

        def rests_on_it(foul: Foul) -> bool:
            is_about_the_cards = not foul.missed and foul.rule is not Rule.PLAYED_ON
            return is_about_the_cards and card in {foul.card, foul.onto}

        with self._live.lock:
            umpire, fouls = self._umpire, self._umpire.match.fouls
            with self._amending(f"That {card_text(wrong)} is now {card_text(card)}.", rests_on_it):
                if not (lies_at := umpire.correct(place, wrong, card)):
                    raise RefusalError(f"The {card_text(wrong)} is no longer there.")
            inverse = partial(umpire.correct, lies_at, card, wrong)
            self._note(_Change("correcting a card", umpire.match, fouls, inverse, card))
            known = set(map(charge, fouls))
            self._live.announce([each for each in umpire.match.fouls if charge(each) not in known])

    def recount(self, seat: Seat, left: int) -> None:
        """Says how many cards a player has left to get rid of."""
        game = self._umpire.shown_game
        place = display_of(game).counted_place(seat)
        face_up = game.cards_left(seat) - game.table.face_down[place]
        if not face_up <= left <= MOST_CARDS:
            raise RefusalError(f"The count is from {face_up}, which lie face up, to {MOST_CARDS}.")
        count = Count(self._now, left - face_up, place)
        self._add(count, "the count", f"{self._name(seat)} has {left} left.")

    def give_turn(self, seat: Seat) -> None:
        if not GAMES[self._umpire.match.record.game].takes_turns:
            raise RefusalError("This game has no turns.")
        self._add(SetTurn(self._now, seat), "the turn", f"It is {self._name(seat)}'s turn.")

    def give_round(self, seat: Seat) -> None:
        """Ends the round with this winner, or gives the one that has just ended to them."""
        match, name = self._umpire.match, "the round's result"
        if not match.game.deal_is_over:
            self._add(Out(self._now, seat), name)
            return
        judged = zip(match.record.actions, match.events, strict=True)
        ends = [action for action, events in judged if RoundOver in map(type, events)]
        if not ends or not isinstance(old := ends[-1], Out):
            raise RefusalError("That round was lost by a foul. Overrule the foul instead.")
        if old.seat is not seat:
            new = Out(old.t, seat)
            self._can_undo(name, partial(self._replace, new, lambda _: old))
            with self._amending():
                self._replace(old, lambda _: new)

    def give_game(self, seat: Seat | None) -> None:
        """None makes it a draw."""
        outcome = self._umpire.match.game.outcome
        if not outcome or outcome.seat is not seat:
            self._add(Result(self._now, seat), "the result")

    def rename_players(self, names: tuple[str, ...]) -> None:
        self._change_setup(lambda: self._live.session.rename(names))
        if (match := self._live.match) and all(match.record.players.values()):
            self._live.caption(" ".join(self._live.announcer.script.seating(match.game.seats)))

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        self._change_setup(lambda: self._live.session.change_rules(changed))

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

    def _change_setup(self, change: Callable[[], None]) -> None:
        """It needs no Undo, since the set-up shows it and changes it back."""
        with self._live.lock:
            with self._amending() if self._live.session.umpire else ExitStack():
                change()
            self._live.follow_setup()

    def _adopt(self, setting: Setting) -> None:
        """Makes a setting a house rule, for this game though it be finished, and for good."""
        live, match = self._live, self._umpire.match
        old = next(each for each in match.record.rules.settings() if each.name == setting.name)

        def choose(chosen: Setting) -> None:
            def changed(rules: HouseRules) -> HouseRules:
                return rules.with_settings({chosen.name: chosen.value})

            live.session.change_rules(changed)
            match.change_rules(changed(match.record.rules))
            live.remember(rules=changed(load_settings().rules))

        self._can_undo("the new rule", partial(choose, old))
        with self._amending(f"From now on: {in_words(setting, match.record.players)}"):
            choose(setting)

    def _add(self, action: Action, name: str, words: str = "") -> None:
        umpire = self._umpire
        self._can_undo(name, partial(self._replace, action, lambda _: None))
        with self._amending(words):
            umpire.open_the_record()
            umpire.match.apply(action)

    def _replace(self, action: Action, changed: Callable[[Action], Action | None]) -> None:
        """Changes an action, or removes it. The referee may have moved or amended it meanwhile."""
        match = self._umpire.match
        actions: list[Action | None] = list(match.record.actions)
        for index, each in reversed(list(enumerate(match.record.actions))):
            if key_of(each) == key_of(action):
                actions[index] = changed(each)
                break
        match.rewrite([each for each in actions if each])

    def _can_undo(self, name: str, inverse: Callable[[], object]) -> None:
        """For the change that is about to be made."""
        match = self._umpire.match
        self._note(_Change(name, match, match.fouls, inverse))

    def _note(self, change: _Change) -> None:
        self._changes = [*(each for each in self._changes if each.match is change.match), change]

    @contextmanager
    def _amending(
        self, words: str = "", may_accuse: Callable[[Foul], bool] = lambda _: False
    ) -> Iterator[None]:
        """Saves what the block changes, and tells the players what follows from it."""
        live, umpire = self._live, self._umpire
        match = umpire.match
        ends, turn = match.ends, display_of(match.game).turn
        with ExitStack() as stack:
            for each in {match, *live.session.open_matches}:
                stack.enter_context(each.sparing(may_accuse))
            yield
        umpire.follow_the_record()
        if display_of(match.game).turn is not turn:
            umpire.follow_the_turn()
        live.catch_up()
        if words:
            live.caption(words)
        if match.ends != ends:
            news: list[Report] = [end for end in match.ends if end not in ends]
            live.say(news or [match.game.outcome or Advice.RESULT_WITHDRAWN])
        live.show_change()


def _changed_by(typed: str, rules: HouseRules) -> Setting | None:
    pairs = zip(rules.settings(), rules.with_typed(typed).settings(), strict=True)
    return next((new for old, new in pairs if old != new), None)
