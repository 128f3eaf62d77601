"""Fitting the network to a table, and the shipped set that was fitted so."""

import csv
from pathlib import Path

import numpy as np
import pytest

from kibitz import ludo
from kibitz.core.chance import Rng
from kibitz.ludo.bots.players import Best
from kibitz.ludo.exact.rows import rows_of
from kibitz.ludo.learned.evaluation import evaluate_view
from kibitz.ludo.learned.network import new_network
from kibitz.ludo.learned.weights import load_weights
from kibitz.ludo.research.teaching import collect, fit
from kibitz.ludo.rules.state import View

TEST_SET = Path(__file__).parents[3] / "docs" / "data" / "ludo-madn-test-set.csv"


def test_a_network_learns_a_board_that_it_has_never_seen(shorten):
    shorten(16)
    table = ludo.solve("madn,figures_each=2")
    rules, weights = table.rules, load_weights(table.rules)
    samples, unseen = collect(table, weights, 300, seed=1), collect(table, weights, 50, seed=2)
    positions = [ludo.Position(rows_of(2, each[1:]).tolist(), rules) for each in unseen.codes[::5]]
    exact = unseen.chances[::5]
    assert list(map(table.probe, positions)) == pytest.approx(exact, abs=1e-6)

    def error(weights):
        network, views = new_network(weights), [View(each, 0, None, 0) for each in positions]
        return abs([evaluate_view(view, network, 0).chances[0] for view in views] - exact).mean()

    assert error(fit(rules, weights, samples, steps=400, seed=1)) < error(weights) / 4


def test_best_is_close_to_the_exact_chances_of_the_boxed_game():
    with TEST_SET.open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 20_000
    errors = []
    for row in rows[:300]:
        view = View(ludo.Position(row["figures"], "madn,players=2"), 0, (int(row["roll"]),), 0)
        exact = [float(row[f"chance_{n + 1}"]) for n in range(len(view.moves()))]
        errors += list(abs(np.array(Best().ratings(view, Rng(0))) - exact))
    assert np.mean(errors) < 0.005
