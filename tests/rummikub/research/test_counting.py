from itertools import combinations, combinations_with_replacement

from kibitz.rummikub import Position, Rules, count_melded_racks, count_opponent_racks
from kibitz.rummikub.research.counting import bound_opponent_racks
from kibitz.rummikub.rules.melds import shapes
from kibitz.rummikub.rules.tiles import without

# Van Rijn, Takes and Vis (2015), for racks of 3 to 14 tiles.
KNOWN = [96, 53, 36, 4656, 4980, 4731, 151728, 233412, 279108, 3753318, 7244080, 10232524]


def test_the_published_counts():
    counts = count_melded_racks(14)
    assert [count.melded for count in counts] == KNOWN
    assert counts[-1].racks == 37_418_772_170_780


def test_three_copies_against_a_plain_count():
    threes = [faces for faces in shapes(False) if len(faces) == 3]
    heaps = [*combinations_with_replacement(threes, 3)]
    heaps += [(a, b) for a in shapes(False) if len(a) == 4 for b in shapes(False) if len(b) == 5]
    racks = {tuple(sorted(sum(melds, ()))) for melds in heaps}
    assert count_melded_racks(9, copies=3)[-1].melded == len(racks)


def test_opponent_racks_against_a_plain_count():
    unseen = (0, 0, 1, 5, 5, 9, 30, 52, 52)
    position = Position(without(Rules().tiles, unseen))
    found = count_opponent_racks(position, 4)
    assert found.most == len(set(combinations(unseen, 4)))
    bounds = bound_opponent_racks(Rules(), len(unseen), 4)
    assert bounds.fewest < found.most < bounds.most == found.naive


def test_the_naive_count():
    assert bound_opponent_racks(Rules()).naive == 16_108_764
