"""Videos as they really come: trimmed, split, frozen, slowed down, or with a clock gone wrong."""

import json
from fractions import Fraction

import av
import cv2
import numpy as np
import PIL.Image
import pytest

from cardref.sources.timing import Clock
from cardref.sources.video import VideoFile
from cardref.vision.eye import Eye
from cardref.vision.sighting import Frame
from tests.support.fixtures import DEAL, DEAL_CARDS, FIXTURES, FOUL_VIDEO

RATE = 15
CALLS = ["2C", "4H", "JD", "TH", "wrong_rank"]
FLIPPED = 4.93
"""The time in the fixture at which both cards have been flipped, and there are plays to make."""


def pictures():
    with av.open(FOUL_VIDEO) as file:
        return [frame.to_ndarray(format="bgr24") for frame in file.decode(video=0)]


def film(path, shown, rate=RATE, first=0, **options):
    as_a_recorder = {"live": "1"} if path.suffix == ".mkv" else {}  # which states no length
    with av.open(path, "w", container_options=as_a_recorder) as file:
        track = file.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "20"} | options)
        track.height, track.width = shown[0].shape[:2]
        for number, picture in enumerate(shown, first):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            file.mux(track.encode(frame))
        file.mux(track.encode())
    return path


def grainy(shown):
    noise = np.random.default_rng(0).integers(0, 9, (7, *shown[0].shape[:2], 1), np.uint8)
    return [cv2.add(each, noise[number % 7].repeat(3, 2)) for number, each in enumerate(shown)]


def with_a_wait(seconds):
    """The fixture, in which the players take so long over their first play."""
    shown, still = pictures(), round(FLIPPED * RATE) + 1
    return shown[:still], [shown[still]] * round(seconds * RATE), shown[still:]


def calls(done):
    """Sorted, since two of the cards land within a frame of each other."""
    events = map(json.loads, done.stdout.splitlines())
    return sorted(e.get("rule") or e["card"] for e in events if e["type"] in {"play", "foul"})


def test_a_file_that_was_trimmed_without_encoding_is_not_damaged(cardref, tmp_path):
    """Its first frames are still in it, and an edit list hides them."""
    with av.open(FOUL_VIDEO) as source, av.open(tmp_path / "trimmed.mp4", "w") as target:
        track = target.add_stream_from_template(source.streams.video[0])
        for packet in (each for each in source.demux(video=0) if each.size):
            hidden = int(2 / packet.time_base)
            packet.stream, packet.pts, packet.dts = track, packet.pts - hidden, packet.dts - hidden
            target.mux(packet)
    done = cardref("replay", "trimmed.mp4", "--json")
    assert (calls(done), done.stderr) == (CALLS, "")


@pytest.mark.parametrize("suffix", [".mkv", ".ts"])
def test_a_clock_that_jumps_back_loses_no_frame(cardref, tmp_path, suffix):
    shown = pictures()
    parts = film(tmp_path / f"a{suffix}", shown[:75]), film(tmp_path / f"b{suffix}", shown[75:])
    joined = b"".join(part.read_bytes() for part in parts)
    (tmp_path / f"game{suffix}").write_bytes(joined)
    done = cardref("replay", f"game{suffix}", "--json", "--report", "game.html")
    assert (calls(done), "damaged" in done.stderr) == (CALLS, False)
    assert "image/jpeg" in (tmp_path / "game.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("suffix", "leap"), [(".ts", 10**6), (".mkv", 0), (".h264", 0), (".avi", 0)]
)
def test_parts_join_up_whatever_their_clocks_say(cardref, tmp_path, suffix, leap):
    shown, runs_on = pictures(), suffix != ".avi"
    second = film(tmp_path / f"b{suffix}", shown[75:], first=(75 + leap) * runs_on)
    first = film(tmp_path / f"a{suffix}", shown[:75], first=1500 * (suffix == ".mkv"))
    if leap:
        first.write_bytes(first.read_bytes() + second.read_bytes())
    done = cardref("replay", first, *[second] * (not leap), "--json")
    assert (calls(done), done.stderr) == (CALLS, "")
    assert json.loads(done.stdout.splitlines()[-1])["t"] == pytest.approx(7.5, abs=0.2)


