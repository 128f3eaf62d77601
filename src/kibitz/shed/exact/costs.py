"""Which solver suits a scope, what it will cost, and whether this machine can bear that."""

from functools import lru_cache
from pathlib import Path

from kibitz.core.errors import TooLargeError
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import require_disk, require_memory, size_text, time_text
from kibitz.shed.exact.cells import Cells
from kibitz.shed.exact.deals import Deals
from kibitz.shed.exact.general import General
from kibitz.shed.exact.monotone import Monotone
from kibitz.shed.exact.solver import Cost, Scope, Solver, positions
from kibitz.shed.exact.store import CHUNK, checkpoint_interval
from kibitz.shed.exact.sweep.simd import LOW_CARDS
from kibitz.shed.exact.sweep.solver import Sweep

LONGEST = 7 * 86_400.0  # seconds
WORTH_A_WARNING = 5.0  # seconds
MOST_LANES = 4  # for each position; beyond it, vectors cost more memory than they save time
MODEST = 4e9  # bytes; beyond it, reach counts for more than speed


def solver_for(scope: Scope) -> Solver:
    if scope.outcome_only and not scope.talon:
        if scope.deck.is_one_suit:
            return Monotone(scope)
        if scope.deck.rule == "strict":
            return Deals(scope)
    if scope.deck.is_one_suit and scope.deck.size >= LOW_CARDS:
        return Sweep(scope)
    general, cells = General(scope), Cells(scope)
    if scope.deck.size < LOW_CARDS or cells.lanes > MOST_LANES * positions(scope.deck, scope.talon):
        return general
    return cells if cells.estimate()[1] < max(MODEST, 1.25 * general.estimate()[1]) else general


@lru_cache(maxsize=1024)
def cost_of(scope: Scope) -> Cost:
    """A whole deck is costed as going to disk, and a part of one as staying in memory."""
    seconds, memory = solver_for(scope).estimate()
    table, count = scope.table_bytes, positions(scope.deck, scope.talon)
    if not scope.is_whole:
        return Cost(seconds, memory + table, 0, count)
    checkpoints = 2 * memory * (seconds > checkpoint_interval(memory))  # the old and the new
    return Cost(seconds, memory + min(table, 3 * CHUNK), table + checkpoints, count)


def require_room(scope: Scope, in_memory: bool) -> None:
    cost = cost_of(scope)
    memory = cost.memory + scope.table_bytes * (in_memory and scope.is_whole)
    work = f"{scope} is too large to solve: it"
    try:
        require_memory(memory, work)
        if cost.seconds > LONGEST:
            raise TooLargeError(
                f"{work} needs about {time_text(cost.seconds)} and {size_text(memory)} of memory, "
                f"and the limit is {time_text(LONGEST)}"
            )
    except TooLargeError as error:
        if not scope.outcome_only and _fits(Scope(scope.deck, scope.talon, True), in_memory):
            raise TooLargeError(f"{error}; the outcome alone (--outcome-only) would fit") from None
        raise


def approve(scope: Scope, folder: Path | None) -> None:
    """Refuse a solve that cannot be done, into a folder or into memory; announce a long one."""
    require_room(scope, in_memory=folder is None)
    cost = cost_of(scope)
    if folder:
        require_disk(cost.disk, folder, f"the table of {scope}")
    if cost.seconds >= WORTH_A_WARNING:
        progress.note(f"Solving {scope} will take {cost}.")


def _fits(scope: Scope, in_memory: bool) -> bool:
    try:
        require_room(scope, in_memory)
    except TooLargeError:
        return False
    return True
