"""Still scenes on disk, in seeded shards, so that rendering can stop and resume."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.art.deck import Deck
from training.art.finishes import blackened
from training.art.giant_index import print_giant_index_deck
from training.art.library import Library
from training.art.other_games import print_other_game
from training.art.patterns import bold_back, card_back
from training.art.printing import print_childrens_deck, print_deck
from training.chance import Rng, chance, pick
from training.scene.labels import Still
from training.scene.stills import Shot, render_still

DECKS_PER_SHARD, STILLS_PER_DECK = 40, 12


def render_shard(folder: Path, number: int, library: Library, shot: Shot) -> None:
    path = _path(folder, number)
    if path.exists():
        return
    rng = np.random.default_rng(number)
    stills = []
    for _ in range(DECKS_PER_SHARD):
        deck = _any_deck(rng, library)
        for _ in range(STILLS_PER_DECK):
            print_back = bold_back if chance(rng, 0.25) else card_back
            back = print_back(rng, library.textures) if chance(rng, 0.8) else deck.back
            dealt = replace(deck, back=back)
            stills.append(render_still(rng, dealt, library.textures, library.hands, shot))
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(stills))
    partial.replace(path)


class Shards:
    """The stills of the numbered shards."""

    def __init__(self, folder: Path, numbers: range) -> None:
        paths = (_path(folder, number) for number in numbers)
        self._stills: list[Still] = [
            still for path in paths for still in pickle.loads(path.read_bytes())
        ]

    def sample(self, rng: Rng) -> Still:
        return pick(rng, self._stills)


def _path(folder: Path, number: int) -> Path:
    return folder / f"{number:03}.pickle"


def _any_deck(rng: Rng, library: Library) -> Deck:
    shares = {
        print_deck: 0.6,
        _published_deck: 0.22,
        print_giant_index_deck: 0.1,
        print_childrens_deck: 0.05,
        print_other_game: 0.03,
    }
    deck = list(shares)[rng.choice(len(shares), p=list(shares.values()))](rng, library)
    return blackened(rng, deck) if chance(rng, 0.13) else deck


def _published_deck(rng: Rng, library: Library) -> Deck:
    return library.decks[pick(rng, [*library.decks, *["photo"] * 6])]
