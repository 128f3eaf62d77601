"""Solved games, against a plain solver, the engine and simulation.

Most run on a shortened board, where two and three figures take a moment. Every rule still applies.
"""

from itertools import product

import numpy as np
import pytest

from kibitz import ludo
from kibitz.core.errors import KibitzError, StorageError, TooLargeError
from kibitz.core.files.tables import Draft
from kibitz.core.runtime import machine
from kibitz.ludo import Position, Rules
from kibitz.ludo.exact import solver
from kibitz.ludo.exact.table import TABLES, key_of, row_numbers
from tests.ludo.exact.plain_solver import solve_plainly


def legal_positions(table):
    for rows in product(row_numbers(table), repeat=2):
        try:
            position = Position(rows, table.rules)
        except KibitzError:
            continue
        if position.winner is None:
            yield position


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
    assert ludo.cost(table.rules).entries == len(table.stored.parts["chances"])


def test_a_last_figure_race_worked_by_hand():
    # Each needs a 1 to 4 and rolls again on a six, so finishes a turn with chance 4/5.
    table = ludo.solve("madn,figures_each=1")
    assert table.probe(Position("39 / 39", table.rules)) == pytest.approx(
        5 / 6, abs=table.tolerance
    )
    over = Position("41 / 39", table.rules)
    assert (table.probe(over, 0), table.probe(over, 1), table.moves(over, 1, 3)) == (1, 0, [])


def test_threads_and_bands_change_nothing(short_boards, monkeypatch):
    def chances(threads, band):
        monkeypatch.setenv("KIBITZ_THREADS", str(threads))
        monkeypatch.setattr(solver, "BAND", band)
        table = ludo.solve("madn,figures_each=2")
        found = table.stored.parts["chances"].read()
        TABLES.remove(key_of(table.rules))
        return found

    assert np.array_equal(chances(1, 10_000), chances(4, 8))


def test_an_interrupted_solve_goes_on_from_its_checkpoint(short_boards, monkeypatch):
    spec = "english,figures_each=1,three_sixes"
    whole = ludo.solve(spec)
    facts, chances = whole.stored.facts, whole.stored.parts["chances"].read()
    TABLES.remove(key_of(whole.rules))
    save, saved = Draft.checkpoint, []

    def interrupt_late(draft, state):
        save(draft, state)
        saved.append(state["sweeps"])
        if state["sweeps"] == facts["sweeps"] - 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(solver, "CHECKPOINT_SECONDS", -1)
    monkeypatch.setattr(Draft, "checkpoint", interrupt_late)
    with pytest.raises(KeyboardInterrupt):
        ludo.solve(spec)
    assert [entry.finished for entry in TABLES.entries()] == [False]
    resumed = ludo.solve(spec)
    assert saved == list(range(1, facts["sweeps"] + 1))
    assert set(resumed.stored.parts) == {"rows", "chances"}
    assert np.array_equal(resumed.stored.parts["chances"].read(), chances)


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
        draft.write("chances", draft.parts["chances"].read() * np.float32(0.999))
        draft.finish(draft.facts)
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
    with pytest.raises(TooLargeError, match=r"3\.24 GB of memory.*fewer figures"):
        ludo.solve("madn,figures_each=3")


def test_a_position_of_other_rules_is_refused():
    with pytest.raises(KibitzError, match="this table is for"):
        ludo.solve("madn,figures_each=1").probe(Position("3 / 4", "english,figures_each=1"))
