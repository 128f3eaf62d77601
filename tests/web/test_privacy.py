"""Nothing that a seat is told depends on the tiles and dice that are hidden from it."""

import json
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kibitz.core.chance import Rng
from kibitz.rummikub.rules.tiles import NAMES, without
from kibitz.web.matches.events import Stream
from kibitz.web.matches.visit import Visit
from kibitz.web.visitors import Visitor, digest
from tests.web.seating import Club


def shuffle_hidden_tiles(match, seat, rng):
    """The same public game with another deal: what `seat` has never seen changes places.

    Those are the tiles that end in the pool or on another's rack, each since it was dealt or drawn.
    """
    last = match.state
    others = [each for each in range(len(last.racks)) if each != seat]
    hidden = rng.shuffled([*last.pool, *(tile for each in others for tile in last.racks[each])])
    new = {each: [hidden.pop() for _ in last.racks[each]] for each in others}

    def at(state):
        racks = list(state.racks)
        for each in others:
            played_later = without(state.racks[each], last.racks[each])
            held = new[each][: len(racks[each]) - len(played_later)]
            racks[each] = tuple(sorted([*played_later, *held]))
        drawn_later = state.pool[: len(state.pool) - len(hidden)]
        return replace(state, racks=tuple(racks), pool=(*rng.shuffled(drawn_later), *hidden))

    shuffled = match.until(len(match.moves))
    shuffled.states, shuffled.seed = list(map(at, match.states)), rng.bits()
    return shuffled


def change_future_dice(match, seat, rng):
    changed = match.until(len(match.moves))
    changed.seed = rng.bits()
    changed.states = [replace(state, seed=changed.seed) for state in match.states]
    return changed


def all_that_is_told(club, session, person, key, attempts):
    """Every answer that somebody can get without changing the game, and their next event."""
    path, now = f"/matches/{session.now.id}", session.now
    plies = len(now.match.moves)
    asked = [f"?ply={ply}" for ply in {0, plies // 2, max(0, plies - 1), plies}]
    asked += ["?seat=0", "?seat=1", "?seat=2", "/revision", "/record", "/review", "-1/record"]
    told = [person.client.get(path + rest).text for rest in asked]
    for move in attempts:
        body = {"revision": now.revision, "move": move, "again": True}
        told.append(person.client.post(f"{path}/moves", json=body).text)
    told.append(person.client.get("/matches").text)
    visitor = Visitor("guest", digest(key)) if key else Visitor("owner")
    stream = Stream.__new__(Stream)
    vars(stream).update(visitor=visitor, _seat=None, _access=replace(club.access, token=None))
    stream._visit, stream._send = (
        Visit(session, visitor, "", now),
        lambda e: told.append(e.raw_data),
    )
    stream.hear()
    assert session.now is now
    return told


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    game=st.sampled_from(["rummikub", "rummikub", "ludo"]),
    seed=st.integers(0, 2**40),
    plies=st.integers(0, 24),
)
def test_a_seats_answers_do_not_change_when_the_hidden_is_shuffled(monkeypatch, game, seed, plies):
    monkeypatch.setattr("kibitz.web.matches.starting.secret_seed", lambda: seed)
    club, rng = Club(monkeypatch), Rng(seed)
    host = club.host()
    host.start(game, ["you", "guest:Bo", "guest:Cy"], rounds=2 if game == "rummikub" else 1)
    keys = [None, *(each["key"] for each in host.match["invitations"])]
    keys.append(host.does("watch")["watch"]["key"])
    people = [host, *map(club.browser, keys[1:])]
    for person in people:
        person.look(host.match)
    session = club.app.state.store.get(host.match["id"])
    for _ in range(plies):
        session.change(lambda now: now.after(now.match.ask(now.match.game.bot("random"))))
    real = session.now
    # A lone tile is never a legal move, but the refusal says whether it is on the mover's rack.
    attempts = ["nonsense", "6: 1>2", *(rng.choice(NAMES) for _ in range(2)), "r1-13, k1-13"]
    vary = shuffle_hidden_tiles if game == "rummikub" else change_future_dice
    for seat, (person, key) in enumerate(zip(people, keys, strict=True)):
        session.now = real
        before = all_that_is_told(club, session, person, key, attempts)
        session.now = replace(real.playing(vary(real.match, seat, rng)), _captions={})
        assert session.now.match.state != real.match.state or game == "ludo"
        assert all_that_is_told(club, session, person, key, attempts) == before
        assert json.loads(before[-1])["mine"] == [seat][: seat < 3]
