"""Solved games, against a plain solver, the engine and simulation.

Most run on a shortened board, where two and three figures take a moment. Every rule still applies.
"""

import errno
import os
from itertools import product

import numpy as np
import pytest

from kibitz import ludo
from kibitz.core.errors import KibitzError, StorageError, TooLargeError
from kibitz.core.files.tables import Draft
from kibitz.core.runtime import machine
from kibitz.ludo import Position, Rules
from kibitz.ludo.exact import costs, solver, window
from kibitz.ludo.exact.plan import make_plan
from kibitz.ludo.exact.rows import all_rows, code_of, stage_sizes, stages_of
from kibitz.ludo.exact.table import TABLES, key_of
from tests.ludo.exact.plain_solver import solve_plainly


def legal_positions(table):
    for rows in product(table.rows.tolist(), repeat=2):
        try:
            position = Position(rows, table.rules)
        except KibitzError:
            continue
        if position.winner is None:
            yield position


def all_chances(table):
    """In every position of a `madn` table. The table is then removed."""
    codes = code_of(table.rules.figures_each, table.rows.T.astype(np.int64))
    ours = np.where(table.rows < table.rules.walk, table.rows, -1)
    theirs = np.where(ours >= 0, (ours + table.rules.track // 2) % table.rules.track, -2)
    one, two = np.nonzero((ours[:, None, :, None] != theirs[None, :, None]).all(axis=(2, 3)))
    found = table.chances(np.zeros(len(one), np.int64), codes[one], codes[two])
    TABLES.remove(key_of(table.rules))
    return found


@pytest.mark.parametrize(
    ("spec", "track"),
    [
        ("madn,figures_each=1", 20),
        ("madn,figures_each=2,three_tries", 4),
        ("english,figures_each=1,bonus_rolls,three_sixes", 8),
        ("two-dice,figures_each=1", 8),
        ("madn,figures_each=1,safe_start,scoring=places", 16),
        ("english,figures_each=1,bounce", 8),
    ],
)
def test_the_plain_solver_agrees_within_the_stated_error(shorten, spec, track):
    shorten(track)
    table = ludo.solve(spec)
    assert 0 < table.tolerance <= 1e-6
    for state, chance in solve_plainly(Position.start(table.rules)).items():
        mover = state.mover or 0
        found = table.probe(state.position, mover, state.streak)
        assert abs((1 - found if mover else found) - chance) <= table.tolerance, state


@pytest.mark.parametrize(
    ("spec", "track"),
    [
        ("two-dice,figures_each=2", 12),
        ("madn,figures_each=1,must_capture", 40),
        ("madn,figures_each=3,three_tries,must_capture,no_goal_jumping", 8),
        ("madn,figures_each=4", 4),
        ("english,figures_each=1,bonus_rolls", 52),
        ("english,figures_each=2,three_sixes,bonus_rolls,safe_squares", 26),
        ("english,figures_each=2,no_blocks,bonus_rolls", 12),
        ("english,figures_each=3", 8),
        ("madn,figures_each=2,safe_start,must_capture,three_tries", 16),
        ("english,figures_each=2,passable_blocks,bounce,bonus_rolls", 12),
        ("english,figures_each=2,enter_on_one", 12),
    ],
)
def test_entries_follow_from_the_engine(shorten, spec, track):
    shorten(track)
    table = ludo.solve(spec)
    assert table.verify(samples=400) <= 2 * table.tolerance <= 2e-6


def test_positions_are_counted(short_boards):
    table = ludo.solve("english,figures_each=2")
    assert table.positions == sum(1 for _ in legal_positions(table))
    assert ludo.cost(table.rules).entries == len(table.rows) ** 2


@pytest.mark.parametrize("preset", ["madn", "english", "two-dice"])
@pytest.mark.parametrize("figures", [1, 2, 3, 4])
def test_stages_are_counted_without_listing_them(short_boards, preset, figures):
    variant = Rules.read(f"{preset},figures_each={figures}", 2).variant
    assert stage_sizes(variant) == np.bincount(stages_of(variant, all_rows(variant))).tolist()


@pytest.mark.parametrize(
    "spec",
    [
        "madn",
        "madn,safe_start",
        "english",
        "english,no_blocks",
        "english,passable_blocks",
        "two-dice",
    ],
)
@pytest.mark.parametrize("figures", [1, 2])
def test_all_rows_are_carried_where_the_opponent_can_close_a_place(short_boards, spec, figures):
    _, plan = make_plan(Rules.read(f"{spec},figures_each={figures}", 2).variant)
    assert plan.loops == plan.rolls.closed.any()


def test_many_probes_at_once_are_each_probe(short_boards):
    table = ludo.solve("english,figures_each=2,three_sixes")
    positions = list(legal_positions(table))[::29]
    streaks = np.arange(len(positions)) % 3
    codes = np.array([[code_of(2, row) for row in each.figures] for each in positions]).T
    each = [table.probe(at, 0, int(streak)) for at, streak in zip(positions, streaks, strict=True)]
    assert table.chances(streaks, *codes).tolist() == each
    table.load(lookups=10**6)
    assert table.is_loaded
    assert table.chances(streaks, *codes).tolist() == each


def test_sixteen_bits_stay_within_their_stated_error(shorten, monkeypatch):
    shorten(24)  # long enough for a square of several tiles
    precise = all_chances(ludo.solve("madn,figures_each=2"))
    for name, size in ("LARGE_TABLE", 0), ("LARGE_SQUARE", 20_000), ("MOST_CARRIED", 50_000):
        monkeypatch.setattr(costs, name, size)
    last = costs.pairs(Rules.read("madn,figures_each=2", 2).variant)[-1]
    assert last.stored_type == last.carried_type == np.uint16
    table = ludo.solve("madn,figures_each=2")
    assert table.verify(samples=200) <= 2 * table.tolerance
    assert 1e-6 < abs(all_chances(table) - precise).max() <= table.tolerance + 1e-6 <= 1e-4


def test_the_boxed_game_fits_an_ordinary_computer():
    needs = ludo.cost("madn,figures_each=4")
    assert needs.memory < 14e9
    assert needs.disk < 50e9


def test_a_last_figure_race_worked_by_hand():
    # Each needs a 1 to 4 and rolls again on a six, so finishes a turn with chance 4/5.
    table = ludo.solve("madn,figures_each=1")
    assert table.probe(Position("39 / 39", table.rules)) == pytest.approx(
        5 / 6, abs=table.tolerance
    )
    over = Position("41 / 39", table.rules)
    assert (table.probe(over, 0), table.probe(over, 1), table.moves(over, 1, 3)) == (1, 0, [])


def test_threads_change_nothing_and_bands_next_to_nothing(short_boards, monkeypatch):
    def chances(threads):
        monkeypatch.setenv("KIBITZ_THREADS", str(threads))
        return all_chances(ludo.solve("madn,figures_each=2"))

    whole_groups = chances(1)
    monkeypatch.setattr(window, "LANES", 1)
    monkeypatch.setattr(window, "BAND", 2)
    assert abs((alone := chances(1)) - whole_groups).max() < 1e-6
    assert np.array_equal(chances(3), alone)


@pytest.mark.parametrize("trouble", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_stopped_solve_goes_on_from_its_checkpoint(short_boards, monkeypatch, trouble):
    spec = "madn,figures_each=2"
    whole = ludo.solve(spec)
    facts, chances = whole.stored.facts, all_chances(whole)
    save, sync, saved = Draft.checkpoint, os.fsync, []

    def fail_once(_):
        monkeypatch.setattr(os, "fsync", sync)
        raise trouble

    def save_and_fail_late(draft, state, layout):
        save(draft, state, layout)
        saved.append(state["sweeps"])
        if state["sweeps"] == facts["sweeps"] - 5:
            monkeypatch.setattr(os, "fsync", fail_once)

    monkeypatch.setattr(solver, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(Draft, "checkpoint", save_and_fail_late)
    with pytest.raises((KeyboardInterrupt, StorageError)):
        ludo.solve(spec)
    assert [entry.finished for entry in TABLES.entries()] == [False]
    resumed = ludo.solve(spec)
    assert saved == sorted(set(saved))
    assert resumed.stored.facts == facts
    assert set(resumed.stored.parts) == {"rows", "0-0", "0-1", "1-0", "1-1"}
    assert np.array_equal(all_chances(resumed), chances)


def test_a_table_is_reused_whatever_the_start(monkeypatch):
    table = ludo.solve("madn,figures_each=1")
    monkeypatch.setattr(solver, "make_plan", None)
    in_yard = ludo.solve("madn,figures_each=1,start_out=false")
    assert in_yard.first_player == table.probe(Position("-1 / -1", table.rules))
    assert in_yard.first_player != table.first_player


def test_for_two_players_places_are_a_win(monkeypatch):
    table = ludo.solve("madn,figures_each=1")
    monkeypatch.setattr(solver, "make_plan", None)
    assert ludo.solve("madn,figures_each=1,scoring=places").first_player == table.first_player


def test_a_wrong_table_with_good_checksums_fails_verification():
    table = ludo.solve("madn,figures_each=1")
    with TABLES.building(key_of(table.rules)) as draft:
        draft.write("0-0", draft.parts["0-0"].read() // 1000 * 999)
        draft.finish(draft.facts, draft._manifest["layout"])
    with pytest.raises(StorageError, match="from what the rules give"):
        ludo.solve(table.rules).verify()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("madn,players=3,figures_each=1", "two-player"),
        (Rules.read("madn"), "games of 4"),
        ("madn,scoring=figures,figures_each=1", "not zero-sum"),
    ],
)
def test_what_has_no_solution_is_refused(rules, message):
    with pytest.raises(KibitzError, match=message):
        ludo.solve(rules)


def test_a_solve_that_cannot_fit_is_refused_with_its_cost(monkeypatch):
    monkeypatch.setattr(machine, "free_memory", lambda: 10**9)
    with pytest.raises(TooLargeError, match=r"13\.6 GB of memory.*fewer figures"):
        ludo.solve("madn,figures_each=4")


def test_a_position_of_other_rules_is_refused():
    with pytest.raises(KibitzError, match="this table is for"):
        ludo.solve("madn,figures_each=1").probe(Position("3 / 4", "english,figures_each=1"))
