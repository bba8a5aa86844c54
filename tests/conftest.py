import subprocess

import pytest
from hypothesis import settings

from cardref.catalogue import ENGLISH, use_language
from cardref.console import note_once, warnings
from tests.stand_ins import command_among

pytest.register_assert_rewrite("tests.support")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDREF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("BROWSER", "true")
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("LANGUAGE", "en")
    use_language(ENGLISH)
    warnings.clear()
    note_once.cache_clear()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def faults(caplog):
    """Following a game survives its own faults, so a test fails on any that it has not taken."""
    yield caplog
    assert [e.exc_text for e in caplog.get_records("call") if e.levelname == "ERROR"] == []


@pytest.fixture
def cardref(tmp_path):
    """Runs the command line in a folder of its own, `among` any stand-ins for a system."""

    def run(*arguments, among=(), **how):
        command = [*command_among(among), *map(str, arguments)]
        how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 240} | how
        return subprocess.run(command, cwd=tmp_path, encoding="utf-8", check=False, **how)

    return run
