"""Reads a game's actions, and finds the flaws in them: what a true game seldom or never has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum, auto
from typing import NamedTuple, TypeAlias

from cardref.referee import Card, Game, Place, Rank, Role, Seat, Suit, events
from cardref.referee.actions import Action, Count, Deal, Move, Out, TurnUp
from cardref.referee.cards import DECK
from cardref.referee.events import Event, Rule
from cardref.referee.table import hand_of

Tops: TypeAlias = Mapping[Place, Card]


class Fault(StrEnum):
    MISFIT = auto()
    """A card did not fit, and stayed."""
    RETURNED = auto()
    """A card went back, though it was neither called nor late."""
    DOUBT = auto()
    """Some other move would be a foul, and was not called."""
    MISMATCH = auto()
    TWIN = auto()
    """A card lies in two places at once."""
    UNREAD = auto()
    UNEXPLAINED = auto()
    OTHER_HAND = auto()
    """A card that went back to one player came from the other."""
    LONE_FLIP = auto()
    """It came without the other player's, or from a player who had no card to flip."""
    HASTY_FLIP = auto()
    OUT_OF_TURN = auto()
    MISCOUNT = auto()
    """A face-down pile proved to have a card more or fewer."""
    IMBALANCE = auto()
    """A player went out with a card too few played, or played a card too many."""

    @property
    def loses_count(self) -> bool:
        """Whether it may mean that a pile has a card more or fewer than the record says."""
        return self not in {Fault.RETURNED, Fault.DOUBT, Fault.UNREAD, Fault.MISCOUNT}


_FAULTS = {Rule.WRONG_RANK: Fault.MISFIT, Rule.TAKE_BACK: Fault.RETURNED}


def is_fixed(action: Action) -> bool:
    """Whether it was called, or the players have had their say about it."""
    is_ruled_on = action.edits or action.overruled or action.upheld
    return bool(is_ruled_on) or action.probability is not None


class Flaw(NamedTuple):
    fault: Fault
    action: Action
    """At which it shows."""


class Share(NamedTuple):
    """How the cards were shared out after a round."""

    end: int
    """The index of the round's last action."""
    cards: Mapping[Seat, int]
    piles: Mapping[Seat, int]
    """The size of the centre pile that each player took."""
    chooser: Seat | None
    """Who had the choice of two piles."""
    slack: float
    """The cards by which the counts may be out."""


