"""What each change to numba buys: processor time for commands that compile."""

import os
import resource
import subprocess
import sys
import tempfile

COMMANDS = {
    "shed solve": ["shed", "solve", "13"],
    "rummikub solve": ["rummikub", "solve", "--rack", "r4 b9 j", "--table", "r1-3, k9 o9 r9"],
}
VARIANTS = {
    "As shipped": "",
    "With inner kernels optimised alone": "patches.InnerCompiler = patches.Compiler",
    "With a callee for each constant": "patches.ignore_constants = id",
    "Stock numba": "compiler.PATCHED = False",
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


def patches(quick):
    yield "", *(f"`{name}`" for name in COMMANDS)
    commands = [["--help"]] * len(COMMANDS) if quick else COMMANDS.values()
    for name, change in VARIANTS.items():
        yield name, *(f"{processor_time(change, each):.1f} s" for each in commands)
