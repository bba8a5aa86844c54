"""What the players change in a game: a call, a card, a count, the turn, a result or a rule."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from cardref.catalogue import tr
from cardref.console import note
from cardref.errors import RefusalError
from cardref.events import Advice, AnyEvent
from cardref.games import GAMES, display_of
from cardref.games.umpire import TO_GET_READY, Phase, Umpire
from cardref.live.calls import Call
from cardref.live.game import LiveGame
from cardref.referee import Card, HouseRules, Place, Seat, corrections
from cardref.referee.actions import Action, Count, Out, Result, SetTurn
from cardref.referee.corrections import Change, ChangeKind, changes_in, charge
from cardref.referee.events import Foul, RoundOver, Rule
from cardref.referee.rules import Setting
from cardref.referee.telling import piles_of
from cardref.referee.trails import corrected_cards, whereabouts
from cardref.reports import archive
from cardref.reports.house_rules import in_words
from cardref.storage.settings import load_settings
from cardref.voice.script import card_text

MOST_CARDS = 200


class Corrections:
    """Every method but `undo` and those of the set-up makes a change that can be undone.

    Their callers hold the game's lock. Only the methods of the set-up take it themselves.
    """

    def __init__(self, live: LiveGame) -> None:
        self._live = live

    @property
    def standing(self) -> list[Change]:
        """The changes to the game on the table, the oldest first."""
        sheet = self._live.session.sheet
        return changes_in(sheet.record) if sheet else []

    @property
    def undoable(self) -> str | None:
        """What the button for Undo says, if there is anything to take back."""
        if standing := self.standing:
            return standing[-1].kind.words("undo")
        earlier = self._last_games_change
        return tr("live.in_last_game", button=earlier.kind.words("undo")) if earlier else None

    @property
    def named_twice(self) -> Card | None:
        """A card that the players named, and that has since shown elsewhere too."""
        if not (sheet := self._live.session.sheet):
            return None
        game, actions = sheet.game, sheet.record.actions
        shown = Counter(card for pile in game.table.face_up.values() for card in pile)
        doubles = [card for card, count in shown.items() if card.suit and count > game.decks]
        return next((card for card in doubles if card in corrected_cards(actions)), None)

    def undo(self, number: int | None = None) -> None:
        """Takes back a change, by default the last. The moves that were seen since then stay."""
        wanted = [each for each in self.standing if number in {None, each.number}]
        if wanted:
            self._take_back(wanted[-1])
        elif number is not None:
            raise RefusalError(tr("live.taken_back_already"))
        elif self.undoable and (path := self._live.series.last_path):
            words = archive.undo(path).kind.words("undone")
            self._live.catch_up()
            self._live.caption(tr("live.undone_earlier", undone=words))

    def rule_on(self, call: Call, *, upheld: bool) -> None:
        """Upholds a call, or overrules it. Doing so twice changes nothing more."""
        sheet = self._umpire.sheet
        action = sheet.record.actions[call.action]
        if action.upheld if upheld else action.overruled:
            return
        self._live.announcer.hush()
        standing = "live.restored" if action.overruled else "live.upheld"
        words = tr(standing if upheld else "live.overruled", call=call.words)
        with self._amending(words):
            corrections.rule_on(sheet, call.action, upheld=upheld)
        note(words)

    def toggle(self, call: Call | None) -> None:
        """Strikes out a call, or restores it."""
        if call:
            self.rule_on(call, upheld=self._umpire.sheet.record.actions[call.action].overruled)

    def overrule_last_foul(self) -> None:
        if foul := self._live.call_list.last_foul:
            self.rule_on(foul, upheld=False)

    def allow(self, call: Call) -> None:
        """Changes the house rules to allow a foul. If no rule would, it is allowed this once."""
        if setting := self.allowance(call):
            self._live.announcer.hush()
            self._live.commentator.question = None
            self._adopt(setting)
        else:
            self.rule_on(call, upheld=False)

    def allowance(self, call: Call) -> Setting | None:
        """The setting that would allow a foul. Allowing any card on any other would be no game."""
        record, foul = self._umpire.sheet.record, call.event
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
        question, live.commentator.question = live.commentator.question, None
        if not question or not live.session.umpire:
            return False
        live.announcer.hush()
        live.announce([Advice.ALLOWED if allowed else Advice.NOT_ALLOWED])
        if not allowed:
            live.remember(refused=(*load_settings().refused, str(question.custom)))
        elif setting := _changed_by(question.custom, self._umpire.sheet.record.rules):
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
        umpire = self._umpire
        known = set(map(charge, umpire.sheet.breaches))
        with self._amending(tr("live.renamed", wrong=card_text(wrong), card=card_text(card))):
            if not whereabouts(umpire.shown_record, place, wrong):
                raise RefusalError(tr("live.card_gone", card=card_text(wrong)))
            umpire.open_the_record()
            if found := corrections.rename_card(umpire.sheet, place, wrong, card):
                umpire.follow_correction(*found, wrong, card)
        self._live.announce([each for each in umpire.sheet.breaches if charge(each) not in known])

    def recount(self, seat: Seat, left: int) -> None:
        """Says how many cards a player has left to get rid of."""
        game = self._umpire.shown_game
        place = display_of(game).counted_place(seat)
        face_up = game.cards_left(seat) - game.table.face_down[place]
        if not face_up <= left <= MOST_CARDS:
            raise RefusalError(tr("live.bad_count", least=face_up, most=MOST_CARDS))
        count = Count(self._now, left - face_up, place)
        self._add(count, tr("live.recounted", name=self._name(seat), count=left))

    def give_turn(self, seat: Seat) -> None:
        if not GAMES[self._umpire.sheet.record.game].takes_turns:
            raise RefusalError(tr("live.no_turns"))
        self._add(SetTurn(self._now, seat), tr("live.turn_given", name=self._name(seat)))

    def give_round(self, seat: Seat) -> None:
        """Ends the round with this winner, or gives the one that has just ended to them."""
        sheet = self._umpire.sheet
        if not GAMES[sheet.record.game].has_rounds:
            raise RefusalError(tr("live.no_rounds"))
        if not sheet.game.deal_is_over or self._umpire.phase is Phase.DEALT:
            if sheet.game.outcome:
                raise RefusalError(tr("live.has_result"))
            self._add(Out(self._now, seat))
            return
        ends = [n for n, events in enumerate(sheet.events) if RoundOver in map(type, events)]
        if not ends or not isinstance(sheet.record.actions[ends[-1]], Out):
            raise RefusalError(tr("live.round_forfeited"))
        with self._amending():
            corrections.give_to(sheet, ends[-1], seat)

    def give_game(self, seat: Seat | None) -> None:
        """None makes it a draw."""
        outcome = self._umpire.sheet.game.outcome
        if not outcome or outcome.seat is not seat:
            self._add(Result(self._now, seat))

    def rename_players(self, names: tuple[str, ...]) -> None:
        self._change_setup(lambda: self._live.session.rename(names))
        if (sheet := self._live.sheet) and all(sheet.record.players.values()):
            self._live.caption(" ".join(self._live.announcer.script.seating(sheet.game.seats)))

    def change_rules(self, changed: Callable[[HouseRules], HouseRules]) -> None:
        self._change_setup(lambda: self._live.session.change_rules(changed))

    @property
    def _umpire(self) -> Umpire:
        if not (umpire := self._live.session.umpire):
            raise RefusalError(tr("live.no_game"))
        return umpire

    @property
    def _now(self) -> float:
        return round(self._live.now, 2)

    def _name(self, seat: Seat) -> str:
        return self._live.announcer.script.name(seat)

    @property
    def _last_games_change(self) -> Change | None:
        """Its latest. Once another game is on the table, only a result still bears on that."""
        last = self._live.series.last_sheet
        standing = changes_in(last.record) if last else []
        if standing and (standing[-1].kind is ChangeKind.RESULT or not self._live.sheet):
            return standing[-1]
        return None

    def _take_back(self, change: Change) -> None:
        umpire, words = self._umpire, change.kind.words("undone")
        before = umpire.sheet.record.rules
        with self._amending(words):
            corrections.take_back(umpire.sheet, change.number)
            umpire.forget_correction(change.number)
            self._keep_for_good(_differences(before, umpire.sheet.record.rules))
        note(words)

    def _change_setup(self, change: Callable[[], None]) -> None:
        """It needs no Undo, since the set-up shows it and changes it back."""
        with self._live.lock:
            with self._amending() if self._live.session.umpire else ExitStack(), self._sparing():
                change()
            self._live.follow_setup()

    def _adopt(self, setting: Setting) -> None:
        """Makes a setting a house rule, for this game though it be finished, and for good."""
        sheet = self._umpire.sheet
        with self._amending(tr("live.adopted", rule=in_words(setting, sheet.record.players))):
            corrections.adopt(sheet, setting)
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
            corrections.add(self._umpire.sheet, action)

    @contextmanager
    def _sparing(self) -> Iterator[None]:
        with ExitStack() as stack:
            for sheet in self._live.session.open_sheets:
                stack.enter_context(corrections.sparing(sheet))
            yield

    @contextmanager
    def _amending(self, words: str = "") -> Iterator[None]:
        """Saves what the block changes, and tells the players what follows from it."""
        live, umpire = self._live, self._umpire
        sheet = umpire.sheet
        ends, turn = sheet.ends, display_of(sheet.game).turn
        was_watching, piles = umpire.is_watching, piles_of(sheet.game)
        yield
        umpire.follow_the_record(piles)
        if display_of(sheet.game).turn is not turn:
            umpire.follow_the_turn()
        live.catch_up()
        live.caption(words)
        if sheet.ends != ends:
            news: list[AnyEvent] = [end for end in sheet.ends if end not in ends]
            live.say(news or [sheet.game.outcome or Advice.RESULT_WITHDRAWN])
        if umpire.is_following and not was_watching:  # anything may have happened to the cards
            live.set_aside()
        live.show_change()


def _changed_by(typed: str, rules: HouseRules) -> Setting | None:
    return next(iter(_differences(rules, rules.with_typed(typed))), None)


def _differences(old: HouseRules, new: HouseRules) -> list[Setting]:
    return [now for was, now in zip(old.settings(), new.settings(), strict=True) if was != now]
