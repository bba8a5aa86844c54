"""Which camera to use, and what to call it."""

from pathlib import Path

from cardref.messages.console import note
from cardref.sources.addresses import host_of, is_address
from cardref.sources.cameras import attached, lasting_name, likeliest
from cardref.sources.live import is_file
from cardref.storage.settings import load_settings


def chosen_camera(wanted: str | None) -> str:
    """The one that was asked for, or the one from last time, or the laptop's own."""
    if wanted:
        return wanted
    last, cameras = load_settings().camera, attached()
    if last and (is_address(last) or last in cameras.values() or last in map(str, cameras)):
        return last
    if last and cameras:
        note(f"The camera from last time, {last}, is not attached.")
    index = str(likeliest(cameras))
    return lasting_name(index) if cameras else index


def shown_name(camera: str) -> str:
    if is_address(camera):
        host = host_of(camera)
        return f"The camera at {host}" if host else "The camera on the network"
    if is_file(camera):
        return Path(camera).name
    names = {str(index): name for index, name in attached().items()}
    return names.get(camera, f"Camera {camera}") if camera.isdecimal() else camera


def other_cameras(camera: str) -> str:
    """A sentence that offers them."""
    others = [f"{n} ({name})" for n, name in attached().items() if camera not in {str(n), name}]
    if not others:
        return "No other camera is attached."
    return f"If not, choose another under Set up, or with --camera: {', '.join(others)}."
