"""The game of Spite and Malice. seeds/spite-and-malice.md states its rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import ceil, inf

from cardref.catalogue import tr
from cardref.referee import events
from cardref.referee.actions import Action, Count, Deal, Move, Out, See, SetTurn, Take
from cardref.referee.cards import DECK, DECK_WITH_JOKERS, Card, Rank
from cardref.referee.errors import ActionError
from cardref.referee.events import Cause, Event, Foul, Rule, Verdict
from cardref.referee.game import Game
from cardref.referee.rules import HouseRules, share_of
from cardref.referee.table import Place, Role, Seat

PARTNERSHIP, POINTS_FOR_THE_WIN = 4, 5
STOCK, FINISHED = Place(Role.STOCK), Place(Role.ASIDE)
FORBIDDEN_ROUTES = {
    (Role.SIDE, Role.SIDE): Rule.SIDE_TO_SIDE,
    (Role.SIDE, Role.PAYOFF): Rule.SIDE_TO_PAYOFF,
    (Role.PAYOFF, Role.SIDE): Rule.PAYOFF_TO_SIDE,
}
MUST_PLAY = {
    "always": frozenset(Rank),
    "aces": frozenset({Rank.ACE}),
    "aces-and-twos": frozenset({Rank.ACE, Rank.TWO}),
    "never": frozenset[Rank](),
}


def most_centres(rules: HouseRules) -> float:
    return rules.centre_stacks or inf


def deck_of(rules: HouseRules) -> tuple[Card, ...]:
    return DECK_WITH_JOKERS if rules.has_jokers else DECK


def cards_in_play(rules: HouseRules, players: int) -> int:
    deck = len(deck_of(rules))
    return deck * (rules.decks or players * ceil((rules.payoff + rules.hand_size) / deck))


def objection(rules: HouseRules, players: int) -> str | None:
    """Why this many players cannot play by these house rules, if they cannot."""
    if rules.partners and players != PARTNERSHIP:
        return tr("rules.partners", players=players)
    if cards_in_play(rules, players) <= players * (rules.payoff + rules.hand_size):
        return tr("rules.too_few_cards", decks=rules.decks, players=players)
    return None


class SpiteAndMalice(Game):
    name = "spite-and-malice"
    _SHARED = frozenset({Role.CENTRE, Role.STOCK, Role.ASIDE})
    _OWN = frozenset({Role.PAYOFF, Role.SIDE, Role.HAND})
    _PLAYERS = range(2, 7)

    def _set_up(self) -> None:
        rules, seats, table = self.rules, self.seats, self.table
        if cause := objection(rules, len(seats)):
            raise ActionError(cause)
        self._next = dict(zip(seats, (*seats[1:], seats[0]), strict=True))
        self._hand = {seat: Place(Role.HAND, 0, seat) for seat in seats}
        self._payoff = {seat: Place(Role.PAYOFF, 0, seat) for seat in seats}
        self._wild = rules.wild_ranks
        self.last_rank = Rank.QUEEN if Rank.KING in self._wild else Rank.KING
        table.face_down[STOCK] = cards_in_play(rules, len(seats))
        for seat in seats:
            payoff = max(rules.payoff - share_of(seat, rules.handicap), 1)
            table.shift(STOCK, self._payoff[seat], payoff)
            table.shift(STOCK, self._hand[seat], rules.hand_size)
        self.turn: Seat | None = None
        """Whose turn it is; None until somebody starts."""
        self.turn_is_sure = self._turn_was_sure = True
        self._was_handed_on = False
        """A discard gave this player the turn, and nobody else has moved since."""
        self.must_draw = False
        """The turn has only just begun, with a hand that is not full."""
        self.disputed = None
        self._payoff_calls: dict[Seat, Verdict] = {}
        """The verdict on the last card to leave each pay-off pile, unless it was legal."""

    @property
    def decks(self) -> int:
        return cards_in_play(self.rules, len(self.seats)) // len(deck_of(self.rules))

    @property
    def hand_is_short(self) -> bool:
        """The player whose turn it is could not draw enough cards."""
        needed = self.rules.hand_size if self.must_draw else 1
        return self.turn is not None and self.table.face_down[self._hand[self.turn]] < needed

    def after(self, seat: Seat) -> Seat:
        """Who plays next."""
        return self._next[seat]

    def partner(self, seat: Seat) -> Seat | None:
        return self._next[self._next[seat]] if self.rules.partners else None

    def side(self, seat: Seat) -> tuple[Seat, ...]:
        return tuple(each for each in self.seats if each in {seat, self.partner(seat)})

    def points(self, seat: Seat) -> int:
        side = self.side(seat)
        if self.rules.scoring == "none" or not self.outcome or self.outcome.seat not in side:
            return 0
        cards = sum(self.cards_left(each) for each in self.seats if each not in side)
        return cards + POINTS_FOR_THE_WIN * (self.rules.scoring == "cards-plus-five")

    def is_wild(self, card: Card) -> bool:
        return card.rank in self._wild

    def may_discard(self, card: Card, onto: Card) -> bool | None:
        """Whether a card may go on a side stack that shows `onto`; None if that is unknown."""
        if self.rules.side_order == "any" or self.is_wild(card) or self.is_wild(onto):
            return True
        return card.rank <= onto.rank if card.rank and onto.rank else None

    def may_pass(self, seat: Seat) -> bool:
        """Whether a turn may end with no discard, since the hand may hold none that is legal."""
        return self.rules.side_order != "any" and self._sides_are_full(seat)

    def fits(self, card: Card, onto: Card | None) -> bool | None:
        on_wild = onto is not None and self.is_wild(onto)
        return self._follows(card, None if on_wild else self.worth([onto] if onto else []))

    def ranks_after(self, rank: Rank | None) -> tuple[Rank, ...]:
        return tuple(sorted({Rank((rank or 0) % self.last_rank + 1), *self._wild}))

    def wanted_ranks(self) -> dict[Rank, Place | None]:
        """Each that can be played now, with its centre stack. An ace has none yet."""
        stacks = self._open_stacks()
        wanted: dict[Rank, Place | None] = {
            Rank(high + 1): at for at, high in stacks.items() if high
        }
        return wanted | ({Rank.ACE: None} if len(stacks) < most_centres(self.rules) else {})

    def height(self, centre: Place) -> int | None:
        return self.worth(self.table.face_up[centre])

    def plays(self, seat: Seat) -> list[tuple[Place, Place]]:
        heights = self._open_stacks()
        if len(heights) < most_centres(self.rules):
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

    def last_card_is_illegal(self, seat: Seat) -> bool:
        return self._payoff_calls.get(seat) is Verdict.ILLEGAL

    def worth(self, pile: Sequence[Card]) -> int | None:
        """The rank that a centre stack has reached: 0 if it is empty or finished.

        Wild cards count on from the last plain one; None if that one is unknown.
        """
        wilds = 0
        for card in reversed(pile):
            if not self.is_wild(card):
                rank = None if card.rank is Rank.JOKER else card.rank
                return (rank + wilds) % self.last_rank if rank else None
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

    def _sides_are_full(self, seat: Seat) -> bool:
        return len(self.table.tops(Role.SIDE, seat)) >= self.rules.side_stacks

    def _wild_rank(self, centre: Place) -> Rank | None:
        """What the top card of a centre stack stands for, if it is wild."""
        top = None if centre.seat else self.table.top(centre)
        if not top or not self.is_wild(top) or (height := self.height(centre)) is None:
            return None
        return Rank(height or self.last_rank)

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
                return self._collect(action.t, action.place, FINISHED)
            case Out(seat=Seat() as seat):
                self.table.lose(self._payoff[seat], keep=0)
                self.table.recount(self._payoff[seat], 0)
                return self._win(action.t, seat)
            case Out():
                return self._end(events.GameOver(action.t, None))
            case Count():
                self.table.recount(action.place, action.cards)
                return []
            case SetTurn(seat=seat):
                found = [] if seat is self.turn else self._begin_turn(action.t, seat)
                self.turn_is_sure, self.must_draw = True, False
                return found
        raise ActionError(tr("referee.meaningless", game=self.name))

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
            raise ActionError(tr("referee.no_drawing"))
        seat = move.seat or self.turn
        if not seat:
            self.table.reveal(move.card, None, move.target)
            return [events.Unexplained(move.t, move.card, target=move.target)]
        source, disputed = move.source or self._find(move, seat), self.disputed
        top = self.table.top(source) if disputed else None
        undoes = disputed and (seat, source) == (disputed.seat, disputed.target)
        undoes = undoes and top is not None and top.may_be(move.card)
        if not undoes and source.seat and move.target.role is not Role.HAND:
            found = self._play_goes_on(move.t) + self._passes_until(move.t, seat)
            return found + self._advance(move, seat, source)
        home = disputed.source if disputed and undoes and disputed.source else move.target
        found = self._put_back(replace(move, target=home), seat, source)
        if move.target == home or move.target.role is Role.HAND:
            return found
        return found + self._advance(move, seat, home)

    def _play_goes_on(self, t: float) -> list[Event]:
        """A last pay-off card that was in dispute will not go back now."""
        owners = list(self._payoff_calls) if self.exact else []
        return [event for owner in owners for event in self._win(t, owner)]

    def _passes_until(self, t: float, seat: Seat) -> list[Event]:
        """Hands the turn on to a player who moves, if all who come first may have passed."""
        passers, turn = [], self.turn
        while turn and turn is not seat:
            if not self.may_pass(turn):
                return []
            passers.append(turn)
            turn = self._next[turn]
        return [event for each in passers for event in self._begin_turn(t, self._next[each])]

    def _find(self, move: Move, seat: Seat) -> Place:
        for place, top in self.table.tops(seat=seat).items():
            if top == move.card:
                own = place._replace(seat=None)
                raise ActionError(tr("referee.pile_or_hand", card=top, place=place, own_place=own))
        return self._hand[seat]

    def _put_back(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        mismatch = self._carry(move, source)
        if move.target.seat and move.target.role is Role.PAYOFF:
            self._payoff_calls.pop(move.target.seat, None)
        if move.target.role is Role.HAND:
            self.table.gather(move.target, move.target)
        self.turn_is_sure = self._turn_was_sure and self.disputed is not None
        if source.role is Role.SIDE and move.target.role is Role.HAND:
            # The others may not wait for a second discard.
            self.turn = seat
            self.turn_is_sure = self._was_handed_on = self.must_draw = False
        self.disputed = None
        put_back = events.PutBack(move.t, seat, move.card, source=source, target=move.target)
        return [*mismatch, put_back]

    def _advance(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        t, target = move.t, move.target
        starts_centre = not target.seat and self.height(target) == 0
        calls = self._breach(move, seat, source, starts_centre=starts_centre)
        found = self._collect(t, target, FINISHED) if starts_centre else []
        onto = self.table.top(target)
        found += self._carry(move, source)
        is_discard = source.role is Role.HAND and target.role is Role.SIDE
        verdict, route = self._verdict(calls), {"source": source, "target": target}
        if not target.seat:
            rank = self._wild_rank(target)
            found.append(events.Play(t, seat, move.card, onto, verdict, stands_for=rank, **route))
        elif is_discard:
            found.append(events.Discard(t, seat, move.card, **route))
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
        if source.seat and source.role is Role.PAYOFF:
            found += self._payoff_card_left(t, source.seat, seat, verdict)
        return found if self.table.face_down[self._hand[seat]] else found + self._draw(t, seat)

    def _payoff_card_left(
        self, t: float, owner: Seat, mover: Seat, verdict: Verdict
    ) -> list[Event]:
        for seat in self.side(owner):
            self._payoff_calls.pop(seat, None)
        if verdict is Verdict.LEGAL:
            return self._win(t, owner) if self.exact else []
        # An opponent's foul is no fault of the owner's.
        self._payoff_calls[owner] = verdict if mover in self.side(owner) else Verdict.UNSURE
        return []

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
            if starts_centre and len(self._open_stacks()) >= most_centres(self.rules):
                rule = Rule.FOURTH_CENTRE
            elif fits:
                return self._played_on(move, seat, source)
            else:
                rule, sure = Rule.WRONG_RANK, sure and fits is False
        elif source != target and (source.role, target.role) in FORBIDDEN_ROUTES:
            rule = FORBIDDEN_ROUTES[source.role, target.role]
        elif source.role is not Role.HAND or target.role is not Role.SIDE:
            return []
        else:
            return self._discard_breach(move, seat, source, sure=sure)
        wild = self._wild_rank(target) if onto else None
        foul = Foul(move.t, rule, seat, card, onto, onto_stands_for=wild)
        return self._call(move, foul, sure=sure)

    def _discard_breach(self, move: Move, seat: Seat, source: Place, *, sure: bool) -> list[Event]:
        onto = self.table.top(move.target)
        if not onto and self._sides_are_full(seat):
            rule = Rule.FIFTH_SIDE
        elif onto and not (allowed := self.may_discard(move.card, onto)):
            rule, sure = Rule.SIDE_ORDER, sure and allowed is False
        else:
            return self._played_on(move, seat, source) or self._missed_play(move, seat)
        return self._call(move, Foul(move.t, rule, seat, move.card, onto), sure=sure)

    def _played_on(self, move: Move, seat: Seat, source: Place) -> list[Event]:
        if not self.must_put_back(seat, source):
            return []
        foul = Foul(move.t, Rule.PLAYED_ON, seat, move.card, self.table.top(move.target))
        return self._call(move, foul, sure=move.seat is not None)

    def _missed_play(self, discard: Move, seat: Seat) -> list[Event]:
        if self._may_be_put_right(seat):
            return []
        wanted = self.wanted_ranks()
        owed = MUST_PLAY[self.rules.must_play] - self._wild
        for card in (*self.table.tops(seat=seat).values(), discard.card):
            if card.rank and card.rank in wanted and card.rank in owed:
                centre = wanted[card.rank]
                onto = self.table.top(centre) if centre else None
                wild = self._wild_rank(centre) if centre else None
                foul = Foul(discard.t, Rule.MISSED_PLAY, seat, discard.card, onto, card)
                return self._call(discard, replace(foul, onto_stands_for=wild))
        return []

    def _may_be_put_right(self, seat: Seat) -> bool:
        """Whether undoing a disputed move would change what this player can play."""
        places = (self.disputed.source, self.disputed.target) if self.disputed else ()
        return any(place and place.seat in {None, seat} for place in places)

    def _begin_turn(self, t: float, seat: Seat) -> list[Event]:
        self.turn, self._was_handed_on = seat, True
        self.must_draw = self.table.face_down[self._hand[seat]] < self.rules.hand_size
        found = self._draw(t, seat)
        if self.outcome:
            return found
        left = tuple((each, self.cards_left(each)) for each in self.seats)
        return [*found, events.NextTurn(t, seat, left)]

    def _draw(self, t: float, seat: Seat) -> list[Event]:
        table, hand, found = self.table, self._hand[seat], list[Event]()
        table.shift(STOCK, hand, self.rules.hand_size - table.face_down[hand])
        if table.face_down[hand] >= self.rules.hand_size or self.outcome:
            return []
        for centre in table.tops(Role.CENTRE):
            if self.height(centre) == 0:
                found += self._collect(t, centre, FINISHED)
        if table.face_down[FINISHED]:
            table.gather(FINISHED, STOCK)
            return [*found, events.Reshuffle(t), *self._draw(t, seat)]
        return self._end(events.GameOver(t, None)) if self.exact else []

    def _penalise(self, t: float, seat: Seat, cards: int) -> events.Penalty:
        cards = self.table.shift(STOCK, self._payoff[seat], cards)
        return events.Penalty(t, seat, cards, STOCK)

    def _forfeit(self, t: float, seat: Seat, cause: Cause) -> list[Event]:
        """The winner is whoever else is nearest to winning."""
        others = (each for each in self.seats if each not in self.side(seat))
        winner = self._won_by(t, min(others, key=self.cards_left))
        return [] if self.outcome else [events.Forfeit(t, seat, cause), *self._end(winner)]

    def _win(self, t: float, seat: Seat) -> list[Event]:
        side = self.side(seat)
        if any(map(self.cards_left, side)):
            return []
        if self.last_card_is_illegal(seat):
            return self._forfeit(t, seat, Cause.ILLEGAL_LAST_CARD)
        return self._end(self._won_by(t, self.turn if self.turn in side else seat))

    def _end(self, outcome: events.GameOver) -> list[Event]:
        if self.outcome:
            return []
        self.outcome = outcome
        return [outcome]
