"""Racks that can be laid whole, on tables from games between bots.

A puzzle's **difficulty** is the number of the table's melds that must change, as the exact solver
proves it. At the top difficulty it may be a little more.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from kibitz.core.chance import Rng, check_seed, derive
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.runtime import progress
from kibitz.rummikub.bots.people import Casual
from kibitz.rummikub.coaching.ideas import Idea, Name, idea_of
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.solving import Solution, SolutionJson, solve
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.melds import Faces, kept, melds_in, shapes_through
from kibitz.rummikub.rules.position import Position, PositionJson, unchecked, with_rack
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.tiles import JOKER, RANKS, Tile, without

USUAL_DIFFICULTY, HARDEST = 2, 5
MOST_CHANGED = 6  # melds; nobody would find more in a minute
FEWEST_TILES, MOST_TILES = 2, 5
MELDS = range(5, 13)  # on the table; more would not fit a phone's screen
GAMES_TRIED, GAMES_FOR_IDEA = 500, 4
STANDARD = PRESETS["standard"]
EASIEST: dict[Name, int] = {
    "take a group's fourth tile": 1,
    "split a run": 1,
    "free a joker": 1,
    "turn runs into groups": 3,
}


class RackPuzzleJson(PositionJson):
    difficulty: int
    seed: int
    idea: str
    solution: SolutionJson


@dataclass(frozen=True)
class RackPuzzle:
    """A position in which the whole rack can be laid, but only by rearranging the table."""

    solution: Solution  # the one that changes the fewest melds
    idea: Idea
    difficulty: int
    seed: int

    @property
    def position(self) -> Position:
        """What is to be solved."""
        return self.solution.position

    def to_json(self) -> RackPuzzleJson:
        """What `kibitz rummikub puzzle --json` prints."""
        return {
            **self.position.to_json(),
            "difficulty": self.difficulty,
            "seed": self.seed,
            "idea": self.idea.name,
            "solution": self.solution.to_json(),
        }


def puzzle(difficulty: int = USUAL_DIFFICULTY, seed: int = 0) -> RackPuzzle:
    """A puzzle of a difficulty from 1 to 5, under the standard rules.

    >>> puzzle(difficulty=1, seed=1).solution.rack
    ()
    """
    check_range("the difficulty", difficulty, 1, HARDEST)
    check_seed(seed)
    rng = Rng(derive(seed, difficulty))
    # Most rearrangements use a joker if there is one. So the idea is drawn first, and the others
    # are looked for in games without jokers. If it does not turn up soon, another will do.
    wanted = rng.choice([name for name, easiest in EASIEST.items() if easiest <= difficulty])
    game = Rummikub("standard" if wanted == "free a joker" else "standard,jokers=0", players=4)
    spare = None
    with progress.task("Looking for a puzzle") as advance:
        for games in range(1, GAMES_TRIED):
            for position in _positions(game, rng.bits(), MELDS[0] + difficulty - 1):
                solution = _cut_down(position, difficulty, rng)
                if solution and (idea := idea_of(position.table, solution.table)):
                    spare = RackPuzzle(solution, idea, difficulty, seed)
                    if idea.name == wanted:
                        return spare
            if spare and games >= GAMES_FOR_IDEA:
                return spare
            advance(1)
    raise KibitzError(f"found no puzzle of difficulty {difficulty}; try another seed")


def _positions(game: Rummikub, seed: int, fewest_melds: int) -> Iterator[Position]:
    """What the players face in a game of casual bots, who overlook the deeper plays."""
    state = game.start(seed)
    while (seat := game.mover(state)) is not None and len(state.table) <= MELDS[-1]:
        view = game.view(state, seat)
        if view.position.opened and len(state.table) >= fewest_melds:
            yield unchecked(view.position.rack, state.table, STANDARD)
        state = game.play(state, Casual().choose(view, Rng(seed)))


def _cut_down(position: Position, difficulty: int, rng: Rng) -> Solution | None:
    """Take tiles off a player's rack until the rest can be laid, and are as hard as was asked."""
    most = MOST_CHANGED if difficulty == HARDEST else difficulty
    rack = _not_plain(position, rng)
    while len(rack) >= FEWEST_TILES:
        play = best_play(with_rack(position, rack), least_change=False)
        rack = without(rack, play.rack)
        if (
            len(rack) < FEWEST_TILES
            or len(position.table) - kept(position.table, play.table) < difficulty
        ):
            return None
        if len(rack) <= min(MOST_TILES, difficulty + 2):
            solution = solve(with_rack(position, rack))
            if (changed := len(position.table) - solution.kept) <= most:
                return solution if changed >= difficulty and solution.proven else None
        rack = without(rack, [rng.choice(rack)])
    return None


def _not_plain(position: Position, rng: Rng) -> tuple[Tile, ...]:
    """The rack without jokers, tiles that just fit a meld, or melds of its own."""
    rack = tuple(
        tile
        for tile in position.rack
        if tile != JOKER and not any(tile in _additions(meld.faces) for meld in position.table)
    )
    while meld := next(melds_in(rack, wrap=False), None):
        rack = without(rack, [rng.choice(meld.tiles)])
    return rack


@cache
def _additions(faces: Faces) -> frozenset[Tile]:
    """The tiles that make a meld one longer."""
    longer = (
        shape for shape in shapes_through(faces[0], False, RANKS) if len(shape) == len(faces) + 1
    )
    return frozenset(
        tile for shape in longer if set(faces) < set(shape) for tile in without(shape, faces)
    )
