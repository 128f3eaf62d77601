"""One solve on a cluster: its blocks in this process, and then on real Dask workers."""

import math
import sys
from contextlib import nullcontext, suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.core.errors import TooLargeError
from kibitz.core.files.tables import Draft
from kibitz.core.runtime import progress
from kibitz.core.runtime.cluster import Workers
from kibitz.shed import Deck
from kibitz.shed.exact import on_cluster, store
from kibitz.shed.exact.solver import Scope
from kibitz.shed.exact.sweep import blocks, parcels, plan, slabs
from kibitz.shed.exact.sweep import solver as sweep
from kibitz.shed.exact.sweep.cluster import ClusterSweep
from kibitz.shed.exact.sweep.plan import Plan
from tests.dask_cluster import Dask


def whole(deck, outcome_only=False):
    return Scope(deck := Deck.parse(deck), deck.cards, outcome_only)


@cache
def expected(scope):
    return store.in_memory(sweep.Sweep(scope))


def assert_stored(scope):
    table = store.TABLES.open(store.key_of(scope))
    assert np.array_equal(
        np.concatenate([p.read() for p in store.score_parts(table)]), expected(scope)
    )
    assert np.array_equal(table.parts["starts"].read(), sweep.Sweep(scope).starts())


class Here:
    """Stands in for a cluster: each task runs at once, and a future is its value."""

    def threads(self):
        return 1

    def submit_step(self, work, inputs, outputs, priority):
        return work(*inputs)

    def scatter(self, array, waiting=None):
        return array

    value = scatter


def here(scope, workers):
    return ClusterSweep(Plan(scope, workers), Here())


@pytest.fixture(scope="module", autouse=True)
def in_small_parts():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "SHORTEST_TASK", 0)
        patch.setattr(plan, "BLOCKS_PER_THREAD", 4)
        patch.setattr(parcels, "PAGES_PER_PIECE", 2)
        patch.setattr(slabs, "WORTH_SHARING", 6)
        patch.setattr(blocks, "this_task", lambda: (2, lambda: None))
        yield


def stop_after_a_checkpoint(monkeypatch, stages):
    """Like Ctrl-C, in each run."""
    checkpoint = Draft.checkpoint

    def now_and_then(draft, facts, layout):
        if facts["stages"] % stages == 0:
            checkpoint(draft, facts, layout)
            raise KeyboardInterrupt

    monkeypatch.setattr(store, "checkpoint_interval", lambda memory: 0)
    monkeypatch.setattr(store, "WORK_PER_CHECKPOINT", 0)
    monkeypatch.setattr(Draft, "checkpoint", now_and_then)


workers = st.builds(Workers, st.just(1), st.integers(1, 9), st.sampled_from([1, 1e6, math.inf]))


@settings(max_examples=15)
@given(st.sampled_from(["4", "5", "8/normal", "10"]), st.booleans(), workers)
def test_any_plan_gives_the_same_table(deck, outcome_only, workers):
    scope = whole(deck, outcome_only)
    assert np.array_equal(store.in_memory(here(scope, workers)), expected(scope))


@given(st.integers(4, 13), workers)
def test_the_forecast_counts_the_tasks_that_will_run(cards, workers):
    planned = Plan(whole(cards), workers)
    assert planned.cost().tasks == len(list(planned.blocks(0)))
    assert sum(map(planned.share, planned.blocks(0))) == pytest.approx(1)


def test_with_little_room_no_block_needs_half_of_what_one_machine_does():
    planned = Plan(scope := whole(16), Workers(2, 2, 1e8))
    geometry = slabs.Slabs(scope)
    most = max(blocks._BlockSolver(geometry, b, planned.room).pages for b in planned.blocks(0))
    assert most < 0.35 * sweep.Schedule(geometry)._needs.max()


