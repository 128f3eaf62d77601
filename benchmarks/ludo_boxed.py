"""What the table of Mensch ärgere Dich nicht, for two with four figures each, has to tell.

    python -m benchmarks.ludo_boxed test-set    writes docs/data/ludo-madn-test-set.csv
    python -m benchmarks.ludo_boxed arguments   what players argue about, by that test set
    python -m benchmarks.ludo_boxed bots        the built-in bots on it, without the table
    python -m benchmarks.ludo_boxed rules       rules of thumb against perfect play
    python -m benchmarks.ludo_boxed transfer    the fitted weights among three and four players

`test-set` and `rules` need the table, and solve the game if it is not stored.
"""

import csv
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from kibitz import ludo
from kibitz.core.chance import Rng, derive
from kibitz.core.stats import proportion
from kibitz.ludo.bots.players import Best, play_games, read_bot
from kibitz.ludo.learned.weights import STORE, load_weights, trained_path
from kibitz.ludo.research.lockstep import FIRST, MOVE, MOVER, NO_OPTION, ROLLER, Lockstep
from kibitz.ludo.research.simulation import challenge
from kibitz.ludo.rules.board import ROW, YARD
from kibitz.ludo.rules.engine import origin_of, target_of
from kibitz.ludo.rules.state import View

RULES = ludo.Rules.read("madn,players=2")
TEST_SET = Path(__file__).parent.parent / "docs" / "data" / "ludo-madn-test-set.csv"
POSITIONS, TEST_SEED, TEST_GAMES = 20_000, 2026, 2000
TRACK, THEIR_START, FAR = RULES.track, RULES.track // 2, 99


@dataclass(frozen=True)
class Moves:
    """What a person sees in the moves of many decisions. Each side counts from its own start."""

    exists: np.ndarray  # by decision and move, as are the next two
    origin: np.ndarray
    target: np.ndarray
    ours: np.ndarray  # by decision and figure
    theirs: np.ndarray

    @staticmethod
    def of(decisions):
        moves, each = decisions.options[..., MOVE], range(len(decisions.games))
        mover, boards = decisions.turns[:, MOVER], decisions.boards.astype(np.int64)
        exists = decisions.options[..., ROLLER] != NO_OPTION
        rows = boards[each, mover], boards[each, 1 - mover]
        return Moves(exists, origin_of(moves), target_of(moves), *rows)

    def leads(self, places):
        """How far each place is ahead of each opposing figure that has yet to come by."""
        theirs = self.theirs[:, None, :]
        lead = (places[..., None] + THEIR_START) % TRACK - theirs
        on_track = (theirs != YARD) & ((places != YARD) & (places < TRACK))[..., None]
        return np.where(on_track & (lead >= 0), lead, FAR)

    def in_danger(self, places):
        """Up to six ahead of an opposing figure, or on their start square while one waits."""
        leads, waits = self.leads(places), self.theirs[:, :1] == YARD
        return ((leads > 0) & (leads <= 6)).any(axis=2) | waits & (places == THEIR_START)

    @property
    def captures(self):
        return (self.leads(self.target) == 0).any(axis=2)

    @property
    def gets_home(self):
        return (self.origin < TRACK) & (self.target >= TRACK)

    @property
    def overtakes(self):
        passed = self.leads(self.target) < (self.target - self.origin)[..., None]
        return passed.any(axis=2) & ~self.captures

    @property
    def progress(self):
        return np.where(self.origin < TRACK, self.origin, -FAR)

    def best_by(self, *ratings):
        """The moves that the first rating likes best. Each later one decides among those left."""
        left = self.exists
        for rating in ratings:
            rating = np.where(left, rating, -np.inf)
            left = rating == rating.max(axis=1, keepdims=True)
        return left


