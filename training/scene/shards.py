"""Still scenes on disk, in seeded shards, so that rendering can stop and resume."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.art.deck import Deck
from training.art.library import Library
from training.art.patterns import card_back
from training.art.printing import print_deck
from training.chance import Rng, chance, pick
from training.scene.stills import Still, render_still

DECKS_PER_SHARD, STILLS_PER_DECK = 25, 20


def render_shard(folder: Path, number: int, library: Library) -> None:
    path = folder / f"{number:03}.pickle"
    if path.exists():
        return
    rng = np.random.default_rng(number)
    stills = []
    for _ in range(DECKS_PER_SHARD):
        deck = _any_deck(rng, library)
        for _ in range(STILLS_PER_DECK):
            back = card_back(rng, library.textures) if chance(rng, 0.85) else deck.back
            stills.append(render_still(rng, replace(deck, back=back), library.textures))
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(stills))
    partial.replace(path)


class Shards:
    """Every still in a folder, including those that arrive while training runs."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: set[Path] = set()
        self._stills: list[Still] = []

    def sample(self, rng: Rng) -> Still:
        if not self._stills or chance(rng, 0.002):
            for path in sorted(set(self._folder.glob("*.pickle")) - self._loaded):
                self._stills += pickle.loads(path.read_bytes())
                self._loaded.add(path)
        return pick(rng, self._stills)


def _any_deck(rng: Rng, library: Library) -> Deck:
    if chance(rng, 0.68):
        return print_deck(rng, library)
    return library.decks[pick(rng, [*library.decks, *["photo"] * 4])]
