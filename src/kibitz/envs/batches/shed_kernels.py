"""Stepping a batch of Shed games, and writing what agents see of them."""

from typing import Any, NamedTuple

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.envs.batches.plan import MOST_DEALS, RESET, Plan, Step, is_agent, seed_of
from kibitz.envs.batches.shed_opponents import Searcher, any_action, searched_action
from kibitz.shed.rules.compiled import (
    HAND,
    OPPONENT,
    PILE,
    PLY,
    is_drawn,
    play,
    playable,
    restart,
    result,
)


class Games(NamedTuple):
    """The deck, and then a row for each game."""

    allows: Any
    normal_play: bool
    rows: Any
    history: Any
    started: Any


@kernel
def advance(
    plan: Plan,
    searcher: Searcher | None,
    starts: Any,
    is_dealt: Any,
    games: Games,
    first: int,
    stop: int,
    actions: Any,
    step: Step,
) -> int:
    """As `Batch._run`. Without a `searcher`, the opponent is `random`."""
    cards = len(games.allows)
    for row in range(first, stop):
        game, action, deals = games.rows[row], actions[row], 0
        while True:
            over = action == RESET
            if not over:
                play(game, games.allows, action)
                seat, reward = game[PLY] % 2, result(game, games.normal_play)
                over = is_drawn(game, games.history[row]) or reward != 0
                if over and not deals:
                    step.done[row] = True
                    step.rewards[row, seat], step.rewards[row, 1 - seat] = reward, -reward
            if over:
                if deals == MOST_DEALS:
                    return row
                deals += 1
                games.started[row] += 1
                if is_dealt[row]:
                    _deal(games, starts[row], seed_of(plan, row, games.started[row]))
                restart(game, starts[row], games.history[row])
            legal = playable(game) | (game[PILE] != 0) << cards
            asks = is_agent(plan, row, games.started[row], game[PLY] % 2)
            if count(legal) == 1 and (plan.skip_forced or not asks):
                action = lowest(legal)
            elif not asks:
                bits = bot_seed(seed_of(plan, row, games.started[row]), game[PLY])
                if searcher is None:
                    action = any_action(legal, bits)
                else:
                    action = searched_action(searcher, game, games.history[row], bits)
            else:
                break
        for card in range(cards):
            step.masks[row, card] = legal >> card & 1
            for place in range(4):
                step.observations[row, place * cards + card] = game[place] >> card & 1
        step.masks[row, cards] = game[PILE] != 0
        step.observations[row, 4 * cards] = 1
        step.movers[row] = game[PLY] % 2
    return stop


@kernel(inline=True)
def _deal(games: Games, start: Any, seed: int) -> None:
    """The deal that `random_deal` makes."""
    cards, drawn = len(games.allows), 0
    while not drawn or result(start, games.normal_play):
        hand = 0
        for card in range(cards):
            hand |= below(derive(seed, drawn + card), 2) << card
        start[HAND], start[OPPONENT], drawn = hand, (1 << cards) - 1 - hand, drawn + cards