def write_test_set():
    """In half of the games both play perfectly, and in the rest one is `heuristic`."""
    table, rows = ludo.solve(RULES), []
    seeds = np.array([derive(TEST_SEED, game) for game in range(TEST_GAMES)])
    playing = Lockstep(RULES, seeds)
    heuristic = playing.bot(read_bot("heuristic", RULES), np.arange(TEST_GAMES) % 2)
    while decisions := playing.decisions():
        chances, moves = decisions.chances(table), Moves.of(decisions)
        best = chances.argmax(axis=1)
        playing.play(decisions, np.where(decisions.games % 4 < 2, best, heuristic(decisions, best)))
        rows += zip(
            moves.ours, moves.theirs, decisions.turns[:, FIRST], moves.origin, chances, strict=True
        )
    with TEST_SET.open("w", newline="") as file:
        out = csv.writer(file, lineterminator="\n")
        out.writerow(
            ["figures", "roll", *(f"{of}_{n + 1}" for n in range(ROW) for of in ("from", "chance"))]
        )
        for at in np.random.default_rng(TEST_SEED).choice(len(rows), POSITIONS, replace=False):
            ours, theirs, roll, origins, chances = rows[at]
            cells = [
                cell
                for origin, chance in zip(origins, chances, strict=True)
                for cell in ((origin, f"{chance:.5f}") if chance >= 0 else ("", ""))
            ]
            out.writerow(
                [f"{' '.join(map(str, ours))} / {' '.join(map(str, theirs))}", roll, *cells]
            )
    print(f"{POSITIONS:,} of {len(rows):,} decisions")


def read_test_set():
    """Its moves, their chances, and the rolls."""
    with TEST_SET.open() as file:
        rows = list(csv.reader(file))[1:]
    figures = np.array([row[0].replace("/", "").split() for row in rows], int)
    cells = np.array([[cell or "-inf" for cell in row[1:]] for row in rows], float)
    rolls, chances = cells[:, :1].astype(int), cells[:, 2::2]
    origins = np.maximum(cells[:, 1::2], YARD).astype(int)
    moves = Moves(chances >= 0, origins, origins + rolls, figures[:, :ROW], figures[:, ROW:])
    return moves, chances, rolls[:, 0]


def arguments():
    moves, chances, _ = read_test_set()
    on_track, waits = moves.origin < TRACK, moves.theirs[:, :1] == YARD
    front, rear = moves.best_by(moves.progress), moves.best_by(on_track, -moves.origin)
    eventful = moves.captures | moves.gets_home
    calm = ~(eventful & moves.exists).any(axis=1, keepdims=True)
    tense = moves.in_danger(moves.origin) | moves.in_danger(moves.target) | moves.overtakes
    quiet = calm & ~(tense & moves.exists).any(axis=1, keepdims=True)
    can_get_home = (moves.gets_home & moves.exists).any(axis=1, keepdims=True)
    leaves_start, guards = moves.origin == 0, (moves.theirs < THEIR_START + 1) & (moves.theirs >= 0)
    comes_by = guards.any(axis=1, keepdims=True)
    questions = [
        ("Capture", moves.captures, True),
        (
            "Capture, though it lands in danger",
            moves.captures,
            (moves.captures & moves.exists & moves.in_danger(moves.target)).any(
                axis=1, keepdims=True
            ),
        ),
        ("Capture, rather than bring a figure home", moves.captures, can_get_home),
        (
            "Bring a figure home",
            moves.gets_home,
            ~(moves.captures & moves.exists).any(axis=1, keepdims=True),
        ),
        ("Leave your start, with an opposing figure yet to pass it", leaves_start, calm & comes_by),
        ("Leave your start, with none", leaves_start, calm & ~comes_by),
        ("Leave their start, while one of theirs waits", moves.origin == THEIR_START, calm & waits),
        (
            "Land on their start, while one of theirs waits",
            moves.target == THEIR_START,
            calm & waits,
        ),
        ("Run out of danger", moves.in_danger(moves.origin) & ~moves.in_danger(moves.target), calm),
        ("Overtake an opposing figure", moves.overtakes, calm),
        (
            "Overtake one with a figure that is in danger already",
            moves.overtakes & moves.in_danger(moves.origin),
            calm,
        ),
        ("Run the front figure, when nothing is in reach", front, quiet),
        ("Bring up the rear figure, when nothing is in reach", rear, quiet),
    ]
    print("| Should you | Decisions | It is best in | Always doing so costs | Never costs |")
    print("|---|--:|--:|--:|--:|")
    for question, does, arises in questions:
        yes, no = (np.where(arises & kind, chances, -np.inf).max(axis=1) for kind in (does, ~does))
        gains = 100 * (yes[open_ := (yes >= 0) & (no >= 0)] - no[open_])
        costs = f"{np.maximum(-gains, 0).mean():.2f} | {np.maximum(gains, 0).mean():.2f}"
        share = (gains > 0).sum() / (gains != 0).sum()
        print(f"| {question} | {len(gains):,} | {share:.0%} | {costs} |")


