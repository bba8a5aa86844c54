"""Help for a mistyped word."""

from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 40


def quoted(text: object) -> str:
    text = str(text)
    return repr(text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}...")


def unknown(kind: str, word: object, known: Iterable[str]) -> str:
    """A message that suggests the nearest known word, or else lists them all."""
    choices = list(known)
    nearest = get_close_matches(str(word)[:LONGEST_QUOTE], choices, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return f"unknown {kind} {quoted(word)}; {hint}"
