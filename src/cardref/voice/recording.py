"""Finds a name in what a microphone has heard."""

import numpy as np

from cardref.catalogue import tr
from cardref.errors import RefusalError
from cardref.voice.sound import FULL_SCALE, SAMPLE_RATE, SPEECH_LEVEL, Samples, levelled

LONGEST_RECORDING, LONGEST_NAME = 4, 2
"""In seconds: before it is trimmed, and after."""
WINDOW = SAMPLE_RATE // 50
"""In samples. The lengths below are in such windows."""
LONGEST_GAP, SHORTEST_NAME, MARGIN = 12, 6, 3
FAINTEST = 0.002 * FULL_SCALE
ABOVE_THE_ROOM, BELOW_THE_PEAK = 3, 0.04
"""Speech is so many times as loud as the room, and at least this share of its own peak."""


def name_in(heard: Samples) -> Samples:
    """Levelled, and without the silence, the room and the button's click around it.

    Raises RefusalError if there is no name, or one that is too long.
    """
    wave = heard[: len(heard) // WINDOW * WINDOW].astype(float)
    if not len(wave):
        raise RefusalError(tr("page.record.silent"))
    wave -= wave.mean()
    levels = np.sqrt(np.square(wave).reshape(-1, WINDOW).mean(axis=1))
    # A microphone that is starting up gives zeros, which are not the room.
    room = np.percentile(levels[levels > 1], 10) if (levels > 1).sum() > len(levels) / 2 else 0
    loud = np.flatnonzero(levels > max(ABOVE_THE_ROOM * room, BELOW_THE_PEAK * levels.max()))
    sounds = np.split(loud, np.flatnonzero(np.diff(loud) > LONGEST_GAP) + 1)
    name = max(sounds, key=lambda windows: levels[windows].sum())
    if len(name) < SHORTEST_NAME or levels[name].max() < FAINTEST:
        raise RefusalError(tr("page.record.silent"))
    if (name[-1] - name[0]) * WINDOW > LONGEST_NAME * SAMPLE_RATE:
        raise RefusalError(tr("page.record.too_long", most=LONGEST_NAME))
    said = wave[max(name[0] - MARGIN, 0) * WINDOW : (name[-1] + 1 + MARGIN) * WINDOW]
    from_an_end = np.minimum(np.arange(len(said)), np.arange(len(said))[::-1])
    faded = said * np.minimum(from_an_end / WINDOW, 1)
    return levelled(faded.clip(-FULL_SCALE, FULL_SCALE).astype(np.int16), SPEECH_LEVEL)
