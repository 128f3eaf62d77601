"""The statistics, checked by simulation on games whose true win rates are known."""

import numpy as np
import pytest

from kibitz.arena import Sprt
from tests.arena.simulation import coverage, simulated_run, wrong_verdicts


@pytest.mark.parametrize(
    ("elos", "seats", "luck"),
    [((0, 0), 2, 0.0), ((200, 0), 2, 0.6), ((100, 0, 0, 0), 4, 0.4), ((150, 0, -50), 2, 0.3)],
)
def test_intervals_cover_the_truth_95_times_in_100(elos, seats, luck):
    covered = coverage(elos, seats, luck, deals=200, runs=400)
    assert set(covered) == {"rate", "score", "elo"}
    assert all(0.92 < share < 0.98 for share in covered.values()), covered


@pytest.mark.parametrize("deals", [1, 2, 5])
def test_intervals_hold_in_a_round_robin_of_few_large_deals(deals):
    covered = coverage((0,) * 6, 4, 0.0, deals, runs=200)
    assert min(covered["rate"], covered["elo"]) > 0.91


def test_pairing_narrows_the_interval_when_the_deal_decides():
    def width(luck):
        first = simulated_run((0, 0), 2, luck, 500, np.random.default_rng(1)).bots[0]
        return first.high - first.low

    assert width(0.9) < width(0.0) / 2


@pytest.mark.parametrize(("elo", "seats"), [(0, 2), (40, 2), (0, 4), (40, 4)])
def test_the_sequential_test_keeps_its_error_rates(elo, seats):
    wrong, _ = wrong_verdicts(Sprt(0, 40), elo, seats, luck=0.3, runs=300)
    assert 0.01 < wrong < 0.08


def test_a_clean_sweep_still_has_an_interval_and_a_finite_rating():
    first, second = simulated_run((9000, 0), 2, 0.0, 50, np.random.default_rng(1)).bots
    assert (first.rate, first.high, second.rate, second.low) == (1, 1, 0, 0)
    assert 0.9 < first.low < 0.97
    assert 0 < first.elo_low < first.elo == pytest.approx(-second.elo)


def test_the_report_does_not_depend_on_the_batches():
    runs = [
        simulated_run((60, 0, 0), 3, 0.2, 900, np.random.default_rng(1), Sprt(0, 50), batch)
        for batch in (1, 7, 900)
    ]
    assert runs[0] == runs[1] == runs[2]
    assert runs[0].games < 2700
