"""The advice: how quick it is, whether its chances come true, and how following it fares.

    python benchmarks/rummikub_advice.py [PART ...] [--size N] [--tables NAMES]

`calibration` updates its tables' rows in docs/data/rummikub-calibration.csv, and draws
docs/img/rummikub-calibration.png from that file. Times are processor times, on one thread.
"""

import argparse
import csv
import time
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from kibitz import Match, arena
from kibitz.core import plots, stats
from kibitz.core.chance import Rng, derive
from kibitz.core.game import winners
from kibitz.core.native.jit import bulk_work
from kibitz.rummikub import DRAW, JOKER, Move, Rummikub, advise
from kibitz.rummikub.bots.heuristic import are_close
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.kinds import KINDS, Strategy
from kibitz.rummikub.bots.reach import usual_play
from kibitz.rummikub.bots.seating import MES, Plan
from kibitz.rummikub.bots.simple import move_of
from kibitz.rummikub.bots.simulation import Simulator
from kibitz.rummikub.explain.analysis import MoveAnalysis

DOCS = Path(__file__).parents[1] / "docs"
BANDS_FILE = DOCS / "data" / "rummikub-calibration.csv"
SEED = 2626  # used for no tuning
BANDS = [0.2, 0.4, 0.6, 0.8]
FEWEST_DRAWN = 20  # positions in a band of the plot
FROM_TURN, PER_GAME, ENDINGS = 10, 5, 8


@dataclass(frozen=True)
class Playing:
    """Plays by a strategy of the one policy."""

    strategy: Strategy

    def choose(self, view, rng):
        position = view.position
        return move_of(position, usual_play(Simulator(view), self.strategy, position.rack))


class Moody:
    """A rival outside the model: its sight varies from turn to turn, and it often does not look."""

    def choose(self, view, rng):
        return DRAW if rng.below(5) == 0 else Playing(Strategy(rng.below(5), 6)).choose(view, rng)


class Thrifty:
    """A rival outside the model: it keeps its jokers and pairs until someone is nearly out."""

    def choose(self, view, rng):
        position, simulator, reach = view.position, Simulator(view), Strategy(3, 8)
        offer = rack = position.rack
        play = usual_play(simulator, reach, rack)
        if play.rack and position.opened and view.pool_size and min(view.rack_sizes) > 3:
            paired = {t for t in rack for stuck in play.rack if are_close(t, stuck, False)}
            offer = tuple(tile for tile in rack if tile != JOKER and tile not in paired)
        return move_of(position, play if offer == rack else usual_play(simulator, reach, offer))


RIVALS = {"moody": Moody(), "thrifty": Thrifty()}
MIXED = [kind for kind in KINDS if kind != "hoarder"]
TABLES = [*MIXED, "mixed", *RIVALS]


@dataclass(frozen=True)
class Follower:
    """Makes the first move of the advice, at its quickest."""

    me: str
    against: str = "unknown"
    aim: str = "win"
    max_steps: int | None = None

    def choose(self, view, rng):
        plan, kinds = Plan(self.me, max_steps=self.max_steps), [self.against] * len(view.others)
        analysis = MoveAnalysis(view, Beliefs(view, kinds), plan, effort=1, seed=rng.bits())
        first = analysis.rate(self.aim, 1)[0].move if len(analysis.moves) > 1 else 0
        move = analysis.moves[first]
        return DRAW if move.rack == view.position.rack else Move(move.table)


def positions(table, me, seed):
    """Seat 0's turns from its tenth on, in games of 2 to 4: the state, the bots and their kinds."""
    for number in count():
        rng, game = Rng(derive(seed, number)), Rummikub(players=2 + number % 3)
        kinds = [rng.choice(MIXED) if table == "mixed" else table for _ in range(game.players - 1)]
        others = [RIVALS.get(kind) or game.bot(kind) for kind in kinds]
        is_rival = table in RIVALS and me == "person"
        own = RIVALS[table] if is_rival else Playing(Plan(me).later(rng.choice(kinds)))
        match = Match(game, rng.bits())
        match.finish([own, *others])
        states = match.states[(FROM_TURN - 1) * game.players : -1 : game.players]
        for state in rng.shuffled(states)[:PER_GAME]:
            yield game, state, [own, *others], kinds


def share_won(game, state, table, bots, kinds, rng):
    """Seat 0's share of the wins after a move, with the true racks and players.

    The kinds' bots are the compiled policy, so their games are played out several times in it. A
    rival's game is played out once, by the bots themselves.
    """
    view = game.view(state, 0)
    if kinds[0] in KINDS:
        seats = [bots[0].strategy, *(KINDS[kind].strategy for kind in kinds)]
        simulator = Simulator(view, state.racks)
        return (
            simulator.play_out([table], lambda _: seats, rng.bits(), range(ENDINGS))
            .wins[0, :, 0]
            .mean()
        )
    state = replace(state, pool=tuple(rng.shuffled(state.pool)))
    state = game.play(state, DRAW if table == state.table else Move(table))
    while (seat := game.mover(state)) is not None:
        state = game.play(state, bots[seat].choose(game.view(state, seat), rng))
    won = winners(game.scores(state))
    return (0 in won) / len(won)


