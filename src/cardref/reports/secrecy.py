"""Keeps hands secret: a picture shows a face only where that is known to lie on a pile."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from cardref.games import GAMES
from cardref.referee import Card, Role
from cardref.referee.rules import GameName
from cardref.session.session import Session
from cardref.tracking.decisions import LIKELY
from cardref.tracking.state import State
from cardref.tracking.track import CardTrack
from cardref.vision import quads
from cardref.vision.drawing import Mark, marked, without_print
from cardref.vision.sighting import Scene, Sighting, nameable
from cardref.vision.types import Image, Quad

SAME_SPOT = 0.2
"""In shares of a card: how far its corners may be from where they were last seen."""
WITHIN_A_GRIP, SOME_HAND = 2.2, 0.01
"""In sizes of a card, and the share of that area which fingers that hold it would cover."""
HINDSIGHT_FRAMES = 20
"""By which a card may have landed before the referee knows that it has."""
DEEPEST_NAMED = 2
"""The cards of a pile that are known by name alone. With more, a misread hand would match one."""
_NOT_PUBLIC = frozenset({Role.ASIDE, Role.HAND})


class Spot(NamedTuple):
    """Where the game has a card. It has no name if it lies face down."""

    quad: Quad
    card: Card | None
    is_top: bool = True


@dataclass(frozen=True)
class Screening:
    """What may be shown of one picture."""

    public: list[Mark]
    covering: list[Quad]
    """The other faces that may lie over those."""
    card_length: float | None
    """Of the largest card in view."""
    width: int
    """Of the picture that was looked at, in whose pixels all this is."""

    def drawn_on(
        self, picture: Image, stressed: Collection[Card] = (), *, blurs: bool = True
    ) -> Image:
        """The picture at any size, with the public cards marked, and all else past reading."""
        scale = picture.shape[1] / self.width
        public = [mark._replace(quad=mark.quad * scale) for mark in self.public]
        tops = [mark for mark in public if mark.is_outlined or mark.card in stressed]
        return marked(self.blurred(picture) if blurs else picture, tops, stressed)

    def blurred(self, picture: Image) -> Image:
        """The picture at any size, with all but the public cards past reading."""
        scale = picture.shape[1] / self.width
        clear, covered = [e.quad * scale for e in self.public], [e * scale for e in self.covering]
        return without_print(picture, self.card_length and self.card_length * scale, clear, covered)


def has_secrets(game: GameName | None) -> bool:
    """A game that is not known may have."""
    return not game or GAMES[game].has_hidden_hands


def screened(scene: Scene, session: Session) -> Screening:
    """By the game's piles. Until there is a game, what lies on the table helps to aim."""
    return by_place(scene, spots_of(session)) if session.is_watching else at_rest(scene)


def spots_of(session: Session) -> list[Spot]:
    """The cards that are believed to lie on a pile. One that a hand may still hold needs more."""
    spots: dict[CardTrack, Spot] = {}
    odds: defaultdict[CardTrack, float] = defaultdict(float)
    for weight, state in session.umpire.belief.beam if session.umpire else ():
        lying = _lying_in(state)
        spots = lying | spots
        for track in lying:
            odds[track] += weight
    return [
        spot._replace(quad=session.camera.in_picture(spot.quad))
        for track, spot in spots.items()
        if odds[track] > (0.5 if track.let_go >= 1 or track.is_repeat else LIKELY)
    ]


def _lying_in(state: State) -> dict[CardTrack, Spot]:
    spots: dict[CardTrack, Spot] = {}
    for place, pile in state.piles.items():
        if place.role not in _NOT_PUBLIC and not pile.is_gone:
            spots[pile.track] = Spot(pile.track.quad, None)
            spots |= {
                token.track: Spot(token.track.quad, token.as_read, token is pile.top)
                for token in pile.cards
                if token.track
            }
    return spots


def spots_by_name(scene: Scene, piles: Iterable[Sequence[Card]], decks: int) -> list[Spot]:
    """For a record, which has each pile's cards and not where they lay.

    A hand may hold a card's twin, or one that is misread for it. So a card that a hand is near
    counts only if it is read beyond doubt, and has no twin.
    """
    cards = [card for pile in piles for card in pile[-DEEPEST_NAMED:]]
    return [
        Spot(seen.quad, seen.reading.likeliest())
        for seen in scene.sightings
        if seen.reading
        and any(_is(seen.reading.likeliest(), card) for card in cards)
        and not seen.is_handled
        and ((decks == 1 and seen.is_plain) or not _may_be_held(seen, scene))
    ]


def by_place(scene: Scene, spots: Sequence[Spot]) -> Screening:
    """A card is public if it is seen where the game has it."""
    seen_at = quads.stack(seen.quad for seen in scene.sightings)
    places = quads.stack(spot.quad for spot in spots)
    is_near = quads.distances(places, seen_at[:, None]) < SAME_SPOT
    public = [
        seen
        for seen, near in zip(scene.sightings, is_near, strict=True)
        if any(_may_be(seen, spot) for spot in compress(spots, near))
    ]
    return _screening(scene, public)


def at_rest(scene: Scene) -> Screening:
    """A card is public if it lies by itself, and far from any hand."""
    faces = [seen for seen in scene.sightings if seen.reading]
    public = [
        seen
        for seen in scene.sightings
        if not (seen.under_card or seen.is_handled or _may_be_held(seen, scene))
        and not any(other is not seen and _overlap(seen, other) for other in faces)
    ]
    return _screening(scene, public)


def _screening(scene: Scene, known: list[Sighting]) -> Screening:
    """A card that something unknown lies on is not shown, if that may be a player's hand."""
    tops = [seen for seen in known if not (seen.under_card and _may_be_held(seen, scene))]
    public = [seen for seen in known if seen in tops or any(_overlap(seen, top) for top in tops)]
    secret = [seen for seen in scene.sightings if seen.reading and seen not in known]
    outlined = nameable(public, unread=True)
    return Screening(
        [Mark.of(seen, is_outlined=seen in outlined and not seen.buried) for seen in public],
        [seen.quad for seen in secret if not seen.under_card],
        max((quads.length(seen.quad) for seen in scene.sightings), default=None),
        scene.size[0],
    )


def _overlap(seen: Sighting, other: Sighting) -> bool:
    return seen.near(other) and quads.overlap(seen.quad, other.quad) > 0.1


def _may_be_held(seen: Sighting, scene: Scene) -> bool:
    """At the picture's edge, the hand may be out of sight."""
    reach = quads.enlarged(seen.quad, WITHIN_A_GRIP)
    is_at_the_edge = bool((seen.quad < 0).any() or (seen.quad > scene.size).any())
    is_at_a_grip = any(
        abs(hand.grip - complex(*seen.centre)) < quads.length(seen.quad) for hand in scene.hands
    )
    return is_at_the_edge or is_at_a_grip or scene.arms.within(reach, outside=0) > SOME_HAND


def _may_be(seen: Sighting, spot: Spot) -> bool:
    """A hand may be held over a pile, so a face must be the pile's card as well."""
    if not seen.reading:
        return True
    named = seen.reading.named
    if not spot.card or not named.may_be(spot.card):
        return False
    if spot.is_top and not seen.is_handled:
        return True  # its suit may have been misread
    is_in_its_place = spot.is_top or seen.under_card or not seen.is_handled
    return is_in_its_place and (not named.rank or named.suit in {None, spot.card.suit})


def _is(read: Card, card: Card) -> bool:
    """A suit that the record lacks may be any."""
    return read.rank is card.rank and card.suit in {None, read.suit}
