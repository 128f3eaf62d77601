"""Small work is interpreted, and must give the very bits that machine code does."""

import random

import pytest

from kibitz import Match, Rng
from kibitz.ludo import Ludo, advise, chances, risks
from kibitz.ludo.rules.presets import PRESETS
from tests.ludo.samples import any_position, any_rules


@pytest.mark.parametrize("preset", PRESETS)
def test_risks_chances_and_advice_are_the_same(both_ways, preset):
    rng = random.Random(preset)
    for _ in range(6):
        position = any_position(rng, rules := any_rules(rng, preset))
        roll = [rng.randint(1, 6) for _ in range(rules.dice)]
        for work, *arguments in (risks, 0, 4 - rules.dice), (chances, 1, 0, 0):
            compiled, interpreted = both_ways(work, position, *arguments)
            assert compiled == interpreted
        if rules.dice == 1:
            compiled, interpreted = both_ways(advise, position, roll)
            assert compiled == interpreted


@pytest.mark.parametrize(
    ("rules", "bot"), [("two-dice,players=2", "best"), ("english,players=3", "best:aim=first")]
)
def test_best_judges_careless_players_the_same(both_ways, rules, bot):
    match = Match(game := Ludo(rules), seed=3)
    while len(match.moves) < 60 or len(match.state.moves()) < 2:
        match.play(match.ask(game.bot("random")))
    view = game.view(match.state, match.mover)
    compiled, interpreted = both_ways(game.bot(bot).evaluations, view, Rng(0))
    assert view.past
    assert compiled == interpreted
