"""People on devices of their own: invitations, what each may do, consent, the clock."""

import pytest

from kibitz import Record, replay
from tests.web.seating import Club

REFUSED = 401, 403, 404


@pytest.fixture
def club(monkeypatch):
    return Club(monkeypatch)


def two(club, game="rummikub", **more):
    host = club.host()
    (invitation,) = host.start(game, **more)["invitations"]
    return host, club.browser().join(invitation)


def rack(match):
    return match["board"]["position"]["rack"]


def test_each_sees_their_own_rack_at_every_turn_and_moves_only_for_it(club, home):
    host, guest = two(club)
    for mover, other in (host, guest), (guest, host):
        assert other.tries("moves", move="draw").status_code == 403
        mover.does("moves", move="draw")
        state = replay(Record.load(home / f"games/app/{host.match['id']}.json")).state
        sizes = [len(rack(each.look())) for each in (host, guest)]
        assert (sizes, host.match["seat"], guest.match["seat"]) == ([*map(len, state.racks)], 0, 1)
    assert host.client.get(f"/matches/{host.match['id']}?seat=1").status_code == 403
    assert host.tries("moves?seat=1", revision=host.match["revision"], move="draw").is_error


def test_a_key_opens_its_one_match_and_no_other_route(club):
    host = club.host()
    other, match = host.start("shed", ["you", "you"]), host.start()
    program = club.browser(match["invitations"][0]["key"])
    assert program.look(match)["mine"] == [1]
    assert host.look()["invitations"] == []
    for path, methods in club.app.openapi()["paths"].items():
        path = path.removeprefix("/api/v1")
        for method in methods:
            address = path.replace("{match}", other["id"]).replace("{seat}", "1")
            assert program.client.request(method, address).status_code in REFUSED, address
    ours = f"/matches/{match['id']}"
    for action in "end", "undo", "settings", "seats/1", "seats/0/invitation":
        assert program.tries(action).status_code in REFUSED
    for method, path in ("DELETE", ours), ("GET", f"{ours}/record"), ("GET", f"{ours}/review"):
        assert program.client.request(method, path).status_code in REFUSED
    for page in "/", "/openapi.json":
        assert program.client.get(f"http://127.0.0.1{page}").status_code == 401


def test_a_guests_browser_gets_the_page_and_lists_only_their_game(club):
    club.host().start("shed", ["you", "you"])
    stranger = club.browser().client
    pages = [stranger.get(f"http://127.0.0.1{page}") for page in ("/", "/join", "/main.js")]
    assert [page.status_code for page in pages] == [401, 200, 200]
    host, guest = two(club)
    assert guest.client.get("http://127.0.0.1/").is_success
    listed = guest.client.get("/matches").json()
    assert [(each["id"], each["mine"]) for each in listed["matches"]] == [(host.match["id"], [1])]
    assert (listed["total"], guest.client.get("/me").json()["role"]) == (1, "guest")
    assert guest.client.get("/links").status_code == 403
    assert guest.client.post("/matches", json={}).status_code == 403


def test_an_invitation_works_once_and_then_not_for_the_host_either(club):
    host, guest = club.host(), club.browser()
    (invitation,) = host.start(players=["you", "guest:"])["invitations"]
    typed = {"code": f" {invitation['code'][:3].lower()}-{invitation['code'][3:]}", "name": " Bo\n"}
    assert "private window" in host.client.post("/invitations/accept", json=typed).json()["error"]
    for _ in range(2):
        assert guest.client.post("/invitations/accept", json=typed).json()["names"][1] == "Bo"
    assert guest.client.post("/invitations/look", json={"code": invitation["key"]}).json()["joined"]
    assert "been used" in club.browser().client.post("/invitations/accept", json=typed).text
    assert club.browser(invitation["key"]).client.get(f"/matches/{host.match['id']}").is_error
    assert host.look()["news"]["text"] == "Bo joined"


