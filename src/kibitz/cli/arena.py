"""`kibitz arena`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_csv, print_json, printable, show, table
from kibitz.cli.shed.decks import read_deck
from kibitz.core.errors import KibitzError, quote

if TYPE_CHECKING:
    from kibitz.arena import Report, Sprt, Standing

FORFEITS_SHOWN = 5

app = options.group()


@app.command(
    epilog=options.examples(
        "arena ludo --rules madn --bots best,random,random,random --games 1000",
        "arena shed --rules 9 --bots best,my_bot.py:MyBot --results run.jsonl",
        "arena rummikub --bots heuristic,greedy,random --round-robin --plot elo.png",
        "arena ludo --bots best,heuristic --sprt 0,10 --games 1000000",
    )
)
def arena(
    game: Annotated[str, typer.Argument(metavar="GAME", help="shed, rummikub or ludo.")],
    rules: options.Rules = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="BOTS", help="Built-in bots, FILE.py:Class or MODULE:Class, parted by commas."
        ),
    ] = "best,random",
    games: Annotated[int, typer.Option(metavar="N", help="How many games in all.")] = 1000,
    seed: options.Seed = 0,
    round_robin: Annotated[
        bool,
        typer.Option(
            "--round-robin", help="Every pair of the bots meets; more if the rules say players=N."
        ),
    ] = False,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="ELO0,ELO1",
            help="Stop once the first bot is shown to be ELO1 stronger, or only ELO0.",
        ),
    ] = None,
    error_rate: Annotated[
        float, typer.Option(metavar="P", help="The chance of each wrong verdict of --sprt.")
    ] = 0.05,
    results: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write each game here; a second run goes on from it."),
    ] = None,
    move_time: Annotated[
        float, typer.Option(metavar="SECONDS", help="Your own bot forfeits if a move takes longer.")
    ] = 10.0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    plot: options.Plot = None,
) -> None:
    """Play bots against each other, on the same deals from every seat."""
    from kibitz.arena import run
    from kibitz.catalog import load_game
    from kibitz.cli.saving import check_outputs
    from kibitz.core.seats import split_seats

    check_outputs(as_json, as_csv, plot)
    names = split_seats(bots)
    says_players = "players" in (rules or "").lower()
    players = (None if says_players else 2) if round_robin else len(names)
    report = run(
        load_game(game, _rules_text(game, rules), players),
        names,
        games,
        seed,
        sprt=_read_sprt(sprt, error_rate) if sprt else None,
        results=results,
        move_time=move_time,
        workers=workers,
        scheduler=scheduler,
    )
    if as_json:
        print_json(report.to_json())
    elif as_csv:
        print_csv([standing.to_json() for standing in report.bots])
    else:
        _draw(report)
    if plot:
        report.plot(plot)


def _rules_text(game: str, rules: str | None) -> str | None:
    """Shed's rules may be a deck file, which a game takes as text."""
    from kibitz.catalog import game_type

    return read_deck(rules).spec if rules and game_type(game).name == "shed" else rules


def _read_sprt(text: str, error_rate: float) -> "Sprt":
    from kibitz.arena import Sprt

    try:
        elo0, elo1 = map(float, text.replace(",", " ").split())
    except ValueError:
        raise KibitzError(f"--sprt takes two Elo numbers, as in 0,10, not {quote(text)}") from None
    return Sprt(elo0, elo1, error_rate)


def _draw(report: "Report") -> None:
    from rich.text import Text

    rows = table("Bot", ">Games", ">Wins", ">Draws", ">Rate", ">95% interval", ">Score", ">Elo")
    for standing in report.bots:
        rows.add_row(
            Text(printable(standing.bot), "cyan"),
            *(f"{count:,}" for count in (standing.games, standing.wins, standing.draws)),
            Text(f"{standing.rate:.1%}", "bold"),
            f"{standing.low:.1%} – {standing.high:.1%}",
            _score(standing),
            f"{standing.elo:+z.0f} ± {standing.elo_high - standing.elo:.0f}",
        )
    facts = f"  {printable(report.rules)} · {report.games:,} games · seed {report.seed}"
    show(Text.assemble((report.game.title(), "bold"), facts), "", rows)
    if verdict := report.sprt:
        test, bot = verdict.test, printable(report.bots[0].bot)
        show(
            "",
            Text.assemble(f"Sequential test: {bot} is ", (verdict.result, "bold"), "."),
            f"{test.elo0:g} against {test.elo1:g} Elo; log-likelihood ratio "
            f"{verdict.log_ratio:+.2f}, deciding at ±{test.bound:.2f}.",
        )
    if report.forfeits:
        _draw_forfeits(report)


def _score(standing: "Standing") -> str:
    if standing.score is None or standing.score_high is None:
        return "–"
    return f"{standing.score:+z.2f} ± {standing.score_high - standing.score:.2f}"


def _draw_forfeits(report: "Report") -> None:
    from rich.text import Text

    from kibitz.core.files.storage import home

    show("", Text(f"Forfeits: {sum(bot.forfeits for bot in report.bots):,}", "bold red"))
    for forfeit in report.forfeits[:FORFEITS_SHOWN]:
        path = home() / "forfeits" / f"{report.game}-seed{report.seed}-game{forfeit.game}.json"
        show(printable(f"Game {forfeit.game}, {forfeit.bot}: {forfeit.reason}"))
        forfeit.record.save(path)
        show(Text(f"  saved as {path}", "dim"))
