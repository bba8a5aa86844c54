"""Names the card at each outline, from the full-size picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import dist

import numpy as np

from cardref.models import network, outputs
from cardref.models.outputs import Kind
from cardref.referee.cards import Rank
from cardref.vision import detector, quads
from cardref.vision.appearance import DeckAppearance
from cardref.vision.crops import INDEX, WHOLE_CARD, as_input, is_grey
from cardref.vision.detector import Outline
from cardref.vision.sighting import COURTS, NAMED_RANK, RANKS, Reading, Sighting
from cardref.vision.types import Floats, Image, Mask, Quad

LEGIBLE_INDEX = 20
"""Pixels across a card, below which its index is a smudge."""
LESSER_WEIGHT = 0.5
"""Of the index against a card's pips, and of a court's picture against its index: pips are much
the same in every deck, and pictures are not."""
SECOND_WEIGHT = 0.65
"""Of the second look, which has the better corners."""
FAR_OFF, SPOT_ON = 0.07, 0.035
"""Corrections to the corners, in shares of the card: one that is made twice, and a slight one."""
PLAIN_RANK, PLAIN_SUIT, PLAIN_KIND = 0.999, 0.97, 0.9
SETTLED_RANK = 0.99995
"""A second look could add nothing. A foul is so rare that a lesser doubt may outweigh it."""
PLAIN_OUTLINE = 0.4
WHOLE, COVERED, MUDDLED_RANK = 0.75, 0.25, 0.99
PLAINLY_UNDER = 2.0
"""In log-odds."""
CROOKED = (-26, -12, 12, 26)
"""Degrees by which a card may lie across the one beneath it."""
NAMES = slice(outputs.RANK.start, outputs.SUIT.stop)
NO_CARD = outputs.KIND.start + Kind.NOT_A_CARD
BENEFIT_OF_DOUBT = 4.0
"""The log-odds by which something with a rank must seem a box, before it is taken for one."""
MIRROR_EVIDENCE, PLAINLY_FORWARDS = 8.0, -4.0
"""The log-odds from all the cards that turn the reader round, and from each that need no check."""


@dataclass
class Reader:
    appearance: DeckAppearance = field(default_factory=DeckAppearance)
    mirrored: bool = False
    quick: bool = False
    """Trust a first look that leaves no doubt, as a video can: more frames will follow."""
    expects_backs: bool = False
    """Take the detector's word for a back, as when the players have been told to lay some.

    The reader takes some bold backs for a cloth, but the detector's outlines are rough.
    """

    def read(
        self, picture: Image, outlines: list[Outline], known: Sequence[Outline] = ()
    ) -> list[Sighting | None]:
        """A sighting for each outline, or None where no card shows. `known` were read before."""
        if not outlines:
            return []
        corners, answers = self.corners_and_answers(picture, outlines)
        self._turn_sideways(picture, outlines, corners, answers)
        if self.quick:
            self._look_for_tops(picture, outlines, known, corners, answers)
        first_read = map(_sighting, corners, answers, outlines)
        found = list(zip(first_read, corners, outlines, strict=True))
        for seen, quad, outline in found:
            is_face = outline.score > PLAIN_OUTLINE and _uncovered_reading(seen) is not None
            self.appearance.note_card(picture, quad, is_face=is_face, mirrored=self.mirrored)
        sightings = [self._by_its_looks(picture, *each) for each in found]
        return list(map(_without_suit, sightings)) if is_grey(picture) else sightings

    def name(self, picture: Image, quad: Quad) -> Reading:
        """The networks' reading of a card that is known to lie face up at these corners."""
        _, (answer,) = self.corners_and_answers(picture, [Outline(quad, 1, 1)])
        return _reading(answer)

    def corners_and_answers(
        self, picture: Image, outlines: list[Outline], *, is_a_guess: bool = False
    ) -> tuple[Quad, Floats]:
        """Looks at each outline up to three times, each time with better corners.

        The last look is taken the other way up, so that the two seldom share a mistake.
        A guess at a heap's top card is given up at once if another card plainly lies on it.
        """
        corners, answers = self._look(picture, np.array([outline.quad for outline in outlines]))
        shifts = np.abs(answers[:, outputs.SHIFTS]).max(axis=1) * outputs.SHIFT_UNIT
        again = np.ones(len(answers), bool)
        if self.quick:  # a card in a hand will be read again when it is let go
            again = ~_is_plain(_with_benefit_of_doubt(answers), shifts)
            again &= ~(_is_handled(answers) & (shifts < FAR_OFF))
            again &= ~np.array(list(map(_is_still_covered, answers, outlines)))
            again &= ~(is_a_guess & (answers[:, outputs.UNDER_CARD] > PLAINLY_UNDER))
        if (astray := again & (shifts > (2 * FAR_OFF if self.quick else FAR_OFF))).any():
            corners[astray], answers[astray] = self._look(picture, corners[astray])
        if not again.any():
            return corners, _with_benefit_of_doubt(answers)
        corners[again], second = self._look(picture, quads.half_turned(corners[again]))
        answers[again] = (1 - SECOND_WEIGHT) * answers[again] + SECOND_WEIGHT * second
        answers = _with_benefit_of_doubt(answers)
        again &= answers[:, outputs.KIND].argmax(axis=1) == Kind.FACE
        again &= ~_is_plain(answers, 0 * shifts) | (not self.quick)
        again &= [quads.thickness(quad) >= LEGIBLE_INDEX for quad in corners]
        if again.any():
            indices = self._index_evidence(picture, corners[again])
            answers[again, NAMES] = _weighed(answers[again], indices)
        return corners, answers

    def notice_mirror(self, picture: Image, sightings: list[Sighting]) -> bool:
        """Turns round if the cards plainly read better that way, and returns whether it did.

        Both ways are compared, since a card that is too far to tell seems forwards in each.
        """
        faces = list(filter(_uncovered_reading, sightings))
        backwards = sum(seen.backwards for seen in faces)
        if backwards <= PLAINLY_FORWARDS * len(faces):
            return False
        turned = replace(self, mirrored=not self.mirrored)
        _, answers = turned._look(picture, np.array([seen.quad for seen in faces]))
        reads_better = bool(backwards - answers[:, outputs.MIRRORED].sum() > MIRROR_EVIDENCE)
        self.mirrored ^= reads_better
        return reads_better

    def _turn_sideways(
        self, picture: Image, outlines: list[Outline], corners: Quad, answers: Floats
    ) -> None:
        """Reads each plain outline that holds no card with its sides swapped, in place."""
        refused = answers[:, outputs.KIND].argmax(axis=1) == Kind.NOT_A_CARD
        for n, outline in enumerate(outlines):
            if refused[n] and outline.score > PLAIN_OUTLINE:
                turned = replace(outline, quad=np.roll(outline.quad, 1, axis=0))
                (quad,), (answer,) = self.corners_and_answers(picture, [turned])
                if _softmax(answer[outputs.KIND])[Kind.FACE] > PLAIN_KIND:
                    corners[n], answers[n] = quad, answer

    def _look_for_tops(
        self,
        picture: Image,
        outlines: list[Outline],
        known: Sequence[Outline],
        corners: Quad,
        answers: Floats,
    ) -> None:
        """Where an outline is hard to read, puts the card that lies across it in its place."""
        settled: list[Outline] = []
        for n, outline in enumerate(outlines):
            if not _is_muddle(answers[n], outline) or _lies_beneath(outline, [*outlines, *known]):
                continue
            if not outline.is_still and _is_still_covered(answers[n], outline):
                continue
            if any(dist(each.centre, outline.centre) < outline.length / 3 for each in settled):
                continue
            turned = [replace(outline, quad=quads.turned(corners[n], by)) for by in CROOKED]
            top = self._top_among(picture, turned, corners[n])
            if not top and outline.is_still:
                top = self._top_among(picture, detector.closer_look(picture, outline), corners[n])
            if top:
                corners[n], answers[n] = top
                settled.append(outline)

    def _top_among(
        self, picture: Image, outlines: list[Outline], beneath: Quad
    ) -> tuple[Quad, Floats] | None:
        """The corners and answers of a plain top card, if these outlines agree on one."""
        if not outlines:
            return None
        corners, answers = self.corners_and_answers(picture, outlines, is_a_guess=True)
        is_top = _is_plain_top(answers) & (quads.distances(beneath, corners) > SPOT_ON)
        if len(set(answers[is_top, outputs.RANK].argmax(axis=1))) != 1:
            return None
        return corners[is_top][0], answers[is_top][0]

    def _by_its_looks(
        self, picture: Image, seen: Sighting | None, quad: Quad, outline: Outline
    ) -> Sighting | None:
        if self.expects_backs and not seen and _is_a_plain_back(outline):
            seen = Sighting(outline.quad, None, score=outline.score, visible=outline.visible)
        if seen and not seen.reading:
            self.appearance.note_back(picture, seen)
        elif _may_be_a_back(seen, outline) and self.appearance.is_back(picture, quad):
            return replace(seen or Sighting(quad, None, score=outline.score), reading=None)
        # A card that seems covered is known only by an exact likeness to a taught one.
        first = _uncovered_reading(seen)
        reading = self.appearance.reading(picture, quad, first, mirrored=self.mirrored)
        if not reading or reading is first:
            return seen
        return Sighting(quad, reading, score=outline.score, lifted=bool(seen and seen.lifted))

    def _look(self, picture: Image, corners: Quad) -> tuple[Quad, Floats]:
        """Better corners, and the network's answers."""
        order = [1, 0, 3, 2] if self.mirrored else [0, 1, 2, 3]
        crops = [WHOLE_CARD.cut(picture, quad) for quad in corners[:, order]]
        answers = network.run("reader", as_input(crops))
        shifts = answers[:, outputs.SHIFTS].reshape(-1, 4, 2) * outputs.SHIFT_UNIT
        matrices = map(quads.card_to_picture, corners[:, order])
        moved = np.array(list(map(quads.transform, matrices, quads.UNIT_SQUARE + shifts)))[:, order]
        return np.where(quads.is_convex(moved)[:, None, None], moved, corners), answers

    def _index_evidence(self, picture: Image, corners: Quad) -> Floats:
        """Logits from each end's index. An index that is covered favours nothing."""
        ends = [end for quad in corners for end in (quad, quads.half_turned(quad))]
        crops = [INDEX.cut(picture, end, mirrored=self.mirrored) for end in ends]
        logits = network.run("index", as_input(crops))
        return np.asarray(logits.reshape(len(corners), 2, -1))


