"""A match of rounds, with an id for each round's game. `/matches` has one id for them all."""

from typing import Literal

from fastapi import APIRouter
from typing_extensions import TypedDict

from kibitz.rummikub.rules.scorepad import ScorePad, ScorePadJson
from kibitz.web.jobs import Run
from kibitz.web.matches.play import deal_after
from kibitz.web.matches.starting import NewMatch
from kibitz.web.matches.visit import Matches
from kibitz.web.reply import Reply

router = APIRouter(prefix="/rummikub/rounds", tags=["rummikub"])


class NewRounds(NewMatch):
    game: Literal["rummikub"] = "rummikub"


class DealtJson(TypedDict):
    """A round's game, which is played under `/matches/{id}`."""

    game: str
    id: str


class RoundJson(TypedDict):
    """The pad includes this round once it has ended."""

    round: int
    rounds: int
    pad: ScorePadJson


@router.post("")
async def start_rounds(new: NewRounds, matches: Matches, run: Run) -> Reply[DealtJson]:
    """Start the first game of a match."""

    def work() -> DealtJson:
        now = matches.add(new.start()).now
        return {"game": new.game, "id": f"{now.id}-1" if now.rounds else now.id}

    return await run(work)


@router.get("/{match}")
async def show_round(match: str, matches: Matches, run: Run) -> Reply[RoundJson]:
    """Which round of its match a game is, and the score pad."""

    def work() -> RoundJson:
        now = matches.get(match, "rummikub").now
        if rounds := now.rounds:
            return {"round": rounds.number, "rounds": rounds.length, "pad": rounds.pad.to_json()}
        pad, game = ScorePad(tuple(now.names)), now.match
        pad = pad.after(game.game.scores(game.state)) if game.over else pad
        return {"round": 1, "rounds": 1, "pad": pad.to_json()}

    return await run(work)


@router.post("/{match}/next")
async def start_next_round(match: str, matches: Matches, run: Run) -> Reply[DealtJson]:
    """The game that follows a finished one. It is dealt once, however often it is asked for."""

    def work() -> DealtJson:
        visit = matches.get(match, "rummikub")
        deal_after(visit, visit.now.round)
        return {"game": "rummikub", "id": f"{visit.now.id}-{visit.now.round + 1}"}

    return await run(work)
