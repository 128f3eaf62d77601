"""Tiles as people type them. This is the spelling; `reader` makes melds and positions of it.

r4  4r  red 4  red:4    one tile; b is blue, k is black, and y or yellow is orange
r1-3  kor12  red 1 2 3  several
R4-R5-J  (4, 'red')     as programs write them
Q♠  10h  AS             cards
j  joker  j=r4  j(r4)   a joker, perhaps named; `2 jokers` is two

What could be read in two ways is refused.
"""

import re
from difflib import get_close_matches
from itertools import pairwise, takewhile
from typing import NamedTuple

from kibitz.core.errors import KibitzError, TooLargeError, quote
from kibitz.core.text import tidy
from kibitz.rummikub.rules.melds import SHORTEST
from kibitz.rummikub.rules.presets import MOST_JOKERS
from kibitz.rummikub.rules.rows import UNNAMED, Row
from kibitz.rummikub.rules.tiles import COLOUR_NAMES, JOKER, RANKS, Token, tile_of

LONGEST_TEXT = 10_000  # characters; the largest set, written out in words, takes a fifth of that

_LETTERS = {"k": 0, "b": 1, "o": 2, "y": 2, "r": 3}
_COLOUR_WORDS = {word: colour for colour, word in enumerate(COLOUR_NAMES)} | {"yellow": 2}
_SUIT_WORDS = (
    "c ♣ ♧ club clubs",
    "s ♠ ♤ spade spades",
    "d ♦ ♢ diamond diamonds",
    "h ♥ ♡ heart hearts",
)
_SUITS = {word: colour for colour, words in enumerate(_SUIT_WORDS) for word in words.split()}
_COURT = {"a": 1, "t": 10, "j": 11, "q": 12, "k": 13, "ace": 1, "jack": 11, "queen": 12, "king": 13}
_UNCLEAR = {
    "bl": "b for blue, or k for black",
    "bk": "k for black, or kb for black and blue",
    "or": "o for orange, or ro for red and orange",
}
JOKER_WORDS = ("j", "joker", "jk", "🃏")  # not *, which marks a changed meld

_SIGNS = "♣♧♠♤♦♢♥♡"
_CARD_RANK = "|".join(["[0-9]{1,3}", *sorted(_COURT, key=len, reverse=True)])
_CARD = re.compile(rf"({_CARD_RANK})([csdh{_SIGNS}])|([csdh{_SIGNS}])({_CARD_RANK})")
_SPACED_CARDS = re.compile(
    rf"(?<![\w{_SIGNS}])((?:[0-9]{{1,2}} (?:(?:{_CARD_RANK}) ){{0,12}})?(?:{_CARD_RANK}))"
    rf"(?: ([{_SIGNS}])(?!\w)| of (club|spade|diamond|heart)s?\b)"
)
_SPACED_END = re.compile(r"([-=][a-z]{3,6}) (?=[0-9])|(=[0-9]+) (?=[a-z]{3,6}\b)")
_TILE = re.compile(r"([a-z]*)([0-9]{1,3})|([0-9]{1,3})([a-z]+)")
_WHOLE_TILE = re.compile(r"(?:j=)?[a-z]+[0-9]+|[0-9]+[a-z]+")
_GLUED = re.compile(r"(?:[kbory]+[0-9]{1,2}){2,}")
_COLOUR = "|".join(_COLOUR_WORDS)
_ONE_TILE = rf"(?:[kbory]|(?:{_COLOUR}) ?)[0-9]{{1,2}}"
_PAIRED = rf"{_COLOUR}|[kbory]|joker|j"
_BRACKETED_FACE = re.compile(rf"\b(j|joker) ?\(({_ONE_TILE}|(?:{_CARD_RANK})[csdh{_SIGNS}])\)")
_PAIR = re.compile(rf"[(\[] *(?:([0-9]+) *, *({_PAIRED})|({_PAIRED}) *, *([0-9]+)) *[)\]]")
_COLON = re.compile(rf"\b(j|joker):[0-9]\b|\b({_PAIRED}):|(?<=[0-9]):(?=(?:{_PAIRED})\b)")
_SEVERAL_JOKERS = re.compile(r"(?<![^ ,])([2-6]) jokers\b")
_FILLER = re.compile(r"""["'‘’“”_]|^[ \t]*[-•] |\band(?: a(?= joker))?\b""", re.MULTILINE)
_DOUBTS = {
    re.compile(rf"\b(?:j|joker) as {_ONE_TILE}"): "write j=r7 to name a joker, or A♠ for the ace",
    re.compile(rf"\b(?:{_COLOUR}) [0-9]+s\b"): "an s after a number is spades, so name each tile",
}


class _Word(NamedTuple):
    """Colours without ranks, or ranks without colours, wait for the words beside them."""

    text: str
    colours: tuple[int, ...] = ()
    ranks: tuple[int, ...] = ()


