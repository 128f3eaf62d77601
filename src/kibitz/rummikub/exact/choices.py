"""What the sweep can do with one tile's copies: lay them in runs, in groups, or leave them over.

That depends only on the tile's **case**: the open runs of its colour, its copies and those of the
next two ranks, and the jokers in hand. Few cases ever arise, so each is worked out once and kept.
"""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.core.chance import wrapping_product
from kibitz.core.native.jit import kernel
from kibitz.core.native.structs import Struct

Array = NDArray[np.int64]

# A colour's open runs are three numbers of four bits, each the better the larger: 7 less the runs
# of one or two tiles, 7 less those of one, and all the runs.
RUNS, NO_RUNS = 12, 0x077

# A case, above the runs: the copies of the tile and of the next two (2 bits each); how many may be
# left over; the jokers in hand; 1 at rank 11, and 2 above it; and whether the opening lacks any.
HAVE, FREE, JOKERS, LATE, LACKS = RUNS, 18, 20, 23, 25

# A choice, above the runs that it leaves open. First what it does: the runs that pass through the
# tile (3 bits), the copies left over (2), and a bit for each copy that joins a group.
THROUGH, OVER, JOINED, DEED = RUNS, 15, 17, 8
# Then numbers with room to be added up over the colours: the copies in groups, those left over,
# the jokers spent, those and the ones that its runs must still have, and all that it lays.
GROUPED, LEFT, SPENT, CLAIMED, LAID = range(24, 54, 6)

MOST_CHOICES = 32  # of one case: up to 7 runs and up to 3 copies in groups
SLOTS, ROOM = 2**13, 2**14


class Choices(Struct):
    cases: Annotated[Array, np.int64, SLOTS]  # a hash table of each case, its end and its start
    listed: Annotated[Array, np.int64, ROOM]
    used: Annotated[int, np.int64]  # a case takes at least three places, so the table stays sparse


@kernel(inline=True)
def make_room(known: Choices) -> None:
    """Forget every case, unless there is room for one more of each colour."""
    if known.used > ROOM - 4 * MOST_CHOICES:
        known.used = 0
        for slot in range(SLOTS):
            known.cases[slot] = 0


@kernel(inline=True)
def choices_of(known: Choices, case: int) -> tuple[int, int]:
    """Where a case's choices start and end in `listed`. Those with the most runs are first."""
    slot = wrapping_product(case, 0x1E3779B97F4A7C15) >> 40 & SLOTS - 1
    while known.cases[slot] >> 32 != case + 1:
        if known.cases[slot]:
            slot = slot + 1 & SLOTS - 1
        else:
            end = _list(case, known.listed, known.used)
            known.cases[slot] = case + 1 << 32 | end << 16 | known.used
            known.used = max(end, known.used + 3)
    return known.cases[slot] & 0xFFFF, known.cases[slot] >> 16 & 0xFFFF


@kernel
def _list(case: int, listed: Array, end: int) -> int:
    """Once the opening is met, a joker only ever fills a gap.

    A run that would start with one can be moved up instead, unless it would pass 13.
    """
    short, ones = 7 - (case & 7), 7 - (case >> 4 & 7)
    longer = (case >> 8 & 7) - short
    have, next_have, last_have = case >> HAVE & 3, case >> HAVE + 2 & 3, case >> HAVE + 4 & 3
    jokers, late, lacks = case >> JOKERS & 7, case >> LATE & 3, case >> LACKS

    spare = have - short
    most = max(spare, min(longer, max(spare, 0) + next_have))
    if lacks:
        most = spare + jokers
    elif late == 1:
        most = min(longer, have + next_have) + max(have, next_have, last_have)
    most = min(most, spare + jokers, 7 - short, longer if late > 1 else 7)

    for chosen in range(most, -1, -1):  # the runs that go on or start, besides the short ones
        started, spent = max(chosen - longer, 0), max(chosen - spare, 0)
        claimed = spent + max(started + ones - next_have, 0) + max(started - last_have, 0)
        if claimed > jokers:
            continue
        going, over = short - ones + chosen - started, max(spare - chosen, 0)
        if not lacks:  # forget the runs that have nothing to go on to
            bridged = min(jokers - claimed, last_have)
            going = min(going, max(next_have - started - ones, 0) + bridged)
        runs = 7 - started - ones | 7 - started << 4 | started + ones + going << 8
        # It never pays to leave a copy over that an open run would take.
        for left in range(min(over, case >> FREE & 3) * (chosen >= longer) + 1):
            through, joined = short + chosen, over - left
            deed = through << THROUGH | left << OVER | (1 << joined) - 1 << JOINED
            sums = joined << GROUPED | left << LEFT | spent << SPENT | claimed << CLAIMED
            listed[end] = runs | deed | sums | through + joined << LAID
            end += 1
    return end
