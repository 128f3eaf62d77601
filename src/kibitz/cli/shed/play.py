"""`kibitz play shed`."""

from typing import Annotated

import typer

from kibitz.cli import options
from kibitz.cli.output import show
from kibitz.cli.shed import decks
from kibitz.core.errors import KibitzError

app = options.group()


@app.command(
    "shed",
    epilog=options.examples(
        "play shed 7",
        "play shed 10 --deal --players you,medium",
        "play shed 9/normal --split",
        "play shed tarot --players best,you",
        "play shed 5-4 --players person:Ada,person:Bo",
    ),
)
def play(
    deck: decks.OptionalDeck = None,
    players: options.Players = None,
    deal: Annotated[bool, typer.Option("--deal", help="Start from a random deal.")] = False,
    split: Annotated[
        bool,
        typer.Option(
            "--split", help="The first player splits the deck; the second chooses a hand."
        ),
    ] = False,
    hand: decks.Hand = None,
    opponent: decks.Opponent = None,
    pile: decks.Pile = None,
    moves: decks.Moves = None,
    seed: options.FreshSeed = None,
    tutor: options.Tutor = False,
    resume: options.Resume = None,
    save: options.Save = None,
) -> None:
    """Shed, against a person or a bot. The bots are random, easy, medium, hard and best."""
    from rich.text import Text

    from kibitz.cli.game_loop import GameLoop, open_match, resume_match
    from kibitz.cli.saving import autosave, refuse_with_resume
    from kibitz.cli.shed.reports import title
    from kibitz.cli.shed.screen import ShedScreen
    from kibitz.core.seats import split_seats
    from kibitz.shed import Shed
    from kibitz.shed.exact.analysis import has_exact_moves
    from kibitz.shed.rules.setups import DEAL, SPLIT

    placed = any((hand, opponent, pile, moves))
    starts = {"--deal": deal, "--split": split, "a position": placed}
    if len(given := [name for name in starts if starts[name]]) > 1:
        raise KibitzError(f"give {given[0]} or {given[1]}, not both")
    file = autosave(save or resume, Shed.name)
    if resume:
        refuse_with_resume(
            deck=deck, players=players, deal=deal, split=split, position=placed, seed=seed
        )
        match = resume_match(Shed.name, resume)
    else:
        seats = split_seats(players or "you,best")
        game = Shed(None if deck is None else decks.read_deck(deck), len(seats))
        first = game.deck.position(hand or "", opponent or "", pile or "").after(moves or "")
        setup = DEAL if deal else SPLIT if split else str(first) if placed else ""
        match = open_match(game, seats, seed, setup)
    loop = GameLoop(ShedScreen(match), file, tutor)
    cards = match.state.position.deck
    goal = (
        "Shed your last card once the talon is empty."
        if cards.normal_play
        else "Whoever picks up the whole deck loses."
    )
    show(title(cards), Text(goal, "dim"))
    if not has_exact_moves(match.state):
        show(Text("Too large to solve quickly, so bots and hints go by estimates.", "dim"))
    loop.run()
