"""`kibitz rummikub study`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json, show, table

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kibitz.core.stats import Estimate
    from kibitz.rummikub.research.searches import Stratum
    from kibitz.rummikub.research.study import Study

app = options.group()


@app.command(
    epilog=options.examples(
        "rummikub study --positions 500 --games 20 --deals 20",
        "rummikub study --json --plot study.png",
    )
)
def study(
    positions: Annotated[
        int, typer.Option(metavar="N", help="Positions to compare the searches on.")
    ] = 10_000,
    games: Annotated[
        int, typer.Option(metavar="N", help="Games to time for each number of jokers.")
    ] = 300,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Deals to test the heuristic's parts on.")
    ] = 1_000,
    exhaustive_limit: Annotated[
        int, typer.Option(metavar="NODES", help="Where the exhaustive search gives up.")
    ] = 250_000,
    human_limit: Annotated[
        int, typer.Option(metavar="NODES", help="Where the human-like search gives up.")
    ] = 2_000,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep the measurements here, and go on from them."),
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    plot: options.Plot = None,
    as_json: options.Json = False,
) -> None:
    """Compare the searches, time games, and test the heuristic. 0 leaves a part out."""
    from kibitz.core.plots import plot_format
    from kibitz.rummikub.research import plots
    from kibitz.rummikub.research.searches import Limits
    from kibitz.rummikub.research.study import run

    if plot:
        plot_format(plot)
    limits = Limits(exhaustive_limit, human_limit)
    findings = run(positions, games, deals, seed, limits, workers, scheduler, checkpoint)
    if as_json:
        print_json(findings.to_json())
    else:
        show(*_parts(findings))
    if plot:
        plots.plot(findings, plot)


def _parts(findings: "Study") -> "Iterator[RenderableType]":
    from rich.text import Text

    if findings.searches:
        for heading, groups in (
            ("Table tiles", (findings.searches, *findings.by_table_size)),
            ("Jokers", findings.by_jokers),
            ("Played by", findings.by_bot),
        ):
            yield from (_searches(heading, groups), "", _hidden(heading, groups), "")
    if findings.lengths:
        rows = table(">Jokers", ">Turns", ">Pool ran out")
        for length in findings.lengths:
            rows.add_row(str(length.jokers), _number(length.turns), _rate(length.pool_ran_out))
        yield from (Text(f"Two greedy bots, {findings.games:,} games each", "bold"), rows, "")
    if findings.ablations:
        rows = table("Without", ">Wins", ">The part's worth")
        for row in findings.ablations:
            rows.add_row(row.without or "nothing", _rate(row.win_rate), _rate(row.worth))
        title = f"The heuristic against greedy, {findings.deals:,} deals from both seats"
        yield from (Text(title, "bold"), rows, "")
    yield Text("Ranges are 95% intervals.", "dim")


def _searches(heading: str, groups: "Sequence[Stratum]") -> "RenderableType":
    rows = table(
        heading, "Method", ">ms", ">Nodes", ">Branching", ">Gave up", ">Optimal", ">Points lost"
    )
    for group in groups:
        for order, (method, did) in enumerate(group.by_method.items()):
            budget = (
                (f"{did.nodes.value:,.0f}", f"{did.branching:.1f}")
                if did.nodes and did.nodes.value
                else ("", "")
            )
            rows.add_row(
                "" if order else group.label,
                method,
                f"{did.milliseconds.value:.2f}" if did.milliseconds else "",
                *budget,
                f"{did.gave_up.value:.1%}" if did.gave_up else "",
                _rate(did.optimal),
                _number(did.points_lost),
            )
    return rows


def _hidden(heading: str, groups: "Sequence[Stratum]") -> "RenderableType":
    rows = table(heading, ">Positions", ">With a play", ">Hidden joker", ">Just lifts off")
    for group in groups:
        counts = f"{group.positions:,}", f"{group.playable:,}"
        rows.add_row(group.label, *counts, _rate(group.hidden_joker), _rate(group.spare_joker))
    return rows


def _rate(estimate: "Estimate | None") -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(*estimate) if estimate else ""


def _number(estimate: "Estimate | None") -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*estimate) if estimate else ""
