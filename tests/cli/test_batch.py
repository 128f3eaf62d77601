"""What `--batch` and bad input mean for every command, tried on one."""

import json
import subprocess

import pytest

from kibitz.core.text import LONGEST_LINE
from tests.cases import KIBITZ

BATCH = "shed", "solve", "--batch", "-"
LINES = '{"id": "é", "deck": "4"}\n\n{"deck": 5}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_answers(kibitz, encoding, line_end):
    ran = kibitz(*BATCH, stdin=LINES.replace("\n", line_end).encode(encoding))
    assert [(line.get("id"), line["distance"]) for line in ran.lines] == [("é", 8), (None, 14)]
    assert ran.status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"dekc": "4"}', "unknown key 'dekc'; did you mean 'deck'?"),
        (b'{"deck": "4", "deck": "5"}', "the key 'deck' is given twice"),
        (b'{"deck": "4", "id": NaN}', "not a finite number"),
        (b'{"deck": "4"', "line 1 is not valid JSON (it ends too soon, at column 13)"),
        (b'{"deck": "4", }', "a comma comes before a closing bracket, at column 13"),
        (b"{'deck': '4'}", "straight double quotes"),
        ("{“deck”: 4}".encode(), "straight double quotes"),
        (b'{"deck": 4, "line": True}', "write true, false or null"),
        (b"// exported today", "JSON has no comments"),
        (b"```json", "Markdown fence"),
        (b'{"deck": "4"},', "no comma after it"),
        (b'{"deck": 4, "line": "maybe"}', "line must be true or false, not 'maybe'"),
        (b"[1]", "must be a JSON object"),
        (b"[" * 100_000, "nests more than"),
        (b'{"id": "\xe9"}', "not UTF-8"),
        (b"x" * 3 * LONGEST_LINE, "characters long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_answered_and_later_lines_still_are(kibitz, line, message):
    ran = kibitz(*BATCH, stdin=line + b'\n{"id": 7, "deck": "4"}')
    bad, good = ran.lines
    assert message in bad["error"]
    assert (good["id"], good["distance"], ran.status) == (7, 8, 2)


@pytest.mark.parametrize(
    ("line", "known"),
    [
        (b'{"id": 3, "deck": 4, "deck": 5}', 3),
        (b'{"deck": NaN, "id": "a"}', "a"),
        (b'{"deck": {"id": 1}, "moves": "id", "id": [2],}', [2]),
        (b'{"id": 3, "deck": "\xe9"}', 3),
        (b'{"id": 3, "deck": ' + b"[" * 5000, 3),
        (b'{"id": 3, "deck": "' + b"x" * LONGEST_LINE, 3),
        (b'{"id": 3, "id": 4}', None),
        (b'{"id": 12', None),  # it may have been 123
        (b'{"id": "\xe9"}', None),
        (b'{"id": ' + b"[" * 5000 + b"]" * 5000 + b"}", None),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_line_that_is_not_valid_keeps_its_id_unless_that_is_in_doubt(kibitz, line, known):
    (reply,) = kibitz(*BATCH, stdin=line).lines
    assert (reply["id"], list(reply)) == (known, ["id", "error"])


def test_whole_numbers_may_be_written_with_a_point(kibitz):
    line = '{"deck": 5.0, "hand": [2.0, 5.0], "opponent": [1.0, 4.0], "pile": [3.0]}'
    assert kibitz(*BATCH, stdin=line).json["distance"] == 11


@pytest.mark.parametrize("blank", ["null", '""'])
def test_blank_rules_are_those_of_the_command_line(kibitz, blank):
    line = f'{{"rules": {blank}, "figures": "3 -1 -1 -1 / 0 -1 -1 -1"}}'
    ran = kibitz("ludo", "risk", "--rules", "madn", "--batch", "-", stdin=line)
    assert ran.json["rules"] == "madn,players=2"


def test_the_command_line_gives_defaults(kibitz):
    ran = kibitz("shed", "solve", 4, "--batch", "-", stdin='{}\n{"deck": "5"}\n')
    assert [line["distance"] for line in ran.lines] == [8, 14]


def test_another_program_can_hold_a_conversation_and_hang_up():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([KIBITZ, *BATCH], bufsize=0, **pipes) as solver:
        for deck, distance in (4, 8), (5, 14):
            solver.stdin.write(b'{"deck": %d}\n' % deck)
            assert json.loads(solver.stdout.readline())["distance"] == distance
        solver.stdout.close()
        solver.stdin.write(b'{"deck": 4}\n')
        assert b"Error" not in solver.stderr.read()
