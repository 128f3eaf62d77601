from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from kibitz import Rng
from kibitz.core.chance import MASK, below, bot_seed, derive, fraction
from kibitz.core.native import bits
from kibitz.core.native.jit import kernel

words = st.integers(0, MASK)


def chance(seed, index):
    drawn = derive(seed, index)
    return drawn, below(drawn, 2**31), fraction(drawn), bot_seed(seed, index)


def sets(members, mask):
    packed = bits.extract(members, mask)
    ends = bits.lowest(members), bits.highest(members)
    return bits.count(members), ends, packed, bits.deposit(packed, mask)


compiled_chance, compiled_sets = kernel(chance), kernel(sets)


@given(words, st.integers(0, 2**62))
def test_kernels_and_python_draw_the_same_numbers(seed, index):
    assert compiled_chance(seed, index) == chance(seed, index)


@given(words.filter(bool), words)
def test_instructions_agree_with_their_fallbacks(members, mask):
    assert compiled_sets(members, mask) == sets(members, mask)
    assert sets(members, mask)[3] == members & mask


def test_the_generator_never_changes():
    """Saved games depend on it."""
    assert (derive(77, 3), bot_seed(77, 4)) == (8753371320231526347, 1589716972732870625)


def test_neighbouring_seeds_and_indices_are_independent():
    def die(seed, index):
        return below(derive(seed, index), 6)

    triples = Counter(
        (die(seed, index), die(seed + 1, index), die(seed, index + 1))
        for seed in range(0, 200, 2)
        for index in range(0, 100, 2)
    )
    assert len(triples) == 216
    assert chisquare(list(triples.values())).pvalue > 0.01


def test_every_order_is_as_likely():
    orders = Counter(tuple(Rng(seed).shuffled("abc")) for seed in range(3000))
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 0.01
