"""A real `kibitz serve` after a fresh install, with nothing compiled."""

import http.client
import json
import os
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.first_answer import compile_bytecode
from tests.web.conftest import serving

# What the page offers first.
USUAL = [
    ("shed", "7", "medium"),
    ("ludo", "two-dice", "best", "best", "best"),
    ("rummikub", "standard", "casual"),
]
TURN = {"rack": "r4 b9 k2 k5 o12 j", "table": "r1 r2 r3, k9 o9 r9, b4 b5 b6 b7, k10 k11 k12 k13"}
ROLL = {"figures": "3 17 -1 -1 / 0 30 57 -1", "roll": "3,4"}
ORDINARY = {
    "Shed, solving 7 cards": ("/shed/solve", {"deck": "7"}),
    "Ludo, advice": ("/ludo/advise", ROLL),
    "Rummikub, a solve": ("/rummikub/solve", TURN),
    "Rummikub, a hint": ("/rummikub/hint", TURN),
}
FIRST_LOOK = "Rummikub, the first look at that advice"
TOO_LARGE_TO_INTERPRET = {
    "Rummikub, advice by playouts": ("/rummikub/advise", TURN),
    "Shed, solving 13 cards": ("/shed/solve", {"deck": "13"}),
}


class Client:
    def __init__(self, site, number, pause):
        self.connection = http.client.HTTPConnection(urlsplit(site).netloc)
        self.game, self.rules, *self.bots = USUAL[number]
        self.rng, self.pause, self.times = random.Random(number), pause, defaultdict(list)
        self.match = {"ended": True}

    def post(self, kind, path, **body):
        time.sleep(self.rng.uniform(0, 2 * self.pause))
        started = time.perf_counter()
        headers = {"Content-Type": "application/json", "Prefer": "respond-async"}  # as the page
        self.connection.request("POST", f"/api/v1{path}", json.dumps(body).encode(), headers)
        answer = json.load(reply := self.connection.getresponse())
        while reply.status == 202:
            if answer["draft"] and not self.times[FIRST_LOOK]:
                self.times[FIRST_LOOK].append(time.perf_counter() - started)
            self.connection.request("GET", f"/api/v1/jobs/{answer['job']}")
            answer = json.load(reply := self.connection.getresponse())
        self.times[kind].append(time.perf_counter() - started)
        assert reply.status == 200, answer
        return answer

    def move(self, match):
        path, revision = f"/matches/{match['id']}", match["revision"]
        if not match["people"][match["mover"]] or match["forced"]:
            return self.post("moves", f"{path}/advance", revision=revision)
        if self.game == "rummikub":
            move = "draw"
        elif self.game == "shed":
            move = self.rng.choice(match["board"]["legal"])
        else:
            move = self.rng.choice(match["board"]["moves"])["move"]
        return self.post("moves", f"{path}/moves", revision=revision, move=move)

    def go_on(self, moves=1):
        for _ in range(moves):
            if self.match["ended"]:
                new = {"game": self.game, "rules": self.rules, "players": ["you", *self.bots]}
                self.match = self.post("starts", "/matches", **new)
            self.match = self.move(self.match)


def fresh_install(quick):
    """From the moment that the server starts, until it has compiled all that it will."""
    compile_bytecode()
    del os.environ["KIBITZ_COMPILE"]
    with tempfile.TemporaryDirectory() as empty:
        os.environ["KIBITZ_CACHE"] = empty
        with serving(empty) as site:
            Client(site, 0, 0).post("start", "/shed/line", deck="7")  # the page is up
            (server,), began = psutil.Process().children()[-1:], time.monotonic()
            times, large = defaultdict(list), {} if quick else TOO_LARGE_TO_INTERPRET
            clients = [Client(site, number, 0.1) for number in range(len(USUAL))]

            def ask(name, path, body):
                (client := Client(site, 0, 0)).post(name, path, **body)
                for kind, seconds in client.times.items():
                    times[kind] += seconds

            with ThreadPoolExecutor() as pool:
                waits = [pool.submit(ask, name, *request) for name, request in large.items()]
                while not times.get("Rummikub, a hint") or (server.children() and not quick):
                    for client in clients:
                        client.go_on(moves=4)
                        client.connection.close()  # or the server might, while the others play
                    for name, request in ORDINARY.items():
                        ask(name, *request)
                ready = time.monotonic() - began
                [wait.result() for wait in waits]

    yield "Request", "Count", "The first", "Median", "Slowest"
    moves = {f"{each.game.title()}, a move": each.times["moves"] for each in clients}
    asked = {name: times[name] for name in [*ORDINARY, *large, FIRST_LOOK] if times[name]}
    for name, seconds in (moves | asked).items():
        figures = seconds[0], np.median(seconds), max(seconds)
        yield name, len(seconds), *(f"{figure:.2f} s" for figure in figures)
    yield f"All was compiled within {ready:.0f} s."
