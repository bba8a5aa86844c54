"""Tells the cards that lie on a game's piles from the rest, which may be a player's hand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cardref.referee.cards import Card
from cardref.referee.table import Role
from cardref.session import Session
from cardref.vision import quads
from cardref.vision.drawing import blurred
from cardref.vision.sighting import CoverMap, Sighting
from cardref.vision.types import Image, Quad

SAME_SPOT = 0.25
"""In shares of a card: how far its corners may be from where they were last seen."""
_NOT_PUBLIC = frozenset({Role.ASIDE, Role.HAND})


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


def by_place(sightings: Sequence[Sighting], session: Session) -> Screening:
    """A card is public if it is seen where the game has it. Before a game is found, none is."""
    piles = session.umpire.belief.best.piles if session.umpire else {}
    spots: list[tuple[Quad, Card | None]] = []
    for place, pile in piles.items():
        if place.role not in _NOT_PUBLIC and not pile.is_gone:
            spots += [(token.look.quad, token.card) for token in pile.cards if token.look]
            spots.append((pile.look.quad, pile.top.card if pile.top else None))
    spots = [(session.camera.in_picture(quad), card) for quad, card in spots]
    public = [seen for seen in sightings if any(_lies_at(seen, *spot) for spot in spots)]
    return Screening(public, _other_faces(sightings, public), [quad for quad, _ in spots])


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


def _lies_at(seen: Sighting, spot: Quad, card: Card | None) -> bool:
    """A hand may be held over a pile, so a face must be the pile's card as well."""
    if seen.reading and not (card and seen.reading.named.rank in {None, card.rank}):
        return False
    return quads.distance(spot, seen.quad) < SAME_SPOT


def _is(seen: Sighting, card: Card) -> bool:
    """A suit that the record lacks may be any."""
    name = seen.reading.likeliest() if seen.reading else None
    return name is not None and name.rank is card.rank and card.suit in {None, name.suit}
