"""What the command line, a batch line or the web app can ask about Ludo."""

from dataclasses import dataclass
from typing import Any, NotRequired

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError, check_range, quote
from kibitz.core.schema import Integer, Question
from kibitz.ludo.exact.risk import DEFAULT_DEPTH, FigureRisk, Risks, ThreatJson, risk, risks
from kibitz.ludo.exact.solver import Cost, cost, solve
from kibitz.ludo.exact.table import Option, Table, TableJson, two_player_rules
from kibitz.ludo.explain.advice import Advice, advise
from kibitz.ludo.research.simulation import Simulation, SimulationJson, check_simulation, simulate
from kibitz.ludo.rules.notation import read_figures, read_number, read_roll, words
from kibitz.ludo.rules.position import Position, PositionJson
from kibitz.ludo.rules.presets import check_player, check_turn
from kibitz.ludo.rules.state import View, ViewJson

# Items are left as they come, for the one reader in `notation` to judge.
Figures = list[Any] | str
Numbers = list[Any] | str


class AdviseQuestion(Question):
    """The moves of a roll, best first."""

    rules: str | None = None
    figures: Figures
    mover: Integer = 0
    roll: Numbers | Integer
    bot: str = "best"
    streak: Integer = 0
    seed: Integer = 0

    def answer(self) -> Advice:
        position = Position(self.figures, self.rules)
        return advise(position, self.roll, self.mover, self.bot, self.streak, self.seed)


class RiskQuestion(Question):
    """The risk to one figure from the mover, or to every figure."""

    rules: str | None = None
    figures: Figures
    mover: Integer | None = None  # if not given: 0 for a target, and otherwise each in turn
    target: Numbers | None = None  # a player, and an index into their figures as given
    depth: Integer = DEFAULT_DEPTH

    def answer(self) -> "Risks | TargetRisk":
        position = Position(self.figures, self.rules)
        if self.target is None:
            return risks(position, self.mover, self.depth)
        given = words(self.target) if isinstance(self.target, str) else self.target
        if len(given) != 2:
            raise KibitzError(
                f"a target is a player and an index, as in 1,0, not {quote(self.target)}"
            )
        player, index = (read_number(number, "each part of a target") for number in given)
        check_player(position.rules, player, "the target's player")
        check_range("the target's index", index, 0, position.rules.figures_each - 1)
        place = read_figures(self.figures)[player][index]
        threat = risk(position, self.mover or 0, (player, place), self.depth)
        return TargetRisk(Risks(position, self.depth, (FigureRisk(player, place, (threat,)),)))


class TargetRiskJson(ThreatJson, PositionJson):
    player: int
    place: int
    depth: int


@dataclass(frozen=True)
class TargetRisk:
    """One threat to one figure, which its JSON puts at the top."""

    risks: Risks

    def to_json(self) -> TargetRiskJson:
        (figure,) = self.risks.figures
        return {
            **figure.threats[0].to_json(),
            "player": figure.player,
            "place": figure.place,
            **self.risks.position.to_json(),
            "depth": self.risks.depth,
        }


class SolvedMoveJson(TypedDict):
    move: str
    figures: list[list[int]]
    chance: float


class SolutionJson(TableJson, ViewJson):
    chance: float
    moves: NotRequired[list[SolvedMoveJson]]
    simulation: NotRequired[SimulationJson]


@dataclass(frozen=True)
class Solution:
    table: Table
    view: View
    chance: float  # the mover's, before the roll
    moves: tuple[Option, ...]  # of the roll, if one was given
    simulation: Simulation | None

    def to_json(self) -> SolutionJson:
        answer: SolutionJson = {
            **self.table.to_json(),
            **self.view.to_json(),  # type: ignore[typeddict-item]  # mypy wants the optional keys
            "chance": self.chance,
        }
        if self.view.roll:
            answer["moves"] = [
                {
                    "move": move.action,
                    "figures": self.view.after(move).position.to_json()["figures"],
                    "chance": chance,
                }
                for move, chance in self.moves
            ]
        if self.simulation:
            answer["simulation"] = self.simulation.to_json()
        return answer


class SolveQuestion(Question):
    """A position's winning chance under perfect play; the start's, if none is given."""

    rules: str | None = None
    figures: Figures | None = None
    mover: Integer = 0
    roll: Numbers | None = None
    streak: Integer = 0
    simulate: Integer | None = None
    against: str | list[str] = ""
    seed: Integer = 0
    cost: bool = False

    def answer(self) -> Solution | Cost:
        # Everything is read first, so that a slip is not found after a long solve.
        rules = two_player_rules(self.rules)
        position = Position.start(rules) if self.figures is None else Position(self.figures, rules)
        check_turn(position.rules, self.mover, self.streak)
        roll = None if self.roll is None else read_roll(self.roll, rules)
        if self.simulate is not None:
            check_simulation(self.simulate, self.against, self.seed)
            if self.figures is not None:
                raise KibitzError("simulated games begin at the start; leave out figures")
        elif self.against:
            raise KibitzError("against needs a number of games, as in --simulate 10000")
        if self.cost:
            return cost(rules)
        table = solve(rules)
        return Solution(
            table,
            View(position, self.mover, roll, self.streak),
            table.probe(position, self.mover, self.streak),
            tuple(table.moves(position, self.mover, roll, self.streak) if roll else ()),
            simulate(table, self.simulate, self.against, self.seed) if self.simulate else None,
        )
