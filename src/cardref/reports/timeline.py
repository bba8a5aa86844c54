"""The report's timeline: each action in words, with the table as it then lay."""

from itertools import accumulate, zip_longest

from cardref.catalogue import tr
from cardref.events import Json, clock
from cardref.referee import events
from cardref.referee.actions import Count, Deal, Move, Pause, SetTurn, TurnUp
from cardref.referee.events import Event, Foul, GameOver, Race, RoundOver, Spit
from cardref.reports.diagram import counted_backs, table_rows
from cardref.reports.story import Moment, Story
from cardref.voice.script import Script, card_text

_MARKS = {Foul: "foul", GameOver: "end", RoundOver: "end", Race: "race", Spit: "spit"}


def event_words(event: Event, script: Script) -> str:
    """Empty for what is not worth a line."""
    name = script.name(seat) if (seat := getattr(event, "seat", None)) else None
    match event:
        case events.Play():
            is_unsure = event.verdict is events.Verdict.UNSURE
            key = "report.move.unsure" if is_unsure else "report.move.play"
            return tr(key, name=name, card=card_text(event.card), onto=card_text(event.onto))
        case _ if isinstance(event, events.CARD_MOVES):
            key = f"report.move.{type(event).__name__.lower()}"
            return tr(key, name=name, card=card_text(event.card))
        case Foul():
            return tr("report.foul", accusation=" ".join(script.accusation(event)))
        case Spit() | events.Penalty() | events.Forfeit() | events.Slap():
            return script.words([event])
        case RoundOver():
            return tr("voice.wins_round" if name else "report.stalls", name=name)
        case GameOver():
            side = event.seats or ([event.seat] if event.seat else [])
            names = " ".join(script.names_of(side)) if side else None
            return tr("report.wins" if side else "report.drawn", names=names, count=len(side))
        case events.Collect():
            return tr("report.takes" if name else "report.cleared", name=name, count=event.cards)
    return ""


def race_words(race: Race, script: Script) -> str:
    key = "report.close_race" if race.too_close else "report.race"
    winner, loser = script.name(race.winner), script.name(race.seat)
    return tr(key, winner=winner, loser=loser, margin=race.margin)


def timeline(story: Story, script: Script) -> list[Json]:
    """A move that was told after a later one takes its time, so that no time runs backwards."""
    moments, game = story.moments, story.record.new_game()
    times = accumulate((moment.action.t for moment in moments), max)
    texts = (_text(moment, then, script) for moment, then in zip_longest(moments, moments[1:]))
    return [
        {
            "t": t,
            "at": clock(t),
            "text": text,
            "mark": next((mark for kind, mark in _MARKS.items() if moment.first(kind)), ""),
            "rows": list(table_rows(game).items()),
            "backs": [*counted_backs(game), *backs],
            "left": moment.left,
            "marked": str(moment.action.target) if isinstance(moment.action, Move) else None,
        }
        for moment, t, text, backs, _ in zip(
            moments, times, texts, _to_turn(story), story.record.judged(game), strict=True
        )
    ]


def _text(moment: Moment, following: Moment | None, script: Script) -> str:
    action, sentences = moment.action, [event_words(each, script) for each in moment.events]
    match action:
        case Deal() if not (following and isinstance(following.action, Deal)):
            sentences.insert(0, tr("report.joins") if action.joined else tr("report.dealt"))
        case Pause():
            sentences.append(tr("report.paused", seconds=action.seconds))
        case Count():
            sentences.append(tr("report.recounted"))
        case SetTurn():
            sentences.append(tr("report.turn_given", name=script.name(action.seat)))
    sentences += [tr("report.overruled")] * action.overruled
    return " ".join(filter(None, sentences))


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
