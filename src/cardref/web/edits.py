"""The edits that the room offers at each moment, and how a request for one is read."""

from http import HTTPStatus

from flask import abort

from cardref.catalogue import tr
from cardref.games import GAMES
from cardref.referee import Card, Place, Seat
from cardref.referee.actions import Move, Out, TurnUp, Wait
from cardref.referee.events import Breach, Doubt, Flip, GameOver, Play, Race, RoundOver
from cardref.referee.notation import DRAW, ActionReader
from cardref.referee.trails import pile_named_by
from cardref.reports.editing import Editor
from cardref.reports.review import Review
from cardref.session.setup import tidy_names


def offers(review: Review) -> list[str]:
    """For each moment, the names of its edits, with spaces between."""
    races = not GAMES[review.story.record.game].takes_turns
    found = []
    for index, moment in enumerate(review.story.moments):
        action, is_doubted = moment.action, moment.first(Doubt) is not None
        pile = pile_named_by(action)
        is_played = bool(moment.first(Play) or moment.first(Flip))
        offered: dict[str, object] = {
            "confirm": index in review.queries and not is_doubted,
            "foul": is_doubted or action.overruled,
            "overrule": is_doubted or moment.first(Breach),
            "race": moment.first(Race),
            "card": isinstance(action, Move | TurnUp) and pile and moment.top(pile),
            "player": isinstance(action, Move) and (is_played or not action.seat),
            "strike": isinstance(action, Move | TurnUp | Wait),
            "add_move": not (moment.first(GameOver) or moment.first(RoundOver)),
            "broke_a_rule": isinstance(action, Move) and not moment.first(Breach),
            "two_hands": races and moment.first(Play),
            "missed_play": races and any(moment.plays.values()),
            "round": isinstance(action, Out) and GAMES[review.story.record.game].has_rounds,
        }
        found.append(" ".join(name for name, holds in offered.items() if holds))
    return found


def make_edit(editor: Editor, wanted: object) -> None:
    match wanted:
        case {"moment": int(moment)} if 0 <= moment < len(editor.record.actions):
            _edit_moment(editor, moment, wanted)
        case {"names": list(typed)} if len(typed) == len(editor.record.players):
            names = tidy_names(map(str, typed), tr("name.all"))
            editor.rename_players(dict(zip(editor.record.players, names, strict=True)))
        case {"rules": dict(rules)} if len(rules) == 1:
            editor.change_rule(*rules.popitem())
        case {"result": str(seat)}:
            editor.give_result(None if seat == DRAW else _seat(editor, seat))
        case {"take_back": int(number)}:
            editor.take_back(number)
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _edit_moment(editor: Editor, moment: int, wanted: object) -> None:
    simple = {
        "confirm": editor.confirm,
        "foul": editor.call_foul,
        "overrule": editor.overrule,
        "race": editor.turn_race_round,
        "strike": editor.strike,
        "two_hands": editor.call_two_hands,
    }
    for_a_player = {
        "player": editor.give_move,
        "missed_play": editor.call_missed_play,
        "round": editor.give_round,
    }
    match wanted:
        case {"edit": str(name)} if name in simple:
            simple[name](moment)
        case {"edit": str(name), "seat": str(seat)} if name in for_a_player:
            for_a_player[name](moment, _seat(editor, seat))
        case {"edit": "card", "place": str(place), "card": str(card)}:
            editor.rename_card(moment, _place(editor, place), Card.parse(card))
        case {"edit": "play" | "flip" as kind, "seat": str(seat), "card": str(card), "to": str(to)}:
            move = _seat(editor, seat), Card.parse(card), _place(editor, to)
            editor.add_move(moment, *move, is_a_flip=kind == "flip")
        case _:
            abort(HTTPStatus.BAD_REQUEST)


def _seat(editor: Editor, name: str) -> Seat:
    return next((s for s in editor.record.players if s == name), None) or abort(
        HTTPStatus.BAD_REQUEST
    )


def _place(editor: Editor, name: str) -> Place:
    return ActionReader({seat: seat for seat in editor.record.players}).place(name, None)
