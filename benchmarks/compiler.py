"""What each change to numba buys: processor time for first commands, with nothing compiled.

python benchmarks/compiler.py
"""

import os
import resource
import subprocess
import sys
import tempfile

COMMANDS = {
    "shed solve": ["shed", "solve", "13"],
    "rummikub solve": ["rummikub", "solve", "--rack", "r4 b9 j", "--table", "r1-3, k9 o9 r9"],
    "ludo advise": ["ludo", "advise", "--figures", "3 17 y y / 0 30 57 y", "--roll", "3,4"],
}
VARIANTS = {
    "as shipped": "",
    "inner kernels optimised alone": "patches.InnerCompiler = patches.Compiler",
    "a callee for each constant": "patches.ignore_constants = id",
    "stock numba": "compiler.PATCHED = False",
}
PROGRAM = """
from kibitz.cli.main import main
from kibitz.core.native import compiler, patches
{}
main()
"""


def processor_time(change, arguments):
    with tempfile.TemporaryDirectory() as empty:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(
            [sys.executable, "-c", PROGRAM.format(change), *arguments],
            env=os.environ | {"KIBITZ_CACHE": empty, "KIBITZ_HOME": empty, "KIBITZ_COMPILE": "1"},
            capture_output=True,
            check=True,
        )
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    print("| |", " | ".join(f"`{name}`" for name in COMMANDS), "|")
    print("|---|" + "--:|" * len(COMMANDS))
    for name, change in VARIANTS.items():
        times = (f"{processor_time(change, each):.1f} s" for each in COMMANDS.values())
        print(f"| {name} |", " | ".join(times), "|", flush=True)
