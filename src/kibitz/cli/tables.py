"""What every game's `tables` command does: list its store, verify tables, and remove them."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json, printable, show, table
from kibitz.core.errors import KibitzError, StorageError, quote

if TYPE_CHECKING:
    from kibitz.core.files.tables import TableStore

Metadata = Mapping[str, Any]


def list_by_default(app: typer.Typer, listing: Callable[[bool], None]) -> None:
    """Make `tables` alone mean `tables list`."""

    @app.callback(invoke_without_command=True, no_args_is_help=False)
    def alone(context: typer.Context, as_json: options.Json = False) -> None:
        if context.invoked_subcommand is None:
            listing(as_json)
        elif as_json:
            raise KibitzError(f"--json goes after {context.invoked_subcommand}")


def list_tables(store: "TableStore", describe: Callable[[Metadata], str], as_json: bool) -> None:
    """`describe` says in a few words what a finished table's facts hold."""
    from rich.text import Text

    from kibitz.core.runtime.machine import size_text

    entries = store.entries()
    if as_json:
        print_json({"folder": str(store.folder), "tables": [each._asdict() for each in entries]})
        return
    rows = table("table", ">size", "")
    for entry in entries:
        if entry.problem:
            state = Text(printable(entry.problem), "red")
        elif entry.finished:
            state = Text(describe(entry.facts))
        else:
            state = Text("unfinished; solving it again goes on from its checkpoint", "yellow")
        rows.add_row(printable(entry.key), size_text(entry.size), state)
    where = printable(str(store.folder))
    show(*([rows, Text(f"In {where}", "dim")] if entries else [f"There are no tables in {where}."]))


def verify_tables(
    store: "TableStore", keys: Sequence[str], verify: Callable[[str], str], as_json: bool
) -> None:
    """Check these tables, or with no keys all that are not half built.

    `verify` gets a finished table's key, and says what it checked or raises `StorageError`.
    """
    from rich.text import Text

    stored = {entry.key: entry for entry in store.entries() if entry.finished or entry.problem}
    for key in keys:
        if key not in stored and store.open(key) is None:
            raise KibitzError(f"there is no finished table for {quote(key)}")
    reports = []
    for key in keys or stored:
        try:
            if problem := stored[key].problem:
                raise StorageError(problem)
            intact, report = True, verify(key)
        except StorageError as error:
            intact, report = False, str(error)
        reports.append({"key": key, "intact": intact, "report": report})
        if not as_json:
            verdict = ("intact", "green") if intact else ("failed", "bold red")
            show(Text.assemble(printable(key), ": ", verdict, f"; {printable(report)}"))
    if as_json:
        print_json({"tables": reports})
    elif not reports:
        show("There are no tables to verify.")
    if failed := sum(not report["intact"] for report in reports):
        raise StorageError(f"{failed} of {len(reports)} tables failed")


def remove_tables(
    store: "TableStore", names: Sequence[str], everything: bool, key_of: Callable[[str], str]
) -> None:
    """A name is one that the listing shows, or whatever `key_of` can turn into a key."""
    if bool(names) == everything:
        raise KibitzError("name the tables to remove, or give --all")
    listed = [entry.key for entry in store.entries()]
    for key in [name if name in listed else key_of(name) for name in names] or listed:
        if not store.remove(key):
            raise KibitzError(f"there is no table for {quote(key)}")
        show(f"Removed {printable(key)}.")
