"""The routes behind the front page's "On your phone"."""

import segno
from fastapi import APIRouter, HTTPException, Request
from typing_extensions import TypedDict

from kibitz.web.access import Access
from kibitz.web.guard import set_token_cookie
from kibitz.web.reply import Reply

router = APIRouter(prefix="/links", tags=["links"])


class LinkJson(TypedDict):
    """`qr` has the rows of a QR code, with `1` for a dark module."""

    url: str
    qr: list[str]


class LinksJson(TypedDict):
    """`local`: the request came from the server's own machine, which may revoke the links."""

    links: list[LinkJson]
    local: bool


@router.get("")
def list_links(request: Request) -> Reply[LinksJson]:
    """The links for other devices. There are none while only this machine can connect."""
    access: Access = request.app.state.access
    links = [LinkJson(url=url, qr=_qr_rows(url)) for url in map(access.link, access.sites)]
    return Reply({"links": links, "local": _is_local(request)})


@router.delete("")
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


def _qr_rows(url: str) -> list[str]:
    return ["".join(map(str, row)) for row in segno.make_qr(url).matrix]
