"""The value function's weights: those that ship with Kibitz, and those that a user trained."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from kibitz.core.errors import StorageError
from kibitz.core.storage import home, replacing, reporting
from kibitz.ludo.features import Floats
from kibitz.ludo.network import HIDDEN, WEIGHTS
from kibitz.ludo.rules import Rules

Source = Literal["shipped", "trained"]

SHIPPED = Path(__file__).with_name("shipped")
VERSION = 1  # of the features and the network's shape


def trained_folder() -> Path:
    return home() / "ludo-weights"


def file_name(rules: Rules) -> str:
    return f"{rules.preset}-{rules.players}.v{VERSION}.npy"


def load_weights(rules: Rules, source: Source = "shipped") -> Floats:
    if source == "shipped":
        return _shipped(file_name(rules))
    path = trained_folder() / file_name(rules)
    if not path.exists():
        command = f"kibitz ludo train --rules {rules.preset},players={rules.players}"
        raise StorageError(f"there are no trained weights in {path}; make them with: {command}")
    return _read(path)


def save_weights(weights: Floats, rules: Rules, folder: Path) -> Path:
    with replacing(path := folder / file_name(rules)) as file:
        file.write(_header() + weights.astype("<f4").tobytes())
    return path


@lru_cache
def _shipped(name: str) -> Floats:
    return _read(SHIPPED / name)


def _read(path: Path) -> Floats:
    """Only the one header is accepted, so that a damaged file cannot ask for anything else."""
    header = _header()
    with reporting("read", path), path.open("rb") as file:
        content = file.read(len(header) + 4 * WEIGHTS + 1)
    if content.startswith(header) and len(content) == len(header) + 4 * WEIGHTS:
        weights = np.frombuffer(content, "<f4", offset=len(header)).astype(np.float32)
        if np.isfinite(weights).all():
            return weights
    raise StorageError(f"{path} is damaged, or does not hold Ludo weights")


def _header() -> bytes:
    header = io.BytesIO()
    shape = WEIGHTS // HIDDEN, HIDDEN
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": shape}
    )
    return header.getvalue()
