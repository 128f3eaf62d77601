"""Each exact solver against the textbook one, and against each other where that is too slow."""

from contextlib import nullcontext
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.core.errors import KibitzError, TooLargeError
from kibitz.core.native.bits import members
from kibitz.core.runtime import progress
from kibitz.shed import Deck, Position, Table, Value, cost, solve, table_for
from kibitz.shed.exact import cells, deals, general, monotone, solving, store
from kibitz.shed.exact.costs import solver_for
from kibitz.shed.exact.solver import Scope, subsets
from kibitz.shed.exact.sweep import slabs
from kibitz.shed.exact.sweep import solver as sweep
from kibitz.shed.exact.sweep.schedule import Schedule
from kibitz.shed.exact.symmetry import symmetry_of
from tests.shed.retrograde import values


def solved(kind, deck, talon=None, outcome_only=False):
    deck = Deck.parse(deck)
    solver = kind(Scope(deck, deck.cards if talon is None else talon, outcome_only))
    return Table(solver.scope, solver.starts(), store.in_memory(solver), outcome_only)


def assert_textbook(found):
    for position, value in values(found.deck).items():
        if found.covers(position):
            expected = Value(value.result) if found.outcome_only else value
            assert found.probe(position) == expected, position


@st.composite
def orders(draw, most):
    names = list("abcdefghijk"[: draw(st.integers(1, most))])
    pairs = [[high, low] for low, high in combinations(names, 2) if draw(st.integers(0, 2))]
    rule = draw(st.sampled_from(["strict", "relaxed"]))
    play = draw(st.sampled_from(["standard", "normal"]))
    return Deck.parse({"cards": names, "beats": pairs, "rule": rule, "play": play})


@pytest.fixture
def solves(monkeypatch):
    """The scopes solved during a test, which starts with none remembered."""
    scopes, solver_for = [], solving.solver_for
    monkeypatch.setattr(solving, "_remembered", {})
    monkeypatch.setattr(solving, "_spent", type(solving._spent)())
    monkeypatch.setattr(solving, "solver_for", lambda s: scopes.append(s) or solver_for(s))
    return scopes


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("cards", [4, 5, 6, 7, "4/normal", "5/normal", "7/normal"])
def test_the_sweep_agrees_with_the_textbook(cards, outcome_only):
    assert_textbook(solved(sweep.Sweep, cards, outcome_only=outcome_only))


@settings(max_examples=30)
@given(orders(most=5), st.integers(0, 63), st.booleans())
def test_the_general_solver_agrees_with_the_textbook(deck, missing, outcome_only):
    assert_textbook(solved(general.General, deck, deck.cards & ~missing, outcome_only))


@pytest.mark.parametrize("deck", ["3-2+trump1/relaxed", "4-2+lowjoker"])
def test_larger_decks_of_several_suits(deck):
    assert_textbook(solve(deck))


@settings(max_examples=36)
@given(st.integers(8, 11), st.integers(0, 2**11), st.booleans(), st.booleans())
def test_the_sweep_agrees_with_the_general_solver(cards, missing, outcome_only, normal):
    deck, talon = f"{cards}{'/normal' * normal}", (1 << cards) - 1 & ~missing
    fast, plain = (solved(k, deck, talon, outcome_only) for k in (sweep.Sweep, general.General))
    assert np.array_equal(fast.to_numpy(), plain.to_numpy())


@settings(max_examples=60)
@given(orders(most=9).filter(lambda deck: deck.size > 3), st.integers(0, 2**9), st.booleans())
def test_cells_agree_with_the_general_solver(deck, missing, outcome_only):
    talon = deck.cards & ~missing
    fast, plain = (solved(k, deck, talon, outcome_only) for k in (cells.Cells, general.General))
    assert np.array_equal(fast.to_numpy(), plain.to_numpy())


@pytest.mark.parametrize(
    ("deck", "missing", "ways"),
    [
        ("2-2-2-2-2", 0, 6),
        ("3-2-2-2+trump1/relaxed/normal", 0, 2),
        ("4-3-3", 0b010_010_0001, 2),
        ("4-3-3", 0b010_001_0000, 1),
        ("2-2-2+trump2+low2", 0, 2),
    ],
)
def test_equal_suits_are_solved_once(deck, missing, ways):
    talon = Deck.parse(deck).cards ^ missing
    assert len(symmetry_of(Deck.parse(deck), talon, 4).images) == ways
    fast, plain = (solved(kind, deck, talon) for kind in (cells.Cells, general.General))
    assert np.array_equal(fast.to_numpy(), plain.to_numpy())


