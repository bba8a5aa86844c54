"""The ways in which a camera's record is often wrong, each with what would put it right."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import log
from typing import NamedTuple

from cardref.games.auditing import Auditor, Tops, is_fixed, source_of
from cardref.hindsight.costs import COSTS, CameraError, Extra
from cardref.referee import Card, Place, Rank, Role, Seat
from cardref.referee.actions import Action, Move, See, TurnUp
from cardref.referee.racing import RACE_SECONDS

NEIGHBOURS = 6
"""The actions on either side of one, among which its sequel or its cause is sought."""
IN_A_RUN, IN_A_RACE = 0.8, 0.3
"""Seconds from an unseen card to the one that covered it."""
_ONE_OF_EACH_RANK = [Card(rank) for rank in Rank if rank is not Rank.JOKER]


class Revision(NamedTuple):
    cost: float
    changes: Sequence[tuple[Action, Sequence[Action]]]
    """Each action that it touches, with what takes its place."""

    def applied_to(self, actions: Sequence[Action]) -> list[Action]:
        changes = {id(old): new for old, new in self.changes}
        return [each for action in actions for each in changes.get(id(action), (action,))]


class Reviser:
    """Offers the revisions of one action."""

    def __init__(self, auditor: Auditor, actions: Sequence[Action], index: int, tops: Tops) -> None:
        """`tops` is the table before that action."""
        self._auditor, self._game, self._tops = auditor, auditor.game, tops
        self._action, self._earlier = actions[index], actions[:index]
        self._before = actions[max(index - NEIGHBOURS, 0) : index]
        self._after = actions[index + 1 : index + 1 + NEIGHBOURS]

    def revisions(self) -> Iterator[Revision]:
        action = self._action
        is_to_the_centre = isinstance(action, Move) and action.target.role is Role.CENTRE
        if isinstance(action, Move) and is_to_the_centre and not _is_a_flip(action):
            yield from self._unseen_beneath(action)
        if isinstance(action, Move | TurnUp):
            yield from self._told_late(action)
        if is_fixed(action):
            return
        if isinstance(action, See):
            yield from self._of_a_sighting(action)
        if isinstance(action, Move):
            yield from self._invented(action)
        if isinstance(action, Move) and is_to_the_centre:
            yield from self._taken_for_a_flip(action)
            yield from self._by_another_player(action)
            yield from self._elsewhere(action)
            yield from self._named_by_its_neighbours(action)

    def _unseen_beneath(self, cover: Move) -> Iterator[Revision]:
        onto, last = self._tops.get(cover.target), self._last_move_to(cover.target)
        if self._game.fits(cover.card, onto) is not False:
            return
        for gap, seat in product((IN_A_RUN, IN_A_RACE), self._game.seats):
            t = _shortly_before(cover.t, last.t if last else 0, gap)
            move = _inferred(Move(t, seat, Card(), None, cover.target, within=RACE_SECONDS))
            cost = COSTS[CameraError.UNSEEN]
            cost += COSTS[Extra.ANOTHERS_RUN] if last and last.seat is not seat else 0
            ways = (
                way
                for card in self._links(onto, cover.card, seat)
                for way in self._ways(move, card)
            )
            yield from (Revision(cost, [(cover, (*way, cover))]) for way in ways)

    def _links(self, onto: Card | None, cover: Card, seat: Seat) -> list[Card]:
        """The cards that may have lain between two: the player's own in view, or a hidden one."""
        fits, own = self._game.fits, (top for at, top in self._tops.items() if at.seat is seat)
        in_view = [card for card in own if fits(card, onto) or fits(cover, card)]
        return in_view + self._between(onto, cover)

    def _between(self, onto: Card | None, cover: Card) -> list[Card]:
        """The card that would join two. It has no name, if several would."""
        fits = self._game.fits
        links = [card for card in _ONE_OF_EACH_RANK if fits(card, onto) and fits(cover, card)]
        return links if len(links) < 2 else [Card()]

    def _ways(self, move: Move, card: Card) -> list[Sequence[Action]]:
        return self._auditor.ways(replace(move, card=card), self._tops)

    def _told_late(self, action: Action) -> Iterator[Revision]:
        """It came at the time that it has, before others that were told sooner."""
        if overtaken := next((each for each in self._before if each.t > action.t), None):
            told = [*self._sightings_with(action), action]
            changes = [(overtaken, (*told, overtaken)), *((each, ()) for each in told)]
            yield Revision(COSTS[CameraError.TOLD_LATE], changes)

    def _of_a_sighting(self, see: See) -> Iterator[Revision]:
        """A pile showed a card that no move had brought."""
        yield Revision(COSTS[CameraError.MISSEEN], [(see, ())])
        last = self._last_move_to(see.place)
        last = last if last and last.card == self._tops.get(see.place) else None
        if see.card and last and not is_fixed(last):
            cost = COSTS[CameraError.UNREAD] + (_sureness(last) if last.card.rank else 0)
            yield Revision(cost, [(last, [_inferred(replace(last, card=see.card))]), (see, ())])
        if not see.card or see.place.role is not Role.CENTRE:
            return
        if last and last.source and last.source.seat:
            back = Move(
                round((last.t + see.t) / 2, 2), last.seat, last.card, see.place, last.source
            )
            yield Revision(COSTS[CameraError.UNSEEN_RETURN], [(see, (_inferred(back), see))])
        since = max((e.t for e in self._before if see.place in places_of(e)), default=0)
        t = _shortly_before(see.t, since, IN_A_RUN)
        for seat in self._game.seats:
            move = _inferred(Move(t, seat, see.card, None, see.place, within=RACE_SECONDS))
            for way in self._ways(move, see.card):
                yield Revision(COSTS[CameraError.SEEN_LATER], [(see, way)])

    def _invented(self, move: Move) -> Iterator[Revision]:
        """It never happened. A card that was read was there, so it is mostly one told twice."""
        near = (*self._before, *self._after)
        repeats = [each for each in near if isinstance(each, Move) and each.card == move.card]
        lies_elsewhere = move.card in self._tops.values() and move.source not in self._tops
        is_explained = repeats or lies_elsewhere or not move.card.rank
        cost = COSTS[CameraError.TOLD_TWICE if is_explained else CameraError.INVENTED]
        is_repeated = any(e.target == move.target and e in self._before[-2:] for e in repeats)
        alone = cost + (0 if is_repeated else _sureness(move))
        yield Revision(alone, [(move, ())])
        for price, others in (
            (cost + _sureness(move), repeats),
            (alone, self._sightings_with(move)),
        ):
            pairs = ([(move, ()), (other, ())] for other in others if not is_fixed(other))
            yield from (Revision(price, pair) for pair in pairs)

    def _taken_for_a_flip(self, flip: Move) -> Iterator[Revision]:
        is_in_doubt = (_is_a_flip(flip) or not flip.seat) and flip.target in self._tops
        for seat in self._game.seats if is_in_doubt else ():
            cost = COSTS[CameraError.TAKEN_FOR_A_FLIP] + _sureness(flip)
            cost += 0 if seat is flip.seat else COSTS[Extra.ANOTHERS_RUN]
            for way in self._ways(_inferred(replace(flip, seat=seat)), flip.card):
                yield Revision(cost, [(flip, way)])

    def _by_another_player(self, move: Move) -> Iterator[Revision]:
        """Only the hands tell whose a card is that has not lain face up."""
        if not move.seat or not move.source or _is_a_flip(move) or move.source in self._tops:
            return
        later = (each for each in self._after if isinstance(each, Move))
        back = next((e for e in later if (e.card, e.target) == (move.card, move.source)), None)
        cost = COSTS[CameraError.OTHER_PLAYER] + _sureness(move)
        if move.whose is not None:
            cost = COSTS[Extra.TOLD_SO] + log(max(move.whose, 0.5) / max(1 - move.whose, 1e-3))
        others = (seat for seat in self._game.seats if seat is not move.seat)
        for seat in () if back and is_fixed(back) else others:
            for way in self._ways(_inferred(replace(move, seat=seat, whose=None)), move.card):
                returns = (
                    [(back, [replace(back, seat=seat, target=source_of(way))])] if back else []
                )
                yield Revision(cost, [(move, way), *returns])

    def _elsewhere(self, move: Move) -> Iterator[Revision]:
        """It went on another pile, or under the card before it."""
        for centre in self._tops:
            if centre.role is Role.CENTRE and centre not in places_of(move):
                cost = COSTS[CameraError.OTHER_PILE] + _sureness(move)
                yield Revision(cost, [(move, [_inferred(replace(move, target=centre))])])
        last = self._last_move_to(move.target)
        if last and not is_fixed(last) and move.t - last.t < 2 * RACE_SECONDS:
            earlier = _inferred(replace(move, t=last.t, within=RACE_SECONDS))
            cost = COSTS[CameraError.OUT_OF_ORDER] + _sureness(move)
            yield Revision(cost, [(last, (earlier, last)), (move, ())])

    def _named_by_its_neighbours(self, move: Move) -> Iterator[Revision]:
        """It landed unread, and was then picked up or played on."""
        sequel = next((each for each in self._after if move.target in places_of(each)), None)
        if move.card.rank or not isinstance(sequel, Move) or not sequel.card.rank:
            return
        onto, is_lifted = self._tops.get(move.target), sequel.source == move.target
        for card in [sequel.card] if is_lifted else self._between(onto, sequel.card):
            named = replace(move, card=Card(card.rank, card.suit or move.card.suit))
            yield Revision(COSTS[CameraError.UNREAD], [(move, [_inferred(named)])])

    def _sightings_with(self, action: Action) -> list[Action]:
        """Those that were told only to make sense of it."""
        return [each for each in self._before if isinstance(each, See) and each.t == action.t]

    def _last_move_to(self, place: Place) -> Move | None:
        moves = (each for each in reversed(self._earlier) if isinstance(each, Move))
        return next((move for move in moves if move.target == place), None)


def places_of(action: Action) -> set[Place | None]:
    if isinstance(action, Move):
        return {action.source, action.target}
    return {action.place} if isinstance(action, TurnUp | See) else set()


def _is_a_flip(move: Move) -> bool:
    return move.source is not None and move.source.role is Role.STOCK


def _sureness(move: Move) -> float:
    return COSTS[Extra.SURE] if move.sure else 0


def _inferred(move: Move) -> Move:
    return replace(move, inferred=True, sure=False, alternative=None)


def _shortly_before(t: float, since: float, gap: float) -> float:
    return round(max(t - gap, (since + t) / 2), 2)
