"""Trained weights: those that ship with Kibitz, and those that a user trained.

A file carries a hash of its network's features and shapes. Weights for another network are then
refused, even where they would fit.
"""

import hashlib
import io
import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kibitz.core.errors import KibitzError, StorageError, quote
from kibitz.core.files.formats import Format, load_json, save_json
from kibitz.core.files.storage import home, replacing
from kibitz.core.text import read_bytes

Source = Literal["shipped", "trained"]
Weights = Mapping[str, NDArray[np.float32]]

LARGEST_WEIGHT = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightStore(ABC):
    """The weights of one network. A subclass says how a file holds them."""

    game: str
    shipped: Path  # a folder
    features: Sequence[str]  # the inputs in order; rename one whose meaning changes
    shapes: Mapping[str, tuple[int, ...]]
    unhashed: str = ""  # the hash that files without one stand for

    @cached_property
    def hash(self) -> str:
        network = json.dumps([list(self.features), dict(self.shapes)])
        return hashlib.sha256(network.encode()).hexdigest()[:16]

    def trained_path(self, file: str) -> Path:
        return home() / f"{self.game}-weights" / file

    def load(self, file: str, source: Source, command: str) -> Weights:
        """Weights by their file's name, read once for each change. `command` trains them."""
        path = self.shipped / file if source == "shipped" else self.trained_path(file)
        if not path.is_file():
            raise StorageError(f"there are no {source} weights in {path}; run: {command}")
        return _read_once(self, path, path.stat().st_mtime_ns)

    def read(self, path: Path) -> Weights:
        name = quote(str(path))
        try:
            stored_hash, arrays = self._read(path)
            if (stored_hash or self.unhashed) != self.hash:
                raise StorageError(f"{name} holds weights for another network; train them again")
            with np.errstate(over="ignore"):
                weights = {
                    key: np.array(arrays[key], np.float32).reshape(shape)
                    for key, shape in self.shapes.items()
                }
        except KibitzError:
            raise
        except (KeyError, TypeError, ValueError, OverflowError, MemoryError):
            raise StorageError(f"{name} is damaged: weights are missing or misshapen") from None
        if not all((abs(array) <= LARGEST_WEIGHT).all() for array in weights.values()):
            raise StorageError(f"{name} is damaged: it has weights over {LARGEST_WEIGHT}")
        return weights

    @abstractmethod
    def write(self, path: Path, weights: Weights) -> None:
        """Write the file whole, or leave it as it was."""

    @abstractmethod
    def _read(self, path: Path) -> tuple[str | None, Mapping[str, ArrayLike]]:
        """The file's hash, if it has one, and its arrays."""


@lru_cache(maxsize=32)
def _read_once(store: WeightStore, path: Path, changed: int) -> Weights:
    return store.read(path)


@dataclass(frozen=True, eq=False, kw_only=True)
class JsonWeights(WeightStore):
    """Each array as a flat list, to four decimal places."""

    format: Format

    def write(self, path: Path, weights: Weights) -> None:
        lists = {key: weights[key].astype(float).round(4).ravel().tolist() for key in self.shapes}
        save_json(path, self.format.wrap({"hash": self.hash, **lists}))

    def _read(self, path: Path) -> tuple[str | None, Mapping[str, ArrayLike]]:
        stored = self.format.unwrap(load_json(path))
        return stored.get("hash"), stored


class NpyWeights(WeightStore):
    """One array of 16-bit floats as `np.save` writes it, and then the hash."""

    def write(self, path: Path, weights: Weights) -> None:
        (array,) = weights.values()
        with replacing(path) as file:
            np.save(file, array.astype("<f2"))
            file.write(self.hash.encode())

    def _read(self, path: Path) -> tuple[str | None, Mapping[str, ArrayLike]]:
        file = io.BytesIO(read_bytes(path))
        array = np.lib.format.read_array(file)
        return file.read().decode(), dict.fromkeys(self.shapes, array)
