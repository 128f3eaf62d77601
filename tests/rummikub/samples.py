"""Seeded random rules and positions, crowded into few ranks so that much can be played."""

from collections import Counter

from kibitz.core.chance import Rng
from kibitz.rummikub import JOKER, Position, Rules
from kibitz.rummikub.rules.melds import make_meld, shapes
from kibitz.rummikub.rules.tiles import rank

SWITCHES = (
    "single_meld_opening",
    "play_after_opening",
    "one_new_meld",
    "wrap",
    "locked_jokers",
    "take_back",
    "joker_opening",
    "last_round",
)


def any_rules(rng):
    switches = {switch: (rng.below(3) == 0) != getattr(Rules, switch) for switch in SWITCHES}
    numbers = {"jokers": rng.below(7), "copies": 2 + rng.below(2)}
    points = {"opening": rng.choice([10, 30, 40]), "joker_points": rng.choice([1, 30])}
    return Rules(**switches, **numbers, **points)


def any_position(seed, melds=4, rack=6, rules=None):
    rng = Rng(seed)
    rules = rules or any_rules(rng)
    lowest = rng.below(13)
    near = {tile for tile in range(JOKER) if (rank(tile) - lowest) % 13 < melds + 3} | {JOKER}
    counts = Counter(tile for tile in rules.tiles if tile in near)
    fitting = [faces for faces in shapes(rules.wrap) if near.issuperset(faces) and len(faces) < 8]
    table = []
    for _ in range(melds):
        faces = rng.choice(fitting)
        meld = make_meld(faces, [face for face in faces if not counts[face] or rng.below(9) == 0])
        if len(meld.jokers) <= counts[JOKER]:
            table.append(meld)
            for tile in meld.tiles:
                counts[tile] -= 1
    tiles = sorted(rng.shuffled(sorted(counts.elements()))[: 1 + rng.below(rack)])
    return Position(tuple(tiles), tuple(table), rules, opened=rng.below(4) > 0)
