"""`kibitz play ludo`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.ludo.arguments import Figures
from kibitz.cli.output import printable, show, table
from kibitz.core.errors import KibitzError, quote

app = options.group()


@app.command(
    "ludo",
    epilog=options.examples(
        "play ludo",
        "play ludo --rules madn,three_tries --players you,best",
        "play ludo --rules english,teams --players person:Ada,best,person:Bo,best",
        "play ludo --rules english --players person:Ada,person:Bo,simple --real-dice",
    ),
)
def play(
    rules: options.Rules = None,
    players: options.Players = None,
    real_dice: Annotated[
        bool, typer.Option("--real-dice", help="People throw their own dice, and type them in.")
    ] = False,
    figures: Figures = None,
    mover: Annotated[int, typer.Option(metavar="N", help="Who rolls first, from 0.")] = 0,
    seed: options.FreshSeed = None,
    tutor: options.Tutor = False,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Ludo, for 2 to 4 people or bots, or up to 6 under madn.

    The bots are random, simple, heuristic, best and perfect. Unless --rules names a preset, it
    first asks which rules you know.
    """
    from kibitz.cli.game_loop import GameLoop, open_match, resume_match
    from kibitz.cli.ludo.screen import LudoScreen
    from kibitz.cli.saving import autosave, refuse_with_resume
    from kibitz.core.seats import is_person, split_seats
    from kibitz.ludo import Ludo, Position, Rules, Setup

    file = autosave(save or resume, Ludo.name)
    if resume:
        placed = bool(figures or mover)
        refuse_with_resume(rules=rules, players=players, dice=real_dice, position=placed, seed=seed)
        match = resume_match(Ludo.name, resume)
    else:
        seats = split_seats(players) if players is not None else []
        spec = _with_preset(rules or "")
        chosen = Rules.read(spec, len(seats)) if seats else spec
        start = Position.start(chosen) if figures is None else Position(figures, chosen)
        seats = seats or ["you", *["best"] * (start.rules.players - 1)]
        throwers = tuple(n for n, seat in enumerate(seats) if real_dice and is_person(seat))
        if real_dice and not throwers:
            raise KibitzError("--real-dice needs a person in some seat; bots roll their own")
        match = open_match(Ludo(start.rules), seats, seed, str(Setup(start, mover, throwers)))
    screen = LudoScreen(match)
    loop = GameLoop(screen, file, tutor)
    show(screen.title())
    loop.run()


def _with_preset(spec: str) -> str:
    """The spec, after asking for a rule set if it names no preset."""
    from rich.text import Text

    from kibitz.cli.game_loop import ask
    from kibitz.core.options import split_spec
    from kibitz.ludo.rules.presets import FAMILIAR, Rules

    if split_spec(spec)[0]:
        return spec
    numbered, menu = {str(n): each for n, each in enumerate(FAMILIAR, 1)}, table("", "", "", "")
    for number, each in numbered.items():
        preset = Text(each.spec.partition(",")[0], "dim")
        menu.add_row(Text(number, "cyan"), Text(each.title, "bold"), each.blurb, preset)
    show("Which rules? Single options may follow, as in `2, teams`; `options` lists them.", menu)
    while (line := ask("Rules [1]> ")) is not None and line.lower() != "quit":
        if line.lower() in ("options", "help", "?"):
            _show_options()
            continue
        name, *settings = line.split(",")
        known = numbered.get(name.strip() or "1")
        chosen = known.spec.split(",") if known else [name]
        # What is typed replaces what the rule set has, so that a rule of its can be turned off.
        by_key = {each.partition("=")[0].strip().lower(): each for each in (*chosen, *settings)}
        try:
            if not known and name.strip().isdecimal():
                raise KibitzError(f"type a number from 1 to {len(numbered)}, not {quote(name)}")
            Rules.read(answer := ",".join(by_key.values()))
        except KibitzError as error:
            show(Text(printable(str(error)), "red"))
        else:
            return f"{answer},{spec}"
    raise typer.Exit


def _show_options() -> None:
    from rich.text import Text

    from kibitz.ludo.rules.presets import PRESETS, SCORING_WORDS, WORDING

    options = [("figures_each=2", "all", "Fewer figures, for a shorter game")]
    options += [(f"scoring={name}", "all", words) for name, words in SCORING_WORDS.items()]
    options.append(("teams", "all", WORDING["teams"]))
    for preset, rules in PRESETS.items():
        options += [(name, preset, WORDING[name]) for name in rules.house_rules]
    rows = table("option", "for", "")
    for name, preset, words in options:
        rows.add_row(Text(name, "cyan"), preset, words)
    show(rows, Text("To turn one off, add =false.", "dim"))
