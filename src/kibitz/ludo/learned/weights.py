"""The value function's weights: those that ship with Kibitz, and those that a user trained."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from kibitz.core.errors import StorageError
from kibitz.core.files.storage import home, replacing, reporting
from kibitz.ludo.learned.layers import UNITS, Floats
from kibitz.ludo.learned.network import ROWS
from kibitz.ludo.rules.presets import Rules

Source = Literal["shipped", "trained"]

SHIPPED = Path(__file__).with_name("shipped")
VERSION = 1  # of the facts and the network's shape
STORED = np.dtype("<f2")


def trained_path(rules: Rules) -> Path:
    return home() / "ludo-weights" / file_name(rules)


def file_name(rules: Rules) -> str:
    return f"{rules.preset}-{rules.players}.v{VERSION}.npy"


def load_weights(rules: Rules, source: Source = "shipped") -> Floats:
    if source == "shipped":
        return _shipped(file_name(rules))
    path = trained_path(rules)
    if not path.exists():
        command = f"kibitz ludo train --rules {rules.preset},players={rules.players}"
        raise StorageError(f"there are no trained weights in {path}; make them with: {command}")
    return _read(path)


def save_weights(weights: Floats, path: Path) -> None:
    with replacing(path) as file:
        file.write(_header() + weights.astype(STORED).tobytes())


@lru_cache
def _shipped(name: str) -> Floats:
    return _read(SHIPPED / name)


def _read(path: Path) -> Floats:
    """Only the one header is accepted, so that a damaged file cannot ask for anything else."""
    header = _header()
    size = len(header) + ROWS * UNITS * STORED.itemsize
    with reporting("read", path), path.open("rb") as file:
        content = file.read(size + 1)
    if content.startswith(header) and len(content) == size:
        weights = np.frombuffer(content, STORED, offset=len(header)).astype(np.float32)
        if np.isfinite(weights).all():
            return weights.reshape(ROWS, UNITS)
    raise StorageError(f"{path} is damaged, or does not hold Ludo weights")


def _header() -> bytes:
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": STORED.str, "fortran_order": False, "shape": (ROWS, UNITS)}
    )
    return header.getvalue()
