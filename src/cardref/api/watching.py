"""Reads a picture, and follows a video or a camera. It says nothing, and stores nothing."""

import json
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike, fspath

import numpy as np

from cardref.calibration.advice import Advice
from cardref.messages.errors import InputError
from cardref.output.formats import Json, event_json, nameable
from cardref.pipeline.sight import FRAMES_PER_SECOND, Sight
from cardref.referee.cards import Card
from cardref.referee.rules import GAME_NAMES, GameName, HouseRules
from cardref.referee.spelling import unknown
from cardref.session.host import Host
from cardref.session.players import tidy_names
from cardref.session.session import Session, Setup
from cardref.sources.live import open_live
from cardref.sources.pictures import Photo, load_photo
from cardref.sources.recording import Recording
from cardref.vision.photo import find_cards
from cardref.vision.sighting import Frame, Scene
from cardref.vision.types import Image

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class SeenCard:
    card: Card
    confidence: float
    top: bool
    """False if it lies partly under another."""
    corners: tuple[tuple[float, float], ...]
    """In the picture's pixels, clockwise."""


def read_picture(picture: StrPath | Image) -> list[SeenCard]:
    """The face-up cards in a file or in an array of BGR bytes, from left to right."""
    photo = _photo(picture)
    return [
        SeenCard(
            seen.reading.card(),
            seen.reading.confidence,
            not seen.under_card,
            tuple((x, y) for x, y in (seen.quad * photo.reduction).tolist()),
        )
        for seen in nameable(find_cards(photo.picture))
        if seen.reading
    ]


def follow_video(
    video: StrPath,
    *,
    game: GameName | None = None,
    rules: HouseRules | None = None,
    players: Sequence[str] = (),
) -> Generator[Json, None, None]:
    """The events that `cardref replay --json` prints, as quickly as they can be found."""
    setup = _setup(game, rules, players)
    with closing(Recording([fspath(video)])) as recording:
        frames = recording.frames(FRAMES_PER_SECOND)
        with closing(Sight().see_all(frames)) as seen:
            yield from _events(Session(setup), (scene for _, scene in seen))


def follow_camera(
    camera: int | StrPath = 0,
    *,
    game: GameName | None = None,
    rules: HouseRules | None = None,
    players: Sequence[str] = (),
) -> Generator[Json, None, None]:
    """The events as they happen. It takes what `cardref live --camera` does."""
    session, sight = Session(_setup(game, rules, players)), Sight()
    name = str(camera) if isinstance(camera, int) else fspath(camera)
    with closing(open_live(name, FRAMES_PER_SECOND)) as frames:
        yield from _events(session, (sight.see(each) for each in frames if isinstance(each, Frame)))


def _photo(picture: StrPath | Image) -> Photo:
    if not isinstance(picture, np.ndarray):
        if not (photo := load_photo(fspath(picture))):
            raise InputError(fspath(picture), "is damaged, or is not a picture")
        return photo
    if picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        raise InputError("the picture", "must be bytes, as height by width by blue, green and red")
    return Photo(np.ascontiguousarray(picture), 1)


def _setup(game: GameName | None, rules: HouseRules | None, players: Sequence[str]) -> Setup:
    if game and game not in GAME_NAMES:
        raise InputError("game", unknown("game", game, GAME_NAMES))
    if isinstance(players, str):
        raise InputError("players", 'must be a list of names, as in ["Ann", "Bob"]')
    return Setup(game, rules or HouseRules(), tidy_names(players, "players"))


def _events(session: Session, scenes: Iterable[Scene]) -> Generator[Json, None, None]:
    host = Host()
    for scene in scenes:
        for report in host.comment(session.update(scene), session.umpire, scene.t):
            if not isinstance(report, Advice):
                yield json.loads(json.dumps(event_json(report, scene.t)))  # with no types of ours
