"""Positions pasted from what Kibitz prints, with their labels and the numbers of their melds.

Table  1  r3 r4 r5 r6
       2* k9 b9 r9
Rack   k2 j  (not opened)
"""

import re

from kibitz.core.errors import KibitzError

_LABEL = re.compile(r"^[ \t]*(rack|table)\b:?", re.MULTILINE)
_OPENING = re.compile(r"\((?:(?:not )?opened|open with [0-9]+)\)")
_NOTE = re.compile(r"\Athe table (?:is|had) .*?\.\s*\n(?=[ \t]*table\b)", re.DOTALL)
# An unmarked number is a meld's only before a whole tile: in `1 2 3 red` it is a rank.
_WHOLE_TILE = r"[kbor]+[0-9]|j(?:oker)?=|(?:[0-9]+|[ajqk])(?:[♣♠♦♥]|[csdh]\b)"
_NUMBER = re.compile(
    rf"(?:^|(?<=\s\s)|(?<=^\s))([0-9]{{1,3}})([*!.):]\s+|\s+(?={_WHOLE_TILE}))", re.MULTILINE
)


def sections(text: str, unlabelled: str) -> dict[str, str]:
    """Clean text by its labels, `rack` and `table`. What has none is taken as `unlabelled`."""
    first, *rest = _LABEL.split(_NOTE.sub("", text))
    pairs = [(unlabelled, first)] if first.strip() or not rest else []
    pairs += zip(rest[::2], rest[1::2], strict=True)
    if len(found := dict(pairs)) < len(pairs):
        raise KibitzError("that holds more than one rack or table: give one position at a time")
    return found


def section(text: str, label: str) -> str:
    """Clean text that should be a `rack` or a `table` alone, without that label."""
    found = sections(text, label)
    if others := found.keys() - {label}:
        raise KibitzError(f"the {label} has a line {others.pop().title()!r}: give that by itself")
    if note := _OPENING.search(text):
        raise KibitzError(f"leave out {note[0]!r} here, and say apart whether you have opened")
    return found[label].strip()


def without_opening_note(rack: str) -> tuple[str, bool | None]:
    """A rack's tiles, and whether its player has opened, if a note beside them says."""
    note = _OPENING.search(rack)
    return _OPENING.sub("", rack), note[0] == "(opened)" if note else None


def unnumbered(table: str) -> str:
    """A numbered table as a meld to a line, in the order of their numbers. Others are unchanged.

    >>> print(unnumbered("1  r1-3   3* k5-7\\n2  kob9"))
    r1-3
    kob9
    k5-7
    """
    first, *rest = _NUMBER.split(table)
    numbers, marks, melds = list(map(int, rest[::3])), rest[1::3], rest[2::3]
    # The 1 of `1 r2 r3 r4` may be a tile that has lost its colour.
    doubtful = " " in marks and (len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)))
    if first or not numbers or doubtful:
        return table
    ordered = sorted(zip(numbers, melds, strict=True), key=lambda pair: pair[0])
    # A narrow terminal folds a long run onto an indented line.
    return "\n".join(re.sub(r"\s*\n +", " ", meld.strip()) for _, meld in ordered)