class Auditor:
    """As it stands, it suits a game with hidden hands, in which nothing need add up."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.flaws: list[Flaw] = []
        self.played = Counter[Seat]()
        """In this deal, without the cards that went back."""
        self._returned: dict[Card, Seat] = {}
        """The cards that have gone back to a hand."""
        self._landings: dict[Place | None, list[Action]] = {}
        """The last few plays on each pile."""

    def read(self, action: Action) -> list[Event]:
        """Applies it to the game. Raises ActionError if it has no meaning there."""
        if isinstance(action, Count) and action.sure and not action.edits:
            self._note(Fault.MISCOUNT, action, self._miscount(action))
        if isinstance(action, Out) and action.seat and not self.game.deal_is_over:
            self._note(Fault.IMBALANCE, action, self._imbalance(action.seat))
        is_new = isinstance(action, TurnUp) or (
            isinstance(action, Move) and not (action.source and self.game.table.top(action.source))
        )
        found = self.game.apply(action)
        self.game.history.clear()  # so that a copy costs the same, however long the game
        if isinstance(action, Deal):
            self.played.clear()
            self._returned.clear()
            self._note(Fault.TWIN, action, sum(map(self._has_a_twin, filter(None, action.tops))))
        elif is_new and isinstance(action, Move | TurnUp):
            self._check_card(action)
        for event in found:
            self._check_event(event, action)
        return found

    @property
    def has_lost_count(self) -> bool:
        return any(flaw.fault.loses_count for flaw in self.flaws)

    def ways(self, move: Move, tops: Tops) -> list[Sequence[Action]]:
        """Each for its player to make a move: from where the card lies, or else from hiding."""
        lying = [at for at, top in tops.items() if at.seat is move.seat and top == move.card]
        return [[replace(move, source=at)] for at in lying] or list(self._unseen(move, tops))

    def dealt(self, seat: Seat) -> int | None:  # noqa: ARG002
        """The cards that a player must play to go out in this deal, if that is known."""
        return None

    def recounts(self, t: float) -> list[Action]:  # noqa: ARG002
        """Once a deal has been read: what the earlier rounds show of its face-down cards."""
        return []

    def shares(self, actions: Sequence[Action]) -> list[Share]:  # noqa: ARG002
        """Reads a whole game, and counts its cards after each round that has a sequel."""
        return []

    def _unseen(self, move: Move, tops: Tops) -> Iterator[Sequence[Action]]:  # noqa: ARG002
        """The ways with a card that has not lain face up."""
        if move.seat:
            yield (replace(move, source=hand_of(move.seat)),)

    def _note(self, fault: Fault, action: Action, times: int = 1) -> None:
        self.flaws += [Flaw(fault, action)] * times

    def _forgive(self, fault: Fault, action: Action) -> None:
        self.flaws = [e for e in self.flaws if e.fault is not fault or e.action is not action]

    def _miscount(self, count: Count) -> int:
        return abs(self.game.table.face_down[count.place] - count.cards)

    def _imbalance(self, winner: Seat) -> int:
        dealt = {seat: cards for seat in self.game.seats if (cards := self.dealt(seat))}
        left = {seat: cards - self.played[seat] for seat, cards in dealt.items()}
        return sum(abs(cards) if s is winner else max(-cards, 0) for s, cards in left.items())

    def _check_card(self, action: Move | TurnUp) -> None:
        """It has just come to light."""
        source = action.source if isinstance(action, Move) else None
        self._note(Fault.UNREAD, action, not action.card.rank)
        self._note(Fault.TWIN, action, self._has_a_twin(action.card))
        holder = self._returned.pop(action.card, None)
        self._note(Fault.OTHER_HAND, action, bool(holder and source and source.seat is not holder))

    def _has_a_twin(self, card: Card) -> bool:
        """Whether the table shows more of it, or of its rank, than there are."""
        if card.rank in {None, Rank.JOKER}:
            return False
        piles, decks = self.game.table.face_up.values(), self.game.decks
        deepest = len(DECK) * decks  # so that a record of nonsense costs no more
        alike = [each for pile in piles for each in pile[-deepest:] if each.rank is card.rank]
        return len(alike) > len(Suit) * decks or (
            card.suit is not None and alike.count(card) > decks
        )

    def _check_event(self, event: Event, action: Action) -> None:
        match event:
            case events.Play():
                self.played[event.seat] += 1
                self._landings[event.target] = [*self._landings.get(event.target, ())[-2:], action]
            case events.PutBack(source=Place(role=Role.CENTRE)) if isinstance(action, Move):
                self.played[event.seat] -= 1
                self._check_return(event, action)
            case events.Race():
                self._note(Fault.MISFIT, action, _are_read(self.game, action))
            case events.Doubt() | events.Breach() if not is_fixed(action):
                fault = _FAULTS.get(event.rule, Fault.DOUBT)
                self._note(fault, action, fault is not Fault.MISFIT or _are_read(self.game, action))
            case events.Mismatch():
                self._note(Fault.MISMATCH, action)
            case events.Unexplained():
                self._note(Fault.UNEXPLAINED, action)

    def _check_return(self, event: events.PutBack, back: Move) -> None:
        """A card that does not fit is meant to go back."""
        if back.target.role is Role.HAND and back.card.suit and self.game.decks == 1:
            self._returned[back.card] = event.seat
        if landings := self._landings.get(back.source):
            self._forgive(Fault.MISFIT, landings.pop())


def _are_read(game: Game, move: Action) -> bool:
    """Whether the card that has just landed has a rank, and so has the one beneath."""
    return isinstance(move, Move) and all(c.rank for c in game.table.face_up[move.target][-2:])


def source_of(way: Sequence[Action]) -> Place:
    """Where the card lay, in one of an auditor's `ways`."""
    move = way[-1]
    assert isinstance(move, Move)
    assert move.source
    return move.source
