"""Ludo in the app: what the page draws, and the questions that it asks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import Field

from kibitz.core.errors import check_range
from kibitz.core.game import AnyBot
from kibitz.core.match import Match
from kibitz.core.schema import Integer, Schema
from kibitz.ludo.bots.players import Best
from kibitz.ludo.game import Ludo
from kibitz.ludo.learned.evaluation import outlook
from kibitz.ludo.questions import AdviseQuestion, Figures, RiskQuestion
from kibitz.ludo.rules.engine import YARD
from kibitz.ludo.rules.geometry import geometry
from kibitz.ludo.rules.notation import Move, read_move
from kibitz.ludo.rules.position import Position
from kibitz.ludo.rules.presets import PRESETS, Rules, check_turn
from kibitz.ludo.rules.state import Setup, State, View
from kibitz.web.jobs import Json, Run
from kibitz.web.presenter import Presenter

# A deeper search takes many seconds, and cannot be cancelled.
MOST_EFFORT = 10
DEEPEST_RISK = 5
MOST_ROLLOUTS = 2000
FIRST_OFFERED = "madn"

router = APIRouter(prefix="/ludo", tags=["ludo"])


class Moment(Schema):
    """A position, and who is about to roll in it."""

    rules: str | None = None
    figures: Figures | None = Field(None, description="The start, if left out.")
    mover: Integer = 0
    streak: Integer = Field(0, description="This turn's failed tries, or sixes in a row.")
    move: str | None = Field(None, description="To make first, with its roll: `6: enter`.")

    def view(self) -> View:
        rules, figures = self.rules, self.figures
        position = Position.start(rules) if figures is None else Position(figures, rules)
        check_turn(position.rules, self.mover, self.streak)
        view = View(position, self.mover if position.winner is None else None, None, self.streak)
        return view if self.move is None else view.after(read_move(self.move, position.rules))


@router.get("/presets")
def list_presets() -> Json:
    """Each preset with its options and its board, in the order that the app offers them."""
    presets = sorted(
        PRESETS.values(), key=lambda rules: (rules.preset != FIRST_OFFERED, rules.dice)
    )
    return {
        "presets": [
            {"blurb": rules.blurb, **_scene(View(Position.start(rules), 0, None))}
            for rules in presets
        ]
    }


@router.post("/position")
async def read_position(moment: Moment, run: Run) -> Response:
    """A position as it was read, with its board and the setup that starts a match from it."""

    def work() -> Json:
        view = moment.view()
        setup = Setup(view.position, view.mover or 0)
        return {**_scene(view), "text": str(view.position), "setup": str(setup)}

    return await run(work)


@router.post("/chances")
async def estimate_chances(moment: Moment, run: Run) -> Response:
    """Each player's chance of winning, and the figures that they can expect in the goal."""

    def work() -> Json:
        view = moment.view()
        return outlook(view.position, view.mover, view.streak).to_json()

    return await run(work)


@router.post("/advise")
async def advise_roll(question: AdviseQuestion, run: Run) -> Response:
    """What `kibitz ludo advise --json` says, up to effort 10 and 2,000 rollouts."""
    PRESENTER.check_bot(Ludo().bot(question.bot))
    return await run.answer(question)


@router.post("/risk")
async def find_risks(question: RiskQuestion, run: Run) -> Response:
    """What `kibitz ludo risk --json` says, up to depth 5."""
    check_range("depth in the app", question.depth, 1, DEEPEST_RISK)
    return await run.answer(question)


class LudoPresenter(Presenter[State, Move, View]):
    def board(self, match: Match[State, Move, View], seat: int) -> Json:
        view, last = match.game.view(match.state, seat), None
        if match.moves:
            last = {"player": match.states[-2].mover, **_describe(match.moves[-1])}
        return {**_scene(view), "moves": [_describe(move) for move in _moves(view)], "last": last}

    def caption(self, before: State, move: Move, after: State) -> str:
        rows = enumerate(zip(before.position.figures, after.position.figures, strict=True))
        hit = [player for player, (was, now) in rows if now.count(YARD) > was.count(YARD)]
        victims = " and ".join(map(before.position.colour, hit))
        text = f"{'+'.join(map(str, move.roll))} · {_label(move)}"
        return f"{text}, captures {victims}" if hit else text

    def forced(self, state: State) -> Move | None:
        if state.roll is None:
            return None
        first, *others = state.moves()
        return None if others else first

    def check_bot(self, bot: AnyBot) -> None:
        if isinstance(bot, Best):
            check_range("effort in the app", bot.effort, 0, MOST_EFFORT)
            check_range("rollouts in the app", bot.rollouts, 0, MOST_ROLLOUTS)


PRESENTER = LudoPresenter()


def _scene(view: View) -> Json:
    """A view, with all that it takes to draw it."""
    rules = view.rules
    options = {name: getattr(rules, name) for name in rules.options()}
    return {**view.to_json(), "options": options, "layout": _layout(rules)}


def _layout(rules: Rules) -> Json:
    facts = {name: getattr(rules, name) for name in ("preset", "dice", "seats", "walk", "goal")}
    return {**geometry(rules).to_json(), **facts}


def _moves(view: View) -> Iterator[Move]:
    """The moves of the roll; where real dice are still to be thrown, those of every roll."""
    every = combinations_with_replacement(range(1, 7), view.rules.dice)
    for roll in [view.roll] if view.roll else every:
        yield from replace(view, roll=roll).moves()


def _describe(move: Move) -> Json:
    return {"move": move.action, "roll": move.roll, "steps": move.steps}


def _label(move: Move) -> str:
    return ", ".join(map(str, move.steps)).replace(">", "→") or "no move"
