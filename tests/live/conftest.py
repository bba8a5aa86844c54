import pytest


@pytest.fixture
def record(home):
    return home / "games" / "game.txt"
