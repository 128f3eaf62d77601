"""Check that Kibitz installs from wheels on every platform and Python that the README names.

It resolves pyproject.toml and requirements/run.txt for each, and so needs uv and a package index.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = "3.11", "3.12", "3.13", "3.14", "3.15"
# Each has uv's name for it, `sys.platform`, and the version of macOS if it is that.
PLATFORMS = {
    "Linux x86-64": ("x86_64-manylinux_2_28", "linux", 0),
    "Linux Arm": ("aarch64-manylinux_2_28", "linux", 0),
    "macOS 13": ("aarch64-apple-darwin", "darwin", 13),
    "macOS 14": ("aarch64-apple-darwin", "darwin", 14),
    "Windows": ("x86_64-pc-windows-msvc", "win32", 0),
}


def resolve(lines, platform, python):
    """What uv says. It cannot pretend to have a kernel's version, so markers are judged here."""
    target, system, macos = PLATFORMS[platform]
    machine = {
        "sys_platform": system,
        "python_version": python,
        "python_full_version": f"{python}.0",
        "platform_version": f"Darwin Kernel Version {macos + 9}.0.0" if macos else "",
    }
    wanted = [
        line.partition(";")[0]
        for line in lines
        if not (marker := Requirement(line).marker) or marker.evaluate(machine)
    ]
    command = f"uv pip compile - --only-binary :all: --python-platform {target} --python-version"
    return subprocess.run(
        [*command.split(), python],
        input="\n".join(wanted),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos or 13}.0"},
        capture_output=True,
        text=True,
    )


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lock = (ROOT / "requirements" / "run.txt").read_text().splitlines()
    failed = False
    for platform in PLATFORMS:
        for python in PYTHONS:
            answers = [resolve(lines, platform, python) for lines in (project, lock)]
            if errors := [answer.stderr for answer in answers if answer.returncode]:
                verdict, failed = f"FAILS\n{errors[0]}", True
            elif all("onnxruntime==" in answer.stdout for answer in answers):
                verdict = "installs"
            else:
                verdict = "installs, but reads no photos"
            print(f"{platform}, Python {python}: {verdict}", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
