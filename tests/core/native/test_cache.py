"""The kernel cache, in a copy of `core` with kernels of its own; and the rule that it rests on."""

import ast
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from kibitz.core.native.cache import PACKAGE, sources

CALLEE = """
from kibitz.core.native.jit import kernel
@kernel(inline=True)
def step():
    return {}
"""
CALLER = """
from kibitz.core.native import bits
from kibitz.core.native.jit import kernel
from kibitz.callee import step
@kernel
def answer(n):
    return n * step() + bits.extract(6, 6)
"""
ASK = """
import sys
from kibitz.caller import answer
print(answer({}), "kibitz.core.native.compiling" not in sys.modules)
assert "numba" not in sys.modules
"""


@pytest.fixture
def ask(tmp_path):
    """Asks a new process, which gives its answer and whether that came from the cache."""
    package = tmp_path / "kibitz"
    shutil.copytree(PACKAGE / "core", package / "core")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)

    def ask(step=1, n=2, **settings):
        (package / "callee.py").write_text(CALLEE.format(step))
        settings = {"KIBITZ_CACHE": "cache", "NUMBA_CPU_NAME": "generic", **settings}
        command = [sys.executable, "-B", "-c", ASK.format(n)]
        said = subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings, text=True)
        return float(said.split()[0]), said.split()[1] == "True"

    return ask


def test_the_cache_is_used_until_a_callee_changes(ask):
    assert [ask(step) for step in (1, 1, 10)] == [(5, False), (5, True), (23, False)]


@pytest.mark.slow
def test_the_cache_heals_itself(ask, tmp_path):
    ask(n=2), ask(n=2.5)
    one, other = tmp_path.glob("cache/**/*.o")
    content = one.read_bytes()
    one.write_bytes(content[:100] + bytes(100) + content[200:])
    other.write_bytes(content)  # whole, but for the other signature
    assert [ask(n=2), ask(n=2.5), ask(n=2)] == [(5, False), (5.5, False), (5, True)]


@pytest.mark.slow
def test_kernels_run_without_a_cache(ask):
    assert ask(KIBITZ_CACHE="kibitz/caller.py/x") == (5, False)


def imports_at_run_time(body):
    """What a module imports as it loads. A kernel cannot see what a function imports later."""
    for node in body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import"
            package = import_module(node.module)
            for alias in node.names:
                name = f"{node.module}.{alias.name}"
                is_module = getattr(package, alias.name, None) is sys.modules.get(name, ...)
                yield name if is_module else node.module
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            yield from imports_at_run_time(node.orelse)
        elif not isinstance(node, ast.FunctionDef):
            yield from imports_at_run_time(ast.iter_child_nodes(node))


def test_the_hash_covers_all_that_a_kernel_can_reach():
    with_kernels = [path for path in PACKAGE.rglob("*.py") if "@kernel" in path.read_text("utf-8")]
    assert len(with_kernels) > 20
    for path in set().union(*map(sources, with_kernels)):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        import_module(".".join(parts).removesuffix(".__init__"))
        for name in imports_at_run_time(ast.parse(path.read_bytes()).body):
            if name.partition(".")[0] == "kibitz":
                assert Path(import_module(name).__file__) in sources(path), (path, name)
