import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import needs_chromium, opened
from tests.support.fixtures import FIXTURES, FOUL_VIDEO
from tests.support.records import SPIT, lines

MARKUP = "</script><img src=x>"
pytestmark = needs_chromium


@pytest.mark.parametrize(
    ("video", "foul", "chart"),
    [
        (FOUL_VIDEO, "two on a four", "Cards left in each layout"),
        (FIXTURES / "spite.mp4", "a pay-off card goes only to the centre", "The pay-off race"),
    ],
    ids=["spit", "spite-and-malice"],
)
def test_a_report_works_offline_on_a_desk_and_a_phone(cardref, tmp_path, video, foul, chart):
    cardref("replay", video, "--report", "r.html", "--players", f"Ann,{MARKUP}")
    address, colours = (tmp_path / "r.html").as_uri(), set()
    for width, scheme in ((1280, "light"), (390, "dark")):
        with opened(address, width, color_scheme=scheme) as page:
            for part in ("h1", ".graph", ".highlights"):
                box = page.locator(part).bounding_box()
                assert box["y"] + box["height"] < 2 * page.viewport_size["height"]
            page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
            proof = page.locator(".entry", has_text=foul)
            expect(proof).to_contain_text(
                re.compile(r"about 9\d% of the time\. The best innocent explanation is")
            )
            assert (
                proof.locator("img").evaluate_all("all => all.map(i => i.naturalWidth > 300)")
                == [True] * 2
            )
            expect(page.locator("figure", has_text=chart)).to_be_visible()
            expect(page.locator(".figures table").first).to_contain_text(MARKUP)

            table = page.locator(".board > .table")
            at_the_deal = table.inner_text()
            page.locator(".log button").nth(4).click()
            assert table.inner_text() != at_the_deal

            colours.add(page.evaluate("getComputedStyle(document.body).color"))
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert (page.errors, page.requested) == ([], [address])
    assert len(colours) == 2


def test_a_typed_record_shows_its_races_doubts_and_diagrams(cardref, tmp_path):
    play = """20 Ann plays 6S to centre1; 20.4 Bob plays 6D to centre1;
        21 Bob moves 6D from centre1 to row1; 23 Ann plays KD to centre1 (unsure);
        24 Ann moves KD from centre1 to row3; 26 Bob plays 2H to centre2"""
    (tmp_path / "typed.txt").write_text(SPIT.format("") + lines(play))
    assert cardref("report", "typed.txt").returncode == 0
    with opened((tmp_path / "typed.html").as_uri()) as page:
        foul, race = page.locator(".entry").all()
        doubt = page.locator(".doubts")
        expect(foul.locator(".marked")).to_have_text(["2♥", "2♥"])
        expect(race).to_contain_text("Ann was first, about 0.4 s ahead of Bob.")
        expect(doubt).to_contain_text("It went back to its player")
        assert page.errors == []
