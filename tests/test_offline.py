"""No main job tries to reach the network, whatever Kibitz's dependencies do by default.

The jobs run in a network namespace that has only loopback, and strace notes every address that
they, their children or their native libraries name.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest

JOBS = """
import subprocess, sys, time, urllib.request
from kibitz.cli.main import run
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly

draw_plainly([["r6", "r7", "r8"]]).save("table.jpg")
for command in [
    "shed solve 10",
    "shed census 8 --json",
    "rummikub scan table.jpg",
    "rummikub solve --rack r9,k1 --table table.jpg",
    "rummikub advise --rack r9,k1 --table r6-8 --others 9 --effort 1",
    "ludo advise --rules madn --figures 5,20,y,y/1,3,y,y --roll 3",
    "arena ludo --bots simple,random --games 4 --workers 2 --plot elo.png --results run.jsonl",
]:
    assert run(command.split()) == 0, command

import kibitz.envs.openspiel
kibitz.envs.gymnasium_env("shed", "5").reset()
kibitz.envs.pettingzoo_env("ludo").reset()

server = subprocess.Popen([sys.executable, "-m", "kibitz", "serve", "--port", "8123"])
try:
    for _ in range(1200):
        try:
            urllib.request.urlopen("http://127.0.0.1:8123/api/v1/games").read()
            break
        except OSError:
            time.sleep(0.1)
    urllib.request.urlopen("http://127.0.0.1:8123/").read()
finally:
    server.terminate()
    server.wait()
"""
ISOLATED = "unshare", "--net", "--map-root-user"


def can_isolate():
    return (
        all(map(shutil.which, ["unshare", "ip", "strace"]))
        and subprocess.run([*ISOLATED, "true"], capture_output=True).returncode == 0
    )


@pytest.mark.slow
@pytest.mark.skipif(not can_isolate(), reason="it needs network namespaces, ip and strace")
def test_no_main_job_names_an_address_but_the_apps_own(tmp_path):
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    traced = "strace", "-f", "--seccomp-bpf", "-o", "calls", "-e", calls, sys.executable, "-c", JOBS
    unusual = ("ORT_", "http_proxy", "HTTP_PROXY")
    subprocess.run(
        [*ISOLATED, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *traced],
        cwd=tmp_path,
        env={name: value for name, value in os.environ.items() if not name.startswith(unusual)},
        check=True,
    )
    named = re.findall(r'sin6?_port=htons\((\d+)\).*?"(.*?)"', (tmp_path / "calls").read_text())
    assert set(named) == {("8123", "127.0.0.1")}
