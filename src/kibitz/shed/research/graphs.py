"""A winning strategy, or the cycles of a draw, as a graph whose edges are tricks."""

from dataclasses import dataclass
from functools import cache

from kibitz.core.errors import TooLargeError, check_range
from kibitz.core.runtime import progress
from kibitz.shed.exact.costs import WORTH_A_WARNING
from kibitz.shed.exact.solving import cost, known_table, table_for
from kibitz.shed.research import cycles
from kibitz.shed.research.drawing import Edge, Node, write_dot, write_svg
from kibitz.shed.rules.position import Position

MOST_NODES, MOST_EDGES = 1000, 5000


@dataclass(frozen=True, repr=False)
class Graph:
    """Positions, each as its mover sees it, and the tricks between them. A notebook draws it."""

    nodes: tuple[Node, ...]  # the first is where it starts
    edges: tuple[Edge, ...]

    def to_dot(self) -> str:
        """The graph in Graphviz's language."""
        return write_dot(self.nodes, self.edges)

    def to_svg(self) -> str:
        """A picture, which needs no Graphviz."""
        return write_svg(self.nodes, self.edges)

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes):,} positions and {len(self.edges):,} tricks>"

    def _repr_html_(self) -> str:
        return f'<div style="overflow:auto;max-height:640px">{self.to_svg()}</div>'


def graph(position: Position, tricks: int | None = None, *, outcome_only: bool = False) -> Graph:
    """The winner's best move against every reply or, in a draw, every move that holds it.

    `tricks` stops it so many tricks from the position. `outcome_only` reaches larger decks. No
    move is then known to be the best, so every one that wins is drawn.

    >>> from kibitz.shed import Deck
    >>> graph(Deck.parse(4).start(), tricks=1)
    <Graph of 4 positions and 3 tricks>
    """
    if tricks is not None:
        check_range("tricks", tricks, 1, MOST_NODES)
    if not outcome_only and cost(position).seconds > WORTH_A_WARNING and not known_table(position):
        # A draw needs no distances, and outcomes alone are far quicker.
        outcome_only = table_for(position, outcome_only=True).probe(position).result == "draw"
    table = table_for(position, outcome_only=outcome_only)
    rank = cache(table.moves)
    places, found = {position: 0}, [(position, 0)]  # each with its depth in tricks
    lines: dict[int, dict[int, tuple[int, ...]]] = {}  # by the places of their two ends
    count = 0
    with progress.task("Following the tricks", MOST_NODES) as advance:
        for place, (here, depth) in enumerate(found):  # grows as it goes
            advance(1)
            lines[place] = {}
            for moves, end in cycles.tricks(rank, here) if depth != tricks else ():
                if places.setdefault(end, len(found)) == len(found):
                    found.append((end, depth + 1))
                count += places[end] not in lines[place]
                lines[place].setdefault(places[end], moves)
                if len(found) > MOST_NODES or count > MOST_EDGES:
                    raise _too_large(len(found), count, depth)
    components = cycles.components({place: list(ends) for place, ends in lines.items()})
    roots = {place: component[0] for component in components for place in component}
    nodes = (
        Node(at, table.probe(at), depth, depth == tricks and not at.is_over) for at, depth in found
    )
    edges = (
        Edge(start, end, moves, roots[start] == roots[end])
        for start, ends in lines.items()
        for end, moves in ends.items()
    )
    return Graph(tuple(nodes), tuple(edges))


def _too_large(nodes: int, edges: int, depth: int) -> TooLargeError:
    remedy = f"--tricks {depth} would fit" if depth else "start from a later position"
    return TooLargeError(
        f"the graph is too large: it has at least {nodes:,} positions and {edges:,} tricks by "
        f"trick {depth + 1}, and the limits are {MOST_NODES:,} and {MOST_EDGES:,}; {remedy}"
    )
