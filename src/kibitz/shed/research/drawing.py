"""Writing a graph of positions and tricks, as DOT and as SVG."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from kibitz.shed.exact.value import Value
from kibitz.shed.rules.position import Position

FILLS = {"win": "#dcefdc", "draw": "#fbf1cf", "loss": "#f8dedb"}
INK, CYCLE_INK = "#555555", "#c25e00"
LETTER, ROW, PAD, GUTTER, LANE = 7.3, 16, 8, 64, 5  # pixels
LANES = 10  # for edges that run back, above the boxes


class Node(NamedTuple):
    position: Position
    value: Value
    depth: int  # the fewest tricks from the start
    is_cut_off: bool  # play goes on, but the graph does not


class Edge(NamedTuple):
    """A trick, between two places in the list of nodes."""

    start: int
    end: int
    moves: tuple[int, ...]
    in_cycle: bool


def write_dot(nodes: Sequence[Node], edges: Sequence[Edge]) -> str:
    def label(*lines: str) -> str:
        return "\\n".join(
            line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
        )

    text = [
        "digraph shed {",
        '  node [shape=box, fontname="Helvetica"];',
        '  edge [fontname="Helvetica"];',
    ]
    for place, node in enumerate(nodes):
        style = "filled" + ",dashed" * node.is_cut_off + ",bold" * (place == 0)
        look = f'style="{style}", fillcolor="{FILLS[node.value.result]}"'
        text.append(f'  {place} [label="{label(*_heading(node))}", {look}];')
    for edge in edges:
        look = f', color="{CYCLE_INK}", penwidth=2' * edge.in_cycle
        text.append(f'  {edge.start} -> {edge.end} [label="{label(_moves(nodes, edge))}"{look}];')
    return "\n".join([*text, "}", ""])


def write_svg(nodes: Sequence[Node], edges: Sequence[Edge]) -> str:
    """A column for each depth. A box lists its tricks, so that no label lies across an edge."""
    rows, leaving = [_heading(node) for node in nodes], []
    for number, box in enumerate(rows, 1):
        box[-1] = f"#{number}: {box[-1]}"
    headings = list(map(len, rows))
    for edge in edges:
        leaving.append(len(rows[edge.start]))
        rows[edge.start].append(f"{_moves(nodes, edge)} → #{edge.end + 1}")
    width = round(LETTER * max(len(row) for box in rows for row in box)) + 2 * PAD
    top = 2 * PAD + LANES * LANE * any(nodes[e.end].depth <= nodes[e.start].depth for e in edges)
    bottoms, corners, parts = defaultdict[int, int](lambda: top), [], []
    for node, box, heading in zip(nodes, rows, headings, strict=True):
        x, y = GUTTER // 2 + node.depth * (width + GUTTER), bottoms[node.depth]
        corners.append((x, y))
        bottoms[node.depth] += ROW * len(box) + 3 * PAD
        dashes = ' stroke-dasharray="4"' * node.is_cut_off
        fill, outline = FILLS[node.value.result], f'"none" stroke="{INK}"{dashes}'
        for lines, look in (heading, f'"{fill}"'), (len(box), outline):
            height = ROW * lines + PAD // 2
            parts.append(f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill={look}/>')
        for row, text in enumerate(box):
            across, anchor = (x + PAD, "start") if row < heading else (x + width - PAD, "end")
            down = y + ROW * (row + 1) - 2 * (row < heading)
            parts.append(
                f'<text x="{across}" y="{down}" text-anchor="{anchor}">{escape(text)}</text>'
            )

    returns = 0
    for edge, row in zip(edges, leaving, strict=True):
        (x, y), (to_x, to_y) = corners[edge.start], corners[edge.end]
        x, y, to_y = x + width, y + ROW * row + 12, to_y + 12
        if to_x > x:
            path = f"C{x + GUTTER // 2} {y} {x + GUTTER // 2} {to_y} {to_x - 6} {to_y}"
        else:
            lane, returns = returns % LANES, returns + 1
            aside = PAD + 2 * lane
            path = f"h{aside} V{top - PAD - LANE * lane} H{to_x - aside - 4} V{to_y} H{to_x - 6}"
        ink, bold = (CYCLE_INK, 2) if edge.in_cycle else (INK, 1)
        parts += [
            f'<path d="M{x} {y} {path}" fill="none" stroke="{ink}" stroke-width="{bold}"/>',
            f'<path d="M{to_x} {to_y} l-7 -4 v8 z" fill="{ink}"/>',
        ]
    size = f'width="{len(bottoms) * (width + GUTTER)}" height="{max(bottoms.values())}"'
    look = 'font-family="monospace" font-size="12" style="max-width:none"'
    paper = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>', paper, *parts, "</svg>", ""]
    )


def _heading(node: Node) -> list[str]:
    return [*str(node.position).split(" | "), str(node.value)]


def _moves(nodes: Sequence[Node], edge: Edge) -> str:
    return " - ".join(map(nodes[0].position.deck.name, edge.moves))
