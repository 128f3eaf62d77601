"""`kibitz shed tables`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_json, printable, show
from kibitz.cli.shed import decks
from kibitz.cli.tables import Metadata, list_by_default, list_tables, remove_tables, verify_tables
from kibitz.core.errors import KibitzError, check_range, quote

if TYPE_CHECKING:
    from kibitz.core.runtime.cluster import Workers

USUAL_CORES, USUAL_MEMORY_PER_CORE = 16, 8 * 2**30

app = options.group(
    "List, build, verify, export and remove solved tables.",
    options.examples("shed tables", "shed tables build 16", "shed tables verify 16 --all-entries"),
)

Names = Annotated[list[str] | None, typer.Argument(metavar="DECK", help="Which tables.")]
Which = Annotated[bool, typer.Option("--outcome-only", help="The table without distances.")]


@app.command("list", epilog=options.examples("shed tables list --json"))
def listing(as_json: options.Json = False) -> None:
    """Show each table's deck and size."""
    from kibitz.core.runtime.machine import time_text
    from kibitz.shed.exact.store import TABLES

    def describe(facts: Metadata) -> str:
        return f"solved in {time_text(facts['seconds'])}"

    list_tables(TABLES, describe, as_json)


list_by_default(app, listing)


@app.command(
    epilog=options.examples(
        "shed tables build 16",
        "shed tables build 20 --outcome-only --cost",
        "shed tables build 21 --outcome-only --scheduler tcp://192.0.2.10:8786",
        "shed tables build 24 --outcome-only --cost --machines 32",
    )
)
def build(
    deck: decks.DeckArgument,
    outcome_only: decks.OutcomeOnly = False,
    only_cost: Annotated[bool, typer.Option("--cost", help="Only say what it would cost.")] = False,
    scheduler: options.Scheduler = None,
    machines: Annotated[
        int | None, typer.Option(metavar="N", help="With --cost: on a cluster of so many.")
    ] = None,
    cores: Annotated[
        int | None, typer.Option(metavar="N", help=f"Of each of those; {USUAL_CORES} if not given.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Solve a deck and store its table. An interrupted solve goes on from its last checkpoint.

    One suit can be solved on a cluster, whose workers need share no folder.
    """
    from dataclasses import asdict

    from kibitz.shed.exact import on_cluster, solving

    chosen = decks.read_deck(deck)
    if machines is not None and (scheduler is not None or not only_cost):
        raise KibitzError("--machines imagines a cluster: give it with --cost, and no --scheduler")
    if cores is not None and machines is None:
        raise KibitzError("--cores goes with --machines")
    if only_cost:
        cluster = scheduler if machines is None else _imagined(machines, cores)
        if cluster is None:
            cost, where = solving.cost(chosen, outcome_only=outcome_only), ""
        else:
            cost, where = on_cluster.cost(chosen, outcome_only, cluster), " on that cluster"
        fields, text = asdict(cost), f"Solving {chosen}{where} would take {cost}."
    else:
        if scheduler is None:
            table = solving.build(chosen, outcome_only)
        else:
            table = on_cluster.build(chosen, outcome_only, scheduler)
        value = table.probe(chosen.start())
        fields = dict(value.to_json())
        text = f"The table of {chosen} is stored. First player: {value}."
    if as_json:
        print_json({"deck": chosen.spec, **fields})
    else:
        show(text)


@app.command(epilog=options.examples("shed tables verify", "shed tables verify 14 --all-entries"))
def verify(
    names: Names = None,
    outcome_only: Which = False,
    samples: Annotated[int, typer.Option(metavar="N", help="Entries to recheck.")] = 1_000_000,
    all_entries: Annotated[
        bool, typer.Option("--all-entries", help="Recheck them all, which proves distances.")
    ] = False,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Check every checksum, and entries against the rules. All tables if none is named."""
    from kibitz.shed.exact import verification
    from kibitz.shed.exact.store import TABLES, scope_of

    def check(key: str) -> str:
        scope, wanted = scope_of(key), None if all_entries else samples
        return str(verification.verify(scope.deck, scope.outcome_only, wanted, seed))

    verify_tables(TABLES, [_key(name, outcome_only) for name in names or ()], check, as_json)


@app.command(epilog=options.examples("shed tables export 12 twelve.npz"))
def export(
    deck: decks.DeckArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .npz file to write.")],
    outcome_only: decks.OutcomeOnly = False,
) -> None:
    """Write the positions with an empty pile as NumPy arrays.

    The deck is solved if need be. `result` is 1, 0 or -1 for the mover, and `distance` is -1 for
    a draw. Each has an axis for each of `cards`: the card is the opponent's (0), the mover's (1)
    or in the talon (2).
    """
    import numpy as np

    from kibitz.core.files.storage import replacing
    from kibitz.core.runtime.machine import require_memory
    from kibitz.shed import solve
    from kibitz.shed.exact.value import WIN

    if file.suffix.lower() != ".npz":
        raise KibitzError(f"the file to write must end in .npz, not {quote(file.name)}")
    chosen = decks.read_deck(deck)
    require_memory(7 * 3.0**chosen.size, f"exporting {chosen}")
    scores = solve(chosen, outcome_only=outcome_only).to_numpy()
    arrays = {"cards": np.array(chosen.names), "result": np.sign(scores).astype(np.int8)}
    if not outcome_only:
        arrays["distance"] = np.where(scores, (WIN - np.abs(scores)) // 2, np.int16(-1))
    with replacing(file) as output:
        np.savez(output, allow_pickle=False, **arrays)
    show(f"Wrote {scores.size:,} positions to {printable(str(file))}.")


@app.command(epilog=options.examples("shed tables remove 16", "shed tables remove --all"))
def remove(
    names: Names = None,
    outcome_only: Which = False,
    everything: Annotated[bool, typer.Option("--all", help="Remove every Shed table.")] = False,
) -> None:
    """Delete tables, whether finished, half built or damaged."""
    from kibitz.shed.exact.store import TABLES

    if outcome_only and everything:
        raise KibitzError("--all removes every table; with --outcome-only, name the decks")
    keys = [_key(name, True) if outcome_only else name for name in names or ()]
    remove_tables(TABLES, keys, everything, lambda name: _key(name, False))


def _imagined(machines: int, cores: int | None) -> "Workers":
    from kibitz.core.runtime.cluster import Workers

    check_range("--machines", machines, 1, 10_000)
    check_range("--cores", cores := USUAL_CORES if cores is None else cores, 1, 1024)
    return Workers(machines, machines * cores, cores * USUAL_MEMORY_PER_CORE)


def _key(name: str, outcome_only: bool) -> str:
    """A name is a deck, or a key as the listing shows it."""
    from kibitz.shed.exact.solver import Scope
    from kibitz.shed.exact.store import OUTCOME_ONLY, key_of

    deck = decks.read_deck(name.removesuffix(OUTCOME_ONLY))
    return key_of(Scope(deck, deck.cards, outcome_only or name.endswith(OUTCOME_ONLY)))
