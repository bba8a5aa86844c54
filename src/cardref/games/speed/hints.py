"""Hints for Speed. Hands are hidden, so they only say what the centre piles would take."""

from collections.abc import Collection, Iterable, Iterator

from cardref.events import Hint
from cardref.games.speed.umpire import SpeedUmpire
from cardref.games.teaching import Hinter, Ladder, hint
from cardref.games.umpire import Phase
from cardref.referee import Rank, Role, Seat
from cardref.referee.racing import CENTRES
from cardref.referee.speed import HAND_SIZE, SIDE_PILES


class SpeedHinter(Hinter):
    _umpire: SpeedUmpire
    last_resort = "speed.stuck"

    def start(self) -> Iterable[Hint]:
        return [hint("speed.start")]

    def ladders(self, learners: Collection[Seat]) -> Iterator[Ladder]:
        game = self._umpire.game
        if self._umpire.phase is Phase.OVER:
            return
        if any(map(game.fouls.owed_by, game.seats)):  # nothing is to go on a wrong card
            yield from (self._put_back_for(game, seat) for seat in learners)
        else:
            seat = next(iter(learners)) if len(learners) == 1 else None
            yield self._with_the_win(self._what_fits(seat))

    def _with_the_win(self, ladder: Ladder) -> Ladder:
        """A miscount may hide a win. The fewer cards seem left, the sooner that is asked about."""
        game = self._umpire.game
        if (fewest := min(map(game.cards_left, game.seats))) > HAND_SIZE:
            return ladder
        return *ladder[:fewest], hint("speed.who_won"), *ladder[fewest:]

    def _what_fits(self, seat: Seat | None) -> Ladder:
        game, best = self._umpire.game, self._umpire.belief.best
        tops = [rank for centre in CENTRES if (rank := self._rank_at(centre))]
        if not best.standing(Role.CENTRE):
            return (hint("speed.flip"),)
        if len(tops) < len(CENTRES):
            # Beside a pile that has been played on, the other is only out of sight.
            is_first = sum(len(game.table.face_up[centre]) for centre in CENTRES) <= 1
            is_alone = is_first and len(best.standing(Role.CENTRE)) == 1
            return (hint("speed.other_flip"),) if is_alone else ()
        if Rank.JOKER in tops:
            return (hint("speed.on_a_joker"),)
        ranks = sorted({rank for top in tops for rank in game.ranks_after(top)})
        can_flip = game.table.face_down[SIDE_PILES] > 0
        return (
            hint("in_hand" if seat else "in_hands", seat, ranks=ranks),
            hint("speed.stuck" if can_flip else "speed.shuffle"),
        )
