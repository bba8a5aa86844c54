"""A deck that no model can read: its faces are arbitrary blots, with letters of no meaning."""

import cv2
import numpy as np
import pytest

from benchmarks.running import json_lines
from cardref.referee.cards import DECK
from cardref.storage.film import Film
from cardref.vision.sighting import Frame
from training.art import patterns
from training.art.deck import HEIGHT, WIDTH
from training.scene.camera import Camera
from training.scene.canvas import Canvas, Pose, bare_table

CAMERA = Camera((1280, 720), 1.9, elevation=55)
IN_ORDER = [(78 * (n % 7 - 3), 110 * (n // 7) - 55) for n in range(13)]


def face(number):
    rng, art = np.random.default_rng(number), np.full((HEIGHT, WIDTH, 3), 250, np.uint8)
    ink = (30, 30, 200) if DECK[number].is_red else (30, 30, 30)
    for _ in range(7):
        cv2.circle(art, rng.integers((40, 50), (WIDTH - 30, HEIGHT - 40)), 13, ink, -1)
    cv2.putText(art, "BDVRWXYZMNHFE"[number % 13], (8, 34), cv2.FONT_HERSHEY_DUPLEX, 1, ink, 2)
    return art


def laid_out(numbers, angle=0):
    rng = np.random.default_rng(0)
    canvas = Canvas(CAMERA, bare_table(CAMERA, patterns.felt(rng), 700))
    for number, (x, y) in zip(numbers, IN_ORDER, strict=False):
        canvas.paint_card(face(number), Pose(x, y, angle=rng.normal(angle, 2)).corners((62, 88)))
    return canvas.picture


def suits():
    return [laid_out(range(first, first + 13)) for first in range(0, len(DECK), 13)]


@pytest.mark.parametrize("source", ["pictures", "camera"])
def test_a_deck_that_cannot_be_read_is_learned_and_kept(cardref, tmp_path, source):
    hand = [3, 11, 17, 25, 30, 38, 44, 49]
    cv2.imwrite(str(tmp_path / "hand.png"), laid_out(hand, angle=185))

    def named():
        (answer,) = json_lines(cardref("read", "hand.png", "--json").stdout)
        return {card["card"] for card in answer["cards"]}

    assert len(named() & {str(DECK[number]) for number in hand}) < 2
    if source == "pictures":
        lesson = [f"suit{number}.png" for number in range(4)]
        for name, picture in zip(lesson, suits(), strict=True):
            cv2.imwrite(str(tmp_path / name), picture)
    else:
        film, lesson = Film(tmp_path / "lesson.mkv"), ["--camera", "lesson.mkv"]
        shots = [shot for suit in suits() for shot in [laid_out([])] * 2 + [suit] * 5]
        for number, picture in enumerate(shots):
            film.add(Frame(number / 3, picture))
        film.close()
    assert cardref("learn-deck", *lesson, "--mute").returncode == 0
    assert named() == {str(DECK[number]) for number in hand}


def test_a_suit_with_a_card_missing_is_refused(cardref, tmp_path, home):
    cv2.imwrite(str(tmp_path / "short.png"), laid_out(range(12)))
    done = cardref("learn-deck", *["short.png"] * 4)
    assert (done.returncode, "short.png: shows 12 cards" in done.stderr) == (2, True)
    assert not (home / "decks").exists()