def bots():
    moves, chances, rolls = read_test_set()
    views = [
        View(ludo.Position([ours, theirs], RULES), 0, (roll,), 0)
        for ours, theirs, roll in zip(
            moves.ours.tolist(), moves.theirs.tolist(), rolls.tolist(), strict=True
        )
    ]
    print("| Bot | Finds a best move in | Gives away a decision | Its chances are out by |")
    print("|---|--:|--:|--:|")
    for name in "best", "best:effort=0", "heuristic", "simple", "random":
        bot, rng, losses, errors = read_bot(name, RULES), Rng(TEST_SEED), [], []
        for view, exact in zip(views, chances, strict=True):
            ratings = bot.ratings(view, rng)
            losses.append(exact.max() - exact[view.moves().index(bot.choose(view, rng))])
            errors += list(abs(exact[: len(ratings)] - ratings))
        error = f"{100 * np.mean(errors):.2f}" if isinstance(bot, Best) else ""
        found = np.mean(np.array(losses) == 0)
        print(f"| `{name}` | {found:.1%} | {100 * np.mean(losses):.4f} | {error} |")


# Each rule of thumb, added to the earlier ones. They were chosen on the test set.
THUMBS = {
    "Move the front figure": lambda m: [m.progress],
    "But capture if you can": lambda m: [m.captures, m.progress],
    "And do not land in danger": lambda m: [m.captures, ~m.in_danger(m.target), m.progress],
    "And do not overtake": lambda m: [m.captures, ~m.overtakes, ~m.in_danger(m.target), m.progress],
}


def rules(games=800):
    table = ludo.solve(RULES)
    print("| Rule | Gives away a game |\n|---|--:|")
    for name, ratings in THUMBS.items():

        def seated(_, taken, ratings=ratings):
            def player(decisions, perfect):
                moves = Moves.of(decisions)
                is_own = decisions.turns[:, MOVER] == taken[decisions.games]
                return np.where(is_own, moves.best_by(*ratings(moves)).argmax(axis=1), perfect)

            return player

        loss = challenge(table, name, seated, games, seed=3).loss
        print(
            f"| {name} | {100 * loss.value:.1f} ± {100 * (loss.high - loss.value):.1f} |",
            flush=True,
        )


def transfer(training=4000, games=6000):
    """One `best` starts from the fitted set and learns by self-play; the others are as shipped."""
    fitted = {"weights": load_weights(RULES)}
    with TemporaryDirectory() as home:
        os.environ["KIBITZ_HOME"] = home
        for players in 3, 4:
            rules, wins = ludo.Rules.read("madn", players), 0
            STORE.write(trained_path(rules), fitted)
            ludo.train(rules, training, start="trained")
            for seat in range(players):
                bots = [
                    Best(weights="trained" if at == seat else "shipped") for at in range(players)
                ]
                seeds = [derive(TEST_SEED, game) for game in range(seat, games, players)]
                wins += play_games(rules, bots, seeds)[:, seat].sum()
            rate, low, high = proportion(wins, games)
            print(f"{players} players: {rate:.1%} ({low:.1%} to {high:.1%}) of {games:,} games")


if __name__ == "__main__":
    commands = {"test-set": write_test_set, "arguments": arguments, "bots": bots, "rules": rules}
    commands["transfer"] = transfer
    commands[sys.argv[1]]() if sys.argv[1:] and sys.argv[1] in commands else sys.exit(__doc__)
