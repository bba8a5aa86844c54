"""An eye that needs no pixels, and errs as the real one was measured to."""

from cmath import phase, rect
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardref.referee.cards import DECK, Card, Rank
from cardref.vision import quads
from cardref.vision.eye import FRAMES_TO_READ
from cardref.vision.sighting import (
    BEYOND_DOUBT,
    COURTS,
    RANKS,
    SUITS,
    CoverMap,
    HandSighting,
    Reading,
    Scene,
    Sighting,
)
from cardref.vision.types import Floats, Quad
from training.chance import Rng, chance, log_uniform, pick
from training.simulator.eye_errors import (
    ARM_PARTS,
    BLURRED,
    MEASURED,
    CardErrors,
    EyeErrors,
    Visibility,
    visibilities,
)
from training.simulator.sightlines import View

MAP_ROWS = 36
SECOND_LOOK = 2.0
"""Mean seconds after which a still card may be found or lost."""
ARM_LOOK = 0.4
"""The same for an arm."""
PHANTOM_FRAMES = 8
BRIGHTNESS, HAND_SCORE = 0.8, 0.5
PIP_RANKS = [rank for rank in Rank if rank < Rank.JACK]


@dataclass(frozen=True)
class _Luck:
    """Draws that hold for as long as a card lies still, so that its errors repeat."""

    pose: int
    under_card: float
    under_hand: float
    doubted: float
    misread: float
    surely_misread: float
    wrong_suit: float
    rival: float
    """Chooses the rank that it may be taken for."""
    depth: float
    """How deep a doubt is."""


class SimulatedEye:
    def __init__(self, rng: Rng, errors: EyeErrors = MEASURED) -> None:
        self._rng, self._errors = rng, errors
        self._states: Floats = np.empty(0)
        self._due: Floats = np.empty(0)
        self._luck: dict[int, _Luck] = {}
        self._seen: dict[int, Sighting] = {}
        self._unconfirmed: dict[int, int] = {}
        """The frames in which each new top card is still to be read."""
        self._confirmed: dict[int, int] = {}
        """The pose in which each card was last read so."""
        self._phantoms: list[Sighting] = []
        self._arm_luck: list[float] = []
        self._arms_due = 0.0
        self._card_map: tuple[Floats, CoverMap] | None = None

    def look(self, view: View) -> Scene:
        visibility = visibilities(view)
        states = np.where(visibility, view.poses * len(Visibility) + visibility, 0)
        if not self._states.size:
            self._states, self._due = np.zeros_like(states), np.full(len(states), np.inf)
        self._read_again()
        has_changed = states != self._states
        for card in np.flatnonzero(has_changed | (self._due <= view.t)).tolist():
            self._look_at(view, card, Visibility(visibility[card]), has_changed=has_changed[card])
        self._states = states
        self._imagine(view)
        sightings = sorted([*self._seen.values(), *self._phantoms], key=lambda seen: -seen.score)
        cards = self._cards(view)
        arms, glare = self._arms(view, cards), CoverMap(np.zeros_like(cards.shares), cards.cell)
        uncovered = CoverMap(cards.shares * (arms.shares == 0), cards.cell)
        return Scene(
            view.t, sightings, self._hands(view), arms, uncovered, glare, BRIGHTNESS, view.size
        )

    def _look_at(self, view: View, card: int, visibility: Visibility, *, has_changed: bool) -> None:
        rng, errors = self._rng, self._errors.cards.get(visibility)
        self._due[card] = view.t + rng.exponential(SECOND_LOOK) if errors else np.inf
        if not errors or not chance(rng, errors.sighted):
            self._seen.pop(card, None)
            if errors and errors.sighted > 0.5:  # the real eye soon retries a plain outline
                self._due[card] = view.t + rng.exponential(SECOND_LOOK / 2)
        elif has_changed or card not in self._seen:
            seen = self._seen[card] = self._sighting(view, card, errors)
            is_top = seen.is_plain and not seen.under_card
            if is_top and not view.speeds[card] and self._confirmed.get(card) != view.poses[card]:
                self._unconfirmed[card], self._confirmed[card] = (
                    FRAMES_TO_READ - 1,
                    view.poses[card],
                )

    def _read_again(self) -> None:
        """To be safe, a card is taken to repeat its misreading every time."""
        self._unconfirmed = {card: n - 1 for card, n in self._unconfirmed.items() if n}
        for card in self._unconfirmed:
            if (seen := self._seen.get(card)) and seen.reading:
                self._seen[card] = replace(seen, reading=replace(seen.reading))

    def _sighting(self, view: View, card: int, errors: CardErrors) -> Sighting:
        rng, luck = self._rng, self._luck.get(card)
        if not luck or luck.pose != view.poses[card]:
            luck = self._luck[card] = _Luck(view.poses[card], *rng.random(8).tolist())
        score, visible = (rng.normal(mean, 0.1) for mean in (errors.score, errors.visible))
        name, floor = view.cards[card], self._errors.least_misread
        return Sighting(
            self._jittered(view.quads[card], errors.jitter),
            _reading(name, errors, luck, floor) if view.face_up[card] else None,
            under_card=luck.under_card < errors.under_card,
            under_hand=luck.under_hand < errors.under_hand,
            score=min(max(score, 0.1), 1),
            visible=max(visible, 0),
        )

    def _jittered(self, quad: Quad, jitter: float) -> Quad:
        """With errors in the corners, a few of them large, and either way up."""
        spread = 0.8 * jitter * self._rng.lognormal(0, 0.5)
        errors = self._rng.normal(0, min(spread, 0.12), (4, 2)) @ quads.sides(quad)
        return quads.half_turned(quad + errors) if chance(self._rng, 0.5) else quad + errors

    def _imagine(self, view: View) -> None:
        """Now and then sights a back that lies hidden in a pile, or a face across a real one."""
        rng, errors = self._rng, self._errors
        self._phantoms = [seen for seen in self._phantoms if not chance(rng, 1 / PHANTOM_FRAMES)]
        if not self._seen or not chance(rng, errors.phantoms / PHANTOM_FRAMES):
            return
        real = view.quads[pick(rng, list(self._seen))]
        phantom = Sighting(real, None, chance(rng, 0.8), score=rng.uniform(0.15, 0.5), visible=0.3)
        if not chance(rng, errors.phantom_backs):
            quad = quads.turned(real, rng.normal(0, 30)) + rng.normal(0, 0.25, 2) @ quads.sides(
                real
            )
            vague = Reading.of(pick(rng, DECK), 1 - log_uniform(rng, 0.02, 0.7))
            self._phantoms.append(replace(phantom, quad=quad, reading=vague))
            return
        in_picture = ((view.quads > 0) & (view.quads < view.size)).all(axis=(1, 2))
        if hidden := np.flatnonzero(in_picture & ~view.face_up & (view.visible == 0)).tolist():
            quad = self._jittered(
                view.quads[pick(rng, hidden)], errors.cards[Visibility.SLIVER].jitter
            )
            self._phantoms.append(replace(phantom, quad=quad))

    def _cards(self, view: View) -> CoverMap:
        if not self._card_map or self._card_map[0] is not view.card_mask:
            cell = view.size[1] / MAP_ROWS
            size = round(view.size[0] / cell), MAP_ROWS
            shares = cv2.resize((view.card_mask > 0).astype(np.float32), size)
            self._card_map = view.card_mask, CoverMap(shares, cell)
        return self._card_map[1]

    def _hands(self, view: View) -> list[HandSighting]:
        """A hand's errors last as long as its arm's luck does, with a little jitter on top."""
        errors, found = self._errors, []
        for (grip, wrist, elbow), speed, luck in zip(
            (view.hands @ [1, 1j]).tolist(), view.arm_speeds, self._arm_luck, strict=True
        ):
            shows = 0 < grip.real < view.size[0] and 0 < grip.imag < view.size[1]
            if not shows or luck > errors.hands[int(speed > BLURRED)]:
                continue
            lasting = np.random.default_rng(int(luck * 2**32)).normal(0, 0.75, 5)
            x, y, far_x, far_y, turn = (lasting + self._rng.normal(0, 0.4, 5)).tolist()
            spread = errors.grip_error * abs(grip - wrist)
            forearm = rect(1, phase(elbow - wrist) + 1.7 * errors.forearm_error * turn)
            seen = grip + spread * complex(x, y), wrist + spread * complex(far_x, far_y)
            found.append(HandSighting(*seen, forearm, HAND_SCORE))
        return found

    def _arms(self, view: View, like: CoverMap) -> CoverMap:
        if view.t >= self._arms_due:
            self._arms_due = view.t + self._rng.exponential(ARM_LOOK)
            self._arm_luck = self._rng.random(len(view.arms)).tolist()
        shares = np.zeros_like(like.shares)
        outlines = (view.arms / like.cell * 16 - 8).astype(np.int32)  # in sixteenths of a cell
        is_blurred = (view.arm_speeds > BLURRED).tolist()
        for outline, luck, blurred in zip(outlines, self._arm_luck, is_blurred, strict=True):
            for part, points in ARM_PARTS.items():
                if luck < self._errors.arms[part][blurred]:
                    cv2.fillConvexPoly(
                        shares, outline[points], self._errors.arm_cover, cv2.LINE_8, 4
                    )
        return CoverMap(shares, like.cell)


