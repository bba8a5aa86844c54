"""Other systems' libraries, behaving as their source does, under the real command line."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent


def command_among(stand_ins):
    """Each stand-in is a call of a function in this package, such as `cameras.directshow()`."""
    if not stand_ins:
        return [sys.executable, "-m", "cardref"]
    program = [
        f"import runpy, sys; sys.path.append({str(ROOT)!r})",
        "from tests.stand_ins import cameras, computer",
        *stand_ins,
        "runpy.run_module('cardref', run_name='__main__')",
    ]
    return [sys.executable, "-c", "\n".join(program)]
