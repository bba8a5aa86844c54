"""A camera on the network. All of its address but the host may be a password, and is not shown."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

import av

from cardref.catalogue import tr
from cardref.errors import InputError, printable
from cardref.sources import decoding
from cardref.vision.types import Image

SCHEMES = frozenset({"http", "https", "rtsp", "rtsps", "rtmp", "rtmps"})
OPTIONS = {
    # A second of probing would all be delay. `nobuffer` would throw the first keyframe away.
    "probesize": "32768",
    "analyzeduration": "100000",
    "rtsp_flags": "prefer_tcp",  # over Wi-Fi, UDP loses parts of frames
}
PATIENCE_SECONDS = 4.0
"""For which a camera may send nothing, before it is opened again."""
_LIKE_A_HOST = re.compile(
    r"[^\\]+@.*/|[^/\\]{2,}:.*@|.*[/?].*=|[^/\\]*[^\d/\\][^/\\]*:\d+([/?]|$)|([\d.]{7,}|localhost|[\w-]+\.(local|lan))([/?]|$)"
)
"""How an address with no scheme begins: with a login, a port or a local host, or with a query."""


class Stream:
    def __init__(self, address: str) -> None:
        url, name = parsed(address).geturl(), without_secrets(address)
        try:
            self._source = av.open(
                url, options=OPTIONS, timeout=PATIENCE_SECONDS, metadata_errors="ignore"
            )
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            raise InputError(name, tr("camera.wrong_password")) from None
        except (av.FFmpegError, ValueError):
            raise InputError(name, tr("camera.no_answer")) from None
        if not (track := decoding.pictures_of(self._source)):
            self.close()
            raise InputError(name, tr("camera.no_pictures"))
        self._frames, self._converter = decoding.decoded(self._source, track), decoding.Converter()

    def advance(self) -> bool:
        self._frame = next(self._frames, None)
        return self._frame is not None

    def picture(self) -> Image:
        assert self._frame
        return self._converter.picture(self._frame)

    def close(self) -> None:
        self._source.close()


def is_address(text: str) -> bool:
    """Whether it is meant for one, however malformed. A name in a folder that exists is not."""
    first = re.split(r"[/\\]", text)[0]
    seems_one = _has_scheme(text) or _LIKE_A_HOST.match(text.strip())
    return "://" in text or bool(seems_one and not any(map(os.path.exists, (first, text))))


def parsed(address: str) -> SplitResult:
    """It is taken as HTTP if it has no scheme. Raises InputError if it is malformed."""
    scheme, rest = "http", address.strip().removeprefix("//")
    if _has_scheme(address):
        scheme, rest = re.split(r":\s*/*", address.strip(), maxsplit=1)
    with suppress(ValueError):
        parts = urlsplit(f"{scheme}://{rest}")
        # With a bare `/`, `?` or `#` in a password, the login would be taken for the host.
        before_a_value = "".join(parts[2:]).partition("=")[0]
        if parts.hostname and parts.port != 0 and "@" not in before_a_value:
            return parts
    raise InputError(tr("camera.address"), tr("camera.malformed"))


def host_of(address: str) -> str | None:
    """With its port. None if it cannot be told from the password."""
    with suppress(InputError):
        parts = parsed(address)
        if "@" not in parts.path + parts.query + parts.fragment:
            return parts.netloc.rpartition("@")[2]
    return None


def without_secrets(address: str) -> str:
    return tr("camera.stream_at" if (host := host_of(address)) else "camera.stream", host=host)


def scrubbed(text: str, typed: list[str]) -> str:
    """Without the secrets of any address among the words that were `typed`."""
    values = (word.partition("=")[2] if word.startswith("--") else word for word in typed)
    shown = {
        spelling: without_secrets(address)
        for address in filter(is_address, values)
        if address != host_of(address)
        for spelling in (address, repr(address)[1:-1], printable(address), str(Path(address)))
    }
    longest_first = "|".join(map(re.escape, sorted(shown, key=len, reverse=True)))
    return re.sub(longest_first, lambda found: shown[found[0]], text) if shown else text


def without_urls(text: str) -> str:
    return re.sub(r"\b\w+://\S+", lambda url: f"<{host_of(url[0]) or '...'}>", text)


def _has_scheme(address: str) -> bool:
    scheme, _, rest = address.strip().partition(":")
    return (scheme.lower() in SCHEMES and bool(rest)) or (scheme.isalnum() and rest[:2] == "//")