@pytest.mark.parametrize(
    ("deck", "talon", "kind"),
    [
        ("4-3-3-2", -1, "cells"),
        ("8-8/relaxed", -1, "cells"),
        ("5-5-5-5", 0, "general"),
        ("2-1", -1, "general"),
    ],
)
def test_vectors_are_used_where_their_lanes_are_well_filled(deck, talon, kind):
    deck = Deck.parse(deck)
    assert solver_for(Scope(deck, deck.cards & talon, False)).name == kind


def test_distances_too_long_for_bytes_are_solved_again_in_16_bits():
    found = solved(cells.Cells, "5-4-4").to_numpy()
    assert Value.of(int(np.abs(found[found != 0]).min())).distance > 127
    assert np.array_equal(found, solved(general.General, "5-4-4").to_numpy())


def test_the_larger_decks_16_bit_scores_agree_with_bytes(monkeypatch):
    in_bytes = solved(sweep.Sweep, 10).to_numpy()
    monkeypatch.setattr(slabs, "MOST_CARDS_IN_BYTES", 0)
    assert np.array_equal(solved(sweep.Sweep, 10).to_numpy(), in_bytes)


@settings(max_examples=40)
@given(orders(most=11).filter(lambda deck: deck.rule == "strict"))
def test_searching_deals_agrees_with_the_general_solver(deck):
    fast, plain = (solved(kind, deck, 0, True) for kind in (deals.Deals, general.General))
    assert np.array_equal(fast.layer(), plain.layer())


@pytest.mark.parametrize("play", ["", "/normal"])
@pytest.mark.parametrize(("low", "threads"), [(16, 1), (9, 5), (4, 2)])
def test_searching_the_edge_agrees_with_searching_every_deal(monkeypatch, play, low, threads):
    monkeypatch.setenv("KIBITZ_THREADS", str(threads))
    monkeypatch.setattr(monotone, "FEWEST_LOW_CARDS", low)
    monkeypatch.setattr(monotone, "HIGH_CARDS", 4)
    for cards in range(1, low + 2 if low > 9 else 14):
        fast, plain = (
            solved(k, f"{cards}{play}", 0, True) for k in (monotone.Monotone, deals.Deals)
        )
        assert np.array_equal(fast.layer(), plain.layer()), cards


def test_the_edge_is_searched_alike_in_plain_python(both_ways):
    compiled, plain = both_ways(lambda: solved(monotone.Monotone, 10, 0, True).layer().tolist())
    assert compiled == plain


@pytest.mark.parametrize("deck", ["6", "6/normal"])
def test_swapping_a_card_for_the_opponents_next_never_hurts(deck):
    known, gains = values(Deck.parse(deck)), 0
    for at, value in known.items():
        for card in members(at.hand & at.opponent >> 1):
            raised = Position(
                at.deck, at.hand ^ 3 << card, at.opponent ^ 3 << card, at.pile, at.talon
            )
            assert known[raised] >= value, at
            gains += known[raised].sign > value.sign
    assert gains


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("threads", [1, 5])
def test_threads_and_short_calls_change_nothing(monkeypatch, threads, outcome_only):
    expected = solved(general.General, 10, outcome_only=outcome_only).to_numpy()
    monkeypatch.setenv("KIBITZ_THREADS", str(threads))
    monkeypatch.setattr(slabs, "VECTORS_PER_CALL", 40)
    monkeypatch.setattr(slabs, "WORTH_SHARING", 5)
    monkeypatch.setattr(sweep, "VECTORS_PER_STAGE", 500)
    monkeypatch.setattr(general, "POSITIONS_PER_CALL", 5000)
    monkeypatch.setattr(deals, "DEALS_PER_CALL", 64)
    for kind in sweep.Sweep, general.General, cells.Cells:
        assert np.array_equal(solved(kind, 10, outcome_only=outcome_only).to_numpy(), expected)
    endgames = expected[(slice(2),) * 10]
    assert np.array_equal(np.sign(solved(deals.Deals, 10, 0, True).to_numpy()), np.sign(endgames))


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("talon", [0b111111, 0b100110, 0])
@pytest.mark.parametrize("spec", ["6", "6/normal", "4-2", "2-2+trump2/relaxed"])
def test_the_solvers_give_the_same_interpreted(both_ways, spec, talon, outcome_only):
    kind = type(solver_for(Scope(Deck.parse(spec), talon, outcome_only)))
    compiled, interpreted = both_ways(solved, kind, spec, talon, outcome_only)
    assert np.array_equal(compiled.to_numpy(), interpreted.to_numpy())


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("talon", [0b111111, 0b100110])
def test_bulk_probes_agree_with_single_ones(talon, outcome_only):
    found = solved(sweep.Sweep, 6, talon, outcome_only)
    positions = [p for p in values(found.deck) if found.covers(p) and not p.pile]
    single = [found.probe(p) for p in positions]
    bulk = found.probe_many([p.hand for p in positions], [p.opponent for p in positions])
    assert [Value.of(score, outcome_only) for score in bulk.tolist()] == single
    array = found.to_numpy()
    places = [[(p.hand >> c & 1) + 2 * (p.talon >> c & 1) for c in range(6)] for p in positions]
    assert [array[tuple(at)] for at in places] == bulk.tolist()
    assert found.counts() == {
        r: sum(v.result == r for v in single) for r in ("win", "draw", "loss")
    }


