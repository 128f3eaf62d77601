"""Several rounds in the terminal: a match with its score pad, and the review of one round."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from kibitz.cli.game_loop import GameLoop, ask
from kibitz.cli.output import print_json, printable, show
from kibitz.cli.rummikub.drawing import score_pad
from kibitz.cli.rummikub.review import draw_review, reviewed
from kibitz.cli.rummikub.screen import RummikubScreen
from kibitz.cli.saving import Autosave
from kibitz.core.coaching import Played
from kibitz.core.errors import check_range
from kibitz.core.seats import is_person
from kibitz.rummikub.coaching.turns import followed_round
from kibitz.rummikub.explain.review import ReviewJson
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.state import Move, State, View


class RoundsLoop(GameLoop[State, Move, View]):
    def __init__(self, rounds: Rounds, notation: Notation, file: Autosave, tutor: bool) -> None:
        self.rounds, self.notation = rounds, notation
        super().__init__(self._screen(), file, tutor)

    def play(self) -> None:
        while True:
            rounds = self.rounds
            show("", Text(f"Round {rounds.number} of {rounds.length}", "bold"))
            super().play()
            if not self.match.over:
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
            self.rounds = rounds.deal()
            self.take_up(self._screen())
            self.save()

    def over(self) -> bool:
        return self.rounds.over

    def save(self) -> None:
        self.file.save(self.rounds.to_json())

    def _screen(self) -> RummikubScreen:
        return RummikubScreen(self.rounds.games[-1], self.notation, self.rounds)


def review_played(stored: Mapping[str, Any], number: int | None, as_json: bool) -> None:
    rounds = Rounds.from_json(stored)
    first = len(rounds.carried) + 1
    begun = [n for n, played in enumerate(rounds.games, first) if played.moves] or [first]
    number = begun[-1] if number is None else number
    check_range("the round", number, first, begun[-1])
    played = rounds.games[number - first]
    people = [seat for seat, player in enumerate(played.players) if is_person(player)]
    review = reviewed(Played.of(played))
    _show(review, rounds.until(number).names, people, number, begun, as_json)


def review_followed(stored: Mapping[str, Any], number: int | None, as_json: bool) -> None:
    game = FollowedGame.from_json(stored)
    review, followed = reviewed(followed_round(game, number)), game.followed_rounds
    _show(review, game.reviewed_players(number), [0], number or followed[-1], followed, as_json)


def _show(
    review: ReviewJson,
    names: Sequence[str],
    people: list[int],
    number: int,
    numbers: list[int],
    as_json: bool,
) -> None:
    if as_json:
        print_json({"game": Rummikub.name, "players": names, "round": number, **review})
        return
    if len(numbers) > 1:
        others = ", ".join(str(other) for other in numbers if other != number)
        show(
            Text.assemble(
                (f"Round {number}", "bold"), (f"  (--round picks another: {others})", "dim")
            )
        )
    draw_review(review, names, people)
