import pytest

from kibitz import KibitzError
from kibitz.rummikub.research import games
from kibitz.rummikub.research.searches import METHODS, Sample, Trial, summarise
from kibitz.rummikub.research.study import run

SMALL = "rummikub", "study", "--positions", 16, "--games", 2, "--deals", 2, "--workers", 1


def test_the_study_prints_and_plots(kibitz, tmp_path):
    ran = kibitz(*SMALL, "--plot", tmp_path / "study.svg")
    assert "human+hidden" in ran.out
    assert "keep_pairs" in ran.out
    assert "Turns in a game" in (tmp_path / "study.svg").read_text()


def test_the_seed_fixes_all_but_the_times():
    first, second = (run(12, 0, 0, seed=0, workers=1).to_json()["searches"] for _ in range(2))
    assert first["positions"] == 12
    for method in METHODS:
        for key in "nodes", "optimal", "points_lost":
            assert first["by_method"][method][key] == second["by_method"][method][key]


def test_positions_from_one_game_count_as_one_in_an_interval():
    def samples(repeats):
        for game in range(40):
            trial = Trial(0.0, 1, 1, 1, False, optimal=game % 2 == 0, points_lost=game % 2)
            trials = dict.fromkeys(METHODS, trial)
            yield from [Sample(game, "greedy", 2, 9, 1, True, False, False, trials)] * repeats

    once, often = (summarise("", list(samples(n))).by_method["human"] for n in (1, 20))
    assert often.points_lost == pytest.approx(once.points_lost)


def test_a_part_is_worth_the_difference_deal_by_deal():
    whole, first, *_ = games.ablations([[1, 0.5, 1, 1], [0.5, 0, 0.5, 0.5]])
    assert (whole.win_rate.value, first.worth) == (0.75, (0.5, 0.5, 0.5))


def test_a_checkpoint_is_gone_on_from(tmp_path):
    path = tmp_path / "study.json"
    first = run(10, 2, 0, workers=1, checkpoint=path)
    assert run(10, 2, 0, workers=1, checkpoint=path) == first  # even the times
    assert run(0, 3, 0, workers=1, checkpoint=path) == run(0, 3, 0, workers=1)
    with pytest.raises(KibitzError, match="with seed 0"):
        run(seed=1, checkpoint=path)


def test_a_win_rate_from_few_deals_stays_between_none_and_all():
    assert {each.win_rate for each in games.ablations([[1.0] * 4, [0.5] * 4])} == {(0.75, 0, 1)}
