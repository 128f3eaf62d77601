"""Each change of a match, pushed to those who have it open, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent
from starlette.concurrency import run_in_threadpool

from kibitz.web.access import Access
from kibitz.web.limits import STREAMS, Allowances
from kibitz.web.matches.view import present
from kibitz.web.matches.visit import Matches, Visit

RETRY = 1000  # milliseconds before a browser connects again
MOST_UNSENT = 32  # events; each holds the whole match, so a slow client can miss the older ones

router = APIRouter(tags=["matches"])


class Stream:
    """One listener. It is called in the thread that changed the match, and sends from the loop."""

    def __init__(
        self, visit: Visit, seat: int | None, access: Access, loop: asyncio.AbstractEventLoop
    ) -> None:
        self.visitor = visit.visitor
        self.events: asyncio.Queue[ServerSentEvent | None] = asyncio.Queue()
        self._visit, self._seat, self._access = visit, seat, access
        self._token = access.token and access.token.read()
        self._loop = loop

    def hear(self) -> None:
        visit, token = self._visit.seeing(self._visit.session.now), self._access.token
        standing = visit.now.standing(self.visitor)
        if token and self.visitor.role == "owner" and token.read() != self._token:
            self.close("the link that let you in has been revoked")
        elif not standing or standing.role != self._visit.standing.role:
            self.close("this seat has moved to another device, or was given to somebody else")
        else:
            match = present(visit, seat=self._seat if self._seat in standing.seats else None)
            self._send(ServerSentEvent(raw_data=json.dumps(match), retry=RETRY))

    def leave(self) -> None:
        self._visit.session.listen(self, listening=False)

    def close(self, reason: str | None) -> None:
        if reason:
            self._send(ServerSentEvent(event="gone", data={"error": reason}))
        self._send(None)

    def _send(self, event: ServerSentEvent | None) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._queue, event)

    def _queue(self, event: ServerSentEvent | None) -> None:
        if self.events.qsize() >= MOST_UNSENT:
            self.events.get_nowait()
        self.events.put_nowait(event)


async def _stream(
    match: str, matches: Matches, request: Request, seat: int | None = None
) -> AsyncIterator[Stream]:
    """A dependency, so that a refusal comes before the stream begins."""
    allowances: Allowances = request.app.state.allowances
    access, loop = request.app.state.access, asyncio.get_running_loop()

    def listen() -> Stream:
        visit = matches.get(match)
        if seat not in (None, *visit.standing.seats):
            raise HTTPException(403, "that is not your seat")
        visit.session.listen(stream := Stream(visit, seat, access, loop))
        return stream

    with allowances.holding(STREAMS, matches.visitor):
        stream = await run_in_threadpool(listen)
        try:
            yield stream
        finally:
            loop.run_in_executor(None, stream.leave)  # not awaited: this task may be cancelled


@router.get("/matches/{match}/events", response_class=EventSourceResponse)
async def follow_match(
    stream: Annotated[Stream, Depends(_stream)],
) -> AsyncIterator[ServerSentEvent]:
    """The match as `GET /matches/{match}` gives it: at once, and then after every change.

    A last event named `gone` says why you can no longer see it.
    """
    while event := await stream.events.get():
        yield event
