"""What whole games show: their length by jokers, and the worth of the heuristic's parts."""

from collections.abc import Sequence
from dataclasses import dataclass

from kibitz.core.game import winners
from kibitz.core.match import Match
from kibitz.core.stats import Estimate, mean, proportion
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.presets import MOST_JOKERS

PARTS = ("fewest_points", "hold_meld", "keep_pairs")
_BOTS = ("heuristic", *(f"heuristic:{part}=false" for part in PARTS))


@dataclass(frozen=True)
class Length:
    """Games between two greedy bots."""

    jokers: int
    turns: Estimate  # of both players together
    pool_ran_out: Estimate


def time_games(seed: int) -> list[tuple[int, bool]]:
    """For each number of jokers, one game's turns, and whether it emptied the pool."""
    ends = []
    for jokers in range(MOST_JOKERS + 1):
        game = Rummikub(f"standard,jokers={jokers}")
        match = Match(game, seed)
        match.finish([game.bot("greedy")] * 2)
        ends.append((match.state.turns, not match.state.pool))
    return ends


def lengths(games: Sequence[Sequence[tuple[int, bool]]]) -> tuple[Length, ...]:
    return tuple(
        Length(jokers, mean([n for n, _ in ends]), proportion(sum(e for _, e in ends), len(ends)))
        for jokers, ends in enumerate(zip(*games, strict=True))
    )


@dataclass(frozen=True)
class Ablation:
    """The heuristic against greedy under the standard rules, with one part switched off."""

    without: str | None  # None is the whole heuristic
    win_rate: Estimate
    worth: Estimate | None  # the whole heuristic's win rate less this one's, deal by deal


def play_deal(seed: int) -> list[float]:
    """Each variant's share of the wins when it plays one deal from both seats."""
    game = Rummikub()
    shares = []
    for spec in _BOTS:
        bots, share = [game.bot(spec), game.bot("greedy")], 0.0
        for seat in 0, 1:
            best = winners(Match(game, seed).finish(bots[::-1] if seat else bots))
            share += (seat in best) / len(best) / 2
        shares.append(share)
    return shares


def ablations(deals: Sequence[Sequence[float]]) -> tuple[Ablation, ...]:
    if not deals:
        return ()
    whole, *variants = zip(*deals, strict=True)
    lacking = (
        Ablation(part, _rate(shares), mean([a - b for a, b in zip(whole, shares, strict=True)]))
        for part, shares in zip(PARTS, variants, strict=True)
    )
    return (Ablation(None, _rate(whole), None), *lacking)


def _rate(shares: Sequence[float]) -> Estimate:
    value, low, high = mean(shares)
    return Estimate(value, max(low, 0.0), min(high, 1.0))
