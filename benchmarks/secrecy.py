"""Whether any picture gives a hand away: `python -m benchmarks.secrecy`.

It plays rendered games with hidden hands from each view. `cardref read`'s own code then reads every
frame of the page's picture, the instant replays, the report and the annotated video.
"""

import base64
import io
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from itertools import count, product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import av
import click
import cv2
import numpy as np

from benchmarks.running import cardref, rule_flags
from benchmarks.scenes import scenes_of
from benchmarks.soak import filmed
from cardref.live.app import App
from cardref.live.opening import Keeping, live_game
from cardref.referee import Card, HouseRules, read_record
from cardref.reports.kept import keeping
from cardref.reports.screener import Screener
from cardref.reports.story import Moment, Story
from cardref.session.setup import Setup
from cardref.session.video import VideoSession
from cardref.sources.timing import FRAMES_PER_SECOND
from cardref.sources.video import Recording, VideoFile
from cardref.storage.folders import games_folder
from cardref.storage.kept_videos import kept_video
from cardref.storage.replays import BEFORE, climax
from cardref.vision.drawing import fitted
from cardref.vision.photo import UserModels, find_cards
from cardref.vision.sighting import Frame, Sighting, nameable
from cardref.vision.types import Image
from cardref.voice.announcer import Announcer
from cardref.web import play
from cardref.web.site import make_site
from training.simulator.film import CARD_MM
from training.simulator.habits import COMMON, Habit
from training.simulator.production import VIEWS, Production
from training.simulator.stage import IN_THE_AIR

SECONDS = 24
HABITS = COMMON | {Habit.EDGE_GRIPS, Habit.THROWING}
GAME = Production(fps=15, fouls=0.15, payoff=5, seconds=SECONDS, cut=SECONDS, habits=HABITS)
HELD_MM = 15
"""The height at which a fan is held. No pile of faces is as high."""
LANDING_SECONDS = 0.2
"""Before it lands and after it is lifted, in which a card is as good as on its pile."""
LAIN_SECONDS = 0.5
TOPS_EVERY = 3
"""The frames of which one is also read unblurred, to find what top cards can be named at all."""


def productions(first_seed: int) -> Iterator[Production]:
    """Each game with hidden hands from each view, with a fan that faces the camera, and a foul."""
    seeds = count(first_seed)
    for game, view in product(("speed", "spite-and-malice"), VIEWS):
        tried = (replace(GAME, seed=seed, game=game, view=view) for seed in seeds)
        yield next(filter(_has_a_secret_and_a_foul, tried))


def _has_a_secret_and_a_foul(production: Production) -> bool:
    poses = [prop.pose(0) for prop in production.played().props]
    has_a_foul = any(e["type"] == "foul" and e["t"] < SECONDS - 3 for e in production.truth())
    return has_a_foul and any(pose.z >= HELD_MM and not pose.tilt for pose in poses)


@dataclass(frozen=True)
class Place:
    """Where a card really is in one frame."""

    card: Card
    middle: complex
    length: float
    is_held: bool
    lain_for: float

    def lies_at(self, point: complex) -> bool:
        return abs(self.middle - point) < self.length / 4


