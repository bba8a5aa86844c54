"""What the turns of Spite and Malice must add up to."""

from cardref.games.auditing import Auditor, Fault, is_fixed
from cardref.referee.actions import Action, Move
from cardref.referee.events import Event, PutBack
from cardref.referee.spite_and_malice import SpiteAndMalice


class SpiteAndMaliceAuditor(Auditor):
    game: SpiteAndMalice

    def read(self, action: Action) -> list[Event]:
        turn, found = self.game.turn, super().read(action)
        if isinstance(action, Move) and turn and not is_fixed(action):
            goes_back = any(isinstance(event, PutBack) for event in found)
            self._note(Fault.OUT_OF_TURN, action, action.seat is not turn and not goes_back)
        return found
