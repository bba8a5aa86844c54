"""The game of Speed, judged and played out. seeds/speed.md states its rules."""

from cardref.referee import events
from cardref.referee.actions import Action, Count, Deal, Move, Out, Take
from cardref.referee.board import Board, Choice, Position
from cardref.referee.cards import DECK, JOKER, Card, Rank
from cardref.referee.errors import ActionError
from cardref.referee.events import Cause, Event, Foul, Rule
from cardref.referee.racing import CENTRES, RacingGame, are_neighbours
from cardref.referee.rules import HouseRules, share_of
from cardref.referee.table import Place, Role, Seat

HAND_SIZE, DRAW_PILE, JOKERS = 5, 15, 2
SIDE_PILES = Place(Role.STOCK)
"""Both, with the two single cards that are turned first."""


def hand_of(seat: Seat) -> Place:
    return Place(Role.HAND, 0, seat)


def draw_pile_of(seat: Seat) -> Place:
    return Place(Role.DRAW, 0, seat)


def _deck(rules: HouseRules) -> tuple[Card, ...]:
    return DECK + (JOKER,) * JOKERS * rules.jokers_wild


def _draw_pile_size(rules: HouseRules, seat: Seat) -> int:
    return max(DRAW_PILE + rules.jokers_wild - share_of(seat, rules.handicap), 0)


class Speed(RacingGame):
    name = "speed"
    _SHARED = frozenset({Role.CENTRE, Role.STOCK})
    _OWN = frozenset({Role.HAND, Role.DRAW, Role.STOCK})

    def _set_up(self) -> None:
        self._begin_racing()
        self.table.face_down[SIDE_PILES] = len(_deck(self.rules))
        for seat in self.seats:
            self.table.shift(SIDE_PILES, hand_of(seat), HAND_SIZE)
            self.table.shift(SIDE_PILES, draw_pile_of(seat), _draw_pile_size(self.rules, seat))

    def fits(self, card: Card, onto: Card | None) -> bool | None:
        """One rank up or down, with the ace next to the king."""
        if onto is None:
            return False
        if self.rules.jokers_wild and Rank.JOKER in (card.rank, onto.rank):
            return True
        return are_neighbours(card, onto, wrap=True, equal=self.rules.play_equal)

    def plays(self, seat: Seat) -> list[tuple[Place, Place]]:  # noqa: ARG002
        """None: a hand is hidden."""
        return []

    def cards_left(self, seat: Seat) -> int:
        return self.table.face_down[hand_of(seat)] + self.table.face_down[draw_pile_of(seat)]

    def _supply(self, place: Place) -> Place | None:
        return place if place.role is Role.HAND else None

    def _other(self, action: Action) -> list[Event]:
        match action:
            case Deal():  # every card is dealt face down, and none is left over
                is_wrong = any(action.tops) or action.spare
                foul = Foul(action.t, Rule.MISDEAL, action.seat)
                return self._call(action, foul) if is_wrong else []
            case Take(place=Place(role=Role.CENTRE)):
                return self._gather(action.t, action.place)
            case Count():
                self.table.recount(action.place, action.cards)
                return []
            case Out():
                return self._end(action.t, action.seat)
        raise ActionError(f"this has no meaning in {self.name}")

    def _move(self, move: Move) -> list[Event]:
        seat, source, target = move.seat, move.source, move.target
        if seat and source in CENTRES and target == hand_of(seat):
            found = self._put_back(move, seat, source)
            self.table.gather(target, target)
            return found
        if target not in CENTRES:
            raise ActionError(f"a card goes only to a centre pile in {self.name}, or back to hand")
        if source and source.role is Role.STOCK:
            return self._flip(move)
        if not seat:
            self._last_on.pop(target, None)
            self.table.reveal(move.card, None, target)
            return [events.Unexplained(move.t, move.card, target=target)]
        if source not in {None, hand_of(seat), *CENTRES}:
            raise ActionError(f"{seat} plays only from the hand, and draws without a line")
        found = self._play(move, seat, source or hand_of(seat))
        held = self.table.face_down[hand_of(seat)]
        self.table.shift(draw_pile_of(seat), hand_of(seat), max(HAND_SIZE - held, 0))
        is_out = self.exact and not self.disputed and not self.cards_left(seat)
        return found + (self._end(move.t, seat) if is_out else [])

    def _flip(self, move: Move) -> list[Event]:
        found: list[Event] = []
        if self.exact and not self.table.face_down[SIDE_PILES]:
            found += [event for centre in CENTRES for event in self._gather(move.t, centre)]
        self.table.reveal(move.card, SIDE_PILES, move.target)
        self._last_on.pop(move.target, None)
        self.disputed = None
        seat = move.seat or self.seats[CENTRES.index(move.target)]
        return [*found, events.Flip(move.t, seat, move.card, source=SIDE_PILES, target=move.target)]

    def _gather(self, t: float, centre: Place) -> list[Event]:
        """A centre pile is shuffled to make new side piles."""
        cards = len(self.table.face_up[centre])
        self.table.gather(centre, SIDE_PILES)
        self.fouls.forget(centre)
        self._last_on.pop(centre, None)
        is_last = cards and not self.table.tops(Role.CENTRE)
        collected = [events.Collect(t, None, cards, source=centre)] if cards else []
        return [*collected, *([events.Reshuffle(t)] if is_last else [])]

    def _penalise(self, t: float, seat: Seat, cards: int) -> events.Penalty:
        source = draw_pile_of(self.opponent(seat))
        cards = min(cards, self.table.face_down[source])
        self.table.shift(source, draw_pile_of(seat), cards)
        return events.Penalty(t, seat, cards, source)

    def _forfeit(self, t: float, seat: Seat, cause: Cause) -> list[Event]:
        self.outcome = events.GameOver(t, self.opponent(seat))
        return [events.Forfeit(t, seat, cause), self.outcome]

    def _end(self, t: float, seat: Seat | None) -> list[Event]:
        if self.outcome:
            return []
        if seat and self.last_card_is_illegal(seat):
            return self._forfeit(t, seat, Cause.ILLEGAL_LAST_CARD)
        for place in (hand_of(seat), draw_pile_of(seat)) if seat else ():
            self.table.recount(place, 0)
        self.outcome = events.GameOver(t, seat)
        return [self.outcome]


