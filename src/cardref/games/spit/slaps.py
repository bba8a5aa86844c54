"""Who takes the centre piles: too early, out of turn or first."""

from collections.abc import Callable
from math import inf, prod

from cardref.events import Chore, Reminder
from cardref.games.racing import ON_ITS_WAY
from cardref.games.spit.counting import Census, Counting
from cardref.games.umpire import Phase, Umpire
from cardref.referee import Place, Role, Seat
from cardref.referee.actions import Alternative, Claim, Take
from cardref.referee.events import RoundOver, Rule
from cardref.referee.racing import CENTRES, RACE_SECONDS
from cardref.referee.spit import Spit
from cardref.tracking.decisions import AGREED, LIKELY
from cardref.tracking.touches import Touch
from cardref.tracking.track import CardTrack

SQUARING = 1.9
"""Seconds within which a pile that was lifted to be tidied is back."""
DRAGGING = 1.0
"""Seconds after which a pile that was drawn away has shown where it went."""
TOGETHER = 0.15
"""Seconds within which two hands land at once, as far as a camera can tell."""
COUNT_WAIT = 6.0
"""Seconds after a round at which the cards are counted, if the choice of pile is plain."""
PLAINLY_SMALLER = 5
"""The cards by which a pile must be smaller to look it. Each doubles the odds of its choice."""


