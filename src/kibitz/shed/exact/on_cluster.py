"""Building one table on a Dask cluster, and forecasting what that would take."""

from contextlib import closing

from kibitz.core.errors import KibitzError, TooLargeError
from kibitz.core.files.storage import reporting
from kibitz.core.runtime import progress
from kibitz.core.runtime.cluster import Cluster, DataLostError, Workers
from kibitz.core.runtime.machine import require_disk, size_text, time_text
from kibitz.shed.exact import solving, store
from kibitz.shed.exact.costs import LONGEST, WORTH_A_WARNING
from kibitz.shed.exact.solver import Scope
from kibitz.shed.exact.sweep.cluster import ClusterSweep
from kibitz.shed.exact.sweep.plan import ClusterCost, Plan
from kibitz.shed.exact.sweep.simd import LOW_CARDS
from kibitz.shed.exact.table import Table
from kibitz.shed.rules.position import Deck


def build(deck: Deck, outcome_only: bool, scheduler: str) -> Table:
    """Like `solving.build`, and with the same table, but the cluster's workers do the solving."""
    scope = _scope(deck, outcome_only)
    while deck.size >= LOW_CARDS and not store.TABLES.open(store.key_of(scope)):
        with closing(Cluster(scheduler)) as cluster:
            plan = Plan(scope, cluster.workers())
            _approve(plan, cluster)
            try:
                store.build(ClusterSweep(plan, cluster))
            except DataLostError:
                progress.note("A worker was lost, with a part of the checkpoint.")
    return solving.build(deck, outcome_only)


def cost(deck: Deck, outcome_only: bool, cluster: str | Workers) -> ClusterCost:
    """For the workers that a scheduler has now, or for imagined ones."""
    scope = _scope(deck, outcome_only)
    if isinstance(cluster, Workers):
        return Plan(scope, cluster).cost()
    with closing(Cluster(cluster)) as connected:
        return Plan(scope, connected.workers()).cost()


def _scope(deck: Deck, outcome_only: bool) -> Scope:
    if not deck.is_one_suit:
        raise KibitzError(
            f"only a deck of one suit can be solved on a cluster, and {deck} is not one; "
            "build it on one machine"
        )
    return Scope(deck, deck.cards, outcome_only)


def _approve(plan: Plan, cluster: Cluster) -> None:
    cost, work = plan.cost(), f"{plan.scope} is too large for this cluster:"
    if plan.least_memory() > plan.workers.memory:
        raise TooLargeError(
            f"{work} each worker needs about {size_text(cost.memory)} of memory, and one has "
            f"{size_text(plan.workers.memory)}; run fewer workers with more threads and memory each"
        )
    if cost.memory + cost.spill > plan.workers.memory and (folder := cluster.folder_in_memory()):
        raise TooLargeError(
            f"{work} each worker may have to spill {size_text(cost.spill)}, and one would spill to "
            f"{folder}, which is in memory; restart it with a --local-directory on a disk"
        )
    if cost.seconds > LONGEST:
        raise TooLargeError(
            f"{work} it needs about {time_text(cost.seconds)}, "
            f"and the limit is {time_text(LONGEST)}"
        )
    with reporting("write", store.TABLES.folder):
        require_disk(cost.disk, store.TABLES.folder, f"the table of {plan.scope}")
    if cost.seconds >= WORTH_A_WARNING:
        progress.note(f"Solving {plan.scope} will take {cost}.")
