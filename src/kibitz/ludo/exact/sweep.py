"""The kernels of a sweep, which raises a lower bound on one player's chances. That player is "we".

band     a few of our rows from one group. They need nothing of each other, so a band is a task
ours     the lines of our rows, each against a whole stage of theirs. They are rounded down
theirs   the lines of their rows, each against one band. They hold the opponent's chances, so they
         are rounded up
tile     a band against one of their groups. A move changes only the mover's row, so it is a `max`
         of whole lines of a tile that has been done. The other player gets the tile mirrored
carried  the lines that are kept from one sweep to the next: those to which play can go back

The entry of a clash is a copy of the position that the capture leaves, so the loop over moves
knows nothing of captures.
"""

from typing import Any, NamedTuple, TypeAlias

from kibitz.core.native.jit import kernel
from kibitz.core.native.prefetching import prefetch
from kibitz.ludo.exact.lanes import (
    LANES,
    MUST,
    NO_MOVE,
    ONE,
    SHORT_SHIFT,
    added,
    higher,
    interleave,
    load,
    marked,
    mean,
    no_moves,
    nothing,
    opposite,
    or_passed,
    store,
    store_first,
)
from kibitz.ludo.exact.plan import Plan, Rolls
from kibitz.ludo.exact.squares import Piece

Array: TypeAlias = Any
Tile = tuple[int, int, int, int, int]  # our first row and count, theirs, and their stage's first

AHEAD = 256  # entries of a carried line
BLOCK = LANES * LANES  # what is mirrored at once


class Lines(NamedTuple):
    values: Array
    at: Array  # by line: where in `values` it starts
    layers: int
    ahead: int  # from what is read in `values` to what will be read soon after


class Carried(NamedTuple):
    values: Array  # by slot, layer and their row; of 32 bits or of 16
    slot: Array  # by our row, or -1


class Room(NamedTuple):
    """What one thread works in."""

    theirs: Lines
    blocks: Array  # two of them
    sums: Array  # only says which kind of vector `nothing` makes


@kernel
def sweep_band(
    plan: Plan,
    ours: Lines,
    carried: Carried,
    room: Room,
    band: tuple[int, int, int],
    stage: int,
) -> int:
    """Compute a band's lines against one of their stages. Returns the most that a bound rose.

    The band is its group, its first row, and how many rows it has.
    """
    group, first, count = band
    base, end = plan.groups[plan.stages[stage]], plan.groups[plan.stages[stage + 1]]
    idles, layers = plan.idles[group], ours.layers
    if idles or plan.loops:  # a pass or a bounce reads entries that this sweep has yet to reach
        restore(ours, carried, first, count)
        for layer in range(layers):
            other = (layer + plan.streaks) % layers
            source, to = layers * first + layer, layers * base + other
            _mirror(ours, source, 0, count, room.theirs, to, 0, end - base, room.blocks)
    for theirs in range(plan.stages[stage], plan.stages[stage + 1]):
        start = plan.groups[theirs]
        tile = first, count, start, plan.groups[theirs + 1] - start, base
        # Whoever may pass rolls second, so that the entry which the pass leads to is fresh.
        _roll_tile(plan, ours, room, tile, not idles)
        _roll_tile(plan, ours, room, tile, idles)
        if idles and plan.idles[theirs]:
            _settle(plan, ours, room, tile)
        _copy_their_captures(plan, carried, room.theirs, theirs, tile)
    rise = 0
    for row in range(first, first + count):
        if carried.slot[row] >= 0:
            rise = max(rise, _carry(plan, ours, carried, row, stage))
        _copy_our_captures(plan, ours, row, stage)
    return rise


@kernel(inline=True)
def _settle(plan: Plan, ours: Lines, room: Room, tile: Tile) -> None:
    """Where both players may pass, they roll in turn until that gains little."""
    total, first_gain = _sum(ours, tile), -1
    while True:
        _roll_tile(plan, ours, room, tile, False)
        _roll_tile(plan, ours, room, tile, True)
        before, total = total, _sum(ours, tile)
        first_gain = total - before if first_gain < 0 else first_gain
        if total - before <= max(first_gain >> 7, 0):
            return


@kernel
def _roll_tile(plan: Plan, ours: Lines, room: Room, tile: Tile, is_ours: bool) -> None:
    """One player rolls in every entry of a tile, and the other learns of it."""
    first, count, start, width, base = tile
    if is_ours:
        mover, row, rows, lane = ours, first, count, start - base
        other, other_row, other_rows, other_lane = room.theirs, start, width, 0
    else:
        mover, row, rows, lane = room.theirs, start, width, 0
        other, other_row, other_rows, other_lane = ours, first, count, start - base
    for each in range(row, row + rows):
        for streak in range(plan.streaks - 1, -1, -1):
            run = lane, other_row, other_rows
            _roll(plan.rolls, mover, room.sums, each, streak, run, not is_ours)
    for streak in range(1 if is_ours else plan.streaks):
        source, to = mover.layers * row + streak, mover.layers * other_row + plan.streaks + streak
        _mirror(mover, source, lane, rows, other, to, other_lane, other_rows, room.blocks)


