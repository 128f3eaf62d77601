"""`kibitz ludo risk`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.ludo.arguments import Figures
from kibitz.cli.output import show, table

if TYPE_CHECKING:
    from kibitz.ludo.exact.risk import Risks, Threat
    from kibitz.ludo.questions.risk import TargetRisk

app = options.group()


@app.command(
    epilog=options.examples(
        'ludo risk --figures "3 17 -1 -1 / 0 30 57 -1"',
        'ludo risk --figures "3 17 -1 -1 / 0 30 57 -1" --mover 0 --target 1,0 --json',
    )
)
def risk(
    figures: Figures = None,
    mover: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The attacker, from 0. If not given: 0 with a target, else everyone."
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(
            metavar="PLAYER,INDEX", help="One figure, counting from 0 as they were given."
        ),
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many rolls of the turn count; 4 if not given."),
    ] = None,
    rules: options.Rules = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """The exact chance that each figure is captured, and by which rolls."""
    from kibitz.ludo.questions.risk import RiskQuestion

    asked = {"figures": figures, "mover": mover, "target": target, "depth": depth, "rules": rules}
    answer(RiskQuestion, asked, _draw, as_json=as_json, batch=batch)


def _draw(found: "Risks | TargetRisk") -> None:
    from rich.text import Text

    from kibitz.cli.ludo.board import colour_name, draw_position, figure_name
    from kibitz.ludo.questions.risk import TargetRisk

    risks = found.risks if isinstance(found, TargetRisk) else found
    position = risks.position
    rows = table("figure", ">risk", "from", "hits with", "or later, after")
    for figure in risks.figures:
        name = figure_name(position, figure.player, figure.place)
        threats = [threat for threat in figure.threats if threat.exact]
        if len(threats) > 1:
            rows.add_row(name, Text(_percent(figure.risk), "bold"), "all")
        for threat in threats:
            attacker, chance = colour_name(position, threat.attacker), _percent(threat.risk)
            lead = (name, Text(chance, "bold")) if len(threats) == 1 else ("", chance)
            rows.add_row(*lead, attacker, _rolls(threat.rolls), _later(threat))
    span = "roll" if risks.depth == 1 else f"{risks.depth} rolls"
    note = Text(f"Over the first {span} of a turn, under {position.rules}.", "dim")
    safe = "No figure is at risk." if len(risks.figures) > 1 else "That figure is not at risk."
    show(draw_position(position), "", rows if rows.row_count else safe, note)


def _percent(chance: float) -> str:
    return f"{chance:.2%}" if chance >= 0.0001 else "<0.01%"


def _rolls(rolls: tuple[tuple[int, ...], ...]) -> str:
    from kibitz.ludo.rules.notation import write_roll

    return " ".join(map(write_roll, rolls))


def _later(threat: "Threat") -> str:
    spare = {(die, die) for die in range(1, 7)} - set(threat.rolls)
    if threat.later and set(threat.later) == spare:
        return "any double" if len(spare) == 6 else "any other double"
    if len(threat.later) > 6:  # only three tries from the yard go on after so many
        return "any other roll"
    return _rolls(threat.later)
