"""`kibitz games`."""

from kibitz.catalog import GAMES, game_type
from kibitz.cli import options
from kibitz.cli.output import print_json, show, table
from kibitz.core.game import GameJson

app = options.group()


@app.command(epilog=options.examples("games", "games --json"))
def games(as_json: options.Json = False) -> None:
    """What each game is: its character, presets and bots."""
    kinds = [game_type(name) for name in GAMES]
    if as_json:
        print_json({"games": [kind.describe() for kind in kinds]})
        return
    for kind in kinds:
        _draw(kind.describe())


def _draw(game: GameJson) -> None:
    from rich.text import Text

    low, high = game["players"][0], game["players"][-1]
    character = [
        f"{low} players" if low == high else f"{low} to {high} players",
        f"{game['information']} information",
        f"chance: {game['chance']}" if game["chance"] else "no chance",
        "zero-sum" if game["zero_sum"] else "not zero-sum",
    ]
    rows = table("", "", "")
    for heading, blurbs in ("presets", game["presets"]), ("bots", game["bots"]):
        for number, (name, blurb) in enumerate(blurbs.items()):
            rows.add_row(Text("" if number else f"  {heading}", "dim"), Text(name, "cyan"), blurb)
    show(Text.assemble((game["title"], "bold"), f"  {game['summary']}"))
    show(Text(f"  {' · '.join(character)}", "dim"), rows, "")