def _reading(card: Card, errors: CardErrors, luck: _Luck, least_misread: float) -> Reading:
    """A court passes for another court, a pip card for one a few pips off, a suit for its mate."""
    rank, is_court = card.rank or Rank.JOKER, card.rank in COURTS
    alike = sorted(COURTS) if rank > Rank.TEN else [r for r in PIP_RANKS if abs(r - rank) <= 2]
    rivals = [each for each in alike if each is not rank]
    first, second = rank, rivals[int(luck.rival * len(rivals))]
    if luck.doubted < (errors.court_doubted if is_court else errors.doubted):
        is_wrong = luck.misread < errors.misread
        # A wrong reading is, as a rule, the more doubtful.
        doubt = 0.45 * (2.3 * (1 - BEYOND_DOUBT)) ** (luck.depth ** (3 if is_wrong else 1))
    else:
        is_wrong = luck.surely_misread < max(errors.surely_misread, least_misread)
        doubt = 0.9 * (1 - BEYOND_DOUBT) * 0.01 ** (luck.depth ** (3 if is_wrong else 1))
    first, second = (second, first) if is_wrong else (first, second)
    ranks = np.full(len(RANKS), 0.2 * doubt / (len(RANKS) - 2))
    ranks[first - 1], ranks[second - 1] = 1 - doubt, 0.8 * doubt
    suit, suit_doubt = SUITS.index(card.suit or SUITS[0]), doubt
    if luck.wrong_suit < errors.wrong_suit:
        suit, suit_doubt = len(SUITS) - 1 - suit, max(doubt, 0.45 * luck.rival)
    suits = np.full(len(SUITS), 0.05 * suit_doubt)
    suits[suit], suits[-1 - suit] = 1 - suit_doubt, 0.9 * suit_doubt
    return Reading(ranks, suits)
