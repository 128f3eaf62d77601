"""Every answer is worked out in a thread, so that a long one never holds up another.

A client that sends `Prefer: respond-async` gets a slow answer as a **job**: status 202, with its
progress, to ask for again or to cancel. Any other client simply waits.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Annotated, Any, Protocol, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request
from typing_extensions import TypedDict

from kibitz.core.runtime import progress
from kibitz.web.reply import Content, EmptyJson, Reply

MOST_JOBS = 64
POLL_INTERVAL = 0.4  # seconds before an answer becomes a job, and between reports of its progress
IDLE_TIMEOUT = 60.0  # seconds without anyone asking, after which a job stops

Answer = TypeVar("Answer")
router = APIRouter(prefix="/jobs", tags=["jobs"])


class TaskJson(TypedDict):
    title: str
    done: float | None


class ProgressJson(TaskJson):
    job: str
    note: str


class HasJson(Protocol[Content]):
    def to_json(self) -> Content: ...


class HasAnswer(Protocol[Content]):
    def answer(self) -> HasJson[Content]: ...


class CancelledJobError(Exception):
    pass


class Job(progress.Listener):
    def __init__(self, work: Callable[[], object], pool: ThreadPoolExecutor) -> None:
        self.id = secrets.token_hex(8)
        self.cancelled = False
        self.last_polled = time.monotonic()
        self._note = ""
        self._tasks: dict[object, TaskJson] = {}
        self.answer = asyncio.get_running_loop().run_in_executor(pool, self._run, work)
        self.answer.add_done_callback(lambda done: done.cancelled() or done.exception())

    @property
    def abandoned(self) -> bool:
        return self.cancelled or time.monotonic() > self.last_polled + IDLE_TIMEOUT

    @contextmanager
    def task(self, title: str, total: float | None) -> Iterator[progress.Advance]:
        key, status = object(), TaskJson(title=title, done=0.0 if total else None)

        def advance(amount: float) -> None:
            if self.abandoned:
                raise CancelledJobError
            if total:
                status["done"] = min(1.0, (status["done"] or 0) + amount / total)

        self._tasks[key] = status
        try:
            yield advance
        finally:
            del self._tasks[key]

    def note(self, text: str) -> None:
        self._note = text

    def status(self) -> ProgressJson:
        tasks = [TaskJson(title="Thinking", done=None), *self._tasks.copy().values()]
        return {"job": self.id, **tasks[-1], "note": self._note}

    async def wait(self) -> bool:
        """Wait a little. True if the answer is in."""
        self.last_polled = time.monotonic()
        await asyncio.wait([self.answer], timeout=POLL_INTERVAL)
        return self.answer.done()

    def _run(self, work: Callable[[], object]) -> object:
        with progress.listening(self):
            return work()


class Jobs:
    """Only the event loop's thread touches this."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(MOST_JOBS)
        self._jobs: dict[str, Job] = {}

    def start(self, work: Callable[[], object]) -> Job:
        self._jobs = {
            key: job for key, job in self._jobs.items() if not (job.abandoned and job.answer.done())
        }
        if sum(not job.answer.done() for job in self._jobs.values()) >= MOST_JOBS:
            raise HTTPException(503, "the server is busy; try again in a moment")
        job = Job(work, self._pool)
        self._jobs[job.id] = job
        return job

    def find(self, key: str) -> Job:
        if key not in self._jobs or self._jobs[key].cancelled:
            raise HTTPException(404, "that work was stopped; ask again")
        return self._jobs[key]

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
        self._request = request

    async def __call__(self, work: Callable[[], Answer]) -> Reply[Answer]:
        jobs: Jobs = self._request.app.state.jobs
        job = jobs.start(work)
        respond_async = "respond-async" in self._request.headers.get("prefer", "")
        while not await job.wait() and not respond_async:
            job.cancelled |= await self._request.is_disconnected()
        return jobs.respond(job)

    async def answer(self, question: HasAnswer[Answer]) -> Reply[Answer]:
        """The same answer that the command line gives."""
        return await self(lambda: question.answer().to_json())


async def _runner(request: Request) -> Runner:
    return Runner(request)


Run = Annotated[Runner, Depends(_runner)]


@router.get("/{job}")
async def follow_job(job: str, request: Request) -> Reply[Any]:
    """The answer of the route that started the job, or status 202 and the progress so far."""
    jobs: Jobs = request.app.state.jobs
    found = jobs.find(job)
    await found.wait()
    return jobs.respond(found)


@router.delete("/{job}")
async def cancel_job(job: str, request: Request) -> Reply[EmptyJson]:
    """Stop the work."""
    request.app.state.jobs.find(job).cancelled = True
    return Reply({})
