"""The routes of the review room, in which a saved game is watched and put right."""

import io
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from flask import Blueprint, Response, abort, jsonify, redirect, request, send_file
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader
from werkzeug.exceptions import NotFound

from cardref.catalogue import Language, language, tr
from cardref.errors import RefusalError, blamed_on, writing
from cardref.events import Json, clock
from cardref.games import GAMES
from cardref.live.app import App
from cardref.referee.corrections import changes_in, with_results_logged
from cardref.referee.events import Breach, Race
from cardref.reports import archive
from cardref.reports.chances import Chances, chances_of
from cardref.reports.highlights import Graph
from cardref.reports.house_rules import questions
from cardref.reports.kept import make_shared_video
from cardref.reports.problem import pack_problem
from cardref.reports.review import TEMPLATES, Review
from cardref.reports.story import Story
from cardref.sources.video import Recording
from cardref.storage.cache import cached
from cardref.storage.kept_videos import KeptVideo, kept_video
from cardref.storage.locks import Lock
from cardref.storage.records import Stamp, load_record, own_video, stamp_of, video_of
from cardref.storage.replays import BEFORE, climax, kept_replay
from cardref.web.edits import make_edit, offers
from cardref.web.history import off_the_table, saved_path
from cardref.web.uploads import Uploads
from cardref.web.videos import job_json

_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader(__package__, "."), PackageLoader("cardref.reports")])
)


def routes(app: App, uploads: Uploads) -> Blueprint:
    screen = Blueprint("room", __name__)
    screen.get("/room")(_room)
    screen.get("/games/<name>/chances")(_chances)
    screen.get("/games/<name>/video.mp4")(_video)
    screen.get("/games/<name>/clips/<int:moment>.mp4")(_clip)
    screen.get("/games/<name>/problems/<int:moment>", endpoint="pack")(partial(_problem, app))
    screen.post("/games/<name>/shared")(_shared)
    screen.post("/games/<name>/edits", endpoint="edit")(partial(_edit, app))

    @screen.post("/games/<name>/video")
    def prepare(name: str) -> Response:
        record = load_record(path := saved_path(name))
        video, remarks = own_video(record, path)
        if not video:
            raise RefusalError(" ".join(remarks) or tr("page.room.no_video"))
        return jsonify(job_json(uploads.prepare(video, record, path, app)))

    return screen


def _room() -> ResponseReturnValue:
    try:
        path = saved_path(request.args.get("game", ""))
    except NotFound:
        return redirect("./#history")
    stamp = stamp_of(path)
    review, kept = _review(path, stamp, language()), kept_video(path)
    record = review.story.record
    rules = (each for each in questions(record.rules, record.game) if not each["is_for_each"])
    room: Json = {
        "name": path.stem,
        "version": version_of(stamp),
        "players": list(record.players.items()),
        "video_start": kept and kept.start,
        "clips": {} if kept else _clips(review.story, path),
        "offers": offers(review),
        "can_flip": not GAMES[record.game].takes_turns,
        "questions": list(rules),
    }
    changes = [(each, clock(each.t)) for each in reversed(changes_in(record))]
    can_prepare = not kept and video_of(record, path) is not None
    page = _TEMPLATES.get_template("room.html")
    return page.render(
        review=review, room=room, changes=changes, has_video=bool(kept), can_prepare=can_prepare
    )


def _chances(name: str) -> str:
    """It takes a few seconds the first time, so the room does not wait for it."""
    path = saved_path(name)
    stamp = stamp_of(path)
    review = _review(path, stamp, language())
    chances = cached(path, Chances, partial(chances_of, review.story), as_of=stamp)
    graph = Graph.of(review.story, chances, review.rounds)
    return _TEMPLATES.get_template("chances.html").render(review=review, graph=graph)


def _edit(app: App, name: str) -> Response:
    path, wanted, live = saved_path(name), request.get_json(), app.game
    with off_the_table(app):
        if not isinstance(wanted, dict) or wanted.pop("version", None) != version_of(
            stamp_of(path)
        ):
            raise RefusalError(tr("edit.stale"))
        if live.sheet and live.sheet.saved_as == path and live.sheet.game.outcome:
            live.set_aside()
        with archive.editing(path) as editor:
            make_edit(editor, wanted)
    return jsonify({})


def _video(name: str) -> Response:
    return send_file(_kept(saved_path(name)).path.resolve(), conditional=True)


def _clip(name: str, moment: int) -> Response:
    path = saved_path(name)
    mp4 = kept_replay(path, _time_of(path, moment)) or abort(HTTPStatus.NOT_FOUND)
    return send_file(io.BytesIO(mp4), "video/mp4", conditional=True)


def _shared(name: str) -> Response:
    path = saved_path(name)
    record, kept = _review(path, stamp_of(path), language()).story.record, _kept(path)
    return _download(f"{name}.mp4", partial(make_shared_video, record, kept))


def _problem(app: App, name: str, moment: int) -> Response:
    """With no video of that moment, the record alone tells what went wrong."""
    path = saved_path(name)
    if not _review(path, stamp_of(path), language()).story.outcome:
        with off_the_table(app), Lock(path):
            pass  # a game in play is refused, since its own video shows both hands
    record, t, kept = load_record(path), _time_of(path, moment), kept_video(path)
    video, _ = own_video(record, path)
    start = kept.start if kept and not video else 0
    video = video or (kept and Recording([kept.path]))
    if not video or record.is_resumed_by(t):
        text = f"{replace(record, details={})}# {tr('problem.call_at', time=clock(t), note='')}\n"
        return send_file(
            io.BytesIO(text.encode()), as_attachment=True, download_name=f"{name}-problem.txt"
        )
    pack = partial(pack_problem, record, video, t, "", video_start=start)
    return _download(f"{name}-problem.zip", pack)


def _download(name: str, write: Callable[[Path], object]) -> Response:
    """It is sent from a file with no name, of which nothing is left however the sending ends."""
    with writing(tr("file.temporary_folder")), TemporaryDirectory() as folder:
        write(path := Path(folder) / f"download{Path(name).suffix}")
        nameless = TemporaryFile()  # noqa: SIM115  (the response closes it)
        with path.open("rb") as made:
            shutil.copyfileobj(made, nameless)
    nameless.seek(0)
    return send_file(nameless, as_attachment=True, download_name=name)


@lru_cache(maxsize=1)
def _review(path: Path, _stamp: Stamp | None, _language: Language) -> Review:
    with blamed_on(path.name):
        return Review(Story.of(with_results_logged(load_record(path))))


def version_of(stamp: Stamp | None) -> str:
    """An edit names a moment by its number, which holds only for the record that was shown."""
    return "-".join(map(str, stamp or ()))


def _kept(path: Path) -> KeptVideo:
    if not (kept := kept_video(path)):
        raise RefusalError(tr("page.room.no_video"))
    return kept


def _time_of(path: Path, moment: int) -> float:
    actions = _review(path, stamp_of(path), language()).story.record.actions
    return actions[moment].t if moment < len(actions) else abort(HTTPStatus.NOT_FOUND)


def _clips(story: Story, path: Path) -> dict[int, float]:
    """The moments whose replay was kept in a live game, each with the time at which it begins."""
    called = (n for n, each in enumerate(story.moments) if each.first(Breach) or each.first(Race))
    actions = {index: story.moments[index].action for index in called}
    return {n: climax(each) - BEFORE for n, each in actions.items() if kept_replay(path, each.t)}