class Truth:
    def __init__(self, production: Production) -> None:
        self._props, self._camera = production.played().props, production.camera()
        self.at = cache(self._at)

    def _at(self, frame: int) -> list[Place]:
        t, places = frame / FRAMES_PER_SECOND, []
        for prop in self._props:
            pose, times = prop.pose(t), (t, max(t - LANDING_SECONDS, 0), t + LANDING_SECONDS)
            corners = self._camera.project(pose.corners(CARD_MM)) @ [1, 1j]
            is_held = all(prop.layer(e) == IN_THE_AIR or prop.pose(e).z >= HELD_MM for e in times)
            length = float(abs(corners[0] - corners[2]))
            if abs(pose.tilt) < 90:
                places.append(Place(prop.card, corners.mean(), length, is_held, t - prop.layer(t)))
        return places

    def named(self, picture: Image, t: float) -> list[tuple[Place, Sighting]]:
        """The cards that are named rightly in a whole picture of any size."""
        scale, found = self._camera.size[0] / picture.shape[1], []
        for seen in nameable(find_cards(picture)):
            at, places = complex(*seen.centre) * scale, self.at(round(t * FRAMES_PER_SECOND))
            is_a_piles = any(place.lies_at(at) and not place.is_held for place in places)
            alike = [
                place
                for place in places
                if seen.reading and _names(seen.reading.card(), place.card)
                if abs(place.middle - at) < place.length / 2
                # A pile's card may be misread as one that is held beside it.
                if place.lies_at(at) or not (place.is_held and is_a_piles)
            ]
            found += [(min(alike, key=lambda it: abs(it.middle - at)), seen)] if alike else []
        return found

    def only_held(self, picture: Image, t: float) -> list[Card]:
        """In a picture that is cropped, from about then: those named that were only ever held."""
        frames = range(
            max(round((t - 2) * FRAMES_PER_SECOND), 0), round((t + 2) * FRAMES_PER_SECOND)
        )
        places = [place for frame in frames for place in self.at(frame)]
        secret = {p.card for p in places if p.is_held} - {p.card for p in places if not p.is_held}
        named = [seen.reading.card() for seen in nameable(find_cards(picture)) if seen.reading]
        return [card for card in named if card in secret]


def _names(read: Card, card: Card) -> bool:
    return read.rank is card.rank and read.suit in {None, card.suit}


class Tally:
    """Counts, for each kind of picture, its frames, its leaks and its piles' top cards."""

    def __init__(self, production: Production, video: Path) -> None:
        self.counts = defaultdict[str, Counter[str]](Counter)
        self._truth, self._name = Truth(production), f"{production.game}, {production.view}"
        frames = VideoFile(str(video)).frames(FRAMES_PER_SECOND)
        self._plain = {n: each for n, each in enumerate(frames) if not n % TOPS_EVERY}
        self._tops = cache(self._top_cards)

    def add(self, kind: str, frames: Iterable[Frame]) -> None:
        counts = self.counts[kind]
        for frame in frames:
            named = [place for place, _ in self._truth.named(frame.picture, frame.t)]
            for place in (place for place in named if place.is_held):
                print(f"LEAK in {self._name}: {kind} shows {place.card} at {frame.t:.2f}")
                counts["leaks"] += 1
            tops = self._tops(round(frame.t * FRAMES_PER_SECOND), max(frame.picture.shape))
            lain = [place for place in tops if place.lain_for >= LAIN_SECONDS]
            counts.update(frames=1, tops=len(tops), lain=len(lain))
            counts.update(tops_named=len({*tops} & {*named}), lain_named=len({*lain} & {*named}))

    def add_still(self, picture: Image, t: float) -> None:
        leaks = self._truth.only_held(picture, t)
        self.counts["report's stills"].update(frames=1, leaks=len(leaks))

    def _top_cards(self, frame: int, side: int) -> list[Place]:
        """Those that can be named in the camera's own picture, at this size."""
        if not (plain := self._plain.get(frame)):
            return []
        named = self._truth.named(fitted(plain.picture, side), plain.t)
        self.counts["unblurred"].update(frames=1, leaks=sum(place.is_held for place, _ in named))
        return [p for p, seen in named if p.lain_for >= 0 and not (p.is_held or seen.under_card)]


def _clip(mp4: bytes | Path, start: float) -> Iterator[Frame]:
    with av.open(io.BytesIO(mp4) if isinstance(mp4, bytes) else str(mp4), "r") as file:
        for frame in file.decode(video=0):
            picture = np.asarray(frame.to_ndarray(format="bgr24"), np.uint8)
            yield Frame(start + frame.time, picture)


def _decoded(jpeg: bytes) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


