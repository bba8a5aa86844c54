"""A camera referee for card games played with a real deck.

The command line is the public interface. Every module is private to it.
"""

import os

# OpenCV and FFmpeg would print their own lines about a bad file, beside our one.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
