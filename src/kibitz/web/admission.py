"""Which routes of the API somebody may use. A guest may use none that is not named here.

A route is known by its last word, which means the same in every game.
"""

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool

from kibitz.web import limits
from kibitz.web.guard import NO_TOKEN
from kibitz.web.jobs import last_word
from kibitz.web.matches.visit import Matches, Reach

FOR_ANY_BROWSER = {"me", "look", "accept"}
LISTS = {"games", "matches", "presets", "ladder"}  # a guest's page cannot be drawn without them
LAYING_OUT = {"turn", "read", "arrange", "check", "position", "line"}
HINTS = {"advise", "advice", "solve", "hint", "wanted", "risk", "chances", "tutor"}
FOR_HOSTS = {"undo", "end", "settings", "{seat}"}
SPENDING = {
    "matches": limits.NEW_GAMES,
    "rounds": limits.NEW_GAMES,
    "rematch": limits.NEW_GAMES,
    "followed": limits.NEW_GAMES,
    "load": limits.UPLOADS,
    "scan": limits.UPLOADS,
    "outcome": limits.HEAVY_WORK,
}
ONLY_YOUR_GAME = "a guest can only play the games that they were invited to"


async def admit(request: Request, matches: Matches) -> None:
    """A question about a position names, in the header `Kibitz-Match`, the game that it is for."""
    word, visitor = last_word(request), matches.visitor
    named = request.path_params.get("match") or request.headers.get("kibitz-match")
    if visitor.by_key or (visitor.role == "guest" and word not in FOR_ANY_BROWSER):
        _admit_guest(request, matches, word, named)
    if named and word in HINTS:
        now = (await run_in_threadpool(matches.get, named)).now
        if not now.hosting.hints and not now.match.over:
            raise HTTPException(403, "the host has turned hints off for this game")
    if request.method == "POST" and word in SPENDING:
        request.app.state.allowances.spend(SPENDING[word], visitor)


def _admit_guest(request: Request, matches: Reach, word: str, named: str | None) -> None:
    if not (theirs := matches.store.index.passed_by(matches.visitor.id)):
        raise HTTPException(401, NO_TOKEN)
    is_theirs = named is not None and named.partition("-")[0] in theirs
    if "match" in request.path_params:
        is_allowed = is_theirs and word not in FOR_HOSTS and request.method != "DELETE"
    elif word in LISTS:
        is_allowed = request.method == "GET" and not matches.visitor.by_key
    else:
        is_question = word in LAYING_OUT | HINTS and not request.path_params
        is_allowed = word == "{job}" or (is_theirs and is_question)
    if not is_allowed:
        raise HTTPException(403, ONLY_YOUR_GAME)
