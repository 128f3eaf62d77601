"""The compiled search: alpha-beta in which a move costs more depth the worse it first looks.

A move loses depth for coming late in the order, and for seeming to fall short of the best so far.
So the likely lines are followed for many tricks, even where there are 78 moves to choose from.
"""

from typing import NamedTuple

from kibitz.core.chance import derive
from kibitz.core.native.bits import highest, lowest
from kibitz.core.native.jit import kernel, portable
from kibitz.shed.learned.evaluation import (
    ALLOWED,
    FOLLOW,
    HAND,
    OPPONENT,
    PILE,
    TALON,
    UNIT,
    WORD,
    Evaluator,
    Words,
    evaluate,
)
from kibitz.shed.rules.notation import PICK_UP

WIN = 1_000_000  # less the plies that it takes
DEEPEST = 250  # plies
DECIDED = WIN - 4 * DEEPEST
KEY, STATIC, SCORE, DRAFT = range(4)  # an entry of `transpositions`; its draft is depth * 4 + bound
MOVE, VALUE = range(2)  # an entry of `ranked`
LOWER, UPPER = 1, 2  # both together mean exact
PLY = 8  # depth is counted in eighths of a ply
REDUCTION, WIDEST_GAP = 4 * PLY, 4 * UNIT  # the depth that a move pays for each unit of score


class Tree(NamedTuple):
    """The working space of one search."""

    order: Words
    evaluator: Evaluator
    boards: Words  # one for each ply
    moves: Words  # [ply, rank]: a first guess at the move's score * 256 + move + 1
    ranked: Words  # [the last whole depth or the next, rank]: a first move, and its score
    transpositions: Words  # entries, by the low bits of their keys
    seen: Words  # a hash table of each `visit` in the game's past and in the line being searched
    budget: Words  # [nodes left]
    normal_play: bool
    plies_left: int  # until the move limit


@kernel
def key_of(board: Words) -> int:
    """The same for either player, since a position is worth the same to whoever has it."""
    key = 0
    for word in range(2):
        key = derive(key ^ board[HAND, word], 0)
        key = derive(key ^ board[OPPONENT, word], 0)
        key = derive(key ^ board[PILE, word], 0)
    return key


@portable
def visit(key: int, ply: int) -> int:
    """A position and who has it, which is what must come up again to draw."""
    return key ^ ply & 1


@kernel
def note_visit(seen: Words, board: Words, plies_ago: int) -> None:
    """Let the search take a return to this position of the game for a draw."""
    key = visit(key_of(board), plies_ago)
    seen[key & len(seen) - 1] = key


