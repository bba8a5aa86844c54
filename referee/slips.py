"""Finds what cannot be true in a typed record. A deal that has such a slip is won by nobody."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from cardref.catalogue import listed, tr
from cardref.referee.actions import Action, Deal, Move, Out, Result, TurnUp
from cardref.referee.cards import Card, Rank, Suit
from cardref.referee.events import Event, GameOver, PutBack, Reshuffle, RoundOver
from cardref.referee.game import Game
from cardref.referee.record import Record
from cardref.referee.table import Place, Role, Seat


class Checked(NamedTuple):
    events: list[Event]
    slips: list[str]


def checked(record: Record, game: Game | None = None) -> Iterator[Checked]:
    """Like `Record.judged`, with each action's slips, and without the wins that rest on one."""
    game = game or record.new_game()
    if not record.exact:  # a camera's counts are estimates, and its suits are unsure
        yield from (Checked(events, []) for events in record.judged(game))
        return
    proofreader, judged = _Proofreader(record, game), record.judged(game)
    for index, action in enumerate(record.actions):
        slips = proofreader.before(action)
        events = next(judged)
        slips += proofreader.after(action, events, record.lines[index] if record.lines else 0)
        proofreader.is_spoilt |= bool(slips)
        if proofreader.is_spoilt and not isinstance(action, Result):
            events = [e for e in events if not (isinstance(e, RoundOver | GameOver) and e.seat)]
        yield Checked(events, slips)


class _Proofreader:
    def __init__(self, record: Record, game: Game) -> None:
        self._names, self._game = record.players, game
        self.is_spoilt = False
        self._is_counted = True
        self._dealers: set[Seat] = set()
        self._is_dealing = False
        self._lines: defaultdict[Card, list[int]] = defaultdict(list)
        """On which each card of this deal has come to light. One with no suit counts its rank."""

    def before(self, action: Action) -> list[str]:
        if isinstance(action, Deal):
            if not self._is_dealing or action.seat in self._dealers:
                self.is_spoilt, self._is_counted, self._dealers = False, True, set()
                self._lines.clear()
            self._dealers.add(action.seat)
            self._is_counted &= not action.joined
        self._is_dealing = isinstance(action, Deal)
        if not isinstance(action, Out) or not action.seat or not self._is_counted:
            return []
        if not (cards := self._game.cards_left(action.seat)):
            return []
        name = self._names[action.seat] or action.seat
        return [tr("record.not_out", name=name, cards=cards)]

    def after(self, action: Action, events: list[Event], line: int) -> list[str]:
        slips = [slip for card in _new_cards(action) if (slip := self._count(card, line))]
        goes_out_of_sight = isinstance(action, Move) and action.target.role is Role.HAND
        for event in events:
            if isinstance(event, Reshuffle):
                self._lines.clear()
            elif isinstance(event, PutBack) and goes_out_of_sight:
                for name in {event.card, Card(event.card.rank)}:
                    del self._lines[name][-1:]
        return slips

    def _count(self, card: Card, line: int) -> str | None:
        decks, slip = self._game.decks, None
        for name, most in {card: decks, Card(card.rank): decks * len(Suit)}.items():
            lines = self._lines[name]
            if len(lines) >= most and not slip:
                key = "record.card_again" if name.suit else "record.rank_again"
                slip = tr(key, card=card, lines=listed(lines[:most]), count=most)
            lines += [line] * (len(lines) <= most)
        return slip


def _new_cards(action: Action) -> list[Card]:
    """Those that nobody had seen before, as far as the line says."""
    cards: tuple[Card | None, ...] = ()
    match action:
        case Deal():
            cards = action.tops
        case TurnUp() | Move(source=Place(role=Role.STOCK | Role.HAND)):
            cards = (action.card,)
    return [card for card in cards if card and card.rank not in {None, Rank.JOKER}]
