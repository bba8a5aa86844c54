"""The players' names, as they are typed."""

from collections.abc import Iterable
from unicodedata import category

from cardref.messages.errors import InputError
from cardref.referee.names import composed, is_showable, name_key

LONGEST_NAME, MOST_PLAYERS = 40, 6


def tidy_names(typed: Iterable[str], subject: str) -> tuple[str, ...]:
    """Without stray spaces. A name may be empty. `subject` is what an error blames."""
    names = tuple(composed(" ".join(name.split())) for name in typed)
    given = [name for name in names if name]
    if len(set(map(name_key, given))) < len(given):
        raise InputError(subject, "two players have one name")
    if not all(is_showable(name) and len(name) <= LONGEST_NAME for name in given):
        raise InputError(subject, f"a name is at most {LONGEST_NAME} printable characters")
    if not all(any(category(char) not in {"Cf", "Zs"} for char in name) for name in given):
        raise InputError(subject, "a name has nothing in it that shows")
    if any("," in name for name in given):
        raise InputError(subject, "a name has no comma")
    return names
