"""How an answer leaves, and how a route declares it.

A route is annotated `-> Reply[SomeJson]`, with a TypedDict. mypy holds the route to that type,
`/openapi.json` describes it, and the page's types are generated from the description. Nothing is
validated while the server runs.
"""

import json
import logging
from dataclasses import dataclass
from types import GenericAlias
from typing import Annotated, Any, Generic, TypeVar, get_args

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler, TypeAdapter
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema
from starlette.responses import Response
from typing_extensions import TypedDict

from kibitz.core.errors import StorageError
from kibitz.web.visitors import Visitor

MOVED_ON = "the game has moved on elsewhere"

Content = TypeVar("Content", covariant=True)


class ErrorJson(TypedDict):
    error: str


class EmptyJson(TypedDict):
    pass


class Reply(Response, Generic[Content]):
    """JSON in ASCII, which can hold any text that a user sent, even half an emoji."""

    media_type = "application/json"

    def __init__(self, content: Content, status: int = 200) -> None:
        super().__init__(json.dumps(content, allow_nan=False), status)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(Annotated[Any, _Described(get_args(source)[0])])


@dataclass(frozen=True)
class _Described:
    """Puts off building a schema until `/openapi.json` is asked for, for a quicker start."""

    content: Any

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        # As the item of a list it is referred to by its name, and not written out.
        listed: Any = GenericAlias(list, self.content)
        item: JsonSchemaValue = handler(TypeAdapter(listed).core_schema)["items"]
        return item


def refusal(status: int, message: str) -> Reply[ErrorJson]:
    return Reply({"error": message}, status)


def told(error: Exception, visitor: Visitor) -> str:
    """Trouble with a file names its path and may quote it, which is for the owner alone."""
    if isinstance(error, StorageError) and visitor.role != "owner":
        logging.warning(error)
        return "the server could not read or save that; its terminal says why"
    return str(error)
