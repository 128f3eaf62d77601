"""Time and peak memory of `kibitz ludo solve`, from nothing stored. No peer solves Ludo.

python benchmarks/ludo_solve.py                        every preset, one and two figures
python benchmarks/ludo_solve.py madn,figures_each=3    the rules named
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from kibitz.core.runtime.machine import size_text
from kibitz.ludo import Ludo

KIBITZ = Path(sysconfig.get_path("scripts")) / "kibitz"
SMALL = [f"{preset},figures_each={n}" for preset in Ludo.facts.presets for n in (1, 2)]


def measure(rules: str) -> str:
    with tempfile.TemporaryDirectory() as home:
        command = [KIBITZ, "ludo", "solve", "--rules", rules, "--json"]
        environment = {**os.environ, "KIBITZ_HOME": home}
        began, peak, busy = time.perf_counter(), 0, 0.0
        with psutil.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as solver:
            while solver.poll() is None:
                with suppress(psutil.Error):
                    peak, busy = max(peak, solver.memory_info().rss), sum(solver.cpu_times()[:2])
                time.sleep(0.05)
            seconds, answer = time.perf_counter() - began, json.load(solver.stdout)
    return (
        f"| `{rules}` | {answer['positions']:,} | {answer['first_player']:.4%} "
        f"| {answer['tolerance']:.1e} | {seconds:.1f} s | {busy:.1f} s | {size_text(peak)} |"
    )


if __name__ == "__main__":
    measure("madn,figures_each=1")  # compiles, if that is still to do
    print("| rules | positions | first player | error | time | CPU | memory |\n" + "|---" * 7 + "|")
    for rules in sys.argv[1:] or SMALL:
        print(measure(rules), flush=True)
