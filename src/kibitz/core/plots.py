"""One look for every plot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz.core.errors import pick
from kibitz.core.files.storage import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")


def plot_format(path: Path) -> str:
    """The kind of picture that a file name asks for. Call it before long work, to fail early."""
    return pick("plot format", path.suffix.lstrip(".") or path.name, ("png", "svg", "pdf"))


@contextmanager
def figure(path: Path, width: float = 7.0, height: float = 4.0) -> Iterator["Figure"]:
    """A figure to draw on, saved when the block ends. Sizes are in inches."""
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure

    kind = plot_format(path)
    with matplotlib.rc_context():
        matplotlib.rc("axes", grid=True, axisbelow=True, titlelocation="left", titlesize=11)
        matplotlib.rc("axes", titleweight="bold", prop_cycle=cycler(color=COLOURS))
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("grid", color="#e6e6e6")
        matplotlib.rc("legend", frameon=False)
        drawing = Figure(figsize=(width, height), dpi=130, layout="constrained")
        yield drawing
        with replacing(path) as file:
            drawing.savefig(file, format=kind)
