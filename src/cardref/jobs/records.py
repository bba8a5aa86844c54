"""`check`, `stats` and `rules`: what needs no camera."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from cardref.analysis.careers import careers
from cardref.console import note, show
from cardref.errors import InputError, blamed_on
from cardref.formats import event_json
from cardref.games import GAMES
from cardref.referee.actions import Deal, Move, TurnUp
from cardref.referee.cards import Card
from cardref.referee.events import Doubt, Event, Foul, GameOver, Mismatch, RoundOver
from cardref.referee.record import Record
from cardref.referee.rules import GAME_NAMES, GameName, HouseRules
from cardref.referee.table import Role, Seat
from cardref.storage.home import games_folder, saved_games
from cardref.storage.records import load_record
from cardref.voice.script import Script

_NOTABLE = (Foul, Doubt, Mismatch, RoundOver, GameOver)


def opened(name: str | Path) -> Record:
    record = load_record(name)
    if record.cut_short:
        note(f"{name}: line {record.cut_short} is cut short or cannot be read, and is left out.")
    return record


def check(name: str, *, as_json: bool) -> None:
    record = opened(name)
    with blamed_on(name):
        numbered = zip(record.lines, record.judged(), strict=True)
        if as_json:
            show(
                *(
                    json.dumps({"line": line, **event_json(e, e.t)})
                    for line, events in numbered
                    for e in events
                )
            )
            return
        notable = [
            (line, e) for line, events in numbered for e in events if isinstance(e, _NOTABLE)
        ]
    script = Script(record.players, coach=True)
    fouls = sum(isinstance(event, Foul) for _, event in notable)
    show(*(f"line {line}: {_finding(event, script)}" for line, event in notable))
    show(*_repeated_cards(record))
    show(f"{_counted(len(record.actions), 'line')} of play, {_counted(fouls, 'foul')}.")


def _counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count != 1)}"


def _repeated_cards(record: Record) -> Iterator[str]:
    """With one deck, a card that is typed as showing twice in a round is a slip."""
    first_lines: dict[Card, int] = {}
    dealer: Seat | None = None
    typed = record.actions if record.exact and GAMES[record.game].one_deck else []
    for line, action in zip(record.lines, typed, strict=False):
        shown: Sequence[Card | None] = ()
        if isinstance(action, Deal):
            is_second = dealer and dealer is not action.seat
            first_lines, shown = first_lines if is_second else {}, action.tops
        elif isinstance(action, TurnUp) or (
            isinstance(action, Move) and action.source and action.source.role is Role.STOCK
        ):
            shown = [action.card]
        dealer = action.seat if isinstance(action, Deal) else None
        for card in (card for card in shown if card and card.rank and card.suit):
            if card in first_lines:
                yield f"line {line}: {card} has already shown, on line {first_lines[card]}."
            first_lines.setdefault(card, line)


def _finding(event: Event, script: Script) -> str:
    match event:
        case Foul():
            return f"{event.rule}: {' '.join(script.call(event))}. {event.rule.sentence}"
        case Doubt():
            return (
                f"unsure, and so no foul: {script.name(event.seat)} may have broken {event.rule}."
            )
        case Mismatch():
            expected, instead = (
                event.expected or "nothing",
                f", not {event.found}" * bool(event.found),
            )
            return f"by the lines above, {expected} lies face up on {event.place}{instead}."
    return " ".join(script.call(event))


def stats(names: Sequence[str], *, as_json: bool) -> None:
    players = careers(_readable_records(list(dict.fromkeys(names))) if names else _saved_records())
    if not players:
        note(f"No games are saved in {games_folder()} yet. `cardref live` saves each one there.")
    elif as_json:
        show(*(json.dumps(asdict(player)) for player in players))
    else:
        heads = [
            "Player",
            "Game",
            "Played",
            "Won",
            "Rounds won",
            "Plays",
            "Fouls",
            "Plays a minute",
            "Reaction, s",
        ]
        rows = [
            heads,
            *(["-" if v is None else str(v) for v in asdict(p).values()] for p in players),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        show(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def _readable_records(names: Sequence[str | Path]) -> Iterator[Record]:
    for name in names:
        if Path(name).is_dir():
            yield from _readable_records(sorted(Path(name).glob("*.txt")))
            continue
        record = opened(name)
        with blamed_on(name):
            for _ in record.judged():
                pass
        yield record


def _saved_records() -> Iterator[Record]:
    for path in saved_games():
        try:
            yield from _readable_records([path])
        except InputError as error:
            note(f"Left out {error}")


def rules(in_force: HouseRules, game: GameName | None, *, as_json: bool) -> None:
    """As TOML that `--rules` takes back."""
    settings = [setting for setting in in_force.settings() if game in {None, setting.game}]
    if as_json:
        show(json.dumps({setting.name: setting.value for setting in settings}))
        return
    show("version = 1")
    for name in [game] if game else GAME_NAMES:
        show("", f"[{name}]")
        for setting in (setting for setting in settings if setting.game == name):
            choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
            condition = "If true: " * isinstance(setting.default, bool)
            show(f"{setting!s:27} # {condition}{setting.meaning}{choices}")
