import runpy
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_example_bot_plays_and_is_the_one_in_the_manual(kibitz):
    file = ROOT / "examples" / "my_bot.py"
    options = "--rules", "madn,figures_each=2", "--games", 2, "--json"
    report = kibitz("arena", "ludo", "--bots", f"{file}:Hunter,random", *options).json
    assert (report["games"], report["forfeits"]) == (2, [])
    assert file.read_text().partition("\n\n\n")[2] in (ROOT / "docs" / "arena.md").read_text()


def test_the_example_agent_learns(tmp_path, capsys):
    runpy.run_path(str(ROOT / "examples" / "train_shed.py"))["main"](2000, tmp_path / "curve.png")
    errors = [float(line.split()[2].rstrip("%")) for line in capsys.readouterr().out.splitlines()]
    assert errors[-1] < 0.8 * errors[0]
    assert (tmp_path / "curve.png").stat().st_size
