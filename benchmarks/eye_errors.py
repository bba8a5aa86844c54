"""Measures how the real eye errs on rendered games: `python -m benchmarks.eye_errors`.

It prints the rates that training/simulator/eye_errors.py keeps. The games are the soak's own,
whose geometry is known. With --no-pixels it measures the simulated eye, which should agree.
"""

from cmath import phase
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, fields
from statistics import fmean, median

import click
import cv2
import numpy as np

from benchmarks.scenes import scenes_of
from benchmarks.soak import filmed, productions
from cardref.referee.cards import Card
from cardref.vision import quads
from cardref.vision.sighting import COURTS, Scene, Sighting
from training.simulator.eye_errors import (
    ARM_PARTS,
    BLURRED,
    CardErrors,
    EyeErrors,
    Visibility,
    visibilities,
)
from training.simulator.sightlines import View

SAME_PLACE = 0.3
"""In shares of a card."""
ON_THE_MAP, FEWEST_CELLS = 0.3, 12


class Tally:
    """Compares scenes with what really showed."""

    def __init__(self) -> None:
        self._cards = {visibility: defaultdict[str, list[float]](list) for visibility in Visibility}
        self._arms = defaultdict[tuple[str, bool], list[float]](list)
        self._hands = defaultdict[str, list[float]](list)
        self._phantoms: list[Sighting] = []
        self.frames = 0

    def add(self, view: View, scene: Scene) -> None:
        self.frames += 1
        found: dict[int, Sighting] = {}
        for seen in scene.sightings:
            card = _card_of(view, seen, taken=found)
            if card is None:
                self._phantoms.append(seen)
            else:
                found[card] = seen
        for card, visibility in enumerate(visibilities(view)):
            self._cards[visibility]["sighted"].append(card in found)
            if card in found:
                self._add_sighting(self._cards[visibility], view, card, found[card])
        self._add_arms(view, scene)
        self._add_hands(view, scene)

    def sightings(self, visibility: Visibility) -> int:
        return len(self._cards[visibility]["score"])

    def errors(self) -> EyeErrors:
        def rates(visibility: Visibility) -> CardErrors:
            samples = self._cards[visibility]
            means = {each.name: _mean(samples[each.name]) for each in fields(CardErrors)}
            return CardErrors(**means | {"jitter": round(median(samples["jitter"] or [0]), 3)})

        def found(part: str, *, blurred: bool) -> float:
            return _mean(cover > ON_THE_MAP for cover in self._arms[part, blurred])

        return EyeErrors(
            {
                visibility: rates(visibility)
                for visibility in Visibility
                if visibility is not Visibility.HIDDEN
            },
            {part: (found(part, blurred=False), found(part, blurred=True)) for part in ARM_PARTS},
            (_mean(self._hands["slow"]), _mean(self._hands["blurred"])),
            round(median(self._hands["grip"] or [0]), 3),
            round(median(self._hands["forearm"] or [0]), 3),
            _mean(cover for each in self._arms.values() for cover in each if cover > ON_THE_MAP),
            round(len(self._phantoms) / self.frames, 3),
            _mean(not seen.reading for seen in self._phantoms),
        )

    @staticmethod
    def _add_sighting(
        samples: dict[str, list[float]], view: View, card: int, seen: Sighting
    ) -> None:
        for name in ("under_card", "under_hand", "score", "visible"):
            samples[name].append(getattr(seen, name))
        samples["jitter"].append(quads.distance(view.quads[card], seen.quad))
        if not seen.reading:
            return
        true, read, is_sure = view.cards[card], seen.reading.likeliest(), seen.reading.beyond_doubt
        samples["court_doubted" if true.rank in COURTS else "doubted"].append(not is_sure)
        samples["surely_misread" if is_sure else "misread"].append(read.rank is not true.rank)
        if true.suit:
            samples["wrong_suit"].append(read.suit is not true.suit)

    def _add_hands(self, view: View, scene: Scene) -> None:
        for points, speed in zip((view.hands @ [1, 1j]).tolist(), view.arm_speeds, strict=True):
            grip, wrist, elbow = points
            if not (0 < grip.real < view.size[0] and 0 < grip.imag < view.size[1]):
                continue
            errors = {hand: abs(hand.grip - grip) / abs(wrist - grip) for hand in scene.hands}
            found = min((h for h in errors if errors[h] < 1), key=errors.__getitem__, default=None)
            self._hands["blurred" if speed > BLURRED else "slow"].append(found is not None)
            if found:
                self._hands["grip"].append(errors[found])
                self._hands["forearm"].append(abs(phase(found.forearm / (elbow - wrist))))

    def _add_arms(self, view: View, scene: Scene) -> None:
        for outline, speed in zip(view.arms, view.arm_speeds, strict=True):
            for part, points in ARM_PARTS.items():
                mask = np.zeros(scene.arms.shares.shape, np.uint8)
                cells = (outline[points] / scene.arms.cell - 0.5).round().astype(np.int32)
                cv2.fillConvexPoly(mask, cells, 1)
                if mask.sum() >= FEWEST_CELLS:
                    self._arms[part, speed > BLURRED].append(cv2.mean(scene.arms.shares, mask)[0])


def _card_of(view: View, seen: Sighting, taken: Iterable[int]) -> int | None:
    """The card that a sighting is of: one that shows there, and by choice the one that it names."""
    name = seen.reading.likeliest() if seen.reading else Card()
    gaps = quads.distances(view.quads, seen.quad)
    is_named = np.array([card.rank is name.rank for card in view.cards])
    could_be = (gaps < SAME_PLACE) & (view.face_up == bool(seen.reading))
    could_be &= is_named | (view.visible > 0)
    could_be[list(taken)] = False
    costs = np.where(could_be, gaps - 0.4 * is_named - 0.2 * view.visible, np.inf)
    return int(costs.argmin()) if could_be.any() else None


def _mean(values: Iterable[float]) -> float:
    return round(fmean(list(values) or [0]), 4)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--seed", default=200_000, help="The first game's.")
@click.option("--plays", default=400, help="Discards count too.")
@click.option("--pixels/--no-pixels", default=True)
def main(seed: int, plays: int, pixels: bool) -> None:
    tally = Tally()
    for game in productions(seed, plays):
        scenes = scenes_of(filmed(game)) if pixels else game.scenes()
        for view, scene in zip(game.views(), scenes, strict=False):
            tally.add(view, scene)
    errors = tally.errors()
    print(
        f"{tally.frames} frames\nvisibility  sightings", *(each.name for each in fields(CardErrors))
    )
    for visibility, rates in errors.cards.items():
        print(
            f"{visibility.name:8}{tally.sightings(visibility):8}",
            *(f"{r:.4f}" for r in astuple(rates)),
        )
    for name in (
        "arms",
        "hands",
        "grip_error",
        "forearm_error",
        "arm_cover",
        "phantoms",
        "phantom_backs",
    ):
        print(name, getattr(errors, name))


if __name__ == "__main__":
    main()
