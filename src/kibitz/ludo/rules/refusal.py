"""Why a move is illegal, or a roll unplayable. The engine judges; this only finds the words."""

from itertools import combinations

from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import YARD, Board, rank_of, seen_by
from kibitz.ludo.rules.notation import Move, Roll, Step, both_dice, legal_moves, unpack, write_roll
from kibitz.ludo.rules.presets import WORDING
from kibitz.ludo.rules.variant import Variant


def refusal(variant: Variant, board: Board, mover: int, streak: int, move: Move) -> str:
    def legal(variant: Variant) -> list[Move]:
        moves = legal_moves(variant, board, mover, streak, move.roll)
        return [unpack(move.roll, each) for each in moves]

    choices = " or ".join(each.action for each in legal(variant)) or "pass"
    if rank_of(board, mover):
        return "a player who has finished has no more turns"
    if not move.steps:
        return f"a player who can move must: {choices}"
    if fault := _misused_dice(variant, board[mover], move):
        return fault
    # A rule is the cause if the move would be legal without it, so a new one needs nothing here.
    in_force = [name for name in WORDING if name != "teams" and getattr(variant, name, False)]
    for size in range(1, len(in_force) + 1):
        for causes in combinations(in_force, size):
            if move in legal(variant._replace(**dict.fromkeys(causes, 0))):
                wording = WORDING[causes[0]]
                return f"{wording[0].lower()}{wording[1:]}: {choices}"
    if fault := _obstacle(variant, board, mover, move):
        return fault
    if variant.dice == 2 and len(move.steps) == 1:
        return "both dice must be used, unless one brings the last figure to the goal"
    return f"{move.action} is not among the legal moves: {choices}"


def why_no_move(variant: Variant, board: Board, mover: int, streak: int, roll: Roll) -> str:
    """What stops each figure that is not yet in the goal."""
    if legal_moves(variant._replace(three_sixes=0), board, mover, streak, roll):
        return "the third six in a row is void"
    places = [place for place in board[mover][: variant.figures] if place < variant.goal]
    reasons = [_stopped(variant, board, mover, place, roll) for place in sorted(set(places))]
    if variant.dice == 2 and sum(place != YARD for place in board[mover][: variant.figures]) > 1:
        reasons.append("no two figures can take a die each")
    return "; ".join(reasons)


def _stopped(variant: Variant, board: Board, mover: int, origin: int, roll: Roll) -> str:
    if origin == YARD:
        if not engine.is_entering_roll(variant, *both_dice(roll)):
            return _entering(variant)
        return f"{_holder(variant, board, mover, 0)} is on the start square"
    target = engine.landing(variant, origin, sum(roll))
    if target > variant.last:
        return f"the figure on {origin} would overshoot the goal"
    if wall := _wall(variant, board, mover, Step(origin, target)):
        return f"{wall} is in the way of the figure on {origin}"
    return f"the figure on {origin} would land on {_holder(variant, board, mover, target)}"


def _entering(variant: Variant) -> str:
    roll = "double six" if variant.dice == 2 else "six or a one" if variant.enter_on_one else "six"
    return f"entering takes a {roll}"


def _wall(variant: Variant, board: Board, mover: int, step: Step) -> str | None:
    _, walls = engine.obstacles(variant, board, mover)
    if any(walls >> place & 1 for place in range(step.origin + 1, step.target + 1)):
        return "a block" if variant.stacking else "a figure"
    return None


def _misused_dice(variant: Variant, row: list[int], move: Move) -> str | None:
    origins = [step.origin for step in move.steps]
    for origin in origins:
        if origin not in row[: variant.figures]:
            return f"the player has no figure {'in the yard' if origin == YARD else f'on {origin}'}"
    if YARD in origins:
        if not engine.is_entering_roll(variant, *both_dice(move.roll)):
            return _entering(variant)
        if move.steps != (Step(YARD, 0),):
            return "entering uses the whole roll, and ends on the start square"
        return None
    if len(set(origins)) < len(origins):
        return "a figure that takes both dice jumps by their sum"
    if variant.last in origins:
        return f"the figure on {variant.last} has arrived, and stays there"
    targets = [step.target for step in move.steps]
    for dice in move.roll, move.roll[::-1], [sum(move.roll)]:
        if targets == [engine.landing(variant, *way) for way in zip(origins, dice, strict=False)]:
            return None
    return f"{move.action} does not match the roll {write_roll(move.roll)}"


def _obstacle(variant: Variant, board: Board, mover: int, move: Move) -> str | None:
    board = [list(row) for row in board]
    for step in sorted(move.steps, reverse=True):  # the figure in front may make room
        closed, _ = engine.obstacles(variant, board, mover)
        if step.target > variant.last:
            return f"{step} goes past the last square, {variant.last}"
        if wall := _wall(variant, board, mover, step):
            return f"{wall} is in the way of {step}"
        if closed >> step.target & 1:
            return f"{_holder(variant, board, mover, step.target)} is on {step.target}"
        engine.advance(board[mover], engine.pack(*step))
    return None


def _holder(variant: Variant, board: Board, mover: int, place: int) -> str:
    """Who is on a place where the mover cannot land."""
    if variant.stacking:
        return "an opponent's block"
    if place in board[mover]:
        return "the player's own figure"
    partner = mover ^ 2
    if variant.teams and seen_by(variant, partner, mover, place) in board[partner]:
        return "the partner's figure"
    return "a figure that cannot be captured"
