import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import KibitzError, Record, replay

SAVED = {
    "format": "kibitz-game",
    "version": 1,
    "game": "shed",
    "rules": "5",
    "players": ["you", "best"],
    "seed": 7,
    "moves": ["1", "2", "X"],
}
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=8)
    | st.sampled_from(["ludo", "rummikub", "draw", "pass"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_game_is_read_however_it_was_saved_again(tmp_path, encoding):
    loose = SAVED | {"version": "1.0", "rules": 5.0, "seed": "7", "moves": [1, 2.0, "X"]}
    (path := tmp_path / "game.json").write_text(
        json.dumps(loose, indent=2), encoding, newline="\r\n"
    )
    assert Record.load(path) == Record.from_json(SAVED)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": None}, "this is not a saved game"),
        ({"version": 2}, "format version 2, and this Kibitz reads version 1"),
        ({"moves": ["2", "1"]}, "move 2, '1': 1 does not beat 2"),
        ({"seed": True}, "seed must be a whole number, not True"),
        ({"players": ["you"]}, "Shed is for 2 players, not 1"),
    ],
)
def test_a_faulty_saved_game_names_its_fault(change, message):
    with pytest.raises(KibitzError, match=re.escape(message)):
        replay(Record.from_json(SAVED | change))


@given(st.dictionaries(st.sampled_from([*SAVED, "setup"]), json_values, max_size=2))
def test_any_saved_game_is_refused_or_saves_again(change):
    match = replay(Record.from_json(SAVED))
    with suppress(KibitzError):
        match = replay(Record.from_json(SAVED | change))
    assert replay(match.record()).states == match.states
