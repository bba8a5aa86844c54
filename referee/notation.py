"""One action as one line of words, and back. docs/records.md describes the notation."""

import re
from collections.abc import Mapping
from itertools import takewhile

from cardref.catalogue import tr
from cardref.referee import actions
from cardref.referee.actions import Action, Count, Move, Pause, Result, See, SetTurn
from cardref.referee.cards import SPELLINGS, Card
from cardref.referee.changes import unstruck
from cardref.referee.errors import RefereeError
from cardref.referee.notes import details_in, exactly, is_number, notes_of, with_log, with_notes
from cardref.referee.table import NUMBERED, SHARED, Place, Role, Seat
from cardref.referee.text import quoted, unknown

NOBODY, NOTHING, SPACE, DRAW = "someone", "nothing", "-", "draw"
_PLACE = re.compile(r"(?:(.+):)?([a-z-]+?)(\d{0,2})")
_ROLES = {**{role.value: role for role in Role}, "center": Role.CENTRE, "pay-off": Role.PAYOFF}
_USUAL_PLACES = ("centre1", "row1", "side1", "payoff", "hand")
_MOVE_FORMS = {
    "plays": "7H to centre1",
    "moves": "7H from row2 to row1",
    "flips": "7H to centre1",
    "discards": "7H to side1",
}
_PERSONAL_FORMS = {
    **dict.fromkeys(("deals", "has"), "bottom deals 7H 2S KD 9C 4H"),
    "turns": "bottom turns 7H on row2",
    **dict.fromkeys(("takes", "slaps"), "bottom takes centre1"),
    "claims": "bottom claims centre1",
    "waits": "bottom waits",
    "is": "bottom is out",
}
_VERBS = _MOVE_FORMS | _PERSONAL_FORMS
_IMPERSONAL_FORMS = {
    "see": "see 7H on bottom:row2",
    "count": "count 4 in bottom:stock",
    "pause": "pause 12.5",
    "result": "result bottom",
    "turn": "turn bottom",
}
_PREPOSITIONS = frozenset({"to", "on", "onto"})
_NO_LINE = {"draws": "record.no_drawing", "wins": "record.no_winning"}


def write_action(action: Action) -> str:
    line, notes = f"{exactly(action.t, '.2f'):>7}  {words_of(action)}", notes_of(unstruck(action))
    return f"{line} ({' '.join(notes)})" if notes else line


def words_of(action: Action) -> str:
    match action := unstruck(action):
        case Move():
            return _move_words(action)
        case actions.Deal():
            tops = " ".join(str(top or SPACE) for top in action.tops) or NOTHING
            return f"{action.seat} {'has' if action.joined else 'deals'} {tops}"
        case actions.TurnUp(place=place):
            return f"{place.seat} turns {action.card} on {_own(place, place.seat)}"
        case actions.Take():
            return f"{action.seat or NOBODY} takes {_own(action.place, action.seat)}"
        case actions.Claim():
            return f"{action.seat or NOBODY} claims {_own(action.place, action.seat)}"
        case actions.Wait():
            return f"{action.seat} waits"
        case actions.Out():
            return f"{action.seat} is out" if action.seat else "stalled"
        case actions.CallSpit():
            return "spit"
        case actions.Resume():
            return "resume"
    return _other_words(action)


def _other_words(action: Action) -> str:
    match action:
        case See():
            return f"see {action.card or NOTHING} on {action.place}"
        case Count():
            return f"count {action.cards} in {action.place}"
        case Pause():
            return f"pause {exactly(action.seconds, '.2f')}"
        case actions.Learning():
            return f"{action.seat} is {'learning' if action.is_learning else 'not learning'}"
        case Result():
            return f"result {action.seat or DRAW}"
    assert isinstance(action, SetTurn)
    return f"turn {action.seat}"


def _move_words(move: Move) -> str:
    seat, source = move.seat, move.source
    verb = "plays" if move.target.role is Role.CENTRE else "moves"
    if source == Place(Role.STOCK, 0, seat):
        verb, source = "flips", None
    elif source == Place(Role.HAND, 0, seat) and move.target.role is Role.SIDE:
        verb, source = "discards", None
    origin = f" from {_own(source, seat)}" if source else ""
    return f"{seat or NOBODY} {verb} {move.card}{origin} to {_own(move.target, seat)}"


def _own(place: Place, seat: Seat | None) -> str:
    if seat and not place.seat and place.role not in SHARED:
        return f"{NOBODY}:{place}"  # alone, it would mean the player's own
    return str(place._replace(seat=None) if place.seat is seat else place)


