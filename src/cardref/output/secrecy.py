"""Tells the cards that lie on a game's piles from the rest, which may be a player's hand."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

from cardref.calibration.look import Look
from cardref.output.formats import nameable
from cardref.referee.cards import Card
from cardref.referee.table import Role
from cardref.session.session import Session
from cardref.vision import quads
from cardref.vision.drawing import blurred, marked
from cardref.vision.sighting import CoverMap, Scene, Sighting
from cardref.vision.types import Image, Quad

SAME_SPOT = 0.25
"""In shares of a card: how far its corners may be from where they were last seen."""
WITHIN_A_GRIP, SOME_HAND = 1.8, 0.03
"""In sizes of a card, and the share of that area which fingers that hold it would cover."""
_NOT_PUBLIC = frozenset({Role.ASIDE, Role.HAND})


class Spot(NamedTuple):
    """Where the game has a card. It has no name if it lies face down."""

    quad: Quad
    card: Card | None


@dataclass(frozen=True)
class Screening:
    """The cards of one picture, by whether they may be shown."""

    public: list[Sighting]
    secret: list[Sighting]
    """Every other face."""
    piles: list[Quad]
    """Where the piles' cards lie, seen or not."""

    def applied_to(self, picture: Image, cards: CoverMap) -> Image:
        """With all that is card blurred, but for the piles.

        It goes by the map of `cards` too, since most cards of a fan are never made out singly.
        """
        secret = [seen.quad for seen in self.secret]
        on_top = [seen.quad for seen in self.public if not seen.under_card]
        covering = [seen.quad for seen in self.secret if not seen.buried]
        clear = [at for at in self.piles if not any(quads.overlap(at, each) for each in covering)]
        return blurred(picture, cards, secret, sparing=[*on_top, *clear])

    def revealing(self, cards: Collection[Card]) -> "Screening":
        """With these cards public on their way to the table too, once they are clear of a fan."""
        shown = [
            seen
            for seen in self.secret
            if any(_is(seen, card) for card in cards)
            and not any(other is not seen and other.near(seen) for other in self.secret)
        ]
        secret = [seen for seen in self.secret if seen not in shown]
        return Screening([*self.public, *shown], secret, self.piles)

    def drawn_on(self, picture: Image, scene: Scene, stressed: Collection[Card] = ()) -> Image:
        """The scene's picture, at any size, with the public cards marked and the rest blurred."""
        scale = picture.shape[1] / scene.size[0]
        public, secret = (
            [replace(seen, quad=seen.quad * scale) for seen in sightings]
            for sightings in (self.public, self.secret)
        )
        screening = Screening(public, secret, [quad * scale for quad in self.piles])
        cards = CoverMap(scene.cards.shares, scene.cards.cell * scale)
        tops = [
            seen
            for seen in nameable(public, unread=True)
            if not seen.buried or (seen.reading and seen.reading.named in stressed)
        ]
        return marked(screening.applied_to(picture, cards), tops, stressed)


def screened(scene: Scene, session: Session) -> Screening:
    """By the game's piles. Until there is a game, what lies on the table helps to aim."""
    return by_place(scene.sightings, spots_of(session)) if session.umpire else at_rest(scene)


def spots_of(session: Session) -> list[Spot]:
    piles = session.umpire.belief.best.piles if session.umpire else {}
    cards: dict[Look, Card | None] = {}
    for place, pile in piles.items():
        if place.role not in _NOT_PUBLIC and not pile.is_gone:
            cards |= {token.look: token.card for token in pile.cards if token.look}
            cards[pile.look] = pile.top.card if pile.top else None
    return [Spot(session.camera.in_picture(look.quad), card) for look, card in cards.items()]


def by_place(sightings: Sequence[Sighting], spots: Sequence[Spot]) -> Screening:
    """A card is public if it is seen where the game has it."""
    places = [spot.quad for spot in spots]
    seen_at = quads.stack(seen.quad for seen in sightings)
    is_near = quads.distances(quads.stack(places), seen_at[:, None]) < SAME_SPOT
    public = [
        seen
        for seen, near in zip(sightings, is_near, strict=True)
        if any(_may_be(seen, spot.card) for spot in compress(spots, near))
    ]
    return Screening(public, _other_faces(sightings, public), places)


def at_rest(scene: Scene) -> Screening:
    """A card is public if no hand is near it, or near a card that it touches."""
    held = [seen for seen in scene.sightings if seen.is_handled or _is_gripped(seen, scene)]
    public = [seen for seen in scene.sightings if not any(map(seen.near, held))]
    return Screening(public, _other_faces(scene.sightings, public), [seen.quad for seen in public])


def by_name(sightings: Sequence[Sighting], piles: Iterable[Sequence[Card]]) -> Screening:
    """For a picture with a record, which has each pile's cards and not where they lay.

    With two decks, a hand may hold the twin of a pile's card. So a top card is taken to be the
    sighting that is least like part of a fan, and a lower card must show from under its top.
    """
    public = [seen for seen in sightings if not seen.reading]
    for *lower, top in piles:
        if twins := [seen for seen in sightings if seen not in public and _is(seen, top)]:
            found = min(twins, key=lambda seen: (seen.under_hand, -seen.score))
            beneath = [
                seen
                for seen in sightings
                if seen not in public and seen is not found and seen.near(found)
            ]
            public += [found, *(seen for seen in beneath if any(_is(seen, c) for c in lower))]
    return Screening(public, _other_faces(sightings, public), [seen.quad for seen in public])


def _other_faces(sightings: Sequence[Sighting], public: list[Sighting]) -> list[Sighting]:
    return [seen for seen in sightings if seen.reading and seen not in public]


def _is_gripped(seen: Sighting, scene: Scene) -> bool:
    return scene.arms.within(quads.enlarged(seen.quad, WITHIN_A_GRIP), outside=0) > SOME_HAND


def _may_be(seen: Sighting, card: Card | None) -> bool:
    """A hand may be held over a pile, so a face must be the pile's card as well."""
    return not seen.reading or (card is not None and seen.reading.named.rank in {None, card.rank})


def _is(seen: Sighting, card: Card) -> bool:
    """A suit that the record lacks may be any."""
    name = seen.reading.likeliest() if seen.reading else None
    return name is not None and name.rank is card.rank and card.suit in {None, name.suit}
