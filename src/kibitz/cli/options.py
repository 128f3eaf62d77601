"""The options that commands share, so that each has one name and one meaning everywhere."""

from pathlib import Path
from typing import Annotated

import typer


def _new_file(path: Path | None) -> Path | None:
    if path and path.is_file():
        raise typer.BadParameter(f"{path} exists. Name another, or go on from it with --resume.")
    return path


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also draw a plot: .png, .svg or .pdf.")
]
Batch = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Answer each line of a JSON Lines file (- is standard input). "
        "A line's keys are these options.",
    ),
]
Rules = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="A preset, then overrides after commas. See `kibitz games`."),
]
Seed = Annotated[int, typer.Option(metavar="N", help="Decides all chance.")]
FreshSeed = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="Decides all chance; new if not given.")
]
Players = Annotated[
    str | None,
    typer.Option(
        metavar="SEATS",
        help="Who sits in each seat, parted by commas: a bot, `you`, or `person:NAME`.",
    ),
]
Player = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose moves: a person's name, or a bot's.")
]
Reveal = Annotated[bool, typer.Option("--reveal", help="Show the solution at once.")]
Tutor = Annotated[
    bool, typer.Option("--tutor", help="Offer a second look before a move that gives much away.")
]
Resume = Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")]
Save = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Save in this new file, not under KIBITZ_HOME.", callback=_new_file
    ),
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Local processes to use; one a core if not given.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]


def examples(*commands: str) -> str:
    """The end of a help page: commands to try, each without the leading `kibitz`."""
    return "\b\nExamples:\n" + "\n".join(f"  kibitz {command}" for command in commands)


def group(help: str = "", epilog: str = "", completion: bool = False) -> typer.Typer:
    """A set of commands. Help is plain text: rich's takes twice as long to appear."""
    return typer.Typer(
        help=help,
        epilog=epilog,
        no_args_is_help=True,
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
