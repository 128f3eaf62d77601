"""What `ludo solve` asks."""

from dataclasses import dataclass
from typing import NotRequired

from typing_extensions import TypedDict

from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Question
from kibitz.ludo.exact.costs import Cost, cost
from kibitz.ludo.exact.solver import solve
from kibitz.ludo.exact.table import Option, Table, TableJson, two_player_rules
from kibitz.ludo.questions import Figures, Numbers
from kibitz.ludo.research.simulation import Simulation, SimulationJson, check_simulation, simulate
from kibitz.ludo.rules.notation import read_roll
from kibitz.ludo.rules.position import Position
from kibitz.ludo.rules.presets import check_turn
from kibitz.ludo.rules.state import View, ViewJson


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