def test_a_recording_in_several_files_is_one_game(cardref, tmp_path):
    shown = pictures()
    parts = [film(tmp_path / f"{n}.mp4", shown[n : n + 50]) for n in (0, 50, 100)]
    outputs = ("--save", "game.txt", "--report", "game.html", "--annotate", "all.mp4")
    done = cardref("replay", *parts, "--json", *outputs)
    assert calls(done) == CALLS
    assert json.loads(done.stdout.splitlines()[-1])["t"] == pytest.approx(7.5, abs=0.2)
    assert not (tmp_path / "game-2.txt").exists()
    assert "image/jpeg" in (tmp_path / "game.html").read_text("utf-8")
    with av.open(tmp_path / "all.mp4") as clip:
        assert clip.streams.video[0].frames == len(shown)
    cardref("report", "game.txt", *(f"--video={part}" for part in parts), "--out", "again.html")
    assert "image/jpeg" in (tmp_path / "again.html").read_text("utf-8")


def test_damage_in_the_middle_is_said_and_what_follows_is_read(cardref, tmp_path):
    data = bytearray(film(tmp_path / "a.mp4", pictures()).read_bytes())
    with av.open(tmp_path / "a.mp4") as file:
        packet = list(file.demux(video=0))[2 * RATE]
    data[packet.pos : packet.pos + packet.size] = b"\xff" * packet.size
    (tmp_path / "a.mp4").write_bytes(data)
    done = cardref("replay", "a.mp4", "--json")
    assert (calls(done), "a.mp4 is damaged: frames are lost from 0:01" in done.stderr) == (
        CALLS,
        True,
    )


def times_in(path):
    return [frame.t for frame in VideoFile(str(path)).frames(RATE)]


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_hole_in_a_file_costs_only_its_own_frames(tmp_path, suffix):
    shown = grainy(pictures())
    path = film(tmp_path / f"a{suffix}", shown, bf="3", g="15")
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : 2 * len(data) // 3] = bytes(2 * len(data) // 3 - len(data) // 3)
    path.write_bytes(data)
    assert times_in(path)[-1] == pytest.approx((len(shown) - 1) / RATE, abs=0.01)


@pytest.mark.parametrize(
    ("stamps", "last"),
    [
        ([0, 0.1, 3.0, 0.2, 3.1, 3.2], 3.2),
        ([0, 0.1, 3.0, 0.2, 0.3, 3.1, 0.4, 3.2, 3.3, 3.4], 3.4),
        ([0, 0.1, 3.0, 0.2, 0.3, 0.4], 3.3),
    ],
)
def test_stale_frames_do_not_reset_the_clock(stamps, last):
    clock = Clock(0.1, may_leap=False)
    assert [clock.tick(stamp) for stamp in stamps][-1] == pytest.approx(last)


@pytest.mark.parametrize("matrix", ["bt709", "bt2020nc", "bt2020c", "YCgCo", "ICtCp"])
def test_a_video_is_read_whatever_its_colour_matrix(tmp_path, matrix):
    shown = [np.full((32, 32, 3), 128, np.uint8)] * 3
    options = {"x264-params": f"colormatrix={matrix}"}
    assert len(times_in(film(tmp_path / "a.mp4", shown, **options))) == 3


def test_an_avi_whose_header_was_never_finished_is_read(cardref, tmp_path):
    data = bytearray(film(tmp_path / "a.avi", pictures()).read_bytes())
    length = data.index(b"strh") + 40
    data[length : length + 4] = (2**30).to_bytes(4, "little")
    (tmp_path / "a.avi").write_bytes(data)
    done = cardref("replay", "a.avi", "--json")
    assert (calls(done), done.stderr) == (CALLS, "")


