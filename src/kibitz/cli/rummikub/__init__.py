"""`kibitz rummikub` and `kibitz play rummikub`."""

from typing import Any

from kibitz.cli import options
from kibitz.cli.rummikub import advise, assist, count, hints, play, puzzle, scan, solve, study

app = options.group(
    "Rummikub: what to play, from tiles typed or photographed.",
    options.examples(
        'rummikub advise --rack "r2 j k5 k9 b13 o1" --table r3-5 --others 9,12',
        'rummikub solve --rack "r4 b9 j" --table "r1 r2 r3, k9 o9 r9"',
        "rummikub assist",
        "rummikub count",
    ),
)
for module in advise, solve, scan, hints, assist, puzzle, count, study:
    app.add_typer(module.app)

play_app = play.app

GAME_FORMATS = ("kibitz-rummikub-assist", "kibitz-rummikub-match")


def review_file(stored: dict[str, Any], number: int | None, as_json: bool) -> None:
    """`kibitz review`, for a round of a followed game or of a match."""
    from kibitz.cli.rummikub import rounds

    followed = stored["format"] == GAME_FORMATS[0]
    (rounds.review_followed if followed else rounds.review_played)(stored, number, as_json)
