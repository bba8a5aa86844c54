"""Renders the demo and the tests' videos again: `python -m training.fixtures`.

Needs ffmpeg, and the art from `python -m training.art`.
"""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.art.deck import Deck
from training.art.giant_index import print_giant_index_deck
from training.art.library import Library, load_deck
from training.art.patterns import card_back
from training.simulator.habits import COMMON
from training.simulator.production import Production

ROOT = Path(__file__).parent.parent
ART = ROOT / "work" / "art"
FIXTURES, DEMO = ROOT / "tests" / "fixtures", ROOT / "src" / "cardref" / "data" / "demo.mp4"
BASE = Production(deck="letele", height=540, fps=15, quality=27)  # these faces are CC0
SPIT = replace(BASE, only=("wrong_rank",), table="wood", view="raised")
# The joker is not CC0: the demo's seed leaves no joker about.
KITCHEN = replace(SPIT, habits=COMMON, view="overhead")
SPITE = replace(BASE, game="spite-and-malice", payoff=2)
PARTNERS = replace(SPITE, players=4, partners=True, height=720)
GAMES = {
    "foul": replace(SPIT, seed=83, fouls=0.3, table="felt", cut=8.6),
    "demo": replace(KITCHEN, seed=380, only=("wrong_rank", "missed_play"), fouls=0.12),
    "laptop": replace(SPIT, seed=21, fouls=0.15, view="laptop", height=720),
    "spite": replace(SPITE, seed=392, seconds=45, fouls=0.15, view="raised", table="wood"),
    "partners": replace(PARTNERS, seed=1002, seconds=150, fouls=0.1, table="felt"),
    "speed": replace(SPIT, game="speed", seed=7, fouls=0.12, view="overhead", table="felt"),
}
H264 = "-c:v libx264 -crf 26"
SHAKE = "rotate='0.012*sin(2.3*t)',crop=iw-40:ih-30:'20+14*sin(1.9*t)':'15+10*sin(2.7*t)'"
HDR = "zscale=tin=bt709:pin=bt709:min=bt709:t={}:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le"
UNEVEN = "select='lt(t,3)*not(mod(n,4))+gte(t,3)*gt(mod(n,7),0)'"
FORMS = {
    "hevc.mov": "-c:v libx265 -crf 26 -tag:v hvc1",
    "hdr-hlg.mov": f"-vf {HDR.format('arib-std-b67')} -c:v libx265 -crf 24 -tag:v hvc1",
    "hdr-pq.mp4": f"-vf {HDR.format('smpte2084')} -c:v libx265 -crf 22",
    "vp9.webm": "-c:v libvpx-vp9 -crf 38 -b:v 0 -cpu-used 4",
    "h264.mkv": "-c copy",
    "mpeg4.avi": "-c:v mpeg4 -q:v 5 -g 300",
    "portrait.mp4": f"-vf crop=800:ih,pad=iw:1420:0:440:0x284828 {H264}",
    "4k.mp4": "-vf scale=3840:2160 -c:v libx264 -crf 34 -preset veryfast",
    "60fps.mp4": f"-vf fps=60 {H264}",
    "uneven.mp4": f"-vf {UNEVEN} -fps_mode vfr {H264}",
    "hand-held.mp4": f"-vf {SHAKE} {H264}",
    "mirrored.mp4": f"-vf hflip {H264}",
    "sideways.mp4": f"-vf transpose=clock {H264}",
}


def ffmpeg(source: Path, options: str, target: Path) -> None:
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", "-i", source, *options.split(), target], check=True
    )


def print_decks() -> None:
    """Sheets from which the tests lay out their own tables."""
    plain = load_deck(ART / "decks" / f"{BASE.deck}.png")
    rng = np.random.default_rng(0)
    blank = np.full_like(plain.joker, 255)
    plain = Deck(plain.faces, blank, card_back(rng))  # its joker and its back are borrowed
    library = Library({"plain": plain}, [], [ART / "fonts" / "DejaVuSans-Bold.ttf"], [])
    plain.save(FIXTURES / "deck.jpg")
    print_giant_index_deck(rng, library).save(FIXTURES / "giant-index-deck.jpg")


def main() -> None:
    print_decks()
    for name, production in GAMES.items():
        production.film(FIXTURES / f"{name}.mp4", ART)
        (FIXTURES / f"{name}.hands.jsonl").unlink()
    (FIXTURES / "demo.mp4").replace(DEMO)
    plain, forms = FIXTURES / "foul.mp4", FIXTURES / "forms"
    forms.mkdir(exist_ok=True)
    ffmpeg(plain, "-frames:v 1 -q:v 3", FIXTURES / "deal.jpg")
    for name, options in FORMS.items():
        ffmpeg(plain, options, forms / name)
    ffmpeg(forms / "sideways.mp4", "-c copy -metadata:s:v rotate=90", forms / "rotation-tag.mp4")
    (forms / "sideways.mp4").unlink()


if __name__ == "__main__":
    main()
