"""`kibitz play`: each game brings its own command."""

from kibitz.cli import ludo, options, rummikub, shed

app = options.group(
    "Play in the terminal, against bots or people.",
    options.examples("play shed 7", "play rummikub", "play ludo --rules madn"),
)
for game in shed, rummikub, ludo:
    app.add_typer(game.play_app)
