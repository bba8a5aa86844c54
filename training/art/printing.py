"""Prints new decks: random index fonts, sizes and counts, pips, frames and borrowed courts."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardref.vision.types import Floats, Image
from training.art.deck import HEIGHT, RANKS, SUITS, WIDTH, Deck
from training.art.lettering import Colour, glyphs, pip_of, rank_names, stamp, suit_inks, with_tail
from training.art.library import ENGLISH_PATTERN, Library
from training.art.patterns import card_back, cartoon
from training.art.pips import random_pips
from training.chance import Rng, chance, pick

DRAWN_PIPS = 0.65
"""The share of decks whose pips are drawn afresh. Published decks have only a few shapes."""
Q_TAIL = [(0.15, 0.72), (0.5, 0.7), (0.75, 0.92), (1.08, 0.95)]


def _columns(*heights: float) -> list[tuple[float, float]]:
    return [(x, y) for x in (-1, 1) for y in heights]


# Where the pips lie, from -1 to 1 across and down the field.
PIPS: dict[int, list[tuple[float, float]]] = {
    2: [(0, -1), (0, 1)],
    3: [(0, -1), (0, 0), (0, 1)],
    4: _columns(-1, 1),
    5: [*_columns(-1, 1), (0, 0)],
    6: _columns(-1, 0, 1),
    7: [*_columns(-1, 0, 1), (0, -0.5)],
    8: [*_columns(-1, 0, 1), (0, -0.5), (0, 0.5)],
    9: [*_columns(-1, -1 / 3, 1 / 3, 1), (0, 0)],
    10: [*_columns(-1, -1 / 3, 1 / 3, 1), (0, -2 / 3), (0, 2 / 3)],
}


@dataclass(frozen=True)
class Style:
    """One deck's design. Lengths are shares of the card's width and height."""

    font: Path
    names: list[str]
    boldness: int
    tail: Floats | None
    """The path of a tail that crosses the bowl of the Q, as on many cards and in few fonts."""
    inks: list[Colour]
    pips: list[Image]
    index_pips: list[Image]
    index_size: tuple[float, float]
    index_margin: tuple[float, float]
    index_pip: float
    four_indices: bool
    pip_size: tuple[float, float]
    field: tuple[float, float]
    frame: tuple[float, float]
    frame_ink: Colour
    panel: Colour | None
    courts: Deck
    strange_courts: bool
    """Their pictures tell nothing of their ranks, so that the readers learn to go by the index."""
    mirror_courts: bool
    eight_in_columns: bool


def print_childrens_deck(rng: Rng, library: Library) -> Deck:
    """A deck with a picture in place of each card's pips, so that only its indices name it."""
    style = _random_style(rng, library)
    border = rng.uniform(0, 255, 3) if chance(rng, 0.3) else np.full(3, 255)

    def face(rank: int, suit: int) -> Image:
        card = np.full((HEIGHT, WIDTH, 3), 255, np.float32)
        cv2.rectangle(card, (0, 0), (WIDTH - 1, HEIGHT - 1), border.tolist(), 7)
        panel = _panel(card, style)
        panel[:] = cv2.resize(cartoon(rng, library.textures), panel.shape[1::-1])
        _print_indices(card, style, rank, suit)
        return card.astype(np.uint8)

    faces = [[face(rank, suit) for rank in range(RANKS)] for suit in range(SUITS)]
    return Deck(np.array(faces), style.courts.joker, card_back(rng, library.textures))


def print_deck(rng: Rng, library: Library) -> Deck:
    style = _random_style(rng, library)
    faces = [[_face(rng, style, rank, suit) for rank in range(RANKS)] for suit in range(SUITS)]
    joker = pick(rng, list(library.decks.values())).joker
    return Deck(np.array(faces), joker, card_back(rng, library.textures))


def _random_style(rng: Rng, library: Library) -> Style:
    decks = list(library.decks.values())
    jumbo = chance(rng, 0.3)
    index_height = rng.uniform(0.13, 0.22) if jumbo else rng.uniform(0.08, 0.135)
    index_width = min(index_height * rng.uniform(0.6, 1.15), 0.21 if jumbo else 0.135)
    margin = rng.uniform(0.025, 0.06), rng.uniform(0.03, 0.06)
    frame = (
        0.5 - margin[0] - index_width - rng.uniform(0.005, 0.03),
        rng.uniform(0.24, 0.36) if jumbo else rng.uniform(0.37, 0.43),
    )
    pip_width = frame[0] * rng.uniform(0.38, 0.58) if jumbo else rng.uniform(0.13, 0.23)
    pip_height = pip_width * rng.uniform(0.68, 0.95)
    field = rng.uniform(max(0.15, pip_width * 0.9), 0.235), rng.uniform(0.25, 0.34)
    if jumbo:
        inset = rng.uniform(0.7, 1)
        field = frame[0] - inset * pip_width, frame[1] - inset * pip_height
    inks, font = suit_inks(rng), pick(rng, library.fonts)
    cream = rng.uniform(175, 245), rng.uniform(238, 252), 253.0
    pip_source = pick(rng, decks)
    pips = [pip_of(pip_source, suit) for suit in range(SUITS)]
    pips = random_pips(rng) if chance(rng, DRAWN_PIPS) else pips
    is_english = chance(rng, 0.5)
    foreign = [name for name in library.decks if name not in ENGLISH_PATTERN]
    return Style(
        font=font,
        names=rank_names(rng, font),
        boldness=pick(rng, [1, 1, 3, 5]),
        tail=rng.normal(Q_TAIL, 0.06) if chance(rng, 0.35) else None,
        inks=inks,
        pips=pips,
        index_pips=random_pips(rng) if chance(rng, 0.25) else pips,
        index_size=(index_width, index_height),
        index_margin=margin,
        index_pip=rng.uniform(0.7, 1.15),
        four_indices=chance(rng, 0.35),
        pip_size=(pip_width, min(pip_height, field[1] * 0.6)),
        field=field,
        frame=frame,
        frame_ink=pick(rng, [inks[0], (150.0, 70.0, 30.0)]),
        panel=cream if chance(rng, 0.7 if jumbo else 0.03) else None,
        courts=library.decks[pick(rng, ENGLISH_PATTERN if is_english else foreign)],
        strange_courts=not is_english,
        mirror_courts=chance(rng, 0.25),
        eight_in_columns=chance(rng, 0.12),
    )


