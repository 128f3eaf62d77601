"""The theorem against the censuses, and certificates against the independent checker."""

import ast
import csv
import json
import lzma
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kibitz import Rng, TooLargeError
from kibitz.shed import Certificate, Deck, certify, prove, solve, table_for
from kibitz.shed.research.proofs import certificates
from kibitz.shed.rules.position import deal_of
from kibitz.shed.rules.setups import random_walk

FOLDER = Path(__file__).parents[3] / "certificates"
CHECKER = FOLDER / "check.py"
statement_proved_by = runpy.run_path(CHECKER)["statement_proved_by"]


@pytest.fixture
def accepts(tmp_path):
    def check(certificate):
        certificate.save(tmp_path / "proof.txt")
        try:
            return bool(statement_proved_by(tmp_path / "proof.txt"))
        except ValueError:
            return False

    return check


def assert_agrees_with_the_census(theorem, cards):
    deck, lows = Deck.parse(cards), cards - theorem.top
    signs = np.sign(table_for(deal_of(deck, 0), outcome_only=True).layer())
    leading, second = signs.reshape(-1, 1 << lows), -signs[::-1].reshape(-1, 1 << lows)
    own, other = (theorem.to_json()["mixed"][f"{who}_low_cards"] for who in ("own", "other"))
    held = np.bitwise_count(np.arange(1 << lows))
    mixed = (held >= own) & (held <= lows - other)
    assert mixed.any()
    assert (leading[theorem.leader] == 1).all()
    assert (second[theorem.second] == 1).all()
    assert (leading[theorem.mixed_leader][:, mixed] == 1).all()
    assert (second[theorem.mixed_second][:, mixed] == 1).all()


@pytest.mark.parametrize(("top", "more"), [(5, 0), (5, 1), (5, 6), (7, 0), (8, 0), (9, 0)])
def test_every_proved_pattern_wins_in_the_census(top, more):
    theorem = prove(top)
    assert theorem.mixed_second.mean() >= 1 / 16
    assert_agrees_with_the_census(theorem, theorem.from_cards + more)


@pytest.mark.slow
def test_the_patterns_of_ten_cards_win_in_the_census():
    assert_agrees_with_the_census(prove(10), 23)


def test_the_command_proves_and_certifies(kibitz, tmp_path):
    path = tmp_path / "top.txt.xz"
    answer = kibitz("shed", "prove", "--top", 10, "--json", "--certificate", path).json
    keys = "top", "patterns", "leader", "second", "from_cards"
    assert [answer[key] for key in keys] == [10, 1024, 98, 81, 23]
    assert (answer["mixed"]["leader"], answer["mixed"]["second"]) == (100, 100)
    checked = subprocess.check_output([sys.executable, "-I", CHECKER, path], text=True)
    assert '"leader": 98' in checked
    assert "2 (6.25%)" in kibitz("shed", "prove", "--top", 5).out
    assert "from 1 to 24" in kibitz("shed", "prove", "--top", 25).err


def test_a_proof_is_the_same_interpreted(both_ways):
    compiled, interpreted = both_ways(lambda: prove(5).to_json())
    assert compiled == interpreted


@pytest.mark.parametrize(
    "spec", ["6", "6/normal", "3-2+trump1", "2-2+trump1/relaxed", "3-2/relaxed"]
)
def test_certificates_of_positions_are_accepted_and_false_results_are_not(spec, accepts):
    table, rng = solve(spec), Rng(1)
    for plies in range(0, 40, 3):
        position = random_walk(table.deck.start(), plies, rng)
        certificate = certify(position)
        assert certificate.statement["result"] == table.probe(position).result
        for result in "win", "draw", "loss":
            claimed = Certificate(certificate.statement | {"result": result}, certificate.lines)
            assert accepts(claimed) == (result == table.probe(position).result)


@pytest.mark.parametrize(("spec", "moves"), [("2", "1 2 X"), ("2/normal", "1 2")])
def test_a_finished_game_is_certified(spec, moves, accepts):
    assert accepts(certify(Deck.parse(spec).start().after(moves)))


def damaged(certificate, rng):
    """Without a line, or with one card of a line given to the other player."""
    lines, at = list(certificate.lines), rng.below(len(certificate.lines))
    yield Certificate(certificate.statement, lines[:at] + lines[at + 1 :])
    head, _, places = lines[at].rpartition(" ")
    lines[at] = f"{head} {places[::-1].replace('a', 'b', 1)[::-1]}"
    if "a" in places and "weak" not in places:
        yield Certificate(certificate.statement, lines)


def test_a_damaged_certificate_of_a_win_is_rejected(accepts):
    certificate, rng = certify(Deck.parse(4).start()), Rng(3)
    assert not any(accepts(each) for _ in range(20) for each in damaged(certificate, rng))
    assert not accepts(Certificate(certificate.statement, certificate.lines[::-1]))


