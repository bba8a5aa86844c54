"""What the page shows of the game."""

from collections.abc import Hashable
from functools import lru_cache

from cardref.catalogue import language, tr
from cardref.console import warnings
from cardref.events import Json, MatchOver, Measure, Standing, clock
from cardref.games import GAMES, display_of
from cardref.games.umpire import Umpire
from cardref.live.app import App
from cardref.live.calls import Call
from cardref.live.game import LiveGame
from cardref.referee import Role, Seat
from cardref.referee.corrections import changes_in
from cardref.referee.events import Breach, Collect, Race, Spit
from cardref.referee.scoresheet import Scoresheet
from cardref.reports.diagram import counted_backs, table_rows
from cardref.reports.house_rules import in_words, rules_in_brief, rules_in_force
from cardref.reports.secrecy import has_secrets
from cardref.reports.story import Story
from cardref.reports.summary import Summary
from cardref.reports.timeline import race_words
from cardref.session.commentary import after_the_game
from cardref.storage.folders import is_saved_game
from cardref.voice.script import Script

FRESH_SECONDS = 5.0
OTHER_CALLS_SHOWN = 8
"""Every foul is shown, however old."""


def state(app: App) -> Json:
    live, cameras = app.game, app.cameras
    with live.lock:
        question, umpire = live.commentator.question, live.session.umpire
        won = live.finished
        shown: Json = {
            "changes": live.changes,
            "language": language().code,
            "now": round(live.now, 2),
            "needs_setup": app.is_new_here or bool(cameras.trouble),
            "warnings": list(warnings),
            "is_held": live.is_held,
            "who_plays": live.who_plays,
            "sought": GAMES[sought].title if (sought := live.session.setup.game) else None,
            "paused": live.paused,
            "notice": live.notice,
            "question": question.words if question else None,
            "is_awaiting": live.session.awaited is not None,
            "can_resume": live.series.on_offer is not None,
            "undo": app.corrections.undoable,
            "undo_is_earlier": not app.corrections.standing,
            "named_twice": str(twice) if (twice := app.corrections.named_twice) else None,
            "captions": [
                {"number": e.number, "words": e.words, "tone": e.tone, "at": _at(e.said_at)}
                | {"said_at": e.said_at, "is_fresh": e.is_fresh(live.now)}
                for e in live.captions.latest
            ],
            "win": _win(won, (won.version, language()), live.standings_said) if won else None,
            "camera": {
                "is_demo": app.is_demo,
                "is_watching": app.is_watching,
                "has_picture": live.view is not None,
                "is_learning": app.lesson is not None,
                "is_gone": live.camera_is_gone,
                "trouble": cameras.trouble,
                "kind": cameras.name if cameras.is_a_browser else None,
                "hides_hands": has_secrets(live.session.known_game),
                "awaited": cameras.name if app.awaits_a_browser else None,
            },
            "tutorial": _tutorial(live),
            "calls": [],
            "table": None,
        }
        return shown | (_game(live, umpire) if umpire and umpire.sheet is live.sheet else {})


def call_in_full(app: App, call: Call) -> Json:
    """With its reason, and what allowing it would mean."""
    live, corrections = app.game, app.corrections
    assert live.sheet
    event = call.event
    reason = race_words(event, live.announcer.script) if isinstance(event, Race) else ""
    allowing = None
    if isinstance(event, Breach):
        reason = event.rule.sentence
        if event.alternative:
            reason = tr("page.review.doubt", rule=reason, alternative=event.alternative.clause)
        setting = corrections.allowance(call)
        allowing = in_words(setting, live.sheet.record.players) if setting else None
    return _call(live, live.sheet, call) | {"reason": reason, "allowing": allowing}


