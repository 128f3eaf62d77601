"""A followed game as the Solver and the front page are shown it."""

from typing import Literal

from typing_extensions import TypedDict

from kibitz.rummikub.following import inference
from kibitz.rummikub.following.entry import ReadingJson
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.following.snapshot import CountJson, Snapshot
from kibitz.rummikub.rules.position import PositionJson
from kibitz.rummikub.rules.presets import LABELS
from kibitz.rummikub.rules.scorepad import ScorePadJson, Winner


class StandingJson(TypedDict):
    """`out` is the seat with an empty rack."""

    others: list[CountJson]
    pool: int
    passes: int
    out: int | None
    pad: ScorePadJson


class PendingJson(TypedDict):
    seat: int
    did: Literal["played", "drew", "passed"]


class FollowedJson(StandingJson):
    """`position` is as the last turn or correction left it, and `entry` as the tiles lie now.

    `fresh` marks the entry's tiles that the position's table lacks, and `turn` says what ending the
    turn would be taken to mean. `news` is what the last change did, and `undo` what an undo would
    take back. `remarks` name what cannot be, and `over` says why the round is over.
    """

    id: str
    revision: str
    players: list[str]
    rules: str
    preset: str
    options: dict[str, int | bool]
    house_rules: list[str]
    winner: Winner
    position: PositionJson
    entry: ReadingJson
    fresh: list[list[bool]]
    changed: bool
    mover: int | None
    drawing: bool
    turn: PendingJson
    round: int
    over: str | None
    news: list[str]
    remarks: list[str]
    prompt: str
    undo: str | None
    reviewable: list[int]


class ListedJson(TypedDict):
    id: str
    players: list[str]
    rules: str
    round: int
    turns: int
    status: str
    saved: float


def standing_json(now: Snapshot) -> StandingJson:
    others = zip(now.sizes, now.opened, strict=True)
    return {
        "others": [{"tiles": tiles, "opened": opened} for tiles, opened in others],
        "pool": now.pool_size,
        "passes": now.passes,
        "out": now.out,
        "pad": now.pad.to_json(),
    }


def followed_json(key: str, revision: str, game: FollowedGame) -> FollowedJson:
    now = game.now
    rules, (seat, did) = now.rules, inference.pending(now)
    entry: ReadingJson = {**now.entry.to_json(rules), "problems": inference.problems(now)}
    return {
        **standing_json(now),
        "id": key,
        "revision": revision,
        "players": list(now.players),
        "rules": str(rules),
        "preset": rules.preset,
        "options": {option: getattr(rules, option) for option in LABELS},
        "house_rules": list(now.house_rules),
        "winner": now.winner,
        "position": now.position.to_json(),
        "entry": entry,
        "fresh": _fresh(now.position.to_json()["table"], [row["tiles"] for row in entry["rows"]]),
        "changed": inference.is_changed(now),
        "mover": now.mover,
        "drawing": now.drawing,
        "turn": {"seat": seat, "did": did},
        "round": now.round,
        "over": now.over,
        "news": list(game.news),
        "remarks": [*now.remarks, *inference.disagreements(now)],
        "prompt": _prompt(now),
        "undo": game.last_change,
        "reviewable": game.followed_rounds,
    }


def listed_json(key: str, now: Snapshot, saved: float) -> ListedJson:
    whose = f"{now.names[now.mover]} to play" if now.mover else "Your turn"
    return {
        "id": key,
        "players": list(now.players),
        "rules": str(now.rules),
        "round": now.round,
        "turns": now.turns,
        "status": "To be scored" if now.over else "Not begun" if now.mover is None else whose,
        "saved": saved,
    }


def _prompt(now: Snapshot) -> str:
    if now.drawing:
        return "Tap the tile you drew."
    if now.over:
        return f"{now.over} Score the round."
    if now.mover:
        return f"{now.names[now.mover]} to play: tap or photograph what is laid."
    if not now.entry.rack:
        return "Photograph your rack, or tap its tiles."
    if now.mover is None and not now.entry.table_tiles and len(now.entry.rack) < now.rules.deal:
        return f"{len(now.entry.rack)} of {now.rules.deal} tiles. Tap the rest, or the table."
    if now.mover is None:
        return "Enter what has been laid, or ask for advice."
    return "" if "It is your turn." in now.news else "Your turn."


def _fresh(old: list[list[str]], rows: list[list[str]]) -> list[list[bool]]:
    """Of two copies of a tile, the old one is in the row that has most in common with its meld."""
    melds = [[name.partition("=")[0] for name in meld] for meld in old]
    tiles = [[name.partition("=")[0] for name in row] for row in rows]
    fresh = [[True] * len(row) for row in rows]
    pairs = [(meld, at) for meld in melds for at in range(len(rows))]
    for meld, at in sorted(pairs, key=lambda pair: -len(set(pair[0]) & set(tiles[pair[1]]))):
        for place, tile in enumerate(tiles[at]):
            if fresh[at][place] and tile in meld:
                meld.remove(tile)
                fresh[at][place] = False
    return fresh
