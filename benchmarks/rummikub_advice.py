"""The advice: how quick it is, whether its chances come true, and how following it fares.

    python benchmarks/rummikub_advice.py [PART ...] [--size N] [--tables NAMES]

`calibration` updates its tables' rows in docs/data/rummikub-calibration.csv. From that file it
draws docs/img/rummikub-calibration.png, and writes the table in docs/rummikub-results.md, as `late`
and `speed` write theirs. Times are processor times.
"""

import argparse
import csv
import re
import time
from dataclasses import dataclass, replace
from itertools import count, islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kibitz import Match, arena
from kibitz.core import plots, stats
from kibitz.core.chance import Rng, derive
from kibitz.core.game import winners
from kibitz.core.native.jit import bulk_work
from kibitz.rummikub import DRAW, JOKER, Move, Position, Rummikub, advise
from kibitz.rummikub.bots.heuristic import are_close
from kibitz.rummikub.bots.inference import Beliefs
from kibitz.rummikub.bots.kinds import KINDS, Strategy
from kibitz.rummikub.bots.reach import usual_play
from kibitz.rummikub.bots.seating import MES, Plan
from kibitz.rummikub.bots.simple import move_of
from kibitz.rummikub.bots.simulation import Simulator
from kibitz.rummikub.explain.analysis import MoveAnalysis
from kibitz.rummikub.rules.state import State

DOCS = Path(__file__).parents[1] / "docs"
BANDS_FILE = DOCS / "data" / "rummikub-calibration.csv"
PAGE = DOCS / "rummikub-results.md"
SEED = 3131  # used for no tuning
BANDS = [0.2, 0.4, 0.6, 0.8]
FEWEST_DRAWN = 20  # positions in a band of the plot
FROM_TURN, PER_GAME = 10, 3
ENDINGS = 8  # of a position, in the compiled policy
NEARLY_OUT, LARGE_RACK = 3, 50  # an opponent's tiles, and one's own points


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
TABLES = [*KINDS, "mixed", *RIVALS]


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


class Trial(NamedTuple):
    """A turn of seat 0's, in a game among bots."""

    number: int  # of the game
    game: Rummikub
    state: State
    bots: list
    kinds: list  # of the others

    @property
    def view(self):
        return self.game.view(self.state, 0)

    def won(self, table, rng):
        """Seat 0's share of the wins after a move, with the true racks and players.

        The kinds' bots are the compiled policy, so their games are played out in it.
        """
        if self.kinds[0] in RIVALS:
            return self.played(table, self.bots[0], rng)
        seats = [self.bots[0].strategy, *(KINDS[kind].strategy for kind in self.kinds)]
        simulator = Simulator(self.view, self.state.racks)
        wins = simulator.play_out([table], lambda _: seats, rng.bits(), range(ENDINGS)).wins
        return wins[0, :, 0].mean()

    def played(self, table, own, rng):
        """The same for one real game, move by move, in which `own` plays on in seat 0."""
        game, bots = self.game, [own, *self.bots[1:]]
        state = replace(self.state, pool=tuple(rng.shuffled(self.state.pool)))
        state = game.play(state, DRAW if table == state.table else Move(table))
        while (seat := game.mover(state)) is not None:
            state = game.play(state, bots[seat].choose(game.view(state, seat), rng))
        won = winners(game.scores(state))
        return (0 in won) / len(won)


def trials(table, me, seed, is_wanted=lambda state: True):
    """Some turns of each game of 2 to 4 players, from the tenth on."""
    for number in count():
        rng, game = Rng(derive(seed, number)), Rummikub(players=2 + number % 3)
        kinds = [rng.choice(MIXED) if table == "mixed" else table for _ in range(game.players - 1)]
        others = [RIVALS.get(kind) or bot_of(game, kind) for kind in kinds]
        is_rival = table in RIVALS and me == "person"
        own = RIVALS[table] if is_rival else Playing(Plan(me).later(rng.choice(kinds)))
        match = Match(game, rng.bits())
        match.finish([own, *others])
        states = match.states[(FROM_TURN - 1) * game.players : -1 : game.players]
        for state in rng.shuffled(list(filter(is_wanted, states)))[:PER_GAME]:
            yield Trial(number, game, state, [own, *others], kinds)


def bot_of(game, kind):
    """The bot `hoarder` adds slow playouts to the policy of its kind, so it is left out."""
    return Playing(KINDS[kind].strategy) if kind == "hoarder" else game.bot(kind)


def advised(view, me, rng, effort=1):
    """The moves, the first of them, and its chance, with the kinds not told."""
    analysis = MoveAnalysis(view, Beliefs(view), Plan(me), effort=effort, seed=rng.bits())
    first = analysis.rate("win", effort)[0]
    return analysis.moves, analysis.moves[first.move], first.chance


def error(values, games):
    """The standard error of their mean. Those of one game are alike, so games are the samples."""
    totals = np.bincount(games.astype(int), values - values.mean())
    return np.sqrt((totals**2).sum()) / len(values)


