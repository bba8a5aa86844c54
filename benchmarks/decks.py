"""How well each kind of deck is read: `python -m benchmarks.decks`.

The decks are printed as for training, from other seeds. Thirteen cards of each are rendered on a
table, in a raised camera's view and ordinary light. It needs the art from `python -m training.art`.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import click
import cv2
import numpy as np

from benchmarks.films import WORK
from cardref.output.formats import nameable
from cardref.referee.cards import DECK, Card
from cardref.vision import quads
from cardref.vision.photo import find_cards
from cardref.vision.types import Image, Quad
from training.art import patterns
from training.art.deck import HEIGHT, RANKS, WIDTH, Deck
from training.art.finishes import blackened, worn
from training.art.giant_index import print_giant_index_deck
from training.art.library import Library
from training.art.other_games import print_other_game
from training.art.printing import print_childrens_deck, print_deck
from training.chance import Rng, pick
from training.scene.camera import Camera
from training.scene.canvas import Canvas, Pose, bare_table
from training.scene.faults import lighting

CAMERA = Camera((1280, 720), 1.5, elevation=55)
FIRST_SEED = 10_000


def _worn_deck(rng: Rng, library: Library) -> Deck:
    deck = print_deck(rng, library)
    faces = [worn(rng, face) for face in deck.faces.reshape(-1, HEIGHT, WIDTH, 3)]
    return replace(deck, faces=np.reshape(faces, deck.faces.shape))


KINDS: dict[str, Callable[[Rng, Library], Deck]] = {
    "ordinary": print_deck,
    "black": lambda rng, library: blackened(rng, print_deck(rng, library)),
    "giant index": print_giant_index_deck,
    "children's": print_childrens_deck,
    "worn and bent": _worn_deck,
    "other games": print_other_game,
}


def laid_out(rng: Rng, deck: Deck, bow: float) -> tuple[Image, dict[Card, Quad]]:
    top = pick(rng, [patterns.felt, patterns.wood, patterns.laminate])(rng)
    canvas, corners = Canvas(CAMERA, bare_table(CAMERA, top, 700)), {}
    for place, number in enumerate(rng.permutation(len(DECK))[:13]):
        pose = Pose(90 * (place % 7 - 3), 130 * (place // 7) - 65, angle=rng.normal(0, 6))
        face = deck.face(number % RANKS, number // RANKS)
        corners[DECK[number]] = canvas.paint_card(face, pose.corners((62, 88)), bow=bow, tint=0.9)
    lit = cv2.convertScaleAbs(canvas.picture * lighting(rng, CAMERA.size))
    return cv2.GaussianBlur(lit, (0, 0), 0.7), corners


@click.command(help=__doc__)
@click.option("--decks", default=20, show_default=True, help="Of each kind.")
def main(decks: int) -> None:
    library = Library.load(WORK / "art")
    for kind, print_one in KINDS.items():
        counts = Counter[str]()
        for seed in range(FIRST_SEED, FIRST_SEED + decks):
            rng = np.random.default_rng(seed)
            deck = print_one(rng, library)
            picture, corners = laid_out(rng, deck, bow=3 * (print_one is _worn_deck))
            for seen in nameable(find_cards(picture)):
                if seen.reading:
                    true = min(corners, key=lambda card: quads.distance(corners[card], seen.quad))
                    is_right = deck.has_ranks and seen.reading.named.rank is true.rank
                    counts.update(
                        right=is_right,
                        wrong=not is_right,
                        surely_wrong=not is_right and seen.reading.beyond_doubt,
                    )
        print(f"{kind}: of {13 * decks} ranks", {name: int(n) for name, n in counts.items()})


if __name__ == "__main__":
    main()
