"""What the coach needs of Ludo, and its puzzles: rolls at which the natural move is wrong.

The **natural** move is that of the bot `simple`: capture, enter, get out of reach, or else advance
the leading figure.
"""

from collections.abc import Iterator
from dataclasses import replace

from kibitz.core.chance import Rng, check_seed
from kibitz.core.coaching import Coaching, Decision, Json, Judgement, Played, Puzzle, points
from kibitz.core.errors import KibitzError
from kibitz.core.runtime import progress
from kibitz.core.schema import Integer, Schema
from kibitz.ludo.bots.players import Best, Simple
from kibitz.ludo.exact.risk import risks
from kibitz.ludo.explain.advice import Choice, advise
from kibitz.ludo.explain.evaluator import Evaluator
from kibitz.ludo.explain.reasons import NOTABLE, exposure
from kibitz.ludo.explain.units import amount, equity
from kibitz.ludo.game import Ludo
from kibitz.ludo.rules.board import YARD
from kibitz.ludo.rules.notation import Move, read_roll
from kibitz.ludo.rules.presets import check_turn
from kibitz.ludo.rules.state import Setup, State, View

# Losses: up to the first a move is as good as the best, from the second it is a mistake, and from
# the third it makes a puzzle.
CLOSE, MISTAKE, CLEAR = 0.005, 0.02, 0.03
NOTABLE_STAKE = 1.5  # squares of progress that one can expect to lose by captures
FEWEST_MOVES = 3  # in a puzzle; of two, the one that is not natural would do
GAMES_TRIED = 300
UNEXPLAINED = "moved the wrong figure"


class _Place(Schema):
    setup: str
    roll: tuple[Integer, ...]
    streak: Integer = 0


class LudoCoaching(Coaching[State, Move, View]):
    levels = "random", "simple", "heuristic", "best"
    puzzle_rules = "madn,players=2"
    game: Ludo

    def state_at(self, position: Json) -> State:
        place = _Place.read(position)
        start = self.game.start(setup=place.setup)
        check_turn(start.rules, start.roller, place.streak)
        return replace(start, roll=read_roll(place.roll, start.rules), streak=place.streak)

    def judge(self, view: View, move: Move) -> Judgement:
        view = replace(view, roll=move.roll)
        if len(view.moves()) == 1:
            return Judgement(True, False, "")
        best, made = _choices(view, move)
        loss = self._share(gap := best.expected_score - made.expected_score)
        cost = points(gap) if view.rules.scoring == "win" else amount(gap, view.rules)
        text = f"{made.move.action.capitalize()} {made.reason}."
        text += f" It gives away {cost}." * (loss > CLOSE)
        return Judgement(loss <= CLOSE, loss >= MISTAKE, text)

    def decisions(self, played: Played, review: Json, seat: int) -> Iterator[Decision]:
        for ply, roll in enumerate(review["moves"]):
            if roll["player"] == seat and roll["choices"] > 1:
                move, loss = played.moves[ply], self._share(roll["loss"])
                view = replace(played.views[ply], roll=move.roll)
                yield Decision(loss, self._set(view, move, True) if loss >= MISTAKE else None)

    def puzzle(self, difficulty: int | None, seed: int) -> Puzzle:
        if difficulty is not None:
            raise KibitzError("Ludo's puzzles have no difficulty to choose")
        check_seed(seed)
        rng, rules = Rng(seed), self.game.rules
        judges = Evaluator(rules), Evaluator(rules, Best(effort=10))
        with progress.task("Looking for a puzzle") as advance:
            for _ in range(GAMES_TRIED):
                state = self.game.start(rng.bits())
                while state.mover is not None:
                    natural = Simple().choose(state, rng)
                    # The deeper search is asked only to confirm, so that no margin is a fluke.
                    if all(self._is_wrong(state, natural, judge) for judge in judges):
                        found = self._set(state, natural, False)
                        if found.kind != UNEXPLAINED:
                            return found
                    state = self.game.play(state, natural)
                advance(1)
        raise KibitzError(f"found no puzzle under the rules {rules}; try others")

    def dice(self, played: Played, seat: int) -> list[int]:
        turns = zip(played.seats, played.moves, strict=True)
        return [die for mover, move in turns if mover == seat for die in move.roll]

    def judged_by(self) -> str:
        return Evaluator(self.game.rules).source

    def _share(self, loss: float) -> float:
        """A loss as a share of all that there is to play for."""
        rules = self.game.rules
        return loss / rules.figures_each if rules.scoring == "figures" else loss

    def _is_wrong(self, view: View, move: Move, evaluator: Evaluator) -> bool:
        if len(view.moves()) < FEWEST_MOVES:
            return False
        scores = {each.move: each.evaluation.scores[view.roller] for each in evaluator.moves(view)}
        return self._share(max(scores.values()) - scores[move]) >= CLEAR

    def _set(self, view: View, wrong: Move, was_played: bool) -> Puzzle:
        best, made = _choices(view, wrong)
        kind, hint = _lesson(view, best, made)
        figures = " and ".join(
            "one in the yard" if origin == YARD else f"the one on {origin}"
            for origin in dict.fromkeys(step.origin for step in best.move.steps)
        )
        colour = view.position.colour(view.roller)
        task = f"{colour.capitalize()} rolled {' and '.join(map(str, wrong.roll))}. "
        if was_played and len(view.moves()) > 2:  # of two moves, naming one gives away the other
            task += f"You played {wrong.action}. Find a better move."
        else:
            task += "Find the best move."
        unit = {"win": "wins ", "places": "place ", "figures": "figures home: "}[view.rules.scoring]
        good, bad = (unit + equity(each.expected_score, view.rules) for each in (best, made))
        other = "Your move" if was_played else "The natural move"
        why = (
            f"{other}, {wrong.action}, {made.reason} ({bad}).",
            f"Better is {best.move.action}, which {best.reason} ({good}).",
            _threat(view, best, made),
        )
        return self._puzzle(
            position={
                "setup": str(Setup(view.position, view.roller)),
                "roll": list(wrong.roll),
                "streak": view.streak,
            },
            task=task,
            hints=(hint, f"Of your figures, move {figures}."),
            best=str(best.move),
            why=" ".join(filter(None, why)),
            kind=kind,
            played=str(wrong) if was_played else None,
            loss=self._share(best.expected_score - made.expected_score) * was_played,
        )


