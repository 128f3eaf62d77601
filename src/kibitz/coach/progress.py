"""What a player's games say of them: how much they give away, how, and whom to play next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, hypot
from os import PathLike
from pathlib import Path

from typing_extensions import TypedDict

from kibitz.catalog import GAMES
from kibitz.coach.journal import Entry, names_in, study
from kibitz.coach.puzzles import coaching_type
from kibitz.coach.reviews import own_folder, read_folder
from kibitz.core import stats
from kibitz.core.coaching import Played
from kibitz.core.errors import pick
from kibitz.core.runtime import progress
from kibitz.core.seats import is_person

MOST_PERIODS = 8
FEWEST_DECISIONS = 20  # in a period; with fewer, its figure is nearly all noise
RECENT_GAMES = 10  # at one level, by which the next is chosen
GAMES_TO_RISE, GAMES_TO_FALL = 3, 5
FEWEST_DICE = 30  # below which the chi-squared test does not hold
UNUSUAL = 0.01


class LossJson(TypedDict):
    """The mean chance given away per decision in some games, with its 95% interval."""

    games: int
    decisions: int
    until: float
    loss: float
    low: float
    high: float


class MistakeKindJson(TypedDict):
    kind: str
    count: int
    games: int
    loss: float


class LevelResultJson(TypedDict):
    """`fair` is the rate of a player who is as good as the others."""

    against: str
    games: int
    wins: float
    rate: float
    low: float
    high: float
    fair: float


class NextLevelJson(TypedDict):
    level: str
    text: str


class DiceJson(TypedDict):
    """`p` is how often fair dice fall at least so unevenly; null if there are too few to say."""

    counts: list[int]
    p: float | None
    text: str


class GameProgressJson(TypedDict):
    game: str
    games: int
    overall: LossJson | None
    periods: list[LossJson]
    trend: str
    mistakes: list[MistakeKindJson]
    results: list[LevelResultJson]
    next: NextLevelJson
    dice: DiceJson | None


class SkippedJson(TypedDict):
    file: str
    error: str


class PlayerProgressJson(TypedDict):
    """`games` counts everybody's; `by_game` is about `player` alone."""

    games: int
    player: str | None
    players: list[str]
    by_game: list[GameProgressJson]
    skipped: list[SkippedJson]


@dataclass(frozen=True)
class Progress:
    """One player's games, summed up."""

    games: int
    player: str | None
    players: Sequence[str]  # all who could be asked about
    entries: Sequence[Entry]  # the player's, oldest first
    skipped: Sequence[tuple[Path, str]] = ()  # the files that held no game, each with the reason

    def to_json(self) -> PlayerProgressJson:
        """What `kibitz review FOLDER --json` prints."""
        by_game = {name: [each for each in self.entries if each.game == name] for name in GAMES}
        return {
            "games": self.games,
            "player": self.player,
            "players": list(self.players),
            "by_game": [_sum_up(name, entries) for name, entries in by_game.items() if entries],
            "skipped": [{"file": str(path), "error": error} for path, error in self.skipped],
        }


def progress_in(entries: Sequence[Entry], player: str | None = None) -> Progress:
    """Of a journal's entries, a player's: by default, those of whoever has the most."""
    players = [name for name, _ in Counter(entry.player for entry in entries).most_common()]
    player = _choose(player, players)
    own = [entry for entry in entries if entry.player == player]
    return Progress(len(entries), player, players, own)


def review_folder(folder: str | PathLike[str], player: str | None = None) -> Progress:
    """Sum up the saved games in a folder and below it, for one player.

    By default that is the person who plays in most of them, or else such a bot.
    """
    games, skipped = read_folder(Path(folder))
    seated: dict[str, list[tuple[Played, int]]] = {}
    people = set()
    for number, played in enumerate(games):
        names = names_in(played)
        # A bot may have several seats. One of them counts, and which one goes round.
        seats = sorted(set(played.seats), key=lambda seat: (seat + number) % len(names))
        for name, seat in {names[seat]: seat for seat in seats}.items():
            seated.setdefault(name, []).append((played, seat))
        people |= {names[seat] for seat in seats if is_person(played.players[seat])}
    players = sorted(seated, key=lambda name: (name not in people, -len(seated[name])))
    player = _choose(player, players)
    own, entries = seated[player] if player else [], []
    with progress.task(f"Reviewing the games of {player}", len(own)) as advance:
        for played, seat in own:
            with progress.listening(progress.Listener()):  # one bar is enough
                entries.append(study(played, seat, own_folder())[0])
            advance(1)
    return Progress(len(games), player, players, entries, skipped)


def _choose(player: str | None, players: Sequence[str]) -> str | None:
    if player is None or player in players:
        return player or next(iter(players), None)
    return pick("player", player.removeprefix("person:"), players)


def _sum_up(game: str, entries: Sequence[Entry]) -> GameProgressJson:
    levels = coaching_type(game).levels
    return {
        "game": game,
        "games": len(entries),
        "overall": _loss(entries),
        "periods": [loss for period in _periods(entries) if (loss := _loss(period))],
        "trend": _trend(entries),
        "mistakes": _mistakes(entries),
        "results": _results(entries, levels),
        "next": _next_level(entries, levels),
        "dice": _dice(entries),
    }


