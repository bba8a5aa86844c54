"""What the cards of Spit must add up to: in a round, and from each round to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import inf

from cardref.games.auditing import Fault, Share, Tops
from cardref.games.racing import RacingAuditor
from cardref.games.spit.counting import MOST_UNACCOUNTED, short_layout
from cardref.games.spit.slaps import PLAINLY_SMALLER
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Action, Count, Deal, Move, Take, TurnUp
from cardref.referee.cards import DECK
from cardref.referee.events import Event
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit

TURNING_SECONDS = 0.4
"""From a card's being turned up to its landing, when it is played at once."""


class SpitAuditor(RacingAuditor):
    game: Spit

    def __init__(self, game: Spit) -> None:
        super().__init__(game)
        self._held: dict[Seat, int] = {}
        """Each player's cards at the deal, by the count."""
        self._piles: dict[Place, int] = {}
        """The centre piles' sizes, until one is taken."""
        self._takers: dict[Place, Seat] = {}
        self._slack = inf
        """The cards by which the camera's own count after this round may be out."""

    def read(self, action: Action) -> list[Event]:
        cards = self.game.cards
        if isinstance(action, Deal):
            self._held[action.seat] = self.game.gathered().held(action.seat)
            self._takers, self._slack = {}, inf
        elif isinstance(action, Count) and action.slack is not None:
            self._slack = action.slack
        elif isinstance(action, Take) and action.seat and self.game.round_end:
            self._takers[action.place] = action.seat
        elif isinstance(action, TurnUp) and not cards.joined and not cards.refilled:
            self._note(
                Fault.MISCOUNT, action, cards.turned[action.place] >= action.place.number - 1
            )
        found = super().read(action)
        if not self._takers:
            self._piles = {centre: len(self.game.table.face_up[centre]) for centre in CENTRES}
        return found

    def _unseen(self, move: Move, tops: Tops) -> Iterator[Sequence[Action]]:
        """It was turned up, and played at once."""
        for number in range(self.game.cards.piles, 0, -1):
            if (pile := Place(Role.ROW, number, move.seat)) not in tops:
                turn = TurnUp(round(move.t - TURNING_SECONDS, 2), move.card, pile, inferred=True)
                yield turn, replace(move, source=pile)

    def dealt(self, seat: Seat) -> int | None:
        cards = self.game.cards
        if cards.joined or cards.refilled or seat not in self._held:
            return None
        has_spit_cards = not cards.has_one_centre and cards.flips.total() > 0
        return cards.full_layout if has_spit_cards else min(self._held[seat], cards.full_layout)

    def recounts(self, t: float) -> list[Action]:
        held = {} if self.game.cards.has_lost_count else self._held
        return [count for seat in held for count in short_layout(self.game, seat, held[seat], t)]

    def shares(self, actions: Sequence[Action]) -> list[Share]:
        game, shares, slack = self.game, list[Share](), 0.0
        for index, (action, following) in enumerate(zip_longest(actions, actions[1:])):
            self.read(action)
            if not game.round_end or (following and not isinstance(following, Deal)):
                continue
            if shares and (shown := self._count_shown()):
                shares = _checked(shares, *shown)
                slack = shares[-1].slack
            astray = sum(flaw.fault.loses_count for flaw in self.flaws)
            slack += inf if game.cards.has_lost_count else astray + self._doubt_of_the_choice()
            # The camera's own count bounds the doubt, but only the record can remove it.
            slack = 0 if game.exact else min(slack, max(self._slack, MOST_UNACCOUNTED))
            if not game.outcome:
                shares.append(self._share(index, slack))
            self.flaws.clear()
        return shares

    def _count_shown(self) -> tuple[Seat, int] | None:
        """A player who goes out with no spit cards has shown every card that they had."""
        end, game = self.game.round_end, self.game
        if not (end and end.seat and game.cards.had_no_spit_cards(end.seat)) or game.cards.joined:
            return None
        is_clean = all(
            flaw.fault is Fault.IMBALANCE or not flaw.fault.loses_count for flaw in self.flaws
        )
        return (end.seat, self.played[end.seat]) if is_clean else None

    def _doubt_of_the_choice(self) -> int:
        """The cards by which the counts are out, if the piles went the other way round."""
        difference = max(self._piles.values()) - min(self._piles.values())
        return 0 if self._takers or difference >= PLAINLY_SMALLER else difference

    def _share(self, end: int, slack: float) -> Share:
        game, gathered = self.game, self.game.gathered()
        chooser = game.round_end.seat if game.round_end and all(self._piles.values()) else None
        piles = {}
        for centre, seat in self._takers.items():
            others = sum(self._piles.values()) - self._piles[centre]
            piles = {seat: self._piles[centre], game.opponent(seat): others}
        cards = {seat: gathered.in_stock(seat) for seat in game.seats}
        return Share(end, cards, piles, chooser, slack + abs(sum(cards.values()) - len(DECK)))

    def _miscount(self, count: Count) -> int:
        return super()._miscount(count) if count.place.role is Role.ROW else 0

    def _may_flip_alone(self) -> bool:
        cards = self.game.cards
        return cards.has_one_centre or not all(map(cards.in_stock, self.game.seats))

    def _has_none_to_flip(self, flip: Move) -> bool:
        cards, seat = self.game.cards, flip.seat
        is_alone = cards.has_one_centre and cards.flips.total() > 1
        return bool(seat and is_alone and cards.flips[seat] < cards.flips[cards.opponent[seat]])


def _checked(shares: list[Share], seat: Seat, cards: int) -> list[Share]:
    """The counts so far, now that a player is known to have had so many cards after the last."""
    *earlier, last = shares
    error = abs(last.cards[seat] - cards)
    return [*(e._replace(slack=max(e.slack, error)) for e in earlier), last._replace(slack=error)]
