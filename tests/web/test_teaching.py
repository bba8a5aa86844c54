"""Teaching, languages and recorded names, on the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from cardref.catalogue import language
from cardref.storage.recorded_names import recorded_name
from cardref.storage.settings import VoiceSettings, load_settings
from cardref.voice.diction import Diction
from cardref.voice.sound import SAMPLE_RATE, silence, wav_of
from cardref.web.server import serving
from tests.support import browser
from tests.support.browser import HERE, accessibility_faults, client_of, control, needs_chromium
from tests.support.scenes import BACK
from tests.support.table import Table
from tests.support.watching import eventually, go_live


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def broken_words(page):
    """Those of a button or a link that run over two lines."""
    return page.evaluate("""() => [...document.querySelectorAll("button, a")].flatMap((control) => {
        const texts = document.createTreeWalker(control, NodeFilter.SHOW_TEXT), broken = [];
        while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
        return broken;
    })""")


@needs_chromium
@pytest.mark.parametrize("code", ["es", "de", "fr"])
def test_each_screen_fits_a_phone_in_each_language(app, code):
    with serving(app) as address, browser.opened(address, 360, locale=code) as page:
        page.locator("#watch").click()
        expect(page.locator("#hold")).to_be_visible()
        assert broken_words(page) == []
        page.keyboard.press("Escape")
        page.locator("#overrule").click()
        expect(page.locator("#strikes")).to_have_class("struck")
        for screen in ("play", "history", "decks", "setup", "camera"):
            page.goto(f"{address}#{screen}")
            expect(page.locator(f"#{screen}-screen")).to_be_visible()
            page.wait_for_timeout(500)
            assert (overflows(page), broken_words(page)) == (False, [])


def test_teach_us_shows_each_step_and_what_is_wrong_with_it(opened, record):
    table = Table("", "")
    app = go_live(table, record, ("Ann", "Bob"))
    table.wait(1)
    with serving(app) as address, opened(address, 390) as page:
        page.locator("#teach-in-play").click()
        page.get_by_role("button", name="Spit", exact=True).click()
        expect(page.locator("#step")).to_have_text("Spit: step 1 of 5")
        expect(page.locator("#step-picture .face")).to_have_count(2)
        table.wait(20)
        for place in ("b1", "b2", "b3", "t0", "t1", "t2", "t3"):
            table.put(place, BACK)
        table.put("b0", "5H")
        table.put("t4", "9S")
        table.wait(8)
        expect(page.locator("#step-fault")).to_contain_text("Ann: your row is too short.")
        assert (accessibility_faults(page), overflows(page)) == ([], False)
        page.keyboard.press("n")
        expect(page.locator("#step")).to_have_text("Spit: step 2 of 5")
        expect(page.locator("#step-picture .face")).to_have_count(4)
        page.locator("#stop-tutorial").click()
        expect(page.locator("#board")).to_be_visible()
        assert page.errors == []


def test_a_tutorial_of_a_game_with_hands_blurs_them_whatever_game_was_chosen(app):
    client = client_of(app)
    control(client, "/setup", game="spit")
    state = control(client, "/tutorial", game="speed") and client.get("/state").json
    assert state["camera"]["hides_hands"]
    assert state["tutorial"]["step"]["number"] == 1


def test_a_learner_is_remembered_and_outlasts_a_change_of_rules(app, table):
    client = client_of(app)
    control(client, "/setup", learner="Ann", is_learning=True)
    players = control(client, "/setup", preset="gentle").json["players"]
    assert [each["is_learning"] for each in players] == [True, False]
    assert load_settings().learners == ("Ann",)
    table.wait(1)
    assert app.game.sheet.learners == {"bottom"}


@needs_chromium
def test_the_language_follows_the_browser_until_one_is_chosen(app):
    with serving(app) as address, browser.opened(address, 360, locale="de-CH") as page:
        expect(page.locator("#calls")).to_contain_text("Bob: Zehn auf eine Fünf")
        page.goto(f"{address}#setup")
        page.locator("#language").select_option("fr")
        expect(page.locator("html")).to_have_attribute("lang", "fr")
        page.reload()
        assert (language().code, load_settings().language) == ("fr", "fr")
        page.locator("#language").select_option("")
        expect(page.locator("html")).to_have_attribute("lang", "de")
        assert page.errors == []


@needs_chromium
def test_a_name_is_recorded_through_the_microphone_and_deleted(app, tmp_path):
    said = Diction(VoiceSettings()).sound(("queen",))
    (sound := tmp_path / "name.wav").write_bytes(
        wav_of(np.concatenate([silence(1), said, silence(9)]))
    )
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags.append(f"--use-file-for-fake-audio-capture={sound}")
    with serving(app) as address, browser.opened(f"{address}#setup", flags=flags) as page:
        page.get_by_label("Record the name: Ann").click()
        expect(page.locator("#recording")).to_have_text("The calls now use this recording for Ann.")
        assert len(recorded_name("Ann")) == pytest.approx(len(said), abs=0.25 * SAMPLE_RATE)
        page.get_by_label("Delete the recording: Ann").click()
        assert eventually(lambda: recorded_name("Ann") is None, 10)


@pytest.mark.parametrize(
    ("body", "cause"), [(b"", "no name"), (b"\1" * 1001, "no name"), (b"\1" * 500_000, "longer")],
    ids=["empty", "odd", "long"],
)  # fmt: skip
def test_a_recording_that_is_none_is_refused(app, body, cause):
    headers = {"Origin": f"http://{HERE}"}
    reply = client_of(app).post("/names?name=Ann", data=body, headers=headers)
    assert (reply.status_code, recorded_name("Ann")) == (400, None)
    assert cause in reply.json["error"]
