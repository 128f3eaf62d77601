"""The rules for kernels. A game is a row of numbers, its cards as masks."""

from typing import Any

from kibitz.core.native.jit import kernel
from kibitz.shed.rules.position import Position
from kibitz.shed.rules.state import MOST_MOVES, REPETITIONS

FIELDS = 7
# ALLOWED is what the pile lets follow; SINCE is the ply at which the talon last shrank.
HAND, OPPONENT, PILE, TALON, ALLOWED, PLY, SINCE = range(FIELDS)


def row_of(position: Position) -> list[int]:
    """A game that starts from a position."""
    places = position.hand, position.opponent, position.pile, position.talon
    return [*places, position.deck.allowed(position.pile), 0, 0]


@kernel(inline=True)
def play(game: Any, allows: Any, action: int) -> None:
    """Play a card, or with the action after the last card, pick up.

    `allows[card]` is what may follow that card alone; a pile allows what all its cards do.
    """
    hand = game[HAND]
    game[PLY] += 1
    if action == len(allows):
        hand |= game[PILE]
        game[PILE], game[ALLOWED] = 0, (1 << len(allows)) - 1
    else:
        card = 1 << action
        if game[TALON] & card:
            game[SINCE] = game[PLY]
        hand &= ~card
        game[TALON] &= ~card
        game[PILE] |= card
        game[ALLOWED] &= allows[action]
    game[HAND], game[OPPONENT] = game[OPPONENT], hand


@kernel(inline=True)
def _occurrences(game: Any, history: Any) -> int:
    """Note the position, and count how often this seat has had it."""
    seat, now = game[PLY] % 2, game[PLY] // 2
    hands, opponents = history[seat, 0], history[seat, 1]
    hand, opponent = game[HAND], game[OPPONENT]
    hands[now], opponents[now] = hand, opponent
    first = (game[SINCE] + 1 - seat) // 2
    hands, opponents = hands[first : now + 1], opponents[first : now + 1]
    count = 0
    for turn in range(len(hands)):
        count += (hands[turn] == hand) & (opponents[turn] == opponent)
    return count


@kernel(inline=True)
def result(game: Any, normal_play: bool) -> int:
    """1 if the player to move has won, -1 if they have lost, and otherwise 0."""
    if normal_play and not game[TALON]:
        return int(not game[HAND]) if game[OPPONENT] else -1
    return int(game[HAND] | game[PILE] | game[TALON] == 0)


@kernel(inline=True)
def is_drawn(game: Any, history: Any) -> bool:
    """Call it after every move, since it keeps the history."""
    return _occurrences(game, history) >= REPETITIONS or game[PLY] >= 2 * MOST_MOVES


@kernel(inline=True)
def restart(game: Any, start: Any, history: Any) -> None:
    for field in range(FIELDS):
        game[field] = start[field]
    history[0, 0, 0], history[0, 1, 0] = game[HAND], game[OPPONENT]


@kernel(inline=True)
def playable(game: Any) -> int:
    cards: int = (game[HAND] | game[TALON]) & game[ALLOWED]
    return cards
