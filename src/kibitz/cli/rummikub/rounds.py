"""Several rounds in the terminal: a match with its score pad, and the review of one round."""

from pathlib import Path

from rich.text import Text

from kibitz.cli.game_loop import GameLoop, ask
from kibitz.cli.output import printable, show
from kibitz.cli.rummikub.drawing import score_pad
from kibitz.cli.rummikub.screen import RummikubScreen
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.state import Move, State, View


class RoundsLoop(GameLoop[State, Move, View]):
    def __init__(self, rounds: Rounds, notation: Notation, path: Path) -> None:
        self.rounds, self.notation = rounds, notation
        super().__init__(self._screen(), path)

    def play(self) -> None:
        rounds = self.rounds
        while True:
            show("", Text(f"Round {len(rounds.games)} of {rounds.length}", "bold"))
            super().play()
            if self.match.mover is not None:
                return
            show("", score_pad(rounds.pad))
            if rounds.over:
                leaders = [printable(rounds.pad.players[player]) for player in rounds.pad.leaders]
                verb = "is shared by" if len(leaders) > 1 else "goes to"
                show("", Text(f"The match {verb} {' and '.join(leaders)}.", "bold"))
                return
            if None in self.bots:
                line = ask("Press Enter for the next round, or type `quit`: ")
                if line is None or line.lower() in ("quit", "exit"):
                    return
            rounds.deal()
            self.take_up(self._screen())
            self.save()

    def over(self) -> bool:
        return self.rounds.over

    def save(self) -> None:
        self.file.save(self.rounds.to_json())

    def _screen(self) -> RummikubScreen:
        screen = RummikubScreen(self.rounds.games[-1], self.notation, self.rounds.pad)
        screen.names = list(map(printable, self.rounds.names(len(self.rounds.games) - 1)))
        return screen
