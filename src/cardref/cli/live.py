"""`open` and `live`: referee what a camera sees, until Ctrl-C or the page's Quit."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cardref.catalogue import tr
from cardref.cli import options
from cardref.cli.options import RuleChange, command, flag
from cardref.console import note, printing_aside
from cardref.errors import InputError, writing
from cardref.games import GAMES
from cardref.live.app import App
from cardref.live.cameras import chosen_camera
from cardref.live.opening import Keeping
from cardref.referee import Seat
from cardref.referee.rules import GAME_NAMES, GameName
from cardref.referee.text import name_key, unknown
from cardref.session.setup import Setup
from cardref.sources.cameras import BROWSERS, PHONE
from cardref.storage.locks import Lock
from cardref.storage.records import SavedRecord, can_go_on
from cardref.storage.settings import load_settings, remember
from cardref.system import keyboard
from cardref.voice.announcer import Announcer
from cardref.web.server import open_running_page, serving


@command("open")
@options.with_live_announcer
@options.with_rules
@options.detector_option
def open_command(announcer: Announcer, change_rules: RuleChange, detector: str | None) -> None:
    """Like `live`, but a camera that cannot be used is a matter for the page."""
    setup = _setup(None, change_rules, announcer)
    if open_running_page():
        return
    app = _app(setup, detector, announcer, Keeping())
    app.is_new_here = not setup.names
    with _until_stopped(app), announcer, serving(app, always_opens=True), keyboard() as app.pressed:
        note(tr("terminal.use_the_page"))
        app.serve(finds_camera=True)


@command("live")
@options.camera_option
@options.game_option
@click.option("--teach", type=click.Choice(GAME_NAMES))
@click.option("--learning", metavar="ANN,BOB")
@options.with_live_announcer
@options.with_rules
@options.detector_option
@options.output_option("--save")
@options.output_option("--trace")
@flag("--record")
@click.option("--page/--no-page", default=True)
@flag("--phone")
@flag("--resume")
@flag("--force")
def live_command(
    camera: str | None, game: GameName | None, announcer: Announcer, change_rules: RuleChange,
    detector: str | None, teach: GameName | None, learning: str | None, *, phone: bool,
    resume: bool, force: bool, **kept: Any,
) -> None:  # fmt: skip
    keeping = Keeping(**kept)
    if not keeping.page and (phone or camera in BROWSERS):
        raise InputError("--phone" if phone else f"--camera {camera}", tr("option.phone"))
    if teach and resume:
        raise InputError("--teach", tr("option.teach"))
    setup = _setup(game, change_rules, announcer, learning)
    source = chosen_camera(camera, has_page=keeping.page)
    named = [path for path in (keeping.save, keeping.trace) if path]
    spared = [(path, bool) for path in named]  # whoever's it is, since `live` takes another name
    options.outputs_for(spared, source, _last_game() if resume else None, force=force)
    app = _app(setup, detector, announcer, keeping)
    with _until_stopped(app):
        frames = app.cameras.open(source, is_chosen=camera is not None)
        for path in named if force else ():
            with writing(path):
                path.unlink(missing_ok=True)
        remember(players=setup.names, rules=setup.rules)
        page = serving(app, phone=phone or source == PHONE) if keeping.page else nullcontext()
        with announcer, page, keyboard() as app.pressed:
            note(tr("terminal.watching"))
            app.watch(frames, resume=resume, teach=teach)
            if app.is_asked_for_more:
                app.serve()


def _app(setup: Setup, detector: str | None, announcer: Announcer, keeping: Keeping) -> App:
    app = App(setup, options.models_for(detector), announcer, keeping)
    app.language_is_given = options.LANGUAGE_IS_GIVEN in click.get_current_context().meta
    return app


def _setup(
    game: GameName | None,
    change_rules: RuleChange,
    announcer: Announcer,
    learning: str | None = None,
) -> Setup:
    setup = options.setup_for(game, change_rules(options.remembered_rules), announcer)
    if not game and (game := load_settings().game):
        note(tr("terminal.last_game", game=GAMES[game].title))
    learners = load_settings().learners if learning is None else _learners(learning, setup.names)
    for name in setup.names:
        if name_key(name) in map(name_key, learners):
            note(tr("terminal.learning", name=name))
    return replace(setup, game=game, learners=learners)


def _learners(typed: str, players: Sequence[str]) -> tuple[str, ...]:
    learners, known = tuple(filter(None, map(str.strip, typed.split(",")))), [*players, *Seat]
    for name in learners:
        if name_key(name) not in map(name_key, known):
            raise InputError("--learning", unknown("player", name, filter(None, known)))
    return learners


@contextmanager
def _until_stopped(app: App) -> Iterator[None]:
    with printing_aside(), suppress(KeyboardInterrupt), closing(app):
        yield


def _last_game() -> Path:
    """Raises InputError if it cannot be resumed."""
    name = load_settings().last_game
    if not (name and (sheet := SavedRecord(Path(name)).sheet) and can_go_on(sheet)):
        raise InputError("--resume", tr("option.resume"))
    Lock(Path(name)).release()
    return Path(name)
