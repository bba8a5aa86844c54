"""Which camera to use, and what to call it."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from cardref.console import note
from cardref.sources.cameras import attached
from cardref.sources.live import is_file
from cardref.storage.settings import load_settings


def chosen_camera(wanted: str | None) -> str:
    """The one that was asked for, or the one from last time, or the first."""
    if wanted:
        return wanted
    last, cameras = load_settings().camera, attached()
    if last and ("://" in last or last in cameras.values() or last in map(str, cameras)):
        return last
    if last and cameras:
        note(f"The camera from last time, {last}, is not attached.")
    return str(min(cameras, default=0))


def shown_name(camera: str) -> str:
    """A stream goes by its host alone, since any other part of its address may be a secret."""
    if "://" in camera:
        with suppress(ValueError):
            address = camera.rpartition("@")[2].rpartition("://")[2]
            if "@" not in camera or "@" in urlsplit(camera).netloc:
                return f"The camera at {urlsplit(f'//{address}').hostname}"
        return "The camera on the network"
    if is_file(camera):
        return Path(camera).name
    return attached().get(int(camera), f"Camera {camera}") if camera.isdecimal() else camera
