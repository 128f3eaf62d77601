"""The routes and the page, put together, and how errors leave."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from kibitz import __version__
from kibitz.catalog import GAMES, game_type
from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.formats import ConflictError
from kibitz.core.game import GameJson
from kibitz.core.schema import explain
from kibitz.web import games, jobs, links, matches
from kibitz.web.access import Access
from kibitz.web.guard import Guard
from kibitz.web.jobs import CancelledJobError, Jobs, ProgressJson
from kibitz.web.reply import ErrorJson, Reply, refusal
from kibitz.web.store import Store

STATIC = Path(__file__).with_name("static")
JOB = "/api/v1/jobs/{job}"
DESCRIPTION = """\
Solve, explain and play Shed, Rummikub and Ludo. An error is `{"error": "…"}`. With the header
`Prefer: respond-async`, a slow answer is status 202 and a job to follow under `/api/v1/jobs`.
"""
OTHER_ANSWERS: dict[int | str, dict[str, Any]] = {
    202: {"model": ProgressJson, "description": "A job, still at work"},
    "4XX": {"model": ErrorJson, "description": "A refusal"},
}


class GamesJson(TypedDict):
    games: list[GameJson]


class App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """A job ends in the answer of whichever route started it, which no annotation can say."""
        description = super().openapi()
        paths = description["paths"]
        job = _answer(paths[JOB]["get"])
        routes = [route for path in paths if path != JOB for route in paths[path].values()]
        different = {str(_answer(route)): _answer(route)["schema"] for route in routes}
        job["schema"] = {"anyOf": list(different.values())}
        return description


def _answer(route: dict[str, Any]) -> Any:
    return route["responses"]["200"]["content"]["application/json"]


def create_app(access: Access | None = None) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from the network.
    app = App(
        title="Kibitz", description=DESCRIPTION, version=__version__, docs_url=None, redoc_url=None
    )
    app.state.jobs, app.state.store, app.state.access = Jobs(), Store(), access or Access()
    api = APIRouter(prefix="/api/v1", responses=OTHER_ANSWERS)
    api.get("/games")(list_games)
    for module in matches, jobs, links, *map(games.module, games.names()):
        api.include_router(module.router)
    app.include_router(api)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for kind in KibitzError, RequestValidationError, HTTPException, CancelledJobError:
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, access=app.state.access)
    return app


def list_games(in_app: bool = False) -> Reply[GamesJson]:
    """What `kibitz games --json` prints. With `in_app`, only the games that the app has."""
    names = games.names() if in_app else GAMES
    return Reply({"games": [game_type(name).describe() for name in names]})


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail)
    if isinstance(error, CancelledJobError):
        return refusal(410, "that work was stopped")
    if isinstance(error, RequestValidationError):
        if error.errors()[0]["type"] == "json_invalid":
            return refusal(400, "the request is not valid JSON")
        problems: list[Any] = [{**p, "loc": p["loc"][1:] or p["loc"]} for p in error.errors()]
        error = explain(problems, [])
    if isinstance(error, ConflictError):
        return refusal(409, "the game has moved on elsewhere")
    return refusal(507 if isinstance(error, StorageError) else 400, str(error))
