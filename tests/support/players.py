"""Players who know every card, and share no rule with the referee. They yield actions."""

import random
from itertools import cycle, product

from cardref.referee import Place, Rank, Role, Seat
from cardref.referee.actions import CallSpit, Deal, Move, Take, TurnUp, Wait
from cardref.referee.cards import DECK, JOKER

CENTRE = {n: Place(Role.CENTRE, n) for n in range(1, 30)}


class Players:
    is_stuck = False

    def __init__(self, seed, seats, rules):
        self.rng, self.seats, self.rules, self.t = random.Random(seed), seats, rules, 0.0
        self.winner = None
        self.handicap = {seat: dict(rules.handicap).get(seat, 0) for seat in seats}

    def now(self):
        self.t += 2
        return self.t

    def move(self, seat, card, source, target, **notes):
        return Move(self.now(), seat, card, source, target, **notes)


class SpitPlayers(Players):
    flips_owed = 0

    def __init__(self, seed, seats, rules):
        super().__init__(seed, seats, rules)
        deck = self.rng.sample(DECK, 52)
        split = 26 - self.handicap[seats[0]] + self.handicap[seats[1]]
        self.stocks = {seats[0]: deck[:split], seats[1]: deck[split:]}
        self.rows, self.centres, self.up = {}, {CENTRE[1]: [], CENTRE[2]: []}, set()
        self.refilled = rules.layout == "row-of-four"
        self.width = 5 if rules.layout == "five-piles" else 4

    def face_up(self):
        tops = [card for pile in self.rows.values() for card in pile if card in self.up]
        return tops + [card for pile in self.centres.values() for card in pile]

    def actions(self):
        while not self.winner:
            yield from self._deal()
            out = yield from self._round()
            single_pile = not all(self.centres.values())
            if out and (self.refilled or (single_pile and not self.flipped[out])):
                self.winner = out
            else:
                yield from self._collect(out)

    def fouls(self):
        """Each foul that could be committed now, as its rule and its action."""
        for seat in (
            self.seats
            if any(self.centres.values())
            and self._cards(self.seats[0])
            and self._cards(self.seats[1])
            else ()
        ):
            tops, plays = self._tops(seat), self._plays(seat)
            for (at, card), (centre, pile) in product(tops.items(), self.centres.items()):
                if pile and (at, centre) not in plays:
                    yield "wrong_rank", self.move(seat, card, at, centre)
            for (at, card), (other, top) in product(tops.items(), repeat=2):
                if at != other and not (self.rules.stack_equal and card.rank is top.rank):
                    yield "layout_stack", self.move(seat, card, at, other)
            for at, centre in plays[:1]:
                if not self.flips_owed:
                    yield "missed_play", Wait(self.now(), seat, 15)
                yield "early_slap", Take(self.now(), seat, centre)
                if not self.rules.two_hands:
                    yield "two_hands", self.move(seat, tops[at], at, centre, two_hands=True)

    def _deal(self):
        self.up, self.flipped = set(), dict.fromkeys(self.seats, False)
        for seat, stock in self.stocks.items():
            self.rng.shuffle(stock)
            places = [Place(Role.ROW, n + 1, seat) for n in range(self.width)]
            order = [
                at for first in range(1 if self.refilled else self.width) for at in places[first:]
            ]
            self.rows |= {at: [] for at in places}
            for at in sorted(order) if self.rng.random() < 0.5 else order:
                self.rows[at] += [stock.pop()] if stock else []
            self.up |= {self.rows[at][-1] for at in places if self.rows[at]}
        deals = [Deal(self.now(), seat, tuple(self._tops(seat).values())) for seat in self.seats]
        self.dealing = True
        yield deals[0]
        self.dealing = False
        yield deals[1]

    def _round(self):
        while True:
            plays = [play for seat in self.seats for play in self._plays(seat)]
            if not plays and not any(self.stocks.values()):
                return None
            if not plays:
                yield from self._spit()
                continue
            at, centre = self.rng.choice(plays)
            self.centres[centre].append(self.rows[at].pop())
            yield self.move(at.seat, self.centres[centre][-1], at, centre)
            yield from self._tidy(at)
            if not self._cards(at.seat):
                return at.seat

    def _spit(self):
        self.flips_owed = sum(map(bool, self.stocks.values()))
        yield CallSpit(self.now())
        for seat, centre in zip(self.seats, self.centres, strict=True):
            if self.stocks[seat]:
                self.flipped[seat] = True
                self.flips_owed -= 1
                self.centres[centre].append(self.stocks[seat].pop())
                yield self.move(seat, self.centres[centre][-1], Place(Role.STOCK, 0, seat), centre)

    def _tidy(self, played):
        seat = played.seat
        if self.refilled and self.stocks[seat]:
            self.rows[played].append(self.stocks[seat].pop())
        while True:
            row = {at: pile for at, pile in self.rows.items() if at.seat is seat}
            for at, pile in row.items():
                if pile and pile[-1] not in self.up:
                    self.up.add(pile[-1])
                    yield TurnUp(self.now(), pile[-1], at)
            tallest, space = (pick(row, key=lambda at: len(self.rows[at])) for pick in (max, min))
            if row[space] or len(row[tallest]) < 2:
                return
            row[space].append(row[tallest].pop())
            yield self.move(seat, row[space][-1], tallest, space)

    def _collect(self, out):
        first = out or min(self.seats, key=self._cards)
        piles = sorted(self.centres, key=lambda at: len(self.centres[at]))
        for seat, centre in zip(
            sorted(self.seats, key=lambda seat: seat is not first), piles, strict=True
        ):
            self.stocks[seat] += self.centres[centre]
            self.centres[centre] = []
            yield Take(self.now(), seat, centre)
        for at, pile in self.rows.items():
            self.stocks[at.seat] += pile

    def _cards(self, seat):
        return sum(len(pile) for at, pile in self.rows.items() if at.seat is seat)

    def _tops(self, seat):
        return {
            at: p[-1] for at, p in self.rows.items() if at.seat is seat and p and p[-1] in self.up
        }

    def _plays(self, seat):
        steps = [1] + [12] * self.rules.wrap + [0] * self.rules.play_equal
        return [
            (at, centre)
            for (at, card), (centre, pile) in product(
                self._tops(seat).items(), self.centres.items()
            )
            if pile and abs(card.rank - pile[-1].rank) in steps
            if not self.rules.alternate_colours or (card.suit in "HD") != (pile[-1].suit in "HD")
        ]


