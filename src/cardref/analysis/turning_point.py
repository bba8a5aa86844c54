"""Where a game was won."""

from dataclasses import dataclass
from itertools import takewhile

from cardref.analysis.story import Moment, Story
from cardref.referee.actions import Count, Deal, Result
from cardref.referee.events import Forfeit, RoundOver
from cardref.referee.table import Seat


@dataclass(frozen=True)
class TurningPoint:
    moment: int
    side: tuple[Seat, ...]
    from_the_deal: bool


def turning_point(story: Story) -> TurningPoint | None:
    """When the winner, or the last round's, took the lead for good."""
    ends = [
        (n, over) for n, moment in enumerate(story.moments) if (over := moment.first(RoundOver))
    ]
    last = ends[-1][0] if ends else len(story.moments) - 1
    end = ends[-1][1] if ends else story.outcome
    # A game that was forfeited or awarded was not won by taking a lead.
    was_given = any(map(_gives, story.moments[last if ends else 0 :]))
    if not end or not (winner := end.seat) or was_given:
        return None
    side = story.game.side(winner)

    def lead(moment: Moment) -> int:
        others = [cards for seat, cards in moment.left.items() if seat not in side]
        return (sum(others) if side[1:] else min(others)) - sum(moment.left[seat] for seat in side)

    deals = [n for n in range(last + 1) if isinstance(story.moments[n].action, Deal)]
    if not deals or _is_miscounted(story.moments[deals[-1] : last + 1], winner):
        return None
    ahead = takewhile(lambda n: lead(story.moments[n]) > 0, range(last, deals[-1] - 1, -1))
    since = min(ahead, default=None)
    return None if since is None else TurningPoint(since, side, since == deals[-1])


def _is_miscounted(moments: list[Moment], winner: Seat) -> bool:
    """Whether a deal's counts were not known from its start, or proved to be wrong."""
    deal, *later = (moment.action for moment in moments)
    was_joined = isinstance(deal, Deal) and deal.joined
    was_recounted = any(isinstance(action, Count) for action in later)
    return was_joined or was_recounted or moments[-1].left[winner] > 0


def _gives(moment: Moment) -> bool:
    return isinstance(moment.action, Result) or moment.first(Forfeit) is not None