def _loss(entries: Sequence[Entry]) -> LossJson | None:
    if not (losses := [loss for entry in entries for loss in entry.losses]):
        return None
    mean = stats.mean(losses)
    return {
        "games": len(entries),
        "decisions": len(losses),
        "until": entries[-1].time,
        "loss": mean.value,
        "low": max(mean.low, 0),
        "high": min(mean.high, 1),
    }


def _periods(entries: Sequence[Entry]) -> list[Sequence[Entry]]:
    """The games in order, in runs of nearly equal length."""
    decisions, games = sum(len(entry.losses) for entry in entries), len(entries)
    count = max(1, min(MOST_PERIODS, games, decisions // FEWEST_DECISIONS))
    return [entries[games * n // count : games * (n + 1) // count] for n in range(count)]


def _trend(entries: Sequence[Entry]) -> str:
    half = len(entries) // 2
    early, late = _loss(entries[:half]), _loss(entries[half:])
    if not early or not late or min(early["decisions"], late["decisions"]) < FEWEST_DECISIONS:
        return "There are too few games yet to show a trend."
    change = late["loss"] - early["loss"]
    before, after = 100 * early["loss"], 100 * late["loss"]
    figures = f"from {before:.2f} points in the first half of the games to {after:.2f}"
    if abs(change) <= hypot(early["high"] - early["loss"], late["high"] - late["loss"]):
        return f"The change {figures} is within the noise."
    return f"It has {'risen' if change > 0 else 'fallen'} {figures}, which is more than noise."


def _mistakes(entries: Sequence[Entry]) -> list[MistakeKindJson]:
    """The kinds that have cost most come first."""
    kinds: dict[str, MistakeKindJson] = {}
    for entry in entries:
        for kind, loss in entry.mistakes:
            row = kinds.setdefault(kind, {"kind": kind, "count": 0, "games": 0, "loss": 0})
            row["count"] += 1
            row["loss"] += loss
        for kind in dict(entry.mistakes):
            kinds[kind]["games"] += 1
    return sorted(kinds.values(), key=lambda row: -row["loss"])


def _results(entries: Sequence[Entry], levels: Sequence[str]) -> list[LevelResultJson]:
    finished = [entry for entry in entries if entry.won is not None]
    rows: list[LevelResultJson] = []
    for against in dict.fromkeys([*levels, *(entry.against for entry in finished)]):
        if games := [entry for entry in finished if entry.against == against]:
            wins, fair = _wins(games)
            rate, low, high = stats.proportion(wins, len(games))
            rows.append(
                {
                    "against": against,
                    "games": len(games),
                    "wins": wins,
                    "rate": rate,
                    "low": low,
                    "high": high,
                    "fair": fair / len(games),
                }
            )
    return rows


def _wins(entries: Sequence[Entry]) -> tuple[float, float]:
    """The wins, and as many as would be a fair share."""
    return fsum(entry.won or 0 for entry in entries), fsum(entry.fair for entry in entries)


def _next_level(entries: Sequence[Entry], levels: Sequence[str]) -> NextLevelJson:
    """Up after a fair share of wins at the level last played; down after under half of that."""
    ladder = [entry for entry in entries if entry.won is not None and entry.against in levels]
    if not ladder:
        return {"level": levels[1], "text": f"Try {levels[1]}, to find your level."}
    level = ladder[-1].against
    recent = [entry for entry in ladder if entry.against == level][-RECENT_GAMES:]
    (wins, fair), place = _wins(recent), levels.index(level)
    record = f"you won {wins:.3g} of the last {len(recent)} against {level}"
    if len(recent) < GAMES_TO_RISE:
        return {
            "level": level,
            "text": f"Stay with {level}: it takes {GAMES_TO_RISE} games to tell.",
        }
    if wins >= fair and level != levels[-1]:
        return {"level": levels[place + 1], "text": f"Try {levels[place + 1]} next: {record}."}
    if wins < fair / 2 and len(recent) >= GAMES_TO_FALL and place:
        return {"level": levels[place - 1], "text": f"Try {levels[place - 1]} for now: {record}."}
    return {"level": level, "text": f"Stay with {level}: {record}."}


def _dice(entries: Sequence[Entry]) -> DiceJson | None:
    from scipy.special import chdtrc

    counts = list(map(sum, zip(*(entry.dice for entry in entries if entry.dice), strict=False)))
    if not counts:
        return None
    expected = sum(counts) / len(counts)
    text = f"Sixes: {counts[-1]:,} of {sum(counts):,} dice; fair dice average {expected:,.0f}."
    if sum(counts) < FEWEST_DICE:
        return {"counts": counts, "p": None, "text": f"{text} That is too few to judge."}
    p = float(chdtrc(len(counts) - 1, sum((n - expected) ** 2 for n in counts) / expected))
    if p < UNUSUAL:
        text += f" Fair dice fall so unevenly less than {UNUSUAL:.0%} of the time."
    else:
        text += f" Fair dice fall at least so unevenly {p:.0%} of the time, so nothing is amiss."
    return {"counts": counts, "p": p, "text": text}
