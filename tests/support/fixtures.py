"""Our own renders. training/fixtures.py makes them."""

from pathlib import Path

from benchmarks.running import json_lines

FIXTURES = Path(__file__).parent.parent / "fixtures"
FOUL_VIDEO = FIXTURES / "foul.mp4"
DEAL = FIXTURES / "deal.jpg"
DEAL_CARDS = ["JD", "AS", "4H", "8C", "7D", "2D", "4C", "2C", "AH", "TH"]


def truth_of(name):
    return json_lines((FIXTURES / f"{name}.truth.jsonl").read_text())
