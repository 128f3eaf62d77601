"""Cards and moves as text: `3 - X, 1 - 2, 4 - 5`.

A **move** is a card's number in its deck, or `PICK_UP`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final

from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.text import tidy

PICK_UP: Final = -1
PICK_UP_NAME: Final = "X"
REST: Final = "rest"
LONGEST_NAME = 40

Words = tuple[str, ...]

_NUMBERED = re.compile(r"([a-z]?)([0-9]+)|[lh]j")
RANK = r"[0-9]{1,9}|n(?:\s*/\s*[1-9][0-9]?)?(?:\s*[-+]\s*[0-9]{1,9})?"
_RANGE = re.compile(
    rf"(?<![\w.])(?P<suit>[a-z]?)(?P<first>{RANK})"
    rf"(?:\s*\.{{2,3}}\s*(?P=suit)?(?P<last>{RANK})(?:\s*:\s*(?P<step>[1-9][0-9]?))?)?(?![\w/:])",
    re.IGNORECASE,
)


def words(text: str) -> Words:
    """The words of typed text, without separators, `?` and `!`, or a final full stop.

    >>> words("3 – X?!, A1.")
    ('3', 'X', 'A1')
    """
    parts = re.split(r"[\s,;-]+", tidy(text).removesuffix("."))
    return tuple(word for part in parts if (word := part.rstrip("?!")))


class Notation:
    """Reads and writes the cards and moves of one deck. A card's name may be several words."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._has_dashes = any("-" in tidy(name) for name in names)
        self._moves: dict[Words, int] = {_key(words(PICK_UP_NAME)): PICK_UP}
        for card, name in enumerate(names):
            self._add(card, name)
        self._longest = max(map(len, self._moves))
        self._refuse_ambiguity()
        # Each suit's highest rank. Ranges are read only where they cannot be part of a name.
        numbered = [_NUMBERED.fullmatch(name.casefold()) for name in names]
        ranks = [(card[1], int(card[2])) for card in numbered if card and card[2]]
        self._tops = dict(sorted(ranks)) if all(numbered) else {}

    def name(self, move: int) -> str:
        """A card's name, or `X`."""
        return PICK_UP_NAME if move == PICK_UP else self._names[move]

    def write(self, moves: Iterable[int]) -> str:
        """Moves in pairs."""
        names = [self.name(move) for move in moves]
        return ", ".join(" - ".join(names[at : at + 2]) for at in range(0, len(names), 2))

    def moves(self, text: str, numbered: bool = True) -> Iterator[int]:
        """The moves that a text names, legal or not. Pairs may be `numbered`: `1. 3 - X 2. 1`."""
        typed, at, plies = words(text), 0, 0
        while at < len(typed):
            # Only the right number in the right place, or the 4 of `1 - 4. X` would vanish.
            if numbered and plies % 2 == 0 and typed[at] == f"{plies // 2 + 1}.":
                at += 1
                continue
            keys = (_key(typed[at : at + length]) for length in range(self._longest, 0, -1))
            if (key := next((key for key in keys if key in self._moves), None)) is None:
                raise self._unknown(typed[at])
            yield self._moves[key]
            at, plies = at + len(key), plies + 1

    def move(self, text: str) -> int:
        """The one move that a text names."""
        moves = list(self.moves(text, numbered=False))
        if len(moves) != 1:
            raise KibitzError(f"{quote(text)} is not one move: name a card, or X to pick up")
        return moves[0]

    def cards(self, names: str | Iterable[str | int]) -> list[int]:
        """The cards in a list of names, or in one text. A lone dash means none.

        >>> Notation("123456789").cards("1..N/2:2, N-1..N")
        [0, 2, 7, 8]
        """
        cards: list[int] = []
        for typed in [names] if isinstance(names, str) else map(str, names):
            text = tidy(typed)
            if self._tops and (".." in text or "n" in text.lower()):
                text = _RANGE.sub(self._spell_out, text)
            # Between moves a dash only parts them, but here `1-4` might mean four cards.
            if "-" in text and words(text) and not self._has_dashes:
                raise KibitzError(
                    f"{quote(typed)} has a dash; part cards by commas"
                    + ", or write a range as 1..4" * bool(self._tops)
                )
            cards += self.moves(text, numbered=False)
        if PICK_UP in cards:
            raise KibitzError(f"{PICK_UP_NAME!r} is a pick-up, not a card")
        return cards

    def is_rest(self, names: list[str]) -> bool:
        """Whether a list of names is just the word `rest`, and no card is called that."""
        return len(names) == 1 and tidy(names[0]).casefold() == REST and (REST,) not in self._moves

    def _spell_out(self, found: re.Match[str]) -> str:
        """The names of the cards in a range, or of one that is counted from the top."""
        suit, whole = found["suit"].casefold(), quote(found[0])
        if not found["last"] and found["first"].isdigit():
            return found[0]
        if suit not in self._tops:
            example = next(iter(self._tops))
            raise KibitzError(f"{whole} needs a suit of this deck, as in {example}1..{example}N")
        top = self._tops[suit]
        first, last = (
            read_rank(found["first"], top),
            read_rank(found["last"] or found["first"], top),
        )
        if not (1 <= first <= top and 1 <= last <= top):
            raise KibitzError(f"{whole} lies outside the cards {suit}1 to {suit}{top}")
        if first > last:
            raise KibitzError(f"the range {whole} is empty: it runs from {first} down to {last}")
        return " ".join(f"{suit}{rank}" for rank in range(first, last + 1, int(found["step"] or 1)))

    def _unknown(self, word: str) -> KibitzError:
        if self._names[-1] == str(len(self._names)) and self._names[0] == "1":
            return KibitzError(f"unknown card {quote(word)}; the cards are 1 to {self._names[-1]}")
        return unknown("card", word, self._names)

    def _add(self, card: int, name: str) -> None:
        key = _key(words(name))
        plain = tidy(name).isprintable() and "|" not in tidy(name) and not tidy(name).endswith(".")
        if not key or len(name) > LONGEST_NAME or not plain:
            raise KibitzError(
                f"{quote(name)} cannot name a card: use up to {LONGEST_NAME} printable "
                "characters, with a letter or digit, no | and no final full stop"
            )
        if (other := self._moves.setdefault(key, card)) == PICK_UP:
            raise KibitzError(f"{quote(name)} cannot name a card: it means a pick-up")
        if other != card:
            same = self._names[other] == name
            also = "" if same else f", the first time as {quote(self._names[other])}"
            raise KibitzError(f"the card {quote(name)} is listed twice{also}")

    def _refuse_ambiguity(self) -> None:
        """With cards `red`, `ace` and `red ace`, a list of moves would have two readings."""
        first_words = {key[0] for key in self._moves}
        for key, card in self._moves.items():
            if any(key[:at] in self._moves and key[at] in first_words for at in range(1, len(key))):
                raise KibitzError(f"the card {quote(self._names[card])} reads as two moves")


notation_of = lru_cache(maxsize=256)(Notation)  # by a deck's names


def read_rank(text: str, top: int) -> int:
    """A number, or `N`, `N-3` or `N/2+1`, where N is `top` and division rounds down."""
    if counted := re.fullmatch(r"n(?:/([0-9]+))?([-+][0-9]+)?", "".join(text.lower().split())):
        return top // int(counted[1] or 1) + int(counted[2] or 0)
    return int(text)


def _key(typed: Words) -> Words:
    return tuple(word.casefold() for word in typed)
