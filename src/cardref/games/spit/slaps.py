"""Who takes the centre piles: too early, out of turn or first; and what each player then has."""

from collections.abc import Callable

from cardref.calibration.look import Look
from cardref.referee.actions import Alternative, Claim, Take
from cardref.referee.events import RoundOver, Rule
from cardref.referee.racing import CENTRES
from cardref.referee.spit import Spit
from cardref.referee.table import Place, Role, Seat
from cardref.tracking.touches import Touch
from cardref.umpire.findings import AGREED, LIKELY
from cardref.umpire.notices import Chore, Measure, Reminder, SinglePile, Standing
from cardref.umpire.umpire import Phase, Umpire

SQUARING = 1.9
"""Seconds within which a pile that was lifted to be tidied is back."""
TOGETHER = 0.15
"""Seconds within which two hands land at once, as far as a camera can tell."""
COUNT_WAIT = 6.0
"""Seconds after a round at which the cards are counted, though no pile was seen to be taken."""


class Slaps:
    def __init__(self, umpire: Umpire, game: Spit, has_spit_cards: Callable[[], bool]) -> None:
        self._umpire, self._game, self._has_spit_cards = umpire, game, has_spit_cards
        self.taken: set[Place] = set()
        self._is_chosen = self._is_counted = False

    def watch(self) -> None:
        umpire = self._umpire
        end = self._game.round_end if umpire.phase is Phase.OVER else None
        if end and self._is_open_to_both(end):
            self._judge_first_hand(end)
        self._follow_piles()
        if end and not self._game.outcome and not self._is_counted:
            is_cleared = not self._game.table.tops(Role.CENTRE)
            if is_cleared or umpire.now - end.t > COUNT_WAIT:
                self._count_cards(end)

    def is_under_way(self) -> bool:
        """Whether a centre pile has gone, though it may only be being tidied."""
        piles = self._game.table.tops(Role.CENTRE)
        return bool(self.taken) or any(self._umpire.gone(centre) > LIKELY for centre in piles)

    def _is_open_to_both(self, end: RoundOver) -> bool:
        return self._game.rules.slap == "both" and self._awaits_a_choice(end)

    def _awaits_a_choice(self, end: RoundOver) -> bool:
        has_two = all(map(self._game.table.top, CENTRES))
        return has_two and end.seat is not None and not self._is_chosen and not self._game.outcome

    def _slaps(self, since: float) -> dict[Place, list[Touch]]:
        piles, touches = self._umpire.belief.best.piles, self._umpire.moves.touches
        found = {at: touches.slap(piles[at].look, since) for at in CENTRES if at in piles}
        return {centre: slaps for centre, slaps in found.items() if slaps}

    def _judge_first_hand(self, end: RoundOver) -> None:
        if not (slaps := self._slaps(end.t)):
            return
        centre = min(slaps, key=lambda at: slaps[at][0].t)
        first, *later = slaps[centre]
        is_tied = any(each.seat is not first.seat and each.t - first.t < TOGETHER for each in later)
        is_plain = first.seat_probability > AGREED and not is_tied
        self._is_chosen = True
        self._umpire.apply(Claim(round(first.t, 2), first.seat if is_plain else None, centre))

    def _follow_piles(self) -> None:
        umpire = self._umpire
        self.taken = {centre for centre in self.taken if umpire.gone(centre) > 0.5}
        for centre in CENTRES:
            pile = umpire.belief.best.piles.get(centre)
            if not pile or not pile.is_gone or centre in self.taken:
                continue
            stayed_away = umpire.phase is Phase.OVER or umpire.now - pile.look.first_seen > SQUARING
            if stayed_away and self._game.table.top(centre) and umpire.gone(centre) > LIKELY:
                self.taken.add(centre)
                self._take(centre, pile.look)
        if len(self.taken) == len(CENTRES):
            umpire.phase = Phase.OVER  # with both piles gone, the players agree that it is

    def _take(self, centre: Place, bare: Look) -> None:
        umpire = self._umpire
        pick = umpire.moves.touches.pick(bare)
        seat, probability = pick.seat, umpire.gone(centre) * pick.seat_probability
        t, known = round(bare.first_seen, 2), seat if probability > AGREED else None
        if umpire.phase is Phase.OVER:
            if known:
                self._judge_first_grab(t, known, centre)
            self._is_chosen = True
            umpire.apply(Take(t, known, centre))
            return
        is_plain = self._goes_on() and t > umpire.blind_at + SQUARING
        take = Take(t, known, centre, sure=is_plain)
        umpire.accuse(take, Rule.EARLY_SLAP, probability, Alternative.HIDDEN)

    def _judge_first_grab(self, t: float, seat: Seat, centre: Place) -> None:
        """A pile has been snatched away before any hand was seen to rest on one."""
        end, umpire = self._game.round_end, self._umpire
        if not end or not self._awaits_a_choice(end):
            return
        (other,) = set(CENTRES) - {centre}
        if self._game.rules.slap == "both":
            umpire.apply(Claim(t, seat, centre))
        elif seat is not end.seat and umpire.gone(other) < 0.5 and other not in self._slaps(end.t):
            umpire.say_once(Reminder(t, seat, Chore.WAIT_FOR_WINNER))

    def _goes_on(self) -> bool:
        """Whether the round is plainly not over."""
        best, game, in_view = self._umpire.belief.best, self._game, self._umpire.is_in_view
        rows = [best.standing(Role.ROW, seat).values() for seat in game.seats]
        rows_stand = all(any(pile.top and in_view(pile) for pile in row) for row in rows)
        is_on_its_way = any(each.source and each.source.seat for each in best.air)
        has_other = len(game.table.tops(Role.CENTRE)) == 1 or bool(best.standing(Role.CENTRE))
        can_go_on = any(map(game.plays, game.seats)) or self._has_spit_cards()
        return rows_stand and has_other and can_go_on and not is_on_its_way

    def _count_cards(self, end: RoundOver) -> None:
        self._is_counted, game, say = True, self._game, self._umpire.say_once
        if owed := tuple((s, n) for s in game.seats if (n := game.cards.penalty_of(s))):
            say(Standing(end.t, Measure.PENALTY_CARDS, owed))
        if game.cards.has_lost_count:
            return
        cards = game.gathered()
        say(Standing(end.t, Measure.CARDS, tuple((s, cards.in_stock(s)) for s in game.seats)))
        for seat in game.seats:
            if cards.in_stock(seat) <= cards.full_layout:
                say(SinglePile(end.t, seat))