class ActionReader:
    """Reads lines that are already split into lower-case words."""

    def __init__(self, players: Mapping[str, Seat]) -> None:
        """`players` has every word that stands for a player."""
        self._players: dict[str, Seat | None] = {NOBODY: None, **players}
        self._has_long_names = any(" " in name for name in players)
        self._places: dict[tuple[str, Seat | None], Place] = {}

    def statements(self, words: list[str]) -> list[list[str]]:
        """Splits a line wherever another player begins, and into one play for each card."""
        parts: list[list[str]] = []
        while words:
            first, *words = self._with_whole_name(words) if self._has_long_names else words
            has_verb = bool(words) and words[0] in _VERBS
            if not parts or (first in self._players and has_verb):
                parts.append([])
            parts[-1].append(first)
        parts = [part[:-1] if part[-1] in {"and", "then"} else part for part in parts]
        return [play for part in parts if part for play in self._plays(part)]

    @staticmethod
    def _plays(words: list[str]) -> list[list[str]]:
        """From `Ann plays 6 7 to centre1 and 9 to centre2`."""
        plays, rest = [], [word for word in words[2:] if word not in {"and", "then"}]
        while words[1:2] == ["plays"] and (cards := list(takewhile(SPELLINGS.__contains__, rest))):
            end = len(cards) + (4 if rest[len(cards) : len(cards) + 1] == ["from"] else 2)
            plays += [[*words[:2], card, *rest[len(cards) : end]] for card in cards]
            rest = rest[end:]
        return plays if plays and not rest else [words]

    def read(self, t: float, words: list[str], notes: list[str]) -> Action:
        if words[0] not in self._players or len(words) < 2:
            return with_notes(self._impersonal(t, words), notes)
        seat, verb = self._players[words[0]], words[1]
        if verb in _MOVE_FORMS:
            return self._move(t, seat, words, notes)
        if verb not in _VERBS:
            raise RefereeError(
                tr(_NO_LINE[verb]) if verb in _NO_LINE else unknown("verb", verb, _VERBS)
            )
        return with_notes(self._personal(t, seat, words[1:]), notes)

    def _with_whole_name(self, words: list[str]) -> list[str]:
        names = ((" ".join(words[:count]), words[count:]) for count in range(4, 1, -1))
        return next(([name, *rest] for name, rest in names if name in self._players), words)

    def _personal(self, t: float, seat: Seat | None, words: list[str]) -> Action:
        match words:
            case ["deals" | "has" as verb, *cards] if seat and cards:
                cards = [] if cards == [NOTHING] else cards
                tops = tuple(None if word == SPACE else Card.parse(word) for word in cards)
                return actions.Deal(t, seat, tops, joined=verb == "has")
            case ["turns", card, "on", place] if seat:
                return actions.TurnUp(t, Card.parse(card), self.place(place, seat))
            case ["takes" | "slaps", place]:
                return actions.Take(t, seat, self.place(place, seat))
            case ["claims", place]:
                return actions.Claim(t, seat, self.place(place, seat))
            case ["waits"] if seat:
                return actions.Wait(t, seat)
            case ["is", "out"] if seat:
                return actions.Out(t, seat)
            case ["is", "learning"] | ["is", "not", "learning"] if seat:
                return actions.Learning(t, seat, "not" not in words)
        raise _form(_PERSONAL_FORMS[words[0]])

    def _impersonal(self, t: float, words: list[str]) -> Action:
        match words:
            case ["spit" | "spit!"]:
                return actions.CallSpit(t)
            case ["stalled"]:
                return actions.Out(t, None)
            case ["see", card, "on", place]:
                top = None if card == NOTHING else Card.parse(card)
                return See(t, top, self.place(place, None))
            case ["count", cards, "in", place] if cards.isdecimal() and len(cards) < 4:
                return Count(t, int(cards), self.place(place, None))
            case ["pause", seconds] if is_number(seconds):
                return Pause(t, float(seconds))
            case ["resume"]:
                return actions.Resume(t)
            case ["result", *name] if name == [DRAW] or self._players.get(" ".join(name)):
                return Result(t, self._players.get(" ".join(name)))
            case ["turn", *name] if seat := self._players.get(" ".join(name)):
                return SetTurn(t, seat)
        raise self._why_meaningless(words[0])

    def _why_meaningless(self, word: str) -> RefereeError:
        if word in _IMPERSONAL_FORMS:
            return _form(_IMPERSONAL_FORMS[word])
        if word in self._players:
            return RefereeError(tr("record.no_verb", word=quoted(word)))
        if word.endswith(":"):
            return RefereeError(tr("record.late_heading", word=quoted(word)))
        if self._players.keys() <= {NOBODY, *Seat}:
            return RefereeError(tr("record.no_seat", word=quoted(word)))
        return RefereeError(unknown("player", word, [*self._players, "spit", "stalled"]))

    def _move(self, t: float, seat: Seat | None, words: list[str], notes: list[str]) -> Move:
        source: Place | None
        if len(words) == 7 and words[3] == "from" and words[5] in _PREPOSITIONS:
            source = self.place(words[4], seat)
        elif len(words) == 5 and words[3] in _PREPOSITIONS:
            implied = {"flips": "stock", "discards": "hand"}.get(words[1])
            source = self.place(implied, seat) if implied else None
        else:
            raise _form(f"{seat or NOBODY} {words[1]} {_MOVE_FORMS[words[1]]}")
        card, target = Card.parse(words[2]), self.place(words[-1], seat)
        if not notes:
            return Move(t, seat, card, source, target)
        return with_log(Move(t, seat, card, source, target, **details_in(notes, Move)), notes)

    def place(self, word: str, seat: Seat | None) -> Place:
        if place := self._places.get((word, seat)):
            return place
        parts = _PLACE.fullmatch(word)
        if word in SPELLINGS:
            raise RefereeError(tr("record.card_for_pile", card=word.upper()))
        if not parts or parts[2] not in _ROLES:
            raise RefereeError(unknown("place", word, _USUAL_PLACES))
        owner, role = parts[1], _ROLES[parts[2]]
        if owner and owner not in self._players:
            raise RefereeError(unknown("player", owner, self._players))
        shared = role in SHARED
        whose = None if shared else self._players[owner] if owner else seat
        if not whose and not shared and role is not Role.STOCK:
            raise RefereeError(tr("record.whose", word=word))
        place = Place(role, int(parts[3] or 0) if role in NUMBERED else 0, whose)
        self._places[word, seat] = place
        return place


def _form(example: str) -> RefereeError:
    return RefereeError(tr("record.form", example=example))
