"""Time and peak memory of `kibitz ludo solve`, from nothing stored. No peer solves Ludo."""

from benchmarks.processes import measure
from kibitz.core.runtime.machine import size_text
from kibitz.ludo import Ludo

SMALLEST = "madn,figures_each=1"


def table(cases):
    measure("ludo", "solve", "--rules", SMALLEST)  # compiles, if that is still to do
    yield "Rules", "Positions", "Time", "Peak memory"
    for rules in cases:
        answer, seconds, memory = measure("ludo", "solve", "--rules", rules)
        yield f"`{rules}`", f"{answer['positions']:,}", f"{seconds:.1f} s", size_text(memory)


def solves(quick):
    cases = [f"{preset},figures_each={n}" for n in (1, 2) for preset in Ludo.facts.presets]
    return table([SMALLEST] if quick else cases)


def largest(quick):
    return table([SMALLEST if quick else "madn,figures_each=3"])
