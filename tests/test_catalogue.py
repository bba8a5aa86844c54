"""Every sentence is in the catalogue, and the code asks for each by its right key and fields."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import cardref
from cardref.catalogue import CATALOGUE, section

PACKAGES = [Path(cardref.__file__).parent, *Path(cardref.__file__).parent.glob("*/")]
FILES = {path.resolve() for package in PACKAGES for path in package.rglob("*.*")}
FILES.add(Path(__file__).parent.parent / "desktop" / "cardref.spec")
NODES = [
    (path.name, node)
    for path in sorted(FILES)
    if path.suffix in {".py", ".spec"}
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
PAGES = {
    f"{path.parent.name}/{path.name}": path.read_text("utf-8")
    for path in FILES
    if path.suffix in {".js", ".html"}
}
TEACHING = {"dealing.py", "hints.py", "teaching.py", "tutor.py"}
SENTENCE = re.compile(r"[A-Z][a-z']*( [\w',]+)+[.?!](?!\w)")


def fields_of(key):
    forms = [CATALOGUE[key]] if isinstance(CATALOGUE[key], str) else CATALOGUE[key]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def test_each_call_gives_the_fields_of_its_sentence():
    calls = [
        (node.args[0].value, {keyword.arg for keyword in node.keywords})
        for _, node in NODES
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "tr" and is_text(node.args[0])
    ]
    assert len(calls) > 300
    assert [key for key, given in calls if None not in given and fields_of(key) - given] == []


def test_the_pages_ask_only_for_sentences_that_exist():
    keys = {
        key for text in PAGES.values() for key in re.findall(r"""\btr\(["']([\w.-]+\w)["']""", text)
    }
    assert len(keys) > 100
    assert keys - CATALOGUE.keys() == set()


def test_no_sentence_is_unused():
    """A key may be put together, as in `foul.rule.{rule}`, or be the stem of a few."""
    written = {node.value for _, node in NODES if is_text(node)}
    written |= {
        "".join(part.value if is_text(part) else "{}" for part in node.values)
        for _, node in NODES
        if isinstance(node, ast.JoinedStr)
    }
    for text in PAGES.values():
        written |= set(
            re.findall(r"""["'`]([\w.{}-]+)""", re.sub(r"""\$\{.*?\}|["'] ~ \w+""", "{}", text))
        )
    keys = (each for each in written if re.fullmatch(r"[a-z_]+\.[\w.{}-]+", each))
    used = re.compile("|".join(re.escape(key).replace(r"\{\}", ".+") for key in keys))
    stems = {key: re.sub(r"(_in_round|_as|\.title|\.value)$", "", key) for key in CATALOGUE}
    unused = [key for key, stem in stems.items() if not any(map(used.fullmatch, (key, stem)))]
    assert not unused, " ".join(unused)


def test_no_sentence_is_left_in_the_python():
    """Docstrings, and errors that only a fault of cardref's own can raise, are for programmers."""
    docstrings = {node.value for _, node in NODES if isinstance(node, ast.Expr)}
    texts = [(name, node.value) for name, node in NODES if is_text(node) and node not in docstrings]
    assert [(name, text) for name, text in texts if SENTENCE.search(text)] == []


@pytest.mark.parametrize("name", sorted(PAGES))
def test_no_sentence_is_left_in_a_page(name):
    code = re.sub(r"(?s)/\*.*?\*/|\{#.*?#\}|<!--.*?-->|//[^\n]*", "", PAGES[name])
    assert not SENTENCE.search(code)


def test_each_hint_has_its_sentence_and_each_such_sentence_a_hint():
    """A topic is the end of a key, so the tests above cannot tell."""
    written = {node.value for name, node in NODES if is_text(node) and name in TEACHING}
    asked = {
        node.value
        for _, call in NODES
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "hint"
        for node in ast.walk(call.args[0])
        if is_text(node)
    }
    topics = {key.removeprefix("voice.hint.") for key in section("voice.hint")}
    assert asked - topics == set()
    assert topics - written == {f"spit.deal_{number}" for number in range(1, 5)}