def test_a_draw_is_certified_by_its_lowest_hands_and_a_false_claim_is_rejected(accepts):
    deck = Deck.parse(10)
    certificate, signs = certify(deck.position("1, 2, 6..8", "rest")), solve(10).layer()
    assert accepts(certificate)
    for hand in np.flatnonzero(signs < 0)[::40].tolist():
        false = "A " + "".join("ba"[hand >> card & 1] for card in range(10))
        assert not accepts(Certificate(certificate.statement, [*certificate.lines, false]))


def test_a_damaged_certificate_of_the_theorem_is_rejected(accepts):
    good = certify(prove(5))
    statement, lines = good.statement, good.lines
    assert accepts(good)
    for change in {"leader": 3}, {"second": 2}, {"from_cards": 12}:
        assert not accepts(Certificate(statement | change, lines))
    assumption = next(at for at, line in enumerate(lines) if line.startswith("assume"))
    end = lines.index("end")
    for wrong in (
        lines[:-1],
        lines[::-1],
        [*lines, "A 4+ 5+ 0 bbbaa"],  # a false claim
        lines[assumption - 1 :],  # an induction with no base
        [line for at, line in enumerate(lines) if not assumption < at < end or "assume" in line],
        [line.removeprefix("assume ") for line in lines],
    ):
        assert not accepts(Certificate(statement, wrong))


def test_the_checker_is_short_and_stands_alone():
    source = CHECKER.read_text()
    imports = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", None) or node.names[0].name for node in imports}
    assert modules <= sys.stdlib_module_names
    assert len(source.splitlines()) < 200


def test_a_certificate_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(certificates, "MOST_CLAIMS", 100)
    with pytest.raises(TooLargeError, match="over 100 claims"):
        certify(Deck.parse(7).start())


def test_the_published_figures_are_those_of_the_certificates_and_the_data():
    docs = FOLDER.parent / "docs/data"
    rows = [*csv.DictReader((docs / "shed-top-cards.csv").read_text().splitlines())]
    statements = [prove(top).to_json() for top in (5, 10)]
    for path in FOLDER.glob("top-*.xz"):
        with lzma.open(path) as file:
            statements.append(json.loads(file.readline()))
    for statement in statements:
        row = next(row for row in rows if int(row["top"]) == statement["top"])
        assert all(int(row[key]) == statement[key] for key in ("leader", "second", "from_cards"))
        assert int(row["mixed"]) == statement["mixed"]["leader"] == statement["mixed"]["second"]
    b_files = runpy.run_path(FOLDER.parent / "scripts/shed_sequences.py")["b_files"]()
    assert b_files == {path.name: path.read_text() for path in (docs / "oeis").iterdir()}


@pytest.mark.slow
def test_the_published_certificate_of_one_eighth_is_accepted():
    statement = json.loads(statement_proved_by(FOLDER / "top-16.txt.xz"))
    assert min(statement["leader"], statement["mixed"]["second"]) > statement["patterns"] / 8


def test_the_table_in_the_proof_that_three_top_cards_never_suffice():
    """Each row answers all of Bob's moves, and ends in a clear deal or in an earlier row."""
    page = (FOLDER.parent / "docs/shed-proofs.md").read_text()
    rows = re.findall(r"^\| (\d+) \| ([wa-d ]+) \| (Ann|Bob) \| (.*) \|$", page, re.MULTILINE)
    numbers = {(held.replace(" ", ""), leader): int(row) for row, held, leader, _ in rows}

    def is_clear(held, leader):
        run = max(length for length in range(5) if held.endswith("abcd"[4 - length :]))
        return len(held) - run <= run - (leader == "Bob")

    assert len(rows) == 16
    for row, spaced, leader, listed in rows:
        held = spaced.replace(" ", "")
        tricks = dict(re.findall(r"([wma-d]+X)(?: → (\d+))?", listed))
        bobs = "m" + "".join(card for card in "bcd" if card not in held) + "X"
        for trick, following in tricks.items():
            anns_turns = range(leader == "Bob", len(trick), 2)
            for turn, move in enumerate(trick):
                if turn in anns_turns:
                    assert move in held + "X"
                    continue
                top = "wmabcdX".index(trick[turn - 1]) if turn else -1
                options = [each for each in bobs if "wmabcdX".index(each) > top]
                replies = {other[turn] for other in tricks if other.startswith(trick[:turn])}
                assert replies == set(options) - (set() if turn else {"X"}), (row, trick)
            cards = trick[:-1].replace("m", "w")
            if len(cards) in anns_turns:
                after = held + cards[leader == "Ann" :: 2], "Bob"
            else:
                after = "".join(card for card in held if card not in trick), "Ann"
            after = "".join(sorted(after[0], key="wabcd".index)), after[1]
            assert after[0].count("w") <= 2
            assert numbers[after] == int(following) < int(row) if following else is_clear(*after)
