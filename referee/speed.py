"""The game of Speed, judged and played out. seeds/speed.md states its rules."""

from dataclasses import replace

from cardref.catalogue import tr
from cardref.referee import events
from cardref.referee.actions import Action, Count, Deal, Move, Out, Take
from cardref.referee.board import Board, BoardState, Choice
from cardref.referee.cards import DECK, DECK_WITH_JOKERS, Card, Rank
from cardref.referee.errors import ActionError
from cardref.referee.events import Cause, Event, Foul, Rule
from cardref.referee.hidden import Hidden
from cardref.referee.notation import words_of
from cardref.referee.racing import CENTRES, RacingGame, are_neighbours
from cardref.referee.rules import HouseRules, share_of
from cardref.referee.table import Place, Role, Seat, hand_of

HAND_SIZE, DRAW_PILE, DRAW_PILE_WITH_JOKERS = 5, 15, 16
SIDE_PILES = Place(Role.STOCK)
"""Both, with the two single cards that are turned first."""


def draw_pile_of(seat: Seat) -> Place:
    return Place(Role.DRAW, 0, seat)


def _deck(rules: HouseRules) -> tuple[Card, ...]:
    return DECK_WITH_JOKERS if rules.jokers_wild else DECK


def _draw_pile_size(rules: HouseRules, seat: Seat) -> int:
    full = DRAW_PILE_WITH_JOKERS if rules.jokers_wild else DRAW_PILE
    return max(full - share_of(seat, rules.handicap), 0)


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
        """Always empty, since hands are hidden."""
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
        raise ActionError(tr("referee.meaningless_line", line=words_of(action), game=self.name))

    def _move(self, move: Move) -> list[Event]:
        seat, source, target = move.seat, move.source, move.target
        if seat and source in CENTRES and target == hand_of(seat):
            put_back = self._put_back(move, seat, source)
            self.table.gather(target, target)
            return put_back
        if target not in CENTRES:
            raise ActionError(tr("referee.only_to_centre", game=self.name))
        if source and source.role is Role.STOCK:
            return self._flip(move)
        if not seat:
            self._last_on.pop(target, None)
            self.table.reveal(move.card, None, target)
            return [events.Unexplained(move.t, move.card, target=target)]
        if source not in {None, hand_of(seat), *CENTRES}:
            raise ActionError(tr("referee.only_from_hand", seat=seat))
        if source == target:
            raise ActionError(tr("referee.there_already", card=move.card, target=target))
        found: list[Event] = []
        if source in CENTRES:  # it comes back to the hand first, which may be a foul
            found += self._move(replace(move, target=hand_of(seat)))
        found += self._play(move, seat, hand_of(seat))
        held = self.table.face_down[hand_of(seat)]
        self.table.shift(draw_pile_of(seat), hand_of(seat), max(HAND_SIZE - held, 0))
        return found

    def _judge(self, action: Action) -> list[Event]:
        """Also ends the game, after any punishment, if a last card stands."""
        found = super()._judge(action)
        for seat in self.seats if self.exact else ():
            may_go_back = self.disputed is not None and self.disputed.seat is seat
            if not (self.cards_left(seat) or may_go_back or self.last_card_is_illegal(seat)):
                found += self._end(action.t, seat)
        return found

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
        found = self._collect(t, centre, SIDE_PILES)
        self._last_on.pop(centre, None)
        is_last = found and not self.table.tops(Role.CENTRE)
        return [*found, events.Reshuffle(t)] if is_last else found

    def _penalise(self, t: float, seat: Seat, cards: int) -> events.Penalty:
        source = draw_pile_of(self.opponent(seat))
        cards = self.table.shift(source, draw_pile_of(seat), cards)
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

    def _deck(self) -> tuple[Card, ...]:
        return _deck(self.rules)

    def _lay_out(self, state: BoardState, game: Speed, hidden: Hidden) -> None:
        for seat in self.seats:
            state.piles[draw_pile_of(seat)] = hidden.draw(max(game.cards_left(seat), 1))
            state.shift(draw_pile_of(seat), hand_of(seat), HAND_SIZE)
        state.piles[SIDE_PILES] = hidden.draw(len(hidden))

    def _deal(self, state: BoardState) -> None:
        state.piles[SIDE_PILES] = state.shuffled(self._deck())
        for seat in self.seats:
            state.shift(SIDE_PILES, hand_of(seat), HAND_SIZE)
            state.shift(SIDE_PILES, draw_pile_of(seat), _draw_pile_size(self.rules, seat))
            state.note(Deal(state.t, seat, (None,)))
        self._flip(state)

    def _legal_moves(self, state: BoardState) -> list[Choice]:
        fits, centres = self._game.fits, [(centre, state.top(centre)) for centre in CENTRES]
        plays = [
            Choice(seat, card, hand_of(seat), centre)
            for seat in self.seats
            for card in dict.fromkeys(state.pile(hand_of(seat)))
            for centre, top in centres
            if fits(card, top)
        ]
        return plays or [Choice(None)]

    def _make(self, state: BoardState, move: Choice) -> None:
        if not (move.seat and move.card and move.source and move.target):
            self._flip(state)
            return
        state.move(move.seat, move.card, move.source, move.target)
        state.shift(draw_pile_of(move.seat), move.source, 1)
        if not state.pile(move.source):
            state.outcome = events.GameOver(state.t, move.seat)

    def _flip(self, state: BoardState) -> None:
        if len(state.pile(SIDE_PILES)) < len(CENTRES):
            for centre in CENTRES:
                state.shift(centre, SIDE_PILES)
                state.note(Take(state.t, None, centre))
            state.piles[SIDE_PILES] = state.shuffled(state.pile(SIDE_PILES))
            if self._is_deadlocked(state):
                state.note(Out(state.t, None))
                state.outcome = events.GameOver(state.t, None)
                return
        for seat, centre in zip(self.seats, CENTRES, strict=True):
            state.move(seat, state.pile(SIDE_PILES)[-1], SIDE_PILES, centre)

    def _is_deadlocked(self, state: BoardState) -> bool:
        held = [card for seat in self.seats for card in state.pile(hand_of(seat))]
        return not any(self._game.fits(a, b) for a in held for b in state.pile(SIDE_PILES))
