"""A game of Shed in the terminal."""

from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text

from kibitz.cli.game_loop import Screen
from kibitz.cli.output import table
from kibitz.cli.shed.cards import face, faces, layout, move_face
from kibitz.cli.shed.reports import advice_table
from kibitz.core.text import tidy
from kibitz.shed import PICK_UP, State, advise
from kibitz.shed.rules.state import read_move

HINTS_SHOWN = 5


class ShedScreen(Screen[State, int, State]):
    commands: ClassVar[dict[str, str]] = {
        "a card's name": "play it, from your hand or the talon; faint ones are barred",
        "x": "pick up the pile",
    }

    def draw(self, seat: int) -> RenderableType:
        state = self.match.state
        if state.phase:
            return _offer(state)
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
        state, word = self.match.state, tidy(text).lower().replace("-", "").replace(" ", "")
        if state.phase == "choose" and word.removesuffix("s") in ("lead", "follow"):
            return state.position.hand if word.startswith("lead") else state.position.opponent
        return PICK_UP if word == "pickup" and not state.phase else read_move(state, text)

    def hint(self) -> RenderableType:
        return advice_table(advise(self.match.state), HINTS_SHOWN)

    def announce(self, seat: int) -> RenderableType:
        before, move = self.match.states[-2], self.match.moves[-1]
        deck, name = before.position.deck, Text(f"{self.names[seat]}: ", "bold")
        if before.phase == "split":
            return Text.assemble(
                name, "split the deck; the lead goes to ", move_face(deck, before.phase, move)
            )
        if before.phase:
            role = "leads" if move == before.position.hand else "follows"
            return Text.assemble(
                name, f"took the hand that {role}, ", move_face(deck, before.phase, move)
            )
        if move == PICK_UP:
            return Text.assemble(name, "picked up ", faces(deck, before.pile, name.cell_len + 10))
        source = " from the talon" if before.position.talon >> move & 1 else ""
        return Text.assemble(name, "played ", face(deck, move), (source, "dim"))


def _offer(state: State) -> RenderableType:
    """The deck to be split, or the two hands to choose from."""
    position, grid = state.position, table("", "")
    for label, cards in (
        ("Deck", position.talon),
        ("Leads", position.hand),
        ("Follows", position.opponent),
    ):
        if cards:
            grid.add_row(Text(label, "dim"), move_face(position.deck, state.phase, cards))
    if state.phase == "split":
        return Group(
            grid, "Type the cards of the hand that leads. Your opponent then takes either hand."
        )
    return Group(grid, "Take a hand: type `lead`, `follow`, or one of its cards.")
