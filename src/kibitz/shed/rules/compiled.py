"""Stepping a batch of Shed games. A game is a row of numbers, its cards as masks."""

from typing import Any

from kibitz.core.native.jit import kernel
from kibitz.shed.rules.state import MOST_MOVES, REPETITIONS

FIELDS = 7
# ALLOWED is what the pile lets follow; SINCE is the ply at which the talon last shrank.
HAND, OPPONENT, PILE, TALON, ALLOWED, PLY, SINCE = range(FIELDS)


@kernel(inline=True, allocates=False)
def restart(game: Any, cards: int) -> None:
    for field in range(FIELDS):
        game[field] = 0
    game[TALON] = game[ALLOWED] = (1 << cards) - 1


@kernel(inline=True, allocates=False)
def play(game: Any, allows: Any, action: int) -> None:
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


@kernel(inline=True, allocates=False)
def occurrences(game: Any, history: Any) -> int:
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


@kernel(allocates=False)
def advance(
    allows: Any,
    games: Any,
    history: Any,
    actions: Any,
    observations: Any,
    masks: Any,
    movers: Any,
    rewards: Any,
    done: Any,
) -> None:
    """`allows[card]` is what may follow that card alone; a pile allows what all its cards do."""
    cards = len(allows)
    for row in range(len(games)):
        game = games[row]
        if actions[row] >= 0:
            play(game, allows, actions[row])
            seat = game[PLY] % 2
            won = game[HAND] | game[PILE] | game[TALON] == 0
            if won:
                rewards[row, seat], rewards[row, 1 - seat] = 1, -1
            repeated = occurrences(game, history[row]) >= REPETITIONS
            done[row] = won or repeated or game[PLY] >= 2 * MOST_MOVES
        if actions[row] < 0 or done[row]:
            restart(game, cards)
        playable = (game[HAND] | game[TALON]) & game[ALLOWED]
        for card in range(cards):
            masks[row, card] = playable >> card & 1
            for place in range(4):
                observations[row, place * cards + card] = game[place] >> card & 1
        masks[row, cards] = game[PILE] != 0
        observations[row, 4 * cards] = 1
        movers[row] = game[PLY] % 2
