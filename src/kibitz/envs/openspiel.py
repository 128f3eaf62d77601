"""Importing this registers `kibitz_shed` and `kibitz_ludo` with OpenSpiel.

>>> import pyspiel
>>> pyspiel.load_game("kibitz_shed", {"cards": 3}).new_initial_state().legal_actions()
[0, 1, 2]
>>> pyspiel.load_game("kibitz_ludo", {"preset": "madn", "players": 3}).num_players()
3
"""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote, unquote

import numpy as np

from kibitz.core.chance import Rng
from kibitz.core.errors import KibitzError, check_range, missing_extra
from kibitz.envs import ludo, shed
from kibitz.ludo.game import Ludo
from kibitz.ludo.rules.board import SEATS
from kibitz.ludo.rules.notation import Move, write_roll
from kibitz.ludo.rules.presets import PRESETS
from kibitz.ludo.rules.state import State as LudoState
from kibitz.ludo.rules.state import View as LudoView
from kibitz.ludo.rules.variant import distinct_rolls, nth_roll
from kibitz.shed.game import Shed
from kibitz.shed.rules.state import MOST_MOVES
from kibitz.shed.rules.state import State as ShedState

try:
    import pyspiel
    from open_spiel.python.algorithms import mcts
    from open_spiel.python.observation import IIGObserverForPublicInfoGame
except ImportError:
    raise missing_extra("OpenSpiel", "openspiel") from None

__all__ = ["MCTS"]

LONGEST_LUDO = 100_000  # OpenSpiel wants a bound; real games take a few hundred moves
Kind = pyspiel.GameType


def _game_type(name: str, chance: Any, utility: Any, seats: int, **parameters: Any) -> Any:
    return Kind(
        short_name=f"kibitz_{name}",
        long_name=f"Kibitz {name.title()}",
        dynamics=Kind.Dynamics.SEQUENTIAL,
        chance_mode=chance,
        information=Kind.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=Kind.RewardModel.TERMINAL,
        max_num_players=seats,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=parameters,
    )


def _ludo_type(utility: Any) -> Any:
    chance = Kind.ChanceMode.EXPLICIT_STOCHASTIC
    return _game_type("ludo", chance, utility, SEATS, **LUDO_PARAMETERS)


SHED_PARAMETERS = {"cards": 7, "deck": ""}  # a game string cannot pass "7" as text, hence two
LUDO_PARAMETERS: dict[str, Any] = {"preset": next(iter(PRESETS)), "zero_sum": False} | {
    option: getattr(rules, option) for rules in PRESETS.values() for option in rules.options()
}


class _Observer:
    def __init__(self, state: Any) -> None:
        self.tensor = state.observe(0)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: Any, player: int) -> None:
        self.tensor[:] = state.observe(player)

    def string_from(self, state: Any, player: int) -> str:
        return str(state)


