"""Fits a table that has been found afresh to the record of its game."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from cardref.calibration.layout import Layout
from cardref.calibration.look import Look
from cardref.games import GAMES
from cardref.referee.cards import Card
from cardref.referee.game import Game
from cardref.referee.table import Place


def table_of(game: Game, layouts: Iterable[Layout]) -> Layout | None:
    """The first of the layouts that can be this game's table, if any can."""
    tops = game.table.tops()
    for layout in (each for each in layouts if each.seats == game.seats):
        if GAMES[game.name].has_rounds and (layout.is_fresh or game.deal_is_over):
            return layout
        if _is_recognised(layout, tops):
            return _as_recorded(layout, tops)
    return None


def _as_recorded(layout: Layout, tops: Mapping[Place, Card]) -> Layout:
    """With each pile under the name that the record has for it, going by its top card."""
    roles = max(layout.roles, key=lambda each: len(_recognised(each, tops)))
    named = _recognised(roles, tops)
    for place, look in roles.items():
        if look not in named.values():
            # One whose card has changed is likelier an old pile than a new one.
            old = (at for at in sorted(tops, key=str) if _are_alike(at, place))
            new = (place._replace(number=number) for number in count(place.number))
            named[next(at for each in (old, new) for at in each if at not in named)] = look
    return replace(layout, roles=[named])


def _is_recognised(layout: Layout, tops: Mapping[Place, Card]) -> bool:
    """Whether at least half of the record's top cards lie where it has them."""
    return any(2 * len(_recognised(roles, tops)) >= len(tops) for roles in layout.roles)


def _recognised(roles: Mapping[Place, Look], tops: Mapping[Place, Card]) -> dict[Place, Look]:
    found: dict[Place, Look] = {}
    pairs = [
        (card.suit is not read.suit, abs(at.number - place.number), at, look)
        for place, look in roles.items()
        if look.reading and (read := look.reading.likeliest())
        for at, card in tops.items()
        if _are_alike(at, place) and card.rank is read.rank
    ]
    for *_, at, look in sorted(pairs, key=lambda pair: pair[:2]):
        if at not in found and look not in found.values():
            found[at] = look
    return found


def _are_alike(place: Place, other: Place) -> bool:
    return (place.role, place.seat) == (other.role, other.seat)
