"""The routes that start, list and delete matches."""

import secrets
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import Field
from typing_extensions import TypedDict

from kibitz.catalog import load_game
from kibitz.core.chance import fresh_seed
from kibitz.core.errors import KibitzError
from kibitz.core.files.strict_json import parse_object
from kibitz.core.game import AnyGame
from kibitz.core.match import Match
from kibitz.core.runtime import progress
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import GUEST, PERSON, is_guest, seat_bots
from kibitz.core.text import decode
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rounds import Rounds
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, Winner, seating
from kibitz.web import games
from kibitz.web.jobs import Run
from kibitz.web.matches import files
from kibitz.web.matches.hosted import Hosted, SummaryJson
from kibitz.web.matches.hosting import USUAL_PACE, Clock, Guest, Hosting, Role
from kibitz.web.matches.index import Entry
from kibitz.web.matches.session import NO_SUCH_GAME
from kibitz.web.matches.view import MatchJson, present
from kibitz.web.matches.visit import Matches, Reach, Visit
from kibitz.web.reply import EmptyJson, ErrorJson, Reply, told

LONGEST_SPEC = 60

router = APIRouter(tags=["matches"])

Player = Annotated[str, Field(max_length=LONGEST_SPEC)]


class Settings(Schema):
    hints: bool = Field(True, description="Whether advice may be asked during the game.")
    pace: float = Field(USUAL_PACE, ge=0, le=5, description="Seconds before each bot's move.")
    clock: Clock | None = Field(None, description="Seconds for each turn of a person.")


class NewMatch(Settings):
    game: str
    rules: str | None = None
    players: list[Player] = Field(
        max_length=6,
        description="For each seat a built-in bot, `you`, `person:NAME`, or `guest:NAME`.",
    )
    seed: Integer | None = None
    setup: str = ""
    rounds: Integer = Field(1, ge=1, le=MOST_ROUNDS, description="For Rummikub.")
    winner: Winner = Field("total", description="What wins a match of rounds.")

    def start(self) -> Hosted:
        games.presenter(self.game)  # refuses a game that the app cannot show
        game = load_game(self.game, self.rules, len(self.players))
        check_players(game, self.players)
        guests = {n: Guest.invited() for n, spec in enumerate(self.players) if is_guest(spec)}
        if guests and self.seed is not None:
            raise KibitzError("a game with guests takes no seed, which would decide their luck")
        if guests and self.setup and game.facts.information == "hidden":
            raise KibitzError("a game with guests takes no setup, which would decide their racks")
        seed = self.seed if self.seed is not None else secret_seed() if guests else fresh_seed()
        if self.rounds == 1:
            new = Hosted(files.new_id(), Match(game, seed, self.players, self.setup))
        elif isinstance(game, Rummikub):
            rounds = Rounds(game, tuple(self.players), self.rounds, self.winner)
            rounds = rounds.deal(seed, self.setup)
            new = Hosted(files.new_id(), rounds.games[0], rounds)
        else:
            raise KibitzError(f"only Rummikub is played in rounds, not {game.facts.title}")
        settings = self.model_dump(include=set(Settings.model_fields))
        return check_clock(new.with_hosting(guests=guests, **settings))


class Lineup(Schema):
    game: str
    rules: str | None = None
    players: Integer | None = None


class BotsJson(TypedDict):
    bots: dict[str, str]


class ListedMatchJson(SummaryJson):
    time: float
    role: Role
    mine: list[int]


class DamagedMatchJson(ErrorJson):
    id: str
    time: float


class MatchListJson(TypedDict):
    matches: list[ListedMatchJson | DamagedMatchJson]
    total: int


def secret_seed() -> int:
    """Long enough that it cannot be found by trying seeds against a rack."""
    return secrets.randbits(63)


def check_players(game: AnyGame, players: list[str]) -> None:
    for bot in filter(None, seat_bots(game, players)):
        games.presenter(game.name).check_bot(bot)


def check_clock(now: Hosted) -> Hosted:
    if now.hosting.clock and now.match.game.facts.chance and now.presenter.may_undo(now.match):
        raise KibitzError("a game with real dice cannot have a clock")
    return now


