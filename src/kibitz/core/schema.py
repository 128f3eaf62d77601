"""JSON that users write (a batch line, a request, a saved game), checked against its fields."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.game import Result

# What was wanted, by pydantic's name for a problem or by that name's first word.
_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list",
    "list": "a list",
    "dict": "an object",
    "model": "an object",
    "literal": "{expected}",
    "greater_than": "over {gt:,g}",
    "greater_than_equal": "at least {ge:,g}",
    "less_than": "under {lt:,g}",
    "less_than_equal": "at most {le:,g}",
    "too_short": "a list of {min_length:,} or more",
    "too_long": "a list of at most {max_length:,}",
    "string_too_short": "text of {min_length:,} or more characters",
    "string_too_long": "text of at most {max_length:,} characters",
    "value": "{error}",
}
_BRANCHES = ("str", "int", "float", "bool")  # in a problem's place, these name a union's branch


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("a whole number")  # which is what was wanted
    return value


Integer = Annotated[int, BeforeValidator(_not_boolean)]  # plain `int` would read true as 1


class Schema(BaseModel):
    """Numbers may be written as strings and the reverse; an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        """Like `model_validate`, with one plain message for the first thing wrong."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise explain(error.errors(), list(cls.model_fields)) from None


class Question(Schema):
    """What a command, a batch line or a web request asks. Its fields are the command's options."""

    @abstractmethod
    def answer(self) -> Result: ...


def explain(problems: list[ErrorDetails], keys: list[str]) -> KibitzError:
    """Pydantic's complaints as one plain sentence."""
    # A misspelt key also shows up as a missing one, and is the real cause. Among the branches
    # of a union, the one that got furthest is the one that was meant.
    problem = max(problems, key=lambda p: (p["type"] == "extra_forbidden", len(_place(p))))
    place, context = _place(problem), problem.get("ctx", {})
    if isinstance(cause := context.get("error"), KibitzError):
        return cause
    if problem["type"] == "extra_forbidden":
        return unknown("key", str(problem["loc"][-1]), keys if len(problem["loc"]) == 1 else [])
    if problem["type"] == "missing":
        return KibitzError(f"{_in_words(place)} is missing")
    if problem["type"] == "union_tag_not_found":
        return KibitzError(f"{context['discriminator']} is missing from {_in_words(place)}")
    if problem["type"] == "union_tag_invalid":
        return unknown(
            _in_words(place), context["tag"], re.findall(r"\w+", context["expected_tags"])
        )
    wanted = dict.fromkeys(_wanted(p) for p in problems if _place(p) == place)
    return KibitzError(
        f"{_in_words(place)} must be {' or '.join(wanted)}, not {quote(problem['input'])}"
    )


def _place(problem: ErrorDetails) -> list[int | str]:
    """The keys and indexes that lead to the offending value."""
    return [
        part
        for part in problem["loc"]
        if isinstance(part, int) or (re.fullmatch(r"[a-z]\w*", part) and part not in _BRANCHES)
    ]


def _in_words(place: list[int | str]) -> str:
    """A value by its key, as in `item 2 of rack` or `tiles in item 1 of others`."""
    if not place:
        return "the input"
    *outer, last = place
    if isinstance(last, int):
        return f"item {last + 1} of {_in_words(outer)}"
    return f"{last} in {_in_words(outer)}" if outer and isinstance(outer[-1], int) else last


def _wanted(problem: ErrorDetails) -> str:
    kind = problem["type"]
    words = _WANTED.get(kind) or _WANTED.get(kind.partition("_")[0], "something else")
    return words.format_map(problem.get("ctx", {}))
