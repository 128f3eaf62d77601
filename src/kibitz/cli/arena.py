"""`kibitz arena` and `kibitz rate`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import print_csv, print_json, printable, show, table
from kibitz.core.errors import KibitzError, quote

if TYPE_CHECKING:
    from rich.table import Table

    from kibitz.arena import Rating, Report, Sprt, Standing
    from kibitz.core.game import AnyGame

FORFEITS_SHOWN = 5
_COMMAND = re.compile(r"""(?:^|,)\s*(exec:(?:'[^']*'|"[^"]*"|[^,])*)""", re.IGNORECASE)

Game = Annotated[str, typer.Argument(metavar="GAME", help="One of `kibitz games`.")]
MoveTime = Annotated[
    float, typer.Option(metavar="SECONDS", help="Your own bot forfeits if a move takes longer.")
]

app = options.group()


@app.command(
    epilog=options.examples(
        "arena ludo --rules madn --bots best,random,random,random --games 1000",
        "arena shed --rules 9 --bots best,my_bot.py:MyBot --results run.jsonl",
        "arena rummikub --bots heuristic,greedy,random --round-robin --plot elo.png",
        "arena rummikub --bots my_bot.py:MyBot,casual,club,best --gauntlet",
        'arena ludo --bots "exec:node engine.mjs,best" --save-games games',
        "arena ludo --bots best,heuristic --sprt 0,10 --games 1000000",
    )
)
def arena(
    game: Game,
    rules: options.Rules = None,
    bots: Annotated[
        str,
        typer.Option(
            metavar="BOTS",
            help="Built-in bots, FILE.py:Name, MODULE:Name or exec:COMMAND, parted by commas. "
            "One for each seat, or for each team.",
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
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="The first bot meets each of the others.")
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
    save_games: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep each game here, as a saved game.")
    ] = None,
    losses_of: Annotated[
        str | None, typer.Option(metavar="BOT", help="Save only the games that this bot lost.")
    ] = None,
    move_time: MoveTime = 10.0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    plot: options.Plot = None,
) -> None:
    """Play bots against each other, on the same deals from every seat."""
    from kibitz.arena import run
    from kibitz.cli.saving import check_outputs

    check_outputs(as_json, as_csv, plot)
    names = _split_bots(bots)
    says_players = "players" in (rules or "").lower()
    players = (None if says_players else 2) if round_robin or gauntlet else len(names)
    loaded = _load(game, rules, players)
    report = run(
        loaded,
        names,
        games,
        seed,
        sprt=_read_sprt(sprt, error_rate) if sprt else None,
        results=results,
        move_time=move_time,
        workers=workers,
        scheduler=scheduler,
        round_robin=round_robin,
        gauntlet=gauntlet,
        save_games=save_games,
        losses_of=_split_bots(losses_of)[0] if losses_of else None,
    )
    if as_json:
        print_json(report.to_json())
    elif as_csv:
        print_csv([standing.to_json() for standing in report.bots])
    else:
        _draw(report, _how_rated(loaded, names, round_robin or gauntlet))
    if plot:
        report.plot(plot)


@app.command(
    epilog=options.examples(
        "rate ludo heuristic", "rate rummikub my_bot.py:MyBot", 'rate shed "exec:node engine.mjs"'
    )
)
def rate(
    game: Game,
    bot: Annotated[
        str,
        typer.Argument(
            metavar="BOT", help="A built-in bot, FILE.py:Name, MODULE:Name or exec:COMMAND."
        ),
    ],
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="Against each opponent. More narrow the interval."),
    ] = None,
    move_time: MoveTime = 10.0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Rate a bot against a fixed suite, with random at 0."""
    from kibitz.arena import rate

    rating = rate(game, bot, games, move_time=move_time, workers=workers, scheduler=scheduler)
    if as_json:
        print_json(rating.to_json())
    else:
        _draw_rating(rating)


def _draw_rating(rating: "Rating") -> None:
    from rich.text import Text

    report, (elo, low, high) = rating.report, rating.elo
    setting = f"  suite {rating.suite} · {report.rules} · {report.games:,} games"
    show(Text.assemble((printable(report.bots[0].bot), "bold"), setting), "")
    interval = f"  ({low:z.0f} to {high:z.0f}), where random is 0"
    show(Text.assemble("Rating      ", (f"{elo:z.0f}", "bold"), interval))
    if loss := rating.loss:
        points, least, most = (f"{100 * each:.2f}" for each in loss.mean)
        unit = f"  ({least} to {most}) points of winning chance a move"
        show(Text.assemble("Exact loss  ", (points, "bold"), unit))
        show(Text(f"{'':12}over {loss.positions:,} positions of {loss.rules}", "dim"))
    show("", _duels(report, "Against"))
    if report.forfeits:
        _draw_forfeits(report)


def _split_bots(text: str) -> list[str]:
    """As any list of seats, but a comma in quotes belongs to its command."""
    from kibitz.core.seats import split_seats

    names: list[str] = []
    for place, part in enumerate(_COMMAND.split(text)):
        names += [part.strip()] if place % 2 else split_seats(part) if part.strip(", ") else []
    return names or split_seats(text)


def _load(name: str, rules: str | None, players: int | None) -> "AnyGame":
    """The game for so many bots. Rules with partners say for themselves how many play."""
    from kibitz.catalog import adapter, adapters, game_type, load_game

    if rules and game_type(name).name in adapters("kibitz.cli"):  # they may name a file
        rules = getattr(adapter("kibitz.cli", name, "here"), "read_rules", str)(rules)
    with suppress(KibitzError):
        if len((game := load_game(name, rules)).teams) < game.players:
            return game
    return load_game(name, rules, players)


def _how_rated(game: "AnyGame", names: list[str], whole_teams: bool) -> str:
    if game.ranked:
        return "A win is a first place. Score and Elo count every place."
    if len(game.teams) == game.players:
        return ""
    if whole_teams or len(names) != game.players:
        return "Each bot plays for a whole team."
    teams = (" and ".join(names[seat] for seat in team) for team in game.teams)
    return f"Partners win and are rated together: {' against '.join(teams)}."


def _read_sprt(text: str, error_rate: float) -> "Sprt":
    from kibitz.arena import Sprt

    try:
        elo0, elo1 = map(float, text.replace(",", " ").split())
    except ValueError:
        raise KibitzError(f"--sprt takes two Elo numbers, as in 0,10, not {quote(text)}") from None
    return Sprt(elo0, elo1, error_rate)


def _draw(report: "Report", note: str) -> None:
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
    setting = f"  {printable(report.rules)} · {report.games:,} games · seed {report.seed}"
    show(Text.assemble((report.game.title(), "bold"), setting), "", rows)
    if report.gauntlet:
        show("", _duels(report, "The first bot against"))
    if note:
        show("", Text(printable(note), "dim"))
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


def _duels(report: "Report", heading: str) -> "Table":
    from rich.text import Text

    rows = table(heading, ">Games", ">Rate", ">95% interval")
    for duel in report.gauntlet:
        name, rate = Text(printable(duel.against), "cyan"), Text(f"{duel.rate:.1%}", "bold")
        rows.add_row(name, f"{duel.games:,}", rate, f"{duel.low:.1%} – {duel.high:.1%}")
    return rows


def _score(standing: "Standing") -> str:
    if standing.score is None or standing.score_high is None:
        return "–"
    return f"{standing.score:+z.2f} ± {standing.score_high - standing.score:.2f}"


def _draw_forfeits(report: "Report") -> None:
    from rich.text import Text

    from kibitz.arena.results import save_game
    from kibitz.core.files.storage import private_folder

    show("", Text(f"Forfeits: {sum(bot.forfeits for bot in report.bots):,}", "bold red"))
    for forfeit in report.forfeits[:FORFEITS_SHOWN]:
        show(printable(f"Game {forfeit.game}, {forfeit.bot}: {forfeit.reason}"))
        path = save_game(private_folder("forfeits"), report.seed, forfeit.game, forfeit.record)
        show(Text(f"  saved as {path}", "dim"))
