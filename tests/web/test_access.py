"""Who gets in, and with how much. Every server here listens on loopback."""

import os
import re
import socket
import subprocess
from types import SimpleNamespace

import psutil
import pytest
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient

from kibitz.core.errors import KibitzError
from kibitz.web.access import Access, AccessToken, remember_sites
from kibitz.web.app import create_app
from kibitz.web.guard import LARGEST_BODY, Guard, takes_up_to
from kibitz.web.server import plan_access
from tests.cases import KIBITZ

PHONE_SITE = "http://mypc.local:8642"


def visitor(site="http://127.0.0.1:8642", address="127.0.0.1"):
    """A browser with no cookies yet, on a server that has just started."""
    access = plan_access("127.0.0.1", "127.0.0.1", 8642, ["MyPC.local"])
    return TestClient(create_app(access), base_url=site, client=(address, 50000))


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/games", headers=headers).status_code == 403
    assert client.get("/games", headers={"Origin": "http://127.0.0.1"}).status_code == 200


def test_with_a_token_nothing_is_served_without_it():
    client, token = visitor(PHONE_SITE), AccessToken().read()
    for path in "/", "/api/v1/links", "/openapi.json", "/?token=wrong", "/?token=é", "/?token=":
        assert client.get(path).status_code == 401
    assert "scan the QR code" in client.get("/", headers={"Accept": "text/html"}).text
    assert client.get("/api/v1/games", headers={"Authorization": f"Bearer {token}"}).is_success
    assert client.get(f"/?token={token}").url == f"{PHONE_SITE}/"
    assert client.get("/api/v1/games").is_success
    assert "--allow-host" in client.get("/", headers={"Host": "other.local"}).json()["error"]


def test_a_link_outlives_the_server_until_it_is_revoked(kibitz):
    link = f"{PHONE_SITE}/?token={AccessToken().read()}"
    phone = visitor(PHONE_SITE)
    assert "Max-Age" in phone.get(link).history[0].headers["set-cookie"]
    assert visitor(PHONE_SITE).get(link).is_success
    remember_sites(plan_access("127.0.0.1", "127.0.0.1", 8642, ["mypc.local"]))
    printed = kibitz("serve", "--revoke").out
    assert phone.get("/api/v1/games").status_code == phone.get(link).status_code == 401
    assert phone.get(re.search(r"another device: (.*)", printed)[1]).is_success
    assert visitor().get(re.search(r"Kibitz is at (.*)", printed)[1]).is_success
    assert os.name == "nt" or AccessToken().path.stat().st_mode & 0o077 == 0


def test_only_the_servers_own_machine_can_revoke_and_it_stays_in():
    owner, phone, proxied = visitor(), visitor(PHONE_SITE, "192.0.2.7"), visitor(PHONE_SITE)
    for browser in owner, phone, proxied:
        browser.get(f"/?token={AccessToken().read()}")
    assert [each.delete("/api/v1/links").status_code for each in (phone, proxied)] == [403, 403]
    (link,) = owner.delete("/api/v1/links").json()["links"]
    assert (owner.get("/").status_code, phone.get("/").status_code) == (200, 401)
    assert phone.get(link["url"]).is_success


@pytest.mark.parametrize(
    ("address", "allowed", "here", "others"),
    [
        ("127.0.0.1", [], "127.0.0.1", []),
        ("::1", [], "[::1]", []),
        ("10.0.0.2", [], "10.0.0.2", ["http://10.0.0.2:80"]),
        ("0.0.0.0", [], "127.0.0.1", ["http://192.168.1.5:80", "http://172.17.0.1:80"]),
        ("127.0.0.1", ["pc:9", "https://a.test/"], "127.0.0.1", ["http://pc:9", "https://a.test"]),
    ],
)
def test_a_server_that_others_can_reach_needs_a_token(monkeypatch, address, allowed, here, others):
    own = "127.0.0.1", "172.17.0.1", "169.254.0.9", "192.168.1.5"
    cards = {each: [SimpleNamespace(family=socket.AF_INET, address=each)] for each in own}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: cards)
    access = plan_access(address, address, 80, allowed)  # which opens no socket
    assert (access.here, access.sites, bool(access.token)) == (
        f"http://{here}:80",
        others,
        bool(others),
    )


@pytest.mark.parametrize("name", ["", "*", "my pc", "pc:x", "pc/path"])
def test_what_is_no_host_name_is_refused(name):
    with pytest.raises(KibitzError, match="is not a host name"):
        plan_access("127.0.0.1", "127.0.0.1", 80, [name])


@pytest.mark.parametrize(("encoding", "dark"), [("utf-8", "█"), ("cp1252", "\x1b[7m")])
def test_serving_to_others_prints_their_link_and_its_qr_code(encoding, dark):
    command = [KIBITZ, "serve", "--port", "0", "--no-browser", "--allow-host", "mypc.local:9000"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        printed = ""
        while (line := server.stdout.readline().decode(encoding)) and "Ctrl-C" not in line:
            printed += line
        server.terminate()
    assert f"From another device: http://mypc.local:9000/?token={AccessToken().read()}" in printed
    assert dark in printed


def test_a_large_body_is_refused_even_without_a_stated_length(client):
    for path in "/matches/load", "/matches":
        reply = client.post(path, content=iter([b" " * LARGEST_BODY, b"{}"]))
        assert (reply.status_code, "2 MiB" in reply.json()["error"]) == (413, True)


def test_a_route_can_take_a_larger_body_than_the_others():
    app = FastAPI()

    @app.post("/large")
    @takes_up_to(2 * LARGEST_BODY)
    async def large(request: Request):
        return len(await request.body())

    @app.post("/small")
    async def small(request: Request):
        return len(await request.body())

    client, body = TestClient(Guard(app, Access(), bool), "http://localhost"), b"xx" * LARGEST_BODY
    assert client.post("/large", content=body).json() == len(body)
    assert client.post("/large", content=body + b"x").status_code == 413
    assert client.post("/small", content=body).status_code == 413