def _with_benefit_of_doubt(answers: Floats) -> Floats:
    """Favours a card wherever there is a rank. Close up, one is much like the picture on a box."""
    has_rank = _softmax(answers[:, outputs.RANK]).max(axis=1) > NAMED_RANK
    favoured = answers.copy()
    favoured[has_rank, NO_CARD] -= BENEFIT_OF_DOUBT
    return favoured


def _uncovered_reading(seen: Sighting | None) -> Reading | None:
    return seen.reading if seen and not seen.under_card and not seen.under_hand else None


def _is_a_plain_back(outline: Outline) -> bool:
    return outline.is_back and outline.score > PLAIN_OUTLINE and outline.visible >= WHOLE


def _may_be_a_back(seen: Sighting | None, outline: Outline) -> bool:
    """An unusual back can pass for a joker, for a face that cannot be named, or for no card."""
    if seen and seen.reading:
        return seen.rank in {None, Rank.JOKER}
    return outline.score > PLAIN_OUTLINE


def _weighed(answers: Floats, ends: Floats) -> Floats:
    """The logits of each card's rank and suit, from both readers'."""
    whole, indices = answers[:, NAMES], ends.sum(axis=1)
    names = whole + LESSER_WEIGHT * indices
    is_court = [RANKS[best] in COURTS for best in names[:, outputs.RANK].argmax(axis=1)]
    by_index = is_court & (answers[:, outputs.UNDER_CARD] < 0)  # both its indices show
    names[by_index, outputs.RANK] = (LESSER_WEIGHT * whole + indices)[by_index, outputs.RANK]
    # An index of another rank is that of a card which lies on this one, and so is its suit.
    rank_logits = ends[:, :, outputs.RANK]
    best = names[:, None, outputs.RANK].argmax(axis=2, keepdims=True)
    is_own = np.exp(np.take_along_axis(rank_logits, best, 2) - rank_logits.max(2, keepdims=True))
    own_suits = (is_own * ends[:, :, outputs.SUIT]).sum(axis=1)
    names[:, outputs.SUIT] = whole[:, outputs.SUIT] + LESSER_WEIGHT * own_suits
    return np.asarray(names)


