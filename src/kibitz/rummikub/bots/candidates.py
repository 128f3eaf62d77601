"""A handful of really different moves, each legal under every house rule."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kibitz.rummikub.bots.heuristic import are_close
from kibitz.rummikub.bots.simulation import Simulator, Tiles
from kibitz.rummikub.exact.play import best_play, quick_play
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import Goal, Position, with_rack
from kibitz.rummikub.rules.tiles import JOKER, without

Kind = Literal["draw", "fewest", "most", "keep_jokers", "keep_pairs", "out", "safest", "proposed"]

TIDYING_TIME = 0.2  # seconds, to find the least change for one move


class Candidate(NamedTuple):
    """A move, as the tiles that it keeps out of the solver's hands, and its goal for the rest."""

    kinds: tuple[Kind, ...]
    rack: Tiles  # as the move leaves it
    kept: Tiles
    goal: Goal = "tiles"

    def table(self, position: Position, least_change: bool = False) -> Table:
        """As the move leaves it: with little change, or with the least that is found quickly."""
        if self.rack == position.rack:
            return position.table
        rest = with_rack(position, without(position.rack, self.kept))
        if least_change:
            table = best_play(rest, self.goal, time_limit=TIDYING_TIME).table
        else:
            table = quick_play(rest, self.goal).table
        if position.rack_after(table) == self.rack:
            return table
        return best_play(rest, self.goal, least_change=False).table  # it chose other, equal tiles


def candidates(simulator: Simulator) -> list[Candidate]:
    """The usual move of the viewer's policy first. Their `hold` may leave a draw out."""
    view, found = simulator.view, dict[Tiles, Candidate]()
    position, player = view.position, simulator.players[view.seat]
    for move in _plays(simulator):
        if move.rack != position.rack:
            add(found, move)
    if len(position.rack) < player.hold or not found:
        add(found, Candidate(("draw",), position.rack, position.rack))
    usual = without(position.rack, simulator.usual())
    # The policy's own move may differ from all of these, where it simplifies the rules.
    return sorted(
        found.values(),
        key=lambda move: (bool(move.rack), move.rack != usual, abs(len(move.rack) - len(usual))),
    )


def add(found: dict[Tiles, Candidate], move: Candidate) -> None:
    """Moves that leave the same rack are one, of several kinds."""
    same = found.setdefault(move.rack, move)
    found[move.rack] = same._replace(kinds=tuple(dict.fromkeys(same.kinds + move.kinds)))


def keeping(position: Position, kept: Tiles, kind: Kind, goal: Goal = "tiles") -> Candidate:
    """The best move that leaves these tiles on the rack."""
    left = best_play(with_rack(position, without(position.rack, kept)), goal, False).rack
    return Candidate((kind,), tuple(sorted(kept + left)), kept, goal)


def _plays(simulator: Simulator) -> Iterator[Candidate]:
    position = simulator.view.position
    rack = position.rack
    most = keeping(position, (), "most")
    if most.rack == rack:
        return
    played = without(rack, most.rack)
    small = simulator.fewest(rack)
    fewest = keeping(position, without(rack, small), "fewest")
    if fewest.rack == rack and played:  # a house rule forbids it
        fewest = keeping(position, without(rack, _cut_down(position, played)), "fewest")
    yield fewest
    yield most if most.rack else most._replace(kinds=("out", "most"))
    if not most.rack:
        return
    if simulator.players[simulator.view.seat].aim == "score":
        yield keeping(position, (), "most", "points")
    jokers = (JOKER,) * rack.count(JOKER)
    if JOKER in played:
        yield keeping(position, jokers, "keep_jokers")
    stuck, wrap = [tile for tile in most.rack if tile != JOKER], position.rules.wrap
    if pairs := tuple(t for t in played if any(are_close(t, other, wrap) for other in stuck)):
        yield keeping(position, pairs + jokers, "keep_pairs")
    if 0 < len(other := simulator.fewest(without(rack, small + jokers))) <= len(small):
        yield keeping(position, without(rack, other), "fewest")


def _cut_down(position: Position, tiles: Tiles) -> Tiles:
    """Keep back one tile of a move after another, as long as the rest still make a move."""
    for tile in reversed(tiles):
        offer = with_rack(position, without(tiles, [tile]))
        tiles = without(offer.rack, best_play(offer, least_change=False).rack) or tiles
    return tiles
