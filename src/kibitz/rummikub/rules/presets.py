"""The house rules and their presets."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TypeVar

from kibitz.core.errors import KibitzError, check_range
from kibitz.core.options import Presets, RuleSet
from kibitz.rummikub.rules.tiles import JOKER, NAMES, ImpossibleTilesError, Tile, rank

Value = TypeVar("Value")

MOST_JOKERS = 6
HIGHEST_OPENING = 1000
DEAREST_JOKER = 10_000


def _rule(default: Value, label: str, off: str = "") -> Value:
    """A house rule and its wording. A switch that some preset has on needs words for `off` too."""
    return field(default=default, metadata={"label": label, "off": off})


@dataclass(frozen=True)
class Rules(RuleSet):
    """One rule set. Every combination of options is allowed.

    >>> rules = PRESETS.parse("cards,jokers=4")
    >>> rules.jokers, rules.wrap, str(rules)
    (4, True, 'cards,jokers=4')
    """

    preset: str = "standard"
    players: int = 2
    jokers: int = _rule(2, "Jokers")
    copies: int = _rule(2, "Copies of each tile")
    deal: int = _rule(14, "Tiles dealt")
    opening: int = _rule(30, "Points to open")
    joker_points: int = _rule(30, "A joker costs")
    single_meld_opening: bool = _rule(False, "One meld alone must be worth the opening")
    play_after_opening: bool = _rule(False, "The opening turn may go on to use the table")
    one_new_meld: bool = _rule(False, "At most one new meld a turn")
    wrap: bool = _rule(False, "Runs may pass from 13 to 1", off="Runs end at 13")
    locked_jokers: bool = _rule(False, "A meld with a joker may not be split or robbed")
    take_back: bool = _rule(False, "Table tiles may be taken back", off="No taking tiles back")
    joker_opening: bool = _rule(True, "Jokers may help to open", off="No jokers in the opening")
    last_round: bool = _rule(False, "One more turn each after the last tile is drawn")

    def __post_init__(self) -> None:
        check_range("the number of jokers", self.jokers, 0, MOST_JOKERS)
        check_range("the copies of each tile", self.copies, 2, 3)
        check_range("the tiles in a deal", self.deal, 12, 14)
        check_range("the points for an opening", self.opening, 0, HIGHEST_OPENING)
        check_range("a joker's points", self.joker_points, 1, DEAREST_JOKER)
        check_range("players", self.players, 2, 6)
        if self.players > 4 and self.copies == 2 and self.preset != "six-player":
            raise KibitzError(
                f"{self.players} players need 3 copies of each tile: "
                "set copies to 3 in the house rules, or choose the preset six-player"
            )

    @cached_property
    def tiles(self) -> tuple[Tile, ...]:
        """The whole set, in order."""
        return tuple(sorted([*range(JOKER)] * self.copies + [JOKER] * self.jokers))

    @cached_property
    def _tile_points(self) -> tuple[int, ...]:
        return (*map(rank, range(JOKER)), self.joker_points)

    def points(self, tiles: Iterable[Tile]) -> int:
        """What these tiles count on a rack."""
        return sum(map(self._tile_points.__getitem__, tiles))

    def __str__(self) -> str:
        return PRESETS.spec(self)


PRESETS = Presets(
    Rules("standard"),
    Rules("mini-rummy", jokers=4, deal=12, take_back=True),
    Rules("cards", jokers=6, deal=13, opening=40, wrap=True, take_back=True),
    Rules("six-player", jokers=4, copies=3),
)
_WORDING = {rule.name: rule.metadata for rule in fields(Rules) if rule.metadata}
LABELS: dict[str, str] = {option: words["label"] for option, words in _WORDING.items()}


def rules_in_words(rules: Rules) -> list[str]:
    """The preset's name for people, and a phrase for each house rule that differs from it.

    >>> rules_in_words(PRESETS.parse("mini-rummy,jokers=2,take_back=false,wrap=true"))
    ['Mini rummy', 'Jokers: 2', 'Runs may pass from 13 to 1', 'No taking tiles back']
    """
    phrases = [rules.preset.replace("-", " ").capitalize()]
    for option, words in _WORDING.items():
        if (value := getattr(rules, option)) == getattr(PRESETS[rules.preset], option):
            continue
        if isinstance(value, bool):
            phrases.append(words["label" if value else "off"])
        else:
            phrases.append(f"{words['label']}: {value}")
    return phrases


def needs_single_meld(rules: Rules) -> bool:
    """Whether one meld alone must be worth the opening."""
    return rules.single_meld_opening or rules.one_new_meld


def opening_tiles(rack: tuple[Tile, ...], rules: Rules) -> tuple[Tile, ...]:
    """The tiles of a rack that the opening melds may hold."""
    return rack if rules.joker_opening else tuple(tile for tile in rack if tile != JOKER)


def surplus(tiles: Iterable[Tile], rules: Rules) -> list[str]:
    """A complaint for each tile that there are too many of."""
    return [
        f"too many jokers ('j'): {count}, but the set has {rules.jokers}"
        if tile == JOKER
        else f"too many copies of {NAMES[tile]!r}: {count}, but the set has {rules.copies}"
        for tile, count in sorted(Counter(tiles).items())
        if count > (rules.jokers if tile == JOKER else rules.copies)
    ]


def check_supply(tiles: Iterable[Tile], rules: Rules) -> None:
    if complaints := surplus(tiles, rules):
        raise ImpossibleTilesError(complaints[0])
