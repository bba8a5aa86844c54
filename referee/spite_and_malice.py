"""The game of Spite and Malice. seeds/spite-and-malice.md states its rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import ceil

from cardref.referee import events
from cardref.referee.actions import Action, Count, Deal, Move, Out, See, Take
from cardref.referee.cards import DECK, Card, Rank
from cardref.referee.errors import ActionError
from cardref.referee.events import Event, Foul, Rule
from cardref.referee.game import Game
from cardref.referee.table import Place, Role, Seat

HAND_SIZE, MOST_CENTRES, MOST_SIDES, JOKERS_IN_DECK, PARTNERSHIP = 5, 3, 4, 2, 4
STOCK, FINISHED = Place(Role.STOCK), Place(Role.ASIDE)
FORBIDDEN_ROUTES = {
    (Role.SIDE, Role.SIDE): Rule.SIDE_TO_SIDE,
    (Role.SIDE, Role.PAYOFF): Rule.SIDE_TO_PAYOFF,
    (Role.PAYOFF, Role.SIDE): Rule.PAYOFF_TO_SIDE,
}


class SpiteAndMalice(Game):
    name = "spite-and-malice"
    _SHARED = frozenset({Role.CENTRE, Role.STOCK, Role.ASIDE})
    _OWN = frozenset({Role.PAYOFF, Role.SIDE, Role.HAND})
    _PLAYERS = range(2, 7)

    def _set_up(self) -> None:
        rules, seats, table = self.rules, self.seats, self.table
        if rules.partners and len(seats) != PARTNERSHIP:
            raise ActionError(f"partners need four players, not {len(seats)}")
        self._next = dict(zip(seats, (*seats[1:], seats[0]), strict=True))
        self._hand = {seat: Place(Role.HAND, 0, seat) for seat in seats}
        self._payoff = {seat: Place(Role.PAYOFF, 0, seat) for seat in seats}
        self._wild = {Rank.KING: rules.kings_wild, Rank.JOKER: rules.jokers_wild}
        self.last_rank = Rank.QUEEN if rules.kings_wild else Rank.KING
        deck = len(DECK) + JOKERS_IN_DECK * rules.jokers_wild
        table.face_down[STOCK] = deck * len(seats) * ceil((rules.payoff + HAND_SIZE) / deck)
        for seat in seats:
            table.shift(STOCK, self._payoff[seat], rules.payoff)
            table.shift(STOCK, self._hand[seat], HAND_SIZE)
        self.turn: Seat | None = None
        """Whose turn it is; None until somebody starts."""
        self.turn_is_sure = self._turn_was_sure = True
        self._was_handed_on = False
        """A discard gave this player the turn, and nobody else has moved since."""
        self.must_draw = False
        """The turn has only just begun, with a hand of fewer than five."""
        self.disputed: Move | None = None
        """The last move, while it is not surely legal and may be undone."""

    @property
    def hand_is_short(self) -> bool:
        """The player whose turn it is could not draw enough cards."""
        held = self.table.face_down[self._hand[self.turn]] if self.turn else HAND_SIZE
        return held < (HAND_SIZE if self.must_draw else 1)

    def after(self, seat: Seat) -> Seat:
        """Who plays next."""
        return self._next[seat]

    def partner(self, seat: Seat) -> Seat | None:
        return self._next[self._next[seat]] if self.rules.partners else None

    def is_wild(self, card: Card) -> bool:
        return card.rank is not None and self._wild.get(card.rank, False)

    def fits(self, card: Card, onto: Card | None) -> bool | None:
        on_wild = onto is not None and self.is_wild(onto)
        return self._follows(card, None if on_wild else self.worth([onto] if onto else []))

    def height(self, centre: Place) -> int | None:
        return self.worth(self.table.face_up[centre])

    def plays(self, seat: Seat) -> list[tuple[Place, Place]]:
        heights = self._open_stacks()
        if len(heights) < MOST_CENTRES:
            free = (Place(Role.CENTRE, number) for number in count(1))
            heights[next(centre for centre in free if centre not in heights)] = 0
        tops = self.table.tops(seat=seat)
        if (partner := self.partner(seat)) and (top := self.table.top(self._payoff[partner])):
            tops[self._payoff[partner]] = top
        return [
            (place, centre)
            for place, card in tops.items()
            for centre, height in heights.items()
            if self._follows(card, height)
        ]

    def cards_left(self, seat: Seat) -> int:
        payoff = self._payoff[seat]
        return self.table.face_down[payoff] + len(self.table.face_up[payoff])

    def worth(self, pile: Sequence[Card]) -> int | None:
        """The rank that a centre stack has reached: 0 if it is empty or finished.

        Wild cards count on from the last plain one; None if that one is unknown.
        """
        wilds = 0
        for card in reversed(pile):
            if not self.is_wild(card):
                known = card.rank and card.rank is not Rank.JOKER
                return (card.rank + wilds) % self.last_rank if card.rank and known else None
            wilds += 1
        return wilds % self.last_rank

    def _follows(self, card: Card, height: int | None) -> bool | None:
        if self.is_wild(card):
            return True
        if height is None or not card.rank or card.rank is Rank.JOKER:
            return None
        return card.rank == height + 1

    def _open_stacks(self) -> dict[Place, int | None]:
        return {
            place: height
            for place, pile in self.table.face_up.items()
            if pile and not place.seat and (height := self.worth(pile)) != 0
        }

    def _supply(self, place: Place) -> Place | None:
        return place if place.role is Role.PAYOFF or place.role is Role.HAND else None

    def _see(self, see: See) -> list[Event]:
        self.turn_is_sure &= see.place.role is not Role.SIDE  # it may have been a discard
        return super()._see(see)

    def _other(self, action: Action) -> list[Event]:
        match action:
            case Deal(seat=seat, tops=(Card() as card,)):
                self.table.gather(self._payoff[seat], self._payoff[seat])
                self.table.reveal(card, self._payoff[seat], self._payoff[seat])
                self.turn = self._starter()
                return []
            case Take(place=Place(role=Role.CENTRE)):
                return self._set_aside(action.t, action.place)
            case Out(seat=Seat() as seat):
                self.table.lose(self._payoff[seat], keep=0)
                self.table.recount(self._payoff[seat], 0)
                return self._win(action.t, seat)
            case Out():
                return self._end(events.GameOver(action.t, None))
            case Count():
                self.table.recount(action.place, action.cards)
                return []
        raise ActionError(f"this has no meaning in {self.name}")

    def _starter(self) -> Seat | None:
        """The one player with the highest pay-off card. Houses differ on whether aces are high."""
        tops = {place.seat: top.rank for place, top in self.table.tops(Role.PAYOFF).items()}
        ranks = [rank for rank in tops.values() if rank and Rank.ACE < rank < Rank.JOKER]
        if self.rules.starts == "anyone" or len(ranks) < len(self.seats):
            return None
        highest = [seat for seat, rank in tops.items() if rank == max(ranks)]
        return highest[0] if len(highest) == 1 else None

    def _move(self, move: Move) -> list[Event]:
        if move.target in {STOCK, FINISHED} or move.source in {STOCK, FINISHED}:
            raise ActionError("cards are drawn and shuffled in without a line of their own")
        seat = move.seat or self.turn
        if not seat:
            self.table.reveal(move.card, None, move.target)
            return [events.Unexplained(move.t, move.card)]
        source, disputed = move.source or self._find(move, seat), self.disputed
        top = self.table.top(source) if disputed else None
        undoes = disputed and (seat, source) == (disputed.seat, disputed.target)
        undoes = undoes and top is not None and top.may_be(move.card)
        if not undoes and source.seat and move.target.role is not Role.HAND:
            return self._advance(move, seat, source)
        home = disputed.source if disputed and undoes and disputed.source else move.target
        found = self._put_back(replace(move, target=home), seat, source)
        if move.target == home or move.target.role is Role.HAND:
            return found
        return found + self._advance(move, seat, home)

    def _find(self, move: Move, seat: Seat) -> Place:
        for place, top in self.table.tops(seat=seat).items():
            if top == move.card:
                raise ActionError(
                    f"{move.card} may be the one on {place} or one from the hand; "
                    f"add `from {place._replace(seat=None)}` or `from hand`"
                )
        return self._hand[seat]

    def _put_back(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        mismatch = self._carry(move, source)
        if move.target.role is Role.HAND:
            self.table.gather(move.target, move.target)
        self.turn_is_sure = self._turn_was_sure and self.disputed is not None
        if source.role is Role.SIDE and move.target.role is Role.HAND:
            # The others may not wait for a second discard.
            self.turn = seat
            self.turn_is_sure = self._was_handed_on = self.must_draw = False
        self.disputed = None
        return [*mismatch, events.PutBack(move.t, seat, move.card)]

    def _advance(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        t, target = move.t, move.target
        starts_centre = not target.seat and self.height(target) == 0
        calls = self._breach(move, seat, source, starts_centre=starts_centre)
        found = self._set_aside(t, target) if starts_centre else []
        onto = self.table.top(target)
        found += self._carry(move, source)
        is_discard = source.role is Role.HAND and target.role is Role.SIDE
        if not target.seat:
            found.append(events.Play(t, seat, move.card, onto, self._verdict(calls)))
        elif is_discard:
            found.append(events.Discard(t, seat, move.card))
        found += calls
        if move.undrawn and self.must_draw and seat is self.turn:
            found += self._call(move, Foul(t, Rule.NO_DRAW, seat))
        self.must_draw = False
        self.disputed = replace(move, seat=seat, source=source) if calls else None
        # After a foul nobody knows whether the players will put it right or play on.
        self._turn_was_sure = self.turn_is_sure and move.sure
        self._was_handed_on &= seat is self.turn
        confirms = move.sure and (is_discard or self._was_handed_on)
        self.turn_is_sure = not calls and (confirms or (self.turn_is_sure and not is_discard))
        if not calls or not self.turn:
            self.turn = seat
        if is_discard:
            return found + self._begin_turn(t, self._next[seat])
        if self.exact and not calls and source.seat and source.role is Role.PAYOFF:
            found += self._win(t, source.seat)
        return found if self.table.face_down[self._hand[seat]] else found + self._draw(t, seat)

    def _breach(self, move: Move, seat: Seat, source: Place, *, starts_centre: bool) -> list[Event]:
        """The call for the first rule that a move breaks, if it breaks any."""
        target, card = move.target, move.card
        onto = None if starts_centre else self.table.top(target)
        partners_payoff = source.role is Role.PAYOFF and source.seat is self.partner(seat)
        sure: bool = move.seat is not None
        if self.outcome:
            return []
        if (source.seat is not seat and not partners_payoff) or target.seat not in {None, seat}:
            rule = Rule.OTHER_PLAYERS_PILE
        elif self.turn and seat is not self.turn and self.turn_is_sure:
            rule = Rule.OUT_OF_TURN
        elif not target.seat:
            fits = self._follows(card, self.height(target))
            if starts_centre and len(self._open_stacks()) >= MOST_CENTRES:
                rule = Rule.FOURTH_CENTRE
            elif fits:
                return []
            else:
                rule, sure = Rule.WRONG_RANK, sure and fits is False
        elif source != target and (source.role, target.role) in FORBIDDEN_ROUTES:
            rule = FORBIDDEN_ROUTES[source.role, target.role]
        elif source.role is not Role.HAND or target.role is not Role.SIDE:
            return []
        elif not onto and len(self.table.tops(Role.SIDE, seat)) >= MOST_SIDES:
            rule = Rule.FIFTH_SIDE
        else:
            return self._missed_play(move, seat)
        return self._call(move, Foul(move.t, rule, seat, card, onto), sure=sure)

    def _missed_play(self, discard: Move, seat: Seat) -> list[Event]:
        must_play = self.rules.must_play
        if must_play == "never" or self._may_be_put_right(seat):
            return []
        stacks = self._open_stacks()
        wanted = {height + 1: self.table.top(at) for at, height in stacks.items() if height}
        if must_play == "aces":
            wanted.clear()
        if len(stacks) < MOST_CENTRES:
            wanted[Rank.ACE] = None
        for card in (*self.table.tops(seat=seat).values(), discard.card):
            if card.rank and card.rank in wanted and not self.is_wild(card):
                foul = Foul(
                    discard.t, Rule.MISSED_PLAY, seat, discard.card, wanted[card.rank], card
                )
                return self._call(discard, foul)
        return []

    def _may_be_put_right(self, seat: Seat) -> bool:
        """Whether undoing a disputed move would change what this player can play."""
        places = (self.disputed.source, self.disputed.target) if self.disputed else ()
        return any(place and place.seat in {None, seat} for place in places)

    def _begin_turn(self, t: float, seat: Seat) -> list[Event]:
        self.turn, self._was_handed_on = seat, True
        self.must_draw = self.table.face_down[self._hand[seat]] < HAND_SIZE
        found = self._draw(t, seat)
        if self.outcome:
            return found
        left = tuple((each, self.cards_left(each)) for each in self.seats)
        return [*found, events.NextTurn(t, seat, left)]

    def _draw(self, t: float, seat: Seat) -> list[Event]:
        table, hand, found = self.table, self._hand[seat], list[Event]()
        table.shift(STOCK, hand, HAND_SIZE - table.face_down[hand])
        if table.face_down[hand] >= HAND_SIZE or self.outcome:
            return []
        for centre in table.tops(Role.CENTRE):
            if self.height(centre) == 0:
                found += self._set_aside(t, centre)
        if table.face_down[FINISHED]:
            table.gather(FINISHED, STOCK)
            return [*found, events.Reshuffle(t), *self._draw(t, seat)]
        return self._end(events.GameOver(t, None)) if self.exact else []

    def _set_aside(self, t: float, centre: Place) -> list[Event]:
        cards = len(self.table.face_up[centre])
        self.table.gather(centre, FINISHED)
        return [events.Collect(t, None, cards)] if cards else []

    def _win(self, t: float, seat: Seat) -> list[Event]:
        partner = self.partner(seat)
        if self.cards_left(seat) or (partner and self.cards_left(partner)):
            return []
        side = tuple(each for each in self.seats if partner and each in {seat, partner})
        return self._end(events.GameOver(t, self.turn if self.turn in side else seat, side))

    def _end(self, outcome: events.GameOver) -> list[Event]:
        if self.outcome:
            return []
        self.outcome = outcome
        return [outcome]
