"""Text files as people save them."""

from codecs import getincrementaldecoder
from json import detect_encoding


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends. A cut character is dropped."""
    encoding = detect_encoding(data)
    try:
        text = getincrementaldecoder(encoding)().decode(data)
    except UnicodeDecodeError:
        text = data.decode("cp1252" if encoding == "utf-8" else encoding, errors="replace")
    # A crash can leave zeros at the end of a file.
    return text.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
