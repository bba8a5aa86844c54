"""The delay from a decision to the output device: `python -m benchmarks.voice_latency`.

It uses miniaudio's null device, which keeps real time and has no hardware delay.
"""

import statistics
import tempfile
import time
from collections.abc import Generator
from pathlib import Path
from queue import Queue

import miniaudio

from cardref.referee.events import Spit
from cardref.voice.script import Script
from cardref.voice.speaker import Speaker
from cardref.voice.voice import Voice

CALLS = 30


class TimedSpeaker(Speaker):
    def __init__(self) -> None:
        self.sound_began: Queue[float] = Queue()
        super().__init__([miniaudio.Backend.NULL])

    def _feed(self) -> Generator[bytes, int, None]:
        feed = super()._feed()
        buffer = next(feed)
        while True:
            previous, buffer = buffer, feed.send((yield buffer))
            if any(buffer) and not any(previous):
                self.sound_began.put(time.perf_counter())


def main() -> None:
    speaker = TimedSpeaker()
    delays, blocked = [], []
    with tempfile.TemporaryDirectory() as cache:
        voice = Voice((), speaker, Path(cache), print)
        voice.rendering.join()
        for number in range(CALLS):
            time.sleep(0.1 + number / 1000)  # so that calls fall all over the device's period
            speaker.sound_began = Queue()
            decided = time.perf_counter()
            voice.say([Spit(0)], Script())
            blocked.append(1000 * (time.perf_counter() - decided))
            delays.append(1000 * (speaker.sound_began.get() - decided))
            speaker.wait()
    speaker.close()
    print(f"first sound: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")
    print(f"frame held up: worst {max(blocked):.2f} ms")


if __name__ == "__main__":
    main()
