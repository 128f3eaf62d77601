"""What the coach needs of Shed. A move is as good as the best if it has the same result."""

from collections.abc import Iterator

from kibitz.core.coaching import Coaching, Decision, Json, Judgement, Played, Puzzle
from kibitz.core.schema import Schema
from kibitz.shed.exact.analysis import has_exact_moves
from kibitz.shed.exact.value import Value
from kibitz.shed.explain.advice import Estimate, advise
from kibitz.shed.explain.puzzles import USUAL_DECK, USUAL_DIFFICULTY, puzzle
from kibitz.shed.explain.review import DOUBTFUL
from kibitz.shed.game import Shed
from kibitz.shed.rules.notation import PICK_UP
from kibitz.shed.rules.position import Position
from kibitz.shed.rules.state import State

CHANCES = {"win": 1.0, "draw": 0.5, "loss": 0.0}
CLOSE = 0.05  # of the chance of winning; estimates that differ by less are taken as equal
EFFORT = 2
LINE = 5  # the moves of the best line that a solution tells


class _Place(Schema):
    setup: str


class ShedCoaching(Coaching[State, int, State]):
    levels = "random", "easy", "medium", "hard", "best"
    puzzle_rules = USUAL_DECK
    game: Shed

    def state_at(self, position: Json) -> State:
        return self.game.start(setup=_Place.read(position).setup)

    def judge(self, view: State, move: int) -> Judgement:
        if view.phase:  # there are too many ways to split a deck to call one of them the answer
            return Judgement(True, False, "")
        values = dict(advise(view, EFFORT).moves)
        value, best = values[move], next(iter(values.values()))
        loss = _chance(best.to_json()) - _chance(value.to_json())
        text = _outcome(view, move, value)
        if loss < CLOSE and isinstance(best, Value) and best.result == "win" and value != best:
            text += f" The quickest is a {best}."
        return Judgement(loss < CLOSE, loss >= DOUBTFUL / 2, text)

    def decisions(self, played: Played, review: Json, seat: int) -> Iterator[Decision]:
        for ply, (state, note) in enumerate(zip(played.views, review["moves"], strict=True)):
            if note["seat"] != seat or state.phase or len(state.position.moves()) < 2:
                continue
            loss = _chance(note["better"]) - _chance(note) if note["better"] else 0.0
            is_mistake = note["mark"] in ("blunder", "doubtful")
            # A puzzle has no past, so a mistake that turned on repetition does not make one.
            if is_mistake and self.judge(State.first(state.position), played.moves[ply]).is_mistake:
                yield Decision(loss, self.posed(state.position, played.moves[ply], loss))
            else:
                yield Decision(loss)

    def puzzle(self, difficulty: int | None, seed: int) -> Puzzle:
        wanted = USUAL_DIFFICULTY if difficulty is None else difficulty
        return self.posed(puzzle(self.game.deck, wanted, seed).position)

    def judged_by(self) -> str:
        return "exact" if has_exact_moves(self.game.start()) else "estimates"

    def posed(self, position: Position, played: int | None = None, loss: float = 0) -> Puzzle:
        state, deck = State.first(position), position.deck
        (best, value), *others = advise(state, EFFORT).moves
        aim = "is much better"
        if isinstance(value, Value):
            aim = "wins" if value.result == "win" else "holds the draw"
        why = f"{_outcome(state, best, value)} The best line begins {_line(state)}."
        if played is None:
            task, kind = f"Find the one move that {aim}.", "the one good move"
        else:
            task, kind = f"Find a move that {aim}.", _kind(position, played, best)
            if len(others) > 1:  # of two moves, naming one gives away the other
                task = f"You {_did(position, played)}. {task}"
            why += f" In the game: {_outcome(state, played, dict(others)[played])}"
        return self._puzzle(
            position={"setup": str(position)},
            task=task,
            hints=_hints(position, best, worst=next(m for m, _ in others[::-1])),
            best=deck.name(best),
            why=why,
            kind=kind,
            played=None if played is None else deck.name(played),
            loss=loss,
        )


def _chance(rated: Json) -> float:
    """A draw counts half, and an estimate runs from -1 to 1."""
    return CHANCES[rated["result"]] if "result" in rated else float(rated["estimate"] + 1) / 2


def _did(position: Position, move: int) -> str:
    return "picked up" if move == PICK_UP else f"played {position.deck.name(move)}"


def _outcome(state: State, move: int, value: Value | Estimate) -> str:
    """What a move comes to, and the reply to one that does not win."""
    deck = state.position.deck
    name = "Picking up" if move == PICK_UP else f"Playing {deck.name(move)}"
    if isinstance(value, Estimate):
        return f"{name} leaves you a chance of about {_chance(value.to_json()):.0%}."
    text = f"{name} is a {value}."
    if value.result != "win" and (replies := advise(state.play(move), EFFORT).moves):
        reply = replies[0][0]
        answer = "picks up" if reply == PICK_UP else f"answers with {deck.name(reply)}"
        text += f" Your opponent {answer}."
    return text


def _line(state: State) -> str:
    moves: list[str] = []
    while len(moves) < LINE and not state.is_over:
        move = advise(state, EFFORT).moves[0][0]
        moves.append("pick up" if move == PICK_UP else state.position.deck.name(move))
        state = state.play(move)
    return ", ".join(moves)


def _hints(position: Position, best: int, worst: int) -> tuple[str, ...]:
    ruled_out = "Do not pick up." if worst == PICK_UP else f"It is not {position.deck.name(worst)}."
    if best == PICK_UP:
        return ruled_out, "You need not play a card at all."
    source = position.talon if position.talon >> best & 1 else position.hand
    cards = [
        move for move in position.moves() if move not in (PICK_UP, worst) and source >> move & 1
    ]
    half = cards[: (len(cards) + 1) // 2]
    half = half if best in half else cards[len(half) :]
    where = "the talon" if source == position.talon else "your hand"
    names = " or ".join(map(position.deck.name, half))
    if not position.talon or not position.hand:
        return ruled_out, f"Look at {names}."
    return ruled_out, f"Play a card from {where}.", f"Look at {names}."


def _kind(position: Position, played: int, best: int) -> str:
    if PICK_UP in (played, best):
        return "picked up too soon" if played == PICK_UP else "should have picked up"
    if position.talon >> played & 1 != position.talon >> best & 1:
        return "left the talon alone" if position.talon >> best & 1 else "took from the talon"
    if position.deck.above[best] >> played & 1:
        return "played too high a card"
    is_lower = position.deck.above[played] >> best & 1
    return "played too low a card" if is_lower else "played the wrong suit"


COACHING = ShedCoaching
