"""`kibitz shed` and `kibitz play shed`."""

from kibitz.cli import options
from kibitz.cli.shed import advise, learn, play, puzzle, solve

app = options.group(
    "Shed: exact results, advice and puzzles.",
    options.examples("shed solve 13", "shed advise tarot", "shed puzzle", "play shed 7"),
)
for module in solve, advise, puzzle, learn:
    app.add_typer(module.app)
play_app = play.app
