"""The house rules and their presets."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from kibitz.core.errors import check_range
from kibitz.core.options import Presets, RuleSet
from kibitz.rummikub.rules.tiles import JOKER, NAMES, ImpossibleTilesError, Tile, counts_of, rank

MOST_JOKERS = 6
HIGHEST_OPENING = 1000
DEAREST_JOKER = 10_000


@dataclass(frozen=True)
class Rules(RuleSet):
    """One rule set. Every combination of options is allowed.

    >>> rules = PRESETS.parse("cards,jokers=4")
    >>> rules.jokers, rules.wrap, str(rules)
    (4, True, 'cards,jokers=4')
    """

    preset: str = "standard"
    players: int = 2
    jokers: int = 2
    copies: int = 2  # of each tile
    deal: int = 14
    opening: int = 30  # what a player's first melds must be worth
    joker_points: int = 30
    single_meld_opening: bool = False  # one meld alone must reach `opening`
    play_after_opening: bool = False  # the opening turn may go on to use the table
    one_new_meld: bool = False  # the table grows by at most one meld a turn
    wrap: bool = False  # a run may pass from 13 to 1
    locked_jokers: bool = False  # a meld with a joker may not be split or robbed
    take_back: bool = False  # table tiles may end the turn on the rack
    joker_opening: bool = True  # the opening melds may hold jokers
    last_round: bool = False  # once the pool is empty, each player has one more turn

    def __post_init__(self) -> None:
        check_range("jokers", self.jokers, 0, MOST_JOKERS)
        check_range("copies", self.copies, 2, 3)
        check_range("deal", self.deal, 12, 14)
        check_range("opening", self.opening, 0, HIGHEST_OPENING)
        check_range("joker_points", self.joker_points, 1, DEAREST_JOKER)
        roomy = self.copies == 3 or self.preset == "six-player"
        check_range(f"players with {self.copies} copies", self.players, 2, 6 if roomy else 4)

    @cached_property
    def supply(self) -> tuple[int, ...]:
        """How many of each tile the set holds."""
        return (self.copies,) * JOKER + (self.jokers,)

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


def needs_single_meld(rules: Rules) -> bool:
    """Whether one meld alone must be worth the opening."""
    return rules.single_meld_opening or rules.one_new_meld


def opening_tiles(rack: tuple[Tile, ...], rules: Rules) -> tuple[Tile, ...]:
    """The tiles of a rack that the opening melds may hold."""
    return rack if rules.joker_opening else tuple(tile for tile in rack if tile != JOKER)


def surplus(tiles: Iterable[Tile], rules: Rules) -> list[str]:
    """A complaint for each tile that there are too many of."""
    counts = counts_of(tiles)
    if counts[JOKER] <= rules.jokers and max(counts[:JOKER]) <= rules.copies:
        return []  # every line of a batch comes this way
    return [
        f"too many jokers ('j'): {count}, but these rules have jokers={rules.jokers}"
        if tile == JOKER
        else f"too many copies of {NAMES[tile]!r}: {count}, but the set has {rules.copies}"
        for tile, count in enumerate(counts)
        if count > rules.supply[tile]
    ]


def check_supply(tiles: Iterable[Tile], rules: Rules) -> None:
    if complaints := surplus(tiles, rules):
        raise ImpossibleTilesError(complaints[0])
