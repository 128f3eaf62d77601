"""The kernel cache, in a copy of the package with two kernels of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import kibitz

CALLEE = (
    "from kibitz.core.native.jit import kernel\n@kernel(inline=True)\ndef step():\n    return {}\n"
)
CALLER = """
from kibitz.core.native import bits
from kibitz.core.native.jit import kernel
from kibitz.callee import step
@kernel
def climb(n):
    return climb(n - 1) + step() if n else bits.extract(6, 6)
@kernel
def answer():
    return climb(2)
"""
ASK = "from kibitz.caller import answer as a; print(a(), len(a.compiled.stats.cache_hits))"


def test_the_cache_is_used_until_a_callee_changes_and_survives_damage(tmp_path):
    package = tmp_path / "kibitz"
    shutil.copytree(Path(kibitz.__file__).parent / "core", package / "core")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)
    settings = {"KIBITZ_CACHE": str(tmp_path / "cache"), "NUMBA_CPU_NAME": "generic"}

    def ask(step):
        (package / "callee.py").write_text(CALLEE.format(step))
        command = [sys.executable, "-B", "-c", ASK]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings).split()

    assert ask(1) == [b"5", b"0"]
    assert ask(1) == [b"5", b"1"]
    assert ask(2) == [b"7", b"0"]
    for path in tmp_path.glob("cache/**/*.nbc"):
        path.write_bytes(b"damaged")
    assert ask(2) == [b"7", b"0"]
