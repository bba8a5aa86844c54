"""A camera referee for card games played with a real deck.

The command line and `cardref.referee` are public. Every other module is private to them.
"""

import os

# OpenCV and FFmpeg would print their own lines about a bad file, beside our one.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# A phone's file has sound and motion tracks too, whose packets count against this limit.
os.environ.setdefault("OPENCV_FFMPEG_READ_ATTEMPTS", "65536")
