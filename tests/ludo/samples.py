"""Seeded rule sets and positions, crowded so that figures meet; and seeded matches."""

import dataclasses
from contextlib import suppress

from kibitz import KibitzError
from kibitz.ludo import Ludo, Position
from kibitz.ludo.rules.presets import PRESETS
from kibitz.ludo.rules.variant import SCORINGS

TEAMS = {"teams": True, "players": 4}


def any_rules(rng, preset, **fixed):
    rules = PRESETS[preset]
    while True:
        options = {name: rng.random() < 0.5 for name in rules.house_rules}
        options["players"] = rng.randint(2, rules.courses[-1].seats)
        options["figures_each"] = rng.choice([1, 2, 3, 4, 4, 4])
        options |= rng.choice([{"scoring": name} for name in SCORINGS] + [TEAMS])
        with suppress(KibitzError):  # rules that contradict each other
            return dataclasses.replace(rules, **options | fixed)


def any_position(rng, rules):
    """A game in which players 0 and 1 still play, with most figures on one stretch of the track."""
    stretch = rng.choice([rng.randrange(rules.track), 0, rules.track - 8])

    def row(seat):
        if rng.random() < 0.2:
            return [rules.last - back * (not rules.stacking) for back in range(rules.figures_each)]
        places = []
        for _ in range(rules.figures_each):
            near = (
                stretch + rng.randrange(14) - seat * rules.track // rules.course.seats
            ) % rules.track
            late = rules.last - rng.randrange(6)
            twin = rng.choice(places or [0]) if rules.stacking else 0
            places.append(rng.choice([near, near, near, -1, late, twin]))
        return places

    while True:
        try:
            position = Position([row(seat) for seat in rules.seats], rules)
        except KibitzError:
            continue
        if not position.over and not {0, 1} & set(position.finished):
            return position


def win_rate(rules, bot, others, games):
    game, wins = Ludo(rules), 0
    for seat in range(game.players):
        bots = [game.bot(bot if at == seat else others) for at in range(game.players)]
        seeds = range(seat, games, game.players)
        wins += sum(scores[seat] for scores in game.playouts(bots, seeds))
    return wins / games