def _choices(view: View, move: Move) -> tuple[Choice, Choice]:
    """The best move of a roll, and the one that leaves the same position as `move`."""
    ranked = advise(view.position, move.roll, view.roller, streak=view.streak).moves
    after = view.after(move).position
    return ranked[0], next(choice for choice in ranked if choice.position == after)


def _threat(view: View, best: Choice, made: Choice) -> str:
    """The threat that the better move has and the other lacks, in words, if there is one."""
    kept, lost = (
        {
            (each.player, each.place): each.risk
            for each in risks(choice.position, view.roller, 1).figures
        }
        for choice in (best, made)
    )
    gained = [
        figure for figure in kept if figure in lost and kept[figure] - lost[figure] >= 2 * NOTABLE
    ]
    if not gained:
        return ""
    player, place = victim = max(gained, key=lambda figure: figure[1])
    name = f"{view.position.colour(player)}'s {place}"
    odds = f"{kept[victim]:.0%} of your rolls, against {lost[victim]:.0%}"
    return f"It has {name} within reach of {odds}."


def _lesson(view: View, best: Choice, made: Choice) -> tuple[str, str]:
    """The kind of a mistake, and a hint that says what to think about."""

    def enters(choice: Choice) -> bool:
        return any(step.origin == YARD for step in choice.move.steps)

    def at_stake(choice: Choice) -> float:
        places = choice.position.figures[view.roller]
        return sum(risk * (place + 1) for risk, place in zip(choice.risks, places, strict=True))

    if len(best.captures) > len(made.captures):
        return "missed a capture", "Look for a figure that you can hit."
    if len(best.captures) < len(made.captures):
        return "captured at too high a price", "A capture is not always worth what it leaves."
    if enters(best) != enters(made):
        if enters(best):
            return "left a figure in the yard", "Think about how many figures you have in play."
        return "entered when another move was urgent", "The yard can wait. What cannot?"
    if at_stake(made) > at_stake(best) + NOTABLE_STAKE:
        was = exposure(view.position, view.roller)
        if any(was[step.origin] >= NOTABLE for step in best.move.steps):
            return "left a figure in danger", "Which of your figures has most to lose just now?"
        return "moved into danger", "Count what could hit each figure where it lands."
    if _threat(view, best, made):
        return "gave up a threat", "Which of your figures is well placed where it stands?"
    if at_stake(made) < at_stake(best) - NOTABLE_STAKE:
        return "played too safe", "The safest move is not always the best."
    return UNEXPLAINED, "Think about what each figure can do next turn."


COACHING = LudoCoaching
