"""Speed."""

from cardref.events import Advice, Measure
from cardref.games import racing
from cardref.games.description import Description, Display
from cardref.games.speed.dealing import SpeedDealing
from cardref.games.speed.hints import SpeedHinter
from cardref.games.speed.layouts import layouts
from cardref.games.speed.umpire import SpeedUmpire
from cardref.games.tactics import Tactics
from cardref.referee import Place, Seat, SpeedBoard
from cardref.referee.actions import Action, Count, Deal
from cardref.referee.events import Event, Penalty
from cardref.referee.racing import CENTRES
from cardref.referee.speed import HAND_SIZE, Speed, draw_pile_of
from cardref.referee.table import hand_of


class SpeedAuditor(racing.RacingAuditor):
    def __init__(self, game: Speed) -> None:
        super().__init__(game)
        self._dealt = {seat: game.cards_left(seat) for seat in game.seats}

    def read(self, action: Action) -> list[Event]:
        is_joined = isinstance(action, Deal) and action.joined
        is_recounted = isinstance(action, Count) and action.edits
        found = super().read(action)
        if is_joined or is_recounted or any(isinstance(event, Penalty) for event in found):
            self._dealt = {}
        return found

    def dealt(self, seat: Seat) -> int | None:
        return self._dealt.get(seat)


class SpeedDisplay(Display):
    measure = Measure.CARDS

    def own_places(self, seat: Seat) -> list[Place]:
        return [draw_pile_of(seat)]

    def counted_place(self, seat: Seat) -> Place:
        has_drawn_all = self.game.cards_left(seat) <= HAND_SIZE
        return hand_of(seat) if has_drawn_all else draw_pile_of(seat)

    def centre_places(self) -> list[Place]:
        return list(CENTRES)


class SpeedTactics(Tactics):
    board, lead_counts, horizon = SpeedBoard, 1.9, 16


DESCRIPTION = Description(
    name="speed",
    layouts=layouts,
    umpire=SpeedUmpire,
    auditor=SpeedAuditor,
    display=SpeedDisplay,
    tactics=SpeedTactics,
    dealing=SpeedDealing,
    hinter=SpeedHinter,
    figures=("plays", "fouls", "plays_a_minute", "longest_run", "races_won"),
    no_deal=Advice.NOT_SPEED,
    has_hidden_hands=True,
    has_rounds=False,
    deal_tells_piles=False,
    leniency_for=racing.leniency_for,
)
