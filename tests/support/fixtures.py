"""Our own renders. tests/fixtures/README.md says how each was made."""

from pathlib import Path

from tests.support.truth import json_lines

FIXTURES = Path(__file__).parent.parent / "fixtures"
FOUL_VIDEO = FIXTURES / "foul.mp4"
DEAL = FIXTURES / "deal.jpg"
DEAL_CARDS = ["QC", "8S", "7H", "AD", "9S", "JD", "6D", "AH", "TS", "4S"]


def truth_of(name):
    return json_lines((FIXTURES / f"{name}.truth.jsonl").read_text())
