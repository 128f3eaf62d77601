"""Time and peak memory of Shed's exact solvers, beside the textbook method in C++ (needs g++).

python benchmarks/shed_solve.py                     12 to 16 cards, censuses and other decks
python benchmarks/shed_solve.py 18 20:outcome       these solves
python benchmarks/shed_solve.py 20:census 28:census:outcome

Each runs in a process of its own, with nothing stored. Times leave out starting Python and
loading the kernels, and include writing the table. The baseline runs on decks of up to 15 cards.
A census counts only its deals as positions.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from kibitz import shed
from kibitz.core.runtime.machine import size_text

USUAL = [
    *("12", "13", "14", "15", "16", "16:outcome", "17:census", "22:census:outcome"),
    *("4-3-3-2", "11-1", "8-2+trump2/relaxed", "5-4-3-2", "7-4+trump3/relaxed"),
]
BASELINE_REACH = 15
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def work(deck: shed.Deck, census: bool, outcome_only: bool) -> str:
    if census:
        counted = shed.census(deck, outcome_only=outcome_only)
        return f"{counted.win:,} / {counted.draw:,} / {counted.loss:,}"
    return str(shed.solve(deck, outcome_only=outcome_only).probe(deck.start()))


def measure(case: str) -> None:
    """In the child process."""
    name, *options = case.split(":")
    deck, census, outcome_only = shed.Deck.parse(name), "census" in options, "outcome" in options
    work(shed.Deck.parse("6" if deck.is_one_suit else "3-2"), False, outcome_only)
    if census and outcome_only:
        work(shed.Deck.parse(17), census, outcome_only)  # too large to be solved whole instead
    began = time.perf_counter()
    answer = work(deck, census, outcome_only)
    seconds = time.perf_counter() - began
    positions = 2**deck.size if census else shed.cost(deck).positions
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT
    print(json.dumps([answer, positions, seconds, memory]))


def baseline(program: Path, deck: shed.Deck) -> tuple[str, float, int]:
    command = [program, deck.rule, *map(str, deck.below)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(b"0 0 0\n")
        child.stdin.close()
        plies = int(child.stdout.readline())
        seconds = time.perf_counter() - began
        memory = os.wait4(child.pid, 0)[2].ru_maxrss * MAXRSS_UNIT
    return "draw" if plies < 0 else f"{('win', 'loss')[plies % 2]} in {plies // 2}", seconds, memory


def row(case: str, program: Path | None) -> str:
    with tempfile.TemporaryDirectory() as home:
        command, environment = [sys.executable, __file__, "--child", case], {"KIBITZ_HOME": home}
        output = subprocess.check_output(command, env=os.environ | environment)
    answer, positions, seconds, memory = json.loads(output)
    cells = [
        f"`{case}`",
        answer,
        f"{seconds:.2f} s",
        f"{positions / seconds:.1e}",
        size_text(memory),
    ]
    if program and ":" not in case and (deck := shed.Deck.parse(case)).size <= BASELINE_REACH:
        expected, slow, large = baseline(program, deck)
        assert answer == expected, (case, answer, expected)
        cells += f"{slow:.1f} s", size_text(large), f"{slow / seconds:.0f}×"
    return "| " + " | ".join(cells + [""] * (8 - len(cells))) + " |"


def main(cases: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "shed_retrograde") if shutil.which("g++") else None
        if program:
            source = Path(__file__).with_name("shed_retrograde.cpp")
            subprocess.run(["g++", "-O3", "-march=native", "-o", program, source], check=True)
        print("| work | answer | time | positions a second | memory | baseline | memory | gain |")
        print("|---" * 8 + "|")
        for case in cases:
            print(row(case, program), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        measure(sys.argv[2])
    else:
        main(sys.argv[1:] or USUAL)
