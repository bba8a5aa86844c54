"""A real output device with no hardware behind it, and a tap on its callback."""

import miniaudio
import numpy as np

from cardref.voice.speaker import Speaker


class TappedSpeaker(Speaker):
    def __init__(self):
        self.buffers = []
        super().__init__([miniaudio.Backend.NULL])

    def _feed(self):
        feed = super()._feed()
        buffer = next(feed)
        while True:
            buffer = feed.send((yield buffer))
            self.buffers.append(buffer)

    def has_played(self, *clips):
        return np.concatenate(clips).tobytes() in b"".join(self.buffers)
