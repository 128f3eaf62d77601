"""Ludo in the app: what the page draws, and the questions that it asks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from fastapi import APIRouter
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.game import AnyBot, Game
from kibitz.core.match import Match
from kibitz.core.schema import Integer, Schema
from kibitz.ludo.bots.players import Best, read_bot
from kibitz.ludo.exact.risk import RisksJson
from kibitz.ludo.explain.advice import AdviceJson
from kibitz.ludo.explain.evaluator import Evaluator, Source
from kibitz.ludo.explain.reasons import finishing
from kibitz.ludo.explain.review import ReviewJson, review
from kibitz.ludo.questions import Figures
from kibitz.ludo.questions.advice import AdviseQuestion
from kibitz.ludo.questions.risk import RiskQuestion, TargetRiskJson
from kibitz.ludo.rules.board import YARD
from kibitz.ludo.rules.geometry import COLOURS, Point, geometry
from kibitz.ludo.rules.notation import Move, read_move
from kibitz.ludo.rules.position import Position, first_roller, why_stuck
from kibitz.ludo.rules.presets import (
    FAMILIAR,
    PRESETS,
    SCORING_WORDS,
    WORDING,
    Familiar,
    Rules,
    check_turn,
    in_words,
    nearest_familiar,
)
from kibitz.ludo.rules.state import Setup, State, View, ViewJson
from kibitz.web.jobs import Run
from kibitz.web.presenter import Presenter
from kibitz.web.reply import Reply

# A deeper search takes many seconds, and cannot be cancelled.
MOST_EFFORT = 10
DEEPEST_RISK = 5
MOST_ROLLOUTS = 2000
FIRST_OFFERED = "madn"

router = APIRouter(prefix="/ludo", tags=["ludo"])


class LayoutJson(TypedDict):
    """A board. Its lists go by seat, whether or not the seat is taken."""

    preset: str
    dice: int
    size: int
    walk: int  # the first place off the track
    goal: int
    stacking: bool
    seats: Sequence[int]  # each player's
    colours: Sequence[str]
    most_players: int  # on any side of the preset's board
    ring: Sequence[Point]
    safe: Sequence[Point]
    paths: Sequence[Sequence[Point]]
    yards: Sequence[Sequence[Point]]


class SceneJson(ViewJson):
    """A view, with all that it takes to draw it."""

    options: dict[str, bool | int | str]
    rule_set: str  # the title of the nearest
    layout: LayoutJson


class BoardPresetJson(SceneJson):
    blurb: str


class FamiliarJson(TypedDict):
    title: str
    blurb: str
    rules: str
    preset: str
    added: list[str]  # the house rules that it adds to its preset, in words


class LudoPresetsJson(TypedDict):
    presets: list[BoardPresetJson]
    rule_sets: list[FamiliarJson]
    wording: dict[str, str]  # of each rule that is on or off
    scorings: dict[str, str]


class MomentJson(SceneJson):
    text: str
    setup: str
    at_start: bool


class ChancesJson(TypedDict):
    chances: Sequence[float]
    figures: Sequence[float]
    scores: Sequence[float]
    errors: None
    source: Source
    exact: bool


class LegalMoveJson(TypedDict):
    move: str
    roll: Sequence[int]
    steps: list[list[int]]
    why_no_move: str | None


class LastMoveJson(LegalMoveJson):
    player: int


class LudoBoardJson(SceneJson):
    moves: list[LegalMoveJson]
    last: LastMoveJson | None
    real_dice: Sequence[int]


class Moment(Schema):
    """A position, and who is about to roll in it."""

    rules: str | None = None
    figures: Figures | None = Field(None, description="The start, if left out.")
    finished: list[Integer] = Field([], description="Who has, the first first.")
    mover: Integer = 0
    streak: Integer = Field(0, description="This turn's failed tries, or sixes in a row.")
    move: str | None = Field(None, description="To make first, with its roll: `6: enter`.")

    def view(self) -> View:
        rules, figures = self.rules, self.figures
        position = Position.start(rules) if figures is None else Position(figures, rules)
        if set(self.finished) == set(position.finished):  # else the figures have since been moved
            position = Position(position.figures, position.rules, self.finished)
        check_turn(position.rules, self.mover, self.streak)
        view = View(position, first_roller(position, self.mover), None, self.streak)
        return view if self.move is None else view.after(read_move(self.move, position.rules))


@router.get("/presets")
def list_presets() -> Reply[LudoPresetsJson]:
    """The presets with their boards, the familiar rule sets, and each option in words."""
    presets = sorted(PRESETS.values(), key=lambda each: (each.preset != FIRST_OFFERED, each.dice))
    return Reply(
        {
            "presets": [
                {"blurb": rules.blurb, **_scene(View(Position.start(rules), 0, None))}
                for rules in presets
            ],
            "rule_sets": [
                _familiar(each)
                for rules in presets
                for each in FAMILIAR
                if Rules.read(each.spec).preset == rules.preset
            ],
            "wording": WORDING,
            "scorings": SCORING_WORDS,
        }
    )


@router.post("/position")
async def read_position(moment: Moment, run: Run) -> Reply[MomentJson]:
    """A position as it was read, with its board and the setup that starts a match from it."""

    def work() -> MomentJson:
        position = (view := moment.view()).position
        return {
            **_scene(view),
            "text": str(position),
            "setup": str(Setup(position, view.mover or 0)),
            "at_start": position == Position.start(position.rules),
        }

    return await run(work)


@router.post("/chances")
async def estimate_chances(moment: Moment, run: Run) -> Reply[ChancesJson]:
    """Each player's winning chance, expected figures in the goal, and expected score."""

    def work() -> ChancesJson:
        evaluator = Evaluator((view := moment.view()).rules)
        found = evaluator.position(view)
        return {
            "chances": found.chances,
            "figures": found.figures,
            "scores": found.scores,
            "errors": None,
            "source": evaluator.source,
            "exact": evaluator.source == "table",
        }

    return await run(work)