def two_seconds_with_sound(path, layout):
    with av.open(path, "w") as file:
        track = file.add_stream("libx264", RATE, {"preset": "ultrafast"}, width=64, height=64)
        sound = file.add_stream("aac", 48_000, layout=layout)
        for number in range(2 * RATE):
            frame = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), "bgr24")
            frame.pts = number
            file.mux(track.encode(frame))
        samples = np.zeros((len(sound.layout.channels), 2 * 48_000), np.float32)
        heard = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        heard.sample_rate, heard.pts = 48_000, 0
        file.mux([*sound.encode(heard), *track.encode(), *sound.encode()])
    return path.read_bytes()


def test_sound_that_changes_its_form_is_annotated_to_the_end(cardref, tmp_path):
    parts = (two_seconds_with_sound(tmp_path / "a.ts", each) for each in ("mono", "stereo", "5.1"))
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    assert cardref("replay", "joined.ts", "--annotate", "a.mp4").returncode == 0
    with av.open(tmp_path / "a.mp4") as clip:
        heard = sum(each.samples / each.sample_rate for each in clip.decode(audio=0))
    assert heard == pytest.approx(6, abs=0.2)


def test_a_video_that_was_never_finished_is_not_overwritten(cardref, tmp_path):
    unfinished = film(tmp_path / "family.mp4", pictures()[:30]).read_bytes()[:-2000]
    (tmp_path / "family.mp4").write_bytes(unfinished)
    done = cardref("replay", FOUL_VIDEO, "--annotate", "family.mp4")
    assert (done.returncode, (tmp_path / "family.mp4").read_bytes()) == (2, unfinished)


def test_a_stretch_with_no_frame_is_named_as_the_cause(cardref):
    done = cardref("replay", FOUL_VIDEO, "--from", "1.01", "--to", "1.02", "--annotate", "a.mp4")
    assert (done.returncode, "that stretch has no frame" in done.stderr) == (2, True)


def test_a_video_of_any_shape_is_annotated(cardref, tmp_path):
    film(tmp_path / "thin.mp4", [np.zeros((2, 4000, 3), np.uint8)] * 3)
    assert cardref("replay", "thin.mp4", "--annotate", "a.mp4").returncode == 0


def test_a_real_wait_is_a_missed_play_and_a_frozen_picture_is_none(cardref, tmp_path):
    before, wait, after = with_a_wait(7)
    real = cardref("replay", film(tmp_path / "a.mp4", grainy(before + wait + after)), "--json")
    assert ("missed_play" in calls(real), real.stderr) == (True, "")
    frozen = grainy(before) + wait + grainy(after)
    done = cardref("replay", film(tmp_path / "b.mp4", frozen), "--json")
    assert "missed_play" not in calls(done)
    assert done.stderr.startswith(
        "The picture has frozen. I will carry on when it moves.\nI can see"
    )


def slowed_down(pictures, times):
    return [picture for picture in pictures for _ in range(times)]


@pytest.mark.xfail(reason="A still table looks the same at any pace.", strict=True)
@pytest.mark.parametrize("slowed", [4, 8])
def test_a_short_wait_that_begins_the_slow_motion_is_no_missed_play(cardref, tmp_path, slowed):
    before, wait, after = with_a_wait(1.5)
    video = film(tmp_path / "a.mp4", before + slowed_down(wait + after[:22], slowed) + after[22:])
    assert "missed_play" not in calls(cardref("replay", video, "--json"))


def test_a_picture_that_turns_over_in_mid_game_gives_the_same_calls(cardref, tmp_path):
    shown, turn = pictures(), round(FLIPPED * RATE)
    turned = [cv2.rotate(picture, cv2.ROTATE_180) for picture in shown[turn:]]
    done = cardref("replay", film(tmp_path / "a.mp4", shown[:turn] + turned), "--json")
    plain = cardref("replay", FOUL_VIDEO, "--json")
    assert (calls(done), seats(done)) == (CALLS, seats(plain))


