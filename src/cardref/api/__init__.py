"""The camera's side as a library: see docs/api.md."""

from cardref.api.watching import SeenCard, follow_camera, follow_video, read_picture
from cardref.messages.errors import InputError

__all__ = ["InputError", "SeenCard", "follow_camera", "follow_video", "read_picture"]
