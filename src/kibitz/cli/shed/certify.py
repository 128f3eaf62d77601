"""`kibitz shed certify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import printable, show
from kibitz.cli.shed import decks

if TYPE_CHECKING:
    from kibitz.shed import Certificate

app = options.group()


@app.command(
    epilog=options.examples(
        "shed certify 7 --out seven.txt",
        "shed certify 10 --hand 1,2,6..8 --opponent rest --out draw.txt.xz",
    )
)
def certify(
    deck: decks.DeckArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The file to write, compressed if it ends in .xz.")
    ],
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
) -> None:
    """Write a proof of a result, for a short checker to verify."""
    from kibitz.core.files.storage import check_writable
    from kibitz.shed.research.proofs import certificates

    check_writable(out)
    start = decks.read_deck(deck).position(hand or "", opponent or "", pile or "")
    certificate = certificates.certify(start.after(moves or ""))
    certificate.save(out)
    show(f"It is a {certificate.statement['result']} for the player to move.")
    report_written(certificate, out)


def report_written(certificate: "Certificate", path: Path) -> None:
    from kibitz.cli.saving import shell_word

    show(
        printable(f"Wrote a certificate of {len(certificate.lines):,} lines to {path}."),
        printable(
            f"To check it, from Kibitz's source: python certificates/check.py {shell_word(path)}"
        ),
    )
