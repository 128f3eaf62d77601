"""What a rack is waiting for, in words: the draws that would let it open, play or go out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from kibitz.rummikub.bots.board import UNLIMITED
from kibitz.rummikub.bots.heuristic import are_close
from kibitz.rummikub.bots.kinds import Strategy
from kibitz.rummikub.bots.simulation import Simulator, Tiles
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.tiles import JOKER, NAMES, Tile, counted, rank, without, write_tiles

MOST_LISTED = 5  # tiles in one list
MOST_WISHES = 2
SIGHT, MANY_STEPS = 3, 30
NEARLY = 2  # tiles left by one play after another, with which a closer look may yet go out


def waiting_for(simulator: Simulator, reach: Strategy) -> str:
    """A clause on what one draw could do for the viewer, if the table stays as it is."""
    position = simulator.view.position
    rack, unseen, has_opened = position.rack, position.unseen_tiles(), position.opened
    patient = Strategy(SIGHT, MANY_STEPS)  # what a tile frees may be laid over several turns
    if not position.opened and simulator.tiles_laid(patient, rack):  # it is as good as opened
        position = replace(position, opened=True)
        simulator = Simulator(
            replace(simulator.view, position=position, opened=(True,) * len(simulator.view.opened))
        )

    def left(strategy: Strategy, *drawn: Tile) -> Tiles:
        offer = tuple(sorted(rack + drawn))
        return without(offer, simulator.tiles_laid(strategy, offer))

    def goes_out(tile: Tile) -> bool:
        if reach.is_engine and has_opened:
            return simulator.can_meld((*tiles_on(position.table), *rack, tile))
        return (
            has_opened
            and len(after[tile]) <= NEARLY
            and not left(reach._replace(hold=UNLIMITED), tile)
        )

    def share(tiles: Iterable[Tile]) -> str:
        return f"{sum(map(unseen.count, tiles))} of the {counted(len(unseen), 'unseen tile')}"

    stuck, after = left(patient), {tile: left(patient, tile) for tile in sorted(set(unseen))}
    outs = list(filter(goes_out, after))
    if outs:
        return f"{_any_of(outs)} would let you go out ({share(outs)})"
    wishes: dict[Tiles, list[Tile]] = defaultdict(list)  # by the stuck tiles that they would free
    for tile, rest in after.items():
        if len(rest) < len(stuck) and (freed := without(stuck, rest)):
            wishes[freed].append(tile)
    helpful = sorted(tile for tiles in wishes.values() for tile in tiles)
    if not stuck:
        return "all your tiles have a place, but not in one turn"
    if not helpful:
        return _far_off(
            tuple(tile for tile in stuck if tile != JOKER) or stuck, position.rules.wrap
        )
    if stuck == rack and not position.opened:
        return f"{_any_of(helpful)} would let you open ({share(helpful)})"
    best = sorted(
        wishes.items(), key=lambda wish: (wish[1] == [JOKER], -len(wish[0]), -len(wish[1]))
    )
    named = (f"{_any_of(tiles)} to lay {write_tiles(freed)}" for freed, tiles in best[:MOST_WISHES])
    return f"you are waiting for {', and for '.join(named)} ({share(helpful)} would help)"


def _far_off(stuck: Tiles, wrap: bool) -> str:
    """For a rack that no one tile helps."""
    pairs = [pair for pair in combinations(sorted(set(stuck)), 2) if are_close(*pair, wrap)]
    if not pairs:
        return f"no one tile would help, since {_all_of(stuck)} no partners yet"
    pairs.sort(key=lambda pair: -sum(map(rank, pair)))
    nearest = " and ".join(map(write_tiles, pairs[:MOST_WISHES]))
    return f"no one tile would be enough, and you are nearest to a meld with {nearest}"


def _any_of(tiles: Sequence[Tile]) -> str:
    names = ["a joker" if tile == JOKER else NAMES[tile] for tile in tiles]
    if len(names) > MOST_LISTED + 1:
        names[MOST_LISTED:] = [f"{len(names) - MOST_LISTED} others"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _all_of(tiles: Tiles) -> str:
    if len(tiles) > MOST_LISTED:
        return f"{len(tiles)} of your tiles have"
    return f"{write_tiles(tiles)} {'has' if len(tiles) == 1 else 'have'}"
