"""Cuts the catalogue's sentences into phrases, each of which has a clip of sound."""

import re
from itertools import chain, filterfalse
from string import Formatter
from typing import TypeAlias
from unicodedata import combining, normalize

from cardref.catalogue import capitalised, plural_forms, section, template
from cardref.referee.text import name_key

Phrases: TypeAlias = tuple[str, ...]
HUNDRED, THOUSAND = 100, 1000
_OPENING, _CLOSING = "¡¿", ",.:;!?"
_SPACES = " \u00a0\u202f"
_LEADING_MARK = re.compile(rf"[{_SPACES}]*[{_CLOSING}]")


def spoken(key: str, /, **fields: object) -> Phrases:
    """A sentence of the catalogue, cut where its clips are. A field may be such phrases too."""
    phrases: list[str] = []
    for words, name, *_ in Formatter().parse(template(key, fields.get("count"))):
        if phrases and (mark := _LEADING_MARK.match(words)):
            phrases[-1] += mark[0]
        phrases += _phrases_in(words)
        if name:
            value = fields[name]
            first, *rest = (value if isinstance(value, tuple) else [str(value)]) or [""]
            opening = words[len(words.rstrip(_OPENING)) :]
            phrases += [opening + first, *rest] if first else []
    return tuple(phrases)


def as_a_sentence(phrases: Phrases) -> Phrases:
    return (capitalised(phrases[0]), *phrases[1:])


def bare(phrase: str) -> str:
    """One clip serves a phrase, whatever marks are around it."""
    return phrase.strip(_OPENING + _CLOSING + _SPACES)


def unaccented(name: str) -> str:
    """One clip serves a name, however it is typed."""
    return "".join(filterfalse(combining, normalize("NFD", name_key(bare(name)))))


def fixed_phrases() -> list[str]:
    """Every phrase that a call can be made of, but for the players' names."""
    forms = (form for key in section("voice") for form in plural_forms(key).values())
    parts = (words for form in forms for words, *_ in Formatter().parse(form))
    openers = (capitalised(template(key)) for key in section("voice.rank"))
    numbers = map(str, chain(range(HUNDRED), range(HUNDRED, THOUSAND, HUNDRED)))
    found = chain(*map(_phrases_in, parts), openers, numbers)
    return list({bare(phrase): phrase for phrase in found}.values())


def in_clips(phrase: str) -> Phrases:
    """The phrase itself, unless it is a number that has no clip of its own."""
    digits = bare(phrase)
    if not (digits.isascii() and digits.isdecimal()):
        return (phrase,)
    thousands, rest = divmod(int(digits), THOUSAND)
    if thousands:
        parts = spoken("voice.thousands", count=thousands) + (str(rest),) * bool(rest)
        return tuple(chain(*map(in_clips, parts)))
    if rest < HUNDRED or not rest % HUNDRED:
        return (str(rest),)
    hundreds, rest = divmod(rest, HUNDRED)
    parts = spoken("voice.hundreds_and", count=hundreds, rest=rest)
    # Its count is of the hundreds, which have a clip each.
    return tuple(f"{e}00" if not n and e.isdecimal() else e for n, e in enumerate(parts))


def _phrases_in(words: str) -> list[str]:
    parts = words.lstrip(_CLOSING + _SPACES).rstrip(_OPENING).split("|")
    return [phrase for part in parts if bare(phrase := part.strip())]
