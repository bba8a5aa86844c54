"""Hints for Spite and Malice: a play that lies face up, or else what the stacks would take."""

from collections.abc import Collection, Iterable, Iterator

from cardref.events import AnyEvent, Hint
from cardref.games.spite_and_malice.umpire import SpiteAndMaliceUmpire
from cardref.games.teaching import Hinter, Ladder, hint
from cardref.games.umpire import Phase
from cardref.referee import Place, Role, Seat, events
from cardref.referee.spite_and_malice import SpiteAndMalice


class SpiteAndMaliceHinter(Hinter):
    _umpire: SpiteAndMaliceUmpire
    thinking_time, last_resort = 1.5, "spite.anybody"

    def start(self) -> Iterable[Hint]:
        game = self._game
        return [hint("spite.starts", game.turn or game.seats[0])]

    def remarks(self, event: AnyEvent) -> Iterable[Hint]:
        if isinstance(event, events.NextTurn):
            return [hint("spite.draw", event.seat, count=self._game.rules.hand_size)]
        return ()

    def ladders(self, learners: Collection[Seat]) -> Iterator[Ladder]:
        game = self._game
        if self._umpire.phase is Phase.OVER:
            return
        owing = [seat for seat in game.seats if game.fouls.owed_by(seat)]
        if owing and owing[0] in learners:
            yield self._put_back_for(game, owing[0])
        # Whoever moves first has the first turn, so only a table of learners is told who does.
        seat = game.turn or (game.seats[0] if len(learners) == len(game.seats) else None)
        if seat in learners and seat and not game.disputed:
            yield self._chore(game, seat) or self._play_for(game, seat) or self._in_hand(game, seat)

    @property
    def _game(self) -> SpiteAndMalice:
        game = self._umpire.shown_game
        assert isinstance(game, SpiteAndMalice)
        return game

    def _chore(self, game: SpiteAndMalice, seat: Seat) -> Ladder:
        if game.cards_left(seat) and not game.table.top(Place(Role.PAYOFF, 0, seat)):
            return (hint("spite.turn_up", seat),)
        if any(game.height(centre) == 0 for centre in game.table.tops(Role.CENTRE)):
            return (hint("spite.finished_stack", seat),)
        return ()

    def _in_hand(self, game: SpiteAndMalice, seat: Seat) -> Ladder:
        are_full = len(game.table.tops(Role.SIDE, seat)) >= game.rules.side_stacks
        discard = hint("spite.discard_on" if are_full else "spite.discard", seat)
        ranks = sorted({*game.wanted_ranks(), *game.rules.wild_ranks})
        return (hint("in_hand", seat, ranks=ranks), discard) if ranks else (discard,)