def _tutorial(live: LiveGame) -> Json | None:
    if not (tutorial := live.session.tutor.tutorial):
        return None
    deal, script, shown = tutorial.deal, live.announcer.script, None
    if not deal.is_done:
        step = deal.dealing.steps[deal.step]
        shown = {
            "number": deal.step + 1,
            "of": len(deal.dealing.steps),
            "words": script.words([step.instruction]),
            "fault": script.words(deal.told_faults),
            "picture": [spot._asdict() for spot in step.picture],
        }
    rules = rules_in_brief(tutorial.game, deal.dealing.rules)
    return {"title": GAMES[tutorial.game].title, "rules": rules, "step": shown}


def _game(live: LiveGame, umpire: Umpire) -> Json:
    sheet, game, name = umpire.sheet, umpire.shown_game, live.announcer.script.name
    display, description = display_of(game), GAMES[game.name]
    calls, last_foul = live.call_list.calls, live.call_list.last_foul
    others = [e for e in calls if not (e.is_foul or e is last_foul)][OTHER_CALLS_SHOWN:]
    wins = sheet.record.score(sheet.game).wins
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
        "scoreboard": [
            {"seat": seat, "name": name(seat), "score": display.score(seat), "games": wins[seat]}
            for seat in Seat
            if seat in game.seats
        ],
        "game": {
            "title": description.title,
            "has_rounds": description.has_rounds,
            "takes_turns": description.takes_turns,
            "is_over": game.outcome is not None,
            "rules": rules_in_force(sheet.record),
            "match": _match_score(sheet),
            "has_a_score": any(wins.values()),
            "unused_rules": live.unused_rules,
            "is_saved": live.is_saved and sheet.saved_as is not None,
            "cannot_save": not live.is_saved,
        },
        "amendments": [
            {"number": e.number, "name": e.kind.words("name"), "at": _at(sheet.stored_time(e.t))}
            for e in reversed(changes_in(sheet.record))
        ],
        "calls": [_call(live, sheet, c) for c in calls if c.action not in too_old],
    }


def _call(live: LiveGame, sheet: Scoresheet, call: Call) -> Json:
    action = sheet.record.actions[call.action]
    return {
        "action": call.action,
        "words": call.words,
        "is_foul": call.is_foul,
        "said_at": sheet.stored_time(call.said_at),
        "at": clock(sheet.stored_time(action.t)),
        "is_fresh": live.now - call.said_at < FRESH_SECONDS,
        "overruled": action.overruled,
        "upheld": action.upheld,
        "is_disputable": call.is_disputable,
        "is_a_ruling": not isinstance(call.event, Spit | Collect),
        "is_last_foul": call is live.call_list.last_foul,
    }


def _at(seconds: float) -> str:
    return clock(seconds).partition(".")[0]


def _match_score(sheet: Scoresheet) -> str:
    script, score = Script(sheet.record.players), sheet.record.score(sheet.game)
    wins, best_of = " ".join(script.counts(score.wins.items())), sheet.record.rules.best_of
    games = tr("page.play.games_won", wins=wins, count=best_of)
    points = script.standing(Measure.POINTS, score.points.items())
    return " ".join([games, *points * any(score.points.values())])


@lru_cache(maxsize=1)
def _win(sheet: Scoresheet, _version: Hashable, standings: str) -> Json:
    summary, script = Summary.of(Story.as_written(sheet.record)), Script(sheet.record.players)
    told = list(after_the_game(sheet, 0))
    match_won = script.words([remark for remark in told if isinstance(remark, MatchOver)])
    scores = [e for e in told if isinstance(e, Standing) and e.of is not Measure.ROUNDS]
    remarks = [script.words([score]) for score in scores]
    sentences = [
        *[summary.headline] * bool(match_won),
        *summary.sentences,
        *remarks,
        *filter(None, [standings]),
    ]
    return {
        "headline": match_won or summary.headline,
        "sentences": sentences,
        "picture": summary.picture,
        "saved_as": _name_among_saved(sheet),
    }


def _name_among_saved(sheet: Scoresheet) -> str | None:
    return sheet.saved_as.stem if sheet.saved_as and is_saved_game(sheet.saved_as) else None
