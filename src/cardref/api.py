"""The camera's side as a library: see docs/api.md. It says nothing, and stores nothing."""

import json
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike, fspath

import numpy as np

from cardref.catalogue import tr
from cardref.errors import InputError
from cardref.events import Advice, Json, event_json
from cardref.referee import Card, HouseRules
from cardref.referee.rules import GAME_NAMES, GameName
from cardref.referee.text import unknown
from cardref.session.scenes import scenes_of
from cardref.session.session import Session
from cardref.session.setup import Setup, tidy_names
from cardref.sources.live import open_live
from cardref.sources.pictures import Photo, load_photo
from cardref.sources.video import Recording
from cardref.vision.eye import Eye
from cardref.vision.photo import UserModels, find_cards
from cardref.vision.sighting import Frame, Scene, nameable
from cardref.vision.types import Image

__all__ = ["InputError", "SeenCard", "follow_camera", "follow_video", "read_picture"]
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
        SeenCard(seen.reading.card(), seen.reading.confidence, not seen.under_card, corners)
        for seen in nameable(find_cards(photo.picture))
        if seen.reading and (corners := tuple(map(tuple, (seen.quad * photo.reduction).tolist())))
    ]


def follow_video(
    video: StrPath,
    *,
    game: GameName | None = None,
    rules: HouseRules | None = None,
    players: Sequence[str] = (),
) -> Generator[Json, None, None]:
    """The events that `cardref replay --json` prints, as quickly as they can be found."""
    session = _session(game, rules, players)
    with closing(scenes_of(Recording([fspath(video)]), UserModels())) as scenes:
        yield from _events(session, scenes)


def follow_camera(
    camera: int | StrPath = 0,
    *,
    game: GameName | None = None,
    rules: HouseRules | None = None,
    players: Sequence[str] = (),
) -> Generator[Json, None, None]:
    """The events as they happen. It takes what `cardref live --camera` does."""
    session, eye = _session(game, rules, players), Eye()
    with closing(open_live(str(camera) if isinstance(camera, int) else fspath(camera))) as frames:
        yield from _events(session, (eye.see(each) for each in frames if isinstance(each, Frame)))


def _photo(picture: StrPath | Image) -> Photo:
    if not isinstance(picture, np.ndarray):
        if not (photo := load_photo(fspath(picture))):
            raise InputError(fspath(picture), tr("picture.unreadable"))
        return photo
    if picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        raise InputError("picture", tr("api.bad_array"))
    return Photo(np.ascontiguousarray(picture), 1)


def _session(game: GameName | None, rules: HouseRules | None, players: Sequence[str]) -> Session:
    if game and game not in GAME_NAMES:
        raise InputError("game", unknown("game", game, GAME_NAMES))
    if isinstance(players, str):
        raise InputError("players", tr("api.bad_players"))
    if not isinstance(rules, HouseRules | None):
        raise InputError("rules", tr("api.bad_rules"))
    return Session(Setup(game, rules or HouseRules(), tidy_names(players, "players")))


def _events(session: Session, scenes: Iterable[Scene]) -> Generator[Json, None, None]:
    for scene, moment in session.follow(scenes):
        told = [event_json(event, scene.t) for event in moment if not isinstance(event, Advice)]
        yield from json.loads(json.dumps(told))  # with no types of ours