def clean(text: str) -> str:
    """Typed text in lower case, without quotes, underscores, bullets, `and` or a final stop."""
    if len(text) > LONGEST_TEXT:
        raise TooLargeError(f"the tiles {quote(text)} take over {LONGEST_TEXT:,} characters")
    text = _FILLER.sub(" ", "\n".join(tidy(text).lower().splitlines()))
    text = _COLON.sub(r"\1\2 ", _PAIR.sub(_paired_tile, text))
    return _BRACKETED_FACE.sub(r"\1=\2", text).strip().removesuffix(".")


def _paired_tile(pair: re.Match[str]) -> str:
    """The tile of `(4, red)` or `(red, 4)`. A joker's number means nothing."""
    number, colour = sorted(filter(None, pair.groups()))
    return " joker " if colour in JOKER_WORDS else f" {colour}{number} "


def uses_cards(text: str) -> bool:
    """Whether the text names a playing card."""
    words = re.findall(rf"[\w{_SIGNS}]+", clean(text))
    return any(word in _SUITS or _CARD.fullmatch(word) for word in words)


def read_words(text: str, wrap: bool) -> list[Row]:
    """The tiles of clean text: a row for each part between commas."""
    text = " ".join(text.split())
    if text in ("none", "empty"):
        return []
    _check_spelling(text)
    parts = [part.split() for part in _glue(text).split(",")]
    suited = any(typed in _SUITS for part in parts for typed in part)
    if suited and any(len(before) > 2 and part == ["j"] for before, part in pairwise(parts)):
        raise _unclear(text, "write `joker`, or the jack with its suit")
    rows: list[Row] = []
    colours: tuple[int, ...] = ()
    borrowed = False  # the last part took its colours from the one before
    for part in parts:
        words = [word for typed in part for word in _words(typed, wrap, suited)]
        halves = [word for word in words if bool(word.colours) != bool(word.ranks)]
        if halves and halves[0].ranks and halves[-1].colours:  # 4 red 5 blue
            if borrowed:  # red 3, 4, 5 blue
                raise _unclear(text, "put the colours all before their numbers, or all after")
            row, colours = _row(words[::-1], (), step=-1)[0][::-1], ()
        else:  # red 4 blue 5; and a part without colours may go on, as in red 1, 2, 3
            borrowed = bool(halves) and not any(word.colours for word in words)
            row, colours = _row(words, () if any(w.colours for w in words) else colours, step=1)
            _check_no_count(words, borrowed)
        rows.append(row)
    return rows


def _check_spelling(text: str) -> None:
    for pattern, advice in _DOUBTS.items():
        if found := pattern.search(text):
            raise _unclear(found[0], advice)
    for part in text.split(","):
        # Read as a range, the dash of `r1 r2 r3 - r5 r6 r7` would add a tile.
        dashes = re.findall(r"(\S+) - (\S+)", part)
        plain = all(last.isdigit() and not first.isdigit() for first, last in dashes)  # r1 - 3
        if not plain and len(re.findall(rf"\S*[0-9{_SIGNS}]\S*|\b[ajqk][csdh]\b", part)) > 2:
            raise _unclear(part.strip(), "part melds by commas, and write a range as r1-3")


def _check_no_count(words: list[_Word], borrowed: bool) -> None:
    """The 2 of `red 5 6 2 joker` is out of order, so it may well count the jokers."""
    for place, (word, following) in enumerate(pairwise(words)):
        if word.text.isdigit() and following.text in JOKER_WORDS and not following.ranks:
            number, *before = (w.ranks[-1] for w in takewhile(lambda w: w.ranks, words[place::-1]))
            rising = number > before[0] if before else not borrowed
            falling = before[:2] == [number + 1, number + 2]
            if number <= MOST_JOKERS and not (rising or falling):
                advice = f"write j for each joker, or give the {number} its own colour"
                raise _unclear(f"{word.text} {following.text}", advice)


def _glue(text: str) -> str:
    """Close up the spaces inside `q ♠`, `queen of spades`, `r1 - 3` and `j = red 4`."""
    text = re.sub(r" ?([-=]) ?", r"\1", text)
    text = _SEVERAL_JOKERS.sub(lambda count: " ".join(["joker"] * int(count[1])), text)
    if text.partition(" ")[0] not in set(_SIGNS):  # in `♥ 5 ♠ 6`, each suit comes first
        text = _SPACED_CARDS.sub(
            lambda cards: " ".join(n + (cards[2] or cards[3][0]) for n in cards[1].split()), text
        )
    return _SPACED_END.sub(r"\1\2", text)


