"""Players' names, in any script."""

from unicodedata import category, normalize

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
