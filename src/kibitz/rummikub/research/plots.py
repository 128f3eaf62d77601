"""The study as one picture."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.core.plots import COLOURS, figure
from kibitz.core.stats import Estimate
from kibitz.rummikub.research.searches import METHODS, Stratum
from kibitz.rummikub.research.study import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Lines = Mapping[str, Sequence[Estimate | None]]

_BY_SIZE, _BY_JOKERS = "tiles on the table", "jokers in the set"


def plot(study: Study, path: Path) -> None:
    """A panel for each finding of the parts that were run."""
    panels: list[Callable[[Axes], None]] = []
    if study.searches:
        sizes, sets = study.by_table_size, study.by_jokers
        for groups, axis in (sizes, _BY_SIZE), (sets, _BY_JOKERS):
            for title, field, methods in (
                ("Mean time, ms", "milliseconds", METHODS),
                ("Mean nodes", "nodes", METHODS[1:]),
                ("Finds the best move, if there is a play", "optimal", METHODS[1:]),
            ):
                lines = {m: [getattr(g.by_method[m], field) for g in groups] for m in methods}
                scale = "rate" if field == "optimal" else "log"
                panels.append(partial(_panel, title, axis, _labels(groups), lines, scale))
        lines = {
            f"{bot} players": [
                {g.label: g.hidden_joker for g in groups}.get(s.label) for s in sizes
            ]
            for bot, groups in study.by_bot_and_table_size.items()
        }
        title = "Tables with jokers that hide one"
        panels.append(partial(_panel, title, _BY_SIZE, _labels(sizes), lines, "rate"))
    if study.lengths:
        labels = [str(length.jokers) for length in study.lengths]
        lines = {"": [length.turns for length in study.lengths]}
        panels.append(partial(_panel, "Turns in a game", _BY_JOKERS, labels, lines, "linear"))
    if study.ablations:
        labels = [ablation.without or "nothing" for ablation in study.ablations]
        lines = {"": [ablation.win_rate for ablation in study.ablations]}
        title, axis = "The heuristic's wins against greedy", "part switched off"
        panels.append(partial(_panel, title, axis, labels, lines, "rate", joined=False))
    rows, columns = max(-(-len(panels) // 3), 1), min(max(len(panels), 1), 3)
    with figure(path, 4.3 * columns, 3.3 * rows) as drawing:
        for number, panel in enumerate(panels, 1):
            panel(drawing.add_subplot(rows, columns, number))


def _labels(groups: Sequence[Stratum]) -> list[str]:
    return [group.label for group in groups]


def _panel(
    title: str,
    axis: str,
    labels: Sequence[str],
    lines: Lines,
    scale: str,
    axes: "Axes",
    joined: bool = True,
) -> None:
    for order, (name, estimates) in enumerate(lines.items()):
        known = {place: found for place, found in enumerate(estimates) if found}
        axes.errorbar(
            list(known),
            [found.value for found in known.values()],
            [[e.value - e.low for e in known.values()], [e.high - e.value for e in known.values()]],
            fmt="o-" if joined else "o",
            color=COLOURS[METHODS.index(name) if name in METHODS else order],
            markersize=4,
            capsize=2,
            label=name,
        )
    axes.set(title=title, xlabel=axis, yscale="log" if scale == "log" else "linear")
    axes.set_xticks(range(len(labels)), labels)
    if scale == "rate":
        axes.yaxis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 3):g}%")
    elif scale == "log":
        axes.yaxis.set_major_formatter("{x:,g}")
        axes.yaxis.set_minor_formatter(lambda y, _: f"{y:,g}" if f"{y:e}"[0] == "3" else "")
    if len(lines) > 1 and axis == _BY_SIZE:  # the panels by jokers lie below these
        axes.legend(fontsize="small")
