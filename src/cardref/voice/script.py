"""The words of each call. A call is a run of phrases, few enough to be rendered ahead."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from cardref import events as notices
from cardref.catalogue import CATALOGUE, tr
from cardref.events import Advice, AnyEvent, Measure, Notice
from cardref.referee import Card, Rank, Role, Seat, Suit, events
from cardref.referee.cards import index_of
from cardref.referee.events import Breach, Foul, Mistake, Rule
from cardref.voice.phrases import Phrases, as_a_sentence, spoken


@dataclass(frozen=True)
class Script:
    names: Mapping[Seat, str] = field(default_factory=dict)
    coach: bool = False
    say_turns: bool = False

    def name(self, seat: Seat) -> str:
        return self.names.get(seat) or tr(f"voice.player.{seat}")

    def names_of(self, seats: Sequence[Seat]) -> Phrases:
        first, *others = seats
        if not others:
            return (self.name(first),)
        return spoken("voice.both", first=self.name(first), second=self.names_of(others))

    def words(self, moment: Sequence[AnyEvent]) -> str:
        """All that is said of the events of one moment."""
        return " ".join(chain(*self.calls(moment)))

    def calls(self, moment: Sequence[AnyEvent]) -> list[Phrases]:
        """The call for each event of one moment, without what another of them makes needless."""
        kinds = set(map(type, moment))
        asked = {(each.t, each.seat) for each in moment if isinstance(each, notices.Question)}
        gone = {each.t for each in moment if isinstance(each, notices.NoRemedy)}
        says_turns = (self.say_turns or notices.Opening in kinds) and notices.Hint not in kinds

        def call(event: AnyEvent) -> Phrases:
            match event:
                case Foul() if (event.t, event.seat) in asked:
                    return ()
                case Breach() if events.Forfeit in kinds or event.t in gone:
                    return self._breach(event)
                case events.Race() if event.t in gone:
                    return ()
                case events.RoundOver() if events.GameOver in kinds:
                    return ()
                case Advice.READY if notices.Opening in kinds:
                    return ()
                case events.NextTurn() if says_turns:
                    counts = self.standing(Measure.PAYOFF, event.payoff) if event.payoff else ()
                    return counts + self._to(event.seat, "voice.your_turn")
            return self._call(event)

        return list(map(call, moment))

    def accusation(self, foul: Breach) -> Phrases:
        """Who did what."""
        onto = foul.onto_stands_for or (foul.onto.rank if foul.onto else None)
        is_coached = self.coach or isinstance(foul, Mistake)
        kind, hint = str(foul.rule), foul.missed.rank if foul.missed and is_coached else None
        if foul.same_colour and foul.card:
            kind = "red_on_red" if foul.card.is_red else "black_on_black"
        elif foul.rule is Rule.MISSED_PLAY and foul.card:
            kind = "had_a_play"
        if hint and foul.rule is Rule.MISSED_PLAY:
            card = _on("voice.card_on", hint, onto) if onto else rank_name(hint)
            return self._to(foul.seat, f"voice.accusation.{kind}_named", card=card)
        return self._to(foul.seat, f"voice.accusation.{kind}", misfit=_misfit(foul.card, onto))

    def seating(self, seats: Sequence[Seat]) -> Phrases:
        named = (seat for seat in seats if self.names.get(seat))
        return tuple(chain(*(self._to(seat, f"voice.whereabouts.{seat}") for seat in named)))

    def standing(self, measure: Measure, counts: Iterable[tuple[Seat, int]]) -> Phrases:
        return spoken(f"voice.standing.{measure}", counts=self.counts(counts))

    def counts(self, counts: Iterable[tuple[Seat, int]]) -> Phrases:
        (seat, count), *rest = counts
        first = self._to(seat, "voice.count", count=count)
        return spoken("voice.counts", first=first, rest=self.counts(rest)) if rest else first

    def _call(self, event: AnyEvent) -> Phrases:
        match event:
            case Advice():
                return spoken(event.key)
            case notices.Hint():
                return self._hint(event)
            case Notice():
                return self._notice(event)
        return self._ruling(event) or self._result(event)

    def _breach(self, breach: Breach) -> Phrases:
        """A learner hears no "Foul", and is told what would have fitted."""
        if not isinstance(breach, Mistake):
            return spoken("voice.foul", accusation=self.accusation(breach))
        if not breach.fitting or breach.same_colour:
            return self.accusation(breach)
        onto = breach.onto_stands_for or (breach.onto.rank if breach.onto else None)
        key, on = "voice.only_fits" if onto else "voice.only_starts", _form("on", onto)
        return self._to(breach.seat, key, cards=_any_of(breach.fitting), on=on)

    def _hint(self, hint: notices.Hint) -> Phrases:
        return self._to(
            hint.seat, hint.key, count=hint.count, cards=_any_of(hint.ranks),
            look=_form("look_at", hint.rank), yours=_form("your", hint.rank),
            on=_form("on_the", hint.onto),
        )  # fmt: skip

    def _ruling(self, event: AnyEvent) -> Phrases:
        match event:
            case events.Spit():
                return spoken("voice.spit")
            case Breach():
                return self._breach(event) + _remedy(event)
            case events.Penalty(source=source):
                when = "later" if not source else "from_opponent" if source.seat else "from_stock"
                return spoken(f"voice.penalty.{when}", count=event.cards)
            case events.Race(too_close=False):
                return self._to(event.seat, "voice.lost_race")
            case events.Play(stands_for=Rank() as rank, verdict=events.Verdict.LEGAL):
                return spoken(f"voice.stands_for.{rank.name.lower()}")
        return ()

    def _result(self, event: AnyEvent) -> Phrases:
        match event:
            case events.Forfeit():
                return self._to(event.seat, f"voice.forfeit.{event.cause}")
            case events.RoundOver(seat=seat):
                return self._to(seat, "voice.wins_round" if seat else "voice.stalled")
            case events.GameOver(seat=Seat() as seat):
                return self._winners("voice.wins_game", event.seats or (seat,))
            case events.GameOver():
                return spoken("voice.drawn")
            case events.Slap(seat=seat, cards=cards, other_cards=others):
                pile = "equal" if cards == others else "smaller" if cards < others else "bigger"
                return self._to(seat, f"voice.slap.{pile if seat else 'too_close'}")
        return ()

    def _notice(self, notice: Notice) -> Phrases:
        match notice:
            case notices.Reminder():
                return self._to(notice.seat, f"voice.chore.{notice.chore}")
            case notices.Unreadable(place=place):
                names = f"{place.role}{place.number}", place.role, Role.ROW
                key = next(filter(CATALOGUE.get, (f"voice.unreadable.{each}" for each in names)))
                return self._to(place.seat, key) + spoken("voice.glare") * notice.glare
            case notices.Opening():
                return self._opening(notice)
            case notices.Challenge():
                misfit = _misfit(notice.card, notice.onto.rank if notice.onto else None)
                return as_a_sentence(misfit) + spoken("voice.take_it_back")
            case notices.PutRight():
                return spoken("voice.thanks")
            case notices.Standing(counts=counts):
                return self.standing(notice.of, counts) if counts else spoken("voice.no_fouls")
            case notices.SinglePile():
                return self._to(notice.seat, "voice.single_pile")
            case notices.MatchOver() | notices.TargetReached():
                is_match = isinstance(notice, notices.MatchOver)
                return self._winners(
                    "voice.wins_match" if is_match else "voice.target", notice.seats
                )
            case notices.Question():
                return spoken(notice.key) + self._to(notice.seat, "voice.how_to_answer")
        return ()

    def _opening(self, opening: notices.Opening) -> Phrases:
        if opening.resumed:
            return spoken("voice.resumed")
        if opening.number > 1:
            return spoken("voice.game_number", number=opening.number)
        best_of = spoken("voice.best_of", number=opening.best_of) if opening.best_of > 1 else ()
        return spoken(f"voice.opening.{opening.game}") + best_of + self.seating(opening.seats)

    def _winners(self, key: str, seats: Sequence[Seat]) -> Phrases:
        return spoken(key, names=self.names_of(seats), count=len(seats))

    def _to(self, seat: Seat | None, key: str, **fields: object) -> Phrases:
        return spoken(key, name=seat and self.name(seat), **fields)


def card_text(card: Card | None) -> str:
    if not card:
        return tr("card.none")
    if not card.rank or card.rank is Rank.JOKER:
        return tr("card.joker" if card.rank else "card.unread")
    return index_of(card.rank) + ("♠♥♦♣"[list(Suit).index(card.suit)] if card.suit else "")


def rank_name(rank: Rank) -> str:
    return tr(f"voice.rank.{rank.name.lower()}")


def _form(form: str, rank: Rank | None) -> Phrases:
    """A rank with the words that agree with it, in a language that has genders."""
    return spoken(f"voice.{form}.{rank.name.lower()}") if rank else ()


def _any_of(ranks: Sequence[Rank]) -> Phrases:
    """As in "a four, a six or an eight"."""
    if len(ranks) < 2:
        return _form("a", next(iter(ranks), None))
    key = "voice.counts" if ranks[2:] else "voice.either"
    return spoken(key, first=_form("a", ranks[0]), rest=_any_of(ranks[1:]))


def _on(key: str, rank: Rank, onto: Rank) -> Phrases:
    """The two cards are apart: in one breath, "ten on" is heard as "turn on"."""
    return spoken(key, card=rank_name(rank), on=tr(f"voice.on.{onto.name.lower()}"))


def _misfit(card: Card | None, onto: Rank | None) -> Phrases:
    if not card or not card.rank:
        return ()
    if not onto:
        return spoken("voice.no_ace", card=rank_name(card.rank))
    return _on("voice.misfit", card.rank, onto)


def _remedy(foul: Breach) -> Phrases:
    if foul.rule is Rule.MISSED_PLAY and not foul.card:
        return ()
    key = f"voice.remedy.{foul.rule}"
    return spoken(key if key in CATALOGUE else "voice.take_it_back")
