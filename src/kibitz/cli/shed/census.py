"""`kibitz shed census`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.answer import answer
from kibitz.cli.output import show, table
from kibitz.cli.shed import decks

if TYPE_CHECKING:
    from rich.table import Table

    from kibitz.shed.research.censuses import Census, Deal, TopCards
    from kibitz.shed.research.cycles import Cycle, Group
    from kibitz.shed.rules.position import Position

app = options.group()

BAR = 40  # characters
MOST_LISTED = 10  # cycles, and groups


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
    cycles: Annotated[
        bool,
        typer.Option(
            "--cycles", help="Group the drawn deals by their cycles, however many they are."
        ),
    ] = False,
    as_json: options.Json = False,
    batch: options.Batch = None,
) -> None:
    """How every deal ends: the odds, the hardest and the drawn."""
    from kibitz.shed.questions import CensusQuestion

    given = {"deck": deck, "outcome_only": outcome_only, "examples": examples, "cycles": cycles}
    answer(CensusQuestion, given, _draw, as_json=as_json, batch=batch, prepare=decks.open_deck)


def _draw(census: "Census") -> None:
    from rich.text import Text

    from kibitz.cli.shed.cards import RESULT_STYLES
    from kibitz.cli.shed.reports import title

    if not census.deals:
        show(title(census.deck).append(": no deals, since each hand needs a card."))
        return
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
    if census.hardest:
        show("", Text("Hardest deals", "bold"), _deals(census.hardest))
    if census.cycles and census.groups:
        _draw_cycles(census.cycles, census.groups)
    elif census.drawn:
        hint = Text("--cycles groups them all by the cycles that they reach.", "dim")
        show("", Text("Drawn deals", "bold"), _deals(census.drawn), hint)


def _draw_cycles(cycles: "Sequence[Cycle]", groups: "Sequence[Group]") -> None:
    from rich.text import Text

    def show_rest(listed: Sequence[object]) -> None:
        if len(listed) > MOST_LISTED:
            show(Text(f"…and {len(listed) - MOST_LISTED:,} more; --json gives them all.", "dim"))

    rows = table(">deals", "reach the cycles", "such as", "against")
    for group in groups[:MOST_LISTED]:
        reached = " ".join(str(place + 1) for place in group.cycles[:MOST_LISTED])
        examples = [_hands(position) for position in group.examples]
        columns = ("\n".join(hands) for hands in zip(*examples, strict=True))
        rows.add_row(
            f"{group.deals:,}", reached + " …" * (len(group.cycles) > MOST_LISTED), *columns
        )
    heading = Text.assemble(("Drawn deals", "bold"))
    if len(cycles) > 1:
        closed = sum(cycle.closed for cycle in cycles)
        heading.append(f": {len(cycles):,} cycles, of which play can leave all but {closed:,}")
    show("", heading, rows)
    show_rest(groups)
    for number, cycle in enumerate(cycles[:MOST_LISTED], 1):
        leader, other = _hands(cycle.position)
        size = f"{cycle.size:,} deal{'s' * (cycle.size > 1)}"
        leaving = "leaving it loses" if cycle.closed else "can be left"
        way = f" passes through {size}, and {leaving}. From {leader} against {other}:"
        line = Text(_unbreakable(cycle.to_json()["line"]), "yellow")
        show("", Text.assemble((f"Cycle {number}", "bold"), way), line)
    show_rest(cycles)


def _hands(position: "Position", empty: str = "–") -> list[str]:
    return [" ".join(position.deck.named(h)) or empty for h in (position.hand, position.opponent)]


def _top_cards(top: "TopCards") -> str:
    if top.exception is None:
        return "The highest card wins every deal."
    leader, other = _hands(top.exception.position, "nothing")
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
        ending = verdict(deal.value)
        if deal.cycle:
            line = deal.to_json()
            approach = _unbreakable(line["approach"]) + "\n" if deal.approach else ""
            cycle = _unbreakable(line["cycle"])
            ending = Text.assemble(approach, ("repeat ", "dim"), (cycle, "yellow"))
        rows.add_row(*_hands(deal.position), ending)
    return rows
