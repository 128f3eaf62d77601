"""The statistics, checked by simulation on games whose true win rates are known."""

import numpy as np
import pytest

from kibitz.arena import Sprt
from kibitz.arena.schedule import Schedule
from tests.arena.simulation import alone, coverage, report_of, simulated_run, wrong_verdicts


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


def finishing_orders(elo, deals, rng):
    """Places among four, where the first bot finishes ahead of each other as its Elo says."""
    schedule = Schedule(4, alone(4), seed=0)
    strength = (schedule.seated(range(4 * deals)) == 0) * elo * np.log(10) / 400
    return schedule, (strength + rng.gumbel(size=strength.shape)).argsort().argsort() / 3


def team_results(elo, deals, rng):
    schedule = Schedule(4, ((0, 2), (1, 3)), seed=0, whole_teams=False)
    wins = rng.random((4 * deals, 1)) < 1 / (1 + 10 ** (-elo / 400))
    return schedule, ((schedule.seated(range(4 * deals)) % 2 == 0) == wins).astype(float)


@pytest.mark.parametrize(("games", "rating"), [(finishing_orders, 75), (team_results, 50)])
def test_ratings_of_places_and_of_partners_cover_the_truth(games, rating):
    rng, ranked = np.random.default_rng(1), games is finishing_orders
    bots = [report_of(*games(100, 100, rng), ranked=ranked).bots[0] for _ in range(300)]
    assert 0.92 < np.mean([bot.elo_low <= rating <= bot.elo_high for bot in bots]) < 0.98


@pytest.mark.parametrize("games", [finishing_orders, team_results])
@pytest.mark.parametrize(("elo", "right"), [(0, "not better"), (40, "better")])
def test_the_sequential_test_keeps_its_error_rates_for_places_and_partners(games, elo, right):
    rng, ranked = np.random.default_rng(1), games is finishing_orders
    runs = [report_of(*games(elo, 600, rng), Sprt(0, 40), 100, ranked) for _ in range(300)]
    assert 0.005 < np.mean([run.sprt.result != right for run in runs]) < 0.08
