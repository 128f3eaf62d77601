"""The opponents, as a question gives them and as the advice sums them up."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, check_range, pick, quote
from kibitz.rummikub.bots.board import MOST_PLAYERS
from kibitz.rummikub.bots.inference import NAMES, UNKNOWN
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.rules.history import Deed, Opponent
from kibitz.rummikub.rules.position import Position, unchecked
from kibitz.rummikub.rules.state import MOST_TURNS, View
from kibitz.rummikub.rules.tiles import counted

PROBABLE = 0.6
BY_TURN = "next player", "second", "third", "fourth", "fifth"


class VerdictJson(TypedDict):
    kind: str
    kinds: dict[str, float]
    text: str


class Verdict(NamedTuple):
    """What was concluded about one opponent: the chance of each kind."""

    kinds: Mapping[str, float]

    @property
    def kind(self) -> str:
        """The likeliest."""
        return max(self.kinds, key=self.kinds.__getitem__)

    @property
    def is_clear(self) -> bool:
        """Whether the two likeliest kinds are together probable."""
        return sum(sorted(self.kinds.values())[-2:]) >= PROBABLE

    def to_json(self) -> VerdictJson:
        return {"kind": self.kind, "kinds": dict(self.kinds), "text": str(self)}

    def __str__(self) -> str:
        """
        >>> print(Verdict({"casual": 0.3, "sharp": 0.5, "club": 0.2}))
        probably sharp (50%) or casual (30%)
        """
        ranked = sorted(self.kinds.items(), key=lambda item: -item[1])
        named = [f"{kind} ({min(chance, 0.99):.0%})" for kind, chance in ranked]
        (kind, most), (_, second), *_ = ranked
        if not second:
            return f"{kind}, who {KINDS[kind].blurb}"
        if most >= PROBABLE:
            return f"probably {named[0]}, who {KINDS[kind].blurb}"
        return f"probably {named[0]} or {named[1]}" if self.is_clear else "hard to tell"


def verdicts_in_words(verdicts: Sequence[Verdict]) -> str:
    texts = list(map(str, verdicts))
    if set(texts) == {"hard to tell"}:
        who = "your opponent plays" if len(texts) == 1 else "your opponents play"
        return f"It is too early to tell how {who}, so every kind is weighed."
    if len(set(texts)) == 1:
        return f"{'Your' if len(texts) == 1 else 'Each'} opponent is {texts[0]}."
    return " ".join(f"The {who} is {text}." for who, text in zip(BY_TURN, texts, strict=False))


def read_kinds(against: str | Sequence[str], opponents: int | None = None) -> tuple[str, ...]:
    """One kind for all opponents, or one for each.

    >>> read_kinds("Casual, unknown", 2), read_kinds("expert", 2)
    (('casual', 'unknown'), ('expert', 'expert'))
    """
    words = re.findall(r"[^\s,;]+", against) or [against] if isinstance(against, str) else against
    kinds = tuple(pick("kind of opponent", word, (UNKNOWN, *NAMES)) for word in words)
    if len(kinds) == 1 and isinstance(against, str):
        return kinds * (opponents or 1)
    if len(kinds) != (opponents or len(kinds) or 1):
        raise KibitzError(
            f"against names {counted(len(kinds), 'kind')}, {quote(', '.join(kinds))}, "
            f"for {counted(opponents or 1, 'opponent')}"
        )
    return kinds


def view_of(position: Position, others: Sequence[Opponent | int] | None, passes: int) -> View:
    """The view from seat 0. Unless the `others` are given, their racks are as dealt."""
    rules, unseen = position.rules, len(position.unseen_tiles())
    if others is None:
        others = [min(rules.deal, unseen // (rules.players - 1))] * (rules.players - 1)
    seen = [
        Opponent(o, bool(position.table)) if isinstance(o, int) else Opponent(*o) for o in others
    ]
    check_range("the number of opponents", len(seen), 1, MOST_PLAYERS - 1)
    rules = replace(rules, players=len(seen) + 1)
    sizes, opened, histories = zip(*seen, strict=True)
    for size, history in zip(sizes, histories, strict=True):
        check_range("an opponent's tiles", size, 1, len(rules.tiles))
        check_range("the turns in an opponent's history", len(history), 0, MOST_TURNS)
        for number in (number for deed in history for number in deed):
            check_range("a number in an opponent's history", number, 0, len(rules.tiles))
    if sum(sizes) > unseen:
        raise KibitzError(
            f"the others hold {quote(sum(sizes))} tiles, but only {unseen} are not on your rack "
            "or the table"
        )
    check_range("passes", passes, 0, len(seen))
    if passes and sum(sizes) < unseen:
        raise KibitzError(
            f"passes is {passes}, but nobody passes while the pool still holds "
            f"{counted(unseen - sum(sizes), 'tile')}"
        )
    position = unchecked(position.rack, position.table, rules, position.opened)
    deeds = (), *(tuple(Deed(*deed) for deed in history) for history in histories)
    pool = unseen - sum(sizes)
    sizes, opened = (len(position.rack), *sizes), (position.opened, *opened)
    return View(0, position, sizes, opened, pool, 0, passes, deeds)