def test_a_table_refuses_what_it_does_not_cover():
    found, deck = solved(sweep.Sweep, 6, talon=0b11), Deck.parse(6)
    for ask in (
        lambda: found.probe(deck.start()),
        lambda: found.moves(Position(Deck.parse("3-3"), 7, 56, 0, 0)),
        lambda: found.layer(0b100),
        lambda: found.probe_many([1], [2]),
    ):
        with pytest.raises(KibitzError, match="outside this table"):
            ask()
    for hands in [63], [64], [-1]:
        with pytest.raises(KibitzError, match="exactly one place"):
            found.probe_many(hands, [1])


def test_values_order_as_a_player_would():
    ranked = [Value("loss", 0), Value("loss", 5), Value("draw"), Value("win", 5), Value("win", 1)]
    assert sorted(ranked, reverse=True) == ranked[::-1]
    assert [value.score for value in ranked] == [-29_999, -29_989, 0, 29_990, 29_998]
    assert [Value.of(value.score) for value in ranked] == ranked


def test_an_endgame_solves_only_its_own_layers_and_only_once(solves):
    deck = Deck.parse(16)
    first = deck.position(hand=range(1, 9), opponent=range(10, 17))
    for position in first, first.after("9"), first.after("9 X"):
        assert table_for(position).covers(position)
    assert table_for(first, outcome_only=True).probe(first) == Value("loss")
    assert solves == [Scope(deck, first.talon, False)]


def test_many_parts_of_a_deck_give_way_to_the_whole(solves, monkeypatch):
    monkeypatch.setattr(solving, "QUICK", 0)
    deck = Deck.parse(9)
    for talon in subsets(deck.cards).tolist():
        table_for(Position(deck, 0, deck.cards ^ talon, 0, talon))
    assert 1 < len(solves) < 50  # of 512 talons
    assert solves[-1].is_whole


@pytest.mark.parametrize("deck", ["30", "13-13-13-13", "tarot", "120"])
def test_too_large_is_refused_with_the_estimate(deck, solves):
    with pytest.raises(TooLargeError, match=r"too large to solve: it needs about .* of memory"):
        table_for(Deck.parse(deck).start())
    assert not solves


def test_a_refusal_says_when_the_outcome_alone_would_fit(monkeypatch):
    monkeypatch.setattr("kibitz.core.runtime.machine.free_memory", lambda: 2e9)
    with pytest.raises(TooLargeError, match="--outcome-only"):
        solve(18)


@pytest.mark.parametrize("deck", ["5", "3-2", "2-2+trump1", "3-2/relaxed"])
def test_the_cost_counts_positions_exactly(deck):
    assert cost(deck).positions == pytest.approx(len(values(Deck.parse(deck))))


def test_a_listener_can_stop_a_solve_and_progress_adds_up():
    class Stopping(progress.Listener):
        def __init__(self, limit):
            self.done, self.limit = [], limit

        def task(self, title, total):
            return nullcontext(self.advance)

        def advance(self, amount):
            self.done.append(amount)
            if sum(self.done) > self.limit:
                raise KeyboardInterrupt

    for kind in sweep.Sweep, general.General, cells.Cells:
        with progress.listening(whole := Stopping(2)):
            solved(kind, 9)
        assert sum(whole.done) == pytest.approx(1)
        with progress.listening(part := Stopping(0.3)), pytest.raises(KeyboardInterrupt):
            solved(kind, 9)
        assert sum(part.done) < 0.9


@settings(max_examples=20)
@given(st.integers(1, 2**9 - 1), st.randoms(use_true_random=True))
def test_slabs_may_finish_in_any_order_without_sharing_or_starving(talon, rng):
    with patch("kibitz.shed.exact.sweep.schedule.SPARE_BYTES", 0):
        plan = Schedule(slabs.Slabs(Scope(Deck.parse(15), talon << 6, True)))
    count = 1 << talon.bit_count()
    running, in_use = {}, set()
    for _ in range(count):
        while plan._ready and plan._has_room(plan._ready[0]):
            number, slices = plan.take(count)
            running[number] = slices
            written = [p for bit, s in enumerate(slices) if not number >> bit & 1 for p in s]
            assert len(written) == plan._made[number]
            assert in_use.isdisjoint(written)
            in_use.update(written)
        number = rng.choice(sorted(running))
        slices = running.pop(number)
        in_use.difference_update(p for bit in members(number) for p in slices[bit])
        plan.finish(number)
    assert not in_use
    assert plan.take(count) is None
