"""Small saved games in which a person has gone wrong."""

from kibitz import Match, load_game

# Ada holds r6 r7, which go out on the table's r3-5.
RUMMIKUB_SETUP = "r6 r7 / k1 k2 k3; table=r3-5"


def shed_game(first="4", players=("person:Ada", "best")):
    """In a deck of four cards the lead wins with 2, and 4 throws that away."""
    match = Match(game := load_game("shed", "4"), 0, players)
    match.play(game.read_move(match.state, first))
    match.finish([game.bot("best")] * 2)
    return match


def ludo_game(seed=2):
    game = load_game("ludo", "madn", 2)
    match = Match(game, seed, ["person:Ada", "simple"])
    match.finish([game.bot("random"), game.bot("simple")])
    return match


def rummikub_game():
    game = load_game("rummikub", players=2)
    match = Match(game, 1, ["person:Ada", "casual"], RUMMIKUB_SETUP)
    for move in "draw", "r3-5, k1-3":
        match.play(game.read_move(match.state, move))
    return match


def saved(match, path):
    match.record().save(path)
    return path
