"""A handful of really different moves, each legal under every house rule."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from kibitz.rummikub.bots.heuristic import are_close
from kibitz.rummikub.bots.kinds import KINDS, Strategy, as_person
from kibitz.rummikub.bots.reach import fit_steps, most_within, small_play, usual_play
from kibitz.rummikub.bots.simulation import Simulator, Tiles
from kibitz.rummikub.exact.play import Play, best_play, quick_play
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import Goal, Position, rack_cost, with_rack
from kibitz.rummikub.rules.tiles import JOKER, without

Kind = Literal[
    "draw",
    "fewest",
    "plain",
    "seen",
    "most",
    "keep_jokers",
    "keep_pairs",
    "out",
    "safest",
    "proposed",
]


class Candidate(NamedTuple):
    """A move, as the rack and the table that it leaves."""

    kinds: tuple[Kind, ...]
    rack: Tiles
    table: Table


class Candidates:
    """The viewer's moves that are worth weighing, by the rack that each leaves.

    The first is the usual one: it goes out, or is the nearest to what their own strategy does.
    """

    def __init__(
        self, simulator: Simulator, own: Strategy, may_draw: bool, max_steps: int | None = None
    ) -> None:
        self._simulator, self._own = simulator, own
        position = self._position = simulator.view.position
        self.by_rack: dict[Tiles, Candidate] = {}
        most = seen = quick_play(position)
        if most.rack != position.rack and not own.is_engine:
            seen = self.keeping(())
            if self._is_as_good(seen, most):
                most = seen
            elif max_steps is not None:
                most = fit_steps(position, most, max_steps) or seen
        for kind, play in self._plays(most, seen):
            if play.rack != position.rack:
                self.add(kind if play.rack else "out", play)
        if may_draw or not self.by_rack:
            self.add("draw", Play(position.rack, position.table))
        usual = seen.rack
        if own.hold:
            usual = without(position.rack, simulator.turn(own, position.rack).tiles)
        # The policy's own move may differ from all of these, where it simplifies the rules.
        self.put_first(
            min(self.by_rack, key=lambda r: (bool(r), r != usual, abs(len(r) - len(usual))))
        )

    def __iter__(self) -> Iterator[Candidate]:
        return iter(self.by_rack.values())

    def add(self, kind: Kind, play: Play) -> None:
        """Moves that leave the same rack are one, of several kinds."""
        same = self.by_rack.get(play.rack, Candidate((), play.rack, play.table))
        self.by_rack[play.rack] = same._replace(kinds=tuple(dict.fromkeys((*same.kinds, kind))))

    def put_first(self, rack: Tiles) -> None:
        self.by_rack = {rack: self.by_rack[rack], **self.by_rack}

    def keeping(self, kept: Tiles, goal: Goal = "tiles") -> Play:
        """The most that the viewer's reach can lay while these tiles stay on the rack."""
        offer = without(self._position.rack, kept)
        if not self._own.is_engine:
            return most_within(self._simulator, self._own.steps, offer, goal)
        table = quick_play(with_rack(self._position, offer), goal).table
        return Play(self._position.rack_after(table), table)

    def _plays(self, most: Play, seen: Play) -> Iterator[tuple[Kind, Play]]:
        """`most` lays all that can be laid, and `seen` all that is within the viewer's reach."""
        simulator, own, position = self._simulator, self._own, self._position
        rack, played = position.rack, without(position.rack, most.rack)
        if most.rack == rack:
            return
        if seen != most:
            yield "seen", seen
        yield "most", most
        small = small_play(simulator, own._replace(hold=1), rack)
        if small.rack == rack and own.is_engine:  # a house rule forbids it
            small = _cut_down(position, played)
        yield "fewest", small
        if not most.rack:
            return
        jokers = (JOKER,) * rack.count(JOKER)
        if JOKER in played:
            yield "keep_jokers", self.keeping(jokers)
        stuck, wrap = [tile for tile in most.rack if tile != JOKER], position.rules.wrap
        if pairs := tuple(t for t in played if any(are_close(t, other, wrap) for other in stuck)):
            yield "keep_pairs", self.keeping(pairs + jokers)
        if own.is_engine:
            yield "most", self.keeping((), "points")
            other = small_play(simulator, own, without(small.rack, jokers))
            if len(other.rack) >= len(small.rack):
                yield "fewest", other
        else:
            casual = as_person(KINDS["casual"].strategy, own.steps)
            yield "plain", usual_play(simulator, casual, rack)

    def _is_as_good(self, play: Play, other: Play) -> bool:
        rules = self._position.rules
        return rack_cost(play.rack, "tiles", rules) <= rack_cost(other.rack, "tiles", rules)


def _cut_down(position: Position, tiles: Tiles) -> Play:
    """Keep back one tile of a move after another, as long as the rest still make a move."""
    for tile in reversed(tiles):
        offer = with_rack(position, without(tiles, [tile]))
        tiles = without(offer.rack, best_play(offer, least_change=False).rack) or tiles
    table = quick_play(with_rack(position, tiles)).table
    return Play(position.rack_after(table), table)
