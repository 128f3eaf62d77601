"""People at one server, each with a browser of their own, and a dealer who acts when told to."""

from functools import cache

from fastapi.testclient import TestClient

from kibitz.web.access import Access, AccessToken
from kibitz.web.app import create_app
from kibitz.web.matches.dealer import Dealer
from tests.web.contract import checking_answers


@cache
def _app(public):
    """Building the routes takes a second, so a restart keeps them and forgets all else."""
    app = create_app(Access(public=public))
    app.add_middleware(checking_answers)
    return app


class Club:
    """A server in this process. No time passes in it, but for `wait`."""

    def __init__(self, monkeypatch, public=False):
        self.access = Access(public=public, token=None if public else AccessToken())
        self.due = []
        monkeypatch.setattr(Dealer, "_start", lambda *timer: self.due.append(timer))
        self.restart()

    def restart(self):
        self.due.clear()
        self.app = app = _app(self.access.public)
        state = app.state
        state.access.__dict__.update(vars(self.access))
        for part in state.store, state.allowances:
            vars(part).clear()
            part.__init__()

    def browser(self, key=None, address="127.0.0.1"):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        site = "http://127.0.0.1/api/v1"
        return Person(TestClient(self.app, site, headers=headers, client=(address, 50000)))

    def host(self):
        host = self.browser()
        token = f"?token={self.access.token.read()}" if self.access.token else ""
        assert host.client.get(f"http://127.0.0.1/{token}").is_success
        return host

    def wait(self):
        """Let the next timer run out, if its turn is still going on. Returns its seconds."""
        while self.due:
            dealer, seconds, act, turn = self.due.pop(0)
            if dealer.turn is turn:
                dealer._try(act, turn)
                return seconds
        return None


class Person:
    def __init__(self, client):
        self.client, self.match = client, None

    def start(self, game="rummikub", players=("you", "guest:Bo"), **more):
        return self._keep(
            self.client.post("/matches", json={"game": game, "players": players} | more)
        )

    def join(self, invitation, name=""):
        body = {"code": invitation["link"].partition("#")[2], "name": name}
        self._keep(self.client.post("/invitations/accept", json=body))
        return self

    def look(self, match=None, query=""):
        return self._keep(self.client.get(f"/matches/{(match or self.match)['id']}{query}"))

    def tries(self, action, **body):
        if action in ("moves", "advance", "undo", "proposal", "touch"):
            body = {"revision": self.look()["revision"]} | body
        return self.client.post(f"/matches/{self.match['id']}/{action}", json=body)

    def does(self, action, **body):
        return self._keep(self.tries(action, **body))

    def _keep(self, reply):
        assert reply.status_code == 200, reply.text
        self.match = reply.json()
        return self.match