class SpitePlayers(Players):
    dealing, passes = False, 0

    def __init__(self, seed, seats, rules):
        super().__init__(seed, seats, rules)
        self.wild = {
            *rules.wild,
            *[Rank.KING] * rules.kings_wild,
            *[Rank.JOKER] * rules.jokers_wild,
        }
        self.stock = [*DECK, *[JOKER] * 2 * (Rank.JOKER in self.wild)] * (rules.decks or len(seats))
        self.rng.shuffle(self.stock)
        self.payoffs = {
            seat: [self.stock.pop() for _ in range(max(rules.payoff - self.handicap[seat], 1))]
            for seat in seats
        }
        self.hands = {seat: [self.stock.pop() for _ in range(rules.hand_size)] for seat in seats}
        self.centres = list(CENTRE.values())[: rules.centre_stacks or None]
        self.piles = {centre: [] for centre in self.centres}
        sides = range(1, rules.side_stacks + 1)
        self.piles |= {Place(Role.SIDE, n, seat): [] for seat in seats for n in sides}
        self.piles |= {Place(Role.PAYOFF, 0, seat): [] for seat in seats}
        self.finished, self.turn, self.last = [], None, 12 if Rank.KING in self.wild else 13

    def face_up(self):
        return [
            card
            for at, pile in self.piles.items()
            for card in pile
            if at.seat or len(pile) < self.last
        ]

    def actions(self):
        for seat in self.seats:
            self._own(seat, Role.PAYOFF)[0][1].append(self.payoffs[seat].pop())
            yield Deal(self.now(), seat, (self._own(seat, Role.PAYOFF)[0][1][0],))
        ranks = {seat: self._own(seat, Role.PAYOFF)[0][1][0].rank for seat in self.seats}
        first = self.seats.index(max(ranks, key=ranks.get))
        for seat in cycle(self.seats[first:] + self.seats[:first]):
            if not self._draw(seat) or not (yield from self._turn(seat)):
                return

    def fouls(self):
        if not (seat := self.turn) or self.winner or not self.hands[seat]:
            return
        hand, card = Place(Role.HAND, 0, seat), self.hands[seat][0]
        rival = self.seats[self.seats.index(seat) - 1]
        stacks = [(at, pile[-1]) for at, pile in self._own(seat, Role.SIDE) if pile]
        ((payoff, top),) = self._own(seat, Role.PAYOFF)
        for at, side_top in stacks:
            yield "side_to_side", self.move(seat, side_top, at, at._replace(number=at.number + 1))
            if not self._may_discard(card, [side_top]):
                yield "side_order", self.move(seat, card, hand, at)
            yield "side_to_payoff", self.move(seat, side_top, at, payoff)
        if top:
            yield "payoff_to_side", self.move(seat, top[0], payoff, Place(Role.SIDE, 1, seat))
        if len(stacks) == self.rules.side_stacks:
            yield "fifth_side", self.move(seat, card, hand, Place(Role.SIDE, len(stacks) + 1, seat))
        if all(0 < len(self.piles[centre]) < self.last for centre in self.centres):
            yield "fourth_centre", self.move(seat, card, hand, CENTRE[len(self.centres) + 1])
        if len(self.piles[CENTRE[1]]) < self.last and not self._fits(card, self.piles[CENTRE[1]]):
            yield "wrong_rank", self.move(seat, card, hand, CENTRE[1])
        yield "other_players_pile", self.move(seat, card, hand, Place(Role.SIDE, 1, rival))
        yield (
            "out_of_turn",
            self.move(rival, self.hands[rival][0], hand._replace(seat=rival), CENTRE[1])
            if self.hands[rival] and self.rules.side_order == "any"
            else None,
        )

    def _turn(self, seat):
        hand = Place(Role.HAND, 0, seat)
        side = [seat, self.seats[self.seats.index(seat) - 2]] if self.rules.partners else [seat]
        while True:
            piles = [
                *(pair for each in side for pair in self._own(each, Role.PAYOFF)),
                *self._own(seat, Role.SIDE),
            ]
            cards = [(at, pile[-1]) for at, pile in piles if pile] + [
                (hand, card) for card in self.hands[seat]
            ]
            plays = [
                (*card, centre)
                for card in cards
                for centre in self.centres
                if self._fits(card[1], self.piles[centre])
            ]
            owed = {"always": 14, "aces-and-twos": 2, "aces": 1, "never": 0}[self.rules.must_play]
            may_stop = all(card.rank > owed for _, card, _ in plays)
            if not plays or (may_stop and self.rng.random() < 0.1):
                break
            source, card, centre = plays[0]
            if source == hand:
                self.hands[seat].remove(card)
            else:
                self.piles[source].pop()
            self.piles[centre].append(card)
            self.turn = seat
            if not any(self.payoffs[each] or self._own(each, Role.PAYOFF)[0][1] for each in side):
                self.winner = seat
            yield self.move(seat, card, source, centre)
            if self.winner:
                return False
            yield from self._tidy(source, centre)
            if not self.hands[seat] and not self._draw(seat):
                return False
        return (yield from self._discard(seat, hand))

    def _discard(self, seat, hand):
        """Returns whether the game goes on. It is given up when nobody has moved for a round."""
        had_played, self.turn = self.turn is seat, None
        choices = [
            (card, at, pile)
            for card, (at, pile) in product(self.hands[seat], self._own(seat, Role.SIDE))
            if self._may_discard(card, pile)
        ]
        self.passes = 0 if choices or had_played else self.passes + 1
        self.is_stuck = self.passes >= len(self.seats) - 1
        if choices:
            card, at, pile = self.rng.choice(choices)
            self.hands[seat].remove(card)
            pile.append(card)
            yield self.move(seat, card, hand, at)
        return not self.is_stuck

    def _may_discard(self, card, pile):
        is_free = self.rules.side_order == "any" or not pile
        return is_free or card.rank <= pile[-1].rank or {card.rank, pile[-1].rank} & self.wild

    def _tidy(self, source, centre):
        if len(self.piles[centre]) == self.last:
            self.finished += self.piles[centre]
            self.piles[centre] = []
            yield Take(self.now(), None, centre)
        if source.role is Role.PAYOFF and self.payoffs[source.seat]:
            self.piles[source].append(self.payoffs[source.seat].pop())
            yield TurnUp(self.now(), self.piles[source][-1], source)

    def _draw(self, seat):
        while len(self.hands[seat]) < self.rules.hand_size:
            if not self.stock:
                self.stock, self.finished = self.rng.sample(self.finished, len(self.finished)), []
            if not self.stock:
                return False
            self.hands[seat].append(self.stock.pop())
        return True

    def _own(self, seat, role):
        return [
            (at, pile) for at, pile in self.piles.items() if at.seat is seat and at.role is role
        ]

    def _fits(self, card, pile):
        return card.rank in self.wild or card.rank == len(pile) + 1


SEATS = [Seat.BOTTOM, Seat.LEFT, Seat.TOP_LEFT, Seat.TOP, Seat.RIGHT, Seat.BOTTOM_RIGHT]
