"""`kibitz ludo tables`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.tables import Metadata, list_by_default, list_tables, remove_tables, verify_tables

app = options.group(
    "List, verify and remove the tables that `ludo solve` has stored.",
    options.examples("ludo tables", "ludo tables verify", "ludo tables remove madn,figures_each=3"),
)

Names = Annotated[list[str] | None, typer.Argument(metavar="RULES", help="Which tables.")]


@app.command("list", epilog=options.examples("ludo tables list --json"))
def listing(as_json: options.Json = False) -> None:
    """Show each table's rules, size and proven error."""
    from kibitz.ludo.exact.table import TABLES

    def describe(facts: Metadata) -> str:
        return f"{facts['positions']:,} positions, each within {facts['tolerance']:.1e}"

    list_tables(TABLES, describe, as_json)


list_by_default(app, listing)


@app.command(
    epilog=options.examples("ludo tables verify", "ludo tables verify madn,figures_each=2")
)
def verify(
    names: Names = None,
    samples: Annotated[int, typer.Option(metavar="N", help="Entries to recompute.")] = 2000,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Check every checksum, and random entries against the rules. All tables if none is named."""
    from kibitz.ludo import solve
    from kibitz.ludo.exact.table import TABLES

    def check(key: str) -> str:
        worst = solve(key).verify(samples, seed)
        return f"checksums hold, and {samples:,} entries follow from the rules to {worst:.1e}"

    verify_tables(TABLES, [_key(name) for name in names or ()], check, as_json)


@app.command(
    epilog=options.examples("ludo tables remove madn,figures_each=3", "ludo tables remove --all")
)
def remove(
    names: Names = None,
    everything: Annotated[bool, typer.Option("--all", help="Remove every Ludo table.")] = False,
) -> None:
    """Delete tables, whether finished, half built or damaged."""
    from kibitz.ludo.exact.table import TABLES

    remove_tables(TABLES, names or (), everything, _key)


def _key(name: str) -> str:
    from kibitz.ludo.exact.table import key_of, two_player_rules

    return key_of(two_player_rules(name))
