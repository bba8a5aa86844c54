"""Text files as people save them."""

import codecs

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
_SAMPLE = 200


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends. A cut character is dropped."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    if not encoding and odd.count(0) > len(odd) / 2 > even.count(0):
        encoding = "utf-16-le"
    elif not encoding and even.count(0) > len(even) / 2 > odd.count(0):
        encoding = "utf-16-be"
    try:
        text = codecs.getincrementaldecoder(encoding or "utf-8")().decode(data)
    except UnicodeDecodeError:
        text = data.decode(encoding or "cp1252", errors="replace")
    # A crash can leave zeros at the end of a file.
    return text.rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")
