"""Events as sentences for the report."""

from collections.abc import Iterable
from dataclasses import dataclass

from cardref.analysis.coaching import Lesson
from cardref.output.formats import card_text
from cardref.referee import events
from cardref.referee.actions import Action, Move
from cardref.referee.events import Event, Verdict
from cardref.referee.table import Seat
from cardref.voice.script import Script

_VERBS = {
    events.Flip: "flips",
    events.Turn: "turns up",
    events.Fill: "moves",
    events.Discard: "discards",
    events.PutBack: "takes back",
}


@dataclass(frozen=True)
class Words:
    script: Script

    def event(self, event: Event) -> str:
        """Empty for what is not worth a line."""
        name = self.script.name
        match event:
            case events.Play():
                doubt = " (unsure)" if event.verdict is Verdict.UNSURE else ""
                cards = f"{card_text(event.card)} on {card_text(event.onto)}"
                return f"{name(event.seat)} plays {cards}{doubt}."
            case (
                events.Flip() | events.Turn() | events.Fill() | events.Discard() | events.PutBack()
            ):
                return f"{name(event.seat)} {_VERBS[type(event)]} {card_text(event.card)}."
            case events.Foul():
                return f"Foul! {' '.join(self.script.accusation(event))}"
            case events.Spit() | events.Penalty() | events.Forfeit() | events.Slap():
                return " ".join(self.script.call(event))
            case events.RoundOver():
                return f"{name(event.seat)} wins the round." if event.seat else "The round stalls."
            case events.GameOver():
                return self.outcome(event)
            case events.Collect():
                return (
                    f"{name(event.seat)} takes {event.cards} cards."
                    if event.seat
                    else "A pile is cleared."
                )
            case events.Unexplained():
                return f"Somebody lays {card_text(event.card)}."
        return ""

    def sureness(self, action: Action, *, exact: bool) -> str:
        """How far a foul can be trusted. Older and typed records have no probability."""
        if action.probability is not None:
            # Rounding must not make it certain.
            words = f"The referee puts this foul at {min(action.probability, 0.9999):.2%}."
            if action.alternative:
                words += f" The best innocent explanation is that {action.alternative.clause}."
            return words
        if exact:
            return "This is as the record was written."
        if isinstance(action, Move) and action.odds:
            return f"The referee was {min(action.odds, 0.999):.1%} sure of the card."
        return "The referee saw every card that bears on it well enough to be sure."

    def outcome(self, end: events.GameOver) -> str:
        if not end.seat:
            return "The game is drawn."
        return f"{self.names(end.seats or (end.seat,))} win{'' if end.seats else 's'} the game."

    def names(self, seats: Iterable[Seat]) -> str:
        return " and ".join(map(self.script.name, seats))

    def race(self, race: events.Race) -> str:
        winner, loser = self.script.name(race.winner), self.script.name(race.seat)
        if race.too_close:
            return f"Too close to tell by the clock, but the card from {winner} lay underneath."
        return f"{winner} was first, {race.margin:.1f} s ahead of {loser}."

    def lesson(self, lesson: Lesson) -> str:
        made = lesson.instead
        if isinstance(made, events.Discard):
            return f"Ended the turn with {card_text(made.card)}."
        return f"Played {card_text(made.card)} on {card_text(made.onto)}."
