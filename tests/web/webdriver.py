"""Debian's Firefox and WebKit, which Playwright cannot drive, by a few WebDriver commands."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from tests.web.conftest import PATIENCE


def until(attempt):
    """What `attempt` returns once that is true. It may fail meanwhile."""
    deadline, failure = time.monotonic() + PATIENCE / 1000, None
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except (OSError, httpx.TransportError, RuntimeError) as error:
            failure = error
        time.sleep(0.1)
    raise TimeoutError from failure


def need(*programs):
    if not all(map(shutil.which, programs)):
        pytest.skip(f"this needs {' and '.join(programs)} on PATH")


@contextmanager
def running(*command):
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            for each in *process.children(recursive=True), process:
                with suppress(psutil.NoSuchProcess):
                    each.terminate()


class Browser:
    def __init__(self, command):
        self._command = command

    def goto(self, url):
        self._command("Navigate", "/url", {"url": url})

    def run(self, script, *arguments):
        return self._command(
            "ExecuteScript", "/execute/sync", {"script": script, "args": arguments}
        )

    def find(self, selector, text=""):
        """The first such element that holds the text, once there is one and the page is at rest."""
        script = """const [selector, text] = arguments;
            if (document.querySelector("main[aria-busy=true], [data-fresh]")) return null;
            const found = [...document.querySelectorAll(selector)]
                .find((each) => each.textContent.includes(text) && !each.disabled);
            found?.scrollIntoView({block: "center"});
            return found;"""
        return until(lambda: self.run(script, selector, text))

    def click(self, selector, text=""):
        middle = """const {x, y, width, height} = arguments[0].getBoundingClientRect();
            return {x: Math.round(x + width / 2), y: Math.round(y + height / 2)};"""
        move = {"type": "pointerMove", **self.run(middle, self.find(selector, text))}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": [move, *press]}
        self._command("PerformActions", "/actions", {"actions": [mouse]})


@contextmanager
def firefox(folder):
    """Firefox takes WebDriver's commands itself, as JSON that follows its length and a colon."""
    need("firefox-esr")
    (folder / "user.js").write_text('user_pref("marionette.port", 0);')
    with running("firefox-esr", "--headless", "--marionette", "--profile", str(folder)):
        port = int(until((folder / "MarionetteActivePort").read_text))
        with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rb") as replies:

            def receive():
                return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1), b":")))))

            def command(name, _path, body):
                message = json.dumps([0, 0, f"WebDriver:{name}", body]).encode()
                link.sendall(b"%d:%s" % (len(message), message))
                *_, error, result = receive()
                if error:
                    raise RuntimeError(error)
                return result.get("value")

            receive()
            command("NewSession", "", {})
            yield Browser(command)


@contextmanager
def webkit(_folder):
    need("xvfb-run", "WebKitWebDriver")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    with (
        running("xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"),
        httpx.Client(base_url=address, timeout=PATIENCE / 1000, trust_env=False) as client,
    ):

        def post(path, body):
            reply = client.post(f"/session{path}", json=body)
            if reply.is_error:
                raise RuntimeError(reply.text)
            return reply.json()["value"]

        session = until(lambda: post("", {"capabilities": {}}))["sessionId"]
        yield Browser(lambda _name, path, body: post(f"/{session}{path}", body))
