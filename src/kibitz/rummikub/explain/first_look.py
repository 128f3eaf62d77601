"""A move to be going on with, while the playouts are compiled for the first advice."""

from kibitz.rummikub.bots.reach import usual_play
from kibitz.rummikub.bots.seating import Plan
from kibitz.rummikub.bots.simulation import Simulator
from kibitz.rummikub.exact.play import can_go_out, quick_play
from kibitz.rummikub.explain.reasons import Reasons
from kibitz.rummikub.explain.solving import Solution, SolutionJson
from kibitz.rummikub.rules.state import View
from kibitz.rummikub.rules.steps import explain

CAVEAT = (
    "This is a first look, by rule of thumb, while Kibitz prepares its playouts on this machine. "
    "They may prefer another move."
)


class FirstLookJson(SolutionJson):
    title: str


def first_look(view: View, plan: Plan) -> FirstLookJson:
    """The move that the player's own strategy makes. It has no chance, since none is known."""
    position, simulator = view.position, Simulator(view)
    if plan.max_steps is None and can_go_out(position):
        play = quick_play(position)
    else:
        play = usual_play(simulator, plan.now, position.rack)
    steps, table = explain(position, play.table)
    solution = Solution(position, play.rack, table, steps, proven=False, gave_up=False)
    title = Reasons(simulator, plan, can_play=True).title(solution)
    return {**solution.to_json(), "title": title, "caveat": CAVEAT}
