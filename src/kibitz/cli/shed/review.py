"""A review of a game of Shed, drawn for a person."""

from functools import partial
from typing import cast

from rich.text import Text

from kibitz.cli.output import printable, show, table
from kibitz.cli.shed.cards import layout, move_face, verdict
from kibitz.cli.shed.reports import title
from kibitz.core.match import Match
from kibitz.core.seats import seat_names
from kibitz.shed import Estimate, Review, State, Value
from kibitz.shed.explain.review import Annotation, tally


def draw(match: Match[State, int, State]) -> None:
    review = cast(Review, match.review())
    names = [printable(name) for name in seat_names(match.players)]
    first = match.states[0].position
    rows = table(">move", "player", "played", "value", "", "better")
    for annotation in review.moves:
        state, better = annotation.state, Text()
        face = partial(move_face, first.deck, state.phase)
        if annotation.mark:
            better = Text(" ").join([face(annotation.best), verdict(annotation.best_value)])
        number = Text(state.phase or ("" if state.ply % 2 else f"{state.ply // 2 + 1}."), "dim")
        played = face(annotation.move), verdict(annotation.value)
        rows.add_row(number, names[state.seat], *played, _comment(annotation), better)

    estimated = any(isinstance(annotation.value, Estimate) for annotation in review.moves)
    columns = {"moves": "moves", "blunder": "changed the result", "wasted": "moves wasted"}
    columns |= {"doubtful": "doubtful (estimated)"} if estimated else {}
    totals = table("player", *(f">{heading}" for heading in columns.values()))
    for seat, name in enumerate(names):
        counts = dict(tally(review, seat))
        totals.add_row(name, *(str(counts[key]) for key in columns))
    show(title(first.deck), "", layout(first, names), "", rows, "", totals, "")
    show(Text(_ending(match.state, names), "bold"))


def _comment(annotation: Annotation) -> Text:
    moves = f"{annotation.wasted} move{'s' if annotation.wasted > 1 else ''}"
    match annotation.mark, annotation.best_value:
        case "blunder", Value(result):
            return Text(f"?? gives up the {result}", "bold red")
        case "slow", _:
            return Text(f"?  wastes {moves}", "yellow")
        case "hasty", _:
            return Text(f"   loses {moves} sooner", "dim")
        case "doubtful", _:
            return Text("?! looks worse", "yellow")
    return Text()


def _ending(state: State, names: list[str]) -> str:
    if state.draw:
        return f"A draw: {state.draw}."
    return (
        "The game is not finished." if state.winner is None else f"Winner: {names[state.winner]}."
    )
