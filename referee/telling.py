"""The events that tell how the table lies, where the moves alone do not."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from cardref.referee import events
from cardref.referee.actions import Deal
from cardref.referee.cards import Card
from cardref.referee.forms import Written
from cardref.referee.game import Game
from cardref.referee.record import Record
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.table import Place, Role

Piles: TypeAlias = dict[Place, tuple[int, Card | None]]
"""The size and the top card of each face-up pile."""


def piles_of(game: Game) -> Piles:
    return {place: (len(pile), pile[-1]) for place, pile in game.table.face_up.items() if pile}


def dealt(record: Record, game: Game, t: float) -> events.Dealt:
    players, tops = tuple(record.players.items()), tuple(game.table.tops().items())
    return events.Dealt(t, record.game, players, _settings(record.rules, record.game), tops)


def unsaid(before: Piles, told: Iterable[object], game: Game, t: float) -> list[events.Seen]:
    """Each top card that these events do not give: one that was uncovered, or corrected."""
    piles, now = dict(before), piles_of(game)
    for event in told:
        if isinstance(event, events.Dealt):
            piles = {place: (1, card) for place, card in event.tops}
        elif isinstance(event, events.Seen):
            piles[event.target] = 0, None
        elif isinstance(event, events.Collect) and event.source:
            piles.pop(event.source, None)
        elif isinstance(event, events.CARD_MOVES):
            if event.source and (size := piles.pop(event.source, (0, None))[0]) > 1:
                piles[event.source] = size - 1, None
            if event.target and event.target.role is not Role.HAND:
                piles[event.target] = piles.get(event.target, (0, None))[0] + 1, event.card
    changed = (place for place in piles | now if piles.get(place) != now.get(place))
    return [events.Seen(t, game.table.top(place), place) for place in changed]


def with_the_table(
    record: Record, game: Game, judged: Iterator[list[events.Event]]
) -> Iterator[list[events.TableEvent]]:
    """Each action's events, for a whole record. `game` must move on as they are `judged`."""
    for index, action in enumerate(record.actions):
        before, is_a_deal = piles_of(game), isinstance(action, Deal)
        told: list[events.TableEvent] = []
        if not index and not is_a_deal:  # a record of Speed needs no line for its deal
            told.append(dealt(record, game, action.t))
        told += next(judged)
        if not is_a_deal:
            told += unsaid(before, told, game, action.t)
        elif not any(isinstance(each, Deal) for each in record.actions[index + 1 : index + 2]):
            told.append(dealt(record, game, action.t))
        yield told


@lru_cache(maxsize=1)
def _settings(rules: HouseRules, game: GameName) -> tuple[tuple[str, Written], ...]:
    return tuple((each.name, each.value) for each in rules.settings() if game in each.games)
