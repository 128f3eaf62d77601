"""The cycles of drawn play.

Take the positions with an empty pile as nodes, and the tricks in which neither player errs as
edges. A **cycle** here is a strongly connected component of that graph that has an edge: positions
among which play can go round for ever, perhaps by several routes.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
from typing_extensions import TypedDict

from kibitz.core.errors import TooLargeError
from kibitz.core.runtime import progress
from kibitz.shed.exact.bulk import MoveFinder
from kibitz.shed.exact.solver import Masks
from kibitz.shed.exact.table import Table
from kibitz.shed.exact.value import Value
from kibitz.shed.rules.notation import PICK_UP, notation_of
from kibitz.shed.rules.position import Deck, Position, deal_of

Node = TypeVar("Node", bound=Hashable)
Ranking = Callable[[Position], list[tuple[int, Value]]]  # `Table.moves`, perhaps with a cache

FEW_DRAWS = 64  # deals; so few are grouped sooner than a kernel is loaded
MOST_STEPS = 10_000_000  # drawn positions, with any pile; one suit of 32 has 6.2 million


class HandsJson(TypedDict):
    hand: list[str]
    opponent: list[str]


class CycleJson(HandsJson):
    line: str
    size: int
    reached_by: int
    closed: bool


class GroupJson(TypedDict):
    cycles: list[int]
    deals: int
    examples: list[HandsJson]


@dataclass(frozen=True)
class Cycle:
    """Drawn deals that all lead to each other, and a shortest way round from one of them."""

    position: Position
    line: tuple[int, ...]
    size: int  # the deals on it
    reached_by: int  # the deals that can come to it, those on it included
    closed: bool  # whether every move that leaves it loses

    def to_json(self) -> CycleJson:
        """As the command prints it with `--json`."""
        line = notation_of(self.position.deck.names).write(self.line)
        return {
            **hands_json(self.position),
            "line": line,
            "size": self.size,
            "reached_by": self.reached_by,
            "closed": self.closed,
        }


@dataclass(frozen=True)
class Group:
    """The drawn deals that can come to just the same cycles."""

    cycles: tuple[int, ...]  # places in the census's `cycles`
    deals: int
    examples: tuple[Position, ...]

    def to_json(self) -> GroupJson:
        """As the command prints it with `--json`."""
        examples = list(map(hands_json, self.examples))
        return {"cycles": list(self.cycles), "deals": self.deals, "examples": examples}


def hands_json(position: Position) -> HandsJson:
    named = position.deck.named
    return {"hand": named(position.hand), "opponent": named(position.opponent)}


def group_draws(
    table: Table, rank: Ranking, drawn: Masks, examples: int
) -> tuple[tuple[Cycle, ...], tuple[Group, ...]]:
    """The cycles of a deck's deals, and the deals by the cycles they reach; the largest first."""
    deck = table.deck
    if len(drawn) > FEW_DRAWS:
        finder = MoveFinder(table, 0)
        successors, rank = successors_in_bulk(deck, finder, drawn), cache(finder.drawing)
    else:
        ends = {hand: tricks(rank, deal_of(deck, hand)) for hand in drawn.tolist()}
        successors = {hand: sorted(end.hand for _, end in ends[hand]) for hand in ends}

    members: dict[int, list[int]] = {}  # of each cycle, by its lowest hand
    reach: dict[int, frozenset[int]] = {}
    for component in components(successors):
        inside, lowest = set(component), min(component)
        following = {after for hand in component for after in successors[hand]}
        reached = {reach[after] for after in following - inside}
        if following & inside:
            members[lowest] = component
            reached.add(frozenset([lowest]))
        cycles = reached.pop() if len(reached) == 1 else frozenset[int]().union(*reached)
        reach.update(dict.fromkeys(component, cycles))
    groups = defaultdict(list)
    for hand in successors:
        groups[reach[hand]].append(hand)
    reached_by = dict.fromkeys(sorted(members), 0)
    for cycles, hands in groups.items():
        for lowest in cycles:
            reached_by[lowest] += len(hands)

    found, places = list[Cycle](), {}
    with progress.task("Following the cycles", len(members)) as advance:
        for lowest in sorted(reached_by, key=lambda hand: -reached_by[hand]):
            places[lowest] = len(found)
            line = _way_round(deck, rank, successors, lowest, set(members[lowest]))
            size, closed = len(members[lowest]), len(reach[lowest]) == 1
            found.append(Cycle(deal_of(deck, lowest), line, size, reached_by[lowest], closed))
            advance(1)
    return tuple(found), tuple(
        Group(
            tuple(sorted(places[lowest] for lowest in cycles)),
            len(hands),
            tuple(deal_of(deck, hand) for hand in hands[:examples]),
        )
        for cycles, hands in sorted(groups.items(), key=lambda pair: -len(pair[1]))
    )


