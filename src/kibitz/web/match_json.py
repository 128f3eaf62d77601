"""A match as the API tells it: in the list of games, and as the person at the screen may see it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from typing_extensions import TypedDict

from kibitz.core.errors import check_range
from kibitz.core.game import winners
from kibitz.core.match import AnyMatch
from kibitz.web import games
from kibitz.web.store import Session, revision

if TYPE_CHECKING:
    BoardJson = Mapping[str, Any]
    ReviewJson = Mapping[str, Any]
else:
    BoardJson, ReviewJson = games.any_answer("board"), games.any_answer("review")


class SummaryJson(TypedDict):
    id: str
    game: str
    rules: str
    rules_in_words: list[str]
    players: Sequence[str]
    names: list[str]
    ended: bool
    scores: Sequence[float] | None
    winners: list[int] | None


class CaptionJson(TypedDict):
    seat: int
    text: str


class MatchJson(SummaryJson):
    """`board` shows the first `ply` of the `moves`, as `seat` may see them.

    `forced`: the mover has no choice. `secrets`: tiles or dice are still hidden.
    """

    revision: str
    secrets: bool
    people: list[bool]
    moves: list[CaptionJson]
    ply: int
    mover: int | None
    forced: bool
    seat: int
    board: BoardJson


def summarise(session: Session) -> SummaryJson:
    match = session.match
    presenter = games.presenter(match.game.name)
    scores = match.game.scores(match.state) if match.mover is None else None
    return {
        "id": session.id,
        "game": match.game.name,
        "rules": match.game.spec,
        "rules_in_words": presenter.rules_in_words(match.game),
        "players": match.players,
        "names": presenter.names(match.players),
        "ended": session.ended,
        "scores": scores,
        "winners": winners(scores) if scores else None,
    }


def present(session: Session, ply: int | None = None) -> MatchJson:
    match = session.match
    presenter = games.presenter(match.game.name)
    ply = len(match.moves) if ply is None else ply
    check_range("ply", ply, 0, len(match.moves))
    shown, seat = match.until(ply), _viewer(session, match)
    return {
        **summarise(session),
        "revision": revision(match),
        "secrets": session.has_secrets,
        "people": [bot is None for bot in session.bots],
        "moves": _captions(session, match),
        "ply": ply,
        "mover": shown.mover,
        "forced": shown.mover is not None and presenter.forced(shown.state) is not None,
        "seat": seat,
        "board": presenter.board(shown, seat),
    }


def _captions(session: Session, match: AnyMatch) -> list[CaptionJson]:
    """The list of moves. Every answer holds it, so each entry is kept with the state it led to."""
    presenter, known = games.presenter(match.game.name), session.captions
    turns = zip(match.states, match.moves, match.states[1:], strict=False)
    captions: list[CaptionJson] = []
    for ply, (before, move, after) in enumerate(turns):
        if (entry := known.get(ply)) is None or entry[0] is not after:
            seat, text = match.game.mover(before) or 0, presenter.caption(before, move, after)
            entry = known[ply] = after, CaptionJson(seat=seat, text=text)
        captions.append(entry[1])
    return captions


def _viewer(session: Session, match: AnyMatch) -> int:
    """The person who moves now, or who moved last."""
    people = [seat for seat, bot in enumerate(session.bots) if bot is None] or [0]
    movers = map(match.game.mover, reversed(match.states))
    return next((seat for seat in movers if seat in people and seat is not None), people[0])