def _is_plain(answers: Floats, shifts: Floats, rank: float = SETTLED_RANK) -> Mask:
    kinds, ranks, suits = (
        _softmax(answers[:, part]) for part in (outputs.KIND, outputs.RANK, outputs.SUIT)
    )
    named = (ranks.max(axis=1) > rank) & (suits.max(axis=1) > PLAIN_SUIT) & (shifts < SPOT_ON)
    return np.asarray(named | (kinds[:, Kind.FACE] < 1 - PLAIN_KIND))


def _is_still_covered(answer: Floats, outline: Outline) -> bool:
    """Whether it is the lower card that the last frame showed, and so needs no more looks."""
    last = outline.last
    if not (last and last.reading and last.under_card and answer[outputs.UNDER_CARD] > 0):
        return False
    same_rank = _softmax(answer[outputs.RANK])[last.reading.ranks.argmax()]
    return bool(answer[outputs.KIND].argmax() == Kind.FACE and same_rank > NAMED_RANK)


def _is_handled(answers: Floats) -> Mask:
    return np.asarray(answers[..., [outputs.UNDER_HAND, outputs.LIFTED]].max(axis=-1) > 0)


def _is_muddle(answer: Floats, outline: Outline) -> bool:
    """A card that no hand covers, and that is hard to name or seems to lie under another card."""
    kind = answer[outputs.KIND].argmax()
    if kind == Kind.BACK or (kind == Kind.NOT_A_CARD and not outline.is_still):
        return False
    is_vague = _softmax(answer[outputs.RANK]).max() < MUDDLED_RANK
    is_hard = kind == Kind.NOT_A_CARD or is_vague or answer[outputs.UNDER_CARD] > 0
    return bool(is_hard and not _is_handled(answer))


