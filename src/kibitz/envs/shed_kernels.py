"""Stepping a batch of Shed games, and writing what agents see of them."""

from typing import Any

from kibitz.core.native.jit import kernel
from kibitz.shed.rules.compiled import PILE, PLY, is_drawn, play, playable, restart, result


@kernel
def advance(
    allows: Any,
    normal_play: bool,
    starts: Any,
    games: Any,
    history: Any,
    actions: Any,
    observations: Any,
    masks: Any,
    movers: Any,
    rewards: Any,
    done: Any,
) -> None:
    cards = len(allows)
    for row in range(len(games)):
        game = games[row]
        if actions[row] >= 0:
            play(game, allows, actions[row])
            seat, reward = game[PLY] % 2, result(game, normal_play)
            if reward:
                rewards[row, seat], rewards[row, 1 - seat] = reward, -reward
            done[row] = is_drawn(game, history[row]) or reward != 0
        if actions[row] < 0 or done[row]:
            restart(game, starts[row], history[row])
        legal = playable(game)
        for card in range(cards):
            masks[row, card] = legal >> card & 1
            for place in range(4):
                observations[row, place * cards + card] = game[place] >> card & 1
        masks[row, cards] = game[PILE] != 0
        observations[row, 4 * cards] = 1
        movers[row] = game[PLY] % 2
