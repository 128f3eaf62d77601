"""The bitboards against counts, and the exact cover against the exact solver."""

from collections import Counter
from dataclasses import replace

from kibitz.core.chance import Rng
from kibitz.rummikub import JOKER, Position, Rules
from kibitz.rummikub.bots.cover import CoverSearch, fits, prepare
from kibitz.rummikub.exact.play import can_go_out
from kibitz.rummikub.rules.bags import bag_of, minus, plus, points, size, tiles_in
from kibitz.rummikub.rules.melds import tiles_on
from tests.rummikub.samples import any_position


def test_bags_add_and_subtract_like_counts():
    rules = Rules(copies=3, jokers=6)
    for seed in range(50):
        tiles = Rng(seed).shuffled(rules.tiles)
        some, more = tiles[: seed + 30], tiles[seed + 30 : 3 * seed + 30]
        both = plus(bag_of(some), bag_of(more))
        assert tiles_in(both) == tuple(sorted(some + more))
        assert minus(both, bag_of(more)) == bag_of(some)
        assert (size(both), points(both, 30)) == (len(some + more), rules.points(some + more))


def test_tiles_fit_exactly_when_the_solver_can_lay_them_all():
    answers = Counter()
    for seed in range(400):
        rules = Rules(jokers=seed % 5, copies=2 + seed % 3 // 2, wrap=seed % 8 == 0)
        position = any_position(seed, melds=3 + seed % 7, rack=4, rules=rules)
        tiles = sorted((*position.rack, *tiles_on(position.table)))
        if not position.table or not position.rack:
            continue
        search = CoverSearch.new()
        prepare(search, rules.wrap, 10**6)
        found = fits(search, bag_of(tiles), bag_of(tiles))
        assert found == can_go_out(Position(position.rack, position.table, rules)), position
        answers[found] += 1
    assert min(answers[True], answers[False]) > 80


def test_a_cover_holds_what_it_must_and_reports_the_rest():
    search = CoverSearch.new()
    prepare(search, False, 1000)
    must, have = (Position(tiles).rack for tiles in ("r3 r5", "r3 r4 r5 k9 j"))
    assert fits(search, bag_of(must), bag_of(have))
    assert tiles_in(tuple(search.left)) == (*Position("k9").rack, JOKER)


def test_a_run_wraps_only_if_the_rules_say_so():
    for wrap in (False, True):
        search = CoverSearch.new()
        prepare(search, wrap, 1000)
        tiles = bag_of(Position("r12 r13 r1 r2", rules=replace(Rules(), wrap=wrap)).rack)
        assert fits(search, tiles, tiles) == wrap
