"""A real `kibitz serve` for a club: a crowd at play, a kill, many stored games, many photos.

The clients run on the server's own machine, so they speak plain HTTP, which costs them least.
"""

import asyncio
import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.app import TURN
from kibitz import Match, Record, load_game, replay

# Each game has three streams; Shed's third is the host's. The last number is how many moves have
# been made when the benchmark begins.
GAMES = [("rummikub", "standard", 3, 30), ("ludo", "madn", 3, 150), ("shed", "13", 2, 10)]
PAUSE = 5  # seconds between the moves of a game
RETRY = 1  # seconds, as the server asks of browsers
DROPPED = OSError, asyncio.IncompleteReadError


class Server:
    def __init__(self, home):
        self.home, self.port = Path(home), 0

    def start(self):
        command = [sys.executable, "-m", "kibitz", "serve", "--no-browser", f"--port={self.port}"]
        settings = os.environ | {"KIBITZ_HOME": str(self.home)}
        self.process = psutil.Popen(command, env=settings, stdout=subprocess.PIPE, text=True)
        if not self.port:
            self.port = int(re.search(r":(\d+)", self.process.stdout.readline())[1])
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    def memory(self):
        with suppress(psutil.Error):
            family = self.process, *self.process.children(recursive=True)
            return sum(each.memory_info().rss for each in family)
        return 0

    async def open(self, method, path, body=b"", key=None):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        bearer = f"Authorization: Bearer {key}\r\n" if key else ""
        writer.write(
            f"{method} /api/v1{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n{bearer}"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode()
        )
        writer.write(body)
        return reader, writer

    async def ask(self, method, path, body=b"", key=None):
        """The status and the answer's text."""
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        reader, writer = await self.open(method, path, body, key)
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.search(rb"content-length: (\d+)", head)[1])
            return int(head.split()[1]), await reader.readexactly(length)
        finally:
            writer.close()

    async def json(self, *request):
        status, text = await self.ask(*request)
        assert status == 200, text
        return json.loads(text)


def plies_in(text):
    return int(re.search(rb'"ply": (\d+)', text)[1])


class Table:
    """One game of guests. Its moves are those of `random` bots, worked out beforehand."""

    async def seat(self, server, number):
        game, rules, players, begun = GAMES[number % len(GAMES)]
        new = {"game": game, "rules": rules, "players": ["guest:"] * players}
        match = await server.json("POST", "/matches", new)
        self.server, self.path = server, f"/matches/{match['id']}"
        self.keys = [*(each["key"] for each in match["invitations"]), None][:3]
        file = server.home / "games" / "app" / f"{match['id']}.json"
        played = replay(Record.load(file))
        while len(played.moves) < begun + 12 and played.mover is not None:
            played.play(played.ask(played.game.bot("random")))
        self.acknowledged = max(0, len(played.moves) - 12)
        played.until(self.acknowledged).record().save(file)
        self.script = list(zip(map(played.game.mover, played.states), played.written, strict=False))
        self.revision = (await server.json("GET", self.path))["revision"]
        self.sent = {}  # when each move was, by the number of moves that it makes
        return self

    async def play(self, tally):
        await asyncio.sleep(random.uniform(0, PAUSE))
        for seat, move in self.script[self.acknowledged :]:
            body = {"revision": self.revision, "move": move, "again": True}
            began = self.sent[self.acknowledged + 1] = time.monotonic()
            while True:
                try:
                    request = "POST", f"{self.path}/moves", body, self.keys[seat]
                    status, text = await self.server.ask(*request)
                    break
                except DROPPED:
                    await asyncio.sleep(RETRY)
            if status != 200:
                tally.refused += 1
                return
            tally.note(tally.moves, time.monotonic() - began)
            self.revision = re.search(rb'"revision": "(.*?)"', text)[1].decode()
            self.acknowledged += 1
            await asyncio.sleep(max(0, began + PAUSE - time.monotonic()))

    async def follow(self, key, tally):
        """As a browser does, which connects again by itself."""
        while True:
            with suppress(*DROPPED):
                reader, writer = await self.server.open("GET", f"{self.path}/events", key=key)
                seen = None
                while line := await reader.readline():
                    if line.startswith(b"data: ") and (plies := plies_in(line)) != seen:
                        if seen is None:
                            tally.connected.append(time.monotonic())
                            tally.lost += plies < tally.acknowledged.get(self, 0)
                        else:
                            tally.note(tally.events, time.monotonic() - self.sent[plies])
                        seen = plies
                writer.close()
            await asyncio.sleep(RETRY)


class Tally:
    def __init__(self):
        self.moves, self.events, self.advice, self.connected = [], [], [], []
        self.refused = self.lost = self.memory = 0
        self.acknowledged, self.timing = {}, False

    def note(self, times, seconds):
        if self.timing:
            times.append(seconds)


async def ask_advice(server, tally):
    while True:
        began = time.monotonic()
        try:
            status, _ = await server.ask("POST", "/rummikub/advise", TURN | {"seed": int(began)})
        except DROPPED:
            await asyncio.sleep(RETRY)
            continue
        tally.refused += status != 200
        tally.note(tally.advice, time.monotonic() - began)


