"""Running the study's three parts, and their result."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, is_dataclass
from functools import partial
from itertools import count
from typing import Any, TypeVar

from kibitz.core import progress
from kibitz.core.chance import check_seed, derive
from kibitz.core.errors import KibitzError, check_range
from kibitz.core.executor import distribute
from kibitz.core.stats import Estimate
from kibitz.rummikub.search.effort import MOST_NODES
from kibitz.rummikub.study import games as whole_games
from kibitz.rummikub.study import searches
from kibitz.rummikub.study.games import Ablation, Length
from kibitz.rummikub.study.searches import Group, Limits, Sample

Answer = TypeVar("Answer")

POSITIONS, GAMES, DEALS = 10_000, 300, 1_000
LIMITS = Limits()
MOST = 1_000_000


@dataclass(frozen=True)
class Study:
    """All intervals are 95%. Only the times depend on the machine."""

    seed: int
    limits: Limits
    searches: Group | None  # all positions together
    by_table_size: tuple[Group, ...]
    by_jokers: tuple[Group, ...]
    by_bot: tuple[Group, ...]  # which bots played the games
    games: int  # for each number of jokers
    lengths: tuple[Length, ...]
    deals: int  # each played from both seats by each variant
    ablations: tuple[Ablation, ...]

    def to_json(self) -> dict[str, Any]:
        return {key: _plain(value) for key, value in vars(self).items()}


def run(
    positions: int = POSITIONS,
    games: int = GAMES,
    deals: int = DEALS,
    seed: int = 0,
    limits: Limits = LIMITS,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """Compare the searches on `positions`, time `games`, and test the heuristic on `deals`.

    A part whose number is 0 is left out.
    """
    check_seed(seed)
    for name, number in ("positions", positions), ("games", games), ("deals", deals):
        check_range(name, number, 0, MOST)
        if number == 1:
            raise KibitzError(f"{name} must be 0, or at least 2 to give an interval, not 1")
    for name, limit in limits._asdict().items():
        check_range(f"the {name} limit", limit, 1, MOST_NODES)

    def each_seed(title: str, work: Callable[[int], Answer], row: int, size: int) -> list[Answer]:
        seeds = (derive(derive(seed, row), index) for index in range(size))
        answers = []
        with progress.task(title, total=size or 1) as advance:
            for answer in distribute(work, seeds, workers, scheduler):
                answers.append(answer)
                advance(1)
        return answers

    samples = _collect(positions, derive(seed, 0), limits, workers, scheduler)
    return Study(
        seed,
        limits,
        searches.summarise("all", samples) if samples else None,
        searches.by_table_size(samples),
        searches.by_jokers(samples),
        searches.by_bot(samples),
        games,
        whole_games.lengths(each_seed("Timing games", whole_games.time_games, 1, games)),
        deals,
        whole_games.ablations(each_seed("Testing the heuristic", whole_games.play_deal, 2, deals)),
    )


def _collect(
    positions: int, seed: int, limits: Limits, workers: int | None, scheduler: str | None
) -> list[Sample]:
    samples: list[Sample] = []
    work = partial(searches.sample_game, seed, limits)
    with (
        closing(distribute(work, count(), workers, scheduler)) as games,
        progress.task("Comparing the searches", total=positions or 1) as advance,
    ):
        while len(samples) < positions:
            samples += (game := next(games))
            advance(len(game))
    return samples[:positions]


def _plain(value: Any) -> Any:
    if isinstance(value, Estimate | Limits):
        value = value._asdict()
    elif is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return float(f"{value:.5g}") if isinstance(value, float) else value
