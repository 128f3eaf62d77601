"""Fill .venv from a lock file, with the standard library alone: install.py LOCK STAMP."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command):
    subprocess.run([str(word) for word in command], check=True)


def pip():
    """Debian's Python may lack ensurepip; its own pip can then fill the venv from outside."""
    inside = subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True)
    if inside.returncode == 0:
        return [PYTHON, "-m", "pip"]
    if find_spec("ensurepip"):
        subprocess.run([PYTHON, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
        return [PYTHON, "-m", "pip"]
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", PYTHON]
    sys.exit(f"{sys.executable} has neither pip nor ensurepip. Install python3-venv.")


def install(lock, stamp):
    VENV.mkdir(exist_ok=True)
    with (VENV / "install.lock").open("w") as turn:
        if os.name == "posix":
            import fcntl

            fcntl.flock(turn, fcntl.LOCK_EX)  # two first runs at once take turns
        stamp_file = VENV / f"{lock}.stamp"
        if PYTHON.exists() and stamp_file.exists() and stamp_file.read_text() == stamp:
            return
        print(f"Setting up {VENV}. This happens once, and takes under a minute.")
        if not PYTHON.exists():
            for stale in [*VENV.glob("*.stamp"), *PYTHON.parent.glob("python*")]:
                stale.unlink()
            run(sys.executable, "-m", "venv", "--without-pip", VENV)
        options = ["--quiet", "--no-deps", "--no-compile", "--disable-pip-version-check"]
        run(*pip(), "install", *options, "-r", ROOT / "requirements" / f"{lock}.txt", "-e", ROOT)
        # On every core, unlike pip. A Python that may not cache bytecode would never get any.
        subprocess.run([PYTHON, "-m", "compileall", "-qq", "-j0", VENV, ROOT / "src"])
        for filled in {lock, "run"}:  # every lock holds what ./run needs
            (VENV / f"{filled}.stamp").write_text(stamp)


if __name__ == "__main__":
    try:
        install(*sys.argv[1:])
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Setting up {VENV} failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
