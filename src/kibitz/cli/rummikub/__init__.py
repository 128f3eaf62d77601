"""`kibitz rummikub` and `kibitz play rummikub`."""

from kibitz.cli import options
from kibitz.cli.rummikub import assist, count, hints, play, scan, solve, study

app = options.group(
    "Rummikub: advice and the best move under any house rules, and help at the table.",
    options.examples(
        'rummikub solve --rack "r4 b9 j" --table "r1 r2 r3, k9 o9 r9"',
        "rummikub assist",
        "rummikub count",
    ),
)
for module in solve, scan, hints, assist, count, study:
    app.add_typer(module.app)

play_app = play.app
