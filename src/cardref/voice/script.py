"""The words of each call. A call is a run of phrases, few enough to be rendered ahead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from cardref.calibration.advice import Advice
from cardref.referee import events
from cardref.referee.cards import Card, Rank
from cardref.referee.events import Event, Forfeit, Foul, GameOver, NextTurn, RoundOver, Rule
from cardref.referee.table import Role, Seat
from cardref.umpire import notices
from cardref.umpire.notices import Measure, Opening, Question, Report, Standing, TimedNotice
from cardref.voice import phrases

Call: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Script:
    names: Mapping[Seat, str] = field(default_factory=dict)
    coach: bool = False
    say_turns: bool = False

    def name(self, seat: Seat) -> str:
        return self.names.get(seat) or phrases.seat_name(seat)

    def calls(self, reports: Sequence[Report]) -> list[tuple[Report, Call]]:
        """The call for each report of one moment, without what another of them makes needless."""
        kinds = set(map(type, reports))
        asked = {(each.t, each.seat) for each in reports if isinstance(each, Question)}
        gone = {each.t for each in reports if isinstance(each, notices.NoRemedy)}

        def call(report: Report) -> Call:
            match report:
                case Foul() if (report.t, report.seat) in asked:
                    return ()
                case Foul() if Forfeit in kinds or report.t in gone:
                    return (phrases.FOUL, *self.accusation(report))
                case events.Race() if report.t in gone:
                    return ()
                case RoundOver() if GameOver in kinds:
                    return ()
                case Advice.READY if Opening in kinds:
                    return ()
                case NextTurn() if Opening in kinds:
                    return self.turn(report)
            return self.call(report)

        return [(report, call(report)) for report in reports]

    def call(self, report: Report) -> Call:
        """Empty for what is not said aloud."""
        if isinstance(report, Advice):
            return (report.value,)
        if isinstance(report, TimedNotice):
            return self._notice(report)
        return self._ruling(report) or self._result(report)

    def accusation(self, foul: Foul) -> Call:
        """Who did what."""
        onto = foul.onto_stands_for or (foul.onto.rank if foul.onto else None)
        if foul.same_colour and foul.card:
            return self._to(
                foul.seat, phrases.RED_ON_RED if foul.card.is_red else phrases.BLACK_ON_BLACK
            )
        if foul.rule is Rule.WRONG_RANK:
            return self._to(foul.seat, *_cards(foul.card, onto, alone=phrases.NO_ACE))
        is_past = foul.rule is Rule.MISSED_PLAY and foul.card is not None
        hint = _cards(foul.missed, onto) if self.coach else ()
        what = phrases.HAD_A_PLAY if is_past else phrases.FOULS[foul.rule]
        return self._to(foul.seat, what.replace(".", ":") if hint else what, *hint)

    def turn(self, turn: NextTurn) -> Call:
        counts = self._counts(Measure.PAYOFF, turn.payoff) if turn.payoff else ()
        return (*counts, *self._to(turn.seat, phrases.YOUR_TURN))

    def seating(self, seats: Sequence[Seat]) -> Call:
        named = (seat for seat in seats if self.names.get(seat))
        return tuple(
            word for seat in named for word in (self.name(seat), phrases.WHEREABOUTS[seat])
        )

    def _ruling(self, event: Event) -> Call:
        match event:
            case events.Spit():
                return (phrases.SPIT,)
            case Foul():
                return (phrases.FOUL, *self.accusation(event), *_remedy(event))
            case events.Penalty():
                return _penalty(event)
            case events.Race(too_close=False):
                return self._to(event.seat, phrases.LOST_RACE, phrases.TAKE_IT_BACK)
            case events.Play(stands_for=Rank() as rank, verdict=events.Verdict.LEGAL):
                return (phrases.stands_for(rank),)
            case NextTurn() if self.say_turns:
                return self.turn(event)
        return ()

    def _result(self, event: Event) -> Call:
        match event:
            case Forfeit():
                return (self.name(event.seat), phrases.FORFEITS[event.cause])
            case RoundOver(seat=seat):
                return (self.name(seat), phrases.WINS_ROUND) if seat else (phrases.STALLED,)
            case GameOver(seat=Seat() as seat):
                return self._winners(event.seats or (seat,), phrases.WINS_GAME, phrases.WIN_GAME)
            case GameOver():
                return (phrases.DRAWN,)
            case events.Slap(seat=Seat() as seat):
                pile = phrases.SMALLER if event.cards < event.other_cards else phrases.BIGGER
                return (
                    self.name(seat),
                    phrases.EITHER if event.cards == event.other_cards else pile,
                )
            case events.Slap():
                return (phrases.TOO_CLOSE,)
        return ()

    def _notice(self, notice: TimedNotice) -> Call:
        match notice:
            case notices.Reminder():
                return self._to(notice.seat, phrases.CHORES[notice.chore])
            case notices.Unreadable():
                return self._unreadable(notice)
            case Opening():
                return self._opening(notice)
            case notices.Challenge():
                onto = notice.onto.rank if notice.onto else None
                first, *rest = _cards(notice.card, onto, alone=phrases.NO_ACE)
                return (first.capitalize(), *rest, phrases.TAKE_IT_BACK)
            case notices.PutRight():
                return (phrases.THANKS,)
            case Standing():
                return (
                    self._counts(notice.of, notice.counts) if notice.counts else (phrases.NO_FOULS,)
                )
            case notices.SinglePile():
                return (self.name(notice.seat), phrases.SINGLE_PILE)
            case notices.MatchOver():
                return self._winners(notice.seats, phrases.WINS_MATCH, phrases.WIN_MATCH)
            case Question():
                asking = phrases.QUESTIONS[notice.custom], phrases.HOW_TO_ANSWER
                return (*asking, *self._to(notice.seat, phrases.IF_NOT))
        return ()

    def _unreadable(self, notice: notices.Unreadable) -> Call:
        place = notice.place
        nth = phrases.UNREADABLE_NTH.get(place.number) if place.role is Role.ROW else None
        which = nth or phrases.UNREADABLE.get(place.role, phrases.UNREADABLE[Role.ROW])
        words = (which, phrases.GLARE) if notice.glare else (which,)
        return self._to(place.seat, *words) if place.seat else words

    def _opening(self, opening: Opening) -> Call:
        if opening.resumed:
            return (phrases.RESUMED,)
        if opening.number > 1:
            return (phrases.GAME_NUMBER, f"{opening.number}.")
        match = (phrases.BEST_OF, f"{opening.best_of}.") if opening.best_of > 1 else ()
        return (phrases.OPENINGS[opening.game], *match, *self.seating(opening.seats))

    def _counts(self, measure: Measure, counts: Sequence[tuple[Seat, int]]) -> Call:
        *words, last = (word for seat, n in counts for word in (self.name(seat), f"{n},"))
        return (phrases.MEASURES[measure], *words, last.replace(",", "."))

    def _winners(self, seats: Sequence[Seat], one: str, several: str) -> Call:
        first, *others = map(self.name, seats)
        names = (first, *(word for name in others for word in (phrases.AND, name)))
        return (*names, several if others else one)

    def _to(self, seat: Seat, *words: str) -> Call:
        return (f"{self.name(seat)}:", *words)


def _cards(card: Card | None, onto: Rank | None, alone: str = "") -> Call:
    """`alone` follows a card that covers none."""
    if not card or not card.rank:
        return ()
    name = phrases.rank_name(card.rank)
    if onto:
        return name, phrases.on(onto)
    return (name, alone) if alone else (f"{name}.",)


def _remedy(foul: Foul) -> Call:
    if foul.rule is Rule.MISSED_PLAY:
        return (phrases.TAKE_BACK_DISCARD,) if foul.card else ()
    return (phrases.REMEDIES.get(foul.rule, phrases.TAKE_IT_BACK),)


def _penalty(penalty: events.Penalty) -> Call:
    if not penalty.source:
        when = phrases.AFTER_THE_ROUND
    else:
        when = phrases.FROM_THE_OPPONENT if penalty.source.seat else phrases.FROM_THE_STOCK
    cards = phrases.CARD if penalty.cards == 1 else phrases.CARDS
    return (phrases.PENALTY, str(penalty.cards), cards, when)
