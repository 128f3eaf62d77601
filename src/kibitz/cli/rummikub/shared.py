"""The options that the Rummikub commands share."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kibitz.cli.answer import answer

if TYPE_CHECKING:
    from kibitz.cli.rummikub.drawing import Painter
    from kibitz.core.schema import Question

TILES_HELP = """\b
Tiles: r4, 4r or red 4; several as r1-3, kor12 or red 1 2 3.
Colours: k black, b blue (never black), o or y orange, r red; or see --colours.
Cards: Q♠, 10h, AS, hearts 9 10 J (after a suit's name, J is the jack).
Clubs are black, spades blue, diamonds orange, hearts red.
Melds are parted by commas, semicolons, bars, brackets or lines;
a table with none of these is arranged into melds.
A joker is j, or j=r7; a run written in order fixes what it stands for.
A rack or table that Kibitz has printed can be pasted back.
The name of a .jpg, .png, .webp, .heic or .avif file gives the tiles in that photo.

"""

Rack = Annotated[str | None, typer.Option(metavar="TILES|PHOTO", help="Your tiles.")]
Table = Annotated[str | None, typer.Option(metavar="MELDS|PHOTO", help="The melds on the table.")]
Opened = Annotated[
    bool | None,
    typer.Option(
        "--opened/--no-opened",
        help="Whether you have opened; yes if there are melds.",
    ),
]
Goal = Annotated[
    str | None,
    typer.Option(
        metavar="tiles|points", help="What to have least of afterwards; tiles if not given."
    ),
]
Notation = Annotated[
    str | None, typer.Option(metavar="tiles|cards", help="Write tiles, or playing cards.")
]
Colours = Annotated[
    str | None,
    typer.Option(
        metavar="NAMES",
        help="Your set's own names for black, blue, orange and red, as in green,blue,yellow,red. "
        "They and their initials are then typed and printed.",
    ),
]
Me = Annotated[
    str | None,
    typer.Option(
        metavar="person|aided",
        help="How you will play on: as well as the others, or asking Kibitz every turn.",
    ),
]
Against = Annotated[
    str | None,
    typer.Option(
        metavar="KINDS",
        help="One kind for all opponents, or one for each: beginner, casual, sharp, club, expert, "
        "greedy or hoarder. If not given, or unknown, it is weighed by what they have done.",
    ),
]
MaxSteps = Annotated[
    int | None, typer.Option(metavar="N", help="No move may take more steps, as under a clock.")
]
Aim = Annotated[
    str | None, typer.Option(metavar="win|score", help="What to play for; the win if not given.")
]
Hold = Annotated[
    int | None,
    typer.Option(metavar="N", help="Draw by choice only with fewer tiles; 18 if not given."),
]
Effort = Annotated[
    int | None, typer.Option(metavar="N", help="From 1, the quickest, to 10; 5 if not given.")
]


def answer_in_kind(
    question: "type[Question]",
    fields: Mapping[str, Any],
    draw: "Callable[[Painter, Any], None]",
    as_json: bool,
    batch: str | None,
) -> None:
    """Like `answer`; photos are read, and a person who types cards is answered in cards."""
    from kibitz.cli.rummikub.photos import photos_named, with_photos_read
    from kibitz.rummikub.rules.spelling import uses_cards

    typed = (text for text in map(fields.get, ("rack", "table")) if text and not photos_named(text))
    told = as_json or batch or fields.get("notation") or fields["colours"]
    if not told and any(map(uses_cards, typed)):
        fields = {**fields, "notation": "cards"}

    def paint(answered: Any) -> None:
        from kibitz.cli.rummikub.drawing import Painter

        draw(Painter(answered.notation), answered.result)

    answer(question, fields, paint, as_json=as_json, batch=batch, prepare=with_photos_read)
