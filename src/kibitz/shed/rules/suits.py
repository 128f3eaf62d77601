"""A deck of suits, read from its name: `13`, `4-3+trump2/relaxed`, `7/normal` or `tarot`."""

import re
from difflib import get_close_matches
from string import ascii_lowercase
from typing import NamedTuple, cast

from kibitz.core.errors import LONGEST_QUOTE, KibitzError, TooLargeError, pick, quote
from kibitz.core.text import tidy
from kibitz.shed.rules.orders import MOST_CARDS, RULES, Order, Rule, check_size

NAMED = {"tarot": "14-14-14-14+trump21+lowjoker/relaxed"}
EXTRAS = "trump", "low", "lowjoker", "highjoker"


class Suits(NamedTuple):
    """The parts of a deck's name."""

    lengths: list[int]  # of the plain suits
    extras: dict[str, int]  # how many cards each has
    rule: Rule
    normal_play: bool


def read_name(text: str) -> Suits:
    # Spaces mean nothing, except that `5 3` is two suits and never 53 cards.
    spec = re.sub(r"(?<=[0-9])\s+(?=[0-9])", "-", tidy(text).lower().removesuffix("."))
    spec, *words = "".join(spec.split()).split("/")
    suits, *extras = spec.split("+")
    usual = "strict"
    if suits in NAMED:
        spec, _, usual = NAMED[suits].partition("/")
        suits, *extras = *spec.split("+"), *extras
    if low := re.fullmatch(r"(.*?)-?\(([0-9]+)\)", suits):
        suits, extras = low[1], [f"low{low[2]}", *extras]
    if not re.fullmatch(r"[0-9]+([-,][0-9]+)*", suits):
        near = get_close_matches(suits[:LONGEST_QUOTE], NAMED, n=1)
        hint = "a deck looks like 13, 5-3-2, 4-3+trump2/relaxed or tarot"
        hint = f"did you mean {near[0]!r}?" if near else hint
        raise KibitzError(f"unknown deck {quote(text)}; {hint}")
    lengths = [_length(digits, text) for digits in re.split("[-,]", suits)]
    options = [pick("rule", word, (*RULES, "normal")) for word in words]
    rule, *others = [option for option in options if option in RULES] or [usual]
    if others or options.count("normal") > 1:
        raise KibitzError(f"the deck {quote(text)} may have one pile rule, and /normal once")
    return Suits(lengths, _read_extras(extras, text), cast(Rule, rule), "normal" in options)


def _read_extras(extras: list[str], text: str) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for extra in extras:
        word = extra.rstrip("0123456789")
        name, digits = pick("extra", re.sub("[-_]", "", word) or extra, EXTRAS), extra[len(word) :]
        if name in lengths:
            raise KibitzError(f"the deck {quote(text)} has +{name} twice")
        if name.endswith("joker") == bool(digits):
            form = f"takes no number: +{name}" if digits else f"needs a length, as in +{name}3"
            raise KibitzError(f"{quote(extra)} {form}")
        lengths[name] = _length(digits or "1", text)
    return lengths


def _length(digits: str, text: str) -> int:
    if len(digits) > 9:
        raise TooLargeError(f"the deck {quote(text)} is too large: the limit is {MOST_CARDS} cards")
    if int(digits) == 0:
        raise KibitzError(f"the deck {quote(text)} has a suit of 0 cards")
    return int(digits)


def order_of_suits(suits: Suits) -> Order:
    lengths, extras, rule, normal_play = suits
    spec = "-".join(map(str, lengths))
    for extra in filter(extras.__contains__, EXTRAS):
        spec += f"+{extra}" if extra.endswith("joker") else f"+{extra}{extras[extra]}"
    spec += "/relaxed" if rule == "relaxed" else ""
    check_size(sum(lengths) + sum(extras.values()), f"the deck {quote(spec)}")
    free = ascii_lowercase[: 18 if "low" in extras else 19 if "trump" in extras else 26]  # s, t
    letters = list(free) if extras or len(lengths) > 1 else [""]
    if len(lengths) > len(letters):
        raise TooLargeError(f"the deck {quote(spec)} has over {len(letters)} plain suits")

    def suit(letter: str, length: int) -> list[str]:
        return [f"{letter}{rank}" for rank in range(1, length + 1)]

    tiers = (  # a suit beats every suit of an earlier tier
        [["lj"] * extras.get("lowjoker", 0)],
        [suit("s", extras.get("low", 0))],
        list(map(suit, letters, lengths)),
        [suit("t", extras.get("trump", 0))],
        [["hj"] * extras.get("highjoker", 0)],
    )
    names: list[str] = []
    below: list[int] = []
    for tier in tiers:
        lower_tiers = (1 << len(names)) - 1
        for cards in tier:
            below += [lower_tiers | ((1 << rank) - 1) << len(names) for rank in range(len(cards))]
            names += cards
    spec = next((name for name, meaning in NAMED.items() if meaning == spec), spec)
    return Order(spec + "/normal" * normal_play, tuple(names), tuple(below), rule, normal_play)
