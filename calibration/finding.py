"""Finds whichever game is on the table, or says what to change."""

from math import dist

from cardref.calibration.advice import Advice, is_unknown_deck, why_unreadable
from cardref.calibration.layout import Layout, pile_tops
from cardref.calibration.spit import find_spit
from cardref.calibration.spite_and_malice import find_spite_and_malice
from cardref.referee.rules import GameName, HouseRules
from cardref.referee.spit_cards import piles_in_row
from cardref.referee.table import Role
from cardref.vision import quads
from cardref.vision.sighting import Scene, Sighting

LEAST_BACK = 0.25
_NO_GAME = {"spit": Advice.NOT_SPIT, "spite-and-malice": Advice.NOT_SPITE, None: Advice.NOT_A_DEAL}


def find_table(scene: Scene, rules: HouseRules, game: GameName | None) -> Layout | Advice:
    tops = _without_pattern([top for top in pile_tops(scene.sightings) if not top.buried])
    problem = why_unreadable(scene, tops)
    if problem is Advice.TOO_SMALL:
        return problem
    found = None
    if game != "spite-and-malice":
        found = find_spit(tops, piles_in_row(rules), mirrored=scene.mirrored)
    if isinstance(found, Layout) and not game and not _cannot_be_spite(found):
        found = Advice.WHICH_GAME
    if not found and game != "spit":
        found = find_spite_and_malice(tops, mirrored=scene.mirrored)
    if is_unknown_deck(tops):
        return problem or Advice.UNKNOWN_DECK
    if isinstance(found, Layout) and problem and not found.full_deal:
        return problem  # the rest of a short row may be out of sight
    return found or problem or _NO_GAME[game]


def _without_pattern(tops: list[Sighting]) -> list[Sighting]:
    """The dots of a tablecloth can pass for backs, but are far smaller than the nearest face."""
    faces = [top for top in tops if top.reading]

    def is_card(top: Sighting) -> bool:
        nearest = min(faces, key=lambda face: dist(face.centre, top.centre), default=top)
        return bool(quads.area(top.quad) > LEAST_BACK * quads.area(nearest.quad))

    return list(filter(is_card, tops))


def _cannot_be_spite(layout: Layout) -> bool:
    """Once under way, both games are two rows with piles between. Only Spit has two stocks."""
    stocks = [spot.mean(axis=0) for at, spot in layout.spots.items() if at.role is Role.STOCK]
    one_each = len(stocks) == 2 and (stocks[0] - layout.middle) @ (stocks[1] - layout.middle) < 0
    return (layout.fresh_deal and layout.full_deal) or bool(one_each)
