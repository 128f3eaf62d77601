"""`kibitz shed` and `kibitz play shed`."""

from kibitz.cli import options
from kibitz.cli.shed import (
    advise,
    census,
    certify,
    decks,
    grade,
    graph,
    play,
    prove,
    puzzle,
    query,
    solve,
    survey,
    tables,
    train,
)

app = options.group(
    "Shed: exact results, advice and puzzles.",
    options.examples("shed solve 13", "shed advise tarot", "shed puzzle", "play shed 7"),
)
for module in solve, advise, puzzle, census, survey, query, graph, prove, certify, train, grade:
    app.add_typer(module.app)
app.add_typer(tables.app, name="tables")
play_app = play.app


def read_rules(text: str) -> str:
    """A deck as typed, which may name a file, as rules that name none."""
    return decks.read_deck(text).spec