def trials(table, me, size, seed=SEED):
    """For each position, the chance given to the advised move and the share of wins that came."""
    rng = Rng(seed)
    for game, state, bots, kinds in islice(positions(table, me, seed), size):
        view = game.view(state, 0)
        analysis = MoveAnalysis(view, Beliefs(view), Plan(me), effort=1, seed=rng.bits())
        first = analysis.rate("win", 1)[0]
        yield (
            first.chance,
            share_won(game, state, analysis.moves[first.move].table, bots, kinds, rng),
        )


def calibration(options):
    """Whether the chances come true, with the kinds not told."""
    for table in options.tables.split(","):
        new = []
        for me in MES:
            said, won = np.array(list(trials(table, me, options.size or 1000))).T
            bands = np.digitize(said, BANDS)
            for band in (bands == band for band in np.unique(bands)):
                figures = said[band].mean(), won[band].mean(), won[band].std() / band.sum() ** 0.5
                new.append([me, table, band.sum(), *(f"{figure:.3f}" for figure in figures)])
                print(*new[-1], flush=True)
        header, *rows = csv.reader(BANDS_FILE.read_text().splitlines())
        rows = [row for row in rows if row[1] != table] + new
        BANDS_FILE.write_text("".join(f"{','.join(map(str, row))}\n" for row in [header, *rows]))
    draw_bands(list(csv.DictReader(BANDS_FILE.read_text().splitlines())))


def draw_bands(rows):
    with plots.figure(DOCS / "img" / "rummikub-calibration.png", 9, 4.2) as figure:
        for axes, me in zip(figure.subplots(1, 2), MES, strict=True):
            axes.fill_between([0, 100], [-7, 93], [7, 107], color="#eeeeee")
            for table in TABLES:
                bands = [row for row in rows if (row["me"], row["table"]) == (me, table)]
                bands = [row for row in bands if int(row["positions"]) >= FEWEST_DRAWN]
                said, won = ([100 * float(row[key]) for row in bands] for key in ("said", "won"))
                if bands:
                    axes.plot(said, won, "o--" if table in RIVALS else "o-", label=table)
            axes.set(title=f"me={me}", xlabel="chance given (%)", ylabel="games won (%)")
            axes.set(xlim=(0, 100), ylim=(0, 100), aspect="equal")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), title="The table")


def fair(options):
    """The mean chance by default, at the start of random deals."""
    for players in 2, 3, 4:
        game, deals = Rummikub(players=players), options.size or 200
        views = (game.view(game.start(derive(SEED, deal)), 0) for deal in range(deals))
        chances = [
            MoveAnalysis(view, Beliefs(view), Plan(), seed=deal).rate("win", 1)[0].chance
            for deal, view in enumerate(views)
        ]
        mean, low, high = stats.mean(chances)
        print(f"{players} players, {deals} deals: {mean:.1%} ({low:.1%} to {high:.1%})")


def report(label, bots, games):
    first = arena.run(Rummikub(players=len(bots)), bots, games, SEED).bots[0]
    print(
        f"{label}: {games} games, {first.rate:.1%} ({first.low:.1%} to {first.high:.1%}), "
        f"score {first.score:+.1f} ({first.score_low:+.1f} to {first.score_high:+.1f})",
        flush=True,
    )


def person(options):
    """A follower held to the steps of `sharp`, against three of those. A fair share scores 0."""
    for aim in "win", "score":
        follower = Follower("person", aim=aim, max_steps=KINDS["sharp"].strategy.steps)
        report(f"me=person, aim={aim}", [follower, *["sharp"] * 3], options.size or 300)


def aided(options):
    report("me=aided", [Follower("aided", "greedy"), "greedy"], options.size or 200)


def speed(options):
    """The whole advice, with its steps and reasons."""
    print("me      effort   median  slowest  largest error")
    for me in MES:
        found = islice(positions("mixed", me, SEED), 0, PER_GAME * (options.size or 18), PER_GAME)
        views = [game.view(state, 0) for game, state, *_ in found]
        views += [(game := Rummikub(players=n)).view(game.start(SEED), 0) for n in (2, 3, 4)]
        for effort in 1, 5:
            times, errors = [], []
            for view in views:
                start = time.process_time()
                advice = advise(view, me=me, effort=effort)
                times.append(time.process_time() - start)
                errors += [move.standard_error for move in advice.moves]
            figures = np.median(times), max(times), max(errors)
            print(f"{me:7} {effort:6}", *(f"{figure:8.3f}" for figure in figures))


def main():
    parts = {part.__name__: part for part in (speed, fair, person, aided, calibration)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--size", type=int, metavar="N", help="of each part, in games or positions")
    parser.add_argument("--tables", default=",".join(TABLES), metavar="NAMES")
    options = parser.parse_args()
    with bulk_work():
        advise((game := Rummikub()).view(game.start(0), 0), effort=1)  # compile, or load
        for name in options.parts or parts:
            parts[name](options)


if __name__ == "__main__":
    main()
