"""A game of Shed in the terminal."""

from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz.cli.game_loop import Screen
from kibitz.cli.shed.cards import face, faces, layout
from kibitz.cli.shed.reports import advice_table
from kibitz.core.text import tidy
from kibitz.shed import PICK_UP, State, advise

HINTS_SHOWN = 5


class ShedScreen(Screen[State, int, State]):
    commands: ClassVar[dict[str, str]] = {
        "a card's name": "play it, from your hand or the talon; faint ones are barred",
        "x": "pick up the pile; whoever picks up the whole deck loses",
    }

    def draw(self, seat: int) -> RenderableType:
        state = self.match.state
        labels = self.names[state.seat], self.names[1 - state.seat]
        cards = layout(state.position, labels, state.pile, flipped=seat != state.seat)
        if state.draw:
            return Group(cards, Text(f"The game ends: {state.draw}.", "yellow"))
        if state.occurrence > 1:
            return Group(
                cards, Text("This position has come up twice; a third is a draw.", "yellow")
            )
        return cards

    def read(self, text: str) -> int:
        if tidy(text).lower().replace("-", "").replace(" ", "") == "pickup":
            return PICK_UP
        return self.match.state.position.deck.move(text)

    def hint(self) -> RenderableType:
        return advice_table(advise(self.match.state), HINTS_SHOWN)

    def announce(self, seat: int) -> RenderableType:
        before, move = self.match.states[-2], self.match.moves[-1]
        deck, name = before.position.deck, Text(f"{self.names[seat]}: ", "bold")
        if move == PICK_UP:
            return Text.assemble(name, "picked up ", faces(deck, before.pile, name.cell_len + 10))
        source = " from the talon" if before.position.talon >> move & 1 else ""
        return Text.assemble(name, "played ", face(deck, move), (source, "dim"))
