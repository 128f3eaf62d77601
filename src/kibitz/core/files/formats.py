"""The JSON files that Kibitz stores. Each says its format and version."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from kibitz.core.errors import KibitzError, quote
from kibitz.core.files.storage import write_text
from kibitz.core.files.strict_json import parse_object
from kibitz.core.text import read_text, whole_number


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    noun: str  # what a person calls such a file

    def wrap(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": self.name, "version": self.version, **fields}

    def unwrap(self, stored: Mapping[str, Any]) -> dict[str, Any]:
        """The fields that `wrap` was given. A later version's migrations belong here."""
        fields = dict(stored)
        if fields.pop("format", None) != self.name:
            raise KibitzError(f'this is not {self.noun}: it lacks "format": "{self.name}"')
        version = whole_number(str(fields.pop("version", "")), f"the version of {self.noun}")
        if version != self.version:
            raise KibitzError(
                f"this is {self.noun} in format version {version}, and this Kibitz reads "
                f"version {self.version}; upgrade Kibitz"
            )
        return fields


def save_json(path: str | PathLike[str], stored: Mapping[str, Any], readable: bool = False) -> None:
    """Write the file whole, or leave it as it was."""
    text = json.dumps(stored, indent=1) if readable else json.dumps(stored, separators=(",", ":"))
    write_text(Path(path), text + "\n")


def load_json(path: str | PathLike[str]) -> dict[str, Any]:
    return parse_object(read_text(path), quote(str(path)))
