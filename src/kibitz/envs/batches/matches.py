"""A batch's games as ordinary matches. Any bot can play them, under any rules."""

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import Entrant
from kibitz.core.game import AnyGame
from kibitz.core.native.jit import bulk_work
from kibitz.envs.base import BaseEnv
from kibitz.envs.batches.plan import MOST_DEALS, RESET, Plan, Step, is_agent, seed_of

BYTES_A_MATCH = 200_000  # it keeps every state of its game


class Matches:
    def __init__(self, game: AnyGame, plan: Plan, size: int, opponent: Entrant | None) -> None:
        self.rows = [_Row(game, plan, row, opponent) for row in range(size)]
        self.setups = [""] * size

    def run(self, first: int, stop: int, actions: NDArray[np.int64], step: Step) -> int:
        """As `Batch._run`."""
        with bulk_work():
            for row in range(first, stop):
                if not self.rows[row].advance(int(actions[row]), self.setups[row], step):
                    return row
        return stop


class _Row(BaseEnv):
    def __init__(self, game: AnyGame, plan: Plan, row: int, opponent: Entrant | None) -> None:
        super().__init__(game, None)
        self._plan, self._row, self._opponent, self._started = plan, row, opponent, 0

    def advance(self, action: int, setup: str, step: Step) -> bool:
        row, waits = self._row, False
        if action != RESET:
            self._act(action)
            waits = self._play_on()
            step.rewards[row], step.done[row] = self._rewards(), not waits
        if not waits and not any(self._restart(setup) for _ in range(MOST_DEALS)):
            return False
        step.observations[row], step.masks[row] = self._turn.observation(), self._turn.mask()
        step.movers[row] = self._turn.seat
        return True

    def _restart(self, setup: str) -> bool:
        self._started += 1
        self._start(seed_of(self._plan, self._row, self._started), {"setup": setup})
        return self._play_on()

    def _play_on(self) -> bool:
        """Play until the agent must be asked. False if the game ends first."""
        while (seat := self.match.mover) is not None:
            if self._opponent and not is_agent(self._plan, self._row, self._started, seat):
                self._let_play(self._opponent)
            elif self._plan.skip_forced and len(legal := self._turn.legal()) == 1:
                self._act(legal[0])
            else:
                return True
        return False
