"""Where each tile of a turn comes from, keeping together as many as can be.

transfer  tiles that go from one row of the table, or from the rack, to one meld of the new table
home      the row where a new meld is built, because some of its tiles lie there already
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from operator import eq

from kibitz.rummikub.rules.locks import LockOutcome
from kibitz.rummikub.rules.melds import Meld
from kibitz.rummikub.rules.tiles import JOKER, Token


@dataclass(eq=False)
class Transfer:
    source: int | None  # a row; None is the rack
    target: int | None  # a meld of the new table; None is the rack
    pairs: list[tuple[Token, Token]]  # each tile as it lies now, and as it will

    @property
    def steady(self) -> int:
        """How many of its tiles keep their face."""
        return sum(starmap(eq, self.pairs))


def find_transfers(
    old: Sequence[Meld], new: Sequence[Meld], outcomes: Mapping[int, LockOutcome]
) -> tuple[list[Transfer], dict[int, int]]:
    """The transfers that make `new` out of `old` and the rack, and the homes of its melds.

    `outcomes` says where locked melds must go. For the rest, the largest transfer is chosen first.
    """
    supply = [list(meld.tokens) for meld in old]
    needs = [list(meld.tokens) for meld in new]
    transfers: list[Transfer] = []
    homes: dict[int, int] = {}

    def settle(source: int, target: int, pairs: list[tuple[Token, Token]]) -> None:
        transfers.append(transfer := Transfer(source, target, pairs))
        for now, then in pairs:
            supply[source].remove(now)
            needs[target].remove(then)
        alike = transfer.steady >= 2 or len(pairs) == len(old[source]) == len(new[target])
        if alike and target not in homes and source not in homes.values():
            homes[target] = source

    def merit(choice: tuple[int, int]) -> tuple[bool, int, bool, int]:
        source, target = choice
        pairs, before, after = choices[choice], len(old[source].tiles), len(new[target].tiles)
        weight = len(pairs) + sum(starmap(eq, pairs))  # a tile that keeps its face counts twice
        whole = len(pairs) == before == after
        return whole, weight, source not in homes.values(), -abs(after - before)

    for source, outcome in outcomes.items():
        if outcome.host is not None:
            places = [token for token in needs[outcome.host] if token.face in outcome.places]
            settle(source, outcome.host, _common(supply[source], places))
    for target, meld in enumerate(new):  # most melds are untouched, and need no transfer
        if (tokens := list(meld.tokens)) == needs[target] and tokens in supply:
            for source in range(supply.index(tokens), len(old)):
                if supply[source] == tokens and len(old[source].tiles) == len(tokens):
                    supply[source], needs[target], homes[target] = [], [], source
                    break
    wanting = [(target, lacks) for target, lacks in enumerate(needs) if lacks]
    choices = {
        (source, target): pairs
        for source, has in enumerate(supply)
        if has and (kinds := set(old[source].tiles))
        for target, lacks in wanting
        if not kinds.isdisjoint(new[target].tiles)
        if (pairs := _common(has, lacks))
    }
    while choices:
        source, target = max(choices, key=merit)
        settle(source, target, choices[source, target])
        for row, meld_at in [each for each in choices if each[0] == source or each[1] == target]:
            choices[row, meld_at] = _common(supply[row], needs[meld_at])
            if not choices[row, meld_at]:
                del choices[row, meld_at]
    transfers += (Transfer(None, i, [(t, t) for t in row]) for i, row in enumerate(needs) if row)
    transfers += (Transfer(i, None, [(t, t) for t in row]) for i, row in enumerate(supply) if row)
    return transfers, homes


def _common(has: Sequence[Token], lacks: Sequence[Token]) -> list[tuple[Token, Token]]:
    """The tiles in both. Jokers that mean the same are paired first."""
    pairs = [(token, token) for token in has if token in lacks]
    if not (spare := [token for token in has if token.tile == JOKER and token not in lacks]):
        return pairs
    wanted = [token for token in lacks if token.tile == JOKER and token not in has]
    return pairs + list(zip(spare, wanted, strict=False))
