"""What the page asks about a position. Nothing is stored here."""

from fastapi import APIRouter
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.core.errors import IllegalMoveError
from kibitz.rummikub.bots import ENGINE, LADDER
from kibitz.rummikub.bots.kinds import KINDS
from kibitz.rummikub.explain.advice import AdviceJson
from kibitz.rummikub.explain.checking import TableCheckJson
from kibitz.rummikub.explain.hints import HintJson, WantedJson
from kibitz.rummikub.explain.solving import TIME_LIMIT, Solution, SolutionJson
from kibitz.rummikub.following.entry import ReadingJson
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.questions import (
    AdviseQuestion,
    CheckQuestion,
    HintQuestion,
    SolveQuestion,
    WantedQuestion,
)
from kibitz.rummikub.questions.tiles import PositionQuestion
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.presets import LABELS, PRESETS
from kibitz.rummikub.rules.reader import read_table
from kibitz.rummikub.rules.steps import explain
from kibitz.web.jobs import Run
from kibitz.web.reply import Reply
from kibitz.web.rummikub.drafts import (
    ArrangementJson,
    PositionDraft,
    TableDraft,
    TurnDraft,
    VerdictJson,
)

router = APIRouter()


class BriefSolveQuestion(SolveQuestion):
    """The best move, within a time that a request may take."""

    time_limit: float = Field(TIME_LIMIT, le=TIME_LIMIT)


class StepsQuestion(PositionQuestion):
    """A move that is already chosen: `draw`, or the table as it leaves it."""

    move: str

    def answer(self) -> Solution:
        position = self.position()
        table = position.table if self.move == "draw" else read_table(self.move, position.rules)
        if self.move != "draw" and (fault := why_illegal(position, table)):
            raise IllegalMoveError(fault)
        steps, table = explain(position, table)
        return Solution(position, position.rack_after(table), table, steps, True, False)


class RummikubPresetJson(TypedDict):
    """`labels` words each of the `options` for people."""

    about: str
    options: dict[str, int | bool]
    labels: dict[str, str]


class LevelJson(TypedDict):
    bot: str
    title: str
    blurb: str


class KindJson(TypedDict):
    kind: str
    blurb: str


class LadderJson(TypedDict):
    """The `engine` is no level, since no person plays as it does. `kinds` are for `against`."""

    levels: list[LevelJson]
    engine: LevelJson
    kinds: list[KindJson]


@router.get("/presets")
async def list_presets() -> Reply[dict[str, RummikubPresetJson]]:
    """Each preset, with its value for every house rule."""
    presets = {
        name: RummikubPresetJson(
            about=Rummikub.facts.presets[name],
            options={option: getattr(rules, option) for option in LABELS},
            labels=LABELS,
        )
        for name, rules in PRESETS.items()
    }
    return Reply(presets)


@router.get("/ladder")
async def list_levels() -> Reply[LadderJson]:
    """The opponents to choose from, weakest first."""
    *levels, engine = (
        LevelJson(bot=bot, title=title, blurb=blurb) for bot, title, blurb in (*LADDER, ENGINE)
    )
    kinds = [KindJson(kind=name, blurb=kind.blurb) for name, kind in KINDS.items()]
    return Reply({"levels": levels, "engine": engine, "kinds": kinds})


@router.post("/advise")
async def advise_on_position(question: AdviseQuestion, run: Run) -> Reply[AdviceJson]:
    """What `kibitz rummikub advise --json` prints."""
    return await run.answer(question)


@router.post("/solve")
async def solve_position(question: BriefSolveQuestion, run: Run) -> Reply[SolutionJson]:
    """What `kibitz rummikub solve --json` prints."""
    return await run.answer(question)


@router.post("/steps")
async def explain_move(question: StepsQuestion, run: Run) -> Reply[SolutionJson]:
    """The steps that make a move, in the form of `solve`'s answer."""
    return await run.answer(question)


@router.post("/hint")
async def give_hint(question: HintQuestion, run: Run) -> Reply[HintJson]:
    """What `kibitz rummikub hint --json` prints."""
    return await run.answer(question)


@router.post("/wanted")
async def list_wanted_tiles(question: WantedQuestion, run: Run) -> Reply[WantedJson]:
    """What `kibitz rummikub wanted --json` prints."""
    return await run.answer(question)


@router.post("/check")
async def check_melds(question: CheckQuestion, run: Run) -> Reply[TableCheckJson]:
    """What `kibitz rummikub check --json` prints."""
    return await run.answer(question)


@router.post("/read")
async def read_draft(draft: PositionDraft, run: Run) -> Reply[ReadingJson]:
    """A position as far as it has been entered, and what is still wrong with it."""
    return await run(draft.reading)


@router.post("/arrange")
async def arrange_table(draft: TableDraft, run: Run) -> Reply[ArrangementJson]:
    """The same tiles as melds, with as many of the rows kept as can be."""
    return await run(draft.arrangement)


@router.post("/turn")
async def judge_turn(draft: TurnDraft, run: Run) -> Reply[VerdictJson]:
    """Which rows of a turn in progress are not yet melds, and whether it may end."""
    return await run(draft.verdict)