def test_codes_cannot_be_guessed_freely_nor_tried_as_keys(club):
    (invitation,) = club.host().start()["invitations"]
    assert club.browser(invitation["code"]).client.get("/games").status_code == 401

    def guess(code, address="192.0.2.1"):  # each time with a new cookie
        browser = club.browser(address=address).client
        return browser.post("/invitations/look", json={"code": code}).status_code

    assert [guess("OOOOOO") for _ in range(31)] == [404] * 30 + [429]
    assert (guess(invitation["code"]), guess(invitation["key"])) == (429, 200)
    assert guess(invitation["code"], "192.0.2.2") == 200


def test_a_seat_outlives_the_server_and_moves_to_another_device(club):
    host, phone = two(club)
    held = rack(phone.look())
    club.restart()
    (invitation,) = phone.does("seats/1/invitation")["invitations"]
    assert host.look()["invitations"] == []
    assert rack(club.browser().join(invitation).match) == held
    assert phone.client.get(f"/matches/{host.match['id']}").status_code in REFUSED


@pytest.mark.parametrize("more", [{"seed": 1}, {"setup": "r1 / r2"}])
def test_the_host_cannot_choose_the_deal(club, more):
    new = {"game": "rummikub", "players": ["you", "guest:Bo"]} | more
    assert "with guests takes no" in club.host().client.post("/matches", json=new).json()["error"]


def test_a_watcher_sees_no_rack_and_does_nothing(club):
    host, guest = two(club)
    watcher = club.browser().join(guest.does("watch")["watch"])
    host.does("moves", move="draw")
    seen = watcher.look()
    assert (seen["role"], rack(seen), seen["board"]["drawn"]) == ("watcher", [], [])
    assert watcher.tries("moves", move="draw").status_code == 403
    assert watcher.tries("proposal", what="end").status_code == 403
    assert watcher.client.get(f"/matches/{seen['id']}?seat=0").status_code == 403


def test_hints_are_the_hosts_choice_and_bind_everybody(club):
    host, guest = two(club, "shed", rules="5", hints=False)
    named = {"Kibitz-Match": host.match["id"]}

    def asking(person):
        return [
            person.client.get(f"/shed/matches/{host.match['id']}/advice").status_code,
            person.client.post("/shed/solve", json={"deck": "5"}, headers=named).status_code,
        ]

    assert asking(host) == asking(guest) == [403, 403]
    assert host.client.get(f"/matches/{host.match['id']}/review").status_code == 403
    assert guest.client.post("/shed/line", json={"deck": "5"}, headers=named).is_success
    host.does("settings", hints=True)
    assert asking(guest) == [200, 200]


def test_taking_back_needs_consent_and_says_what_it_took(club):
    host, guest = two(club, "shed", rules="5")
    host.does("moves", move="1")
    assert host.tries("undo").status_code == 403
    asked = host.does("proposal", what="undo")["proposal"]
    assert asked["text"] == "Host asks to take back their move (plays 1)"
    assert len(host.does("consent", agree=True)["moves"]) == 1
    assert guest.does("consent", agree=False)["news"]["text"] == "Bo did not agree to take back"
    host.does("proposal", what="undo")
    assert guest.does("moves", move="2")["proposal"] is None
    guest.does("proposal", what="undo")
    taken = host.does("consent", agree=True)
    assert (len(taken["moves"]), taken["news"]["text"]) == (1, "Took back Bo's move (plays 2)")


def test_ending_needs_consent_and_then_shows_every_rack(club):
    host, guest = two(club)
    assert host.tries("end").status_code == 403
    assert guest.does("proposal", what="end")["proposal"]["waiting"] == [0]
    assert guest.match["board"]["left"] is None
    ended = host.does("consent", agree=True)
    assert (ended["ended"], ended["board"]["left"][1]["rack"]) == (True, rack(guest.match))
    assert guest.client.get(f"/matches/{ended['id']}/record").is_success


