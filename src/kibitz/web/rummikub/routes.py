"""What the page asks about a position. The browser keeps the position; nothing is stored here."""

from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import Field

from kibitz.rummikub.explain.solving import TIME_LIMIT
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.questions import CheckQuestion, HintQuestion, SolveQuestion, WantedQuestion
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.web.jobs import Json, Run
from kibitz.web.rummikub import scan
from kibitz.web.rummikub.drafts import PositionDraft, TurnDraft

router = APIRouter(prefix="/rummikub", tags=["rummikub"])
router.include_router(scan.router)


class BriefSolveQuestion(SolveQuestion):
    """The best move, within a time that a request may take."""

    time_limit: float = Field(TIME_LIMIT, le=TIME_LIMIT)


@router.get("/presets")
async def list_presets() -> Json:
    """Each preset, with its value for every house rule."""
    return {
        name: {
            "about": Rummikub.facts.presets[name],
            "options": {key: getattr(rules, key) for key in rules.options() if key != "players"},
        }
        for name, rules in PRESETS.items()
    }


@router.post("/solve")
async def solve_position(question: BriefSolveQuestion, run: Run) -> Response:
    """What `kibitz rummikub solve --json` prints."""
    return await run.answer(question)


@router.post("/hint")
async def give_hint(question: HintQuestion, run: Run) -> Response:
    """What `kibitz rummikub hint --json` prints."""
    return await run.answer(question)


@router.post("/wanted")
async def list_wanted_tiles(question: WantedQuestion, run: Run) -> Response:
    """What `kibitz rummikub wanted --json` prints."""
    return await run.answer(question)


@router.post("/check")
async def check_melds(question: CheckQuestion, run: Run) -> Response:
    """What `kibitz rummikub check --json` prints."""
    return await run.answer(question)


@router.post("/read")
async def read_draft(draft: PositionDraft, run: Run) -> Response:
    """A position as far as it has been entered, and what is still wrong with it."""
    return await run.answer(draft)


@router.post("/turn")
async def judge_turn(draft: TurnDraft, run: Run) -> Response:
    """Which rows of a turn in progress are not yet melds, and whether it may end."""
    return await run.answer(draft)
