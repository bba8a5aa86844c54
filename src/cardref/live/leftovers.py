"""The cards that a lesson leaves lying. They are no part of any game until they are cleared."""

from dataclasses import replace

from cardref.vision import quads
from cardref.vision.sighting import Scene, Sighting

SAME_SPOT = 0.3
"""In shares of a card."""
GONE_SECONDS = 1.0
"""For which a card must be missing, with no hand over its place, to have been cleared away."""


class Leftovers:
    def __init__(self) -> None:
        self._before: list[Sighting] = []
        self._seen_at: dict[Sighting, float] = {}
        """Each as it was last seen, and when its place last showed a card or a hand."""

    def begin_lesson(self, scene: Scene | None) -> None:
        self._before = _faces(scene) if scene else []

    def note(self, scene: Scene) -> None:
        """Takes a scene of the lesson. A card that has lain since before it is not the lesson's."""
        faces = _faces(scene)
        old = [e for e in faces if any(_is_at(e, it) and _is_like(e, it) for it in self._before)]
        hidden = {e: t for e, t in self._seen_at.items() if _is_hidden(e, scene, faces)}
        self._seen_at = hidden | {seen: scene.t for seen in faces if seen not in old}

    def removed_from(self, scene: Scene) -> Scene:
        """They are known by their places, or by their names if they or the camera are nudged."""
        if not self._seen_at:
            return scene
        faces, cards = _faces(scene), list(self._seen_at)
        named = {card: [seen for seen in faces if _is_like(seen, card)] for card in cards}
        is_all_there = 2 * sum(map(bool, named.values())) > len(cards)
        found, seen_at = set(), {}
        for card, t in self._seen_at.items():
            same = [seen for seen in faces if _is_at(seen, card) and not _is_unlike(seen, card)]
            same = same or (named[card] if is_all_there else [])
            found |= set(same)
            if same or _is_hidden(card, scene, faces):
                seen_at[same[0] if same else card] = scene.t
            elif scene.t - t < GONE_SECONDS:
                seen_at[card] = t
        self._seen_at = seen_at
        return replace(scene, sightings=[seen for seen in scene.sightings if seen not in found])


def _faces(scene: Scene) -> list[Sighting]:
    return [seen for seen in scene.sightings if seen.reading]


def _is_at(seen: Sighting, other: Sighting) -> bool:
    return quads.distance(seen.quad, other.quad) < SAME_SPOT


def _is_like(seen: Sighting, other: Sighting) -> bool:
    return bool(seen.reading and other.reading and seen.reading.same_card(other.reading) > 0.5)


def _is_unlike(seen: Sighting, other: Sighting) -> bool:
    are_plain = all(each.reading and each.reading.beyond_doubt for each in (seen, other))
    return are_plain and not _is_like(seen, other)


def _is_hidden(card: Sighting, scene: Scene, faces: list[Sighting]) -> bool:
    is_covered = scene.arms.within(card.quad, outside=0) > 0.5
    return is_covered and not any(_is_at(seen, card) for seen in faces)
