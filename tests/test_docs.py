"""The manual names only what exists, and all of it."""

import re
from pathlib import Path

import pytest

from cardref import cli
from cardref.referee import HouseRules

ROOT = Path(__file__).parent.parent
FOLDERS = (".", "docs", "seeds", "models", "tests", "tests/fixtures")
PAGES = sorted(page for at in FOLDERS for page in (ROOT / at).glob("*.md"))


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            assert re.search(f"(?im)^#+ {heading.replace('-', '.')}$", text(target)), heading


def test_the_readme_lists_every_page():
    pages = [f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")]
    assert [page for page in pages if f"]({page})" not in text("README.md")] == []


def test_each_test_in_the_table_of_rules_exists():
    rows = re.findall(r"`(\S+\.py)::(\w+)`", text("tests/README.md"))
    assert rows
    assert [name for file, name in rows if f"def {name}(" not in text(f"tests/{file}")] == []


def test_the_map_of_the_tests_has_every_folder():
    folders = {file.parent.name for file in (ROOT / "tests").glob("*/*.py")} | {"fixtures"}
    assert set(re.findall(r"`(\w+)/`", text("tests/README.md"))) == folders


def test_every_setting_and_command_is_described():
    assert all(f"| `{each.name}` |" in text("docs/rules.md") for each in HouseRules().settings())
    assert all(f"`{name}" in text("docs/commands.md") for name in cli.COMMANDS)