@pytest.mark.parametrize("outcome_only", [False, True])
def test_a_cluster_and_one_machine_go_on_from_each_others_checkpoints(outcome_only, monkeypatch):
    expected(scope := whole(11, outcome_only))
    monkeypatch.setattr(sweep, "VECTORS_PER_STAGE", 700)
    stop_after_a_checkpoint(monkeypatch, 2)
    solvers = [here(scope, Workers(1, n, math.inf)) if n else sweep.Sweep(scope) for n in (3, 9, 0)]
    for runs in range(40):
        with suppress(KeyboardInterrupt):
            store.build(solvers[runs % 3])
            break
    assert runs > 4
    assert_stored(scope)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    started = Dask(tmp_path_factory.mktemp("dask"))
    for _ in range(2):
        started.worker(KIBITZ_HOME=str(started.folder / "unused"))
    yield started
    started.keep(0)
    assert not (started.folder / "unused").exists()


@pytest.mark.parametrize(
    ("deck", "flags"), [("9", []), ("8/normal", ["--outcome-only"]), ("3", [])]
)
def test_the_command_leaves_the_usual_table(dask, kibitz, deck, flags):
    built = kibitz("shed", "tables", "build", deck, *flags, "--scheduler", dask.address, "--json")
    assert built.json["result"] == kibitz("shed", "solve", deck, "--json").json["result"]
    assert kibitz("shed", "tables", "verify", "--all-entries", "--json").json["tables"][0]["intact"]


def test_a_stopped_caller_and_killed_workers_cost_only_time(dask, monkeypatch):
    scope, notes = whole(11), []

    class Saboteur(progress.Listener):
        """Kills the workers once, and starts another when asked to."""

        def __init__(self):
            self.done = 0

        def task(self, title, total):
            return nullcontext(self.advance)

        def advance(self, amount):
            if self.done < self.limit <= self.done + amount:
                dask.keep(1)
                dask.worker()
            self.done += amount

        def note(self, text):
            notes.append(text)

    monkeypatch.setattr("kibitz.shed.exact.sweep.cluster.AHEAD_PER_THREAD", 1)
    Saboteur.limit = 0.01  # Dask recomputes what is lost
    with monkeypatch.context() as patch:
        stop_after_a_checkpoint(patch, 4)
        with progress.listening(Saboteur()), pytest.raises(KeyboardInterrupt):
            on_cluster.build(scope.deck, False, dask.address)
    assert not any("checkpoint" in note for note in notes)
    Saboteur.limit = 0.6  # now that goes back to the checkpoint, which only the caller has
    with progress.listening(Saboteur()):
        on_cluster.build(scope.deck, False, dask.address)
    assert notes.count("Going on from the last checkpoint.") >= 2
    assert_stored(scope)


def test_a_cluster_is_costed_and_refused_what_it_cannot_hold(dask, kibitz):
    def cost(*options):
        return kibitz("shed", "tables", "build", 24, "--cost", *options, "--json").json

    ours, few, many = (
        cost("--scheduler", dask.address),
        cost("--machines", 8),
        cost("--machines", 32),
    )
    assert ours["seconds"] > few["seconds"] > many["seconds"]
    assert many["memory"] < cost()["memory"]
    assert cost("--outcome-only", "--machines", 32)["memory"] < cost("--outcome-only")["memory"] / 2
    with pytest.raises(TooLargeError, match=r"each worker needs about .* of memory, and one has"):
        on_cluster.build(Deck.parse(30), True, dask.address)
    assert not store.TABLES.entries()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("4-3 --scheduler unused", "one suit can be solved on a cluster, and 4-3 is not"),
        ("4-3 --cost --machines 2", "one suit"),
        ("9 --scheduler unused", 'pip install ".[dask]"'),
        ("9 --machines 2", "give it with --cost"),
        ("9 --cost --cores 2", "--cores goes with --machines"),
        ("9 --cost --machines 0", "--machines"),
    ],
)
def test_refusals(kibitz, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = kibitz("shed", "tables", "build", *arguments.split())
    assert (ran.status, message in ran.err) == (2, True), ran.err
