"""Shapes sound: its loudness and its pace, and the referee's own signal for a foul."""

import io
from typing import TypeAlias
from wave import Wave_write

import numpy as np
from numpy.typing import NDArray

Samples: TypeAlias = NDArray[np.int16]
SAMPLE_RATE = 22050
FULL_SCALE = 32767
SPEECH_LEVEL, SHOUT_LEVEL = 0.13, 0.3
"""Root mean squares, as shares of full scale."""
AUDIBLE = 0.006
"""Of a clip's peak. An "f" is not much louder."""
GRAIN, SEARCH = 512, 128
"""In samples: the pieces that speech is cut into to change its pace, and how far each may shift."""


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * SAMPLE_RATE), np.int16)


def wav_of(samples: Samples) -> bytes:
    with Wave_write(file := io.BytesIO()) as writer:
        writer.setparams((1, samples.itemsize, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()


def trimmed(samples: Samples) -> Samples:
    """Leading silence would delay the call."""
    sizes = np.abs(samples.astype(int))
    audible = np.flatnonzero(sizes > AUDIBLE * sizes.max(initial=0))
    return samples[audible[0] : audible[-1] + 1] if len(audible) else samples[:0]


def levelled(samples: Samples, level: float) -> Samples:
    """At about this level, with any peak that would be clipped rounded off."""
    wave = samples / max(float(np.sqrt(np.mean(np.square(samples, dtype=float)))), 1)
    return np.asarray(np.tanh(wave * level) * FULL_SCALE, np.int16)


def paced(samples: Samples, speed: float) -> Samples:
    """Faster or slower at the same pitch, by overlapping pieces where their waves agree (WSOLA)."""
    if speed == 1:
        return samples
    hop, length = GRAIN // 2, round(len(samples) / speed)
    wave = np.pad(samples.astype(float), (SEARCH + hop, 4 * GRAIN))
    result, window, start = np.zeros(length + 2 * GRAIN), np.hanning(GRAIN), SEARCH - hop
    for at in range(0, length + hop, hop):
        earliest = round(at * speed)
        sequel = wave[max(start + hop, 0) :][:GRAIN]
        start = earliest + int(np.correlate(wave[earliest:][: GRAIN + 2 * SEARCH], sequel).argmax())
        result[at : at + GRAIN] += window * wave[start : start + GRAIN]
    return np.asarray(result[hop : hop + length].clip(-FULL_SCALE, FULL_SCALE), np.int16)


def foul_signal() -> Samples:
    """Two short falling notes. At the pitch of a voice, they would turn "Foul" into "Vowel"."""
    t = np.arange(round(0.055 * SAMPLE_RATE)) / SAMPLE_RATE
    fade = np.sqrt(np.hanning(len(t)))
    notes = [fade * np.sin(2 * np.pi * pitch * t) for pitch in (1980, 1320)]
    return np.asarray(np.concatenate(notes) * SPEECH_LEVEL * np.sqrt(2) * FULL_SCALE, np.int16)
