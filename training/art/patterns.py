"""Random table tops, card backs and things that are no card."""

from collections.abc import Sequence

import cv2
import numpy as np

from cardref.vision.types import Floats, Image
from training.art.deck import HEIGHT, WIDTH, to_card_size
from training.chance import Rng, chance, clouds, log_uniform, pick

TABLE = 512
BACK_INKS = [
    (40, 30, 185),
    (150, 70, 25),
    (90, 40, 20),
    (30, 30, 30),
    (60, 120, 30),
    (90, 100, 230),
]


def felt(rng: Rng) -> Image:
    colour = pick(rng, [(60, 110, 40), (40, 55, 25), (45, 40, 160), (110, 60, 30), (25, 22, 22)])
    return _cloth(rng, np.array(colour) * rng.uniform(0.7, 1.3, 3))


def white(rng: Rng) -> Image:
    return _cloth(rng, rng.uniform(175, 250) + rng.uniform(-8, 8, 3))


def wood(rng: Rng) -> Image:
    size = TABLE, TABLE
    grain = clouds(rng, size, (4, 40)) + clouds(rng, size, (10, 220)) * rng.uniform(0.3, 1.2)
    colour = np.array([rng.uniform(0.25, 0.7), rng.uniform(0.58, 0.82), 1]) * rng.uniform(70, 225)
    top = colour * (1 + grain[..., None] * rng.uniform(0.03, 0.12))
    if chance(rng, 0.3):
        top[:: rng.integers(50, 140)] *= 0.4
    return _picture(top)


def tablecloth(rng: Rng) -> Image:
    ramp = np.sin(np.linspace(0, 2 * np.pi * rng.integers(4, 24), TABLE))
    across, down = ramp[None, :], ramp[:, None]
    checks = (across > 0) / 2 + (down > 0) / 2
    stripes, dots = (across + 0 * down) > 0.3, across + down > 1.3
    flowers = clouds(rng, (TABLE, TABLE), (40, 40)) > 0.7
    pattern = pick(rng, [checks, checks, stripes, dots, across * down > 0, flowers])
    light, dark = rng.uniform(200, 250) + rng.uniform(-10, 5, 3), _ink(rng)
    if chance(rng, 0.25):
        light, dark = dark, light
    return _picture(light + (dark - light) * pattern[..., None])


def table_top(rng: Rng, textures: Sequence[Image]) -> Image:
    if chance(rng, 0.4):
        return pick(rng, textures)
    return pick(rng, [felt, white, wood, tablecloth, tablecloth])(rng)


def card_back(rng: Rng, textures: Sequence[Image] = ()) -> Image:
    if textures and chance(rng, 0.15):
        design = to_card_size(pick(rng, textures)).astype(np.float64)
        if chance(rng, 0.7):
            design[HEIGHT // 2 :] = design[: HEIGHT // 2][::-1, ::-1]
    else:
        ink = _ink(rng)
        design = ink + (250 - ink) * _ornament(rng)[..., None] * rng.uniform(0.4, 1)
        if chance(rng, 0.6):
            inset = int(rng.integers(8, 22))
            cv2.rectangle(design, (inset, inset), (WIDTH - inset, HEIGHT - inset), tuple(ink), 4)
    if chance(rng, 0.8):
        border = rng.integers(4, 15)
        design[:border] = design[-border:] = design[:, :border] = design[:, -border:] = 255
    return _picture(design)


def clutter(rng: Rng, textures: Sequence[Image]) -> Image:
    """The face of a note, a packet or a phone."""
    if chance(rng, 0.6):
        return to_card_size(pick(rng, textures))
    paper = np.full((HEIGHT, WIDTH, 3), 250 if chance(rng, 0.7) else _ink(rng), np.uint8)
    for y in range(30, rng.integers(HEIGHT), rng.integers(14, 50)):
        words = "".join(pick(rng, "AJQK 0123456789 aeiorstn") for _ in range(rng.integers(3, 14)))
        cv2.putText(paper, words, (10, y), 0, rng.uniform(0.4, 1.1), tuple(_ink(rng)), 2)
    return paper


def _ornament(rng: Rng) -> Floats:
    y, x = np.abs(np.mgrid[:HEIGHT, :WIDTH] - np.array([HEIGHT, WIDTH])[:, None, None] / 2)
    pitch = log_uniform(rng, 0.2, 1.3)
    cells = int(rng.integers(6, 40))
    scrolls = clouds(rng, (WIDTH, HEIGHT), (2 * cells, 3 * cells))[y.astype(int), x.astype(int)]
    radius = np.hypot(x, y - pick(rng, [0, 0, 50]))
    waves = [
        np.sin((x + y) * pitch) * np.sin((x - y) * pitch),
        np.sin(x * pitch) + np.sin(y * pitch),
        np.sin(radius * pitch),
        np.sin(np.arctan2(y, x) * cells),
        scrolls,
        scrolls,
    ]
    medallion = radius < pick(rng, [0, 25, 40])
    return np.asarray(np.where(medallion, pick(rng, waves), pick(rng, waves)) > rng.uniform(0, 0.7))


def _ink(rng: Rng) -> Floats:
    if chance(rng, 0.25):
        return rng.uniform(0, 230, 3)
    return np.asarray(pick(rng, BACK_INKS) * rng.uniform(0.75, 1.1, 3))


def _cloth(rng: Rng, colour: Floats) -> Image:
    size = TABLE, TABLE
    weave = clouds(rng, size, (256, 256)) * rng.uniform(0, 0.04)
    folds = clouds(rng, size, (6, 9)) * rng.uniform(0, 0.06)
    return _picture(colour * (1 + weave + folds)[..., None])


def _picture(values: Floats) -> Image:
    return np.asarray(values.clip(0, 255), np.uint8)
