"""What the page shows of the game."""

from functools import lru_cache

from cardref.analysis.story import Story
from cardref.diagram import counted_backs, table_rows
from cardref.games import GAMES, display_of
from cardref.live.calls import Call
from cardref.live.game import LiveGame
from cardref.live.station import Station
from cardref.output.formats import Json, clock
from cardref.output.questionnaire import in_words, rules_in_force
from cardref.referee.events import Collect, Foul, Race, Spit
from cardref.referee.table import Role
from cardref.report.summary import Summary
from cardref.report.words import Words
from cardref.session import host
from cardref.umpire.changes import changes_in
from cardref.umpire.match import Match
from cardref.umpire.notices import MatchOver, Measure, Standing
from cardref.umpire.umpire import Umpire
from cardref.voice.phrases import QUESTIONS
from cardref.voice.script import Script

FRESH_SECONDS = 5.0
OTHER_CALLS_SHOWN = 8
"""Every foul is shown, however old."""


def state(station: Station) -> Json:
    live = station.game
    with live.lock:
        question, umpire = live.host.question, live.session.umpire
        won = live.finished
        shown: Json = {
            "changes": live.changes,
            "now": round(live.now, 2),
            "needs_setup": station.is_new_here or bool(station.trouble),
            "paused": live.paused,
            "notice": live.notice,
            "question": QUESTIONS[question.custom] if question else None,
            "is_awaiting": live.session.awaited is not None,
            "can_resume": live.series.on_offer is not None,
            "undo": station.corrections.undoable,
            "named_twice": str(twice) if (twice := station.corrections.named_twice) else None,
            "captions": [
                {"number": e.number, "words": e.words, "tone": e.tone, "at": _at(e.said_at)}
                | {"said_at": e.said_at, "is_fresh": e.is_fresh(live.now)}
                for e in live.captions.latest
            ],
            "win": _win(won, won.version) if won else None,
            "camera": {
                "is_demo": station.is_demo,
                "is_watching": station.is_watching,
                "has_picture": live.view is not None,
                "is_learning": station.lesson is not None,
                "is_gone": live.camera_is_gone,
                "trouble": station.trouble,
            },
            "calls": [],
            "table": None,
        }
        return shown | (_game(live, umpire) if umpire and umpire.match is live.match else {})


def call_in_full(station: Station, call: Call) -> Json:
    """With its reason, and what allowing it would mean."""
    live, corrections = station.game, station.corrections
    assert live.match
    words, event = Words(live.announcer.script), call.event
    reason = words.race(event) if isinstance(event, Race) else ""
    allowing = None
    if isinstance(event, Foul):
        doubt = (
            f" If I am wrong, it may be that {event.alternative.clause}."
            if event.alternative
            else ""
        )
        reason = event.rule.sentence + doubt
        setting = corrections.allowance(call)
        allowing = in_words(setting, live.match.record.players) if setting else None
    return _call(live, live.match, call) | {"reason": reason, "allowing": allowing}


def _game(live: LiveGame, umpire: Umpire) -> Json:
    match, game, name = umpire.match, umpire.shown_game, live.announcer.script.name
    display, description = display_of(game), GAMES[game.name]
    others = [call for call in live.sheet.calls if not call.is_foul][OTHER_CALLS_SHOWN:]
    too_old = {call.action for call in others}
    seen_backs = (str(place) for place in umpire.face_down if place.role is not Role.STOCK)
    return {
        "table": list(table_rows(game).items()),
        "backs": sorted({*counted_backs(game), *seen_backs}),
        "seats": game.seats,
        "names": {seat: name(seat) for seat in game.seats},
        "left": {seat: game.cards_left(seat) for seat in game.seats},
        "turn": None if game.outcome else display.turn,
        "score": {
            "of": display.score_title,
            "values": [(name(seat), display.score(seat)) for seat in game.seats],
        },
        "game": {
            "title": description.title,
            "has_rounds": description.has_rounds,
            "takes_turns": description.takes_turns,
            "is_over": game.outcome is not None,
            "rules": rules_in_force(match.record),
            "match": _match_score(match),
            "has_a_score": any(match.record.score(match.game).wins.values()),
            "is_saved": live.is_saved and match.saved_as is not None,
            "cannot_save": not live.is_saved,
        },
        "amendments": [
            {"number": change.number, "name": change.kind, "at": _at(match.stored_time(change.t))}
            for change in reversed(changes_in(match.record))
        ],
        "calls": [_call(live, match, c) for c in live.sheet.calls if c.action not in too_old],
    }


def _call(live: LiveGame, match: Match, call: Call) -> Json:
    action = match.record.actions[call.action]
    return {
        "action": call.action,
        "words": call.words,
        "is_foul": call.is_foul,
        "said_at": match.stored_time(call.said_at),
        "at": clock(match.stored_time(action.t)),
        "is_fresh": live.now - call.said_at < FRESH_SECONDS,
        "overruled": action.overruled,
        "upheld": action.upheld,
        "is_disputable": call.is_disputable,
        "is_a_ruling": not isinstance(call.event, Spit | Collect),
        "is_last_foul": call is live.sheet.last_foul,
    }


def _at(seconds: float) -> str:
    return clock(seconds).partition(".")[0]


def _match_score(match: Match) -> str:
    record, name = match.record, Script(match.record.players).name
    score, best_of = record.score(match.game), record.rules.best_of
    rows = {f"Games won, in the best of {best_of}" if best_of > 1 else "Games won": score.wins}
    rows |= {"Points": score.points} if any(score.points.values()) else {}
    return " ".join(
        f"{title}: {', '.join(f'{name(seat)} {n}' for seat, n in row.items())}."
        for title, row in rows.items()
    )


@lru_cache(maxsize=1)
def _win(match: Match, _version: tuple[int, int]) -> Json:
    summary, script = Summary.of(Story.of(match.record)), Script(match.record.players)
    remarks = [
        " ".join(script.call(remark))
        for remark in host.summary(match, 0)
        if isinstance(remark, MatchOver)
        or (isinstance(remark, Standing) and remark.of is not Measure.ROUNDS)
    ]
    return {
        "headline": summary.headline,
        "sentences": [*summary.sentences, *remarks],
        "picture": summary.picture,
    }
