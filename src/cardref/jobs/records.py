"""`check`: referees a game record, with no camera."""

import json
import sys
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import Path

from cardref.analysis.slips import checked
from cardref.messages.console import note, show
from cardref.messages.errors import blamed_on
from cardref.output.formats import cut_short_note, event_json
from cardref.referee.events import (
    Doubt,
    Event,
    Forfeit,
    Foul,
    GameOver,
    Mismatch,
    Penalty,
    RoundOver,
    Slap,
)
from cardref.referee.game import Game
from cardref.referee.reading import read_record_from
from cardref.referee.record import Record
from cardref.referee.rules import HouseRules
from cardref.session.chronicle import chronicled
from cardref.storage.records import load_record
from cardref.umpire.notices import MatchOver, Measure, Report, Standing
from cardref.voice.script import Script

LINES_AT_ONCE = 10_000
STANDARD_INPUT = "standard input"
_NOTABLE = (Foul, Doubt, Mismatch, Penalty, Forfeit, Slap, RoundOver, GameOver)


def opened(name: str | Path) -> Record:
    record = load_record(name)
    if record.cut_short:
        note(cut_short_note(name, record.cut_short))
    return record


def _piped() -> Record:
    with blamed_on(STANDARD_INPUT):
        record = read_record_from(sys.stdin.buffer if sys.stdin else BytesIO())
    if record.cut_short:
        note(cut_short_note(STANDARD_INPUT, record.cut_short))
    return record


def check(name: str, changed: Callable[[HouseRules], HouseRules], *, as_json: bool) -> None:
    """`changed` gives the rules to judge by, from the record's own."""
    record = _piped() if name == "-" else opened(name)
    record.rules = changed(record.rules)
    for who in record.rules.absent(record.players.values()):
        note(f"{who} has a handicap, but is not among the players.")
    with blamed_on(STANDARD_INPUT if name == "-" else name):
        game = record.new_game()
        if as_json:
            _show_events(record, game)
            return
        judged = list(zip(record.lines, checked(record, game), strict=True))
    script, lines, fouls = Script(record.players, coach=True), [], 0
    for line, (events, slips) in judged:
        notable = [event for event in events if isinstance(event, _NOTABLE)]
        lines += [
            f"line {line}: {words}" for words in (*slips, *(_finding(e, script) for e in notable))
        ]
        if any(isinstance(event, GameOver) for event in notable):
            lines += [" ".join(script.call(report)) for report in _score(record, game)]
        fouls += sum(isinstance(event, Foul) for event in notable)
    lines += [
        f"{script.name(seat)}'s last card was illegal, and wins nothing. If it stayed there, "
        f"add `{seat} is out`, which forfeits."
        for seat in game.seats
        if game.last_card_is_illegal(seat) and not game.cards_left(seat) and not game.deal_is_over
    ]
    slipped = (
        " A deal with a slip in it is won by nobody." if any(s for _, (_, s) in judged) else ""
    )
    played = _counted(len(set(record.lines)), "line")
    show(*lines, f"{played} of play, {_counted(fouls, 'foul')}.{slipped}")


def _show_events(record: Record, game: Game) -> None:
    """Prints them as JSON, once the whole record is known to make sense."""
    slips: list[str] = []

    def judged() -> Iterator[list[Event]]:
        for line, (events, its_slips) in zip(record.lines, checked(record, game), strict=True):
            slips.extend(f"line {line}: {slip}" for slip in its_slips)
            yield events

    told = list(zip(record.lines, chronicled(record, game, judged()), strict=True))
    found = ((line, event) for line, events in told for event in events)
    while some := list(islice(found, LINES_AT_ONCE)):
        show(*(json.dumps({"line": line, **event_json(e, e.t)}) for line, e in some))
    for slip in slips:
        note(slip)


def _counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'' if count == 1 else 's'}"


def _score(record: Record, game: Game) -> Iterator[Report]:
    score = record.score(game)
    if any(score.points.values()):
        yield Standing(0, Measure.POINTS, tuple(score.points.items()))
    if winners := score.winners(record.rules.best_of):
        yield MatchOver(0, winners)


def _finding(event: Event, script: Script) -> str:
    match event:
        case Foul():
            return f"{event.rule}: {' '.join(script.accusation(event))} {event.rule.sentence}"
        case Doubt():
            return (
                f"unsure, and so no foul: {script.name(event.seat)} may have broken {event.rule}."
            )
        case Mismatch():
            expected = event.expected or "nothing"
            instead = f", not {event.found}" if event.found else ""
            return f"by the lines above, {expected} lies face up on {event.place}{instead}."
    return " ".join(script.call(event))
