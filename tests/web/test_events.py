"""A real server on loopback: its streams, a kill, and nginx in front of it."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import httpx
import pytest

from kibitz import Record
from tests.cases import KIBITZ
from tests.web.seating import Person

HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"
PATIENCE = 120  # seconds


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*command, port):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        try:
            until(lambda: process.poll() is not None or is_listening(port))
            assert process.poll() is None
            yield process
        finally:
            process.terminate()


def kibitz_at(port, *options):
    return running(KIBITZ, "serve", "--no-browser", "--port", port, *options, port=port)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def person(site, **settings):
    client = httpx.Client(base_url=f"{site}/api/v1", timeout=PATIENCE, trust_env=False, **settings)
    return Person(client)


@contextmanager
def following(who):
    """Yields a function that reads the stream until an event passes a test."""
    with who.client.stream("GET", f"/matches/{who.match['id']}/events") as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        lines = islice(stream.iter_lines(), 40)  # or its comments would keep a failing test waiting
        events = (json.loads(line[6:]) for line in lines if line.startswith("data: "))
        yield lambda test=bool: next(filter(test, events))


def test_changes_are_pushed_and_a_kill_loses_nothing(home, kibitz):
    site = f"http://127.0.0.1:{(port := free_port())}"
    host, guest = person(site), person(site)
    with kibitz_at(port) as server:
        guest.join(host.start("shed", rules="7")["invitations"][0])
        file = home / "games" / "app" / f"{host.match['id']}.json"
        with following(guest) as hears:
            assert hears()["seats"][1]["present"]
            assert host.tries("seats/1", player="random").status_code == 403
            assert host.client.delete(f"/matches/{host.match['id']}").status_code == 403
            host.does("moves", move="1")
            assert hears() == guest.look()
            kibitz("play", "shed", "--resume", file, stdin="2\nquit")
            assert len(hears()["moves"]) == 2
        until(lambda: not host.look()["seats"][1]["present"])
        bots = Person(host.client).start("shed", ["random", "random"], rules="9", pace=0.3)
        host.does("moves", move="3")
        server.kill()
    unwatched = file.with_stem(bots["id"])
    before = Record.load(unwatched).moves
    with kibitz_at(port) as server, following(guest) as hears:
        assert len(hears()["moves"]) == 3
        until(lambda: Record.load(unwatched).moves != before)
        person(site).join(guest.does("seats/1/invitation")["invitations"][0])
        assert "another device" in hears(lambda event: "error" in event)["error"]
        with following(host) as hears:
            hears()
            server.terminate()
            with pytest.raises(StopIteration):  # and no broken connection: the stream was ended
                hears(lambda event: False)


@pytest.mark.skipif(not shutil.which("nginx"), reason="this needs nginx on PATH")
def test_a_public_server_behind_nginx_as_the_manual_sets_it_up(tmp_path):
    inner, outer = free_port(), free_port()
    key, certificate = tmp_path / "kibitz.key", tmp_path / "kibitz.pem"
    subject = "-subj /CN=kibitz -addext subjectAltName=IP:127.0.0.1"
    command = f"openssl req -x509 -newkey ed25519 -nodes {subject}".split()
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    block = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(), re.DOTALL)[1]
    block = block.replace("443", f"127.0.0.1:{outer}", 1).replace(":8642;", f":{inner};")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    (settings := tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
        f"http {{ access_log off; {folders} {block.replace('/etc/ssl', str(tmp_path))} }}"
    )
    site, trust = f"https://127.0.0.1:{outer}", ssl.create_default_context(cafile=certificate)
    with (
        kibitz_at(inner, "--public", "--allow-host", site),
        running("nginx", "-e", "stderr", "-c", settings, port=outer),
    ):
        host, guest, other = (person(site, verify=trust, headers={"Origin": site}) for _ in "123")
        assert "Secure" in host.client.get(f"{site}/").headers["set-cookie"]
        (invitation,) = host.start()["invitations"]
        assert invitation["link"].startswith(f"{site}/join#")
        guest.join(invitation, "Bo")
        with following(guest) as hears:
            hears()
            host.does("moves", move="draw")
            assert hears()["board"]["rack_sizes"] == [15, 14]
        assert other.client.get("/matches").json()["total"] == 0
        assert other.client.get(f"/matches/{host.match['id']}/events").status_code == 404
        assert "not a JPEG" in other.client.post("/rummikub/scan", content=bytes(5_000_000)).text
        assert "public server" in other.client.post("/shed/solve", json={"deck": "16"}).text
