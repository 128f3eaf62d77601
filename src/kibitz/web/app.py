"""The routes and the page, put together, and how errors leave."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from typing_extensions import TypedDict

from kibitz import __version__
from kibitz.catalog import GAMES, game_type
from kibitz.core.errors import KibitzError, StorageError
from kibitz.core.files.formats import ConflictError
from kibitz.core.game import GameJson
from kibitz.core.schema import explain
from kibitz.web import coach, games, jobs, links
from kibitz.web.access import Access
from kibitz.web.admission import admit
from kibitz.web.guard import Guard
from kibitz.web.jobs import CancelledJobError, Jobs, ProgressJson
from kibitz.web.limits import Allowances
from kibitz.web.matches import events, play, reading, rounds, seats, starting
from kibitz.web.matches.store import Store
from kibitz.web.reply import MOVED_ON, ErrorJson, Reply, refusal, told
from kibitz.web.visitors import Visitor

STATIC = Path(__file__).with_name("static")
JOB, EVENTS = "/api/v1/jobs/{job}", "/api/v1/matches/{match}/events"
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
        routes = [
            route for path in paths if path not in (JOB, EVENTS) for route in paths[path].values()
        ]
        different = {str(_answer(route)): _answer(route)["schema"] for route in routes}
        job["schema"] = {"anyOf": list(different.values())}
        return description


def _answer(route: dict[str, Any]) -> Any:
    return route["responses"]["200"]["content"]["application/json"]


def create_app(access: Access | None = None, colours: str | None = None) -> FastAPI:
    access, store, allowances = access or Access(), Store(), Allowances()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with store.running():
            yield

    def is_invited(visitor: Visitor) -> bool:
        return bool(store.index.passed_by(visitor.id))

    # FastAPI's own documentation pages load their scripts from the network.
    app = App(
        title="Kibitz",
        description=DESCRIPTION,
        version=__version__,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        # FastAPI would hand paths and errors to any OpenTelemetry exporter in the environment.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.access, app.state.colours, app.state.store = access, colours, store
    app.state.allowances, app.state.jobs = allowances, Jobs(allowances)
    api = APIRouter(prefix="/api/v1", responses=OTHER_ANSWERS, dependencies=[Depends(admit)])
    api.get("/games")(list_games)
    for module in play, starting, reading, events, seats, rounds, coach, jobs, links:
        api.include_router(module.router)
    for game in games.names():
        api.include_router(games.module(game).router)
    app.include_router(api)
    app.get("/join", include_in_schema=False)(show_page)
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    for kind in KibitzError, RequestValidationError, HTTPException, CancelledJobError:
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, access=access, is_invited=is_invited)
    return app


def show_page() -> Response:
    """The page, for somebody who has an invitation but no token."""
    return FileResponse(STATIC / "index.html")


def list_games(in_app: bool = False) -> Reply[GamesJson]:
    """What `kibitz games --json` prints. With `in_app`, only the games that the app has."""
    names = games.names() if in_app else GAMES
    return Reply({"games": [game_type(name).describe() for name in names]})


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        reply = refusal(error.status_code, error.detail)
        reply.headers.update(error.headers or {})
        return reply
    if isinstance(error, CancelledJobError):
        return refusal(410, "that work was stopped")
    if isinstance(error, RequestValidationError):
        if error.errors()[0]["type"] == "json_invalid":
            return refusal(400, "the request is not valid JSON")
        problems: list[Any] = [{**p, "loc": p["loc"][1:] or p["loc"]} for p in error.errors()]
        error = explain(problems, [])
    if isinstance(error, ConflictError):
        return refusal(409, MOVED_ON)
    return refusal(
        507 if isinstance(error, StorageError) else 400, told(error, request.state.visitor)
    )
