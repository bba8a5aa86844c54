"""How each system and its libraries behave."""

import errno
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class System:
    camera_backend: str
    """The name of OpenCV's constant."""
    camera_remedy: str
    asks_for_the_camera: bool = False
    """A camera fails to open until the user has answered, and only the main thread may ask."""
    lists_cameras_on_main_thread: bool = False
    speech_remedy: str
    speech_is_written_late: bool = False
    """The speech engine returns before its file is whole, and says later that it has finished."""
    closed_pipe: frozenset[int] = frozenset({errno.EPIPE})
    """What a write fails with, once nobody reads."""
    locks_open_files: bool = False
    """A file that another program has open cannot be replaced."""
    display_variables: tuple[str, ...] = ()
    """If there are any, there is a desktop only when one of them is set."""
    library_remedies: Mapping[str, str] = field(default_factory=dict)
    """For a library that is installed and will not load, by its name."""

    @property
    def has_desktop(self) -> bool:
        return not self.display_variables or any(map(os.environ.get, self.display_variables))


LINUX = System(
    camera_backend="CAP_V4L2",
    camera_remedy="Close other programs that use it, and see that you are in the group `video`.",
    speech_remedy="Install espeak-ng.",
    speech_is_written_late=True,
    display_variables=("DISPLAY", "WAYLAND_DISPLAY"),
)
MACOS = System(
    camera_backend="CAP_AVFOUNDATION",
    camera_remedy="Allow your terminal in System Settings, Privacy & Security, Camera.",
    asks_for_the_camera=True,
    lists_cameras_on_main_thread=True,
    speech_remedy="Choose a voice in System Settings, Accessibility, Spoken Content.",
)
WINDOWS = System(
    camera_backend="CAP_DSHOW",  # the default back end can take 20 s to open a camera
    camera_remedy="Close other programs that use it, and see Settings, Privacy & security, Camera.",
    speech_remedy="Add an English voice in Settings, Time & language, Speech.",
    closed_pipe=frozenset({errno.EPIPE, errno.EINVAL}),
    locks_open_files=True,
    library_remedies={
        "onnxruntime": "Install the Microsoft Visual C++ Redistributable.",
        "cv2": "On an N edition of Windows, install the Media Feature Pack.",
    },
)


def this_system() -> System:
    return {"darwin": MACOS, "win32": WINDOWS}.get(sys.platform, LINUX)
