"""Lets a helper process give way to the game."""

import os
import sys


def give_way() -> None:
    if sys.platform != "win32":
        os.nice(10)
