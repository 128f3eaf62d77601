"""JSON that users write (a batch line, a request, a saved game), checked against its fields."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from kibitz.core.errors import KibitzError, quote, unknown
from kibitz.core.game import Result

_PLAIN_WORDS = {
    "a valid tuple": "a list",
    "a valid list": "a list",
    "a valid string": "text",
    "a valid boolean": "true or false",
    "a valid integer, got a number with a fractional part": "a whole number",
    "a valid integer": "a whole number",
}


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("input should be a number")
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
    """Pydantic's complaints as one sentence."""
    # A misspelt key also shows up as a missing one, and is the real cause. Among the branches
    # of a union, the one that got furthest is the one that was meant.
    problem = max(problems, key=lambda p: (p["type"] == "extra_forbidden", len(p["loc"])))
    key = str(problem["loc"][0]) if problem["loc"] else "the input"
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, KibitzError):
        return cause
    if problem["type"] == "extra_forbidden":
        return unknown("key", str(problem["loc"][-1]), keys if len(problem["loc"]) == 1 else [])
    if problem["type"] == "missing":
        return KibitzError(f"{problem['loc'][-1]} is missing")
    reason = str(cause or problem["msg"]).partition(", unable to")[0]
    for jargon, plain in _PLAIN_WORDS.items():
        reason = reason.replace(jargon, plain)
    return KibitzError(f"{key}: {reason[0].lower()}{reason[1:]}, not {quote(problem['input'])}")
