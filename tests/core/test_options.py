import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kibitz import KibitzError
from kibitz.core.options import Presets, RuleSet


@dataclass(frozen=True)
class Rules(RuleSet):
    players: int = 2
    wrap_round: bool = False
    scoring: Literal["win", "figures"] = "win"


PRESETS = Presets(Rules("plain"), Rules("big-table", players=6, wrap_round=True))


@pytest.mark.parametrize(
    ("spec", "canonical"),
    [
        (None, "plain"),
        ("players=3", "plain,players=3"),
        (" Big Table ; WRAP–ROUND = no, ", "big-table,wrap_round=false"),
        ("plain,scoring=Figures,wrap_round", "plain,wrap_round=true,scoring=figures"),
        ("big-table,players=6", "big-table"),
    ],
)
def test_a_spec_is_read_however_it_is_typed(spec, canonical):
    rules = PRESETS.parse(spec)
    assert PRESETS.spec(rules) == canonical
    assert PRESETS.parse(canonical) == rules


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("plian", "unknown preset 'plian'; did you mean 'plain'?"),
        ("plain,player=3", "did you mean 'players'?"),
        ("plain,players=two", "players must be a whole number, not 'two'"),
        ("plain,players", "players needs a value"),
        ("plain,wrap_round=maybe", "wrap_round must be true or false, not 'maybe'"),
        ("plain,players=4,players=3", "players is given twice"),
        ("plain,players=3", "the rules are for 3 players, but 4 play"),
        ("plain,preset=big-table", "unknown plain option 'preset'"),
    ],
)
def test_a_bad_spec_names_its_fault(spec, message):
    with pytest.raises(KibitzError, match=re.escape(message)):
        PRESETS.parse(spec, players=4)


@given(st.lists(st.sampled_from(["plain", ",", "=", "players", "3", "scoring"]) | st.text()))
def test_any_spec_is_refused_or_round_trips(parts):
    rules = PRESETS["plain"]
    with suppress(KibitzError):
        rules = PRESETS.parse("".join(parts))
    assert PRESETS.parse(PRESETS.spec(rules)) == rules
