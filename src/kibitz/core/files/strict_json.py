"""The one place where JSON is parsed: strictly, and with the cause of any fault in plain words."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.core.text import LONGEST_LINE, NOT_TEXT

DEEPEST = 32

_STRINGS_AND_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]', re.DOTALL)
_COLON, _END_OF_VALUE = re.compile(r"\s*:\s*"), re.compile(r"\s*[,}]")
_CAUSES = {  # by the text at which the parser stopped
    r",\s*[]}]": "a comma comes before a closing bracket",
    r"//|/\*|#": "JSON has no comments",
    r"```": "remove the Markdown fence",
    r"['‘’“”„]": "text goes in straight double quotes",
    r"True|False|None": "write true, false or null",
    r"\s*$": "it ends too soon",
}


def parse_object(text: str, what: str) -> dict[str, Any]:
    """A JSON object; `what` names it in the error.

    >>> parse_object('{"deck": 5.0,}', "the file")
    Traceback (most recent call last):
    kibitz.core.errors.KibitzError: the file is not valid JSON (a comma comes before a closing
    bracket, at column 13): '{"deck": 5.0,}'
    """
    if not text.strip():
        raise KibitzError(f"{what} is empty")
    if _is_too_deep(text):
        raise TooLargeError(f"{what} nests more than {DEEPEST} levels deep")
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise KibitzError(f"{what} is not valid JSON {_fault(error)}") from None
    except ValueError as error:
        raise KibitzError(f"{what} is not valid JSON ({error}): {quote(text.strip())}") from None
    if not isinstance(value, dict):
        raise KibitzError(f"{what} must be a JSON object, not {quote(value)}")
    return value


def parse_line(line: str, number: int) -> dict[str, Any]:
    """A line from `read_lines` as a JSON object."""
    what, content = f"line {number}", line.strip()
    if len(line) > LONGEST_LINE:
        raise TooLargeError(f"{what} is over {LONGEST_LINE:,} characters long")
    if "\ufffd" in line:
        raise KibitzError(f"{what} {NOT_TEXT}")
    if content in ("[", "]", "{", "}") or content.endswith(","):
        raise KibitzError(
            f"{what} is only part of some JSON: {quote(content)}; "
            "write each object on one line, with no comma after it and no list around them"
        )
    return parse_object(line.rstrip(), what)


def salvage(text: str, key: str) -> Any:
    """One key's value in an object that was refused; None if that is in doubt too.

    >>> salvage('{"mover": NaN, "id": [7], "target": {"id": 8}}', "id")
    [7]
    """
    places = [at.end() for at, depth in _tokens(text) if depth == 1 and at[0] == f'"{key}"']
    starts = [colon.end() for place in places if (colon := _COLON.match(text, place))]
    if len(starts) == 1:
        with suppress(ValueError, RecursionError):
            value, end = _DECODER.raw_decode(text, starts[0])
            written = text[starts[0] : end]
            is_whole = _END_OF_VALUE.match(text, end) and "\ufffd" not in written
            if is_whole and not _is_too_deep(written):
                return value
    return None


def _fault(error: json.JSONDecodeError) -> str:
    text, at = error.doc, error.pos
    if text[at:].startswith(("]", "}")) and (before := text[:at].rstrip()).endswith(","):
        at = len(before) - 1  # where Python 3.13 and later point
    causes = (cause for start, cause in _CAUSES.items() if re.match(start, text[at:]))
    cause = next(causes, error.msg[0].lower() + error.msg[1:].removesuffix(" at"))
    earlier = text[:at].split("\n")
    line = f"line {len(earlier)}, " if "\n" in text.rstrip() else ""
    shown = text.split("\n")[len(earlier) - 1].strip()
    return f"({cause}, at {line}column {len(earlier[-1]) + 1}): {quote(shown)}"


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each string and bracket, with how many brackets are open after it."""
    depth = 0
    for token in _STRINGS_AND_BRACKETS.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        yield token, depth


def _is_too_deep(text: str) -> bool:
    may_be = text.count("[") + text.count("{") > DEEPEST
    return may_be and any(depth > DEEPEST for _, depth in _tokens(text))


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
    """Spreadsheets write the card 5 as 5.0, so a whole number becomes an integer."""
    if not abs(number := float(text)) < float("inf"):
        raise ValueError(f"{quote(text)} is not a finite number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_int=_integer,
    parse_float=_finite,
    parse_constant=_finite,
)
