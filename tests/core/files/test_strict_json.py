import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import KibitzError
from kibitz.core.files.strict_json import parse_line, parse_object, salvage

PIECES = [*"{}[]\",:\\\n '#", '"id"', '"id":', "1", "1e999", "NaN", "null", "\ufffd", "\x00"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(["", "{"]))
def test_any_text_is_read_as_json_has_it_or_is_refused(text, start):
    with suppress(KibitzError):
        assert parse_line(start + text, 1) == json.loads((start + text).rstrip())
    json.dumps(salvage(start + text, "id"), allow_nan=False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \r\n", "the file is empty"),
        ('{\n "cards": ["a",\n ],\n}', "closing bracket, at line 2, column 15"),
        ('{\n "cards": ["a" "b"]\n}', "expecting ',' delimiter, at line 2, column 16"),
        ('{\n "cards": [\n', "it ends too soon"),
    ],
)
def test_a_fault_in_a_file_is_named_and_placed(text, message):
    with pytest.raises(KibitzError, match=message):
        parse_object(text, "the file")
