"""A player's progress, as `kibitz review FOLDER` and `kibitz progress` show it."""

import time

from rich.console import RenderableType
from rich.text import Text

from kibitz.catalog import GAMES
from kibitz.cli.output import complain, printable, show, table
from kibitz.coach.progress import DiceJson, GameProgressJson, LossJson, Progress

BAR_WIDTH = 30
KINDS_SHOWN = 5


def tell_skipped(progress: Progress) -> None:
    for path, problem in progress.skipped:
        complain(f"skipped {path}: {problem}")


def draw(progress: Progress) -> None:
    if progress.player is None:
        show("There is no game to sum up yet.")
        return
    name, *others = map(printable, dict.fromkeys([progress.player, *progress.players]))
    if others:
        show(Text(f"This is about {name}. --player picks another: {', '.join(others)}.", "dim"))
    for game in progress.to_json()["by_game"]:
        games = f"{game['games']} game{'s' * (game['games'] > 1)}"
        show("", Text(f"{GAMES[game['game']]}: {name}, {games}", "bold underline"))
        show(*_losses(game), *_mistakes(game), *_results(game), *_dice(game["dice"]))


def _losses(game: GameProgressJson) -> list[RenderableType]:
    if (overall := game["overall"]) is None:
        return ["No turn offered a choice."]
    periods = game["periods"] if len(game["periods"]) > 1 else []
    top = max(each["high"] for each in (overall, *periods)) or 1
    rows = table("Until", ">Games", ">Decisions", ">Points", "95% interval", "")

    def add(label: str, loss: LossJson) -> None:
        mean, low, high = (
            f"{100 * value:.2f}" for value in (loss["loss"], loss["low"], loss["high"])
        )
        counts = str(loss["games"]), f"{loss['decisions']:,}"
        rows.add_row(label, *counts, mean, f"{low} to {high}", _bar(loss, top))

    for period in periods:
        add(time.strftime("%Y-%m-%d", time.localtime(period["until"])), period)
    add("In all", overall)
    return ["", Text("Winning chance given away per decision", "bold"), rows, game["trend"]]


def _bar(loss: LossJson, top: float) -> Text:
    low, mean, high = (
        round(BAR_WIDTH * value / top) for value in (loss["low"], loss["loss"], loss["high"])
    )
    return Text(f"{' ' * low}{'–' * (mean - low)}◆{'–' * (high - mean)}", "cyan")


def _mistakes(game: GameProgressJson) -> list[RenderableType]:
    if not game["mistakes"]:
        return ["", "No move was a clear mistake."]
    rows = table("Kind", ">Times", ">In games", ">Points in all")
    for each in game["mistakes"][:KINDS_SHOWN]:
        figures = each["count"], each["games"], round(100 * each["loss"])
        rows.add_row(printable(each["kind"].capitalize()), *map(str, figures))
    return ["", Text("Mistakes, the costliest first", "bold"), rows]


def _results(game: GameProgressJson) -> list[RenderableType]:
    rows = table("Against", ">Games", ">Won", ">Rate", "95% interval", ">Fair share")
    for each in game["results"]:
        interval = f"{each['low']:.0%} to {each['high']:.0%}"
        won = f"{each['wins']:.4g}", f"{each['rate']:.0%}", interval, f"{each['fair']:.0%}"
        rows.add_row(printable(each["against"]), str(each["games"]), *won)
    return ["", Text("Results", "bold"), *[rows] * bool(game["results"]), game["next"]["text"]]


def _dice(dice: DiceJson | None) -> list[RenderableType]:
    if dice is None:
        return []
    rows = table("Face", *(f">{face}" for face in range(1, 7)))
    rows.add_row("Times", *(f"{count:,}" for count in dice["counts"]))
    return ["", Text("Dice", "bold"), rows, dice["text"]]
