"""`kibitz rummikub scan` and `train-scan`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from kibitz.cli import options, output
from kibitz.cli.rummikub import shared
from kibitz.core.errors import KibitzError

app = options.group()


@app.command(
    epilog=options.examples(
        "rummikub scan table.jpg --draw read.jpg",
        "rummikub scan left.jpg right.jpg",
        "rummikub scan screenshot.png --as both --json",
        'rummikub solve --rack "r4 b9 j" --table "$(kibitz rummikub scan table.jpg)"',
    )
)
def scan(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="PHOTO...", help="JPEG, PNG, WebP, HEIC or AVIF. Several are joined into one."
        ),
    ],
    subject: Annotated[
        str,
        typer.Option(
            "--as",
            metavar="table|rack|both",
            help="What to read. A table's rows are probably melds.",
        ),
    ] = "table",
    rules: options.Rules = None,
    previous: Annotated[
        str, typer.Option(metavar="MELDS", help="Last turn's table, whose tiles are still there.")
    ] = "",
    held: Annotated[
        str, typer.Option(metavar="TILES", help="The tiles that your rack should hold.")
    ] = "",
    draw: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also mark the tiles on the photo: .jpg, .png or .webp."),
    ] = None,
    colours: shared.Colours = None,
    as_json: options.Json = False,
) -> None:
    """Read the tiles in photos or screenshots."""
    from kibitz.cli.rummikub import photos
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.rummikub.rules.notation import read_notation
    from kibitz.rummikub.vision import marking, scanning

    notation = read_notation(None, colours)
    if draw:
        marking.check_output(draw, paths)
    known = notation.read(previous), notation.read(held)
    if as_json:
        read = scanning.scan(paths, subject, rules, *known)
    else:
        read = photos.read_photos(paths, subject, rules, notation, *known)
    if draw:
        marking.save_marked(read, draw)
    if as_json:
        output.print_json(read.to_json())
        return
    lines = [" ".join(row) for row in read.rows]
    if read.subject == "both":  # as Kibitz prints a position, so that it can be pasted back
        lines = [f"Table  {read}", f"Rack   {' '.join(read.rack)}"]
    output.show(*map(Painter(notation).text, lines))


@app.command("train-scan", epilog=options.examples("rummikub train-scan photos --out training"))
def train_scan(
    photos: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Labelled photos; see docs/photos.md.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="For the weights and the checkpoint.")
    ],
    fonts: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to look for the typefaces.")
    ] = Path("/usr/share/fonts"),
    start: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Weights to begin from, if any.")
    ] = None,
    epochs: Annotated[int, typer.Option(metavar="N", help="How long to train.")] = 16,
    seed: options.Seed = 0,
) -> None:
    """Train the networks of `scan` anew, or go on with a run."""
    if not (find_spec("torch") and find_spec("onnx")):
        raise KibitzError(
            "training needs PyTorch and onnx; in a checkout of Kibitz, "
            "run: python -m pip install --group train"
        )
    from kibitz.rummikub.vision.training.pipeline import train

    train(photos, fonts, out, seed, epochs, start)
    output.show(f"The weights are the .onnx files in {out}")
