import pytest

from cardref.referee import parse_record
from cardref.report.page import report_html
from tests.support.records import SPIT

CAMERA = "seen by: camera"


@pytest.mark.parametrize(
    ("head", "notes", "sentence"),
    [
        (
            CAMERA,
            "(odds=0.999 probability=0.9972 or=misread)",
            "puts this foul at 99.72%. The best innocent explanation is that a card was misread.",
        ),
        (CAMERA, "(probability=1)", "puts this foul at 99.99%.</p>"),
        (CAMERA, "(odds=0.9995)", "The referee was 99.9% sure of the card."),
        (CAMERA, "", "well enough to be sure."),
        ("", "", "This is as the record was written."),
    ],
)
def test_a_foul_says_how_far_it_can_be_trusted(head, notes, sentence):
    record = parse_record(f"{SPIT.format(head)}Bob plays TC to centre1 {notes}\n")
    assert sentence in report_html([record], "game", None, []).decode()
