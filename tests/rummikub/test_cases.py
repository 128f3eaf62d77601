"""The case files, through the installed command."""

import pytest

from kibitz.rummikub import Operation, Position, Turn
from kibitz.rummikub.rules.reader import read_row
from tests import cases


@pytest.mark.parametrize("name", ["standard", "house-rules", "reported", "typed"])
def test_answers_are_right_and_their_steps_make_them(name):
    for case, reply in cases.answers(f"rummikub-{name}", "rummikub", "solve"):
        assert {key: reply[key] for key in case["expect"]} == case["expect"], case["id"]
        assert reply["proven"]
        asked = {key: value for key, value in case["ask"].items() if key != "goal"}
        position = Position(**(reply["position"] if "colours" in asked else asked))
        turn = Turn.begin(position)
        for operation in (op for step in reply["steps"] for op in step["operations"]):
            row = read_row(operation["tiles"], position.rules.wrap)
            turn = turn.apply(Operation(operation["operator"], row, operation["meld"]))
        table = turn.pass_().table if reply["steps"] else position.table
        assert [list(meld.names) for meld in table] == reply["table"], case["id"]
        assert turn.rack == Position(reply["rack"], rules=position.rules).rack