class SpeedBoard(Board):
    referee = Speed

    def cards_left(self, seat: Seat) -> int:
        return len(self.pile(hand_of(seat))) + len(self.pile(draw_pile_of(seat)))

    def _deal(self, position: Position) -> None:
        position.piles[SIDE_PILES] = position.shuffled(_deck(self.rules))
        for seat in self.seats:
            position.shift(SIDE_PILES, hand_of(seat), HAND_SIZE)
            position.shift(SIDE_PILES, draw_pile_of(seat), _draw_pile_size(self.rules, seat))
            position.note(Deal(position.t, seat, (None,)))
        self._flip(position)

    def _legal_moves(self, position: Position) -> list[Choice]:
        plays = [
            Choice(seat, card, hand_of(seat), centre)
            for seat in self.seats
            for card in dict.fromkeys(position.pile(hand_of(seat)))
            for centre in CENTRES
            if self._game.fits(card, position.top(centre))
        ]
        return plays or [Choice(None)]

    def _make(self, position: Position, move: Choice) -> None:
        if not (move.seat and move.card and move.source and move.target):
            self._flip(position)
            return
        position.move(move.seat, move.card, move.source, move.target)
        position.shift(draw_pile_of(move.seat), move.source, 1)
        if not position.pile(move.source):
            position.outcome = events.GameOver(position.t, move.seat)

    def _flip(self, position: Position) -> None:
        if len(position.pile(SIDE_PILES)) < len(CENTRES):
            for centre in CENTRES:
                position.shift(centre, SIDE_PILES)
                position.note(Take(position.t, None, centre))
            position.piles[SIDE_PILES] = position.shuffled(position.pile(SIDE_PILES))
            if self._is_deadlocked(position):
                position.note(Out(position.t, None))
                position.outcome = events.GameOver(position.t, None)
                return
        for seat, centre in zip(self.seats, CENTRES, strict=True):
            position.move(seat, position.pile(SIDE_PILES)[-1], SIDE_PILES, centre)

    def _is_deadlocked(self, position: Position) -> bool:
        held = [card for seat in self.seats for card in position.pile(hand_of(seat))]
        return not any(self._game.fits(a, b) for a in held for b in position.pile(SIDE_PILES))
