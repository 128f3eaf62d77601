"""Kibitz without its patches, as it runs on a numba that they are not known to fit."""

import json
import os
import subprocess
import sys

import pytest

# Between them: vectors, intrinsics, threads and a recursive kernel.
COMMANDS = [
    ["shed", "tables", "build", "8"],
    ["shed", "tables", "verify", "8"],
    ["shed", "solve", "8", "--json"],
]
PROGRAM = f"""
import sys
from kibitz.cli.main import run
assert not any(map(run, {COMMANDS}))
assert "numba" in sys.modules and "kibitz.core.native.patches" not in sys.modules
"""


@pytest.mark.slow
def test_stock_numba_compiles_caches_and_agrees(kibitz, tmp_path):
    for home in "compiling", "cached":
        settings = {"KIBITZ_CACHE": str(tmp_path), "KIBITZ_HOME": str(tmp_path / home)}
        settings |= {"KIBITZ_STOCK_NUMBA": "1"}
        said = subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | settings)
        assert json.loads(said.splitlines()[-1]) == kibitz(*COMMANDS[-1]).json
