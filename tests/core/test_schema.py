import re
from typing import Annotated, Literal

import pytest
from pydantic import Field

from kibitz import KibitzError
from kibitz.core.schema import Integer, Schema


class Seat(Schema):
    kind: Literal["bot"]
    tiles: Integer


class Empty(Schema):
    kind: Literal["empty"]


class Asked(Schema):
    rack: tuple[str, ...] | str = ""
    others: tuple[Integer | Seat, ...] = Field((), max_length=2)
    seat: Annotated[Seat | Empty, Field(discriminator="kind")] | None = None
    seconds: float = Field(1, gt=0, le=10)
    name: str = Field("", max_length=3)
    winner: Literal["total", "rounds"] = "total"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rack": {}}, "rack must be a list or text, not {}"),
        ({"rack": ["r1", None]}, "item 2 of rack must be text, not None"),
        ({"others": [True]}, "item 1 of others must be a whole number or an object, not True"),
        ({"others": [{"kind": "bot"}]}, "tiles in item 1 of others is missing"),
        ({"others": [1, 2, 3]}, "others must be a list of at most 2, not [1, 2, 3]"),
        ({"seat": {"kind": "bott"}}, "unknown seat 'bott'; did you mean 'bot'?"),
        ({"seat": {}}, "'kind' is missing from seat"),
        ({"seat": {"kind": "bot", "tiles": 1.5}}, "tiles must be a whole number, not 1.5"),
        ({"seconds": 11}, "seconds must be at most 10, not 11"),
        ({"seconds": "soon"}, "seconds must be a number, not 'soon'"),
        ({"name": "Alexa"}, "name must be text of at most 3 characters, not 'Alexa'"),
        ({"winner": "me"}, "winner must be 'total' or 'rounds', not 'me'"),
        ({"rak": ""}, "unknown key 'rak'; did you mean 'rack'?"),
    ],
)
def test_refusals_are_plain_sentences(fields, message):
    with pytest.raises(KibitzError, match=f"^{re.escape(message)}$"):
        Asked.read(fields)
