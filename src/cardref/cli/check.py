"""`check` and `rules`: referee a game record with no camera, and print the house rules."""

import json
import sys
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby, islice

import click

from cardref.catalogue import listed, tr
from cardref.cli import options
from cardref.console import note, show
from cardref.errors import blamed_on
from cardref.events import MatchOver, Measure, event_json
from cardref.referee import Game, Record, events, parse_record
from cardref.referee.reading import record_text
from cardref.referee.rules import PRESETS, GameName
from cardref.referee.slips import checked
from cardref.referee.telling import with_the_table
from cardref.storage.records import cut_short_notes, load_record
from cardref.voice.script import Script

LINES_AT_ONCE = 10_000
_AS_SPOKEN = (
    events.Mistake
    | events.Penalty
    | events.Forfeit
    | events.Slap
    | events.RoundOver
    | events.GameOver
)


@options.command("check")
@click.argument("name", metavar="RECORD")
@options.with_rules
@options.json_option
def check_command(name: str, change_rules: options.RuleChange, *, as_json: bool) -> None:
    subject = tr("file.standard_input") if name == "-" else name
    with blamed_on(subject):
        piped = sys.stdin.buffer if sys.stdin else BytesIO()
        record = parse_record(record_text(piped)) if name == "-" else load_record(name)
        note(*cut_short_notes(subject, record.cut_short))
        record.rules = change_rules(lambda: record.rules)
        for who in record.rules.absent(record.players.values()):
            note(tr("check.not_playing", name=who))
        (_show_events if as_json else _show_findings)(record, record.new_game())


@options.command("rules")
@options.game_option
@options.with_rules
@options.json_option
def rules_command(
    game: GameName | None, change_rules: options.RuleChange, *, as_json: bool
) -> None:
    """Prints them as TOML that `--rules` takes back."""
    rules = change_rules(options.remembered_rules)
    settings = [each for each in rules.settings() if not game or game in each.games]
    if as_json:
        show(json.dumps({setting.name: setting.value for setting in settings}))
        return
    show(tr("rules.presets", presets=listed(PRESETS)), "version = 1")
    for heading, group in groupby(settings, lambda each: each.game and (game or each.game)):
        show("", *([f"[{heading}]"] if heading else []))
        for each in group:
            is_a_switch = isinstance(each.default, bool)
            meaning = tr("rules.if_true", meaning=each.meaning) if is_a_switch else each.meaning
            show(f"{each!s:27} # {meaning} {each.hint}".rstrip())


def _show_findings(record: Record, game: Game) -> None:
    judged = list(zip(record.lines, checked(record, game), strict=True))
    script, lines, fouls = Script(record.players, coach=True), [], 0
    for line, (found, slips) in judged:
        findings = filter(None, [*slips, *(_finding(event, script) for event in found)])
        lines += [_on_line(line, words) for words in findings]
        if any(isinstance(event, events.GameOver) for event in found):
            lines += _score(record, game, script)
        fouls += sum(isinstance(event, events.Foul) for event in found)
    lines += [
        tr("check.illegal_last_card", name=script.name(seat), seat=seat)
        for seat in game.seats
        if game.last_card_is_illegal(seat) and not game.cards_left(seat) and not game.deal_is_over
    ]
    key = "check.total_with_slips" if any(slips for _, (_, slips) in judged) else "check.total"
    played = tr("check.lines" if record.lines else "check.no_lines", count=len(set(record.lines)))
    called = tr("check.fouls" if fouls else "check.no_fouls", count=fouls)
    show(*lines, tr(key, lines=played, fouls=called))


def _show_events(record: Record, game: Game) -> None:
    """Prints them once the whole record is known to make sense."""
    slips: list[str] = []

    def judged() -> Iterator[list[events.Event]]:
        for line, (found, its_slips) in zip(record.lines, checked(record, game), strict=True):
            slips.extend(_on_line(line, slip) for slip in its_slips)
            yield found

    told = list(zip(record.lines, with_the_table(record, game, judged()), strict=True))
    numbered = ((line, event) for line, found in told for event in found)
    while some := list(islice(numbered, LINES_AT_ONCE)):
        show(*(json.dumps({"line": line, **event_json(e, e.t)}) for line, e in some))
    note(*slips)


def _on_line(line: int, words: str) -> str:
    return tr("record.on_line", line=line, words=words)


def _score(record: Record, game: Game, script: Script) -> Iterator[str]:
    score = record.score(game)
    if any(score.points.values()):
        yield " ".join(script.standing(Measure.POINTS, score.points.items()))
    if winners := score.winners(record.rules.best_of):
        yield script.words([MatchOver(0, winners)])


def _finding(event: events.Event, script: Script) -> str:
    match event:
        case events.Foul():
            return f"{event.rule}: {' '.join(script.accusation(event))} {event.rule.sentence}"
        case events.Doubt():
            return tr("check.doubt", name=script.name(event.seat), rule=event.rule)
        case events.Mismatch(found=found, place=place):
            key = "check.mismatch" if found else "check.not_bare"
            return tr(key, expected=event.expected or tr("check.nothing"), place=place, found=found)
    return script.words([event]) if isinstance(event, _AS_SPOKEN) else ""
