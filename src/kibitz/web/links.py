"""What the front page is told of the server: who is asking, and the owner's links."""

from functools import lru_cache

import segno
from fastapi import APIRouter, HTTPException, Request
from typing_extensions import TypedDict

from kibitz.web import limits
from kibitz.web.access import Access
from kibitz.web.guard import set_token_cookie
from kibitz.web.reply import Reply
from kibitz.web.visitors import MOST_GAMES, Role, Who

router = APIRouter(tags=["links"])


class LinkJson(TypedDict):
    """`qr` has the rows of a QR code, with `1` for a dark module."""

    url: str
    qr: list[str]


class LinksJson(TypedDict):
    """`local`: the request came from the server's own machine, which may revoke the `token`.

    `reachable`: other devices can connect.
    """

    links: list[LinkJson]
    local: bool
    token: bool
    reachable: bool


class LimitsJson(TypedDict):
    """All but the first two are for every `minutes`."""

    games: int
    idle_days: int
    minutes: int
    new_games: int
    uploads: int
    heavy_work: int
    guesses: int


class MeJson(TypedDict):
    """`colours` has the names of `kibitz serve --colours`, with commas between."""

    role: Role
    public: bool
    colours: str | None
    limits: LimitsJson | None


LIMITS = LimitsJson(
    games=MOST_GAMES,
    idle_days=limits.IDLE_DAYS,
    minutes=limits.WINDOW // 60,
    new_games=limits.NEW_GAMES.browser,
    uploads=limits.UPLOADS.browser,
    heavy_work=limits.HEAVY_WORK.browser,
    guesses=limits.GUESSES.browser,
)


@router.get("/me")
async def show_visitor(request: Request, who: Who) -> Reply[MeJson]:
    """What the asker is to this server, and the limits of a public one."""
    state = request.app.state
    public, colours = state.access.public, state.colours
    stated = LIMITS if public else None
    return Reply({"role": who.role, "public": public, "colours": colours, "limits": stated})


@router.get("/links")
def list_links(request: Request) -> Reply[LinksJson]:
    """The links for the owner's other devices; with `--token` alone, for other browsers here."""
    access: Access = request.app.state.access
    sites = access.sites or ([access.here] if access.token else [])
    return Reply(
        {
            "links": [LinkJson(url=url, qr=qr_rows(url)) for url in map(access.link, sites)],
            "local": _is_local(request),
            "token": bool(access.token),
            "reachable": bool(access.sites),
        }
    )


@router.delete("/links")
def revoke_links(request: Request) -> Reply[LinksJson]:
    """Shut out every other browser, and answer with new links."""
    access: Access = request.app.state.access
    if not access.token:
        raise HTTPException(400, "this server needs no token, so there is no link to revoke")
    if not _is_local(request):
        raise HTTPException(403, "a link can only be revoked on the machine that runs Kibitz")
    token = access.token.renew()
    reply = list_links(request)
    set_token_cookie(reply, request, token)
    return reply


def _is_local(request: Request) -> bool:
    """Not by an allowed name, since a proxy on this machine may have passed the request on."""
    client, server = request.scope.get("client"), request.scope.get("server")
    by_address = server and request.url.hostname in ("localhost", server[0])
    return bool(by_address and client and server and client[0] == server[0])


@lru_cache(maxsize=1024)
def qr_rows(url: str) -> list[str]:
    return ["".join(map(str, row)) for row in segno.make_qr(url).matrix]
