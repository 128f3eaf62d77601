"""`kibitz shed advise`."""

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.shed import decks

app = options.group()


@app.command(
    epilog=options.examples('shed advise tarot --moves "a1 - b3"', "shed advise 52 --effort 50")
)
def advise(
    deck: decks.OptionalDeck = None,
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
    effort: decks.Effort = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """Rank the moves in any deck, exactly or by estimate."""
    from kibitz.cli.shed.reports import draw_advice
    from kibitz.shed.questions import AdviseQuestion

    given = {"deck": deck, "hand": hand, "opponent": opponent, "pile": pile, "moves": moves}
    answer(
        AdviseQuestion,
        given | {"effort": effort},
        draw_advice,
        as_json=as_json,
        batch=batch,
        prepare=decks.open_deck,
    )
