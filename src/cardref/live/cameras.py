"""Which camera to use, and what to call it."""

from pathlib import Path

from cardref.catalogue import listed, tr
from cardref.console import note
from cardref.sources.cameras import attached, lasting_name, likeliest
from cardref.sources.live import is_file
from cardref.sources.streams import host_of, is_address
from cardref.storage.settings import load_settings


def chosen_camera(wanted: str | None) -> str:
    """The one that was asked for, or the one from last time, or the laptop's own."""
    if wanted:
        return wanted
    last, cameras = load_settings().camera, attached()
    if last and (is_address(last) or last in cameras.values() or last in map(str, cameras)):
        return last
    if last and cameras:
        note(tr("camera.last_missing", camera=last))
    index = str(likeliest(cameras))
    return lasting_name(index) if cameras else index


def shown_name(camera: str) -> str:
    if is_address(camera):
        host = host_of(camera)
        return tr("camera.at", host=host) if host else tr("camera.on_network")
    if is_file(camera):
        return Path(camera).name
    names = {str(index): name for index, name in attached().items()}
    return names.get(camera, tr("camera.numbered", number=camera)) if camera.isdecimal() else camera


def stand_by_words(camera: str) -> str:
    others = [f"{n} ({name})" for n, name in attached().items() if camera not in {str(n), name}]
    key = "camera.idle_among" if others else "camera.idle"
    return tr(key, camera=shown_name(camera), others=listed(others))
