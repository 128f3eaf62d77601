"""What a tournament found."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from kibitz.arena.sprt import Verdict
from kibitz.core.plots import figure
from kibitz.core.record import Record


@dataclass(frozen=True)
class Forfeit:
    """A game that a user's bot lost by a fault. The record replays to the moment of the fault."""

    game: int
    seat: int
    bot: str
    reason: str
    record: Record

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "record": self.record.to_json()}


@dataclass(frozen=True)
class Standing:
    """One bot's results. Each `low` and `high` bound a 95% interval."""

    bot: str
    games: int
    wins: int
    draws: int
    forfeits: int
    rate: float  # its share of the wins: a draw between two counts half, and a partner's win whole
    low: float
    high: float
    score: float | None  # None until two deals have been played to their end
    score_low: float | None
    score_high: float | None
    elo: float
    elo_low: float
    elo_high: float

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Duel:
    """How a gauntlet's first bot did against one of the others."""

    against: str
    games: int
    rate: float
    low: float
    high: float


@dataclass(frozen=True)
class Report:
    """What a run found. `games` is how many were played; a sequential test may stop early."""

    game: str
    rules: str
    players: int
    seed: int
    games: int
    bots: tuple[Standing, ...]  # in the order given
    forfeits: tuple[Forfeit, ...]  # the first hundred; a results file has them all
    sprt: Verdict | None
    gauntlet: tuple[Duel, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "bots": [standing.to_json() for standing in self.bots],
            "forfeits": [forfeit.to_json() for forfeit in self.forfeits],
            "sprt": self.sprt.to_json() if self.sprt else None,
            "gauntlet": [dict(vars(duel)) for duel in self.gauntlet],
        }

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw win rates and ratings, with their intervals, to a .png, .svg or .pdf file."""
        rows = range(len(self.bots))
        with figure(Path(path), 8, 1.5 + 0.35 * len(rows)) as drawing:
            rates, elos = drawing.subplots(1, 2, sharey=True)
            for row, bot in enumerate(self.bots):
                rates.plot([100 * bot.low, 100 * bot.high], [row, row], "C0|-")
                rates.plot(100 * bot.rate, row, "C0o")
                elos.plot([bot.elo_low, bot.elo_high], [row, row], "C0|-")
                elos.plot(bot.elo, row, "C0o")
            par = sum(bot.rate * bot.games for bot in self.bots) / sum(b.games for b in self.bots)
            rates.axvline(100 * par, color="grey", linestyle=":")
            elos.axvline(0, color="grey", linestyle=":")
            rates.set_yticks(rows, [bot.bot for bot in self.bots], parse_math=False)
            rates.set(xlabel="Win rate, % (dotted: par)", ylim=(len(rows) - 0.5, -0.5))
            elos.set(xlabel="Elo")
            title = f"{self.game} ({self.rules[:50]}): {self.games:,} games, 95% intervals"
            drawing.suptitle(title, fontsize=11, fontweight="bold", parse_math=False)
