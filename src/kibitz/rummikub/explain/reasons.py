"""Why a move is good or bad, in plain words, from what was computed about it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from kibitz.rummikub.bots.candidates import Kind
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.bots.ranking import MoveValue
from kibitz.rummikub.bots.seating import Plan
from kibitz.rummikub.bots.simulation import Simulator
from kibitz.rummikub.explain.solving import Solution
from kibitz.rummikub.explain.waiting import waiting_for
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.position import unchecked
from kibitz.rummikub.rules.tiles import JOKER, counted, without, write_tiles

MOST_NAMED = 6  # tiles in a title
WORTH_A_WARNING = 0.05


class Reasons:
    def __init__(self, simulator: Simulator, plan: Plan, can_play: bool) -> None:
        self._simulator, self._view, self._plan = simulator, simulator.view, plan
        self._position, self._can_play = simulator.view.position, can_play
        self._unseen = self._position.unseen_tiles()

    def title(self, solution: Solution) -> str:
        if solution.draws:
            return "Draw" if self._view.pool_size else "Pass"
        if not solution.rack:
            return "Go out"
        played, verb = solution.played, "Play" if self._position.opened else "Open with"
        tiles = write_tiles(played) if len(played) <= MOST_NAMED else counted(len(played), "tile")
        taken = write_tiles(without(solution.rack, self._position.rack))
        return (
            f"{verb} {tiles}{f' and take {taken}' if taken else ''}" if played else f"Take {taken}"
        )

    def reason(self, solution: Solution, kinds: tuple[Kind, ...], rating: MoveValue) -> str:
        if not solution.rack:
            return "Empties your rack, which wins the game."
        clauses = [*(self._of_draw() if solution.draws else self._of_play(solution, kinds))]
        if rating.early_loss >= WORTH_A_WARNING:
            often = (
                "every playout"
                if rating.early_loss == 1
                else f"{rating.early_loss:.0%} of the playouts"
            )
            held = counted(self._view.rules.points(solution.rack), "point")
            clauses.append(f"in {often} you lose before your next turn, with {held} in hand")
        text = "; ".join(clauses)
        return f"{text[0].upper()}{text[1:]}."

    def _of_draw(self) -> Iterator[str]:
        view, rack, steps = self._view, self._position.rack, self._plan.max_steps
        if self._can_play:
            yield "gives the others nothing new to build on"
        elif steps is not None:
            yield f"no play of up to {counted(steps, 'step')} was found"
        else:
            yield "nothing can be played" if self._position.opened else "you cannot open yet"
        if view.pool_size:
            yield waiting_for(self._simulator, self._plan.now)
        else:
            ends = view.passes + 1 == len(view.rack_sizes)
            held = f"{counted(view.rules.points(rack), 'point')} on your rack"
            yield f"ends the game with {held}" if ends else f"leaves {held}"

    def _of_play(self, solution: Solution, kinds: tuple[Kind, ...]) -> Iterator[str]:
        position, rack = self._position, solution.rack
        left = f"{counted(len(rack), 'tile')} worth {position.rules.points(rack)}"
        if "safest" in kinds:
            yield f"keeps tiles that stop the opponent from going out, leaving {left}"
        elif "most" in kinds:
            yield f"lays all that it can, leaving {left}"
        elif "seen" in kinds:
            yield f"lays the most that needs no long rearrangement, leaving {left}"
        elif "plain" in kinds and "fewest" not in kinds:
            yield f"lays what is plain to see, leaving {left}"
        elif "keep_pairs" in kinds:
            yield f"keeps the tiles that are close to a meld, leaving {left}"
        elif "fewest" in kinds:
            lays = "lays few tiles" + ", and so need not draw" * bool(self._view.pool_size)
            yield lays if position.opened else "opens with few tiles"
        else:
            yield f"leaves {left}"
        if jokers := rack.count(JOKER):
            yield "keeps the joker" if jokers == 1 else f"keeps {jokers} jokers"
        elif JOKER in solution.played:
            yield "gives up the joker"
        fitting = self._fitting(solution.table)
        change = "as now" if fitting == self._fit_now else f"against {self._fit_now} now"
        yield f"{self._of_unseen(fitting)} then fit on the table, {change}"

    def _of_unseen(self, number: int) -> str:
        return f"{number or 'none'} of the {counted(len(self._unseen), 'unseen tile')}"

    @cached_property
    def _fit_now(self) -> int:
        return self._fitting(self._position.table)

    def _fitting(self, table: Table) -> int:
        """How many of the unseen tiles a sharp player could add to a table, each by itself."""
        view, unseen, sharp = self._view, self._unseen, KINDS["sharp"].strategy
        position = unchecked((), table, view.rules)
        simulator = Simulator(replace(view, position=position, opened=(True,) * len(view.opened)))
        return sum(unseen.count(t) for t in set(unseen) if simulator.tiles_laid(sharp, (t,)))