@kernel(inline=True)
def _roll(
    rolls: Rolls, lines: Lines, sums: Array, row: int, streak: int, run: tuple[int, ...], up: bool
) -> None:
    """Part of a line: the best move of each roll, averaged."""
    first_lane, first_opponent, count = run
    values, at, turn = lines.values, lines.at, lines.layers // 2 * row + streak
    for done in range(0, count, LANES):
        lane, opponent, total = first_lane + done, first_opponent + done, nothing(sums)
        for roll in range(rolls.first_roll[turn], rolls.first_roll[turn + 1]):
            best = no_moves(values)
            for move in range(rolls.first_move[roll], rolls.first_move[roll + 1]):
                start = at[rolls.leads_to[move]] + lane
                after = load(values, start)
                _want(values, start + lines.ahead)
                _want(values, start + lines.ahead + LANES // 2)
                if rolls.guarded:
                    after = marked(after, rolls.musts, opponent, rolls.landing[move], MUST)
                    after = marked(after, rolls.closed, opponent, rolls.landing[move], NO_MOVE)
                    after = marked(after, rolls.walls, opponent, rolls.path[move], NO_MOVE)
                best = higher(best, after)
            if rolls.guarded:
                best = or_passed(best, load(values, at[rolls.passes_to[roll]] + lane))
            total = added(total, best, rolls.weight[roll])
        chances = mean(values, total, rolls.total[turn], up)
        start = at[lines.layers * row + streak] + lane
        store_first(values, start, chances, count - done)
        _want(values, start + lines.ahead)
        _want(values, start + lines.ahead + LANES // 2)


@kernel(inline=True)
def _want(values: Array, index: int) -> None:
    """A sweep reads from more places at once than a processor can follow by itself."""
    prefetch(values.ctypes.data + values.itemsize * index)


@kernel
def _mirror(
    source: Lines,
    line: int,
    lane: int,
    height: int,
    target: Lines,
    to_line: int,
    to_lane: int,
    width: int,
    blocks: Array,
) -> None:
    """One player's chance is what the other lacks, with lines and lanes exchanged."""
    for top in range(0, height, LANES):
        for left in range(0, width, LANES):
            for k in range(min(LANES, height - top)):
                start = source.at[line + source.layers * (top + k)] + lane + left
                store(blocks, LANES * k, load(source.values, start))
            first = to_line + target.layers * left
            _place(blocks, target, first, min(LANES, width - left), to_lane + top, height - top)


@kernel(inline=True)
def _place(blocks: Array, target: Lines, line: int, lines: int, lane: int, lanes: int) -> None:
    """Write the first block mirrored. Five perfect shuffles of its rows transpose it."""
    for shuffle in range(5):
        source, to = shuffle % 2 * BLOCK, (shuffle + 1) % 2 * BLOCK
        for k in range(0, BLOCK // 2, LANES):
            upper, lower = load(blocks, source + k), load(blocks, source + k + BLOCK // 2)
            interleave(blocks, to + 2 * k, upper, lower)
    for k in range(lines):
        chances = opposite(load(blocks, BLOCK + LANES * k))
        store_first(target.values, target.at[line + target.layers * k] + lane, chances, lanes)


@kernel(inline=True)
def _sum(ours: Lines, tile: Tile) -> int:
    first, count, start, width, base = tile
    total = 0
    for row in range(first, first + count):
        line = ours.values[ours.at[ours.layers * row] + start - base :]
        for k in range(width):
            total += line[k]
    return total


@kernel(inline=True)
def _shift(values: Array) -> int:
    return SHORT_SHIFT if values.itemsize == 2 else 0


@kernel
def _copy_their_captures(
    plan: Plan, carried: Carried, theirs: Lines, group: int, tile: Tile
) -> None:
    """These set us back, to lines that only the last sweep has reached."""
    first, count, _, _, base = tile
    captures, layers, shift = plan.captures, theirs.layers, _shift(carried.values)
    for layer in range(plan.streaks + 1):
        source = (plan.streaks + (captures.layer if layer == plan.streaks else layer)) % layers
        at = theirs.at[layers * base + layer :]
        for lane in range(count):
            values = theirs.values[lane:]
            for figure in range(captures.places.shape[1]):
                place = captures.places[first + lane, figure]
                if place >= 0:
                    line = carried.values[carried.slot[captures.left[first + lane, figure]], source]
                    first_hit = captures.first_hit[place]
                    for hit in range(first_hit[group], first_hit[group + 1]):
                        row = captures.hit[hit]
                        _want(line, row + AHEAD)
                        values[at[layers * row]] = ONE - (line[row] << shift)


@kernel
def _copy_our_captures(plan: Plan, ours: Lines, row: int, stage: int) -> None:
    captures = plan.captures
    for layer in range(plan.streaks + 1):
        source = captures.layer if layer == plan.streaks else layer
        line = ours.values[ours.at[ours.layers * row + layer] :]
        left = ours.values[ours.at[ours.layers * row + source] :]
        for place in captures.places[row]:
            if place >= 0:
                first_hit = captures.first_hit[place]
                for hit in range(first_hit[plan.stages[stage]], first_hit[plan.stages[stage + 1]]):
                    line[captures.hit[hit]] = left[captures.hit_leaves[hit]]


@kernel
def _carry(plan: Plan, ours: Lines, carried: Carried, row: int, stage: int) -> int:
    """Keep a row's lines for the next sweep. Returns the most that one of their bounds rose."""
    captures, base = plan.captures, plan.groups[plan.stages[stage]]
    targets, holds = captures.targets[base:], captures.holds[row]
    shift, rise = _shift(carried.values), 0
    for layer in range(ours.layers):
        line = ours.values[ours.at[ours.layers * row + layer] :]
        kept = carried.values[carried.slot[row], layer]
        for k in range(len(kept)):
            gain = 0 if targets[k] & holds else max((line[k] >> shift) - kept[k], 0)
            kept[k] += gain
            rise = max(rise, gain)
        # With two dice they may capture two figures in one move.
        for figure, place in enumerate(captures.places[row]):
            if place >= 0:
                left = carried.values[carried.slot[captures.left[row, figure]], layer]
                first_hit = captures.first_hit[place]
                for hit in range(first_hit[plan.stages[stage]], first_hit[plan.stages[stage + 1]]):
                    kept[captures.hit[hit]] = left[captures.hit[hit]]
    return rise << shift


@kernel
def restore(ours: Lines, carried: Carried, first: int, count: int) -> None:
    """Set some carried rows' lines to what the last sweep left."""
    for row in range(first, first + count):
        for layer in range(ours.layers):
            line = ours.values[ours.at[ours.layers * row + layer] :]
            kept = carried.values[carried.slot[row], layer]
            for k in range(len(kept)):
                line[k] = kept[k] << _shift(carried.values)


@kernel
def load_stored(piece: Piece, gap: int, lines: Lines, line: int, lane: int) -> None:
    """Fill lines from a finished stage, with `gap` added to its lower bounds.

    The `line` and `lane` are where the first row and column of the whole square would go.
    """
    for row in range(piece.top, piece.bottom):
        source = piece.panel[row - piece.row, piece.left - piece.column :]
        values = lines.values[lines.at[line + lines.layers * row] + lane + piece.left :]
        for k in range(piece.right - piece.left):
            values[k] = min((source[k] << _shift(source)) + gap, ONE)


@kernel
def mirror_stored(
    piece: Piece, gap: int, lines: Lines, line: int, lane: int, blocks: Array
) -> None:
    """`load_stored`, for a piece in which the other player is to roll."""
    for top in range(piece.top, piece.bottom, LANES):
        for left in range(piece.left, piece.right, LANES):
            height, width = min(LANES, piece.bottom - top), min(LANES, piece.right - left)
            for row in range(height):
                source = piece.panel[top + row - piece.row, left - piece.column :]
                block = blocks[LANES * row :]
                for k in range(width):
                    block[k] = min((source[k] << _shift(source)) + gap, ONE)
            _place(blocks, lines, line + lines.layers * left, width, lane + top, height)


@kernel
def measure_gap(
    piece: Piece, targets: Array, holds: Array, theirs: Lines, line: int, lane: int
) -> tuple[int, int]:
    """How far their upper bounds are from stored lower ones at most, and in how many positions."""
    widest = positions = 0
    for row in range(piece.top, piece.bottom):
        low, ours = piece.panel[row - piece.row, piece.left - piece.column :], holds[piece.left :]
        high = theirs.values[theirs.at[line + theirs.layers * row] + lane + piece.left :]
        for k in range(piece.right - piece.left):
            is_position = not targets[row] & ours[k]
            widest = max(widest, high[k] - (low[k] << _shift(low)) if is_position else 0)
            positions += is_position
    return widest, positions
