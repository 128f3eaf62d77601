"""Questions with independently computed answers. A line is {"id", "ask", "expect"}."""

import json
import subprocess
import sysconfig
from pathlib import Path

KIBITZ = Path(sysconfig.get_path("scripts")) / "kibitz"


def load(name):
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def answers(name, *command):
    """Each case of a file beside the installed command's answer to it."""
    cases = load(name)
    batch = "".join(json.dumps({"id": case["id"], **case["ask"]}) + "\n" for case in cases)
    done = subprocess.run(
        [KIBITZ, *command, "--batch", "-"], input=batch, capture_output=True, text=True
    )
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, (done.stderr, [reply for reply in replies if "error" in reply])
    assert [reply["id"] for reply in replies] == [case["id"] for case in cases]
    return list(zip(cases, replies, strict=True))
