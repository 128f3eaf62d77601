"""`kibitz shed prove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import given
from kibitz.cli.output import print_json, show, table

if TYPE_CHECKING:
    from kibitz.shed.research.proofs.theorem import TheoremJson

app = options.group()

MOST_LISTED = 8


@app.command(
    epilog=options.examples("shed prove", "shed prove --top 16 --certificate top-16.txt.xz")
)
def prove(
    top: Annotated[
        int | None,
        typer.Option(metavar="K", help="How many of the highest cards; 10 if not given."),
    ] = None,
    certificate: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the proof too, compressed if this ends in .xz."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Prove which top cards win a deal, for every large N."""
    from kibitz.cli.shed.certify import report_written
    from kibitz.core.files.storage import check_writable
    from kibitz.shed.research.proofs import certificates, theorem

    if certificate:
        check_writable(certificate)
    proved = theorem.prove(**given(top=top))
    if certificate:
        (written := certificates.certify(proved)).save(certificate)
    if as_json:
        print_json(proved.to_json())
        return
    _draw(proved.to_json())
    if certificate:
        show("")
        report_written(written, certificate)


def _draw(theorem: "TheoremJson") -> None:
    from rich.text import Text

    mixed, patterns = theorem["mixed"], theorem["patterns"]
    own, other = mixed["own_low_cards"], mixed["other_low_cards"]
    rows = table("", ">for the leader", ">for the second player")
    for label, counts in (
        ("however the lower cards lie", theorem),
        (f"if the winner has {own} or more of those, and the loser {other}", mixed),
    ):
        won = counts["leader"], counts["second"]
        rows.add_row(label, *(f"{count:,} ({count / patterns:.2%})" for count in won))
    title = f" with one suit of N cards, for every N from {theorem['from_cards']} on"
    ways = f"Of the {patterns:,} ways to share a deal's top {theorem['top']} cards, these win:"
    show(Text.assemble(("Shed", "bold"), title), "", ways, "", rows)
    if hands := sorted(theorem["weakest"]["second"], key=len):
        listed = ("  " + ", ".join(reversed(hand)) for hand in hands[:MOST_LISTED])
        show("", Text("The weakest top cards that win for the second player", "bold"), *listed)
    if len(hands) > MOST_LISTED:
        show(Text(f"…and {len(hands) - MOST_LISTED:,} more; --json gives them all.", "dim"))
