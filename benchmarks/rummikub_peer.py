"""PyPI's `rummikub-solver` on a list of positions. `rummikub_solve.py` runs this in its own venv.

Reads JSON Lines of {"rack", "table"}, in Kibitz's tile numbers. Tries every installed back end on
a sample, then answers with the fastest: one JSON object with each answer and its time.
"""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

from rummikub_solver import MILPSolver, RuleSet, SolverMode

SAMPLE = 25


def answers(backend, positions):
    rules = RuleSet(solver_backend=backend)
    for position in positions:
        state = rules.new_game()
        state.initial = False
        state.add_rack(*(rules.tiles[tile] for tile in position["rack"]))
        state.add_table(*(rules.tiles[tile] for tile in position["table"]))
        start = time.perf_counter()
        solution = rules.solve(state, SolverMode.TILE_COUNT)
        seconds = time.perf_counter() - start
        yield {
            "seconds": seconds,
            "played": [tile - 1 for tile in solution.tiles] if solution else [],
            "melds": [[tile - 1 for tile in meld] for meld in solution.sets] if solution else [],
        }


def mean_seconds(backend, positions):
    _first, *rest = answers(backend, positions)  # the first includes setting up
    return sum(answer["seconds"] for answer in rest) / len(rest)


def main():
    positions = [json.loads(line) for line in sys.stdin]
    sample = positions[:: max(1, len(positions) // SAMPLE)]
    trials = {backend: mean_seconds(backend, sample) for backend in sorted(MILPSolver.supported())}
    fastest = min(trials, key=trials.get)
    _warm_up, *timed = answers(fastest, [positions[0], *positions])
    report = {"version": version("rummikub-solver"), "trials": trials, "backend": fastest}
    # To a file, since some back ends print to standard output.
    Path(sys.argv[1]).write_text(json.dumps(report | {"answers": timed}))


if __name__ == "__main__":
    main()
