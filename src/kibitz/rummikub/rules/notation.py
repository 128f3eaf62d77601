"""Tiles in a player's own words: as playing cards, or with their set's own colours.

Kibitz reads and writes `k`, `b`, `o` and `r` throughout. Text is translated as it comes and goes.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from kibitz.core.errors import IllegalMoveError, KibitzError, pick, quote
from kibitz.core.text import tidy
from kibitz.rummikub.rules.spelling import JOKER_WORDS, clean
from kibitz.rummikub.rules.tiles import (
    COLOUR_NAMES,
    COLOURS,
    NAME_PATTERN,
    NAMES,
    ImpossibleTilesError,
)

LONGEST_COLOUR = 30  # letters

_CARD_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
_CARDS = (*(f"{rank}{suit}" for suit in "♣♠♦♥" for rank in _CARD_RANKS), "joker")
_WORD = re.compile(r"[^\W\d_]+")
_OTHER_WORDS = {
    *(*JOKER_WORDS, "jokers", "none", "empty", "draw", "pass", "play"),
    *("rack", "table", "not", "opened", "open", "with"),  # as in a printed position
}
_USUAL = re.compile(rf"\b(?:[kbor]+(?=[0-9])|(?:{'|'.join(COLOUR_NAMES)})\b)|(?<=[0-9])[kbor]+\b")


class _UnknownColourError(KibitzError):
    """It quotes a word as it was typed, so it is never translated."""


@dataclass(frozen=True)
class Notation:
    """
    >>> Notation(cards=True).write("Play 1 tile: add r12 to r9 j=r10 r11")
    'Play 1 card: add Q♥ to 9♥ joker=10♥ J♥'
    >>> german = read_notation(colours="schwarz,blau,gelb,rot")
    >>> german.read("S1-3, gelb 4"), german.write("k1 j=o4")
    ('k1-3, orange 4', 's1 j=g4')
    """

    cards: bool = False
    colours: tuple[str, ...] = ()  # a set's own names for k, b, o and r

    @cached_property
    def initials(self) -> tuple[str, ...]:
        """Each colour's first letter; or as many letters as tell it from the others."""
        return tuple(_abbreviation(name, self.colours) for name in self.colours)

    def read(self, text: str) -> str:
        """Typed tiles with the usual colours. Cards need no translation."""
        return _WORD.sub(self._usual, clean(text)) if self.colours else text

    def write(self, text: str) -> str:
        """Kibitz's own text with its tiles in this notation."""
        if self.cards:
            text = re.sub(r"\btile(?=s?\b)", "card", text)
            return NAME_PATTERN.sub(lambda found: _CARDS[NAMES.index(found[0])], text)
        return _USUAL.sub(self._own, text) if self.colours else text

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Translate the refusals that name tiles. One of a misspelling quotes it as typed."""
        try:
            yield
        except _UnknownColourError:
            raise
        except KibitzError as error:
            if self.colours or isinstance(error, IllegalMoveError | ImpossibleTilesError):
                raise type(error)(self.write(str(error))) from None
            raise

    def _usual(self, found: re.Match[str]) -> str:
        word, (start, end) = found[0], found.span()
        numbered = bool(re.search("[0-9]", found.string[max(start - 1, 0) : end + 1]))
        if word in _OTHER_WORDS and not (numbered and word in self.initials):  # j5 may be jaune 5
            return word
        for colour, spellings in enumerate(zip(self.colours, self.initials, strict=True)):
            if word in spellings:
                return COLOURS[colour] if numbered else COLOUR_NAMES[colour]
        several = len(set(word)) == len(word) and set(word) <= set(self.initials)
        if several and not any(name.startswith(word) for name in self.colours):
            # In this order no pair is one that the reader finds unclear.
            return "".join(c for c in "kbro" if self.initials[COLOURS.index(c)] in set(word))
        names = zip(self.colours, self.initials, strict=True)
        known = ", ".join(name if name == short else f"{name} ({short})" for name, short in names)
        raise _UnknownColourError(f"unknown colour {quote(word)}; the colours are {known}")

    def _own(self, found: re.Match[str]) -> str:
        if found[0] in COLOUR_NAMES:
            return self.colours[COLOUR_NAMES.index(found[0])]
        return "".join(self.initials[COLOURS.index(letter)] for letter in found[0])


USUAL = Notation()


def read_notation(notation: str | None = None, colours: str | None = None) -> Notation:
    """`notation` is `tiles` or `cards`, and `colours` is four names."""
    cards = (
        notation not in (None, "tiles")
        and pick("notation", str(notation), ("tiles", "cards")) == "cards"
    )
    if not colours:
        return Notation(cards=True) if cards else USUAL
    if cards:
        raise KibitzError(
            f"cards have suits, not the colours {quote(colours)}: give one or the other"
        )
    names = tuple(re.findall(r"[^\s,;/|]+", tidy(colours).lower()))
    if len(names) != len(COLOURS) or len(set(names)) < len(names):
        raise KibitzError(
            f"colours are four different words, like green,blue,yellow,red, not {quote(colours)}"
        )
    for name in names:
        if not _WORD.fullmatch(name) or len(name) > LONGEST_COLOUR:
            raise KibitzError(
                f"a colour is a word of up to {LONGEST_COLOUR} letters, not {quote(name)}"
            )
        if name in _OTHER_WORDS - {"j"}:
            raise KibitzError(f"a colour cannot be called {quote(name)}, which has another meaning")
    return Notation(colours=names)


def _abbreviation(name: str, names: tuple[str, ...]) -> str:
    starts = (name[:size] for size in range(1, len(name)))
    return next((s for s in starts if sum(other.startswith(s) for other in names) == 1), name)