@router.post("/matches")
async def start_match(new: NewMatch, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Start a game, or a match of rounds."""
    return await run(lambda: present(matches.add(new.start())))


@router.post("/bots")
async def list_bots(lineup: Lineup, run: Run) -> Reply[BotsJson]:
    """The bots that can play under some rules on this server, each with a line about it."""

    def work() -> BotsJson:
        game, able = load_game(lineup.game, lineup.rules, lineup.players), {}
        for name, blurb in game.describe()["bots"].items():
            with suppress(KibitzError):
                check_players(game, [name])
                able[name] = blurb
        return {"bots": able}

    return await run(work)


@router.post("/matches/load")
async def load_match(request: Request, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Take in a saved game or match. The body is the file."""
    stored = parse_object(decode(await request.body(), "the file"), "the file")

    def work() -> MatchJson:
        loaded = files.from_json(files.new_id(), stored)
        for player, spec in enumerate(loaded.players):
            if is_guest(spec):  # whoever has the file knows the seed, so no seat is private
                loaded = loaded.with_player(player, PERSON + spec[len(GUEST) :])
        return present(matches.add(loaded))

    return await run(work)


@router.post("/matches/{match}/rematch")
async def start_rematch(match: str, matches: Matches, run: Run) -> Reply[MatchJson]:
    """Play again with the same people, who keep their devices. Everybody gets the same match."""

    def arrange(visit: Visit) -> Hosted:
        now, store = visit.now, matches.store
        if not now.over:
            raise KibitzError("this game is not over yet")
        if now.hosting.rematch and store.index.entry(now.hosting.rematch):
            return now
        if owner := now.hosting.owner:
            replace(visit.visitor, role="visitor").check_room(store.index.count_owned(owner))
        return now.with_hosting(rematch=store.add(_again(now)).now.id)

    def work() -> MatchJson:
        arranged = matches.get(match).as_player().change(arrange)
        return present(matches.get(str(arranged.now.hosting.rematch)))

    return await run(work)


def _again(old: Hosted) -> Hosted:
    """The start passes to the next player, unless a setup says what each seat has."""
    match, hosting = old.match, old.hosting
    setup = "" if match.game.facts.information == "hidden" else match.setup
    order = seating(0 if setup else 1, len(old.players))
    players = tuple(old.players[player] for player in order)
    guests = {
        seat: guest.held_by(guest.holder) if guest.joined else Guest.invited()
        for seat, player in enumerate(order)
        if (guest := hosting.guests.get(player))
    }
    kept = replace(
        hosting, guests=guests, watch=None, proposal=None, news=None, timeouts=0, rematch=None
    )
    if not old.rounds:
        return Hosted(files.new_id(), Match(match.game, secret_seed(), players, setup), None, kept)
    rounds = replace(old.rounds, players=players, games=(), carried=()).deal(secret_seed())
    return Hosted(files.new_id(), rounds.games[0], rounds, kept)


@router.get("/matches")
async def list_matches(
    matches: Matches,
    run: Run,
    limit: Annotated[int, Query(ge=0, le=10**9)] = 30,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Reply[MatchListJson]:
    """The asker's latest `limit` games after the first `offset`, and how many there are."""

    def work() -> MatchListJson:
        matches.store.take_stock()
        entries, total = matches.store.index.page(matches.visitor, limit, offset)
        listed = []
        with progress.task("Reading your games", len(entries)) as advance:
            for entry in entries:
                listed.append(_listed(matches, entry))
                advance(1)
        return {"matches": list(filter(None, listed)), "total": total}

    return await run(work)


def _listed(matches: Reach, entry: Entry) -> ListedMatchJson | DamagedMatchJson | None:
    try:
        summary = matches.store.summary(entry)
    except KibitzError as error:
        return {"id": entry.id, "time": entry.time, "error": told(error, matches.visitor)}
    if summary is None:
        return None
    players, rounds = summary["players"], summary["rounds"]
    order = seating(rounds["round"] - 1 if rounds else 0, len(players))
    standing = entry.hosting.standing(matches.visitor, players, summary["people"], order)
    if standing is None:
        return None
    return {**summary, "time": entry.time, "role": standing.role, "mine": standing.seats}


@router.delete("/matches/{match}")
def delete_match(match: str, matches: Matches) -> Reply[EmptyJson]:
    """Forget a game, or a match with all its rounds."""
    try:
        visit = matches.get(match).as_host()
    except KibitzError:  # the file is damaged, so the index alone says whose it is
        entry = matches.store.index.entry(match)
        if (entry.hosting if entry else Hosting()).owner != matches.visitor.account:
            raise HTTPException(404, NO_SUCH_GAME) from None
        matches.store.remove(match)
        return Reply({})
    now = visit.session.now
    if visit.round not in (None, now.round):
        raise KibitzError(f"a round is deleted only with its match, {now.id}")
    if not now.over and visit.session.present() & now.guests.keys():
        raise HTTPException(403, "your guests are still playing; end the game first")
    matches.store.remove(now.id)
    return Reply({})
