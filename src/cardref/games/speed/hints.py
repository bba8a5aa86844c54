"""Hints for Speed. Hands are hidden, so they only say what the centre piles would take."""

from collections.abc import Collection, Iterable, Iterator

from cardref.events import Hint
from cardref.games.speed.umpire import SpeedUmpire
from cardref.games.teaching import Hinter, Ladder, hint
from cardref.games.umpire import Phase
from cardref.referee import Rank, Role, Seat
from cardref.referee.racing import CENTRES
from cardref.referee.speed import SIDE_PILES


class SpeedHinter(Hinter):
    _umpire: SpeedUmpire
    last_resort = "speed.stuck"

    def briefing(self) -> Iterable[Hint]:
        return [hint("speed.briefing")]

    def ladders(self, learners: Collection[Seat]) -> Iterator[Ladder]:
        game = self._umpire.game
        if self._umpire.phase is Phase.OVER:
            return
        owing = [seat for seat in game.seats if game.fouls.owed_by(seat)]
        if owing and owing[0] not in learners:
            return
        seat = next(iter(learners)) if len(learners) == 1 else None
        put_back = self._put_back_for(game, owing[0]) if owing else ()
        yield put_back + self._what_fits(seat)

    def _what_fits(self, seat: Seat | None) -> Ladder:
        game, best = self._umpire.game, self._umpire.belief.best
        tops = [rank for centre in CENTRES if (rank := self._rank_at(centre))]
        if not best.standing(Role.CENTRE):
            return (hint("speed.flip"),)
        if len(tops) < len(CENTRES):
            return () if len(best.standing(Role.CENTRE)) > 1 else (hint("speed.other_flip"),)
        if Rank.JOKER in tops:
            return (hint("speed.on_a_joker"),)
        ranks = sorted({rank for top in tops for rank in game.ranks_after(top)})
        can_flip = game.table.face_down[SIDE_PILES] > 0
        return (
            hint("in_hand" if seat else "in_hands", seat, ranks=ranks),
            hint("speed.stuck" if can_flip else "speed.shuffle"),
        )
