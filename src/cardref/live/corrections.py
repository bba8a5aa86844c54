"""What the players change in a game: a call, a card, a count, the turn, a result or a rule."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from cardref.analysis import archive
from cardref.calibration.advice import Advice
from cardref.games import GAMES, display_of
from cardref.live.calls import Call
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
from cardref.umpire import changes
from cardref.umpire.changes import Change, Kind, changes_in, charge
from cardref.umpire.notices import Report
from cardref.umpire.trails import corrected_cards, whereabouts
from cardref.umpire.umpire import TO_GET_READY, Phase, Umpire

MOST_CARDS = 200


class Corrections:
    """Every method but `undo` and those of the set-up makes a change that can be undone.

    The page's requests hold the game's lock. The methods that the terminal calls take it too.
    """

    def __init__(self, live: LiveGame) -> None:
        self._live = live

    @property
    def standing(self) -> list[Change]:
        """The changes to the game on the table, the oldest first."""
        match = self._live.session.match
        return changes_in(match.record) if match else []

    @property
    def undoable(self) -> str | None:
        """What Undo would take back."""
        if standing := self.standing:
            return standing[-1].kind
        earlier = self._last_games_change
        return f"{earlier.kind} in the last game" if earlier else None

    @property
    def named_twice(self) -> Card | None:
        """A card that the players named, and that has since shown elsewhere too."""
        if not (match := self._live.session.match):
            return None
        game, actions = match.game, match.record.actions
        shown = Counter(card for pile in game.table.face_up.values() for card in pile)
        doubles = [card for card, count in shown.items() if card.suit and count > game.decks]
        return next((card for card in doubles if card in corrected_cards(actions)), None)

    def undo(self, number: int | None = None) -> None:
        """Takes back a change, by default the last. The moves that were seen since then stay."""
        with self._live.lock:
            wanted = [each for each in self.standing if number in {None, each.number}]
            if wanted:
                self._take_back(wanted[-1])
            elif number is not None:
                raise RefusalError("That change has been taken back already.")
            elif (words := self.undoable) and (path := self._live.series.last_path):
                archive.undo(path)
                self._live.catch_up()
                self._live.caption(f"Undone: {words}.")

    def rule_on(self, call: Call, *, upheld: bool) -> None:
        """Upholds a call, or overrules it. Doing so twice changes nothing more."""
        live = self._live
        with live.lock:
            match = self._umpire.match
            action = match.record.actions[call.action]
            if action.upheld if upheld else action.overruled:
                return
            live.announcer.hush()
            restoring = "Restored:" if action.overruled else "The call stands."
            words = f"{restoring if upheld else 'Overruled:'} {call.words}"
            with self._amending(words):
                changes.rule_on(match, call.action, upheld=upheld)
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
        with self._live.lock:
            umpire = self._umpire
            known = set(map(charge, umpire.match.fouls))
            with self._amending(f"That {card_text(wrong)} is now {card_text(card)}."):
                if not whereabouts(umpire.shown_record, place, wrong):
                    raise RefusalError(f"The {card_text(wrong)} is no longer there.")
                umpire.open_the_record()
                if found := changes.rename_card(umpire.match, place, wrong, card):
                    umpire.follow_correction(*found, wrong, card)
            self._live.announce([each for each in umpire.match.fouls if charge(each) not in known])

    def recount(self, seat: Seat, left: int) -> None:
        """Says how many cards a player has left to get rid of."""
        game = self._umpire.shown_game
        place = display_of(game).counted_place(seat)
        face_up = game.cards_left(seat) - game.table.face_down[place]
        if not face_up <= left <= MOST_CARDS:
            raise RefusalError(f"The count is from {face_up}, which lie face up, to {MOST_CARDS}.")
        count = Count(self._now, left - face_up, place)
        self._add(count, f"{self._name(seat)} has {left} left.")

    def give_turn(self, seat: Seat) -> None:
        if not GAMES[self._umpire.match.record.game].takes_turns:
            raise RefusalError("This game has no turns.")
        self._add(SetTurn(self._now, seat), f"It is {self._name(seat)}'s turn.")

    def give_round(self, seat: Seat) -> None:
        """Ends the round with this winner, or gives the one that has just ended to them."""
        match = self._umpire.match
        if not GAMES[match.record.game].has_rounds:
            raise RefusalError("This game has no rounds.")
        if not match.game.deal_is_over or self._umpire.phase is Phase.DEALT:
            self._refuse_if_finished()
            self._add(Out(self._now, seat))
            return
        ends = [n for n, events in enumerate(match.events) if RoundOver in map(type, events)]
        if not ends or not isinstance(match.record.actions[ends[-1]], Out):
            raise RefusalError("That round was lost by a foul. Overrule the foul instead.")
        with self._amending():
            changes.give_to(match, ends[-1], seat)

    def give_game(self, seat: Seat | None) -> None:
        """None makes it a draw."""
        outcome = self._umpire.match.game.outcome
        if not outcome or outcome.seat is not seat:
            self._add(Result(self._now, seat))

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

    @property
    def _last_games_change(self) -> Change | None:
        """Its latest. Once another game is on the table, only a result still bears on that."""
        last = self._live.series.last_match
        standing = changes_in(last.record) if last else []
        if standing and (standing[-1].kind is Kind.RESULT or not self._live.match):
            return standing[-1]
        return None

    def _refuse_if_finished(self) -> None:
        if self._umpire.match.game.outcome:
            raise RefusalError("This game has a result. Take that back first.")

    def _take_back(self, change: Change) -> None:
        umpire, words = self._umpire, f"Undone: {change.kind}."
        before = umpire.match.record.rules
        with self._amending(words):
            changes.take_back(umpire.match, change.number)
            umpire.forget_correction(change.number)
            self._keep_for_good(_differences(before, umpire.match.record.rules))
        note(words)

    def _change_setup(self, change: Callable[[], None]) -> None:
        """It needs no Undo, since the set-up shows it and changes it back."""
        with self._live.lock:
            with self._amending() if self._live.session.umpire else ExitStack(), self._sparing():
                change()
            self._live.follow_setup()

    def _adopt(self, setting: Setting) -> None:
        """Makes a setting a house rule, for this game though it be finished, and for good."""
        match = self._umpire.match
        with self._amending(f"From now on: {in_words(setting, match.record.players)}"):
            changes.adopt(match, setting)
            self._keep_for_good([setting])

    def _keep_for_good(self, settings: list[Setting]) -> None:
        def changed(rules: HouseRules) -> HouseRules:
            return rules.with_settings({setting.name: setting.value for setting in settings})

        if settings:
            with self._sparing():
                self._live.session.change_rules(changed)
            self._live.remember(rules=changed(load_settings().rules))

    def _add(self, action: Action, words: str = "") -> None:
        with self._amending(words):
            self._umpire.open_the_record()
            changes.add(self._umpire.match, action)

    @contextmanager
    def _sparing(self) -> Iterator[None]:
        with ExitStack() as stack:
            for match in self._live.session.open_matches:
                stack.enter_context(changes.sparing(match))
            yield

    @contextmanager
    def _amending(self, words: str = "") -> Iterator[None]:
        """Saves what the block changes, and tells the players what follows from it."""
        live, umpire = self._live, self._umpire
        match = umpire.match
        ends, turn = match.ends, display_of(match.game).turn
        was_watching = umpire.is_watching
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
        if umpire.is_following and not was_watching:  # anything may have happened to the cards
            live.set_aside()
        live.show_change()


def _changed_by(typed: str, rules: HouseRules) -> Setting | None:
    return next(iter(_differences(rules, rules.with_typed(typed))), None)


def _differences(old: HouseRules, new: HouseRules) -> list[Setting]:
    return [now for was, now in zip(old.settings(), new.settings(), strict=True) if was != now]