def _row(words: list[_Word], colours: tuple[int, ...], step: int) -> tuple[Row, tuple[int, ...]]:
    """Words whose colours come before their ranks, and the colours that still hold after them."""
    row: list[Token] = []
    waiting = None  # a colour that has had no rank yet
    for word in words:
        # In `4 red black joker`, black may be the joker's colour or the 4's.
        if waiting and word.colours and (word.ranks or (step < 0 and row[-1:] == [UNNAMED])):
            break
        if word.colours and not word.ranks:
            colours, waiting = (colours if waiting else ()) + word.colours, word
            continue
        if not word.ranks:
            row.append(UNNAMED)  # a black joker is a joker
        elif not (word.colours or colours):
            raise KibitzError(f"the number {quote(word.text)} has no colour, as in r4 or red 4")
        elif "=" in word.text:
            row.append(Token(JOKER, tile_of(word.colours[0], word.ranks[0])))
        else:
            tiles = [tile_of(c, rank) for c in word.colours or colours for rank in word.ranks]
            row += [Token(tile, tile) for tile in tiles[::step]]
            colours = () if word.colours else colours  # the 2 of `r4 2` could mean two copies
        waiting = None
    if waiting:
        raise KibitzError(f"the colour {quote(waiting.text)} has no number")
    return tuple(row), colours


def _words(text: str, wrap: bool, suited: bool) -> list[_Word]:
    if suited and text in _COURT:  # hearts 10 j q
        return [_Word(text, (), (_COURT[text],))]
    if _GLUED.fullmatch(text):
        return [_word(tile, tile) for tile in re.findall("[a-z]+[0-9]+", text)]
    if _is_chain(pieces := text.split("-")):
        return [word for piece in pieces for word in _words(piece, wrap, suited)]
    if "=" in text:
        joker, _, face = text.partition("=")
        word = _word(face, text)
        if joker not in JOKER_WORDS or len(word.colours) != 1 or not word.ranks:
            raise KibitzError(f"a joker is named as in j=r7, not {quote(text)}")
        return [word]
    return [_range(text, wrap) if "-" in text else _word(text, text)]


def _is_chain(pieces: list[str]) -> bool:
    """Whether dashes part whole tiles, as in `r4-r5-j`. Two tiles with a dash are a range."""
    whole = (p in JOKER_WORDS or _CARD.fullmatch(p) or _WHOLE_TILE.fullmatch(p) for p in pieces)
    return len(pieces) >= SHORTEST and all(whole)


def _range(text: str, wrap: bool) -> _Word:
    ends = [_word(end, text) for end in text.split("-")]
    if not ends[0].ranks and ends[0].colours:  # red-4
        ends[:2] = [_Word(text, ends[0].colours, () if ends[1].colours else ends[1].ranks)]
    colours = {end.colours for end in ends if end.colours}
    if len(colours) > 1 or not all(end.ranks for end in ends):
        raise KibitzError(f"a range is two ranks of one colour, as in r1-3, not {quote(text)}")
    ranks = list(ends[0].ranks)
    for end in ends[1:]:
        steps = (end.ranks[0] - ranks[-1]) % RANKS
        if len(ends) > 2 and steps != 1:
            raise _unclear(text, "part tiles by spaces, or write r1-3")
        # Even with wrap, r5-3 is more likely three tiles written downwards than twelve.
        if not steps or (end.ranks[0] < ranks[-1] and not (wrap and steps <= RANKS // 2)):
            raise KibitzError(f"the range {quote(text)} must go upwards")
        ranks += [(ranks[-1] + step) % RANKS + 1 for step in range(steps)]
    return _Word(text, colours.pop() if colours else (), tuple(ranks))


def _word(text: str, whole: str) -> _Word:
    if text in JOKER_WORDS:
        return _Word(whole)
    if colours := _colours(text):
        return _Word(whole, colours)
    if card := _CARD.fullmatch(text):
        return _Word(whole, (_SUITS[card[2] or card[3]],), _rank(card[1] or card[4], whole))
    if tile := _TILE.fullmatch(text):
        letters = tile[1] or tile[4]
        if not letters or _colours(letters):
            return _Word(whole, _colours(letters or ""), _rank(tile[2] or tile[3], whole))
    if text == "*":
        raise _unclear(whole, "write j for a joker, and name each copy of a tile")
    near = get_close_matches(text, ("joker", *_COLOUR_WORDS), n=1)
    advice = f"did you mean {near[0]!r}?" if near else "tiles are written as in r7, red 7, 7♥ or j."
    raise KibitzError(
        f"unknown tile {quote(whole)}; {advice} The colours are k black, b blue, o orange and "
        "r red; name a set's own with --colours"
    )


def _colours(text: str) -> tuple[int, ...]:
    if text in _UNCLEAR:
        raise _unclear(text, f"write {_UNCLEAR[text]}")
    if (colour := _COLOUR_WORDS.get(text, _SUITS.get(text))) is not None:
        return (colour,)
    colours = [_LETTERS[letter] for letter in text if letter in _LETTERS]
    return tuple(colours) if len(set(colours)) == len(text) else ()


def _rank(text: str, whole: str) -> tuple[int]:
    rank = _COURT.get(text) or int(text)
    if not 1 <= rank <= RANKS:
        raise KibitzError(f"unknown tile {quote(whole)}: ranks go from 1 to {RANKS}")
    return (rank,)


def _unclear(text: str, advice: str) -> KibitzError:
    return KibitzError(f"{quote(text)} is unclear: {advice}")
