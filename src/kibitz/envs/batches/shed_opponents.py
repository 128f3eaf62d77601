"""The opponents of a Shed batch. `bits` is the seed of the `Rng` that their bot would get."""

from typing import Any, NamedTuple

from kibitz.core.chance import below, derive, fraction
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.shed.bots.players import blurred
from kibitz.shed.learned import evaluation
from kibitz.shed.learned.alphabeta import KEY, MOVE, VALUE, Tree, deepen, note_visit
from kibitz.shed.learned.evaluation import WORD, Words
from kibitz.shed.rules.compiled import ALLOWED, HAND, OPPONENT, PILE, PLY, SINCE, TALON
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.state import MOST_MOVES


class Searcher(NamedTuple):
    """A `NoisySearch`, with room to search in."""

    nodes: int
    noise: float
    tree: Tree


@kernel(inline=True)
def any_action(legal: int, bits: int) -> int:
    """That of the bot `random`."""
    for _ in range(below(derive(bits, 0), count(legal))):
        legal &= legal - 1
    return lowest(legal)


@kernel
def searched_action(searcher: Searcher, game: Any, history: Any, bits: int) -> int:
    tree = Tree(*(searcher.tree[:-1] + (2 * MOST_MOVES - game[PLY],)))  # noqa: RUF005
    tree.budget[0] = searcher.nodes
    for entry in tree.transpositions:
        entry[KEY] = 0
    _note_the_past(tree, game, history)
    _write_board(tree.boards[0], game, game[HAND], game[OPPONENT])
    total, ranked = deepen(tree, not searcher.noise), tree.ranked[0]
    move, best = ranked[0, MOVE], 0.0
    for rank in range(total if searcher.noise else 0):
        score = blurred(ranked[rank, VALUE], searcher.noise, fraction(derive(bits, rank)))
        if not rank or score > best:
            move, best = ranked[rank, MOVE], score
    return len(tree.order) if move == PICK_UP else int(move)


@kernel(inline=True)
def _note_the_past(tree: Tree, game: Any, history: Any) -> None:
    """The positions with no pile, and then those that have come up twice."""
    for slot in range(len(tree.seen)):
        tree.seen[slot] = 0
    cards = game[HAND] | game[OPPONENT] | game[PILE]
    for twice in False, True:
        for ply in range(game[PLY], game[SINCE] - 1, -1):
            hands, opponents = history[ply % 2, 0], history[ply % 2, 1]
            hand, opponent = hands[ply // 2], opponents[ply // 2]
            counts = not twice and hand | opponent == cards
            for turn in range((game[SINCE] + 1 - ply % 2) // 2, ply // 2 if twice else 0):
                counts |= (hands[turn] == hand) & (opponents[turn] == opponent)
            if counts:
                _write_board(tree.boards[0], game, hand, opponent)
                note_visit(tree.seen, tree.boards[0], game[PLY] - ply)


@kernel(inline=True)
def _write_board(board: Words, game: Any, hand: int, opponent: int) -> None:
    """The game with these hands, and the rest of its cards on the pile."""
    pile = (game[HAND] | game[OPPONENT] | game[PILE]) & ~(hand | opponent)
    for place, cards in (
        (evaluation.HAND, hand),
        (evaluation.OPPONENT, opponent),
        (evaluation.TALON, game[TALON]),
        (evaluation.PILE, pile),
        (evaluation.ALLOWED, game[ALLOWED]),
    ):
        board[place, 0], board[place, 1] = cards & (1 << WORD) - 1, cards >> WORD
