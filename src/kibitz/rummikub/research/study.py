"""The searches compared on simulated games; game length by jokers; the heuristic part by part.

>>> study = run(positions=10, games=0, deals=0, workers=1)
>>> study.searches.by_method["exact"].optimal.value
1.0
"""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, is_dataclass
from functools import partial
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import Field

from kibitz.core.chance import check_seed, derive
from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.files.formats import Format, load_json, save_json
from kibitz.core.runtime import progress
from kibitz.core.runtime.executor import distribute
from kibitz.core.schema import Integer, Schema
from kibitz.core.stats import Estimate
from kibitz.rummikub.exact.budget import MOST_NODES
from kibitz.rummikub.research import games as whole_games
from kibitz.rummikub.research import searches
from kibitz.rummikub.research.games import Ablation, Length
from kibitz.rummikub.research.searches import Limits, Sample, Stratum

Answer = TypeVar("Answer")

FORMAT = Format("kibitz-rummikub-study", 1, "a study's checkpoint")
POSITIONS, GAMES, DEALS = 10_000, 300, 1_000
LIMITS = Limits()
MOST = 50_000  # so that a checkpoint stays small enough to read whole
SAVE_INTERVAL = 10.0  # seconds


@dataclass(frozen=True)
class Study:
    """All intervals are 95%. Only the times depend on the machine."""

    seed: int
    limits: Limits
    searches: Stratum | None  # all positions together
    by_table_size: tuple[Stratum, ...]
    by_jokers: tuple[Stratum, ...]
    by_bot: tuple[Stratum, ...]  # which bots played the games
    by_bot_and_table_size: dict[str, tuple[Stratum, ...]]
    games: int  # for each number of jokers
    lengths: tuple[Length, ...]
    deals: int  # each played from both seats by each variant
    ablations: tuple[Ablation, ...]

    def to_json(self) -> dict[str, Any]:
        return {key: _plain(value) for key, value in vars(self).items()}


class Measurements(Schema):
    """What a checkpoint keeps: an entry for every task done so far, in the order of their seeds."""

    seed: Integer
    limits: Limits
    searches: list[list[Sample]] = Field(default_factory=list)
    games: list[list[tuple[int, bool]]] = Field(default_factory=list)
    deals: list[list[float]] = Field(default_factory=list)

    @classmethod
    def resume(cls, path: Path | None, seed: int, limits: Limits) -> Self:
        """What a checkpoint holds; nothing, if there is none yet."""
        if path is None or not path.exists():
            return cls(seed=seed, limits=limits)
        saved = cls.read(FORMAT.unwrap(load_json(path)))
        if (saved.seed, saved.limits) != (seed, limits):
            raise KibitzError(
                f"{quote(str(path))} is a study with seed {saved.seed} and {saved.limits}; "
                "use those, or another file"
            )
        return saved

    def save(self, path: Path) -> None:
        save_json(path, FORMAT.wrap(vars(self)))


def run(
    positions: int = POSITIONS,
    games: int = GAMES,
    deals: int = DEALS,
    seed: int = 0,
    limits: Limits = LIMITS,
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: PathLike[str] | None = None,
) -> Study:
    """Compare the searches on `positions`, time `games`, and test the heuristic on `deals`.

    A part whose number is 0 is left out. A `checkpoint` file is kept up to date, and a later run
    goes on from it, to the same numbers or larger ones.
    """
    check_seed(seed)
    for name, number in ("positions", positions), ("games", games), ("deals", deals):
        check_range(name, number, 0, MOST)
        if number == 1:
            raise KibitzError(f"{name} must be 0, or at least 2 to give an interval, not 1")
    for name, limit in limits._asdict().items():
        check_range(f"the {name} limit", limit, 1, MOST_NODES)

    path = None if checkpoint is None else Path(checkpoint)
    taken = Measurements.resume(path, seed, limits)
    runner = _Runner(seed, workers, scheduler, partial(taken.save, path) if path else lambda: None)
    sample = partial(searches.sample_game, limits)
    runner.extend(taken.searches, "Comparing the searches", sample, 0, positions, len)
    runner.extend(taken.games, "Timing games", whole_games.time_games, 1, games)
    runner.extend(taken.deals, "Testing the heuristic", whole_games.play_deal, 2, deals)
    samples = list(chain(*taken.searches))[:positions]
    return Study(
        seed,
        limits,
        searches.summarise("all", samples) if samples else None,
        searches.by_table_size(samples),
        searches.by_jokers(samples),
        searches.by_bot(samples),
        {bot: searches.by_table_size(s for s in samples if s.bot == bot) for bot in searches.BOTS},
        games,
        whole_games.lengths(taken.games[:games]),
        deals,
        whole_games.ablations(taken.deals[:deals]),
    )


@dataclass(frozen=True)
class _Runner:
    seed: int
    workers: int | None
    scheduler: str | None
    save: Callable[[], None]

    def extend(
        self,
        answers: list[Answer],
        title: str,
        work: Callable[[int], Answer],
        part: int,
        wanted: int,
        size: Callable[[Answer], int] = lambda answer: 1,
    ) -> None:
        """Work on the part's next seeds until the sizes of its answers add up to `wanted`."""
        if (left := wanted - sum(map(size, answers))) <= 0:
            return
        seeds = (derive(derive(self.seed, part), index) for index in count(len(answers)))
        due = 0.0
        with (
            closing(distribute(work, seeds, self.workers, self.scheduler)) as coming,
            progress.task(title, total=left) as advance,
        ):
            while left > 0:
                answers.append(answer := next(coming))
                left -= size(answer)
                if left <= 0 or time.monotonic() > due:
                    self.save()
                    due = time.monotonic() + SAVE_INTERVAL
                advance(size(answer))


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
