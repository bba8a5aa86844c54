"""One game as it is played: its record, its state and its calls, kept in step."""

from dataclasses import dataclass, field, replace

from cardref.referee.actions import Action, Deal, Move, See, TurnUp
from cardref.referee.cards import Card
from cardref.referee.events import Event
from cardref.referee.record import Record
from cardref.referee.table import Place


@dataclass(eq=False)
class Match:
    record: Record
    events: list[list[Event]] = field(default_factory=list)
    """Those of each action in the record."""
    amendments: int = 0

    def __post_init__(self) -> None:
        self.game = self.record.new_game()

    def apply(self, action: Action) -> list[Event]:
        self.events.append(self.game.apply(action))
        self.record.actions.append(action)
        return self.events[-1]

    def replace_last(self, action: Action) -> list[Event]:
        """For an action that nobody has been told of yet."""
        self.game.undo()
        del self.events[-1], self.record.actions[-1]
        return self.apply(action)

    def insert(self, index: int, action: Action) -> list[Event]:
        """For an action that comes to light late. Those after it no longer accuse anybody."""
        later = self.record.actions[index:]
        del self.game.history[index + 1 :], self.record.actions[index:], self.events[index:]
        self.game.undo()
        events = self.apply(action)
        for each in later:
            self.apply(replace(each, sure=False) if isinstance(each, Move) else each)
        self.amendments += 1
        return events

    def overrule(self, index: int) -> None:
        """Strikes out the calls of one action, or restores them."""
        action = self.record.actions[index]
        self.amend(index, replace(action, overruled=not action.overruled))

    def correct(self, place: Place, card: Card) -> None:
        """Renames the top card of a place, in each action that brought it there."""
        wrong = self.game.table.top(place)
        at: Place | None = place
        for index, action in reversed(list(enumerate(self.record.actions))):
            if not wrong or not at:
                return
            if isinstance(action, Move) and action.target == at and action.card.may_be(wrong):
                self.amend(index, replace(action, card=card))
                at = action.source
            elif isinstance(action, TurnUp | See) and action.place == at and action.card:
                self.amend(index, replace(action, card=card))
                at = at if isinstance(action, See) else None
            elif isinstance(action, Deal) and action.seat is at.seat and wrong in action.tops:
                tops = tuple(card if top == wrong else top for top in action.tops)
                self.amend(index, replace(action, tops=tops))
                return

    def amend(self, index: int, action: Action) -> None:
        self.events = self.game.amend(index, action)
        self.record.actions[index] = action
        self.amendments += 1
