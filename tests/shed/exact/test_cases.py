"""Published and independently computed results, through the installed command."""

import pytest

from tests.cases import answers


def merit(move):
    distance = move["distance"] or 0
    return {"win": (2, -distance), "draw": (1, 0), "loss": (0, distance)}[move["result"]]


@pytest.mark.parametrize("name", ["shed-known", "shed-positions", "shed-normal"])
def test_cases(name):
    for case, reply in answers(name, "shed", "solve"):
        assert reply["moves"] == sorted(reply["moves"], key=merit, reverse=True), case["id"]
        reply["moves"] = {move.pop("move"): move for move in reply["moves"]}
        assert {key: reply[key] for key in case["expect"]} == case["expect"], case["id"]
