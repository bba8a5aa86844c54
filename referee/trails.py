"""Follows one physical card through the actions of a record."""

from collections.abc import Iterator, Sequence

from cardref.referee.actions import Action, Deal, Edit, Move, See, Take, TurnUp
from cardref.referee.cards import Card
from cardref.referee.changes import CARD, TOP, part_of
from cardref.referee.record import Record
from cardref.referee.table import Place


def whereabouts(record: Record, place: Place, card: Card) -> tuple[int, Place] | None:
    """The last action after which a card from `place` was on top of a pile, and that pile."""
    game, found = record.new_game(), None
    for index, action in enumerate(record.actions):
        was_on_top = found and found[0] == index - 1
        game.apply(action)
        if game.table.top(place) == card:
            found = index, place
        elif found and game.table.top(found[1]) == card:
            found = index, found[1]
        elif found and was_on_top and isinstance(action, Move) and action.source == found[1]:
            found = index, action.target
    return found


def trail(actions: Sequence[Action], place: Place | None, card: Card) -> Iterator[tuple[int, str]]:
    """Each mention of the card left on top of a place, latest first: the action, and its part."""
    covering = 0
    for index in reversed(range(len(actions))):
        action = actions[index]
        if not place:
            return
        if isinstance(action, Deal) and place.seat in {None, action.seat}:
            number = place.number or 1
            dealt = action.tops[number - 1 : number] if place.seat and not covering else ()
            yield from ((index, f"{TOP}{number}") for top in dealt if top and top.may_be(card))
            return
        if pile_named_by(action) != place:
            covering += isinstance(action, Move) and action.source == place
        elif covering:
            covering -= not isinstance(action, See)
        elif not (named := part_of(action, CARD)) or not named.may_be(card):
            return
        else:
            yield index, CARD
            place = place if isinstance(action, See) else getattr(action, "source", None)


def onward_trail(
    actions: Sequence[Action], index: int, place: Place, card: Card
) -> Iterator[tuple[int, str]]:
    """Each later mention of the card that an action left on top of a place."""
    covering = 0
    for later, action in enumerate(actions[index + 1 :], index + 1):
        is_lifted = isinstance(action, Move) and action.source == place
        is_dealt_again = isinstance(action, Deal) and place.seat in {None, action.seat}
        if is_dealt_again or (isinstance(action, Take) and action.place == place):
            return
        if isinstance(action, Move) and covering + (action.target == place) > 0:
            covering += (action.target == place) - is_lifted
        elif isinstance(action, Move) and is_lifted and action.card == card:
            yield later, CARD
            place = action.target
        elif isinstance(action, See) and action.place == place and action.card == card:
            yield later, CARD
        elif is_lifted:
            return


def corrections_of(actions: Sequence[Action], place: Place | None, card: Card) -> list[Edit]:
    """The players' corrections by which the top card of a place has this name."""
    index, part = next(trail(actions, place, card), (0, None))
    if not part or part_of(actions[index], part) != card:
        return []
    return [edit._replace(part=CARD) for edit in actions[index].edits if edit.part == part]


def corrected_cards(actions: Sequence[Action]) -> set[Card]:
    """The names that the players have given."""
    return {
        part_of(action, edit.part)
        for action in actions
        for edit in action.edits
        if edit.part.startswith((CARD, TOP))
    }


def pile_named_by(action: Action) -> Place | None:
    if isinstance(action, Move):
        return action.target
    return action.place if isinstance(action, TurnUp | See) else None