def _face(rng: Rng, style: Style, rank: int, suit: int) -> Image:
    card = np.full((HEIGHT, WIDTH, 3), 255, np.float32)
    panel = _panel(card, style)
    if rank >= 10:
        panel[:] = _court(rng, style, rank, suit, panel.shape[1::-1])
    if style.panel:
        panel *= np.array(style.panel) / 255
    if style.panel or (rank >= 10 and chance(rng, 0.5 if style.strange_courts else 0.9)):
        panel[[0, -1]] = panel[:, [0, -1]] = style.frame_ink
    if rank == 0:
        _print_ace(rng, card, style, suit)
    elif rank < 10:
        in_columns = rank == 7 and style.eight_in_columns
        for x, y in _columns(-1, -1 / 3, 1 / 3, 1) if in_columns else PIPS[rank + 1]:
            pip = style.pips[suit][::-1] if y > 0 else style.pips[suit]
            centre = 0.5 + x * style.field[0], 0.5 + y * style.field[1]
            stamp(card, pip, centre, style.pip_size, style.inks[suit])
    _print_indices(card, style, rank, suit)
    return card.clip(0, 255).astype(np.uint8)


def _panel(card: Floats, style: Style) -> Floats:
    """The part of the card that is inside its frame."""
    left, top = round((0.5 - style.frame[0]) * WIDTH), round((0.5 - style.frame[1]) * HEIGHT)
    return card[top:-top, left:-left]


def _court(rng: Rng, style: Style, rank: int, suit: int, size: tuple[int, ...]) -> Floats:
    x, y = round(WIDTH * rng.uniform(0.17, 0.2)), round(HEIGHT * rng.uniform(0.08, 0.12))
    picture = style.courts.face(rank, suit)
    if style.strange_courts:
        picture = style.courts.face(int(rng.integers(10, RANKS)), suit)
        picture = picture[..., rng.permutation(3)] if chance(rng, 0.5) else picture
    art = cv2.resize(picture[y:-y, x:-x], size, interpolation=cv2.INTER_AREA)
    toned = 255 * (art / 255) ** (rng.uniform(0.7, 1.8) * rng.uniform(0.9, 1.1, 3))
    return np.asarray(toned[:, ::-1] if style.mirror_courts else toned)


def _print_ace(rng: Rng, card: Floats, style: Style, suit: int) -> None:
    ornate = chance(rng, 0.8 if suit == 0 else 0.12)
    zoom = rng.uniform(1.8, 4) if ornate else rng.uniform(1, 1.5)
    pip = style.pips[suit]
    if ornate:
        engraving = cv2.resize(rng.random((24, 12)), (32, 64)) > rng.uniform(0.2, 0.6)
        core = cv2.erode(pip, np.ones((5, 5)), borderValue=0) > 0
        pip = np.where(core & ~np.hstack([engraving, engraving[:, ::-1]]), 0, pip).astype(np.uint8)
        for line in range(rng.integers(4)):
            maker = "".join(pick(rng, "ABCDEGHIKLMNOPRSTUY ") for _ in range(12))
            size = rng.uniform(0.25, 0.7), rng.uniform(0.02, 0.04)
            stamp(
                card,
                glyphs(style.font, f"M{maker}", 1),
                (0.5, 0.76 + line / 22),
                size,
                style.inks[0],
            )
    size = min(style.pip_size[0] * zoom, 0.7), min(style.pip_size[1] * zoom, 0.54)
    stamp(card, pip, (0.5, 0.48 if ornate else 0.5), size, style.inks[suit])


def _print_indices(card: Floats, style: Style, rank: int, suit: int) -> None:
    text = style.names[rank]
    width, height = style.index_size
    x, y = style.index_margin[0] + width / 2, style.index_margin[1] + height / 2
    text_width = width * {"10": 1.15, "Kn": 1.15, "J": 0.8, "1": 0.55}.get(text, 1)
    pip_size = width * style.index_pip, width * style.index_pip * 0.83
    letter = glyphs(style.font, text, style.boldness)
    if text == "Q" and style.tail is not None:
        letter = with_tail(glyphs(style.font, "O", style.boldness), style.tail)
    for end in (card, card[::-1, ::-1]):
        for column in (x, 1 - x) if style.four_indices else (x,):
            stamp(end, letter, (column, y), (text_width, height), style.inks[suit])
            below = y + height / 2 + pip_size[1] / 2 + 0.015
            stamp(end, style.index_pips[suit], (column, below), pip_size, style.inks[suit])
