"""Where a game was won."""

from dataclasses import dataclass

from cardref.analysis.story import Moment, Story
from cardref.referee.actions import Deal
from cardref.referee.events import RoundOver
from cardref.referee.spite_and_malice import SpiteAndMalice
from cardref.referee.table import Seat


@dataclass(frozen=True)
class TurningPoint:
    moment: int
    seat: Seat
    from_the_deal: bool


def turning_point(story: Story) -> TurningPoint | None:
    """When the winner, or the last round's, went ahead for good."""
    ends = [
        (n, over) for n, moment in enumerate(story.moments) if (over := moment.first(RoundOver))
    ]
    last = ends[-1][0] if ends else len(story.moments) - 1
    end = ends[-1][1] if ends else story.game.outcome
    if not end or not (winner := end.seat):
        return None
    partner = story.game.partner(winner) if isinstance(story.game, SpiteAndMalice) else None

    def leads(moment: Moment) -> bool:
        side = sum(cards for seat, cards in moment.left.items() if seat in {winner, partner})
        others = [cards for seat, cards in moment.left.items() if seat not in {winner, partner}]
        return side < (sum(others) if partner else min(others))

    for index in range(last, -1, -1):
        if not leads(story.moments[index]):
            return TurningPoint(min(index + 1, last), winner, from_the_deal=False)
        if isinstance(story.moments[index].action, Deal):
            return TurningPoint(index, winner, from_the_deal=True)
    return None
