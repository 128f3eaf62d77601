"""Text as people type and save it: the one place where encodings are read."""

import io
import re
import unicodedata
from collections.abc import Iterator
from json import detect_encoding
from os import PathLike
from pathlib import Path

from kibitz.core.errors import KibitzError, StorageError, TooLargeError, quote

LARGEST_FILE = 16 * 2**20  # bytes, for files read whole; a batch may be any length
LONGEST_LINE = 2**20  # characters
NOT_TEXT = "is not UTF-8 or UTF-16 text; save it as UTF-8"

_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−⁃﹘"), "-")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"))


def tidy(text: str) -> str:
    """Typed or pasted text with plain dashes and spaces, and nothing invisible.

    >>> tidy(" 3\u00a0\u2013 X ")
    '3 - X'
    """
    if len(text) > LONGEST_LINE:
        raise TooLargeError(f"the text {quote(text)} is over {LONGEST_LINE:,} characters long")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES | _INVISIBLE)
    return text.strip()


def whole_number(text: str, what: str) -> int:
    """A typed integer; `what` names it in the error."""
    if not (number := re.fullmatch(r"([-+]?[0-9]{1,19})(\.0)?", tidy(text))):
        raise KibitzError(f"{what} must be a whole number, not {quote(text)}")
    return int(number[1])


def decode(content: bytes, what: str) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark."""
    try:
        return content.decode(detect_encoding(content))
    except UnicodeError:
        raise KibitzError(f"{what} {NOT_TEXT}") from None


def read_bytes(path: str | PathLike[str]) -> bytes:
    with open_bytes(path) as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise TooLargeError(f"{quote(str(path))} is over {LARGEST_FILE >> 20} MiB")
    return content


def open_bytes(path: str | PathLike[str]) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StorageError(f"cannot read {quote(str(path))}: {reason}") from None


def read_lines(stream: io.BufferedReader) -> Iterator[str]:
    """A stream's lines as they arrive. One past the limit is cut just past it, to be refused."""
    text = io.TextIOWrapper(stream, detect_encoding(stream.peek(4)), errors="replace")
    try:
        while line := text.readline(LONGEST_LINE + 1):
            rest = line
            while len(rest) > LONGEST_LINE and not rest.endswith("\n"):
                rest = text.readline(LONGEST_LINE + 1)
            yield line.lstrip("\ufeff")  # files joined end to end have a mark at each joint
    finally:
        if not stream.closed:
            text.detach()
