"""Each action of a game in words, with the table as it then lay."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from cardref.catalogue import listed, tr
from cardref.events import Json, clock
from cardref.referee import Card, Seat, events
from cardref.referee.actions import (
    Action,
    Count,
    Deal,
    Learning,
    Move,
    Out,
    Pause,
    SetTurn,
    Struck,
    TurnUp,
    Wait,
)
from cardref.referee.changes import ABSENT
from cardref.referee.events import Breach, Event, Foul, GameOver, Race, RoundOver, Spit
from cardref.referee.trails import pile_named_by
from cardref.reports.diagram import counted_backs, table_rows
from cardref.reports.rounds import Figure, Round, choice_of_pile
from cardref.reports.story import Moment, Story
from cardref.voice.script import Script, card_text

_MARKS = {Foul: "foul", GameOver: "end", RoundOver: "end", Race: "race"}


def event_words(event: Event, script: Script) -> str:
    """Empty for what is not worth a line."""
    name = script.name(seat) if (seat := getattr(event, "seat", None)) else None
    match event:
        case events.Play():
            key = "report.move.play" if event.onto else "report.move.begins"
            return tr(key, name=name, card=card_text(event.card), onto=card_text(event.onto))
        case _ if isinstance(event, events.CARD_MOVES):
            key = f"report.move.{type(event).__name__.lower()}"
            return tr(key, name=name, card=card_text(event.card))
        case Foul():
            return tr("report.foul", accusation=" ".join(script.accusation(event)))
        case Spit() | events.Mistake() | events.Penalty() | events.Forfeit() | events.Slap():
            return script.words([event])
        case RoundOver():
            return tr("voice.wins_round" if name else "report.stalls", name=name)
        case GameOver():
            side = event.seats or ([event.seat] if event.seat else [])
            names = " ".join(script.names_of(side)) if side else None
            return tr("report.wins" if side else "report.drawn", names=names, count=len(side))
        case events.Mismatch(found=found):
            return tr("report.shows" if found else "report.shows_nothing", card=card_text(found))
        case events.Collect():
            return tr("report.takes" if name else "report.cleared", name=name, count=event.cards)
    return ""


def race_words(race: Race, script: Script, *, is_theirs: bool = False) -> str:
    """The margin is left out unless it is more than the error in timing it."""
    key = (
        "report.their_race"
        if is_theirs
        else "report.close_race"
        if race.too_close
        else "report.race"
    )
    winner, loser = script.name(race.winner), script.name(race.seat)
    return tr(key, winner=winner, loser=loser, margin=max(race.margin, 0.1))


def is_turned_round(story: Story, index: int) -> bool:
    """Whether it is the players who say that this card came second."""
    return any(edit.part == ABSENT for edit in story.moments[index].action.edits)


def timeline(story: Story, rounds: Sequence[Round], script: Script) -> list[Json]:
    """A move that was told after a later one takes its time, so that no time runs backwards."""
    moments, game = story.moments, story.record.new_game()
    times = accumulate((moment.action.t for moment in moments), max)
    counts = (each for deal in rounds for each in _cards_left(story, deal))
    shared_out = {each.share.end: _shared_out(story, each, script) for each in rounds if each.share}
    return [
        {
            "t": t,
            "at": clock(t),
            "text": " ".join(filter(None, (_text(story, index, script), shared_out.get(index)))),
            "mark": _mark(moment),
            "rows": list(table_rows(game).items()),
            "backs": [*counted_backs(game), *backs],
            "left": left,
            "marked": marked_after(moment),
        }
        for index, (moment, t, left, backs, _) in enumerate(
            zip(moments, times, counts, _to_turn(story), story.record.judged(game), strict=True)
        )
    ]


def marked_after(moment: Moment) -> list[str]:
    """Where the card lies that a moment is about."""
    foul, pile = moment.first(Breach), pile_named_by(moment.action)
    if foul and foul.missed and not isinstance(moment.action, Move):
        return marked_card(moment, foul.missed)
    return [str(pile)] if pile else []


def marked_card(moment: Moment, card: Card | None) -> list[str]:
    return [str(place) for place in moment.piles if place.seat and moment.top(place) == card]


def _mark(moment: Moment) -> str:
    if isinstance(moment.action, Struck):
        return "struck"
    return next((mark for kind, mark in _MARKS.items() if moment.first(kind)), "")


def _cards_left(story: Story, deal: Round) -> Iterator[dict[Seat, str]]:
    """They are sure if every play was seen, and the winner's count came to nothing."""
    moments = [story.moments[index] for index in deal.moments]
    ends = (each for each in moments if isinstance(each.action, Out) and each.action.seat)
    is_sure = all(figure.is_sure for figure in deal.plays.values())
    is_sure &= all(0 in each.left.values() for each in ends)
    for moment in moments:
        yield {seat: str(Figure(cards, is_sure)) for seat, cards in moment.left.items()}


def _shared_out(story: Story, deal: Round, script: Script) -> str:
    assert deal.share
    counts = listed(f"{script.name(seat)} {cards}" for seat, cards in deal.cards_after.items())
    said = choice_of_pile(story, deal.share, script), counts and tr("report.cards", counts=counts)
    return " ".join(filter(None, said))


def _text(story: Story, index: int, script: Script) -> str:
    moment, following = story.moments[index], story.record.actions[index + 1 : index + 2]
    action, sentences = moment.action, [event_words(each, script) for each in moment.events]
    if race := moment.first(Race):
        sentences.append(race_words(race, script, is_theirs=is_turned_round(story, index)))
    match action:
        case Deal() if not any(isinstance(each, Deal) for each in following):
            sentences.insert(0, tr("report.joins") if action.joined else tr("report.dealt"))
        case Move() if not any(sentences) or (
            moment.first(events.Flip) is not None and not action.seat
        ):
            sentences = [_unjudged(action, moment, script)]
        case Wait() if not any(sentences):
            sentences.append(tr("report.waits", name=script.name(action.seat)))
        case Struck(action=Move(card=card) | TurnUp(card=card)):
            sentences.append(tr("report.struck_card", card=card_text(card)))
        case Struck():
            sentences.append(tr("report.struck"))
    sentences.append(_beside_the_play(action, script))
    sentences += [tr("report.overruled")] * action.overruled
    return " ".join(filter(None, sentences))


def _unjudged(move: Move, moment: Moment, script: Script) -> str:
    """Of a move that has no event, or whose event only guesses its player."""
    card = card_text(move.card)
    if move.seat:
        return tr("report.move.fill", name=script.name(move.seat), card=card)
    flip = moment.first(events.Flip)
    return tr("report.move.flipped" if flip else "report.move.unexplained", card=card)


def _to_turn(story: Story) -> list[list[str]]:
    """For each moment, the piles that have a card face down, since one is turned up there later."""
    coming: set[str] = set()
    found = []
    for moment in reversed(story.moments):
        found.append(sorted(coming))
        if isinstance(moment.action, TurnUp):
            coming.add(str(moment.action.place))
        elif isinstance(moment.action, Deal):
            coming.clear()
    return found[::-1]


def _beside_the_play(action: Action, script: Script) -> str:
    match action:
        case Pause():
            return tr("report.paused", seconds=action.seconds)
        case Count() if action.edits:
            return tr("report.recounted")
        case Learning():
            key = "report.learning" if action.is_learning else "report.not_learning"
            return tr(key, name=script.name(action.seat))
        case SetTurn():
            return tr("report.turn_given", name=script.name(action.seat))
    return ""
