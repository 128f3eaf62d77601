"""The encoders of Shed and Ludo, on their way into those games' own modules."""

from collections.abc import Iterator
from dataclasses import replace

from kibitz.core.errors import KibitzError
from kibitz.envs import ludo, shed
from kibitz.envs.encoder import AnyEncoder, Encoder, Features
from kibitz.ludo.rules.notation import Move
from kibitz.ludo.rules.position import packed
from kibitz.ludo.rules.state import View
from kibitz.shed.rules.state import State


class ShedEncoder(Encoder[State, int]):
    def __init__(self, view: State, seat: int, mover: int | None) -> None:
        super().__init__(view, seat, mover)
        self.actions = view.position.deck.size + 1

    @staticmethod
    def mover_of(view: State) -> int | None:
        return None if view.is_over else view.seat

    def observation(self) -> Features:
        return shed.observe(self.view, self.seat)

    def legal(self) -> list[int]:
        return shed.legal_actions(self.view.position)

    def decode(self, action: int) -> int:
        return shed.move_of(action, self.actions - 1)

    def encode(self, move: int) -> Iterator[int]:
        yield shed.action_of(move, self.actions - 1)

    def render(self) -> str:
        return f"player_{self.view.seat}: {self.view}"

    def action_values(self) -> Features:
        return shed.action_values(self.view.position)


class LudoEncoder(Encoder[View, Move]):
    def __init__(self, view: View, seat: int, mover: int | None) -> None:
        if mover is not None and view.roll is None:
            raise KibitzError("an agent needs the roll: an environment rolls its own dice")
        super().__init__(view, seat, mover)
        self.actions = ludo.action_count(view.rules.law)
        self._moves = ludo.moves_by_action(view) if seat == mover else {}

    @staticmethod
    def mover_of(view: View) -> int | None:
        return view.mover

    @staticmethod
    def view_before(view: View, move: Move) -> View:
        return view if view.roll else replace(view, roll=move.roll)

    def observation(self) -> Features:
        return ludo.observe(self.view, self.seat)

    def legal(self) -> list[int]:
        return sorted(self._moves)

    def forced(self) -> Move | None:
        return Move(self.view.roll) if self.view.roll and not self._moves else None

    def decode(self, action: int) -> Move:
        return self._moves[action]

    def encode(self, move: Move) -> Iterator[int]:
        view = self.view
        if self._moves:
            row, code = (
                view.position.figures[self.seat],
                packed(view.position, self.seat, move, view.streak),
            )
            yield ludo.action_of(view.rules.law, row, (view.roll or move.roll)[0], code)

    def render(self) -> str:
        return ludo.render(self.view)


ENCODERS: dict[str, type[AnyEncoder]] = {"shed": ShedEncoder, "ludo": LudoEncoder}
