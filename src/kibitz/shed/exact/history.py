"""Exact values within a game, which repetition and the move limit can draw.

A quickest win never repeats a position, so one that has come up once is no obstacle. One that has
come up twice is a **dead end**, since reaching it again draws. The values in a game are therefore
those of the table's game with its dead ends drawn, and with no win beyond the move limit.

A dead end can only delay a win or spoil it, so the table's distance is a lower bound. The search
follows the winner's quickest strategy by those bounds, corrects them where it meets a dead end, and
repeats until that strategy leads only to positions from which no dead end is in reach.
"""

from collections import defaultdict
from functools import lru_cache
from math import inf
from typing import NamedTuple

from kibitz.core.runtime import progress
from kibitz.shed.exact.solving import table_for
from kibitz.shed.exact.value import WIN, Outcome, Value
from kibitz.shed.rules.position import Position
from kibitz.shed.rules.state import State

FIRST_ROUND = 64  # positions to expand before the bounds are first corrected
# The most to expand, which keeps a hint to seconds. A position costs more in a larger deck.
# Positions further off than these keep the table's values.
SMALL_DECK, MOST_IN_SMALL_DECKS, MOST_IN_OTHERS = 10, 30_000, 2_000


class Node(NamedTuple):
    """A position that the table calls a win for the player in question."""

    position: Position
    winner_moves: bool
    bound: int  # the plies to the end, at the least


Plies = dict[Node, float]


def exact_moves(state: State) -> list[tuple[int, Value]]:
    """Each move with its value in this game, best first.

    Among draws, the wins that the opponent must spoil come first, the slowest to spoil leading.
    """
    values, delays = dict(table_moves(state.position)), defaultdict[int, float](float)
    for we_win in True, False:
        result: Outcome = "win" if we_win else "loss"
        roots = _nodes_after(state.position, result)
        search = _Search(state, we_win, list(roots.values()))
        to_win = search.plies_to_win()
        to_spoil = search.plies_to_spoil() if we_win else {}
        for move, root in roots.items():
            if to_win[root] < state.plies_left:
                values[move] = Value(result, int(to_win[root] + 1 + we_win) // 2)
            else:
                values[move], delays[move] = Value("draw"), to_spoil.get(root, 0)
    return sorted(values.items(), key=lambda pair: (pair[1], delays[pair[0]]), reverse=True)


@lru_cache(maxsize=2**15)
def table_moves(position: Position) -> list[tuple[int, Value]]:
    """The moves by the table alone. Successive turns of a game ask about the same positions."""
    return table_for(position).moves(position)


class _Search:
    """Finds how many plies one player needs to win: the one now to move, or the other."""

    def __init__(self, state: State, mover_wins: bool, roots: list[Node]) -> None:
        self._roots, self._plies_left = roots, state.plies_left
        is_small = state.position.deck.size <= SMALL_DECK
        self._most = MOST_IN_SMALL_DECKS if is_small else MOST_IN_OTHERS
        self._dead_ends = set[Node]()
        for position, same_mover in state.dead_ends():
            value, winner_moves = table_for(position).probe(position), same_mover == mover_wins
            if value.sign == (1 if winner_moves else -1):
                self._dead_ends.add(_node(position, winner_moves, WIN - abs(value.score)))
        self._children: dict[Node, list[Node]] = {}  # of the nodes that have been expanded
        self._parents = {root: list[Node]() for root in roots}

    def plies_to_win(self) -> Plies:
        """They are infinite where the win is spoilt."""
        plies = self._from_bounds()
        if self._expand(plies):
            with progress.task("Checking for repetition") as advance:
                while self._expand(plies := self._from_bounds()):
                    advance(1)
        return plies

    def plies_to_spoil(self) -> Plies:
        """How soon the loser can force a dead end, by the moves that `plies_to_win` has seen."""
        return self._retrograde(dict.fromkeys(self._dead_ends, 0), for_winner=False)

    def _expand(self, plies: Plies) -> bool:
        """Follow the quickest strategy, nearest nodes first. True if that has expanded any."""
        before = len(self._children)
        most = min(self._most, before + max(FIRST_ROUND, before // 4))
        waiting = [root for root in self._roots if plies[root] < self._plies_left]
        ends_at_limit = any(plies[root] == self._plies_left - 1 for root in waiting)
        seen = set(waiting)
        for node in waiting:  # it grows as it goes
            if node not in self._children:
                if self._has_exact_bound(node, ends_at_limit):
                    continue
                if len(self._children) == most:
                    break
                after = _nodes_after(node.position, "win" if node.winner_moves else "loss")
                self._children[node] = list(after.values())
                for child in after.values():
                    self._parents.setdefault(child, []).append(node)
            children = self._children[node]
            if node.winner_moves:
                children = [min(children, key=lambda child: self._estimate(child, plies))]
            waiting += [child for child in children if child not in seen]
            seen.update(children)
        return len(self._children) > before

    def _estimate(self, node: Node, plies: Plies) -> float:
        return inf if node in self._dead_ends else plies.get(node, node.bound)

    def _has_exact_bound(self, node: Node, ends_at_limit: bool) -> bool:
        position = node.position
        if position.is_over or node in self._dead_ends:
            return True
        if ends_at_limit and position.talon and position.deck.normal_play:
            return False  # here the one ply that its bound may lack decides the game
        return not any(_can_reach(node, end) for end in self._dead_ends)

    def _from_bounds(self) -> Plies:
        leaves = self._parents.keys() - self._children.keys() - self._dead_ends
        return self._retrograde({leaf: leaf.bound for leaf in leaves}, for_winner=True)

    def _retrograde(self, goals: dict[Node, int], for_winner: bool) -> Plies:
        """The plies in which one player can force some goal, which adds plies of its own."""
        missing = {
            node: 1 if node.winner_moves == for_winner else len(children)
            for node, children in self._children.items()
        }
        plies, settled = dict.fromkeys(self._parents, inf), defaultdict[int, list[Node]](list)
        for goal, distance in goals.items():
            settled[distance].append(goal)
        while settled:
            for node in settled.pop(nearest := min(settled)):
                plies[node] = nearest
                for parent in self._parents.get(node, ()):
                    missing[parent] -= 1
                    if not missing[parent]:
                        settled[nearest + 1].append(parent)
        return plies


def _nodes_after(position: Position, result: Outcome) -> dict[int, Node]:
    """By move, for the moves that the table gives this result."""
    return {
        move: _node(position.play(move), result == "loss", WIN - abs(value.score) - 1)
        for move, value in table_moves(position)
        if value.result == result
    }


def _node(position: Position, winner_moves: bool, plies: int) -> Node:
    """Under normal play, a score counts a ply too many if the winner makes the last move."""
    return Node(position, winner_moves, max(0, plies - position.deck.normal_play))


def _can_reach(start: Node, end: Node) -> bool:
    """Whether a quickest win might pass from one to the other: a card takes a turn to shed."""
    here, there = start.position, end.position
    kept = there.hand, there.opponent
    hand, opponent = kept if start.winner_moves == end.winner_moves else kept[::-1]
    ours, theirs = (here.hand & ~hand).bit_count(), (here.opponent & ~opponent).bit_count()
    return here.talon == there.talon and max(1, 2 * ours - 1, 2 * theirs) <= start.bound - end.bound
