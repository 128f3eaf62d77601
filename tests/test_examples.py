import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_the_example_bot_plays_and_is_the_one_in_the_manual(kibitz):
    file = ROOT / "examples" / "my_bot.py"
    options = "--rules", "madn,figures_each=2", "--games", 2, "--json"
    report = kibitz("arena", "ludo", "--bots", f"{file}:Hunter,random", *options).json
    assert (report["games"], report["forfeits"]) == (2, [])
    assert file.read_text().partition("\n\n\n")[2] in (ROOT / "docs" / "arena.md").read_text()


@pytest.mark.parametrize(("game", "updates", "least"), [("ludo", 150, 55), ("rummikub", 80, 38)])
def test_the_baselines_learn(game, updates, least, tmp_path, monkeypatch, capsys):
    """Random actions win 50% in Ludo, and 29% in Rummikub."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    runpy.run_path(str(ROOT / "examples" / f"train_{game}.py"))["main"](updates, 2)
    *curve, arena = capsys.readouterr().out.splitlines()
    wins = [float(line.split()[-1].rstrip("%")) for line in curve]
    assert sum(wins[-5:]) / 5 > least
    assert "In the arena it wins" in arena
    assert (tmp_path / f"train-{game}.png").stat().st_size


def test_the_example_hoarder_beats_greedy(kibitz):
    bots = f"{ROOT / 'examples' / 'hoarder.py'}:bot,greedy"
    report = kibitz("arena", "rummikub", "--bots", bots, "--games", 2, "--move-time", 120, "--json")
    assert report.json["bots"][0]["wins"] == 2


def test_the_example_agent_learns(tmp_path, capsys):
    runpy.run_path(str(ROOT / "examples" / "train_shed.py"))["main"](2000, tmp_path / "curve.png")
    errors = [float(line.split()[2].rstrip("%")) for line in capsys.readouterr().out.splitlines()]
    assert errors[-1] < 0.8 * errors[0]
    assert (tmp_path / "curve.png").stat().st_size