def test_a_blurred_picture_is_named_as_the_cause_and_nobody_is_blamed(cardref, tmp_path):
    blurred = [cv2.GaussianBlur(picture, (0, 0), 4) for picture in pictures()]
    done = cardref("replay", film(tmp_path / "a.mp4", blurred), "--json", "--report", "a.html")
    assert ("is blurred" in done.stderr, "wrong_rank" in calls(done)) == (True, False)
    assert "is blurred" in (tmp_path / "a.html").read_text("utf-8")


def test_a_mirrored_picture_from_a_low_camera_is_noticed_at_once():
    first = next(iter(VideoFile(str(FIXTURES / "laptop.mp4")).frames(RATE)))
    small = cv2.resize(first.picture, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    mirrored = [Eye().see(Frame(0, each)).mirrored for each in (small, cv2.flip(small, 1))]
    assert mirrored == [False, True]


def seats(done):
    events = map(json.loads, done.stdout.splitlines())
    return sorted((event["card"], event["seat"]) for event in events if "card" in event)


@pytest.mark.parametrize("light", [0.3, 0])
def test_a_light_that_fades_is_not_slow_motion(cardref, tmp_path, light):
    before, wait, after = with_a_wait(7)
    shown, start = before + wait + after, len(before + wait) - RATE
    lights = np.interp(range(len(shown)), [start, start + 3 * RATE], [1, light])
    fading = [cv2.convertScaleAbs(each, alpha=lit) for each, lit in zip(shown, lights, strict=True)]
    done = cardref("replay", film(tmp_path / "a.mp4", grainy(fading)), "--json")
    assert ("missed_play" in calls(done), "slow motion" in done.stderr) == (True, False)


def test_hands_that_hover_are_not_slow_motion(cardref):
    done = cardref("demo", "--json")
    assert ("missed_play" in calls(done), "slow motion" in done.stderr) == (True, False)


@pytest.mark.parametrize(("rate", "is_named"), [(1, True), (5, False)])
def test_a_frame_rate_that_is_too_low_is_named_as_the_cause(cardref, tmp_path, rate, is_named):
    done = cardref("replay", film(tmp_path / "a.mp4", pictures()[:: RATE // rate], rate), "--json")
    assert ("frame rate" in done.stderr, "nobody played" in done.stderr) == (is_named, False)


@pytest.mark.parametrize("size", [(16_000, 16), (16, 16_000), (1, 1), (3_000, 1)])
def test_a_picture_of_any_shape_has_no_cards_and_the_next_is_read(cardref, tmp_path, size):
    PIL.Image.new("RGB", size, "white").save(tmp_path / "thin.png")
    done = cardref("read", "thin.png", DEAL, "--json", "--draw")
    thin, deal = (json.loads(line)["cards"] for line in done.stdout.splitlines())
    assert (done.returncode, thin, len(deal)) == (0, [], len(DEAL_CARDS))


@pytest.mark.parametrize("name", ["vast.jpg", "vast.png"])
def test_a_vast_photo_is_read_at_half_size_and_its_corners_are_the_files(cardref, tmp_path, name):
    (sideways := PIL.Image.Exif())[0x0112] = 6
    with PIL.Image.open(DEAL) as deal:
        vast = deal.resize((8 * deal.width, 8 * deal.height)).rotate(90, expand=True)
    vast.save(tmp_path / name, exif=sideways, compress_level=1)
    lines = cardref("read", DEAL, name, "--json").stdout.splitlines()
    small, large = (
        np.mean([card["corners"] for card in json.loads(line)["cards"]], axis=1) for line in lines
    )
    assert large / 8 == pytest.approx(small, abs=3)
