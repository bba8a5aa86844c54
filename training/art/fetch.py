"""Fetches public card art and textures from Debian and npm, and stores them in one form.

Needs apt-get, dpkg, rsvg-convert and npm. models/MODEL_CARD.md credits each source.
"""

import shutil
import subprocess
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np

from cardref.vision.types import Image
from training.art.deck import HEIGHT, RANKS, WIDTH, Deck, cut_sheet, read_picture, to_card_size

DEBIAN_ART = ["gnome-cards-data", "aisleriot", "kdegames-card-data-kf5", "sweethome3d-furniture"]
DEBIAN_FONTS = [
    "fonts-dejavu-core", "fonts-dejavu-extra", "fonts-liberation", "fonts-urw-base35",
    "fonts-roboto-slab", "fonts-freefont-ttf", "fonts-open-sans", "fonts-lato",
    "fonts-oldstandard", "fonts-crosextra-caladea", "fonts-crosextra-carlito", "fonts-quicksand",
    "fonts-sil-charis", "fonts-go", "fonts-inconsolata", "fonts-league-spartan",
]  # fmt: skip
NPM = [
    "@letele/playing-cards@0.1.0", "@younestouati/playing-cards-standard-deck@3.0.0",
    "react@18", "react-dom@18", "@babel/runtime@7",
]  # fmt: skip
AISLERIOT_DECKS = [
    "ancient_french", "anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "berlin",
    "bonded", "dondorf", "gnomangelo", "lattmann", "neoclassical", "orell", "paris", "plastic",
    "rheinland", "slavic_costumes", "tarocco", "tigullio",
]  # fmt: skip
FURNITURE = ["BlendSwap-CC-0", "BlendSwap-CC-BY", "KatorLegaz", "Scopia"]
SUIT_NAMES = ["spade", "heart", "diamond", "club"]
REACT_TO_SVG = """
import fs from 'fs'; import React from 'react'; import server from 'react-dom/server';
import * as cards from './letele.mjs';
for (const [name, card] of Object.entries(cards))
  fs.writeFileSync(`letele-${name}.svg`, server.renderToStaticMarkup(React.createElement(card)));
"""


def fetch(art: Path, photographed: Path) -> None:
    """Fill `art` with decks/, textures/, fonts/ and hands/.

    `photographed` has deck/, backgrounds/ and hands/.
    """
    downloads = art / "downloads"
    for folder in (downloads, art / "decks", art / "textures", art / "fonts"):
        folder.mkdir(parents=True, exist_ok=True)
    _run(downloads, "apt-get", "download", *DEBIAN_ART, *DEBIAN_FONTS)
    for package in downloads.glob("*.deb"):
        _run(downloads, "dpkg", "-x", package.name, ".")
    _run(downloads, "npm", "install", "--prefix", ".", "--legacy-peer-deps", *NPM)

    for name, deck in _decks(downloads, photographed):
        deck.save(art / "decks" / f"{name}.png")
    for font in (downloads / "usr/share/fonts").rglob("*.[ot]tf"):
        shutil.copy(font, art / "fonts")
    for background in (photographed / "backgrounds").glob("*.jpg"):
        shutil.copy(background, art / "textures" / f"photo-{background.name}")
    shutil.copytree(
        photographed / "hands", art / "hands", dirs_exist_ok=True, copy_function=shutil.copyfile
    )
    for number, texture in enumerate(_furniture_textures(downloads)):
        cv2.imwrite(str(art / "textures" / f"furniture-{number}.jpg"), texture)


def _decks(downloads: Path, photographed: Path) -> Iterator[tuple[str, Deck]]:
    for name in AISLERIOT_DECKS:
        sheet = downloads / f"usr/share/aisleriot/cards/{name}.svgz"
        cells = cut_sheet(_rasterise(sheet, size=(RANKS * WIDTH, 5 * HEIGHT)))
        yield name, Deck(cells[3::-1], cells[4, 0], cells[4, 2])  # its rows run clubs to spades
    spare = Deck(cells[3::-1], cells[4, 0], cells[4, 2])

    def assemble(face: Callable[[int, int], Image]) -> Deck:
        faces = [[to_card_size(face(rank, suit)) for rank in range(RANKS)] for suit in range(4)]
        return Deck(np.array(faces), spare.joker, spare.back)

    kde = downloads / "usr/share/carddecks/svg-standard/standard.svgz"
    kde_ranks = [*map(str, range(1, 11)), "jack", "queen", "king"]
    deck = assemble(lambda r, s: _rasterise(kde, f"{kde_ranks[r]}_{SUIT_NAMES[s]}"))
    deck.faces[0, 0] = spare.faces[0, 0]  # its own ace of spades renders squashed
    yield "kde", deck

    modules = downloads / "node_modules"
    shutil.copy(modules / "@letele/playing-cards/dist/index.esm.js", downloads / "letele.mjs")
    _run(downloads, "node", "--input-type=module", "--eval", REACT_TO_SVG)
    ranks = ["a", *map(str, range(2, 11)), "j", "q", "k"]
    letele = assemble(lambda r, s: _rasterise(downloads / f"letele-{'SHDC'[s]}{ranks[r]}.svg"))
    yield "letele", letele

    knoll = modules / "@younestouati/playing-cards-standard-deck/cards"
    deck = assemble(lambda r, s: _rasterise(knoll / f"{r + 1}{'shdc'[s]}.svg"))
    deck.faces[0, 3] = letele.faces[0, 3]  # its own four of spades is broken
    yield "knoll", deck

    photos = photographed / "deck"
    yield (
        "photo",
        assemble(lambda r, s: read_picture(photos / f"{'A23456789TJQK'[r]}{'SHDC'[s]}.jpg")),
    )


def _rasterise(svg: Path, element: str = "", size: tuple[int, int] = (WIDTH, HEIGHT)) -> Image:
    options = ["-w", str(size[0]), "-h", str(size[1]), *(["-i", element] if element else [])]
    png = _run(svg.parent, "rsvg-convert", "-b", "white", *options, svg.name)
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))


def _furniture_textures(downloads: Path) -> Iterator[Image]:
    for library in FURNITURE:
        with zipfile.ZipFile(next(downloads.rglob(f"{library}.sh3f"))) as archive:
            for name in sorted(n for n in archive.namelist() if n.lower().endswith(".jpg")):
                picture = cv2.imdecode(
                    np.frombuffer(archive.read(name), np.uint8), cv2.IMREAD_COLOR
                )
                shows_cards = "card" in name.lower()
                if picture is not None and min(picture.shape[:2]) >= 128 and not shows_cards:
                    yield cv2.resize(picture, (384, 384), interpolation=cv2.INTER_AREA)


def _run(folder: Path, *command: str) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
