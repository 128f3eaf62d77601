"""A review of a game of Ludo, drawn for a person."""

from typing import cast

from rich.console import RenderableType
from rich.text import Text

from kibitz.cli.ludo.board import colour_name
from kibitz.cli.output import printable, show, table
from kibitz.core.match import Match
from kibitz.core.seats import seat_names
from kibitz.ludo import Move, Review, State, View
from kibitz.ludo.explain.evaluator import SOURCE_WORDS
from kibitz.ludo.explain.review import ReviewedRoll
from kibitz.ludo.explain.units import amount, equity, units
from kibitz.ludo.rules.notation import write_roll
from kibitz.ludo.rules.presets import Rules

LudoMatch = Match[State, Move, View]

BARS = "▁▂▃▄▅▆▇█"
GRAPH_WIDTH = 60


def draw(match: LudoMatch) -> None:
    review = cast(Review, match.review())
    labels, rules = seat_labels(match), match.state.rules
    sides = [
        Text(" + ").join(labels[player] for player in side) for side in review.winning_together
    ]
    what, source = units(rules), SOURCE_WORDS["table" if review.exact else "search"]
    state = "" if review.finished else ", not finished"
    show(
        Text(f"Ludo: {match.game.spec}, {len(review.moves):,} rolls{state}", "bold"),
        Text(f"{what}, {source}", "dim"),
        "",
        _graph(match, review, sides),
        "",
        _accounts(review, rules, sides),
        "",
        _costliest(match, review, labels),
        *_swings(review, rules, labels),
    )


def seat_labels(match: LudoMatch) -> list[Text]:
    """Each seat's name and colour."""
    return [
        colour_name(match.state.position, seat).append(f" ({printable(name)})", "not bold")
        for seat, name in enumerate(seat_names(match.players))
    ]


def _graph(match: LudoMatch, review: Review, labels: list[Text]) -> RenderableType:
    history = [review.start, *(roll.after_move for roll in review.moves)]
    width = min(GRAPH_WIDTH, len(history))
    shown = [history[column * (len(history) - 1) // max(width - 1, 1)] for column in range(width)]
    top = match.state.rules.figures_each if review.scoring == "figures" else 1
    rows = table("", "")
    for (player, *_), label in zip(review.winning_together, labels, strict=True):
        heights = (round(equities[player] / top * (len(BARS) - 1)) for equities in shown)
        ink = colour_name(match.state.position, player).style
        rows.add_row(label, Text("".join(BARS[height] for height in heights), ink))
    return rows


def _accounts(review: Review, rules: Rules, labels: list[Text]) -> RenderableType:
    ending = ">result" if review.finished else ">now"
    who = "team" if rules.teams else "player"
    rows = table(who, ">start", ">luck", ">mistakes", ">others' mistakes", ending, ">choices")
    for label, account in zip(labels, review.sides, strict=True):
        changes = account.luck, -account.mistakes, account.gifts
        rows.add_row(
            label,
            equity(account.start, rules),
            *(amount(change, rules, "+") for change in changes),
            Text(equity(account.result, rules), "bold"),
            str(account.choices),
        )
    return rows


def _costliest(match: LudoMatch, review: Review, labels: list[Text]) -> RenderableType:
    if not (faults := review.costliest()):
        return "No move gave anything away."
    rows = table(">roll", "costliest moves", "dice", "played", "better", ">cost", "figures")
    for fault in faults:
        rows.add_row(
            *_turn(fault, labels),
            Text(fault.best.action, "green"),
            amount(fault.loss, match.state.rules),
            Text(str(match.states[fault.number - 1].position), "dim"),
        )
    return rows


def _swings(review: Review, rules: Rules, labels: list[Text]) -> list[RenderableType]:
    rows = table(">roll", "weightiest rolls", "dice", "played", ">luck")
    for swing in review.weightiest():
        rows.add_row(*_turn(swing, labels), amount(swing.luck, rules, "+"))
    return ["", rows] if review.moves else []


def _turn(roll: ReviewedRoll, labels: list[Text]) -> list[RenderableType]:
    move = roll.move
    return [str(roll.number), labels[roll.player], write_roll(move.roll), move.action]