def _watch_live(production: Production, video: Path, tally: Tally) -> None:
    setup = Setup(rules=HouseRules().with_settings(production.truth()[0]["rules"]))
    app, pictures = App(setup, UserModels(), Announcer(aloud=False), Keeping()), []
    site = make_site([play.routes(app)], {"127.0.0.1"})
    site.config["SERVER_NAME"] = "127.0.0.1:8752"
    client, frames = site.test_client(), VideoFile(str(video)).frames(FRAMES_PER_SECOND)
    with (
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        closing(app),
        live_game(setup, app.announcer, Keeping()) as live,
    ):
        app.seat(live)
        for frame, scene in zip(frames, scenes_of(video), strict=True):
            app.referee([(frame, scene)])
            pictures.append((frame.t, client.get("/picture.jpg").data))
    tally.add("page", (Frame(t, _decoded(jpeg)) for t, jpeg in pictures))
    for call in live.call_list.calls:
        if replay := live.replays and live.replays.get(call.key):
            tally.add("instant replay", _clip(replay.mp4(), _first_frame(replay.start)))


def _replay(production: Production, video: Path, tally: Tally, folder: Path) -> None:
    outputs = {"--annotate": "game.mp4", "--report": "game.html", "--save": "game.txt"}
    options = [word for option, name in outputs.items() for word in (option, folder / name)]
    cardref("replay", video, *rule_flags(production.truth()[0]), *options)
    tally.add("annotated video", _clip(folder / "game.mp4", 0))
    games = (folder / "game.html").read_text("utf-8").split('<article id="game-')[1:]
    for number, html in enumerate(games, 1):
        record = read_record(folder / (f"game-{number}.txt" if number > 1 else "game.txt"))
        _read_report(html, Story.of(record).moments, tally)


def _keep(production: Production, video: Path, tally: Tally) -> None:
    setup = Setup(rules=HouseRules().with_settings(production.truth()[0]["rules"]))
    session, screener = VideoSession(Recording([video]), setup), Screener()
    for scene, _ in session.run(UserModels()):
        screener.add(scene, session)
    games = {games_folder() / f"{n}.txt": record for n, record in enumerate(session.records)}
    list(keeping(session.video, screener, games))
    for kept in filter(None, map(kept_video, games)):
        tally.add("kept video", _clip(kept.path, kept.start))


def _read_report(html: str, moments: Sequence[Moment], tally: Tally) -> None:
    for entry in html.split('class="panel entry"')[1:]:
        moment = moments[int(re.findall(r'data-moment="(\d+)"', entry)[0])]
        for kind, data in re.findall(r"data:(image/jpeg|video/mp4);base64,([\w+/=]+)", entry):
            if kind == "image/jpeg":
                tally.add_still(_decoded(base64.b64decode(data)), moment.action.t)
            else:
                start = _first_frame(climax(moment.action) - BEFORE)
                tally.add("report's clips", _clip(base64.b64decode(data), start))


def _first_frame(start: float) -> float:
    return float(np.ceil(max(start, 0) * FRAMES_PER_SECOND - 0.01)) / FRAMES_PER_SECOND


def measured(production: Production) -> dict[str, Counter[str]]:
    video = filmed(production)
    tally = Tally(production, video)
    with TemporaryDirectory() as folder, patch.dict(os.environ, CARDREF_HOME=folder):
        _watch_live(production, video, tally)
        _replay(production, video, tally, Path(folder))
        _keep(production, video, tally)
    return tally.counts


@click.command()
@click.option("--seed", default=270_000, show_default=True)
@click.option("--cores", default=2, show_default=True)
def main(seed: int, cores: int) -> None:
    totals = defaultdict[str, Counter[str]](Counter)
    with ProcessPoolExecutor(cores) as pool:
        for counts in pool.map(measured, productions(seed)):
            for kind, each in counts.items():
                totals[kind].update(each)
    for kind, n in totals.items():
        tops = f"; top cards {n['tops_named']}/{n['tops']}" if n["tops"] else ""
        lain = f", and {n['lain_named']}/{n['lain']} of those that have lain" if n["tops"] else ""
        print(f"{kind}: {n['leaks']} held cards named in {n['frames']} frames{tops}{lain}")
    sys.exit(any(n["leaks"] for kind, n in totals.items() if kind != "unblurred"))


if __name__ == "__main__":
    main()