def test_an_absent_guests_seat_goes_to_a_bot_and_back_to_a_new_guest(club):
    host, guest = two(club)
    host.does("moves", move="draw")
    assert host.tries("seats/1", player="you").status_code == 400
    host.does("seats/1", player="random")
    assert guest.client.get(f"/matches/{host.match['id']}").status_code in REFUSED
    club.wait()
    assert (len(host.look()["moves"]), host.match["seat"]) == (2, 0)
    (invitation,) = host.does("seats/1", player="guest:")["invitations"]
    assert club.browser().join(invitation, "Cy").match["names"] == ["Host", "Cy"]


def test_a_rematch_seats_the_same_people_once(club):
    host, guest = two(club, "shed", rules="3", hints=False)
    assert guest.tries("rematch").status_code == 400
    guest.does("proposal", what="end")
    old = host.does("consent", agree=True)
    new = guest.does("rematch")
    assert (host.look(old)["rematch"], host.does("rematch")["id"]) == (new["id"], new["id"])
    assert (new["mine"], host.match["mine"], new["hints"]) == ([0], [1], False)
    assert host.match["invitations"] == []


def test_the_server_plays_the_bots_and_a_program_may_still_ask_for_their_moves(club):
    host = club.host()
    first = host.start("shed", ["random", "you"], rules="7", pace=2)
    assert club.wait() == 2
    late = host.does("advance", revision=first["revision"])
    assert (len(late["moves"]), club.wait()) == (1, None)
    asked = host.does("moves", move="X")
    assert len(host.does("advance")["moves"]) == 3
    assert host.tries("advance", revision=asked["revision"]).status_code == 409
    assert club.wait() is None


def test_a_move_can_be_sent_again_even_after_a_restart(club):
    host = club.host()
    move = {"revision": host.start(players=["you", "random"])["revision"], "move": "draw"}
    host.does("moves", **move)
    club.wait()
    club.restart()
    assert len(host.does("moves", **move, again=True)["moves"]) == 2
    assert host.tries("moves", **move).status_code == 409
    assert host.tries("moves", **move | {"move": "r1-3"}, again=True).status_code == 409


def test_undo_with_real_dice_takes_one_persons_move(club):
    host = club.host()
    host.start(
        "ludo",
        ["person:Ada", "person:Bo"],
        rules="madn",
        setup="figures=5 y y y / 9 y y y; real_dice",
    )
    host.does("moves", move="2: 5>7")
    assert host.does("moves", move="1: 9>10")["undo"] == "Bo's move (1 · 9→10)"
    assert len(host.does("proposal", what="undo")["moves"]) == 1
    assert "real dice" in host.tries("settings", clock=30).json()["error"]


def test_the_clock_draws_one_tile_or_three_and_stops_when_nobody_plays(club, home):
    host = club.host()
    started = host.start(clock=60)
    assert (started["clock"], club.wait()) == ({"seconds": 60, "left": None}, None)
    guest = club.browser().join(started["invitations"][0])
    assert guest.match["clock"]["left"] is not None
    assert guest.tries("touch", touched=True).status_code == 403
    host.tries("touch", touched=True)
    assert [club.wait(), club.wait()] == [60, 60]
    assert (host.look()["board"]["rack_sizes"], host.match["news"]["text"]) == (
        [17, 15],
        "Bo ran out of time",
    )
    assert [club.wait() for _ in range(3)] == [60, 60, None]
    assert host.tries("moves", move="draw 3").status_code == 400
    assert host.does("moves", move="draw")["clock"]["left"] is not None
    saved = replay(Record.load(home / f"games/app/{started['id']}.json"))
    assert (saved.written[0], [*map(len, saved.state.racks)]) == ("draw 3", [19, 16])


@pytest.mark.parametrize("game", ["shed", "ludo"])
def test_in_the_other_games_the_clock_moves_for_you(club, game):
    host, _ = two(club, game, clock=30)
    assert (club.wait(), len(host.look()["moves"])) == (30, 1)


def test_only_bots_that_can_play_are_offered(club):
    lineup = {"game": "ludo", "rules": "madn", "players": 4}
    offered = club.host().client.post("/bots", json=lineup).json()["bots"]
    assert ("best" in offered, "perfect" in offered) == (True, False)
