"""The errors that Kibitz raises on purpose. Each message names the cause, for a person to read."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 60
MOST_CHOICES_LISTED = 16


class KibitzError(ValueError):
    """Bad input, or work that cannot be done."""


class IllegalMoveError(KibitzError):
    """A move that the rules refuse."""


class TooLargeError(KibitzError):
    """Work past a stated limit, or past this machine's memory or disk."""


class StorageError(KibitzError):
    """A file that cannot be read or written, or that is damaged."""


def quote(value: object) -> str:
    """A user's value, safe to print: short, and with control characters escaped."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to write thousands of digits
        return "a huge number"
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"


def unknown(kind: str, word: str, choices: Iterable[str]) -> KibitzError:
    """The error for a mistyped name, with the nearest right one.

    >>> print(unknown("preset", "standrad", ["standard", "cards"]))
    unknown preset 'standrad'; did you mean 'standard'?
    """
    by_folded = {choice.casefold(): choice for choice in choices}
    message = f"unknown {kind} {quote(word)}"
    if near := get_close_matches(word[:LONGEST_QUOTE].casefold(), by_folded, n=1):
        return KibitzError(f"{message}; did you mean {by_folded[near[0]]!r}?")
    if 0 < len(by_folded) <= MOST_CHOICES_LISTED:
        return KibitzError(f"{message}; choose from {', '.join(by_folded.values())}")
    return KibitzError(message)


def pick(kind: str, word: str, choices: Iterable[str]) -> str:
    """The choice that `word` names, whatever its case, and with `-`, `_` and spaces alike.

    >>> pick("preset", "Two Ｄice.", ["two-dice"])
    'two-dice'
    """
    by_spelling = {_spelling(choice): choice for choice in choices}
    if (spelling := _spelling(word)) not in by_spelling:
        raise unknown(kind, word, by_spelling.values())
    return by_spelling[spelling]


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a value outside `low` to `high`, both included."""
    if not low <= value <= high:
        raise KibitzError(f"{name} must be from {low:,} to {high:,}, not {quote(value)}")


def missing_extra(feature: str, extra: str) -> KibitzError:
    """The error for an optional dependency that is not installed."""
    return KibitzError(
        f"{feature} needs the {extra!r} extra; in a checkout of Kibitz, "
        f'run: python -m pip install ".[{extra}]"'
    )


def _spelling(word: str) -> str:
    plain = unicodedata.normalize("NFKC", word).casefold().strip().removesuffix(".")
    return "_".join(plain.replace("-", " ").replace("_", " ").split())
