"""Fits a table that has been found afresh to the record of its game."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, count

from cardref.games import GAMES
from cardref.referee import Card, Game, Place
from cardref.referee.scoresheet import Scoresheet
from cardref.tracking.layout import Layout
from cardref.tracking.track import CardTrack

ABANDONED_SECONDS = 600.0
"""After which a deal is a new game, and not the next round."""
SHORTEST_GAME = 60.0
"""Seconds in which a game cannot have been finished, and another dealt and begun."""


@dataclass(frozen=True)
class LeftOff:
    """An unfinished game that may be the one on the table, though nobody has said so."""

    game: Game
    age: float
    """The seconds since it was last played."""
    is_sought_in_a_file: bool = False
    """A video that begins with a deal is a game of its own, whenever it is played."""

    def is_shown_by(self, layout: Layout) -> bool:
        game, tops = self.game, self.game.table.tops()
        if layout.seats != game.seats:
            return False
        is_recent, has_rounds = self.age < ABANDONED_SECONDS, GAMES[game.name].has_rounds
        is_next_deal = game.deal_is_over and not self.is_sought_in_a_file
        is_a_later_round = has_rounds and is_recent and (is_next_deal or not layout.is_fresh)
        if is_a_later_round or (self.age < SHORTEST_GAME and not layout.is_fresh):
            return True
        fewest = 1 if is_recent and not layout.is_fresh else 2
        return any(
            {place.role for place in tops} <= {place.role for place in roles}
            and _same_cards(roles, tops) >= max(len(tops) / 2, fewest)
            for roles in layout.roles
        )


@dataclass(frozen=True)
class Awaited:
    """A game that goes on at the next table that can be its own."""

    sheet: Scoresheet
    sure_until: float
    """Until then, any table of its kind is its own, however the cards have moved."""
    is_asked_for: bool = False

    def is_sure(self, now: float) -> bool:
        return now <= self.sure_until

    def table_among(self, layouts: Iterable[Layout], now: float) -> Layout | None:
        game, tops = self.sheet.game, self.sheet.game.table.tops()
        alike = [each for each in layouts if (each.game, each.seats) == (game.name, game.seats)]
        for layout in alike:
            if GAMES[game.name].has_rounds and (layout.is_fresh or game.deal_is_over):
                return layout
            if _is_recognised(layout, tops):
                return _as_recorded(layout, tops)
        return _as_recorded(alike[0], tops) if alike and self.is_sure(now) else None


def _as_recorded(layout: Layout, tops: Mapping[Place, Card]) -> Layout:
    """With each pile under the name that the record has for it, going by its top card."""
    roles = max(layout.roles, key=lambda each: len(_recognised(each, tops)))
    named = _recognised(roles, tops)
    for place, track in roles.items():
        if track not in named.values():
            # One whose card has changed is likelier an old pile than a new one.
            old = (at for at in sorted(tops, key=str) if _are_alike(at, place))
            new = (place._replace(number=number) for number in count(1))
            named[next(at for at in chain(old, [place], new) if at not in named)] = track
    return replace(layout, roles=[named])


def _is_recognised(layout: Layout, tops: Mapping[Place, Card]) -> bool:
    """Whether at least half of the record's top cards lie where it has them."""
    return any(2 * len(_recognised(roles, tops)) >= len(tops) for roles in layout.roles)


def _same_cards(roles: Mapping[Place, CardTrack], tops: Mapping[Place, Card]) -> int:
    """How many of the record's top cards lie where it has them, by their suits too."""
    return sum(
        track.reading is not None and tops[at].suit in {None, track.reading.likeliest().suit}
        for at, track in _recognised(roles, tops).items()
    )


def _recognised(
    roles: Mapping[Place, CardTrack], tops: Mapping[Place, Card]
) -> dict[Place, CardTrack]:
    found: dict[Place, CardTrack] = {}
    pairs = [
        (card.suit is not read.suit, abs(at.number - place.number), at, track)
        for place, track in roles.items()
        if track.reading and (read := track.reading.likeliest())
        for at, card in tops.items()
        if _are_alike(at, place) and card.rank is read.rank
    ]
    for *_, at, track in sorted(pairs, key=lambda pair: pair[:2]):
        if at not in found and track not in found.values():
            found[at] = track
    return found


def _are_alike(place: Place, other: Place) -> bool:
    return (place.role, place.seat) == (other.role, other.seat)
