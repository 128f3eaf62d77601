"""Run the benchmarks, and write their tables into docs/benchmarks.md.

    python -m benchmarks            every table that this machine has not finished at this commit
    python -m benchmarks TABLE…     these, as in ludo_risk.timings, finished or not
    python -m benchmarks --quick    at tiny sizes, only to see that they work; nothing is written

A table is a function `table(quick)` of a script here. It yields its heading and then its rows, as
sequences of cells; a plain string is a sentence to go below. Each runs in a process of its own.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from traceback import print_exc

import psutil

from benchmarks.markdown import markdown
from kibitz.core.files.storage import replacing
from kibitz.core.runtime.machine import cores

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
# What people wait for comes first. The page's other tables, the largest solves, run only by name.
TABLES = [
    "first_answer.commands",
    "first_answer.compiling",
    "first_answer.loading",
    "app.fresh_install",
    "rummikub_keypad.splitting",
    "rummikub_solve.first_answer",
    "rummikub_solve.beside_the_peer",
    "rummikub_solve.by_house_rule",
    "rummikub_solve.beside_highs",
    "ludo_risk.timings",
    "ludo_playouts.beside_openspiel",
    "ludo_playouts.bots",
    "ludo_solve.solves",
    "shed_solve.one_suit",
    "shed_solve.other_decks",
    "shed_solve.beyond",
    "shed_probe.probes",
    "shed_cluster.beside_one_machine",
    "shed_players.speed",
    "coach_puzzles.solvers",
    "coach_puzzles.timings",
    "envs.steps",
    "hosting.crowd",
    "hosting.listing",
    "hosting.photos",
    "arena.scaling",
    "arena.memory",
    "arena.intervals",
    "arena.verdicts",
]


def machine():
    cpu = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", cpu.read_text()) if cpu.exists() else None
    return (
        f"{name[1] if name else platform.machine()}, {cores()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def find(table, page):
    return re.search(rf"<!-- {re.escape(table)} -->\n(.*?)<!-- end -->", page, re.DOTALL)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--quick", action="store_true")
    asked = parser.parse_args()
    if unknown := [name for name in asked.tables or TABLES if not find(name, PAGE.read_text())]:
        parser.error(f"{PAGE.name} has no place for {', '.join(unknown)}")
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], text=True).strip()
    stamp, failed = f"<sub>{machine()}; commit {commit}</sub>", []
    os.environ["KIBITZ_COMPILE"] = "1"  # so that one call warms a kernel up

    for table in asked.tables or TABLES:
        if not (asked.tables or asked.quick) and stamp in find(table, PAGE.read_text())[1]:
            continue
        print(f"\n{table}", flush=True)
        began = time.monotonic()
        try:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                text = process.submit(markdown, table, asked.quick).result()
        except Exception:
            print_exc()
            failed.append(table)
            continue
        print(f"({time.monotonic() - began:.0f} s)")
        if not asked.quick:
            start, end = find(table, page := PAGE.read_text()).span(1)
            with replacing(PAGE) as file:
                file.write(f"{page[:start]}\n{text}\n\n{stamp}\n{page[end:]}".encode())
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. The finished tables are kept, and the same command goes on from there.")
