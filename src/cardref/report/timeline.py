"""The report's timeline: each action in words, with the table as it then lay."""

from itertools import accumulate, zip_longest

from cardref.analysis.story import Moment, Story
from cardref.diagram import counted_backs, table_rows
from cardref.output.formats import Json, clock
from cardref.referee.actions import Count, Deal, Move, Pause, SetTurn, TurnUp
from cardref.referee.events import Foul, GameOver, Race, RoundOver, Spit
from cardref.report.words import Words

_MARKS = {Foul: "foul", GameOver: "end", RoundOver: "end", Race: "race", Spit: "spit"}


def timeline(story: Story, words: Words) -> list[Json]:
    """A move that was told after a later one takes its time, so that no time runs backwards."""
    moments, game = story.moments, story.record.new_game()
    times = accumulate((moment.action.t for moment in moments), max)
    texts = (_text(moment, then, words) for moment, then in zip_longest(moments, moments[1:]))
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


def _text(moment: Moment, following: Moment | None, words: Words) -> str:
    action, sentences = moment.action, list(map(words.event, moment.events))
    match action:
        case Deal() if not (following and isinstance(following.action, Deal)):
            sentences.insert(0, "The referee joins." if action.joined else "The cards are dealt.")
        case Pause():
            sentences.append(f"The game was paused for {action.seconds:.0f} s.")
        case Count():
            sentences.append("A count is put right.")
        case SetTurn():
            sentences.append(f"The players give the turn to {words.script.name(action.seat)}.")
    sentences += ["The players overruled the referee."] * action.overruled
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
