"""Spoils good input, in the ways that people, editors and crashes do, and in ways that none do."""

import json
from random import Random
from typing import Any

ODD_WORDS = (
    *("", " ", "\n", "\r", "\t", "\0", "#", '"', "\\", "(", ")", ":", ",", "=", "-", ".", "[", "{"),
    *("0", "-1", "1e999", "nan", "inf", "9" * 18, "9" * 5000, "²", "٣", "½", "99:99:99", "0.0.1"),
    *("\u200d", "\u202e", "\ud800", "\ufeff", "e\u0308", "İ", "🂡", "<b>", "{{7*7}}", "%s", "../"),
    *("[" * 3000, '"' + "\\u0000" * 3, '"\\ud800"', "someone", "nothing", "top-left", "row99"),
    *("??", "X", "aside", "stock", "hand", "centre0", "(unsure)", "(overruled)", "(odds=7)"),
)
ODD_VALUES: tuple[Any, ...] = (
    *(None, True, False, 0, -1, 1, 7, 10**30, 0.5, float("nan"), float("inf"), 1e308),
    *([], {}, [None], [[], []], ["Ann", 7], {"": None}, *ODD_WORDS),
)


def spoilt_text(text: str, others: list[str], chance: Random) -> str:
    """With a few lines or words lost, doubled, swapped, or replaced by odd ones or `others`'."""
    lines = text.split("\n")
    for _ in range(chance.choice((1, 1, 2, 3, 8))):
        at, borrowed = (
            chance.randrange(len(lines)),
            chance.choice(chance.choice(others).split("\n")),
        )
        words = lines[at].split(" ")
        match chance.randrange(7):
            case 0:
                lines[at] = ""
            case 1:
                lines.insert(at, chance.choice(lines))
            case 2:
                lines.insert(at, borrowed)
            case 3:
                cut = chance.randint(0, len(lines[at]))
                lines[at] = lines[at][:cut] + chance.choice(ODD_WORDS) + lines[at][cut:]
            case kind:
                choices = ODD_WORDS if kind == 4 else borrowed.split(" ")
                words[chance.randrange(len(words))] = chance.choice(choices)
                lines[at] = " ".join(words)
    return "\n".join(lines)


def spoilt_bytes(data: bytes, chance: Random) -> bytes:
    spoilt = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(spoilt))
        spoilt[at : at + chance.choice((1, 1, 1, 4, 10**9))] = chance.randbytes(
            chance.choice((0, 1))
        )
    return bytes(spoilt)


def spoilt_json(value: Any, chance: Random) -> bytes:
    """Mostly still JSON, with one part of it of another kind."""
    if chance.random() < 0.2:
        return as_bytes(spoilt_text(json.dumps(value, indent=1), ["{"], chance))
    return json.dumps(_spoilt_value(value, chance)).encode()


def as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _spoilt_value(value: Any, chance: Random) -> Any:
    if isinstance(value, dict) and value and chance.random() < 0.95:
        key = chance.choice(list(value))
        return value | {key: _spoilt_value(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.7:
        return [_spoilt_value(value[0], chance), *value[1:]]
    return chance.choice(ODD_VALUES)
