"""What umpiring any game shares: telling the referee what is believed, and keeping it in step."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import chain
from math import inf
from typing import ClassVar

from cardref.events import Advice, AnyEvent, Challenge, Chore, NoRemedy, Notice, Reminder
from cardref.games.reconciling import changed_places, cover_of, index_in_record, is_news, recalled
from cardref.referee import Card, Game, Place, Record, Role, Seat
from cardref.referee.actions import Action, Alternative, Deal, Move, See, Take, TurnUp, Wait
from cardref.referee.cards import JOKER
from cardref.referee.events import Breach, Event, Play, Race, Rule, Verdict
from cardref.referee.racing import RACE_SECONDS
from cardref.referee.scoresheet import Scoresheet
from cardref.referee.telling import Piles, dealt, piles_of, unsaid
from cardref.tracking.belief import Belief
from cardref.tracking.decisions import AGREED, LIKELY, Decision, Decisions
from cardref.tracking.grounds import CALLS, Assertion, Charge, Grounds
from cardref.tracking.layout import Layout
from cardref.tracking.moves import Moves
from cardref.tracking.second_look import is_confirmed
from cardref.tracking.state import Beneath, Kind, Pile, State, Step
from cardref.tracking.tokens import Token
from cardref.tracking.track import TOUCHING_MM, CardTrack, Shows
from cardref.tracking.tracker import CardTracker

ADOPT_WAIT = 1.0
"""Seconds of stillness after which the table is believed over the game."""
REMINDER_WAIT = 3.0
PUT_BACK_WAIT, LAST_CARD_WAIT = 4.0, 12.0
"""For an illegal card to go back: before anything more is said, and before a last one loses."""
PLAIN_SECONDS = 0.5
"""After which a fair move is as sure as an accusation must be."""
TO_GET_READY = 3.0
"""After the players have overruled or answered, and turn back to their cards."""
PAUSE_MARGIN = 0.5
"""After a pause, in which a card that lands was lifted during it."""
SEEING_AGAIN = 1.0
"""After a break, in which hands may still hide what has changed."""
IN_VIEW = 0.3
"""Seconds since a pile was seen, within which it counts as in view."""
WIDE_MM = 65
CLEARING_SECONDS = 12.0
"""After the end, for which the table is still followed."""
IDLE_SECONDS = 60.0
"""Without a move, after which an end that the players gave is taken to be meant."""
SURE_OF_THE_GAME = 0.99
"""The probability of the game and its seats, below which nobody is blamed."""
BY_RANK = frozenset({Rule.WRONG_RANK, Rule.LAYOUT_STACK, Rule.SIDE_ORDER})
"""The fouls that depend on which card lies on which."""


class Phase(Enum):
    DEALT = auto()
    """Nothing has been played, and the deal may not be finished."""
    PLAYING = auto()
    OVER = auto()


class Umpire(ABC):
    """Follows one deal, in one layout."""

    takes_turns: ClassVar[bool] = False
    """If not, the players race, and it is their reactions that are timed."""
    moves_type: ClassVar[Callable[..., Moves]]
    """It is given the game, the layout and the tracker."""

    def __init__(
        self,
        sheet: Scoresheet,
        layout: Layout,
        tracker: CardTracker,
        strays: Iterable[CardTrack],
        now: float,
    ) -> None:
        self.sheet, self.game, self.layout, self.now = sheet, sheet.game, layout, now
        self.moves = type(self).moves_type(sheet.game, layout, tracker)
        self.belief = Belief(self.moves, strays, now)
        self._dealt = self.belief.best
        """The table before the first move."""
        self.phase = Phase.DEALT
        self.standing = 1.0
        """The probability that these players are playing this game."""
        self.began_at = self.played_at = self._ended_at = now
        self._held_until = self._paused_until = -inf
        self._moved_in_a_pause: dict[Place, Place | None] = {}
        """The piles whose top card came there while nothing was judged, and from where."""
        self.found: list[Decision] = []
        """What the last update told."""
        self.decisions = Decisions(self.belief, self._is_warranted, in_order=self.takes_turns)
        self.breaks = tracker.breaks
        self._said: set[Notice | Advice] = set()
        self._events: list[AnyEvent] = []
        self._follows_on = False
        """The players have ended the deal, perhaps by a slip, so play is followed in silence."""
        if sheet.is_resuming:
            self._amend(lambda state: recalled(state, sheet, now))
            self._paused_until = now + TO_GET_READY  # a card may be on its way from anywhere
        self._set_up()

    def update(self, opened: Sequence[CardTrack], now: float) -> list[AnyEvent]:
        self.now, self.found = now, []
        if self.is_watching:
            self._watch(opened, now)
        events, self._events = self._events, []
        return events

    def _watch(self, opened: Sequence[CardTrack], now: float) -> None:
        self.belief.update(opened, now)
        before, told = piles_of(self.game), len(self._events)
        if self._follows_on:
            self.stand_by(now)
            self._follows_on, self._ended_at = not self._has_play_stopped(), now
        self.found = self.decisions.due(now, self._must_wait)
        for decision in self.found:
            is_over = self.phase is Phase.OVER and not self._follows_on
            self._follow(decision)
            if decision.step.is_fair_move and not is_over:
                self.played_at = now
                if not self._was_in_a_pause(decision.step.t):
                    self._held_until = min(self._held_until, now)
        if self.phase is Phase.PLAYING:
            self._challenge()
        if self._follows_on:
            self._events[told:] = unsaid(before, [], self.game, now)
        if self.phase is Phase.PLAYING and self.still_for >= ADOPT_WAIT and self.is_settled:
            self._adopt_table()
            self._ask_for_cards_back()
        self._call()

    def stand_by(self, now: float) -> None:
        """The game is paused: what moves until `now` is followed, and is not judged or timed."""
        self._paused_until = now
        self._held_until = now + TO_GET_READY

    def follow_correction(self, change: int, place: Place, wrong: Card, card: Card) -> None:
        """The players have renamed a card that lies at a place, or has just left it."""
        self._amend(lambda state: state.renamed(place, wrong, card, change))

    def forget_correction(self, change: int) -> None:
        self._amend(lambda state: state.without_correction(change))

    def _amend(self, amended: Callable[[State], State]) -> None:
        self._dealt = amended(self._dealt)
        self.belief.amend(amended)

    def _has_play_stopped(self) -> bool:
        centres = self.game.table.tops(Role.CENTRE)
        faces = sum(pile.top is not None for pile in self.belief.best.piles.values())
        is_cleared = faces < 2 or any(self.gone(centre) > LIKELY for centre in centres)
        is_out_of_sight = self.now - self.moves.tracker.saw_cards_at > IN_VIEW + ADOPT_WAIT
        is_idle = self.now - self.played_at > IDLE_SECONDS
        return is_cleared or is_out_of_sight or is_idle or self.decisions.is_lost

    def open_the_record(self) -> None:
        """Takes the deal as made, so that the players can correct it."""
        if self.phase is Phase.DEALT:
            self._begin()
            self.moves.supplies = self._counts()

    def follow_the_record(self, before: Piles) -> None:
        """The players have amended it, which may have ended the deal or undone its end."""
        self.allow_time(TO_GET_READY)
        self._events += unsaid(before, self._events, self.game, self.now)
        if self.phase is not Phase.DEALT:
            taken = self.belief.best.taken
            self.moves.supplies = {at: n + taken.get(at, 0) for at, n in self._counts().items()}
            is_over = self.game.deal_is_over or self.game.outcome is not None
            self._follows_on = is_over and self.is_following
            self._ended_at = self.now if self.is_watching else self._ended_at
            self.phase = Phase.OVER if is_over else Phase.PLAYING

    def follow_the_turn(self) -> None:  # noqa: B027 - only a game with turns has one
        """The players have said whose it is."""

    @property
    def shown_record(self) -> Record:
        """The record as the table has it: with a deal that is not in it yet."""
        record = self.sheet.record
        if self.phase is not Phase.DEALT or self.sheet.is_resuming:
            return record
        return replace(record, actions=[*record.actions, *self._deals()])

    @property
    def shown_game(self) -> Game:
        record = self.shown_record
        return self.game if record is self.sheet.record else Scoresheet(record).game

    @property
    def face_down(self) -> list[Place]:
        """The game's piles that show a back."""
        piles = self.belief.best.piles
        backs = (at for at, pile in piles.items() if not pile.top and pile.beneath is Beneath.BACKS)
        return [place for place in backs if place.role is not Role.ASIDE]

    def allow_time(self, seconds: float) -> None:
        """No wait runs for so long, or until play goes on: the players attend to the referee."""
        self._held_until = self.now + seconds

    def follows(self, face: CardTrack) -> bool:
        """Whether it has a pile of the game where a card lies."""
        piles = (pile for at, pile in self.belief.best.piles.items() if at.role is not Role.ASIDE)
        return any(not pile.is_gone and face.distance(pile.track) < TOUCHING_MM for pile in piles)

    @property
    def is_following(self) -> bool:
        """Whether moves go in the record."""
        return self.phase is Phase.PLAYING or self._follows_on

    @property
    def is_watching(self) -> bool:
        """Whether the belief is kept up with the table."""
        ended_at = max(self.played_at, self._ended_at)
        return self.phase is not Phase.OVER or self.now - ended_at <= CLEARING_SECONDS

    @property
    def is_under_way(self) -> bool:
        """Until then, the cards may turn out to be another deal."""
        return self.phase is Phase.PLAYING and self.decisions.is_firm

    @property
    def has_seen_play(self) -> bool:
        """Whether it has told of a move, or has seen a card brought to a centre pile."""
        dealt = self._dealt.standing(Role.CENTRE)
        brought = (s for s in self.belief.best.steps if s.kind in {Kind.MOVE, Kind.HELD})
        return self.phase is not Phase.DEALT or any(step.target in dealt for step in brought)

    @property
    def has_shown_its_game(self) -> bool:
        """Whether a player has surely made a legal play. No deal or shuffle looks like one."""
        plays = (e for events in self.sheet.events for e in events if isinstance(e, Play))
        return self.standing > LIKELY and any(play.verdict is Verdict.LEGAL for play in plays)

    @property
    def has_been_blind(self) -> bool:
        return self.breaks.at > self.began_at

    @property
    def still_since(self) -> float:
        return max(self.belief.best.moved_at, self.breaks.at)

    @property
    def still_for(self) -> float:
        return self.now - max(self.still_since, self._held_until)

    @property
    def waited_for(self) -> float:
        """The part of `still_for` that a player can be blamed for."""
        return min(self.still_for, self.now - self.breaks.stalled_at)

    @property
    def is_settled(self) -> bool:
        return not self.decisions.untold

    @abstractmethod
    def _set_up(self) -> None:
        """Begins what this game's umpire keeps track of."""

    @abstractmethod
    def _deals(self) -> list[Deal]:
        """Each player's, as the table lay before the first move."""

    @abstractmethod
    def _begin(self) -> None:
        """Puts the deal in the record."""

    @abstractmethod
    def _follow(self, decision: Decision) -> None: ...

    @abstractmethod
    def _call(self) -> None:
        """Says what is due because of how the table lies."""

    def _counts(self) -> dict[Place, int]:
        """The cards that the record has in each place of which the belief keeps count."""
        return {}

    def _must_wait(self, step: Step) -> bool:
        """Whether what happens next decides how a step is called."""
        plays_on = step.seat is not None and self.game.must_put_back(step.seat, step.source)
        return plays_on and self.now - step.track.first_seen < PLAIN_SECONDS

    def has_grounds(
        self, kind: Rule | Assertion, seat: Seat | None, t: float, probability: float,
        step: Step | None = None,
    ) -> bool:  # fmt: skip
        """Whether blame may be spoken, to which the belief gives this probability."""
        if probability < AGREED or self.standing < SURE_OF_THE_GAME:
            return False
        now, events = self.now, chain(*self.sheet.events)
        grounds = Grounds.of(probability, self.decisions.guesswork(now), events, now)
        if step:
            is_stray = step.card.card == JOKER and not self.game.rules.has_jokers
            if is_stray or not self.are_confirmed(self._incriminating(step)):
                return False
            grounds = grounds.against(step, now)
        return CALLS.warrants(Charge(kind, seat, t, grounds))

    def are_confirmed(self, cards: Iterable[Token | None]) -> bool:
        same_deck = self.moves.tracker.tops(IN_VIEW) if self.moves.one_deck else []
        return all(is_confirmed(card, same_deck) for card in cards if card)

    def _incriminating(self, step: Step) -> Iterable[Token | None]:
        """The cards on whose names a step's foul rests."""
        return (step.card, step.onto) if step.foul in BY_RANK else ()

    def _is_warranted(self, kind: Rule | Assertion, step: Step, probability: float) -> bool:
        seat = None if kind is Assertion.CHALLENGE else step.seat
        return self.has_grounds(kind, seat, step.t, probability, step)

    def apply(self, action: Action, rule: Rule | None = None) -> None:
        """It accuses only of `rule`: the referee and the belief must agree."""
        self._events += self.sheet.apply(action, lambda foul: foul.rule is rule)
        if self.phase is Phase.PLAYING and self.game.deal_is_over:
            self.phase, self._ended_at = Phase.OVER, self.now

    def _tell_the_deal(self) -> None:
        self._events.append(dealt(self.sheet.record, self.game, self.sheet.record.actions[-1].t))

    def _record_the_deal(self) -> None:
        self.phase = Phase.PLAYING
        for deal in self._deals():
            self.apply(deal)
        self._tell_the_deal()

    def accuse(
        self, action: Deal | Move | Take | Wait, rule: Rule, probability: float,
        instead: Alternative, step: Step | None = None,
    ) -> None:  # fmt: skip
        """Without grounds enough, the action goes in the record as unsure."""
        may_accuse = action.sure and not self._was_in_a_pause(action.t)
        if may_accuse and self.has_grounds(rule, action.seat, action.t, probability, step):
            stated = CALLS.frequencies[rule]
            self.apply(replace(action, probability=stated, alternative=instead), rule)
        else:
            self.apply(replace(action, sure=False, alternative=instead))

    def _was_in_a_pause(self, t: float) -> bool:
        """A break in the picture is a pause too, until the table has been seen again."""
        return t <= max(self._paused_until, self.breaks.at + SEEING_AGAIN) + PAUSE_MARGIN

    def _is_excused(self, step: Step) -> bool:
        """Whether a move was made in a pause, or takes back a card that was moved in one."""
        moved, is_in_a_pause = self._moved_in_a_pause, self._was_in_a_pause(step.t)
        undoes_one = False
        if step.source and step.source in moved:
            is_off_the_centre = step.source.role is Role.CENTRE is not step.target.role
            undoes_one = moved.pop(step.source) == step.target or is_off_the_centre
        moved.pop(step.target, None)
        moved |= {step.target: step.source} if is_in_a_pause else {}
        return is_in_a_pause or undoes_one

    def _move(self, decision: Decision, seat: Seat | None, source: Place | None) -> None:
        step, card = decision.step, decision.step.card
        t = round(max(step.t, 0), 2)
        cover = cover_of(step, self.belief.best)
        if cover and (index := index_in_record(cover, self.sheet)) is not None:
            # It lay beneath, so its time cannot change the order. That order may still be a guess.
            within = None if self.decisions.is_late(cover) else RACE_SECONDS
            late = Move(t, seat, card.card, source, step.target, sure=False, within=within)
            self._events += self.sheet.insert(index, late)
            return
        self._see(t, step.target, step.onto.card if step.onto else None, quietly=True)
        if source and self.game.table.top(source):
            self._see(t, source, card.card, quietly=True)
        is_excused = self._is_excused(step)
        may_be_first = card.disputed and not step.foul and not decision.is_late
        is_vague = self._was_in_a_pause(step.t) or not card.is_read or may_be_first
        error = RACE_SECONDS if is_vague else step.error
        is_from_a_hand = source is not None and source.role is Role.HAND
        whose = round(decision.whose, 3)
        move = Move(
            t, seat, card.card, source, step.target,
            sure=bool(step.foul or decision.is_sure) and not is_excused,
            two_hands=step.foul is Rule.TWO_HANDS,
            undrawn=step.foul is Rule.NO_DRAW,
            odds=round(card.rank_probability, 4),
            within=round(error, 2) or None,
            whose=whose if is_from_a_hand and whose < 1 else None,
        )  # fmt: skip
        if step.foul:
            self.accuse(move, step.foul, decision.probability, decision.alternative, step)
        elif seat and step.is_seen and self.game.must_put_back(seat, source):
            # It is a foul after all, since the house wanted an illegal card back first.
            self.accuse(move, Rule.PLAYED_ON, decision.probability, Alternative.UNSEEN_MOVE)
        else:
            self.apply(move)
        may_stay = not (step.lies_in(self.belief.best) or self.game.rules.must_put_back)
        if may_stay and any(map(_sends_a_card_back, self.sheet.events[-1])):
            self._events.append(NoRemedy(t))

    def _challenge(self) -> None:
        is_counted = Rule.WRONG_RANK not in self.game.rules.ignore
        for step in self.decisions.challenges(self.now) if is_counted else ():
            if not self._was_in_a_pause(step.t):
                onto = step.onto.card if step.onto else None
                self._events.append(Challenge(step.t, Rule.WRONG_RANK, step.card.card, onto))

    def _ask_for_cards_back(self) -> None:
        for seat in self.game.seats if self.still_for >= PUT_BACK_WAIT else ():
            if self.game.must_put_back(seat):
                self.say_once(Reminder(self.still_since, seat, Chore.TAKE_BACK))

    def waits_for_last_card(self, seat: Seat, played_at: float) -> bool:
        """Whether a last card that is in dispute may still go back. In time, it asks for that."""
        waited = self.now - max(played_at, self._held_until)
        if waited >= PUT_BACK_WAIT and self.game.last_card_is_illegal(seat):
            self.say_once(Reminder(played_at, seat, Chore.TAKE_BACK_LAST))
        return waited < LAST_CARD_WAIT

    def _catch_up(self) -> None:
        """Goes on with a game that was resumed, from the table as it lies."""
        self.phase = Phase.PLAYING
        for place in changed_places(self._dealt, self.game):
            top = self._dealt.top(place)
            self._see(self.now, place, top.card if top else None)

    def _turn_up(self, step: Step) -> None:
        if self.game.table.top(step.target) or step.target.role not in self.moves.face_down_roles:
            self._see(step.t, step.target, step.card.card, quietly=True)
        else:
            self.apply(TurnUp(round(step.t, 2), step.card.card, step.target))

    def _see(self, t: float, place: Place, card: Card | None, *, quietly: bool = False) -> None:
        """Makes the game's top card this one, if that is news."""
        known = self.game.table.top(place)
        if is_news(card, known):
            self.apply(See(round(t, 2), card, place))
            if known and not (quietly or (card and card.may_be(known))):
                self.say_once(Advice.LOST_TRACK)

    def _adopt_table(self) -> None:
        best = self.belief.best
        away = {flight.source for flight in best.air}
        for place, pile in best.piles.items():
            if place.role in {Role.STOCK, Role.ASIDE} or place in away:
                continue
            card = pile.top.card if pile.top else None
            if card != self.game.table.top(place) and self._agreement(place) >= AGREED:
                self._see(self.still_since, place, card)

    def _agreement(self, place: Place) -> float:
        """The probability that a place has the top card that the best explanation gives it."""

        def top(state: State) -> int | None:
            return card.likeliest if (card := state.top(place)) else None

        return self.belief.probability(lambda state: top(state) == top(self.belief.best))

    def gone(self, place: Place) -> float:
        """The probability that a place is bare."""
        return self.belief.probability(lambda s: place not in s.piles or s.piles[place].is_gone)

    def is_in_view(self, pile: Pile) -> bool:
        return self.now - pile.track.last_seen <= IN_VIEW

    def _ask_about_the_centre(self) -> None:
        """A card that has landed face down, or wide, is no foul."""
        for pile in self.belief.best.standing(Role.CENTRE).values():
            if not self.is_in_view(pile) or self.now - pile.track.first_seen < REMINDER_WAIT / 2:
                continue
            below = pile.cards[-2].track if len(pile.cards) > 1 else None
            if pile.track.shows is Shows.BACK:
                self.say_once(Advice.TURN_CENTRE)
            elif below and below.last_seen == self.now and pile.track.distance(below) > WIDE_MM:
                self.say_once(Advice.STRAIGHTEN)

    def say_once(self, notice: Notice | Advice) -> None:
        """A notice carries the time at which the table stilled, so this is once for each lull."""
        if notice not in self._said:
            self._said.add(notice)
            self._events.append(notice)


def _sends_a_card_back(event: Event) -> bool:
    if isinstance(event, Breach):
        return event.rule.card_goes_back
    return isinstance(event, Race) and not event.too_close