def _lies_beneath(outline: Outline, others: list[Outline]) -> bool:
    """Only a part of it shows, and a whole card on top of it accounts for that."""
    wholes = (other.quad for other in others if other.visible >= WHOLE)
    return outline.visible < WHOLE and any(
        quads.overlap(outline.quad, whole) > COVERED for whole in wholes
    )


def _is_plain_top(answers: Floats) -> Mask:
    is_face = _softmax(answers[:, outputs.KIND])[:, Kind.FACE] > PLAIN_KIND
    is_bare = answers[:, [outputs.UNDER_CARD, outputs.UNDER_HAND]].max(axis=1) < 0
    return np.asarray(is_face & is_bare & _is_plain(answers, np.zeros(len(answers)), PLAIN_RANK))


def _sighting(quad: Quad, answer: Floats, outline: Outline) -> Sighting | None:
    kinds = _softmax(answer[outputs.KIND])
    kind = Kind(int(kinds.argmax()))
    if kind not in {Kind.FACE, Kind.BACK}:
        return None
    return Sighting(
        quad,
        _reading(answer) if kind == Kind.FACE else None,
        under_card=bool(answer[outputs.UNDER_CARD] > 0),
        under_hand=bool(answer[outputs.UNDER_HAND] > 0),
        score=outline.score * float(kinds[kind]),
        visible=outline.visible,
        backwards=float(answer[outputs.MIRRORED]),
        broken=float(answer[outputs.UNDER_CARD]),
        lifted=bool(answer[outputs.LIFTED] > 0),
    )


def _reading(answer: Floats) -> Reading:
    return Reading(_softmax(answer[outputs.RANK]), _softmax(answer[outputs.SUIT]))


def _without_suit(seen: Sighting | None) -> Sighting | None:
    return replace(seen, reading=seen.reading.without_suit()) if seen and seen.reading else seen


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits.astype(np.float64) - logits.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
