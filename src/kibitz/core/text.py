"""Text as people type and save it: the one place where encodings and JSON are read."""

import codecs
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from kibitz.core.errors import KibitzError, StorageError, TooLargeError, quote

LARGEST_FILE = 16 * 2**20  # bytes, for files read whole; a batch may be any length
LONGEST_LINE = 2**20  # characters
DEEPEST_JSON = 32

_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−⁃﹘"), "-")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"))
_STRINGS_AND_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_NOT_TEXT = "is not UTF-8 or UTF-16 text; save it as UTF-8"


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
    if not re.fullmatch(r"[-+]?[0-9]{1,19}", tidy(text)):
        raise KibitzError(f"{what} must be a whole number, not {quote(text)}")
    return int(tidy(text))


def read_text(path: str | PathLike[str]) -> str:
    """A whole file, in UTF-8 or UTF-16, with or without a byte-order mark."""
    with open_bytes(path) as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise TooLargeError(f"{quote(str(path))} is over {LARGEST_FILE >> 20} MiB")
    return decode(content, quote(str(path)))


def decode(content: bytes, what: str) -> str:
    try:
        return content.decode(_encoding(content))
    except UnicodeError:
        raise KibitzError(f"{what} {_NOT_TEXT}") from None


def open_bytes(path: str | PathLike[str]) -> io.BufferedReader:
    try:
        return Path(path).open("rb")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise StorageError(f"cannot read {quote(str(path))}: {reason}") from None


def read_lines(stream: io.BufferedReader) -> Iterator[str]:
    """A stream's lines as they arrive. One past the limit is cut just past it, to be refused."""
    text = io.TextIOWrapper(stream, _encoding(stream.peek(4)), errors="replace")
    try:
        while line := text.readline(LONGEST_LINE + 1):
            rest = line
            while len(rest) > LONGEST_LINE and not rest.endswith("\n"):
                rest = text.readline(LONGEST_LINE + 1)
            yield line.lstrip("\ufeff")  # files joined end to end have a mark at each joint
    finally:
        if not stream.closed:
            text.detach()


def parse_line(line: str) -> dict[str, Any]:
    """A line from `read_lines` as a JSON object."""
    if len(line) > LONGEST_LINE:
        raise TooLargeError(f"the line is over {LONGEST_LINE:,} characters long")
    if "\ufffd" in line:
        raise KibitzError(f"the line {_NOT_TEXT}")
    return parse_object(line, "the line")


def parse_object(text: str, what: str) -> dict[str, Any]:
    """A JSON object; `what` names it in the error."""
    if text.count("[") + text.count("{") > DEEPEST_JSON:
        _check_depth(text, what)
    try:
        value = _DECODER.decode(text)
    except ValueError as error:
        raise KibitzError(f"{what} is not valid JSON ({error}): {quote(text.strip())}") from None
    if not isinstance(value, dict):
        raise KibitzError(f"{what} must be a JSON object, not {quote(value)}")
    return value


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def _check_depth(text: str, what: str) -> None:
    depth = 0
    for token in _STRINGS_AND_BRACKETS.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > DEEPEST_JSON:
            raise TooLargeError(f"{what} nests more than {DEEPEST_JSON} levels deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {quote(key)} is given twice")
        found[key] = value
    return found


def _integer(text: str) -> int:
    if len(text) > 100:
        raise ValueError(f"the number {quote(text)} is too long")
    return int(text)


def _finite(text: str) -> float:
    if not abs(number := float(text)) < float("inf"):
        raise ValueError(f"{quote(text)} is not a finite number")
    return number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_int=_integer,
    parse_float=_finite,
    parse_constant=_finite,
)
