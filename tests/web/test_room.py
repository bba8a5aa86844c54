"""The review room, in real browsers."""

import os
from zipfile import is_zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from cardref.reports.lettering import lettered
from cardref.storage import kept_videos
from cardref.storage.problems import unpack
from cardref.web import server
from tests.support.browser import client_of, control
from tests.support.fixtures import FIXTURES, FOUL_VIDEO
from tests.support.records import CAMERA_SPIT, lines
from tests.support.watching import eventually, frames_of

COACHED = CAMERA_SPIT.replace("KC 2S", "KC 4S").replace("9S", "JS") + lines(
    """3.5 Ann plays 4S from row5 to centre1; 3.9 Bob plays 6D from row1 to centre1;
    5 Bob moves 6D from centre1 to row1; 7 Bob plays 2H from row4 to centre2 (unsure);
    9 Bob moves 2H from centre2 to row4; 11 Bob plays TC from row2 to centre2"""
)


def review(page):
    """The room's buttons show before the script that works them has come."""
    page.click("#games >> text=Review")
    page.wait_for_url("**/room?*")


def drop(page, video):
    page.click("nav >> text=History")
    page.set_input_files("#video-file", video)
    page.click("#videos a", timeout=120_000)
    expect(page.locator(".log [aria-current]")).to_be_visible()


def fetched(page, path, file, method="GET"):
    script = """async ([path, method]) =>
        [...new Uint8Array(await (await fetch(path, { method })).arrayBuffer())]"""
    file.write_bytes(bytes(page.evaluate(script, [path, method])))
    return file


