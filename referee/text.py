"""Text as people save and type it: files, names in any script, and mistyped words."""

from codecs import register_error
from collections.abc import Iterable
from difflib import get_close_matches
from io import BytesIO, TextIOWrapper
from json import detect_encoding
from typing import Any
from unicodedata import category, normalize

from cardref.catalogue import listed, tr

_AS_WINDOWS = "cardref-windows-1252"
"""What a file is taken for, from its first byte that is no Unicode."""


def _as_windows(error: Any) -> tuple[str, int]:
    encoding = "cp1252" if error.encoding == "utf-8" else error.encoding
    return error.object[error.start :].decode(encoding, "replace"), len(error.object)


register_error(_AS_WINDOWS, _as_windows)


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends, and without a crash's zeros."""
    return TextIOWrapper(BytesIO(data), detect_encoding(data), _AS_WINDOWS).read().rstrip("\0\x1a")


_UNSHOWABLE = frozenset({"Cc", "Cs", "Zl", "Zp"})
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def composed(name: str) -> str:
    """In the one form of Unicode that cardref keeps: a Mac may give ë as e and two dots."""
    return normalize("NFC", name)


def name_key(name: str) -> str:
    """What is the same in every spelling of one name."""
    return composed(" ".join(name.casefold().replace("\u200b", "").split()))


def is_showable(text: str) -> bool:
    """Whether it can neither break a line nor steer a terminal. Persian and emoji need joiners."""
    return text.isprintable() or not any(
        category(char) in _UNSHOWABLE or char in _REORDERING for char in text
    )


LONGEST_QUOTE = 40
NEAR, SHORTEST_PART = 0.7, 3
"""How alike two words must be for one to be a slip for the other, or how long a part of one."""


def quoted(text: object) -> str:
    text = str(text)
    return repr(text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}...")


def unknown(kind: str, word: object, known: Iterable[str], setting: str = "") -> str:
    """A message that suggests a known word that is near, or else lists them all."""
    choices, typed = list(known), str(word)[:LONGEST_QUOTE]
    nearest = get_close_matches(typed, choices, n=1, cutoff=NEAR)
    nearest += [each for each in choices if len(typed) >= SHORTEST_PART and each.startswith(typed)]
    hint = (
        tr("unknown.did_you_mean", word=nearest[0])
        if nearest
        else tr("unknown.choose", words=listed(choices))
    )
    return tr(f"unknown.{kind}", word=quoted(word), hint=hint, setting=setting)
