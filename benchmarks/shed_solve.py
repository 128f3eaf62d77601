"""Time and peak memory of Shed's solvers, beside the textbook method (needs g++).

A case is a deck, perhaps with `:outcome` or `:census` after it. Each runs in a process of its own,
with nothing stored. Times leave out starting Python, its imports and loading the kernels, and
include writing the table.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import MAXRSS_UNIT
from kibitz import shed
from kibitz.core.runtime.machine import cores, free_memory, size_text
from kibitz.shed.exact import solving
from kibitz.shed.exact.sweep.slabs import MOST_CARDS_IN_BYTES

OTHER_DECKS = "11-1", "4-4-4", "8-2+trump2/relaxed", "6-4+trump3", "7-4+trump3/relaxed"


def one_suit(quick):
    yield from beside_the_textbook(("9",) if quick else ("13", "14", "15"), quick)


def other_decks(quick):
    yield from beside_the_textbook(("4-3",) if quick else OTHER_DECKS, quick)


def beside_the_textbook(decks, quick):
    heading = "Deck", "Start", "Time", "Peak memory", "One thread"
    yield *heading, "Textbook", "Its memory", "Gain", "On one thread"
    for deck in decks:
        answer, seconds, memory = timed(deck, runs=1 if quick else 5)
        single = timed(deck, runs=1 if quick else 3, threads=1)[1]
        expected, slow, large = baseline(shed.Deck.parse(deck))
        assert answer == expected, (deck, answer, expected)
        cells = f"`{deck}`", answer, f"{seconds:.3g} s", size_text(memory), f"{single:.3g} s"
        gains = f"{slow / seconds:.0f}×", f"{slow / single:.0f}×"
        yield *cells, f"{slow:.3g} s", size_text(large), *gains


def beyond(quick):
    censuses = "17:census", "20:census", "22:census:outcome", "28:census:outcome"
    yield from alone(["9:outcome"] if quick else ["16", "17", "18:outcome", "15-1", *censuses])


def largest(quick):
    yield from alone(["10"] if quick else ["18", "20:outcome"])


def alone(cases):
    yield "Work", "Start, or deals won / drawn / lost", "Time", "Peak memory"
    for case in cases:
        answer, seconds, memory = timed(case)
        yield f"`{case}`", answer, f"{seconds:.3g} s", size_text(memory)


def timed(case, runs=1, threads=None):
    """The answer, the median of the seconds, and the peak memory."""

    def run():
        with tempfile.TemporaryDirectory() as home:
            settings = {"KIBITZ_HOME": home} | ({"KIBITZ_THREADS": str(threads)} if threads else {})
            command = [sys.executable, "-m", "benchmarks.shed_solve", str(case)]
            return json.loads(subprocess.check_output(command, env=os.environ | settings))

    answers, seconds, memory = zip(*(run() for _ in range(runs)), strict=True)
    return answers[0], statistics.median(seconds), max(memory)


def baseline(deck):
    """The same for the textbook solver."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "textbook"), Path(__file__).with_name("shed_retrograde.cpp")
        subprocess.run(["g++", "-O3", "-march=native", "-o", program, source], check=True)
        command, began = [program, deck.rule, *map(str, deck.below)], time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            child.stdin.write(b"0 0 0\n")
            child.stdin.close()
            plies = int(child.stdout.readline())
            seconds = time.perf_counter() - began
            memory = os.wait4(child.pid, 0)[2].ru_maxrss * MAXRSS_UNIT
    return "draw" if plies < 0 else f"{('win', 'loss')[plies % 2]} in {plies // 2}", seconds, memory


def work(deck, census, outcome_only):
    if census:
        counted = shed.census(deck, outcome_only=outcome_only)
        return f"{counted.win:,} / {counted.draw:,} / {counted.loss:,}"
    return str(solving.build(deck, outcome_only).probe(deck.start()))


def measure(case):
    """In the child process. Smaller work of the same kind loads the kernels first."""
    name, *options = case.split(":")
    deck, census, outcome_only = shed.Deck.parse(name), "census" in options, "outcome" in options
    if deck.is_one_suit and deck.size > MOST_CARDS_IN_BYTES:
        wide = shed.Deck.parse(MOST_CARDS_IN_BYTES + 1)
        shed.table_for(wide.position(hand=range(1, 9), opponent=range(10, 17)))
    work(shed.Deck.parse("6" if deck.is_one_suit else "3-2"), False, outcome_only)
    if census and outcome_only:
        work(shed.Deck.parse(17), census, outcome_only)  # too large to be solved whole instead
    cores(), free_memory()  # each imports a library
    began = time.perf_counter()
    answer = work(deck, census, outcome_only)
    seconds = time.perf_counter() - began
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_UNIT
    print(json.dumps([answer, seconds, memory]))


if __name__ == "__main__":
    os.environ["KIBITZ_COMPILE"] = "1"
    measure(sys.argv[1])
