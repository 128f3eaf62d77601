"""The policy's turns as real moves: legal under every house rule, and within their steps.

The policy simplifies some rules and only estimates its steps, so each turn that it finds is shown
to the judge here, and its steps are counted as a player would be told them.
"""

from collections.abc import Callable

from kibitz.rummikub.bots.kinds import Strategy
from kibitz.rummikub.bots.rearranging import DEEPEST
from kibitz.rummikub.bots.simulation import Found, Simulator, Tiles
from kibitz.rummikub.exact.play import Play, best_play, quick_play
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import Goal, Position, rack_cost, with_rack
from kibitz.rummikub.rules.steps import explain
from kibitz.rummikub.rules.tiles import without

TIDYING_TIME = 0.2  # seconds, to find the least change for one move
HOPELESS = 2  # least change hardly ever saves half of the steps and so many more


def usual_play(simulator: Simulator, strategy: Strategy, offer: Tiles) -> Play:
    """The turn that a strategy makes with these tiles of the viewer's."""
    return _within(simulator, strategy, lambda fewer: simulator.turn(fewer, offer))


def small_play(simulator: Simulator, strategy: Strategy, offer: Tiles) -> Play:
    """The least that a strategy can lay from these tiles."""
    return _within(simulator, strategy, lambda fewer: simulator.small_play(fewer, offer))


def most_within(
    simulator: Simulator, steps: int, offer: Tiles, goal: Goal = "tiles", tries: int = 3
) -> Play:
    """The most that a person's search lays in so many steps, over several orders of its plays."""
    position, deepest = simulator.view.position, Strategy(DEEPEST, steps)
    # The policy may count a step too many or too few, so it also tries one more and one fewer.
    found = [simulator.turn(deepest._replace(hold=len(offer) + 1), offer)] + [
        simulator.turn(deepest._replace(steps=max(steps + (0, 1, -1)[seed % 3], 1)), offer, seed)
        for seed in range(tries)
    ]
    found.sort(key=lambda turn: rack_cost(turn.tiles, goal, position.rules), reverse=True)
    for turn in dict.fromkeys(found):
        play = _judged(position, turn)
        if play.rack != position.rack and (fitted := fit_steps(position, play, steps)):
            return fitted
    return usual_play(simulator, deepest, offer)


def fit_steps(position: Position, play: Play, steps: int) -> Play | None:
    """The play, or one that lays the same tiles with the least change, if it is short enough."""
    if (taken := count_steps(position, play.table)) <= steps:
        return play
    if taken > 2 * steps + HOPELESS:
        return None
    play = tidied(position, play, time_limit=None)  # a bot's move must not depend on the clock
    return play if count_steps(position, play.table) <= steps else None


def tidied(position: Position, play: Play, time_limit: float | None = TIDYING_TIME) -> Play:
    """A play that leaves the same rack with the least change, unless that takes more steps."""
    laid = without(position.rack, play.rack)
    if not laid or len(laid) != len(position.rack) - len(play.rack):  # it takes tiles back
        return play
    table = best_play(with_rack(position, laid), time_limit=time_limit).table
    if position.rack_after(table) != play.rack:
        return play
    return min(Play(play.rack, table), play, key=lambda each: count_steps(position, each.table))


def count_steps(position: Position, table: Table) -> int:
    return 0 if table == position.table else len(explain(position, table)[0])


def _within(simulator: Simulator, strategy: Strategy, find: Callable[[Strategy], Found]) -> Play:
    """Allow the policy fewer and fewer steps, until its turn really takes no more than it may."""
    position = simulator.view.position
    for steps in range(strategy.steps, 0, -1):
        play = _judged(position, find(strategy._replace(steps=steps)))
        if fitted := play if strategy.is_engine else fit_steps(position, play, strategy.steps):
            return fitted
    return Play(position.rack, position.table)


def _judged(position: Position, found: Found) -> Play:
    """The turn as it was found, or else as many of its tiles as the house rules allow."""
    table = found.table
    if not found.tiles:
        table = position.table
    elif table is None or why_illegal(position, table):
        table = quick_play(with_rack(position, found.tiles)).table
    return Play(position.rack_after(table), table)
