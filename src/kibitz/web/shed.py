"""Shed in the app: the table as the page lays it out, and the questions it asks."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter
from typing_extensions import TypedDict

from kibitz.core.errors import TooLargeError, check_range
from kibitz.core.game import Game
from kibitz.core.match import Match
from kibitz.core.runtime.machine import size_text, time_text
from kibitz.core.schema import Integer
from kibitz.shed.exact.analysis import AnalysisJson, first_repeat, fits_ration, is_quick_to_solve
from kibitz.shed.exact.solving import cost, known_table
from kibitz.shed.explain.advice import AdviceJson, advise
from kibitz.shed.explain.puzzles import PuzzleJson
from kibitz.shed.explain.review import ReviewJson, review
from kibitz.shed.questions import AdviseQuestion, PositionQuestion, PuzzleQuestion, SolveQuestion
from kibitz.shed.rules.notation import PICK_UP, notation_of
from kibitz.shed.rules.orders import Rule
from kibitz.shed.rules.position import Deck, Position, PositionJson
from kibitz.shed.rules.state import Phase, State
from kibitz.shed.rules.suits import read_name
from kibitz.web.jobs import Run
from kibitz.web.matches.visit import Matches
from kibitz.web.presenter import Presenter
from kibitz.web.reply import Reply

LONGEST_SOLVE = 180  # seconds, by the solver's forecast
LARGEST_SOLVE = 4e9  # bytes

EXTRAS = {
    "trump": "a trump suit of {}",
    "low": "a low suit of {}",
    "lowjoker": "a low joker",
    "highjoker": "a high joker",
}

router = APIRouter(prefix="/shed", tags=["shed"])


class LayoutJson(TypedDict):
    """The cards by place, with the hands by seat and the pile from the bottom up."""

    deck: str
    cards: Sequence[str]
    rule: Rule
    normal_play: bool
    hands: list[list[str]]
    pile: list[str]
    talon: list[str]
    mover: int
    legal: list[str]
    winner: int | None


class SuitsJson(TypedDict):
    lengths: list[int]
    extras: dict[str, int]


class LineJson(TypedDict):
    moves: list[str]
    ply: int
    layout: LayoutJson
    position: PositionJson
    solvable: bool
    quick: bool
    suits: SuitsJson | None  # None for a deck that is any other order
    repeat: tuple[int, int] | None  # the plies at which a position first comes up twice


class LaidOutPuzzleJson(PuzzleJson):
    layout: LayoutJson


class BoardJson(LayoutJson):
    draw: str | None
    start: PositionJson
    line: Sequence[str]
    phase: Phase | None
    leader: int


class LineQuestion(PositionQuestion):
    """A position along a line of moves, laid out but not solved."""

    ply: Integer | None = None  # after so many of the moves; all of them if not given
    mover: Integer = 0  # the seat that holds `hand`, and moves first

    def answer(self) -> "Line":
        self.position()  # refuses a line with an illegal move, wherever that is
        start = self.start()
        notation = notation_of(start.deck.names)
        moves = list(notation.moves(self.written()))
        ply = len(moves) if self.ply is None else self.ply
        check_range("ply", ply, 0, len(moves))
        check_range("mover", self.mover, 0, 1)
        return Line(start, notation.cards(self.pile), moves, ply, self.mover)


@dataclass(frozen=True)
class Line:
    start: Position
    first_pile: list[int]
    moves: list[int]
    ply: int
    mover: int

    def to_json(self) -> LineJson:
        position, pile = self.start, self.first_pile
        for move in self.moves[: self.ply]:
            position, pile = position.play(move), [] if move == PICK_UP else [*pile, move]
        return {
            "moves": list(map(position.deck.name, self.moves)),
            "ply": self.ply,
            "layout": layout(position, pile, (self.mover + self.ply) % 2),
            "position": position.to_json(),
            "solvable": can_solve(position),
            "quick": is_quick_to_solve(position),
            "suits": _suits(position.deck),
            "repeat": first_repeat(self.start, self.moves),
        }


def layout(position: Position, pile: Sequence[int], mover: int) -> LayoutJson:
    deck = position.deck
    hands = [deck.named(position.hand), deck.named(position.opponent)]
    return {
        "deck": deck.spec,
        "cards": deck.names,
        "rule": deck.rule,
        "normal_play": deck.normal_play,
        "hands": hands[::-1] if mover else hands,
        "pile": [deck.names[card] for card in pile],
        "talon": deck.named(position.talon),
        "mover": mover,
        "legal": list(map(deck.name, position.moves())),
        "winner": mover ^ position.is_lost if position.is_over else None,
    }


def _suits(deck: Deck) -> SuitsJson | None:
    if deck.spec.startswith("{"):
        return None
    suits = read_name(deck.spec)
    return {"lengths": suits.lengths, "extras": suits.extras}


def can_solve(position: Position, outcome_only: bool = False) -> bool:
    forecast = cost(position, outcome_only=outcome_only)
    affordable = forecast.seconds <= LONGEST_SOLVE and forecast.memory <= LARGEST_SOLVE
    if not fits_ration(position, outcome_only):
        return False
    return affordable or known_table(position, outcome_only) is not None


@router.post("/line")
async def lay_out_line(question: LineQuestion, run: Run) -> Reply[LineJson]:
    """Where the cards lie at some point of a line, and whether the app can solve that."""
    return await run.answer(question)


@router.post("/solve")
async def solve_position(question: SolveQuestion, run: Run) -> Reply[AnalysisJson]:
    """As `kibitz shed solve`, for a deck that is stored or takes a few minutes at most."""

    def work() -> AnalysisJson:
        if not fits_ration(question.position(), question.outcome_only):
            raise TooLargeError("that is too large to solve on this public server")
        if not can_solve(question.position(), question.outcome_only):
            raise TooLargeError(
                f"the app solves what takes up to {time_text(LONGEST_SOLVE)} and "
                f"{size_text(LARGEST_SOLVE)}; for more, use `kibitz shed tables build`"
            )
        return question.answer().to_json()

    return await run(work)


@router.post("/advise")
async def advise_position(question: AdviseQuestion, run: Run) -> Reply[AdviceJson]:
    """The moves in any deck, with exact values or estimates."""
    return await run.answer(question)


@router.post("/puzzle")
async def find_puzzle(question: PuzzleQuestion, run: Run) -> Reply[LaidOutPuzzleJson]:
    """A position with one good move, and its layout."""

    def work() -> LaidOutPuzzleJson:
        puzzle = question.answer()
        state = State.first(puzzle.position)
        return {**puzzle.to_json(), "layout": layout(state.position, state.pile, state.seat)}

    return await run(work)


@router.get("/matches/{match}/advice")
async def advise_match(
    match: str, store: Matches, run: Run, revision: str | None = None
) -> Reply[AdviceJson]:
    """The moves of a game in play, minding its rules for a draw. A stale `revision` gets 409."""
    return await run(lambda: advise(store.get(match, "shed").at(revision).state).to_json())


class ShedPresenter(Presenter[State, int, State]):
    def board(self, match: Match[State, int, State], seat: int) -> BoardJson:
        state = match.state
        # The cards start to be played once the hands are split and chosen.
        first = next((ply for ply, each in enumerate(match.states) if not each.phase), -1)
        return {
            **layout(state.position, state.pile, state.seat),
            "draw": state.draw,
            "start": match.states[first].position.to_json(),
            "line": () if state.phase else match.written[first:],
            "phase": state.phase,
            "leader": state.leader,
        }

    def rules_in_words(self, game: Game[State, int, State]) -> list[str]:
        deck = Deck.parse(game.spec)
        relaxed, normal = deck.rule == "relaxed", deck.normal_play
        return [_cards_in_words(deck), *["Relaxed pile"] * relaxed, *["Normal play"] * normal]

    def review(self, match: Match[State, int, State]) -> ReviewJson:
        return review(match.states, match.moves).to_json()

    def caption(self, before: State, move: int, after: State) -> str:
        deck = before.position.deck
        if before.phase == "split":
            return f"splits: {' '.join(deck.named(move))} to lead"
        if before.phase:
            return f"takes {' '.join(deck.named(move))}"
        if move == PICK_UP:
            return f"picks up {' '.join(deck.names[card] for card in before.pile)}"
        return f"plays {deck.names[move]}"


def _cards_in_words(deck: Deck) -> str:
    if not (suits := _suits(deck)):
        return f"Your own deck of {deck.size} cards"
    if deck.spec.startswith("tarot"):
        return "Tarot"
    lengths, extras = suits["lengths"], suits["extras"]
    plain = f"Suits of {', '.join(map(str, lengths))}" if lengths[1:] else f"{lengths[0]} cards"
    return " + ".join([plain, *(EXTRAS[name].format(extras[name]) for name in extras)])


PRESENTER = ShedPresenter()
