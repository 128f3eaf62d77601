"""The scripts behind the manual's figures are seldom run, so these keep them working."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from kibitz.ludo import Rules

ROOT = Path(__file__).parent.parent
NEED_A_PEER = {"ludo_king", "rummikub_peer"}


@pytest.mark.slow
def test_each_script_finds_what_it_imports():
    for path in [*ROOT.glob("benchmarks/*.py"), *ROOT.glob("scripts/*.py")]:
        if path.stem not in NEED_A_PEER:
            assert path.parent.name == "benchmarks" or "__main__" in path.read_text("utf-8"), path
            assert import_module(f"{path.parent.name}.{path.stem}").__doc__, path


@pytest.mark.slow
def test_a_script_with_a_kernel_of_its_own_runs():
    command = [sys.executable, ROOT / "benchmarks" / "ludo_aims.py", "4"]
    assert subprocess.check_output(command, text=True).count(" to ") == 12


@pytest.mark.slow
def test_the_calibration_counts_one_winner_in_each_position():
    from benchmarks.ludo_calibration import tally

    given, said, won = tally(Rules.read("madn"), games=5).sum(axis=(0, 1))
    assert given == 4 * won > 0
    assert said == pytest.approx(won, abs=1e-3)
