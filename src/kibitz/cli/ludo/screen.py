"""A game of Ludo in the terminal."""

from dataclasses import replace
from string import ascii_lowercase
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz.cli.game_loop import Screen
from kibitz.cli.ludo.advise import advice_table
from kibitz.cli.ludo.board import draw_position, figure_name
from kibitz.cli.ludo.review import seat_labels
from kibitz.cli.output import table
from kibitz.core.errors import KibitzError, quote
from kibitz.core.match import Match
from kibitz.ludo import Move, State, View, advise
from kibitz.ludo.explain.reasons import finishing
from kibitz.ludo.rules.notation import Roll, read_move, read_roll, write_roll
from kibitz.ludo.rules.position import why_stuck
from kibitz.ludo.rules.presets import in_words


class LudoScreen(Screen[State, Move, View]):
    commands: ClassVar[dict[str, str]] = {
        "a, b, …": "make that move; a roll that leaves no choice plays itself",
        "3>6, enter": "or write the move; a number counts squares from your own start",
        "5 or 3,4": "with real dice: what you threw",
    }

    def __init__(self, match: Match[State, Move, View]) -> None:
        super().__init__(match)
        self._labels = seat_labels(match)
        self._thrown: Roll | None = None  # real dice that wait for their move
        self._missed: list[Roll] = []  # unplayed rolls of this turn, to be told on one line

    @property
    def view(self) -> View:
        state = self.match.state
        return replace(state, roll=state.roll or self._thrown)

    def title(self) -> RenderableType:
        rules = self.match.state.rules
        return Group(Text(f"Ludo: {rules}", "bold"), Text(f"{'. '.join(in_words(rules))}.", "dim"))

    def draw(self, seat: int) -> RenderableType:
        view = self.view
        board = draw_position(view.position, self.names)
        if view.mover is None or view.roll is None:
            return board
        menu = table("", "", "")
        for letter, move in self._lettered().items():
            menu.add_row(Text(letter, "bold cyan"), move.action, self._effect(view, move))
        rolled = Text.assemble(self._labels[seat], " rolled ", (write_roll(view.roll), "bold"))
        return Group(board, "", rolled, menu)

    def prompt(self, seat: int) -> str:
        return f"{self.names[seat]}, your {'move' if self.view.roll else 'roll'}> "

    def read(self, text: str) -> Move | None:
        view = self.view
        if view.roll is None and ":" not in text:
            roll = read_roll(text, view.rules)
            if len(moves := replace(view, roll=roll).moves()) == 1:
                return moves[0]
            self._thrown = roll
            return None
        if view.roll is None or (len(text) > 2 and not text.isdigit()):
            move = read_move(text, view.rules, view.roll)
            view.after(move)  # real dice, once typed, are held to as well
            return move
        if text.lower() not in (lettered := self._lettered()):
            raise KibitzError(f"type a move's letter, a to {max(lettered)}, not {quote(text)}")
        return lettered[text.lower()]

    def hint(self) -> RenderableType:
        view = self.view
        if view.roll is None:
            raise KibitzError("type what you threw first")
        advice = advise(view.position, view.roll, view.roller, streak=view.streak)
        return advice_table(advice, {move: letter for letter, move in self._lettered().items()})

    def announce(self, seat: int) -> RenderableType | None:
        before, move, now = self.match.states[-2], self.match.moves[-1], self.match.state
        self._thrown = None
        if move.steps:
            rolled = Text(write_roll(move.roll), "bold")
            news = rolled, f": {move.action}  ", self._effect(before, move)
            return Text.assemble(self._labels[seat], " rolled ", *news)
        self._missed.append(move.roll)
        if now.mover == seat and now.roll and not now.moves()[0].steps:
            return None
        rolls, self._missed = " then ".join(map(write_roll, self._missed)), []
        why = why_stuck(before.position, seat, move.roll, before.streak)
        return Text.assemble(self._labels[seat], (f" rolled {rolls}: no move ({why})", "dim"))

    def forced(self, state: State) -> Move | None:
        moves = state.moves() if state.roll else []
        return moves[0] if len(moves) == 1 else None

    def undo(self) -> bool:
        thrown, self._thrown = self._thrown, None
        return thrown is not None

    def _lettered(self) -> dict[str, Move]:
        return dict(zip(ascii_lowercase, self.view.moves(), strict=False))

    def _effect(self, view: View, move: Move) -> Text:
        effects = [
            Text.assemble(("captures ", "bold"), figure_name(view.position, *victim))
            for victim in view.position.captures(view.roller, move)
        ]
        if view.roller in (after := view.after(move).position).finished:
            effects.append(Text(finishing(after, view.roller), "bold"))
        elif any(step.origin < view.rules.goal <= step.target for step in move.steps):
            effects.append(Text("reaches the goal", "bold"))
        return Text(", ").join(effects)
