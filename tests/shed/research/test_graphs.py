"""Graphs of strategies and draws, and the census's cycles."""

import re
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import TooLargeError
from kibitz.shed import Deck, analyse, census, graph, solve
from kibitz.shed.exact import solving
from kibitz.shed.research import cycles, graphs
from kibitz.shed.rules.position import deal_of


def reachable(successors, start):
    found, waiting = set(), [start]
    while waiting:
        new = set(successors[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def plain_ends(table, position):
    """Where the tricks from a drawn position end, if neither player errs."""
    holding = [position.play(move) for move, value in table.moves(position) if not value.sign]
    return set().union(*(plain_ends(table, after) if after.pile else {after} for after in holding))


@given(st.lists(st.lists(st.integers(0, 8), max_size=3), min_size=9, max_size=9))
def test_components_are_the_nodes_that_reach_each_other(edges):
    reach, earlier = [reachable(edges, node) | {node} for node in range(9)], set()
    for component in cycles.components(dict(enumerate(edges))):
        first = component[0]
        assert sorted(component) == sorted(node for node in reach[first] if first in reach[node])
        assert reach[first] <= earlier.union(component)
        earlier.update(component)
    assert len(earlier) == 9


@pytest.mark.parametrize("few", [0, 1000])
@pytest.mark.parametrize("name", ["10", "3-2/relaxed", "4-3+highjoker", "3-2+trump2/normal"])
def test_drawn_deals_are_grouped_by_the_cycles_that_they_reach(monkeypatch, name, few):
    monkeypatch.setattr(cycles, "FEW_DRAWS", few)
    table, found = solve(name), census(name, examples=1000, cycles=True)
    drawn = [deal_of(table.deck, hand) for hand in np.flatnonzero(table.layer() == 0).tolist()]
    successors = {deal: plain_ends(table, deal) for deal in drawn}
    reach = {deal: reachable(successors, deal) for deal in drawn}
    on_cycles = {frozenset(d for d in reach[deal] if deal in reach[d]) for deal in drawn} - {
        frozenset()
    }
    assert Counter(cycle.size for cycle in found.cycles) == Counter(map(len, on_cycles))
    assert sum(group.deals for group in found.groups) == found.draw > 0
    for place, cycle in enumerate(found.cycles):
        groups = [group.examples for group in found.groups if place in group.cycles]
        reaching = {deal for deal in drawn if cycle.position in reach[deal]}
        assert (set().union(*groups), cycle.reached_by) == (reaching, len(reaching))
        assert cycle.closed == (len(reach[cycle.position]) == cycle.size)
        position = cycle.position
        for move in cycle.line:
            assert table.probe(position := position.play(move)).result == "draw"
        assert position == cycle.position


def test_draws_are_grouped_alike_from_packed_outcomes(monkeypatch):
    monkeypatch.setattr(cycles, "FEW_DRAWS", 0)
    expected = census("4-3+highjoker", cycles=True)
    monkeypatch.setattr(solving, "_remembered", {})
    monkeypatch.setattr(solving, "QUICK", 0)
    found = census("4-3+highjoker", outcome_only=True, cycles=True)
    assert [scope.talon for scope in solving._remembered] == [0]
    assert (found.cycles, found.groups) == (expected.cycles, expected.groups)


def test_the_census_prints_the_one_cycle_of_ten_cards_once(kibitz):
    out = kibitz("shed", "census", 10, "--examples", 21).out
    assert (out.count("Cycle "), out.count("X-")) == (1, 1)
    assert [group["deals"] for group in kibitz("shed", "census", 10, "--json").json["groups"]] == [
        21
    ]


def test_many_draws_are_grouped_only_when_asked_and_within_a_limit(kibitz, monkeypatch):
    asked = "shed", "census", "4-3/relaxed"
    assert kibitz(*asked, "--json").json["cycles"] is None
    assert "Cycle 1" in kibitz(*asked, "--cycles").out
    monkeypatch.setattr(cycles, "MOST_STEPS", 200)
    assert "the 127 drawn deals" in kibitz(*asked, "--cycles").err


@pytest.mark.parametrize("name", ["5", "4", "5/normal", "2-2+trump1/relaxed"])
def test_a_strategy_answers_every_reply_and_wins(name):
    table = solve(name)
    found = graph(table.deck.start())
    shown = {node.position for node in found.nodes}

    def is_covered(position):
        if not position.pile or position.is_over:
            return position in shown
        return is_answered(position)

    def is_answered(position):
        moves = table.moves(position)
        chosen = moves[:1] if table.probe(position).result == "win" else moves
        return all(is_covered(position.play(move)) for move, _ in chosen)

    assert all(map(is_answered, shown))
    for edge in found.edges:
        start, end = found.nodes[edge.start], found.nodes[edge.end]
        assert start.position.after(" ".join(map(table.deck.name, edge.moves))) == end.position
        assert abs(end.value.score) > abs(start.value.score)
        assert not edge.in_cycle


def test_a_draw_has_every_trick_that_holds_it_with_its_cycles_marked():
    table = solve(6)
    found = graph(table.deck.start().after("1 4 X 2"))
    successors = {
        at: [edge.end for edge in found.edges if edge.start == at] for at in range(len(found.nodes))
    }
    for at, node in enumerate(found.nodes):
        assert {found.nodes[end].position for end in successors[at]} == plain_ends(
            table, node.position
        )
    assert [edge.in_cycle for edge in found.edges] == [
        edge.start in reachable(successors, edge.end) for edge in found.edges
    ]
    assert {edge.in_cycle for edge in found.edges} == {True, False}


def test_names_stay_text_in_dot_and_svg():
    found = graph(Deck.parse({"cards": ['<a"\\', "&b"], "beats": [["&b", '<a"\\']]}).start())
    assert 'label="talon <a\\"\\\\ &amp;b\\nloss in 2"' in found.to_dot()
    texts = [each.text for each in ElementTree.fromstring(found.to_svg()).iter()]
    assert 'talon <a"\\ &b' in texts
    assert found.to_svg() in found._repr_html_()


def test_a_graph_too_large_is_refused_with_its_size_and_a_depth_that_fits():
    start = Deck.parse(9).start()
    with pytest.raises(TooLargeError, match="at least 1,001 positions") as refusal:
        graph(start)
    tricks = int(re.search(r"--tricks (\d+)", str(refusal.value))[1])
    assert {node.depth for node in graph(start, tricks).nodes if node.is_cut_off} == {tricks}


def test_the_command(kibitz, tmp_path):
    asked = "shed", "graph", 10, "--hand", "1,2,6..8", "--opponent", "rest"
    assert kibitz(*asked).out.count(" -> ") == 22
    assert "12 positions" in kibitz(*asked, "--out", tmp_path / "draw.svg").out
    assert (tmp_path / "draw.svg").read_text().startswith("<svg")
    assert ".dot or .svg" in kibitz(*asked, "--out", tmp_path / "draw.png").err


def test_a_graph_of_a_draw_needs_no_distances(monkeypatch):
    deal = Deck.parse(10).position("1, 2, 6..8", "rest")
    expected = graph(deal)
    monkeypatch.setattr(solving, "_remembered", {})
    monkeypatch.setattr(solving, "QUICK", 0)
    monkeypatch.setattr(solving, "stored_table", lambda scope: None)
    monkeypatch.setattr(graphs, "WORTH_A_WARNING", 0)
    assert graph(deal) == expected
    assert [scope.outcome_only for scope in solving._remembered] == [True]


def test_without_distances_every_winning_move_is_drawn(kibitz):
    asked = "shed", "graph", 4, "--hand", "3,4", "--opponent", "rest", "--tricks", 1
    assert kibitz(*asked).out.count(" -> ") == 1
    assert kibitz(*asked, "--outcome-only").out.count(" -> ") == 2


@pytest.mark.parametrize("name", ["9", "10", "7/normal", "3-3+trump2/relaxed", "4-3-2/relaxed"])
def test_a_line_without_distances_keeps_the_result_to_its_end(name):
    table = solve(name)
    position, analysis = table.deck.start(), analyse(table.deck.start(), outcome_only=True)
    for ply, step in enumerate(analysis.line, 1):
        position = position.play(step.move)
        assert table.probe(position).sign == analysis.value.sign * (-1) ** ply
    assert position.is_over or analysis.cycle_start is not None
