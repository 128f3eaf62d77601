"""Every answer is worked out in a thread, so that a long one never holds up another.

Heavy work, such as advice, waits its turn in a lane of its own. A move never waits behind it.

A client that sends `Prefer: respond-async` gets a slow answer as a **job**: status 202, with its
progress, to ask for again or to cancel. Any other client simply waits.

A request that repeats another's `Idempotency-Key` gets that one's job, so its work is done once.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Annotated, Any, Literal, Protocol, TypeVar

from cachetools import LRUCache
from fastapi import APIRouter, Depends, HTTPException, Request
from starlette.requests import ClientDisconnect
from typing_extensions import TypedDict

from kibitz.core.errors import TooLargeError
from kibitz.core.runtime import progress
from kibitz.web import limits
from kibitz.web.lanes import Lane
from kibitz.web.reply import Content, EmptyJson, Reply
from kibitz.web.visitors import Visitor, Who, digest

# The last words of the routes whose work is heavy.
HEAVY = {"advise", "advice", "solve", "hint", "wanted", "puzzle", "review", "risk", "load"}
HEAVY |= {"mistakes", "judge", "tutor"}  # the coach's
MOST_HEAVY = 256  # jobs, waiting or at work
MOST_KEYED = 256  # jobs that are remembered by their requests' keys
THREADS = 32  # for playing matches, and as many for all other light work
LONGEST_HEAD_START = 10  # seconds
MOST_UPLOADS = 3  # large bodies in memory; the others are not read until there is room
UPLOAD_PATIENCE = 120  # seconds for one to arrive
POLL_INTERVAL = 0.4  # seconds before an answer becomes a job, and between reports of its progress
IDLE_TIMEOUT = 60.0  # seconds without anyone asking, after which a job stops

Kind = Literal["playing", "light", "heavy"]
Answer = TypeVar("Answer")
router = APIRouter(prefix="/jobs", tags=["jobs"])


class TaskJson(TypedDict):
    title: str
    done: float | None


class ProgressJson(TaskJson):
    """A `draft` is a rough answer, which some work has long before its own."""

    job: str
    note: str
    draft: Mapping[str, Any] | None


class HasJson(Protocol[Content]):
    def to_json(self) -> Content: ...


class HasAnswer(Protocol[Content]):
    def answer(self) -> HasJson[Content]: ...


class CancelledJobError(Exception):
    pass


class Job(progress.Listener):
    answer: asyncio.Future[object]

    def __init__(self, visitor: Visitor, is_heavy: bool) -> None:
        self.id, self.visitor, self.is_heavy = secrets.token_hex(8), visitor, is_heavy
        self.cancelled = False
        self.last_polled = time.monotonic()
        self._started: float | None = None
        self._note = ""
        self._draft: Mapping[str, object] | None = None
        self._tasks: dict[object, TaskJson] = {}

    @property
    def is_waiting(self) -> bool:
        return self._started is None and not self.abandoned

    @property
    def abandoned(self) -> bool:
        return self.cancelled or time.monotonic() > self.last_polled + IDLE_TIMEOUT

    @contextmanager
    def task(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        key, status = object(), TaskJson(title=title, done=0.0 if total else None)

        def advance(amount: float) -> None:
            self._check(title)
            if total:
                status["done"] = min(1.0, (status["done"] or 0) + amount / total)

        self._tasks[key] = status
        try:
            yield advance
        finally:
            del self._tasks[key]

    def note(self, text: str) -> None:
        self._note = text

    def draft(self, make: Callable[[], Mapping[str, object]]) -> None:
        self._draft = make()

    def status(self) -> ProgressJson:
        title = "Thinking" if self._started else "Waiting for other work to finish"
        tasks = [TaskJson(title=title, done=None), *self._tasks.copy().values()]
        return {"job": self.id, **tasks[-1], "note": self._note, "draft": self._draft}

    async def wait(self) -> bool:
        """Wait a little. True if the answer is in."""
        self.last_polled = time.monotonic()
        await asyncio.wait([self.answer], timeout=POLL_INTERVAL)
        return self.answer.done()

    def run(self, work: Callable[[], object]) -> object:
        self._started = time.monotonic()
        self._check("")
        with progress.listening(self):
            return work()

    def _check(self, task: str) -> None:
        if self.abandoned:
            raise CancelledJobError
        if task.startswith("Compiling"):  # which is no fault of the question
            self._started = time.monotonic()
        spent = time.monotonic() - (self._started or 0)
        if self.visitor.role != "owner" and spent > limits.LONGEST_WORK:
            raise TooLargeError(f"this server spends at most {limits.LONGEST_WORK} s on an answer")


class Jobs:
    """Only the event loop's thread changes this."""

    def __init__(self, allowances: limits.Allowances) -> None:
        self._allowances = allowances
        self._lane = Lane(width=4, head_start=1.0)
        self._heavy = ThreadPoolExecutor(self._lane.width)
        self._playing, self._light = ThreadPoolExecutor(THREADS), ThreadPoolExecutor(THREADS)
        self._jobs: dict[str, Job] = {}
        self._keyed: LRUCache[str, Job] = LRUCache(MOST_KEYED)
        self.uploads = asyncio.Semaphore(MOST_UPLOADS)

    def start(self, work: Callable[[], object], visitor: Visitor, kind: Kind) -> Job:
        is_heavy = kind == "heavy"
        self._jobs = {
            key: job for key, job in self._jobs.items() if not (job.abandoned and job.answer.done())
        }
        if is_heavy:
            if (
                sum(job.is_heavy and not job.answer.done() for job in self._jobs.values())
                >= MOST_HEAVY
            ):
                raise HTTPException(503, "the server is busy; try again in a moment")
            self._allowances.spend(limits.HEAVY_WORK, visitor)
        held, limit = ExitStack(), limits.HEAVY_AT_ONCE if is_heavy else limits.AT_ONCE
        held.enter_context(self._allowances.holding(limit, visitor))
        job, loop = Job(visitor, is_heavy), asyncio.get_running_loop()
        if is_heavy:
            job.answer = loop.run_in_executor(self._heavy, self._in_turn, job, work)
        else:
            pool = self._playing if kind == "playing" else self._light
            job.answer = loop.run_in_executor(pool, job.run, work)
        job.answer.add_done_callback(lambda done: held.close())
        job.answer.add_done_callback(lambda done: done.cancelled() or done.exception())
        self._jobs[job.id] = job
        return job

    def start_once(self, key: str, work: Callable[[], object], visitor: Visitor, kind: Kind) -> Job:
        """Work that has failed has changed nothing, so it is forgotten, and may be tried again."""
        if not (job := self._keyed.get(key)):
            job = self._keyed[key] = self.start(work, visitor, kind)
            job.answer.add_done_callback(
                lambda done: (done.cancelled() or done.exception()) and self._keyed.pop(key, None)
            )
        return job

    def _in_turn(self, job: Job, work: Callable[[], object]) -> object:
        if job.abandoned:
            raise CancelledJobError
        waiting = sum(each.is_heavy and each.is_waiting for each in self._jobs.copy().values())
        with self._lane.turn(min(max(waiting, 1), LONGEST_HEAD_START)):
            return job.run(work)

    def find(self, key: str, visitor: Visitor) -> Job:
        job = self._jobs.get(key)
        if not job or job.cancelled or job.visitor.account != visitor.account:
            raise HTTPException(404, "that work was stopped; ask again")
        return job

    def respond(self, job: Job) -> Reply[Any]:
        if not job.answer.done():
            return Reply(job.status(), 202)
        self._jobs.pop(job.id, None)
        return Reply(job.answer.result())

    def cancel_all(self) -> None:
        for job in self._jobs.values():
            job.cancelled = True