class _Game(pyspiel.Game):  # type: ignore[misc]
    game: Any

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own way keeps only the C++ half of a game."""
        return type(self), (self.get_parameters(),)

    def __deepcopy__(self, memo: object) -> "_Game":
        return self  # it never changes

    def returns(self, state: Any) -> list[float]:
        return list(self.game.scores(state))

    def make_py_observer(self, kind: Any = None, parameters: Any = None) -> Any:
        if kind is None or (kind.public_info and not kind.perfect_recall):
            return _Observer(self.new_initial_state())
        return IIGObserverForPublicInfoGame(kind, parameters)


class _Shared:
    """Holds what never changes in place, so that cloning a state need not copy it."""

    def __init__(self, spiel_game: _Game, state: Any) -> None:
        self.spiel_game, self.game, self.state = spiel_game, spiel_game.game, state

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, spiel_game: _Game, state: Any) -> None:
        super().__init__(spiel_game)
        self.now = _Shared(spiel_game, state)

    def __reduce__(self) -> tuple[Any, ...]:
        return _deserialize, (self.now.spiel_game, self.serialize())

    def is_terminal(self) -> bool:
        return self.now.game.mover(self.now.state) is None

    def current_player(self) -> int:
        mover: int | None = self.now.game.mover(self.now.state)
        return int(pyspiel.PlayerId.TERMINAL) if mover is None else mover

    def returns(self) -> list[float]:
        now = self.now
        return now.spiel_game.returns(now.state) if self.is_terminal() else [0.0] * now.game.players

    def _play(self, move: Any) -> None:
        self.now = _Shared(self.now.spiel_game, self.now.game.play(self.now.state, move))


def _deserialize(game: _Game, text: str) -> Any:
    return game.deserialize_state(text)


class _ShedGame(_Game):
    TYPE = _game_type(
        "shed", Kind.ChanceMode.DETERMINISTIC, Kind.Utility.ZERO_SUM, 2, **SHED_PARAMETERS
    )

    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        given = SHED_PARAMETERS | (parameters or {})
        self.game = Shed(unquote(str(given["deck"] or given["cards"])))
        info = pyspiel.GameInfo(
            num_distinct_actions=self.game.deck.size + 1,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=2 * MOST_MOVES,
        )
        super().__init__(self.TYPE, info, _deck_parameters(self.game.spec))

    def new_initial_state(self) -> "_ShedState":
        return _ShedState(self, self.game.start())


def _deck_parameters(spec: str) -> dict[str, Any]:
    """A game string has no quotes, and reads `7` and even `4-3-2` as numbers."""
    if spec.isdigit():
        return {"cards": int(spec)}
    return {"deck": f"{spec}/strict" if re.fullmatch(r"[-+\d]+", spec) else quote(spec, "+/")}


class _ShedState(_State):
    def observe(self, player: int) -> Any:
        return shed.observe(self.now.state, player)

    def move(self, action: int) -> int:
        return shed.move_of(action, self.now.game.deck.size)

    def _legal_actions(self, player: int) -> list[int]:
        return shed.legal_actions(self.now.state.position)

    def _apply_action(self, action: int) -> None:
        self._play(self.move(action))

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.now.game.deck.name(self.move(action)))

    def __str__(self) -> str:
        return f"player_{self.now.state.seat}: {self.now.state}"


class _LudoGame(_Game):
    def __init__(self, parameters: dict[str, Any] | None = None) -> None:
        given = LUDO_PARAMETERS | (parameters or {})
        preset, self.zero_sum = given.pop("preset"), given.pop("zero_sum")
        changed = [
            f"{key}={value}" for key, value in given.items() if value != LUDO_PARAMETERS[key]
        ]
        self.game = Ludo(",".join([preset, *changed]))
        self.start, rules = self.game.start(setup="real_dice"), self.game.rules
        counted = rules.scoring == "figures"
        if counted and self.zero_sum:
            raise KibitzError("scoring=figures cannot be zero_sum")
        self._par = 1 / (2 if self.game.ranked else len(self.game.teams))  # the mean score
        info = pyspiel.GameInfo(
            num_distinct_actions=ludo.action_count(rules.variant),
            max_chance_outcomes=distinct_rolls(rules.variant),
            num_players=rules.players,
            min_utility=self._utility(0.0),
            max_utility=float(rules.figures_each if counted else 1),
            utility_sum=None if counted else rules.players * self._utility(self._par),
            max_game_length=LONGEST_LUDO,
        )
        utility = Kind.Utility.GENERAL_SUM if counted else Kind.Utility.CONSTANT_SUM
        utility = Kind.Utility.ZERO_SUM if self.zero_sum else utility
        super().__init__(_ludo_type(utility), info, parameters or {})

    def returns(self, state: Any) -> list[float]:
        return list(map(self._utility, self.game.scores(state)))

    def _utility(self, score: float) -> float:
        """With `zero_sum` a win is still 1, and par is 0."""
        return (score - self._par) / (1 - self._par) if self.zero_sum else score

    def new_initial_state(self) -> "_LudoState":
        return _LudoState(self, self.start)


class _LudoState(_State):
    """The game is played with "real" dice, which OpenSpiel's chance nodes throw.

    A roll that cannot be played is passed at once. With `zero_sum` the pass is action 0 instead,
    since the solvers that want a zero sum recurse for ever where chance nodes form a cycle.
    """

    def current_player(self) -> int:
        unrolled = self.now.state.roll is None and not self.is_terminal()
        return int(pyspiel.PlayerId.CHANCE) if unrolled else super().current_player()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        variant = self.now.game.rules.variant
        rolls = range(distinct_rolls(variant))
        return [(roll, nth_roll(variant, roll)[2] / 6**variant.dice) for roll in rolls]

    def observe(self, player: int) -> Any:
        return ludo.observe(self.now.state, player)

    def move(self, action: int) -> Move:
        return self._moves()[action]

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self._moves())

    def _apply_action(self, action: int) -> None:
        if self.now.state.roll is not None:
            self._play(self.move(action))
            return
        roll = self._roll(action)
        self.now = _Shared(self.now.spiel_game, replace(self.now.state, roll=roll))
        if not self._moves():
            self._play(Move(roll))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return f"roll {write_roll(self._roll(action))}"
        move = self._moves().get(action)
        return move.action if move else f"action {action}"

    def _moves(self) -> dict[int, Move]:
        state = self.now.state
        passes = {0: Move(state.roll)} if state.roll and self.now.spiel_game.zero_sum else {}
        return ludo.moves_by_action(state) or passes

    def _roll(self, action: int) -> tuple[int, ...]:
        variant = self.now.game.rules.variant
        return nth_roll(variant, action)[: variant.dice]

    def __str__(self) -> str:
        state = self.now.state
        return f"{ludo.render(state)}\nmover {state.mover}, streak {state.streak}"


pyspiel.register_game(_ShedGame.TYPE, _ShedGame)
pyspiel.register_game(_ludo_type(Kind.Utility.CONSTANT_SUM), _LudoGame)


@dataclass(frozen=True)
class MCTS:
    """OpenSpiel's Monte Carlo tree search, as a bot for Shed and Ludo.

    In the arena it is `kibitz.envs.openspiel:MCTS:simulations=200`.
    """

    simulations: int = 100

    def __post_init__(self) -> None:
        check_range("simulations", self.simulations, 2, 1_000_000)

    def choose(self, view: ShedState | LudoView, rng: Rng) -> int | Move:
        state = _state_of(view)
        if isinstance(view, LudoView) and len(moves := view.moves()) == 1:
            return moves[0]
        chance = np.random.RandomState(rng.below(2**31))
        rollouts = mcts.RandomRolloutEvaluator(1, chance)
        bot = mcts.MCTSBot(state.get_game(), 2.0, self.simulations, rollouts, random_state=chance)
        return state.move(bot.step(state))


def _state_of(view: ShedState | LudoView) -> _ShedState | _LudoState:
    if isinstance(view, ShedState):
        return _ShedState(_ShedGame(_deck_parameters(view.position.deck.spec)), view)
    if not isinstance(view, LudoView):
        raise KibitzError("OpenSpiel's MCTS plays only Shed and Ludo here")
    keys = "preset", *view.rules.options()
    game = pyspiel.load_game("kibitz_ludo", {key: getattr(view.rules, key) for key in keys})
    return _LudoState(game, LudoState(**vars(view), real_dice=tuple(range(view.rules.players))))
