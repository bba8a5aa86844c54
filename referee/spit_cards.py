"""How many cards each Spit player has: the deal, the spit cards and the slap."""

from collections import Counter

from cardref.referee.actions import Deal
from cardref.referee.cards import DECK
from cardref.referee.events import RoundOver
from cardref.referee.racing import CENTRES
from cardref.referee.rules import HouseRules, share_of
from cardref.referee.table import Place, Role, Seat, Table

CAMERA_SLACK = 2
"""Cards by which a camera's count may be out."""


def piles_in_row(rules: HouseRules) -> int:
    return 5 if rules.layout == "five-piles" else 4


class SpitCards:
    def __init__(
        self, table: Table, seats: tuple[Seat, ...], rules: HouseRules, *, exact: bool
    ) -> None:
        self._table, self._rules, self._exact = table, rules, exact
        self.piles = piles_in_row(rules)
        self.refilled = rules.layout == "row-of-four"
        self.opponent = dict(zip(seats, reversed(seats), strict=True))
        self.stock = {seat: Place(Role.STOCK, 0, seat) for seat in seats}
        self.covered = {
            seat: self.stock[seat] if self.refilled else Place(Role.ROW, 0, seat) for seat in seats
        }
        self.counted = exact
        """Whether it is known how the deck is split between the players."""
        self.joined = False
        """The round was not followed card by card from its deal."""
        self.has_lost_count = False
        """Some round was not, so that there is not even an estimate of the split."""
        self.flips = Counter[Seat]()
        self.turned = Counter[Place]()
        """The cards turned up on each pile since the deal."""
        self._spitters: set[Seat] = set()
        self._owners: dict[Place, Seat] = {}
        self._taken: dict[Place, Seat] = {}
        self._stated: set[Place] = set()
        self._claimed: dict[Place, Seat] = {}
        self._penalties = Counter[Seat]()
        for seat, other in self.opponent.items():
            lead = share_of(seat, rules.handicap) - share_of(other, rules.handicap)
            table.face_down[self.stock[seat]] = len(DECK) // 2 - lead

    @property
    def has_one_centre(self) -> bool:
        """Whether the round is played on a single pile. One that has since gone counts too."""
        return len({*self._table.tops(Role.CENTRE), *self._owners}) == 1

    @property
    def one_spits_alone(self) -> bool:
        """As is plain once two flips have gone onto the only centre pile."""
        return self.has_one_centre and self.flips.total() > 1

    def in_layout(self, seat: Seat) -> int:
        table = self._table
        face_up = sum(len(pile) for place, pile in table.face_up.items() if place.seat is seat)
        return face_up + table.face_down[self.covered[seat]]

    def in_stock(self, seat: Seat) -> int:
        return self._table.face_down[self.stock[seat]]

    def held(self, seat: Seat) -> int:
        """In the layout and the spit cards together."""
        return self._table.count(seat=seat)

    @property
    def full_layout(self) -> int:
        return self._cards_in(self.piles)

    def penalty_of(self, seat: Seat) -> int:
        """The cards that a player must take from the other before the next deal."""
        return max(self._penalties[seat] - self._penalties[self.opponent[seat]], 0)

    def layout_is_counted(self, seat: Seat) -> bool:
        """Otherwise `in_layout` is an upper bound. Whoever has spit cards dealt a full layout."""
        both_flipped = all(map(self._table.top, CENTRES))
        return not self.joined and (self.counted or both_flipped or self.flips[seat] > 0)

    def may_cover_more(self, pile: Place) -> bool:
        """The nth pile of a deal has n - 1 cards face down, or fewer."""
        is_bare = self._exact and not self.joined and self.turned[pile] >= pile.number - 1
        return not is_bare and any(
            self._table.face_down[at] for seat, at in self.covered.items() if seat is pile.seat
        )

    def had_no_spit_cards(self, seat: Seat) -> bool:
        other = self.opponent[seat]
        flipped_less = self.flips[seat] < self.flips[other]
        return self.has_one_centre and other in self._spitters and flipped_less

    def is_misdeal(self, deal: Deal) -> bool:
        """A deal of too many piles, or of a number that the player's cards cannot give."""
        piles = sum(top is not None for top in deal.tops)
        if piles > self.piles or (piles < self.piles and deal.spare):
            return True
        return self.counted and not self.could_deal(deal.seat, piles)

    def could_deal(self, seat: Seat, piles: int) -> bool:
        """Whether a player's cards, as far as they are counted, make so many piles."""
        held, slack = self.held(seat), 0 if self._exact else CAMERA_SLACK
        near = range(max(held - slack, 1), held + slack + 1)
        return any(piles in self._possible_piles(cards) for cards in near)

    def deal(self, deal: Deal) -> None:
        seat, table = deal.seat, self._table
        self._gather_row(seat)
        tops = {Place(Role.ROW, n, seat): top for n, top in enumerate(deal.tops, 1) if top}
        self.joined = deal.joined
        self.has_lost_count |= deal.joined
        self.counted &= not deal.joined and not self.is_misdeal(deal)
        cards = self._cards_in(self.piles if deal.joined else len(tops))
        if self.counted:
            cards = min(self.full_layout, max(self.in_stock(seat), len(tops)))
        self._make_up(seat, cards)
        if not self.refilled:
            table.shift(self.stock[seat], self.covered[seat], cards)
        for place, top in tops.items():
            table.reveal(top, self.covered[seat], place)
        if not self.counted and not deal.joined and not deal.spare and len(tops) < self.piles:
            table.gather(self.stock[seat], self.stock[self.opponent[seat]])  # that was all they had

    def flip(self, seat: Seat, centre: Place, *, seen: bool) -> None:
        """Notes whose centre pile it is. A flip from no cards shows that the count was wrong."""
        self.flips[seat] += 1
        if seen or self.counted or not self.in_stock(self.opponent[seat]):
            self._spitters.add(seat)
        self._owners.setdefault(centre, seat)
        self._make_up(seat, 1)

    def recount(self, place: Place, cards: int, *, is_sure: bool = True) -> None:
        """What one player's spit cards are short by, the other has, unless that was stated."""
        table = self._table
        surplus = table.face_down[place] - cards
        table.recount(place, cards)
        if place.seat and place.role is Role.STOCK:
            other = self.stock[self.opponent[place.seat]]
            if other not in self._stated:
                table.recount(other, max(table.face_down[other] + surplus, 0))
            if is_sure:
                self._stated.add(place)
                self.counted = not self.joined

    def lose_count(self) -> None:
        self.joined, self.counted = True, False

    def take(self, seat: Seat, centre: Place) -> None:
        self._taken[centre] = seat
        self._table.gather(centre, self.stock[seat])

    def claim(self, seat: Seat, centre: Place) -> None:
        """The pile is that player's, unless somebody is seen to take one."""
        self._claimed = {centre: seat}

    def penalise(self, seat: Seat, cards: int) -> int:
        """They change hands after the round, so as not to stop it. A row of four has no after."""
        if not self.refilled:
            self._penalties[seat] += cards
            return cards
        return self._table.shift(self.stock[self.opponent[seat]], self.stock[seat], cards)

    def settle(self, end: RoundOver | None) -> None:
        """Gathers up a round. Unless it was seen otherwise, the chooser takes the smaller pile."""
        table, seats = self._table, list(self.opponent)
        fewest, most = sorted(seats, key=self.in_layout)
        tied = self.in_layout(fewest) == self.in_layout(most)
        self.counted &= end is not None
        self.has_lost_count |= end is None
        chooser = (end and end.seat) or (None if tied else fewest)
        takers = [chooser, self.opponent[chooser]] if chooser else seats
        for centre, seat in () if self._taken else self._claimed.items():
            self.take(seat, centre)
        if not self._taken and all(map(table.top, CENTRES)):
            self.counted &= self._exact and self._rules.slap == "winner"
        by_size = sorted(CENTRES, key=lambda centre: len(table.face_up[centre]))
        for centre, taker in zip(by_size, takers, strict=True):
            seen = [self.opponent[seat] for at, seat in self._taken.items() if at != centre]
            own = None if chooser else self._owners.get(centre)
            table.gather(centre, self.stock[seen[0] if seen else own or taker])
        for seat in seats:
            self._gather_row(seat)
        self._return_strays(self.opponent[chooser] if chooser else most)
        for seat, other in self.opponent.items():  # nobody is left with no cards to deal
            cards = min(self.penalty_of(seat), max(self.in_stock(other) - 1, 0))
            table.shift(self.stock[other], self.stock[seat], cards)
        per_round = self.flips, self.turned, self._owners, self._taken, self._claimed
        for notes in (*per_round, self._penalties):
            notes.clear()
        self._spitters, self._stated = set(), set()

    def _return_strays(self, seat: Seat) -> None:
        table = self._table
        table.uncounted += len(table.missing)
        table.missing.clear()
        self.counted &= abs(table.uncounted) <= 1
        table.recount(self.stock[seat], max(self.in_stock(seat) + table.uncounted, 0))

    def _gather_row(self, seat: Seat) -> None:
        for place in {*self._table.tops(Role.ROW, seat), Place(Role.ROW, 0, seat)}:
            self._table.gather(place, self.stock[seat])

    def _make_up(self, seat: Seat, cards: int) -> None:
        if (short := cards - self.in_stock(seat)) > 0:
            self.counted = False
            self._table.shift(self.stock[self.opponent[seat]], self.stock[seat], short)

    def _cards_in(self, piles: int) -> int:
        return piles if self.refilled else piles * (piles + 1) // 2

    def _possible_piles(self, cards: int) -> set[int]:
        """Dealt across the piles, or pile by pile."""
        filled = sum(self._cards_in(piles) < cards for piles in range(self.piles))
        return {min(cards, self.piles), filled}