def tricks(rank: Ranking, start: Position) -> Iterator[tuple[tuple[int, ...], Position]]:
    """Each way to finish a trick, and where it ends.

    A player who is losing makes any move, and one who is winning makes the quickest. In a draw, or
    without distances, a player makes any move that keeps the result.
    """
    waiting = [(tuple[int, ...](), start, value.sign) for _, value in rank(start)[:1]]
    seen = set()  # under the relaxed rule, several lines build the same pile
    while waiting:
        line, position, sign = waiting.pop()
        if line and (line[-1] == PICK_UP or position.is_over):
            yield line, position
            continue
        if sign < 0:
            moves = position.moves()
        else:
            ranked = rank(position)
            moves = [move for move, value in ranked if value.sign == sign]
            moves = moves if ranked[0][1].distance is None else moves[:1]
        for move in reversed(moves):
            if (after := position.play(move), sign) not in seen:
                seen.add((after, sign))
                waiting.append(((*line, move), after, -sign))


def successors_in_bulk(deck: Deck, finder: MoveFinder, drawn: Masks) -> dict[int, list[int]]:
    """For each drawn deal, the deals where its `tricks` end. All deals advance a ply at a time."""
    successors: dict[int, set[int]] = {hand: set() for hand in drawn.tolist()}
    origins, hands, piles, steps = drawn, drawn, np.zeros_like(drawn), len(drawn)
    while len(hands):
        zeros = np.zeros_like(hands)
        moves, opponents = finder.scoring(hands, piles, zeros, zeros), deck.cards ^ hands ^ piles
        ended = moves > deck.cards
        for origin, end in zip(origins[ended].tolist(), opponents[ended].tolist(), strict=True):
            successors[origin].add(end)
        steps += int(np.bitwise_count(moves & deck.cards).sum())
        check_steps(deck, len(drawn), steps)
        by_card = [(np.flatnonzero(moves >> card & 1), 1 << card) for card in range(deck.size)]
        played = [np.stack([origins[at], opponents[at], piles[at] | card]) for at, card in by_card]
        origins, hands, piles = np.unique(np.hstack(played), axis=1)
    return {hand: sorted(ends) for hand, ends in successors.items()}


def check_steps(deck: Deck, draws: int, steps: int) -> None:
    if steps > MOST_STEPS:
        raise TooLargeError(
            f"the {draws:,} drawn deals of {deck} are too many to group: their tricks "
            f"have at least {steps:,} drawn positions, and the limit is {MOST_STEPS:,}"
        )


def components(successors: Mapping[Node, Sequence[Node]]) -> Iterator[list[Node]]:
    """Tarjan's strongly connected components, each after all those that it leads to.

    SciPy has this, but takes longer to import than a small census takes.
    """
    lows: dict[Node, int] = {}  # the lowest place in `stack` that a node is known to reach
    stack: list[Node] = []
    for root in successors:
        if root in lows:
            continue
        lows[root], path = 0, [(root, 0, iter(successors[root]))]
        stack.append(root)
        while path:
            node, place, untried = path[-1]
            for after in untried:
                if after not in lows:
                    lows[after] = len(stack)
                    path.append((after, len(stack), iter(successors[after])))
                    stack.append(after)
                    break
                lows[node] = min(lows[node], lows[after])
            else:
                path.pop()
                if lows[node] < place:
                    lows[path[-1][0]] = min(lows[path[-1][0]], lows[node])
                    continue
                component, stack[place:] = stack[place:], []
                lows.update(dict.fromkeys(component, len(successors)))
                yield component


def _way_round(
    deck: Deck, rank: Ranking, successors: Mapping[int, list[int]], start: int, inside: set[int]
) -> tuple[int, ...]:
    """The moves of the fewest tricks that bring a deal back."""
    parents: dict[int, int] = {}
    for hand in (queue := [start]):
        new = [after for after in successors[hand] if after in inside and after not in parents]
        parents.update(dict.fromkeys(new, hand))
        queue += new
        if start in parents:
            break
    line, hand = tuple[int, ...](), start
    while not line or hand != start:
        ways = tricks(rank, deal_of(deck, parents[hand]))
        line, hand = next(moves for moves, end in ways if end.hand == hand) + line, parents[hand]
    return line
