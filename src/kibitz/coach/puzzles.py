"""Setting a puzzle, judging an answer to it, and the tutor's second look."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from kibitz.catalog import GAMES, load_game
from kibitz.core.coaching import AnyCoaching, Judgement
from kibitz.core.coaching import Puzzle as Puzzle
from kibitz.core.errors import KibitzError, pick
from kibitz.core.game import AnyGame
from kibitz.core.match import AnyMatch, Match
from kibitz.core.seats import PERSON


def coaching_type(name: str) -> type[AnyCoaching]:
    module = f"kibitz.{pick('game', name, GAMES)}"
    if not hasattr(import_module(module), "__path__") or not find_spec(f"{module}.coaching"):
        raise KibitzError(f"there is no coach for {name}")
    found: type[AnyCoaching] = import_module(f"{module}.coaching").COACHING
    return found


def coaching_for(game: AnyGame) -> AnyCoaching:
    return coaching_type(game.name)(game)


def puzzle(game: str, difficulty: int | None = None, seed: int = 0, rules: str = "") -> Puzzle:
    """A new puzzle. For Shed, `rules` is the deck; Ludo's puzzles have no difficulty.

    >>> found = puzzle("shed", difficulty=1, seed=1, rules="7")
    >>> found.task, attempt(found, found.best).is_good
    ('Find the one move that wins.', True)
    """
    kind = coaching_type(game)
    return kind(load_game(game, rules or kind.puzzle_rules)).puzzle(difficulty, seed)


def match_at(puzzle: Puzzle) -> AnyMatch:
    """A match that stands at the puzzle's position, for whatever draws matches."""
    game = load_game(puzzle.game, puzzle.rules)
    state = coaching_for(game).state_at(puzzle.position)
    if (mover := game.mover(state)) is None:
        raise KibitzError("in that position the game is over")
    others = iter(range(1, game.players))
    players = [
        "you" if seat == mover else f"{PERSON}Opponent {next(others) if game.players > 2 else ''}"
        for seat in range(game.players)
    ]
    match = Match(game, players=[player.strip() for player in players])
    match.states = [state]
    return match


def attempt(puzzle: Puzzle, move: str) -> Judgement:
    """Judge an answer, in the game's notation. Any move as good as the solution is right."""
    match = match_at(puzzle)
    game, state = match.game, match.state
    made, best = game.read_move(state, move), game.read_move(state, puzzle.best)
    after = game.play(state, made)
    # An estimate may differ a little from the review's, but it must not contradict the puzzle.
    if after == game.play(state, best):
        return Judgement(True, False, "")
    judgement = coaching_for(game).judge_answer(game.view(state, match.mover or 0), made, best)
    if puzzle.played and after == game.play(state, game.read_move(state, puzzle.played)):
        return Judgement(False, True, f"That is what you played in the game. {judgement.text}")
    if judgement.is_good:
        return judgement._replace(text=f"{judgement.text} That is as good as Kibitz's answer.")
    return judgement


def steps(puzzle: Puzzle) -> list[str]:
    """How the solution is carried out, if that takes explaining."""
    match = match_at(puzzle)
    game, state = match.game, match.state
    view = game.view(state, match.mover or 0)
    return coaching_for(game).steps(view, game.read_move(state, puzzle.best))


def second_look(match: AnyMatch, move: Any) -> str | None:
    """What the tutor says of a move that is about to be played: nothing, unless it is a mistake."""
    game, state = match.game, match.state
    game.play(state, move)  # refuses an illegal move
    judgement = coaching_for(game).judge(game.view(state, match.mover or 0), move)
    return judgement.text if judgement.is_mistake else None
