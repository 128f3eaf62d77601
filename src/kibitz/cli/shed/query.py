"""`kibitz shed query`."""

import csv
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from kibitz.cli import options
from kibitz.cli.output import csv_cell, print_json, printable, show, table
from kibitz.cli.shed import decks
from kibitz.core.errors import KibitzError, quote

if TYPE_CHECKING:
    from kibitz.shed import Selection

app = options.group()

ROWS_SHOWN = 20
BYTES_PER_ROW_OF_JSON = 1500

Cards = Annotated[str, typer.Option(metavar="CARDS", help="At least these, such as N-2..N.")]
Span = Annotated[str | None, typer.Option(metavar="RANGE", help="Such as 5, 3..5, 40.. or ..N/2.")]


@app.command(
    epilog=options.examples(
        "shed query 10 --result draw",
        "shed query 12 --opponent-holds N-2..N --result win --hand-size 1..3",
        "shed query 8 --empty-pile --distance 25.. --csv",
        "shed query 16 --out deals.npz",
    )
)
def query(
    deck: decks.DeckArgument,
    empty_pile: Annotated[
        bool,
        typer.Option("--empty-pile", help="Every position with an empty pile, not only deals."),
    ] = False,
    result: Annotated[
        str | None, typer.Option(metavar="WHICH", help="win, draw or loss, or several.")
    ] = None,
    holds: Cards = "",
    opponent_holds: Cards = "",
    hand_size: Span = None,
    distance: Span = None,
    unique: Annotated[
        bool | None, typer.Option("--unique/--no-unique", help="Just one move keeps the result.")
    ] = None,
    outcome_only: decks.OutcomeOnly = False,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the table: .csv, or .npz for arrays.")
    ] = None,
) -> None:
    """List deals with their results and best moves. Conditions are on the player to move."""
    from kibitz.cli.saving import check_outputs
    from kibitz.core.files.storage import check_writable
    from kibitz.core.runtime.machine import require_memory
    from kibitz.shed.research import queries

    check_outputs(as_json, as_csv, None)
    if out:
        if out.suffix.lower() not in (".csv", ".npz"):
            raise KibitzError(f"the file to write must end in .csv or .npz, not {quote(out.name)}")
        check_writable(out)
    found = queries.query(
        decks.read_deck(deck),
        empty_pile=empty_pile,
        result=result,
        holds=holds,
        opponent_holds=opponent_holds,
        hand_size=hand_size,
        distance=distance,
        unique=unique,
        outcome_only=outcome_only,
    )
    if out:
        _save(found, out)
    if as_json:
        require_memory(BYTES_PER_ROW_OF_JSON * len(found), f"JSON of {len(found):,} positions")
        print_json(found.to_json())
    elif as_csv:
        _write_csv(found, sys.stdout)
    elif out:
        show(f"Wrote {len(found):,} positions to {printable(str(out))}.")
    else:
        _draw(found, "position" if empty_pile else "deal")


def _save(found: "Selection", path: Path) -> None:
    import numpy as np

    from kibitz.core.files.storage import replacing
    from kibitz.core.runtime.machine import require_memory

    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            text = io.TextIOWrapper(file, "utf-8", newline="")
            _write_csv(found, text)
            text.detach()
            return
        # Text of a fixed width, since NumPy would pickle any other.
        columns = found.to_arrays()
        texts = {key: column for key, column in columns.items() if column.dtype == object}
        width = sum(max(map(len, column), default=0) for column in texts.values())
        require_memory(4 * width * len(found), f"an .npz file of {len(found):,} positions")
        columns |= {key: column.astype(str) for key, column in texts.items()}
        np.savez_compressed(file, allow_pickle=False, **columns)


def _write_csv(found: "Selection", file: TextIO) -> None:
    import numpy as np

    columns = found.to_arrays()
    columns["distance"] = np.nan_to_num(columns["distance"], nan=-1).astype(int)

    def fields(values: list[Any]) -> list[Any]:
        texts = {value: "" if value == -1 else str(csv_cell(value)) for value in set(values)}
        return list(map(texts.__getitem__, values))

    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*(fields(column.tolist()) for column in columns.values()), strict=True))


def _draw(found: "Selection", noun: str) -> None:
    from rich.text import Text

    from kibitz.cli.shed.cards import verdict
    from kibitz.shed import Value
    from kibitz.shed.research.queries import rows_of

    if not found:
        show(f"No {noun} meets those conditions.")
        return
    counts = ", ".join(f"{result} {count:,}" for result, count in found.counts().items())
    talon = ["talon"] * (noun != "deal")
    rows = table("to move", "opponent", *talon, "value", "best moves")
    for row in rows_of(found, slice(ROWS_SHOWN)).to_json()["positions"]:
        places = [row["hand"], row["opponent"], row["talon"]][: 2 + len(talon)]
        value, best = Value(row["result"], row["distance"]), " ".join(row["best"])
        unique = "!" * (row["unique"] and len(row["hand"] + row["talon"]) > 1)
        rows.add_row(*(" ".join(cards) or "–" for cards in places), verdict(value), best + unique)
    show(
        Text(f"{len(found):,} {noun}{'s' * (len(found) > 1)}", "bold").append(
            f": {counts}", "not bold"
        ),
        "",
        rows,
    )
    if len(found) > ROWS_SHOWN:
        show(Text(f"…and {len(found) - ROWS_SHOWN:,} more; --csv gives them all.", "dim"))
