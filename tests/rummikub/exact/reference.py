"""Random positions, and the best move found by showing the judge every table there is."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

from kibitz.rummikub.rules.bags import bag_of
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import kept, make_meld, melds_with, shapes, tiles_on
from kibitz.rummikub.rules.position import Position, rack_cost
from kibitz.rummikub.rules.presets import Rules
from kibitz.rummikub.rules.tiles import JOKER, rank
from tests.rummikub.samples import SWITCHES


def random_rules(rng, most_jokers=6, switches=SWITCHES):
    return replace(
        Rules(),
        jokers=rng.randint(0, most_jokers),
        copies=rng.choice((2, 2, 3)),
        opening=rng.choice((0, 12, 30, 30, 40, 70)),
        joker_points=rng.choice((1, 5, 12, 30, 30)),
        **{switch: rng.random() < 0.4 for switch in switches},
    )


def random_position(rng, rules, melds, tiles, ranks=13):
    """Up to so many melds, and a rack, from a window of ranks: narrow, so that tiles interact."""
    first = rng.choice((1, 14 - ranks, rng.randint(1, 13)))
    supply = Counter(t for t in rules.tiles if t == JOKER or (rank(t) - first) % 13 < ranks)
    short = [faces for faces in shapes(rules.wrap) if len(faces) <= 5]
    table = []
    for faces in rng.choices(short, k=2000):
        jokers = [face for face in faces if not supply[face] or rng.random() < 0.08]
        if len(table) < melds and len(jokers) <= min(supply[JOKER], 1 + (rng.random() < 0.1) * 2):
            table.append(make_meld(faces, jokers))
            for tile in table[-1].tiles:
                supply[tile] -= 1
    left = sorted(supply.elements())
    rack = tuple(sorted(rng.sample(left, min(tiles, len(left)))))
    return Position(rack, tuple(table), rules, opened=rng.random() < 0.7)


def tables(counts, optional, wrap):
    """Every set of melds from `counts` that leaves no more over than `optional`."""
    tile = min(counts, default=None)
    if tile is None:
        yield ()
        return
    if optional[tile]:
        yield from tables(counts - Counter([tile]), optional - Counter([tile]), wrap)
    if tile == JOKER:
        melds = [make_meld(faces, faces) for faces in shapes(wrap) if len(faces) <= counts[JOKER]]
    else:
        melds = melds_with(tile, bag_of(counts.elements()), wrap)
    for meld in melds:
        for others in tables(counts - Counter(meld.tiles), optional, wrap):
            yield (meld, *others)


def staying(before, after):
    """The real tiles that stay in their melds, with old melds and new matched one to one."""
    real = [Counter(tile for tile in meld.tiles if tile != JOKER) for meld in before]

    def shared(number, new):
        count = (real[number] & Counter(new.tiles)).total() if new else 0
        return count if count > 1 or (new and new.key == before[number].key) else 0

    return max(
        sum(shared(number, new) for number, new in enumerate(successors))
        for successors in permutations([*after, *[None] * len(before)], len(before))
    )


def best_by_trial(position, goal):
    """The least cost of a rack, and every legal table that leaves it: none if a draw is as good."""
    have = Counter((*position.rack, *tiles_on(position.table)))
    optional = have if position.rules.take_back else Counter(position.rack)
    by_cost = {}
    for table in tables(have, optional, position.rules.wrap):
        by_cost.setdefault(rack_cost(position.rack_after(table), goal, position.rules), []).append(
            table
        )
    draw = rack_cost(position.rack, goal, position.rules)
    for cost in sorted(cost for cost in by_cost if cost < draw):
        if legal := [table for table in by_cost[cost] if why_illegal(position, table) is None]:
            most = max(kept(position.table, table) for table in legal)
            return cost, [table for table in legal if kept(position.table, table) == most]
    return draw, []