class Slaps:
    def __init__(
        self, umpire: Umpire, game: Spit, counting: Counting, has_spit_cards: Callable[[], bool]
    ) -> None:
        self._umpire, self._game, self._has_spit_cards = umpire, game, has_spit_cards
        self._counting = counting
        self.taken: set[Place] = set()
        self._tops: dict[Place, CardTrack] = {}
        """The last sight of each pile."""
        self._takers: dict[Place, dict[Seat, float]] = {}
        """For each pile that was taken or claimed, how likely the hands are for each player."""
        self._is_chosen = self._is_counted = False

    def note_piles(self) -> None:
        """How they lie, for as long as both do and cards may still land on them."""
        umpire, end = self._umpire, self._game.round_end
        is_late = end and umpire.now - end.t > ON_ITS_WAY + RACE_SECONDS
        piles = umpire.belief.best.standing(Role.CENTRE)
        if not is_late and piles.keys() >= self._game.table.tops(Role.CENTRE).keys():
            self._tops = {centre: pile.track for centre, pile in piles.items()}
            self._counting.take_census()

    def watch(self) -> None:
        umpire = self._umpire
        end = self._game.round_end if umpire.phase is Phase.OVER else None
        if end and self._game.rules.slap == "both" and self._awaits_a_choice(end):
            self._judge_first_hand(end)
        self._follow_piles()
        census = self._counting.census
        if end and census and not self._game.outcome and not self._is_counted:
            self._count_cards(end, census)

    def first_taker(self) -> Seat | None:
        """Who was plainly the first to take a pile."""
        gone = sorted(self._gone().items(), key=lambda pair: pair[1].first_seen)
        if not gone or gone[-1][1].first_seen - gone[0][1].first_seen < TOGETHER * (len(gone) - 1):
            return None
        seat, probability = self._taker(gone[0][0])
        return seat if probability > AGREED else None

    @property
    def first_gone_at(self) -> float:
        return min((bare.first_seen for bare in self._gone().values()), default=inf)

    @property
    def are_all_gone(self) -> bool:
        return bool(self._tops) and self._gone().keys() >= self._tops.keys()

    def is_under_way(self) -> bool:
        """Whether a centre pile has gone, though it may only be being tidied."""
        piles = self._game.table.tops(Role.CENTRE)
        return bool(self.taken) or any(self._umpire.gone(centre) > LIKELY for centre in piles)

    def _awaits_a_choice(self, end: RoundOver) -> bool:
        has_two = all(map(self._game.table.top, CENTRES))
        return has_two and end.seat is not None and not self._is_chosen and not self._game.outcome

    def _slaps(self, since: float) -> dict[Place, list[Touch]]:
        piles, touches = self._umpire.belief.best.piles, self._umpire.moves.touches
        found = {at: touches.slap(piles[at].track, since) for at in CENTRES if at in piles}
        return {centre: slaps for centre, slaps in found.items() if slaps}

    def _judge_first_hand(self, end: RoundOver) -> None:
        if not (slaps := self._slaps(end.t)):
            return
        centre = min(slaps, key=lambda at: slaps[at][0].t)
        first, *later = slaps[centre]
        is_tied = any(each.seat is not first.seat and each.t - first.t < TOGETHER for each in later)
        is_plain = first.seat_probability > AGREED and not is_tied
        self._is_chosen = True
        if seat := first.seat if is_plain else end.seat:
            self._takers[centre] = {seat: 1, self._game.opponent(seat): 1 - AGREED}
        self._umpire.apply(Claim(round(first.t, 2), first.seat if is_plain else None, centre))

    def _gone(self) -> dict[Place, CardTrack]:
        """The centre piles that have gone, each with the sight of its bare spot."""
        piles = self._umpire.belief.best.piles
        bare = (centre for centre in CENTRES if centre in piles and piles[centre].is_gone)
        return {at: piles[at].track for at in bare if self._umpire.gone(at) > LIKELY}

    def _follow_piles(self) -> None:
        umpire = self._umpire
        self.taken = {centre for centre in self.taken if umpire.gone(centre) > 0.5}
        wait = DRAGGING if umpire.phase is Phase.OVER else SQUARING
        for centre, bare in self._gone().items():
            is_news = centre not in self.taken and self._game.table.top(centre)
            if is_news and umpire.now - bare.first_seen > wait:
                self.taken.add(centre)
                self._take(centre, bare)
        if len(self.taken) == len(CENTRES):
            umpire.phase = Phase.OVER  # with both piles gone, the players agree that it is

    def _taker(self, centre: Place) -> tuple[Seat, float]:
        """Who took a pile, and the probability of it."""
        for place, bare in self._gone().items():
            if place in self._tops and (place == centre or place not in self.taken):
                self._takers[place] = self._umpire.moves.touches.takers(self._tops[place], bare)
        odds = {seat: self._likelihood(seat, centre) for seat in self._game.seats}
        seat = max(odds, key=odds.__getitem__)
        return seat, odds[seat] / sum(odds.values())

    def _likelihood(self, seat: Seat, centre: Place) -> float:
        """Of the hands, if this player has this pile, and so the opponent has the other."""
        other = self._game.opponent(seat)
        return prod(odds[seat if at == centre else other] for at, odds in self._takers.items())

    def _take(self, centre: Place, bare: CardTrack) -> None:
        umpire = self._umpire
        seat, probability = self._taker(centre)
        probability *= umpire.gone(centre)
        t, known = round(bare.first_seen, 2), seat if probability > AGREED else None
        if umpire.phase is Phase.OVER:
            if known:
                self._judge_first_grab(t, known, centre)
            self._is_chosen = True
            umpire.apply(Take(t, known, centre))
            return
        is_plain = self._goes_on() and t > umpire.breaks.at + SQUARING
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
        is_on_its_way = any(flight.seat for flight in best.air)
        has_other = game.cards.has_one_centre or bool(best.standing(Role.CENTRE))
        can_go_on = any(map(game.plays, game.seats)) or self._has_spit_cards()
        return rows_stand and has_other and can_go_on and not is_on_its_way

    def _count_cards(self, end: RoundOver, census: Census) -> None:
        """Once it is plain who has which pile. The chooser is likelier to have the smaller."""
        chooser = end.seat or min(self._game.seats, key=census.layouts.__getitem__)
        smaller, bigger = sorted(CENTRES, key=census.centres.__getitem__)
        difference = census.centres[bigger] - census.centres[smaller]
        has_choice = end.seat or len(set(census.layouts.values())) > 1
        odds = 2 ** min(difference, PLAINLY_SMALLER) if has_choice else 1
        odds *= self._likelihood(chooser, smaller) / self._likelihood(chooser, bigger)
        is_plain = max(odds, 1 / odds) > AGREED / (1 - AGREED)
        if self.taken >= self._tops.keys() or (is_plain and self._umpire.now - end.t > COUNT_WAIT):
            self._is_counted = True
            chosen = smaller if odds >= 1 else bigger
            self._counting.announce(end, census, chooser, chosen, 0 if is_plain else difference)
