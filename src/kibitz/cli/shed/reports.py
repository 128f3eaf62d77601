"""Answers about a position, drawn for a person."""

from collections.abc import Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text

from kibitz.cli.output import console, show, table
from kibitz.cli.shed.cards import layout, ranking, verdict
from kibitz.shed import Advice, Analysis, Deck
from kibitz.shed.exact.analysis import Step

PAIRS_IN_A_ROW = 5
MOVES_SHOWN = 12  # of estimates, of which tarot has 78


def title(deck: Deck) -> Text:
    if deck.spec.removesuffix("/normal").isdigit():
        normal = ", under normal play" * deck.normal_play
        return Text.assemble(("Shed", "bold"), f" with one suit of {deck.size}{normal}")
    return Text.assemble(("Shed", "bold"), f" with {deck}")


def draw_analysis(analysis: Analysis) -> None:
    show(title(analysis.position.deck), "", layout(analysis.position), "", solution(analysis))


def solution(analysis: Analysis) -> Group:
    deck, value = analysis.position.deck, analysis.value
    if not analysis.moves:
        outcome = "won" if value.result == "win" else "lost"
        return Group(Text(f"The game is over: the player to move has {outcome}.", "bold"))
    headline = Text.assemble("For the player to move: ", verdict(value), style="bold")
    only = "the only move that wins" if value.result == "win" else "the only move that draws"
    note = only if analysis.unique and len(analysis.moves) > 1 else ""
    parts = Group(headline, "", ranking(deck, analysis.moves, note))
    if line := analysis.line:
        unique_moves = sum(step.unique and not step.forced for step in line)
        key = (
            f"  ! where any other move gives a worse result ({unique_moves} here)"
            if unique_moves
            else ""
        )
        is_best = value.result == "draw" or value.distance is not None
        heading = Text.assemble(
            ("Best line" if is_best else "A line that wins", "bold"), (key, "dim")
        )
        parts.renderables.extend(["", heading, _line(deck, line)])
        if value.result == "draw":
            parts.renderables.append(Text(_repetition(deck, line, analysis.cycle_start), "dim"))
    return parts


def draw_advice(advice: Advice) -> None:
    show(title(advice.position.deck), "", layout(advice.position), "", advice_table(advice))


def advice_table(advice: Advice, shown: int = MOVES_SHOWN) -> Group:
    if not advice.moves:
        return Group(Text("The game is over.", "bold"))
    if advice.exact:
        return Group(ranking(advice.position.deck, advice.moves, phase=advice.phase))
    more = f"\nThe best {shown} of {len(advice.moves)} moves:" if len(advice.moves) > shown else ""
    caveat = f"Too large to solve quickly: estimates, from -1 (lost) to +1 (won).{more}"
    return Group(
        Text(caveat, "dim"), ranking(advice.position.deck, advice.moves[:shown], phase=advice.phase)
    )


def _repetition(deck: Deck, line: Sequence[Step], start: int | None) -> str:
    if start is None:
        return "…and so on, for ever."
    swapped = ", with the roles swapped" * ((len(line) - start) % 2)
    card = f"the {deck.name(line[start].move)} of move {start // 2 + 1}"
    return f"…and round again from {card}{swapped}, for ever."


def _line(deck: Deck, line: Sequence[Step]) -> Table:
    """Numbered rows of pairs, which `--moves` can read back."""
    marks = ["!" if step.unique and not step.forced else "" for step in line]
    names = [deck.name(step.move) + mark for step, mark in zip(line, marks, strict=True)]
    width = max(map(len, names))
    plies = [Text(name.ljust(width), "bold green" if name[-1] == "!" else "") for name in names]
    pairs = [Text.styled(" - ", "dim").join(plies[at : at + 2]) for at in range(0, len(plies), 2)]
    across = max(1, min(PAIRS_IN_A_ROW, (console().width - 6) // (2 * width + 6)))
    grid = table("", "")
    grid.columns[0].justify = "right"
    for at in range(0, len(pairs), across):
        grid.add_row(Text(f"{at + 1}.", "dim"), Text("   ").join(pairs[at : at + across]))
    return grid