class Runner:
    """How a route gets its work done: `return await run(lambda: …)`."""

    def __init__(self, request: Request) -> None:
        self._request, self._visitor = request, request.state.visitor
        self._jobs: Jobs = request.app.state.jobs

    async def __call__(self, work: Callable[[], Answer]) -> Reply[Answer]:
        word = last_word(self._request)
        is_play = "match" in self._request.path_params and word != "advance"  # a bot may be slow
        kind: Kind = "heavy" if word in HEAVY else "playing" if is_play else "light"
        start = self._jobs.start
        if key := self._request.headers.get("idempotency-key"):
            own = digest(f"{self._visitor.account} {self._request.url.path} {key}")
            start = partial(self._jobs.start_once, own)
        return await self._respond(start(work, self._visitor, kind))

    async def on_upload(self, work: Callable[[bytes], Answer]) -> Reply[Answer]:
        """Heavy work on a large body."""
        uploads = self._jobs.uploads
        with self._request.app.state.allowances.holding(limits.UPLOADS_AT_ONCE, self._visitor):
            await uploads.acquire()
            try:
                job = self._jobs.start(partial(work, await self._body()), self._visitor, "heavy")
            except BaseException:
                uploads.release()
                raise
        job.answer.add_done_callback(lambda done: uploads.release())
        return await self._respond(job)

    async def _body(self) -> bytes:
        """`Request.body` would keep it for as long as the request lives."""
        try:
            async with asyncio.timeout(UPLOAD_PATIENCE):
                return b"".join([chunk async for chunk in self._request.stream()])
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "that took too long to arrive; send it again") from None

    async def _respond(self, job: Job) -> Reply[Any]:
        respond_async = "respond-async" in self._request.headers.get("prefer", "")
        while not await job.wait() and not respond_async:
            job.cancelled |= await self._request.is_disconnected()
        return self._jobs.respond(job)

    async def answer(self, question: HasAnswer[Answer]) -> Reply[Answer]:
        """The same answer that the command line gives."""
        return await self(lambda: question.answer().to_json())


def last_word(request: Request) -> str:
    """Of the route, as it is declared: `advise`, or `{match}`."""
    return str(request.scope["route"].path).rpartition("/")[2]


async def _runner(request: Request) -> Runner:
    return Runner(request)


Run = Annotated[Runner, Depends(_runner)]


@router.get("/{job}")
async def follow_job(job: str, request: Request, who: Who) -> Reply[Any]:
    """The answer of the route that started the job, or status 202 and the progress so far."""
    jobs: Jobs = request.app.state.jobs
    found = jobs.find(job, who)
    await found.wait()
    return jobs.respond(found)


@router.delete("/{job}")
async def cancel_job(job: str, request: Request, who: Who) -> Reply[EmptyJson]:
    """Stop the work."""
    request.app.state.jobs.find(job, who).cancelled = True
    return Reply({})
