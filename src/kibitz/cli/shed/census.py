"""`kibitz shed census`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.output import show, table
from kibitz.cli.shed import decks

if TYPE_CHECKING:
    from rich.table import Table

    from kibitz.shed.research.censuses import Census, Deal, TopCards

app = options.group()

BAR = 40  # characters


@app.command(
    epilog=options.examples(
        "shed census 10", "shed census 22 --outcome-only", "shed census 5-3-3 --json"
    )
)
def census(
    deck: decks.OptionalDeck = None,
    outcome_only: decks.OutcomeOnly = False,
    examples: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many hardest and drawn deals to give; 5 if not given."),
    ] = None,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """How every deal ends: the leader's odds, the hardest deals and the drawn ones."""
    from kibitz.shed.questions import CensusQuestion

    given = {"deck": deck, "outcome_only": outcome_only, "examples": examples}
    answer(CensusQuestion, given, _draw, as_json=as_json, batch=batch, prepare=decks.open_deck)


def _draw(census: "Census") -> None:
    from rich.text import Text

    from kibitz.cli.shed.cards import RESULT_STYLES
    from kibitz.cli.shed.reports import title

    odds = table("for the leader", ">deals", ">share", "")
    for result, style in RESULT_STYLES.items():
        deals = getattr(census, result)
        bar = Text("█" * round(BAR * deals / census.deals), style)
        odds.add_row(Text(result, style), f"{deals:,}", f"{deals / census.deals:.2%}", bar)
    show(title(census.deck).append(f": {census.deals:,} deals"), "", odds, "")
    show(f"The result depends on who leads in {census.close / census.deals:.1%} of deals.")
    if census.longest is not None:
        show(
            f"The longest win takes {census.longest} moves; the mean is {census.mean_distance:.1f}."
        )
    if census.top_cards:
        show(_top_cards(census.top_cards))
    for heading, examples in ("Hardest deals", census.hardest), ("Drawn deals", census.drawn):
        if examples:
            show("", Text(heading, "bold"), _deals(examples))


def _top_cards(top: "TopCards") -> str:
    if top.exception is None:
        return "The highest card wins every deal."
    position = top.exception.position
    leader, other = (
        " ".join(position.deck.named(cards)) or "nothing"
        for cards in (position.hand, position.opponent)
    )
    return (
        f"Whoever holds the top {top.enough} cards wins. "
        f"The top {top.enough - 1} fail in {top.exceptions:,} of the deals,\n"
        f"such as {leader} leading against {other}."
    )


def _unbreakable(moves: str) -> str:
    """Without spaces inside them, pairs are not parted at the end of a line."""
    return moves.replace(" - ", "-")


def _deals(deals: "tuple[Deal, ...]") -> "Table":
    from rich.text import Text

    from kibitz.cli.shed.cards import verdict

    rows = table("leader", "against", "a line that holds it" if deals[0].cycle else "")
    for deal in deals:
        deck, ending = deal.position.deck, verdict(deal.value)
        if deal.cycle:
            line = deal.to_json()
            approach = _unbreakable(line["approach"]) + "\n" if deal.approach else ""
            cycle = _unbreakable(line["cycle"])
            ending = Text.assemble(approach, ("repeat ", "dim"), (cycle, "yellow"))
        hands = (
            " ".join(deck.named(h)) or "–" for h in (deal.position.hand, deal.position.opponent)
        )
        rows.add_row(*hands, ending)
    return rows
