"""Why a move is illegal. The engine has already judged it; this only finds the words."""

from kibitz.ludo.rules import engine
from kibitz.ludo.rules.engine import YARD, Board, Law
from kibitz.ludo.rules.notation import Move, Step, both_dice, write_roll


def refusal(
    law: Law, board: Board, mover: int, streak: int, move: Move, legal: list[tuple[Step, ...]]
) -> str:
    choices = " or ".join(Move(move.roll, steps).action for steps in legal)
    if engine.is_void(law, streak, move.roll[0]):
        return "the third six in a row is void"
    if not move.steps:
        return f"a player who can move must: {choices}"
    if fault := _misused_dice(law, board[mover], move) or _obstacle(law, board, mover, move):
        return fault
    if len(move.steps) == 1 and legal != [(Step(YARD, 0),)] and _pips(move) != [sum(move.roll)]:
        return "both dice must be used, unless one wins the game"
    if legal == [(Step(YARD, 0),)]:
        return f"a roll of {write_roll(move.roll)} must enter a figure"
    if law.must_clear_start and board[mover][0] == YARD and legal[0][0].origin == 0:
        return "the start square must be cleared while figures wait in the yard"
    return f"a capture must be made: {choices}"


def _pips(move: Move) -> list[int]:
    return sorted(target - origin for origin, target in move.steps)


def _misused_dice(law: Law, row: list[int], move: Move) -> str | None:
    origins = [step.origin for step in move.steps]
    for origin in origins:
        if origin not in row[: law.figures]:
            return f"the player has no figure {'in the yard' if origin == YARD else f'on {origin}'}"
    if YARD in origins:
        if not engine.is_entering_roll(law, *both_dice(move.roll)):
            return f"entering takes a {'six' if law.dice == 1 else 'double six'}"
        if move.steps != (Step(YARD, 0),):
            return "entering uses the whole roll, and ends on the start square"
        return None
    if len(set(origins)) < len(origins):
        return "a figure that takes both dice jumps by their sum"
    if _pips(move) not in (sorted(move.roll), [sum(move.roll)], *([die] for die in move.roll)):
        return f"{move.action} does not match the roll {write_roll(move.roll)}"
    return None


def _obstacle(law: Law, board: Board, mover: int, move: Move) -> str | None:
    board = [list(row) for row in board]
    for step in sorted(move.steps, reverse=True):  # the figure in front may make room
        closed, wall = engine.closed_places(law, board[mover]), engine.walls(law, board, mover)
        if step.target > law.last:
            return f"{step} goes past the last square, {law.last}"
        if closed >> step.target & 1:
            return f"the player's own figure is on {step.target}"
        if any(wall >> place & 1 for place in range(step.origin + 1, step.target + 1)):
            cause = "an opponent's block" if law.blocks else "a figure in the goal"
            return f"{cause} is in the way of {step}"
        engine.advance(board[mover], engine.pack(*step))
    return None
