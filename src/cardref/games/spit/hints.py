"""Hints for Spit: what can be played, when to flip, and which pile to take."""

from collections.abc import Collection, Iterable, Iterator

from cardref.events import AnyEvent, Chore, Hint
from cardref.games.spit.umpire import SpitUmpire
from cardref.games.teaching import Hinter, Ladder, hint
from cardref.games.umpire import Phase
from cardref.referee import Role, Seat, events
from cardref.referee.racing import CENTRES

ALIKE = 1
"""The cards by which a camera's counts of two piles may differ, and tell nothing."""


class SpitHinter(Hinter):
    _umpire: SpitUmpire
    last_resort = "spit.anybody"

    def remarks(self, event: AnyEvent) -> Iterable[Hint]:
        game = self._umpire.game
        if isinstance(event, events.Spit):
            return [hint("spit.flip_again" if game.table.tops(Role.CENTRE) else "spit.flip")]
        if isinstance(event, events.RoundOver) and not game.outcome:
            return [*self._choice(), hint("spit.next_round")]
        return ()

    def ladders(self, learners: Collection[Seat]) -> Iterator[Ladder]:
        umpire, game = self._umpire, self._umpire.game
        if umpire.phase is Phase.OVER and not game.outcome:
            is_untouched = len(umpire.belief.best.standing(Role.CENTRE)) == len(CENTRES)
            choices = (each for each in self._choice() if each.seat in learners)
            yield tuple(choices) if is_untouched and umpire.is_watching else ()
        elif umpire.phase is Phase.PLAYING and game.flip_is_due:
            yield (hint("spit.flip" if game.both_owe_a_flip else "spit.other_flip"),)
        elif umpire.phase is Phase.PLAYING:
            chores = umpire.chores
            for seat in learners:
                if any(map(game.fouls.owed_by, game.seats)):  # nothing is to go on a wrong card
                    yield self._put_back_for(game, seat)
                else:
                    yield self._chore(seat, chores.get(seat)) + self._play_for(game, seat)

    def _chore(self, seat: Seat, chore: Chore | None) -> Ladder:
        if chore is Chore.FILL_SPACE:
            return (hint("spit.refill" if self._umpire.game.cards.refilled else "spit.fill", seat),)
        return (hint("spit.turn_up", seat),) if chore is Chore.TURN_CARD else ()

    def _choice(self) -> Ladder:
        """Of a centre pile, after a round."""
        game, end = self._umpire.game, self._umpire.game.round_end
        if not end or not all(map(game.table.top, CENTRES)):
            return ()
        if game.rules.slap == "both":
            return (hint("spit.both_slap"),)
        chooser = end.seat or min(game.seats, key=game.cards_left)
        sizes = {centre: len(game.table.face_up[centre]) for centre in CENTRES}
        smaller, bigger = sorted(CENTRES, key=sizes.__getitem__)
        rank = self._rank_at(smaller)
        if sizes[bigger] - sizes[smaller] <= ALIKE:
            return (hint("spit.take_either", chooser),)
        if not rank or rank is self._rank_at(bigger):
            return (hint("spit.take_smaller", chooser),)
        return (hint("spit.take_this", chooser, ranks=[rank]),)