@router.post("/advise")
async def advise_roll(question: AdviseQuestion, run: Run) -> Reply[AdviceJson]:
    """What `kibitz ludo advise --json` says, up to effort 10 and 2,000 rollouts."""
    PRESENTER.check_bot(read_bot(question.bot, Position(question.figures, question.rules).rules))
    return await run.answer(question)


@router.post("/risk")
async def find_risks(question: RiskQuestion, run: Run) -> Reply[RisksJson | TargetRiskJson]:
    """What `kibitz ludo risk --json` says, up to depth 5."""
    check_range("depth in the app", question.depth, 1, DEEPEST_RISK)
    return await run.answer(question)


class LudoPresenter(Presenter[State, Move, View]):
    def board(self, match: Match[State, Move, View], seat: int) -> LudoBoardJson:
        view = match.game.view(match.state, seat)
        last: LastMoveJson | None = None
        if match.moves:
            before = match.states[-2]
            last = {"player": before.roller, **_describe(before, match.moves[-1])}
        moves = [_describe(view, move) for move in _moves(view)]
        return {**_scene(view), "moves": moves, "last": last, "real_dice": match.state.real_dice}

    def caption(self, before: State, move: Move, after: State) -> str:
        rows = enumerate(zip(before.position.figures, after.position.figures, strict=True))
        hit = [player for player, (was, now) in rows if now.count(YARD) > was.count(YARD)]
        parts = [f"{'+'.join(map(str, move.roll))} · {_label(move)}"]
        if hit:
            parts.append(f"captures {' and '.join(map(before.position.colour, hit))}")
        if before.mover in after.position.finished:
            parts.append(finishing(after.position, before.roller))
        return ", ".join(parts)

    def rules_in_words(self, game: Game[State, Move, View]) -> list[str]:
        return in_words(Rules.read(game.spec))

    def review(self, match: Match[State, Move, View]) -> ReviewJson:
        return review(match.states, match.moves).to_json()

    def forced(self, state: State) -> Move | None:
        if state.roll is None:
            return None
        first, *others = state.moves()
        return None if others else first

    def may_undo(self, match: Match[State, Move, View]) -> bool:
        """A roll that was typed in may have been mistyped."""
        return bool(match.state.real_dice)

    def check_bot(self, bot: AnyBot) -> None:
        if isinstance(bot, Best):
            check_range("effort in the app", bot.effort, 0, MOST_EFFORT)
            check_range("rollouts in the app", bot.rollouts, 0, MOST_ROLLOUTS)


PRESENTER = LudoPresenter()


def _familiar(familiar: Familiar) -> FamiliarJson:
    title, blurb, spec = familiar
    preset, *switches = spec.split(",")
    added = [WORDING[name] for name in switches]
    return {"title": title, "blurb": blurb, "rules": spec, "preset": preset, "added": added}


def _scene(view: View) -> SceneJson:
    rules = view.rules
    return {
        **view.to_json(),
        "options": {name: getattr(rules, name) for name in rules.options()},
        "rule_set": nearest_familiar(rules).title,
        "layout": _layout(rules),
    }


def _layout(rules: Rules) -> LayoutJson:
    board = geometry(rules)
    return {
        "preset": rules.preset,
        "dice": rules.dice,
        "walk": rules.walk,
        "goal": rules.goal,
        "stacking": rules.stacking,
        "seats": rules.seats,
        "colours": COLOURS[: rules.course.seats],
        "most_players": rules.courses[-1].seats,
        "size": board.size,
        "ring": board.ring,
        "safe": board.safe,
        "paths": board.paths,
        "yards": board.yards,
    }


def _moves(view: View) -> Iterator[Move]:
    """The moves of the roll; where real dice are still to be thrown, those of every roll."""
    every = combinations_with_replacement(range(1, 7), view.rules.dice)
    for roll in [view.roll] if view.roll else every:
        yield from replace(view, roll=roll).moves()


def _describe(view: View, move: Move) -> LegalMoveJson:
    why = None if move.steps else why_stuck(view.position, view.roller, move.roll, view.streak)
    steps = [list(step) for step in move.steps]
    return {"move": move.action, "roll": move.roll, "steps": steps, "why_no_move": why}


def _label(move: Move) -> str:
    return ", ".join(map(str, move.steps)).replace(">", "→") or "no move"
