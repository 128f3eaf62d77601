"""Twenty clients at once against a real `kibitz serve`.

Each plays games against a bot, and probes the 13-card Shed table between moves. With a pause
of 0 they never stop to think, which measures the queue more than the server.
"""

import http.client
import json
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import numpy as np

from tests.web.conftest import serving

CLIENTS = 20
GAMES = [("shed", "13", "best"), ("ludo", "madn", "best"), ("rummikub", "standard", "heuristic")]


class Client:
    def __init__(self, site, number, pause):
        self.connection = http.client.HTTPConnection(urlsplit(site).netloc)
        self.game, self.rules, self.bot = GAMES[number % len(GAMES)]
        self.rng, self.pause, self.times = random.Random(number), pause, defaultdict(list)

    def post(self, kind, path, **body):
        time.sleep(self.rng.uniform(0, 2 * self.pause))
        started = time.perf_counter()
        headers = {"Content-Type": "application/json"}
        self.connection.request("POST", f"/api/v1{path}", json.dumps(body).encode(), headers)
        reply = self.connection.getresponse()
        answer = json.load(reply)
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

    def probe(self):
        cards = self.rng.sample(range(1, 14), self.rng.randrange(2, 13))
        self.post("probes", "/shed/solve", deck="13", hand=cards[::2], opponent=cards[1::2])

    def play(self, seconds):
        match, until = {"ended": True}, time.monotonic() + seconds
        while time.monotonic() < until:
            if match["ended"]:
                new = {"game": self.game, "rules": self.rules, "players": ["you", self.bot]}
                match = self.post("moves", "/matches", **new)
            match = self.move(match)
            self.probe()
        return self.times


def under_load(quick):
    seconds = 0.5 if quick else 8
    yield "Each client pauses", "Requests", "Moves: median", "95%", "Probes: median", "95%"
    with tempfile.TemporaryDirectory() as home, serving(home) as site:
        Client(site, 0, 0).post("probes", "/shed/solve", deck="13")
        for number in 0, 1, 2, 0, 1, 2:  # loads every kernel
            Client(site, number, 0).play(seconds / 8)
        for pause, name in (0.2, "0.2 s on average"), (0, "Not at all"):
            clients = [Client(site, number, pause) for number in range(CLIENTS)]
            with ThreadPoolExecutor(CLIENTS) as pool:
                results = list(pool.map(lambda client: client.play(seconds), clients))
            times = [np.concatenate([each[kind] for each in results]) for kind in results[0]]
            cuts = [1000 * np.percentile(each, [50, 95]) for each in times]
            yield name, f"{sum(map(len, times)):,}", *(f"{cut:.0f} ms" for cut in np.ravel(cuts))