def publish(name, heading, rows):
    """Print a table, and write it between its marks in the results."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heading, *rows)]
    lines.insert(1, "|---|---|" + "--:|" * (len(heading) - 2))
    print(text := "\n".join(lines), flush=True)
    place = rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)"
    PAGE.write_text(re.sub(place, f"\n{text}\n\n", PAGE.read_text(), count=1, flags=re.DOTALL))


def calibration(options):
    """Whether the chances come true, with the kinds not told."""
    for table in filter(None, options.tables.split(",")):
        new = [[me, table, *band] for me in MES for band in bands(table, me, options.size or 1000)]
        print(*new, sep="\n", flush=True)
        header, *rows = csv.reader(BANDS_FILE.read_text().splitlines())
        rows = [row for row in rows if row[1] != table] + new
        BANDS_FILE.write_text("".join(f"{','.join(map(str, row))}\n" for row in [header, *rows]))
    rows = list(csv.DictReader(BANDS_FILE.read_text().splitlines()))
    draw_bands(rows)
    limits = [f"{100 * low:.0f} to {100 * high:.0f}%" for low, high in pairwise([0, *BANDS, 1])]
    publish("calibration", ["`me`", "Table", *limits], bands_in_words(rows))


def bands(table, me, size):
    """Each band's positions, the chance given, the share won, and the error of their difference."""
    rng, results = Rng(SEED), []
    for trial in islice(trials(table, me, SEED), size):
        _, move, chance = advised(trial.view, me, rng)
        results.append((chance, trial.won(move.table, rng) if move.rack else 1, trial.number))
    results = np.array(results)
    places = np.digitize(results[:, 0], BANDS)
    for place in np.unique(places):
        said, won, games = results[places == place].T
        figures = said.mean(), won.mean(), error(won - said, games)
        yield len(said), *(f"{figure:.4f}" for figure in figures)


def bands_in_words(rows):
    for me, table in product(MES, TABLES):
        cells = [""] * (len(BANDS) + 1)
        for row in (row for row in rows if (row["me"], row["table"]) == (me, table)):
            said, won, noise = (100 * float(row[key]) for key in ("said", "won", "error"))
            margin = f" ± {noise:.0f}" if int(row["positions"]) >= FEWEST_DRAWN else ""
            cell = f"{said:.0f}, {won:.0f}{margin} ({row['positions']})"
            cells[np.digitize(said / 100, BANDS)] = cell
        if any(cells):
            yield f"`{me}`", f"`{table}`" if table in KINDS else table.title(), *cells


def late(options):
    """Whether it is right to hold a large rack back from an opponent who is nearly out.

    Both that and laying the most are played to the end by the real bots. An aided player asks for
    the advice on every turn.
    """

    def is_late(state):
        is_large = Rummikub().rules.points(state.racks[0]) >= LARGE_RACK
        return is_large and state.pool and min(map(len, state.racks[1:])) <= NEARLY_OUT

    def outcomes(me, rng):
        for trial in trials("mixed", me, SEED, is_late):
            moves, first, chance = advised(trial.view, me, rng, effort=2)
            most = min(moves, key=lambda move: len(move.rack))
            if len(first.rack) >= len(most.rack) + 2:
                own = Follower(me) if me == "aided" else trial.bots[0]
                ends = (trial.played(move.table, own, rng) for move in (first, most))
                yield chance, *ends, trial.number

    rows = []
    for me in MES:
        said, held, laid, games = np.array(
            [*islice(outcomes(me, Rng(SEED)), options.size or 200)]
        ).T
        won = (f"{each.mean():.0%} ± {100 * error(each, games):.0f}" for each in (held, laid))
        rows.append([f"`{me}`", len(said), f"{said.mean():.0%}", *won])
    heading = "`me`", "Positions", "Chance given", "Won by holding back", "Won by laying the most"
    publish("late", heading, rows)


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
    rows = []
    for me in MES:
        found = islice(trials("mixed", me, SEED), 0, PER_GAME * (options.size or 27), PER_GAME)
        views = [trial.view for trial in found]
        views += [(game := Rummikub(players=n)).view(game.start(SEED), 0) for n in (2, 3, 4)]
        for effort in 1, 5:
            times, errors = [], []
            for view in views:
                start = time.process_time()
                advice = advise(view, me=me, effort=effort)
                times.append(time.process_time() - start)
                errors += [move.standard_error for move in advice.moves]
            seconds = (f"{figure:.2f} s" for figure in (np.median(times), max(times)))
            rows.append([f"`{me}`", effort, *seconds, f"{100 * max(errors):.1f} points"])
    publish("speed", ["`me`", "`effort`", "Median", "Slowest", "Largest standard error"], rows)


def main():
    parts = {part.__name__: part for part in (speed, fair, person, aided, calibration, late)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--size", type=int, metavar="N", help="of each part, in games or positions")
    parser.add_argument("--tables", default=",".join(TABLES), metavar="NAMES")
    options = parser.parse_args()
    with bulk_work():
        for me in MES:  # compile, or load
            advise(Position("r6 k9 k2", "r3-5"), me=me, effort=2)
        for name in options.parts or parts:
            parts[name](options)


if __name__ == "__main__":
    main()
