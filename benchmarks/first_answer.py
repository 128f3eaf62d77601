"""One small question as a whole command, beside `kibitz --help`."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import kibitz
from benchmarks.ludo_risk import from_games
from kibitz.ludo import Ludo

FIGURES = "--figures", "3 17 -1 -1 / 0 30 57 -1"
EXAMPLES = {
    "`shed solve 7`": ["shed", "solve", "7"],
    "`shed advise 7`": ["shed", "advise", "7"],
    "`ludo risk`, as in its help": ["ludo", "risk", *FIGURES],
    "`ludo advise`, as in its help": ["ludo", "advise", *FIGURES, "--roll", "3,4"],
}


def seconds(arguments, cache=None, **settings):
    """As a user runs it, with nothing stored, and nothing compiled unless there is a cache."""
    usual = {name: value for name, value in os.environ.items() if name != "KIBITZ_COMPILE"}
    with tempfile.TemporaryDirectory() as empty:
        settings |= {"KIBITZ_HOME": empty, "KIBITZ_CACHE": cache or empty}
        command, began = [sys.executable, "-m", "kibitz", *arguments], time.perf_counter()
        subprocess.run(command, env=usual | settings, capture_output=True, check=True)
        return time.perf_counter() - began


def from_play(command, rules, count):
    states = kibitz.Rng(0).shuffled(from_games(Ludo(rules, 4)))[:count]
    for state in states:
        figures = " / ".join(" ".join(map(str, row)) for row in state.position.figures)
        turn = ["--mover", str(state.mover), "--roll", ",".join(map(str, state.roll))]
        asked = ["ludo", command, "--rules", rules, f"--figures={figures}"]
        yield asked + turn * (command == "advise")


def compile_bytecode():
    """As installing does."""
    compileall.compile_dir(Path(kibitz.__file__).parent, quiet=1)


def commands(quick):
    compile_bytecode()
    cases = {name: [arguments] * (1 if quick else 3) for name, arguments in EXAMPLES.items()}
    for rules, count in ("two-dice", 12), ("madn", 4):
        for command in "risk", "advise":
            runs = list(from_play(command, rules, 1 if quick else count))
            cases[f"`ludo {command}`, {len(runs)} positions of `{rules}`"] = runs

    yield "Command", "`--help`", "Nothing compiled", "Its slowest", "All compiled", "Its slowest"
    with tempfile.TemporaryDirectory() as cache:
        for arguments in () if quick else EXAMPLES.values():
            seconds(arguments, cache, KIBITZ_COMPILE="1")
        for name, runs in cases.items():
            times = [(seconds(["--help"]), seconds(each), seconds(each, cache)) for each in runs]
            helps, *columns = np.transpose(times)
            unit = np.median(helps)
            cells = (pick(column) for column in columns for pick in (np.median, max))
            yield name, f"{unit:.2f} s", *(f"{cell:.2f} s, {cell / unit:.1f}×" for cell in cells)


TOY = "{}\ndef total(row):\n    return row[0] + row[1]\n"
FIRST_CALL = """
import time, numpy, kibitz
began = time.perf_counter()
import toy
toy.total(numpy.ones(2))
print(time.perf_counter() - began)
"""
WAYS = {
    "From an object file": "from kibitz.core.native.jit import kernel\n@kernel",
    "From numba's own cache": "import numba\n@numba.njit(cache=True)",
}
COMPILING = {
    "`shed solve 13`": ["shed", "solve", "13"],
    "`rummikub advise`": ["rummikub", "advise", "--rack", "r2 j k5 k9 b13 o1", "--table", "r3-5"],
    "20 Ludo games of `best`": ["arena", "ludo", "--bots", "best,best", "--games", "20"],
}


def loading(quick):
    """The first call of a toy kernel in a new process, with the imports that it needs."""
    yield "Loading a kernel", "Time"
    for name, way in WAYS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "toy.py").write_text(TOY.format(way))
            command, settings = [sys.executable, "-c", FIRST_CALL], {"KIBITZ_CACHE": folder}
            runs = [
                subprocess.check_output(command, cwd=folder, env=os.environ | settings)
                for _ in range(2 if quick else 8)
            ]
        yield name, f"{np.median([float(run) for run in runs[1:]]):.2f} s"


def compiling(quick):
    compile_bytecode()
    yield "Command", "The first time", "Afterwards"
    for name, arguments in list(COMPILING.items())[: 1 if quick else None]:
        with tempfile.TemporaryDirectory() as cache:
            yield name, *(f"{seconds(arguments, cache):.1f} s" for _ in range(2))