@kernel(inline=True)
def _play(order: Words, board: Words, move: int, after: Words) -> None:
    for word in range(2):
        hand, talon, pile = board[HAND, word], board[TALON, word], board[PILE, word]
        after[HAND, word] = board[OPPONENT, word]
        if move == PICK_UP:
            after[OPPONENT, word], after[TALON, word], after[PILE, word] = hand | pile, talon, 0
            after[ALLOWED, word] = (1 << WORD) - 1
        else:
            card = (move // WORD == word) << move % WORD
            after[OPPONENT, word], after[TALON, word] = hand & ~card, talon & ~card
            after[PILE, word] = pile | card
            after[ALLOWED, word] = board[ALLOWED, word] & order[move, FOLLOW, word]


@kernel(inline=True)
def _laydown(order: Words, board: Words, normal_play: bool) -> int:
    """The score of a finished game, or a win if the mover can lead every card unanswered; else 0.

    Without this a bot that holds all the best cards would be loath to part with them. They are led
    from the lowest up. Under normal play one can be kept for last, when no answer matters.
    """
    if board[TALON, 0] | board[TALON, 1]:
        return 0
    low, high, plies, spare = board[OPPONENT, 0], board[OPPONENT, 1], 0, normal_play
    if normal_play and not low | high:
        return 1 - WIN
    if board[PILE, 0] | board[PILE, 1]:
        return WIN if normal_play and not board[HAND, 0] | board[HAND, 1] else 0
    for word in range(2):
        cards = board[HAND, word]
        while cards:
            card = word * WORD + lowest(cards)
            if not order[card, FOLLOW, 0] & low | order[card, FOLLOW, 1] & high:
                low |= (cards & -cards) * (1 - word)
                high |= (cards & -cards) * word
            elif spare:
                spare = False
            else:
                return 0
            cards &= cards - 1
            plies += 2
    return WIN - plies


@kernel
def _probe(tree: Tree, ply: int) -> int:
    """The entry for the position at `ply`, which is evaluated and put there if need be."""
    board, transpositions = tree.boards[ply], tree.transpositions
    key = key_of(board)
    slot = key & len(transpositions) - 1
    tree.budget[0] -= 1
    if transpositions[slot, KEY] != key:
        score = _laydown(tree.order, board, tree.normal_play)
        score = score or evaluate(tree.order, board, tree.evaluator)
        transpositions[slot, KEY], transpositions[slot, DRAFT] = key, 0
        transpositions[slot, STATIC] = transpositions[slot, SCORE] = score
    return slot


@kernel(inline=True)
def _list_cards(board: Words, moves: Words, total: int) -> int:
    """Add the cards that can be played to so many moves. Returns how many there are then."""
    for word in range(2):
        cards = (board[HAND, word] | board[TALON, word]) & board[ALLOWED, word]
        while cards:
            moves[total] = word * WORD + lowest(cards)
            total += 1
            cards &= cards - 1
    return total


@kernel
def _list_moves(tree: Tree, ply: int) -> int:
    """Put the moves in order, the likeliest first. Returns how many there are."""
    board, moves, total = tree.boards[ply], tree.moves[ply], 0
    if board[PILE, 0] | board[PILE, 1]:
        moves[0], total = PICK_UP, 1
    total = _list_cards(board, moves, total)
    for listed in range(total):
        move = moves[listed]
        _play(tree.order, board, move, tree.boards[ply + 1])
        entry = -tree.transpositions[_probe(tree, ply + 1), SCORE] * 256 + move + 1
        at = listed
        while at and moves[at - 1] < entry:
            moves[at] = moves[at - 1]
            at -= 1
        moves[at] = entry
    return total


@kernel(inline=True)
def _delayed(score: int, plies: int) -> int:
    """The score of a forced result that is so many plies further off. Estimates stay the same."""
    return score - plies if score > DECIDED else score + plies if score < -DECIDED else score


@kernel
def search(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The score of the board at `ply`, or a bound past the window; invalid if nodes ran out."""
    entry = tree.transpositions[_probe(tree, ply)]
    key, draft, known = entry[KEY], entry[DRAFT], _delayed(entry[SCORE], ply)
    static, mark = entry[STATIC], visit(key, ply) & len(tree.seen) - 1
    if tree.seen[mark] == visit(key, ply):
        return 0
    # No result counts past the move limit. Under normal play, a score may count a ply too many.
    plies_to_end = WIN - abs(entry[SCORE]) if abs(known) > DECIDED else 1
    if ply + plies_to_end - (tree.normal_play and abs(known) > DECIDED) > tree.plies_left:
        return 0
    settled = (draft & LOWER and known >= beta) or (draft & UPPER and known <= alpha)
    if (draft >> 2 >= depth or abs(known) > DECIDED) and (settled or draft & 3 == LOWER | UPPER):
        return known
    if depth <= 0 or abs(static) > DECIDED or ply == DEEPEST:
        return _delayed(static, ply)

    total = _list_moves(tree, ply)
    displaced, tree.seen[mark] = tree.seen[mark], visit(key, ply)
    best = -WIN
    for rank in range(total):
        _play(tree.order, tree.boards[ply], (tree.moves[ply, rank] & 255) - 1, tree.boards[ply + 1])
        floor, full = max(alpha, best), depth - PLY * (total > 1)
        gap = floor + tree.transpositions[_probe(tree, ply + 1), STATIC]
        cost = min(max(gap, 0), WIDEST_GAP) * REDUCTION // UNIT
        if rank:
            cost += PLY * (1 + highest(rank))
        score = floor + 1
        if cost:  # first see cheaply whether it might be better
            score = -search(tree, ply + 1, full - cost, -floor - 1, -floor)
        if score > floor:
            score = -search(tree, ply + 1, full, -beta, -floor)
        best = max(best, score)
        if best >= beta or tree.budget[0] < 0:
            break
    tree.seen[mark] = displaced
    entry[KEY], entry[STATIC], entry[SCORE] = key, static, _delayed(best, -ply)
    entry[DRAFT] = depth * 4 + LOWER * (best > alpha) + UPPER * (best < beta)
    return best


@kernel
def deepen(tree: Tree, only_best: bool) -> int:
    """Search from the first board while the budget lasts. Returns how many moves `ranked[0]` has.

    They are best first. With `only_best`, the others get upper bounds, or are left out.
    """
    board, ranked, deeper = tree.boards[0], tree.ranked[0], tree.ranked[1]
    total = _list_cards(board, tree.moves[0], 0)
    if board[PILE, 0] | board[PILE, 1]:
        tree.moves[0, total] = PICK_UP
        total += 1
    for rank in range(total):
        ranked[rank, MOVE] = tree.moves[0, rank]
    for depth in range(0, DEEPEST * PLY, PLY):
        floor, undecided = -WIN, False
        for rank in range(total):
            _play(tree.order, board, ranked[rank, MOVE], tree.boards[1])
            score = floor + 1
            if rank and only_best:
                score = -search(tree, 1, depth - PLY * highest(rank), -floor - 1, -floor)
            if score > floor:
                score = -search(tree, 1, depth, -WIN, -floor)
            if depth and tree.budget[0] < 0:
                # The old best was searched first, so a move that has passed it is better.
                return _keep(deeper, ranked, rank) if only_best and rank else total
            _insert(deeper, rank, ranked[rank, MOVE], score)
            floor = max(floor, score) if only_best else floor
            undecided |= abs(score) <= DECIDED
        _keep(deeper, ranked, total)
        if tree.budget[0] < 0 or floor > DECIDED or not undecided:
            break
    return total


@kernel(inline=True)
def _insert(ranked: Words, at: int, move: int, score: int) -> None:
    while at and ranked[at - 1, VALUE] < score:
        ranked[at, MOVE], ranked[at, VALUE] = ranked[at - 1, MOVE], ranked[at - 1, VALUE]
        at -= 1
    ranked[at, MOVE], ranked[at, VALUE] = move, score


@kernel(inline=True)
def _keep(deeper: Words, ranked: Words, total: int) -> int:
    for rank in range(total):
        ranked[rank, MOVE], ranked[rank, VALUE] = deeper[rank, MOVE], deeper[rank, VALUE]
    return total
