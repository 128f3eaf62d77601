"""The exact chance that a figure is captured in an opponent's coming turn.

The opponent always picks the move that makes this likeliest, and only the first `depth` rolls of
the turn count.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.ludo.exact.turn_tree import capturing_ways
from kibitz.ludo.rules.board import ABSENT, ROW, are_opponents, is_capturable, seen_by
from kibitz.ludo.rules.notation import Roll
from kibitz.ludo.rules.position import Position, PositionJson, board_of
from kibitz.ludo.rules.presets import check_player
from kibitz.ludo.rules.variant import distinct_rolls, nth_roll

DEFAULT_DEPTH = 4
DEEPEST = 8

Figure = tuple[int, int]  # a player, and a place of theirs


class ThreatJson(TypedDict):
    attacker: int
    risk: float
    exact: str
    rolls: list[list[int]]
    later: list[list[int]]


class FigureRiskJson(TypedDict):
    player: int
    place: int
    risk: float
    threats: list[ThreatJson]


class RisksJson(PositionJson):
    depth: int
    risks: list[FigureRiskJson]


@dataclass(frozen=True)
class Threat:
    """What one opponent's turn can do to one figure."""

    attacker: int
    exact: Fraction = Fraction(0)
    rolls: tuple[Roll, ...] = ()  # those that capture at once; 3,4 stands for 4,3 too
    later: tuple[Roll, ...] = ()  # first rolls after which a further roll can capture

    @property
    def risk(self) -> float:
        """`exact` as a float."""
        return float(self.exact)

    def to_json(self) -> ThreatJson:
        """The risk as a number and as a fraction, and the rolls."""
        return {
            "attacker": self.attacker,
            "risk": self.risk,
            "exact": f"{self.exact.numerator}/{self.exact.denominator}",
            "rolls": [list(roll) for roll in self.rolls],
            "later": [list(roll) for roll in self.later],
        }


@dataclass(frozen=True)
class FigureRisk:
    """One figure, and the threat from each opponent."""

    player: int
    place: int
    threats: tuple[Threat, ...]

    @property
    def risk(self) -> float:
        """Exact for one opponent; for several, an estimate that takes them as independent."""
        return float(1 - prod(1 - threat.exact for threat in self.threats))

    def to_json(self) -> FigureRiskJson:
        threats = [threat.to_json() for threat in self.threats]
        return {"player": self.player, "place": self.place, "risk": self.risk, "threats": threats}


@dataclass(frozen=True)
class Risks:
    """The risk to some figures of a position."""

    position: Position
    depth: int
    figures: tuple[FigureRisk, ...]

    def to_json(self) -> RisksJson:
        """What `kibitz ludo risk --json` prints."""
        risks = [figure.to_json() for figure in self.figures]
        return {**self.position.to_json(), "depth": self.depth, "risks": risks}


def risk(position: Position, attacker: int, target: Figure, depth: int = DEFAULT_DEPTH) -> Threat:
    """The threat to one figure, named by its player and its place.

    >>> threat = risk(Position("3 41 42 43 / -1 -1 -1 30", "madn"), attacker=0, target=(1, 30))
    >>> threat.exact, threat.rolls, threat.later
    (Fraction(1, 36), (), ((6,),))
    """
    check_player(position.rules, attacker)
    if target[0] == attacker:
        raise KibitzError(
            f"the target is the attacker's own figure; name another mover to attack "
            f"{position.colour(attacker)}, as in --mover {(attacker + 1) % position.rules.players}"
        )
    threats = risks(position, attacker, depth, [target]).figures[0].threats
    return threats[0] if threats else Threat(attacker)  # a partner is no threat


def risks(
    position: Position,
    attacker: int | None = None,
    depth: int = DEFAULT_DEPTH,
    targets: Sequence[Figure] | None = None,
) -> Risks:
    """The risk to every figure, or to `targets`: from one attacker, or from each opponent."""
    check_range("depth", depth, 1, DEEPEST)
    if attacker is not None:
        check_player(position.rules, attacker)
    if targets is None:
        targets = [(player, place) for player, row in enumerate(position.figures) for place in row]
    for player, place in targets:
        check_player(position.rules, player, "the target's player")
        if place not in position.figures[player]:
            raise KibitzError(f"{position.colour(player)} has no figure on {quote(place)}")
    attackers = range(position.rules.players) if attacker is None else [attacker]
    found = [_threats(position, other, targets, depth) for other in attackers]
    figures = (
        FigureRisk(*target, tuple(threats[target] for threats in found if target in threats))
        for target in map(_pair, targets)
    )
    return Risks(position, depth, tuple(figures))


def _pair(target: Sequence[int]) -> Figure:
    player, place = target
    return player, place


def _threats(
    position: Position, attacker: int, targets: Sequence[Figure], depth: int
) -> dict[Figure, Threat]:
    variant, board = position.rules.variant, board_of(position)
    threats = {
        (player, place): Threat(attacker)
        for player, place in targets
        if are_opponents(variant, player, attacker)
    }
    theirs = {
        (player, place): seen_by(variant, attacker, player, place)
        for player, place in threats
        if is_capturable(variant, board[player], place)
    }
    slots = {(player, place): ROW * player + board[player].index(place) for player, place in theirs}
    places = {slots[figure]: place for figure, place in theirs.items() if place != ABSENT}
    if not places or position.over:
        return threats
    ways, at_once = capturing_ways(variant, board, attacker, places, depth)
    rolls = [nth_roll(variant, index)[: variant.dice] for index in range(distinct_rolls(variant))]
    for figure, slot in slots.items():
        counts, hits = ways[:, slot].tolist(), at_once[:, slot].tolist()
        firsts = sorted(zip(rolls, counts, hits, strict=True))
        threats[figure] = Threat(
            attacker,
            Fraction(sum(counts), 6 ** (variant.dice * depth)),
            rolls=tuple(roll for roll, _, hit in firsts if hit),
            later=tuple(roll for roll, count, hit in firsts if count and not hit),
        )
    return threats
