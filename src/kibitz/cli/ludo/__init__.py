"""`kibitz ludo` and `kibitz play ludo`."""

from kibitz.cli import options
from kibitz.cli.ludo import advise, play, puzzle, risk, solve, tables, train

app = options.group(
    "Ludo: advice, exact risks, and two-player games solved.",
    options.examples(
        'ludo advise --figures "3 17 -1 -1 / 0 30 57 -1" --roll 3,4',
        'ludo risk --figures "3 17 -1 -1 / 0 30 57 -1"',
        "ludo solve --rules madn,figures_each=2",
    ),
)
app.add_typer(advise.app)
app.add_typer(risk.app)
app.add_typer(puzzle.app)
app.add_typer(solve.app)
app.add_typer(tables.app, name="tables")
app.add_typer(train.app)
play_app = play.app
