"""A camera on the network, such as a phone's."""

import av

from cardref.messages.errors import InputError
from cardref.sources.addresses import as_url, without_secrets
from cardref.sources.decoding import Developer, decoded, pictures_of
from cardref.sources.feed import PATIENCE_SECONDS
from cardref.vision.types import Image

OPTIONS = {
    # A second of probing would all be delay. `nobuffer` would throw the first keyframe away.
    "probesize": "32768",
    "analyzeduration": "100000",
    "rtsp_flags": "prefer_tcp",  # over Wi-Fi, UDP loses parts of frames
}


class Stream:
    def __init__(self, address: str) -> None:
        try:
            self._source = av.open(
                as_url(address), options=OPTIONS, timeout=PATIENCE_SECONDS, metadata_errors="ignore"
            )
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise InputError(without_secrets(address), "refuses the name or password") from None
        except (av.FFmpegError, ValueError):
            raise InputError(without_secrets(address), "no video stream answers there") from None
        if not (track := pictures_of(self._source, threads=1)):
            self.close()
            raise InputError(without_secrets(address), "sends no pictures")
        self._frames, self._developer = decoded(self._source, track), Developer()
        self._frame: av.VideoFrame | None = None

    def advance(self) -> bool:
        self._frame = next(self._frames, None)
        return self._frame is not None

    def picture(self) -> Image:
        assert self._frame
        return self._developer.picture(self._frame)

    def close(self) -> None:
        self._source.close()
