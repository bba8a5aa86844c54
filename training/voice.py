"""Renders the voice that ships for computers with no speech engine: `python -m training.voice`.

Needs espeak-ng and ffmpeg.
"""

import subprocess

from cardref.voice.clips import BUNDLED, clip_name
from cardref.voice.script import fixed_phrases


def main() -> None:
    for old in BUNDLED.iterdir():
        old.unlink()
    for phrase in fixed_phrases():
        speak = ["espeak-ng", "-v", "en-gb", "-s", "165", "-z", "--stdout", phrase]
        sound = subprocess.run(speak, check=True, capture_output=True).stdout
        path = BUNDLED / f"{clip_name(phrase)}.mp3"
        encode = [
            "ffmpeg",
            "-v",
            "error",
            "-i",
            "-",
            "-ar",
            "16000",
            "-b:a",
            "32k",
            "-bitexact",
            str(path),
        ]
        subprocess.run(encode, input=sound, check=True)


if __name__ == "__main__":
    main()
