"""A file on the desktop that opens cardref."""

from pathlib import Path

from platformdirs import user_desktop_path

from cardref.messages.errors import blamed_on
from cardref.storage.outputs import unused, write_whole
from cardref.system.shortcut import shortcut_here


def make_shortcut() -> Path:
    """Another file of its name is left alone."""
    name, text = shortcut_here()
    path = user_desktop_path() / name
    with blamed_on("The shortcut", "made"):
        if not (path.is_file() and path.read_bytes() == text.encode()):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path := unused(path), text.encode())
        path.chmod(0o755)
    return path
