"""Stepping a batch of Shed games, and writing what agents see of them."""

from typing import Any, NamedTuple

from kibitz.core.chance import below, bot_seed, derive
from kibitz.core.native.bits import count, lowest
from kibitz.core.native.jit import kernel
from kibitz.envs.batches.plan import MOST_DEALS, RESET, Plan, Step, is_agent, seed_of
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
    starts: Any,
    is_dealt: Any,
    games: Games,
    first: int,
    stop: int,
    actions: Any,
    step: Step,
) -> int:
    """As `Batch._run`."""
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
            if not is_agent(plan, row, games.started[row], game[PLY] % 2):
                bits = bot_seed(seed_of(plan, row, games.started[row]), game[PLY])
                action = _any_of(legal, bits)
            elif plan.skip_forced and count(legal) == 1:
                action = lowest(legal)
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


@kernel(inline=True)
def _any_of(legal: int, bits: int) -> int:
    """The action of the bot `random`, whose `Rng` has this seed."""
    for _ in range(below(derive(bits, 0), count(legal))):
        legal &= legal - 1
    return lowest(legal)
