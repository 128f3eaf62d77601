"""`/openapi.json` describes every answer, and the tests' client holds the routes to it."""

import pytest
from pydantic import TypeAdapter, ValidationError

from kibitz.web.app import create_app
from kibitz.web.matches.starting import MatchListJson
from tests.web.contract import check_answer


def untyped(schema, components, path, seen):
    """The paths within a JSON schema at which anything could stand."""
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        if name not in seen:
            seen.add(name)
            yield from untyped(components[name], components, name, seen)
        return
    parts = dict(schema.get("properties", {}))
    parts |= enumerate([*schema.get("anyOf", []), *schema.get("prefixItems", [])])
    if schema.get("type") == "array" and "prefixItems" not in schema:
        parts["items"] = schema.get("items", {})
    if schema.get("type") == "object" and "properties" not in schema:
        values = schema.get("additionalProperties", True)
        parts["values"] = {} if values is True else values
    if not parts and not schema.keys() & {"type", "enum", "const"}:
        yield path
    for key, part in parts.items():
        yield from untyped(part, components, f"{path}.{key}", seen)


def test_every_route_declares_its_whole_answer():
    description, found, seen = create_app().openapi(), [], set()
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            if path.endswith("/events"):  # each event is a match
                continue
            schema = route["responses"]["200"]["content"]["application/json"]["schema"]
            found += untyped(schema, description["components"]["schemas"], f"{method} {path}", seen)
    assert found == []


@pytest.mark.parametrize(
    "answer",
    [
        {"matches": []},
        {"matches": [], "total": "0"},
        {"matches": [{"id": "a", "time": 0, "error": "", "undeclared": 0}], "total": 1},
    ],
)
def test_an_answer_that_differs_from_its_declaration_is_caught(answer):
    declared = TypeAdapter(MatchListJson)
    check_answer(declared, {"matches": [{"id": "a", "time": 0, "error": ""}], "total": 1})
    with pytest.raises((AssertionError, ValidationError)):
        check_answer(declared, answer)
