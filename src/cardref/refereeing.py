"""The `replay` and `live` jobs."""

from contextlib import suppress

from tqdm import tqdm

from cardref.announcer import Announcer, note
from cardref.formats import clock
from cardref.games import Game
from cardref.pipeline import FRAMES_PER_SECOND, decide
from cardref.session import Session
from cardref.sources.files import VideoFile
from cardref.sources.live import open_live

PROGRESS = "{l_bar}{bar}| {n:.0f} s of video, {remaining} to go"


def replay(name: str, game: Game, announcer: Announcer) -> None:
    """As fast as it can, but it lets each call be heard out."""
    video, session = VideoFile(name), Session(game)
    with (
        announcer,
        tqdm(total=video.seconds, bar_format=PROGRESS, disable=None, leave=False) as bar,
    ):
        for decisions in decide(video.frames(FRAMES_PER_SECOND), session):
            announcer.announce(decisions)
            announcer.finish_speaking()
            bar.update(min(decisions.t, video.seconds or decisions.t) - bar.n)
    note_damage(video)
    _note_if_no_game(name, session)


def live(camera: str, game: Game, announcer: Announcer) -> None:
    frames, session = open_live(camera, FRAMES_PER_SECOND), Session(game)
    note("Watching for a deal. Ctrl-C stops.")
    with suppress(KeyboardInterrupt), announcer:
        for decisions in decide(frames, session):
            announcer.announce(decisions)
    _note_if_no_game("the camera's view", session)


def note_damage(video: VideoFile) -> None:
    if video.broke_off_at is not None:
        note(f"{video.name} is damaged: it breaks off at {clock(video.broke_off_at)}.")


def _note_if_no_game(source: str, session: Session) -> None:
    if not session.rounds_found:
        note(f"No game was found in {source}. {session.problem.value}")