async def watch_memory(server, tally):
    while True:
        tally.memory = max(tally.memory, server.memory())
        await asyncio.sleep(0.5)


async def all_connected(tally, streams):
    async with asyncio.timeout(120):
        while len(tally.connected) < streams:
            await asyncio.sleep(0.05)


async def run_crowd(server, games, seconds):
    tally = Tally()
    await server.json("POST", "/rummikub/advise", TURN)
    while server.process.children():  # they compile, if anything is not in the cache
        await asyncio.sleep(0.2)
    tables = [await Table().seat(server, number) for number in range(games)]
    work = [table.follow(key, tally) for table in tables for key in table.keys]
    tasks = list(map(asyncio.create_task, work))
    await all_connected(tally, len(work))
    others = [watch_memory(server, tally), *(ask_advice(server, tally) for _ in range(10))]
    tasks += map(asyncio.create_task, [*others, *(table.play(tally) for table in tables)])
    tally.timing = True
    await asyncio.sleep(seconds)
    server.kill()
    tally.timing, tally.connected = False, []
    tally.acknowledged = {table: table.acknowledged for table in tables}
    restarted = time.monotonic()
    server.start()
    await all_connected(tally, len(work))
    for task in tasks:
        assert task.cancel() or not task.exception()
    return tally, max(tally.connected) - restarted


def crowd(quick):
    games, seconds = (6, PAUSE) if quick else (200, 20)
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        tally, back = asyncio.run(run_crowd(server, games, seconds))
    yield "", "Count", "Median", "95%", "Slowest"
    for name, times in [
        ("A move is answered", tally.moves),
        ("A move shows on a stream", tally.events),
        ("Advice is answered", tally.advice or [np.nan]),
    ]:
        cuts = np.percentile(times, [50, 95, 100])
        yield name, f"{len(times):,}", *(f"{1000 * cut:,.0f} ms" for cut in cuts)
    yield (
        f"{tally.refused} requests were refused, and the server took {tally.memory / 1e6:.0f} MB "
        f"at most. After the kill, {tally.lost} streams lacked a move that had been acknowledged, "
        f"and all {3 * games} were back {back:.1f} s after the command was given again."
    )


def listing(quick):
    count, files = 300 if quick else 30_000, []
    for name, rules, players, _ in GAMES:
        match = Match(game := load_game(name, rules, players), 1, ["random"] * players)
        match.finish([game.bot("random")] * players)
        files.append(json.dumps(match.record().to_json(), indent=1))

    async def timed(server, offset):
        began = time.monotonic()
        page = await server.json("GET", f"/matches?offset={offset}")
        assert (len(page["matches"]), page["total"]) == (30, count)
        return 1000 * (time.monotonic() - began)

    async def pages(server):
        await server.json("GET", "/games")
        for name, offset in (
            ("The first", 0),
            ("One in the middle", count // 2),
            ("The last", count - 30),
        ):
            first, *later = [await timed(server, offset) for _ in range(11)]
            yield name, f"{first:,.0f} ms", f"{np.median(later):.0f} ms"

    async def rows(server):
        return [row async for row in pages(server)]

    with tempfile.TemporaryDirectory() as home:
        (folder := Path(home, "games", "app")).mkdir(parents=True)
        folder.parent.chmod(0o700)
        for number in range(count):
            (folder / f"{number:012x}.json").write_text(files[number % len(files)])
        with Server(home) as server:
            yield "Page", "Its files are not yet in the index", "Afterwards"
            yield from asyncio.run(rows(server))


def photos(quick):
    from kibitz.rummikub.vision.synthetic.scenes import draw_plainly

    picture = np.array(draw_plainly([["r7", "r8", "j"], ["k2", "b5"]]).resize((4000, 3000)))
    grain = np.random.default_rng(0).integers(0, 8, picture.shape, np.uint8)
    Image.fromarray(picture ^ grain).save(photo := io.BytesIO(), "JPEG", quality=95)

    async def upload(server, count):
        tally, began = Tally(), time.monotonic()
        watcher = asyncio.create_task(watch_memory(server, tally))
        sent = [server.json("POST", "/rummikub/scan", photo.getvalue()) for _ in range(count)]
        await asyncio.gather(*sent)
        seconds = time.monotonic() - began
        await asyncio.sleep(1)
        watcher.cancel()
        sizes = (f"{size / 1e6:.0f} MB" for size in (tally.memory, server.memory()))
        return count, f"{seconds:.1f} s", *sizes

    yield "Photos at once", "All are read in", "Most memory", "Memory afterwards"
    with tempfile.TemporaryDirectory() as home, Server(home) as server:
        asyncio.run(server.json("GET", "/games"))
        while server.process.children():
            time.sleep(0.2)
        for count in (1, 2) if quick else (1, 30):
            yield asyncio.run(upload(server, count))
    yield f"Each is a JPEG of 12 megapixels and {photo.tell() / 1e6:.1f} MB."
