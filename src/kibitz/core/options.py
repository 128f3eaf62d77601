"""Spec strings: a name, then options. `standard,jokers=4` is rules; `best:effort=10` is a bot.

Both fill a frozen dataclass, whose field types say how to read each value, and whose
`__post_init__` refuses values out of range.
"""

import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar, get_args, get_origin, get_type_hints

from kibitz.core.errors import KibitzError, pick, quote
from kibitz.core.text import tidy, whole_number

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclasses.dataclass(frozen=True)
class RuleSet:
    """The base of a game's rules: a preset's name, and a field for each option."""

    preset: str

    def options(self) -> tuple[str, ...]:
        """The fields that a spec may override under this preset."""
        return tuple(field.name for field in dataclasses.fields(self) if field.name != "preset")


Rules = TypeVar("Rules", bound=RuleSet)


class Presets(Mapping[str, Rules], Generic[Rules]):
    """A game's presets by name. The first is the default."""

    def __init__(self, *presets: Rules) -> None:
        self._presets = {rules.preset: rules for rules in presets}
        self._parse = lru_cache(maxsize=256)(self._parse_afresh)

    def __getitem__(self, name: str) -> Rules:
        return self._presets[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._presets)

    def __len__(self) -> int:
        return len(self._presets)

    def parse(self, spec: str | Rules | None = None, players: int | None = None) -> Rules:
        """The rules that a spec names. `players`, if known from elsewhere, must agree with it."""
        return self._parse(self.spec(spec) if isinstance(spec, RuleSet) else spec or "", players)

    def spec(self, rules: Rules) -> str:
        """The shortest spec that `parse` reads as these rules."""
        preset = self[rules.preset]
        changed = (key for key in rules.options() if getattr(rules, key) != getattr(preset, key))
        return ",".join([rules.preset, *(f"{k}={str(getattr(rules, k)).lower()}" for k in changed)])

    def _parse_afresh(self, spec: str, players: int | None) -> Rules:
        name, settings = split_spec(spec)
        preset = self[pick("preset", name or next(iter(self)), self)]
        values = read_options(type(preset), settings, preset.options(), preset.preset)
        if players is not None and values.setdefault("players", players) != players:
            raise KibitzError(f"the rules are for {values['players']} players, but {players} play")
        return dataclasses.replace(preset, **values)


def split_spec(spec: str) -> tuple[str, list[str]]:
    """A spec's name, empty if it has none, and its settings.

    >>> split_spec("standard, jokers = 4")
    ('standard', ['jokers = 4'])
    """
    parts = [part.strip() for part in re.split(r"[,;:]", tidy(spec)) if part.strip()]
    return (parts[0], parts[1:]) if parts and "=" not in parts[0] else ("", parts)


def read_options(
    kind: type[Any], settings: list[str], allowed: Collection[str], owner: str
) -> dict[str, Any]:
    """Settings such as `wrap=true` as values for the fields of `kind`. `wrap` alone is true."""
    if settings and not allowed:
        raise KibitzError(f"{owner} takes no options, but got {quote(settings[0])}")
    types = get_type_hints(kind) if settings else {}
    values: dict[str, Any] = {}
    for setting in settings:
        word, equals, text = (part.strip() for part in setting.partition("="))
        key = pick(f"{owner} option", word, allowed)
        if not equals and types[key] is not bool:
            raise KibitzError(f"{key} needs a value, as in {key}=…")
        value = _read_value(key, text if equals else "true", types[key])
        if values.setdefault(key, value) != value:
            raise KibitzError(f"{key} is given twice, as {values[key]} and {value}")
    return values


def _read_value(key: str, text: str, kind: Any) -> Any:
    if kind is bool:
        if text.lower() not in _YES + _NO:
            raise KibitzError(f"{key} must be true or false, not {quote(text)}")
        return text.lower() in _YES
    if kind is int:
        return whole_number(text, key)
    if kind is float:
        try:
            return float(text)
        except ValueError:
            raise KibitzError(f"{key} must be a number, not {quote(text)}") from None
    if get_origin(kind) is Literal:
        return pick(key, text, get_args(kind))
    return text