def likeliest_heading(video, headings):
    """Of these, the one that is written along the top of a video's last frame."""
    *_, last = frames_of(video)
    shown = last.picture[: len(last.picture) // 14] > 200
    blank = np.zeros_like(last.picture)
    return min(
        headings,
        key=lambda words: ((lettered(blank, words, "")[: len(shown)] > 200) != shown).sum(),
    )


def test_a_dropped_game_is_corrected_and_that_holds_everywhere_after_a_restart(driven, tmp_path):
    with driven("open", "--players", "Ann,Bob") as page:
        drop(page, FIXTURES / "speed.mp4")
        winner, loser = ("Ann", "Bob") if "Ann wins" in page.inner_text("h1") else ("Bob", "Ann")
        fouls = page.locator(".log .foul").count()
        page.locator(".log .foul").first.click()
        page.click("#edits >> text=No foul")
        expect(page.locator(".log .foul")).to_have_count(fouls - 1)
        page.click("#change-names")
        page.locator("#names input").nth(["Ann", "Bob"].index(loser)).fill("Cleo")
        page.click("#naming >> text=Save")
        expect(page.locator(".log")).to_contain_text("Cleo plays")
        page.click("#change-result")
        page.click("#asking >> text=Cleo")
        expect(page.locator("h1")).to_have_text("Cleo wins the game.")

    with driven("open") as page:
        page.click("nav >> text=History")
        expect(page.locator("#standings tr").nth(1)).to_have_text("Cleo1")
        expect(page.locator("#standings tr").nth(2)).to_have_text(f"{winner}0")
        report = page.get_attribute("#games >> text=Report", "href")
        review(page)
        page.locator(".log button").nth(8).click()
        expect(page.locator("#film")).not_to_have_js_property("currentTime", 0)
        expect(page.locator("#film")).to_have_js_property("videoWidth", 800)
        page.keyboard.press("End")
        left = dict(each.split("\n") for each in page.locator(".board .who").all_inner_texts())
        shared = fetched(page, report.replace("report", "shared"), tmp_path / "shared.mp4", "POST")
        names = sorted(left, key=lambda name: ["Ann", "Bob"].index(name.replace("Cleo", loser)))
        heading = "Cards left: " + ", ".join(
            f"{name} {left[name].split()[0].lstrip('≈')}" for name in names
        )
        assert likeliest_heading(shared, [heading.replace("Cleo", loser), heading]) == heading
        page.goto(page.address + report)
        expect(page.locator("h1")).to_have_text("Cleo wins the game.")
        expect(page.locator(".log .foul")).to_have_count(fouls - 1)
        assert page.errors == []


def test_the_video_the_diagram_the_moves_and_the_graph_go_together(driven, tmp_path):
    with driven("open", "--players", "Ann,Bob") as page:
        drop(page, FOUL_VIDEO)
        film, cursor = page.locator("#film"), page.locator(".graph .cursor")
        for _ in range(4):
            page.keyboard.press("ArrowRight")
        expect(page.locator(".now")).to_have_text("Ann plays 4♥ on 5♣.")
        expect(page.locator(".board .marked")).to_have_text("4♥")
        expect(cursor).to_have_attribute("d", "M5 0V100")
        assert film.evaluate("film => film.currentTime") == pytest.approx(5.8, abs=0.2)

        page.click("#run")
        expect(page.locator(".now")).to_contain_text("Foul! Bob: two on a four.")
        expect(film).to_have_js_property("playbackRate", 0.3)
        page.click("#edits >> text=Pack a wrong call")
        # Playwright misses this download's event in Firefox.
        (packed,) = eventually(lambda: list(filter(is_zipfile, page.downloads.glob("*"))), 30)
        problem = unpack(packed, tmp_path)
        assert (list(problem.record.players.values()), problem.call_at) == (
            ["Ann", "Bob"],
            pytest.approx(7.4, abs=0.6),
        )

        page.click(".graph svg", position={"x": 2, "y": 40})
        expect(page.locator(".now")).to_have_text("The cards are dealt.")
        page.click("nav >> text=History")
        expect(page.locator("#kept")).to_contain_text("1 MB of at most 1000 MB")
        page.click("#clear-videos")
        page.click("#asking >> text=Clear the videos")
        expect(page.locator("#kept")).to_contain_text(": 0 MB")
        review(page)
        page.click("#run")
        expect(page.locator(".now")).to_contain_text("plays")
        expect(film).to_be_hidden()
        assert page.errors == []


@pytest.fixture
def saved(home):
    (home / "games").mkdir(parents=True, exist_ok=True)
    (path := home / "games" / "coached.txt").write_text(COACHED, "utf-8")
    return path


def test_doubts_come_first_a_senseless_edit_is_refused_and_any_other_is_undone(opened, app, saved):
    with server.serving(app) as address, opened(f"{address}room?game=coached") as page:
        page.click("#next-doubt")
        expect(page.locator(".now")).to_contain_text("It went back to its player")
        page.click("#edits >> text=Change card")
        page.click("#deck [data-card='7H']")
        expect(page.locator("#message")).to_contain_text("would be in two places")
        assert saved.read_text("utf-8") == COACHED

        page.click("#edits >> text=It was a foul")
        expect(page.locator(".log .foul")).to_contain_text("Bob: two on a jack")
        expect(page.locator("#offer")).to_be_empty()
        page.click("#edits >> text=Add a move")
        page.select_option("#adding [name=card]", "8D")
        page.click("#adding >> text=Save")
        expect(page.locator(".log")).to_contain_text("Ann plays 8♦")
        page.click("#changes li:last-child button")
        expect(page.locator("#changes li")).to_have_count(1)
        page.click("#edits >> text=Undo")
        expect(page.locator("#changes")).to_have_count(0)
        expect(page.locator("#offer")).to_contain_text("unsure of 1 move")


def test_a_graded_move_is_tried_again_on_the_diagram(opened, app, saved):
    with server.serving(app) as address, opened(f"{address}room?game=coached") as page:
        page.click("text=Try it")
        for place, answer in (
            ("row4", "no play here"),
            ("row5", "only makes 4♠ on 5♥"),
            ("row1", "Yes!"),
        ):
            page.click(f".board [data-place='bottom:{place}']")
            expect(page.locator(".now")).to_contain_text(answer)
        assert saved.read_text("utf-8") == COACHED


def edit(client, name, **request):
    page = client.get(f"/room?game={name}").text
    version = page.partition('"version": "')[2].partition('"')[0]
    return control(client, f"/games/{name}/edits", **{"version": version} | request)


def test_an_edit_of_a_game_that_has_changed_since_it_was_shown_is_refused(app, saved):
    reply = edit(client_of(app), "coached", version="older", result="top")
    assert ("changed elsewhere" in reply.json["error"], saved.read_text("utf-8")) == (True, COACHED)


def test_the_game_on_the_table_can_be_edited_once_it_is_over(app, record):
    client = client_of(app)
    assert "on the table" in edit(client, "game", names=["Cy", "Di"]).json["error"]
    control(client, result="top")
    assert edit(client, "game", names=["Cy", "Di"]).status_code == 200
    assert "top: Di" in record.read_text("utf-8")


def test_a_call_is_not_packed_while_its_video_would_show_hands_in_play(app):
    assert "on the table" in client_of(app).get("/games/game/problems/0").json["error"]


def test_a_live_games_replay_plays_in_its_room(app, table):
    table.wait(2)
    app.game.replays.close()
    client = client_of(app)
    assert '"clips": {"5": ' in client.get("/room?game=game").text
    assert client.get("/games/game/clips/5.mp4").data[4:8] == b"ftyp"


@pytest.mark.usefixtures("saved")
def test_with_no_video_a_wrong_call_is_packed_as_its_record(app):
    assert (
        client_of(app)
        .get("/games/coached/problems/5")
        .text.endswith("# The disputed call is at 0:03.5. \n")
    )


def test_a_games_own_video_is_prepared_for_its_room(driven, cardref):
    cardref("replay", FOUL_VIDEO, "--history")
    with driven("open") as page:
        page.click("nav >> text=History")
        review(page)
        expect(page.locator("#film")).to_be_hidden()
        page.click("#prepare-video")
        expect(page.locator("#film")).to_have_js_property("videoWidth", 800)


def test_the_oldest_videos_make_room(home, monkeypatch):
    monkeypatch.setattr(kept_videos, "MOST_BYTES", 25)
    games = [home / "games" / f"{name}.txt" for name in "abc"]
    for age, game in enumerate(games):
        kept = kept_videos.KeptVideo.for_game(game, 1.5).path
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(b"0123456789")
        os.utime(kept, (age, age))
    kept_videos.make_room()
    assert [bool(kept_videos.kept_video(game)) for game in games] == [False, True, True]
    assert kept_videos.bytes_kept() == 20
