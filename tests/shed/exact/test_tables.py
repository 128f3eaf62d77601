"""Stored tables: reuse, checkpoints, damage, and `kibitz shed tables`."""

import errno
import subprocess
import sys

import numpy as np
import pytest

from kibitz.core.errors import StorageError
from kibitz.core.files.tables import Draft
from kibitz.shed import Deck, solve
from kibitz.shed.exact import solving, store
from kibitz.shed.exact.general import General
from kibitz.shed.exact.solver import Scope
from kibitz.shed.exact.solving import build
from kibitz.shed.exact.sweep import solver as sweep
from kibitz.shed.exact.verification import verify
from tests.cases import KIBITZ
from tests.shed.retrograde import values


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(solving, "_remembered", {})


def scores_file(home):
    return next(home.rglob("scores-0.*"))


def test_a_stored_table_is_reused_without_loading_a_compiler():
    build(10)
    code = (
        "import sys; from kibitz import shed\n"
        "for only in False, True:\n"
        "    table = shed.solve(10, outcome_only=only)\n"
        "    print(table.probe(table.deck.start().after('4')))\n"
        "print('llvmlite' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.splitlines() == ["loss in 44", "loss", "False"]


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("deck", ["11", "4-3+trump2/relaxed", "4-2-2+trump2"])
def test_an_interrupted_solve_goes_on_from_its_checkpoint(deck, outcome_only, monkeypatch):
    expected = solve(deck, outcome_only=outcome_only, keep=False)
    monkeypatch.setattr(sweep, "VECTORS_PER_STAGE", 2000)
    monkeypatch.setattr(store, "checkpoint_interval", lambda memory: 0)
    monkeypatch.setattr("kibitz.shed.exact.cells.MOST_CARDS_IN_BYTES", 9)
    saved, checkpoint = [], Draft.checkpoint

    def save_and_die(draft, facts, layout):
        checkpoint(draft, facts, layout)
        saved.append(facts["stages"])
        raise KeyboardInterrupt

    monkeypatch.setattr(Draft, "checkpoint", save_and_die)
    for _ in range(20):
        try:
            found = build(deck, outcome_only)
            break
        except KeyboardInterrupt:
            assert not store.TABLES.entries()[0].finished
    assert saved == list(range(1, len(saved) + 1))
    assert len(saved) > 5
    assert np.array_equal(found.to_numpy(), expected.to_numpy())
    assert found.counts() == expected.counts()
    hands = np.arange(1 << found.deck.size)
    assert np.array_equal(found.probe_many(hands, 0 * hands), expected.probe_many(hands, 0 * hands))


def test_a_checkpoint_from_before_the_vectors_goes_on(monkeypatch):
    deck, checkpoint = Deck.parse("4-3+trump1"), Draft.checkpoint

    def save_and_die(draft, facts, layout):
        checkpoint(draft, facts, layout)
        if facts["stages"] == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(store, "checkpoint_interval", lambda memory: 0)
        patch.setattr(store, "WORK_PER_CHECKPOINT", 0)
        patch.setattr(Draft, "checkpoint", save_and_die)
        with pytest.raises(KeyboardInterrupt):
            store.build(General(Scope(deck, deck.cards, False)))
    expected = solve(deck, keep=False).to_numpy()
    assert np.array_equal(build(deck).to_numpy(), expected)


def test_two_processes_share_one_table():
    command = [KIBITZ, "shed", "tables", "build", "12"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert all("loss in 58" in process.communicate()[0] for process in both)
    assert [(entry.key, entry.problem) for entry in store.TABLES.entries()] == [("12", None)]


@pytest.mark.parametrize(
    "harm", [lambda b: b[:-1], lambda b: b[:99] + bytes([b[99] ^ 1]) + b[100:]]
)
def test_damage_is_reported_and_never_answered(harm, home, kibitz):
    build(8)
    scores_file(home).write_bytes(harm(scores_file(home).read_bytes()))
    for command in ("solve", 8), ("tables", "verify", 8):
        ran = kibitz("shed", *command)
        assert ran.status == 2
        assert "is damaged" in ran.out + ran.err
    assert kibitz("shed", "tables", "remove", 8).status == 0
    assert kibitz("shed", "solve", 8, "--json").json["distance"] == 30


def test_a_full_disk_is_reported_and_the_answer_still_given(monkeypatch, kibitz):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    refused = kibitz("shed", "tables", "build", 10)
    assert (refused.status, "No space left" in refused.err) == (2, True)
    ran = kibitz("shed", "solve", 10, "--json")
    assert (ran.json["distance"], "will not be kept" in ran.err) == (45, True)
    assert not store.TABLES.entries()


@pytest.mark.parametrize("outcome_only", [False, True])
@pytest.mark.parametrize("deck", ["1", "10", "4-3+lowjoker", "3-2+trump2/relaxed"])
def test_verify_accepts_a_true_table(deck, outcome_only):
    build(deck, outcome_only)
    assert verify(deck, outcome_only, None).checked == 3 ** Deck.parse(deck).size
    assert verify(deck, outcome_only, 2).checked == 2


@pytest.mark.parametrize(
    ("outcome_only", "change"),
    [
        (False, lambda s: s + 2),
        (False, lambda s: s - 2),
        (False, np.negative),
        (False, lambda s: 0),
        (True, lambda b: b ^ 3),
        (True, lambda b: b & 252),
    ],
)
def test_verify_finds_one_wrong_entry_under_good_checksums(outcome_only, change):
    build(7, outcome_only)
    with store.TABLES.building("7" + store.OUTCOME_ONLY * outcome_only) as draft:
        scores = draft.parts["scores-0"].read()
        scores[21] = change(scores[21])
        draft.write("scores-0", scores)
        draft.finish(draft.facts)
    with pytest.raises(StorageError, match="breaks the rules at: "):
        verify(7, outcome_only)


def test_list_verify_and_remove(kibitz):
    def tables(*arguments):
        return kibitz("shed", "tables", *arguments)

    assert tables("build", 22, "--cost", "--json").json["memory"] > 1e11
    assert "no tables" in tables().out
    assert tables("build", 7, "--json").json == {"deck": "7", "result": "win", "distance": 20}
    tables("build", "3 - 2", "--outcome-only")
    assert [each["key"] for each in tables("--json").json["tables"]] == ["3-2 outcome-only", "7"]
    assert [each["intact"] for each in tables("verify", "--json").json["tables"]] == [True, True]
    assert "all 243 entries" in tables("verify", "3-2 outcome-only").out
    assert "no finished table for '3-2'" in tables("verify", "3-2").err
    assert tables("remove", "3-2", "--outcome-only").status == 0
    assert tables("remove", "--all").out == "Removed 7.\n"


def test_export(kibitz, tmp_path):
    assert kibitz("shed", "tables", "export", 6, tmp_path / "six.npz").status == 0
    with np.load(tmp_path / "six.npz") as file:
        cards, result, distance = file["cards"], file["result"], file["distance"]
    assert cards.tolist() == list("123456")
    for position, value in values(Deck.parse(6)).items():
        if not position.pile:
            at = tuple((position.hand >> c & 1) + 2 * (position.talon >> c & 1) for c in range(6))
            expected = value.sign, -1 if value.distance is None else value.distance
            assert (result[at], distance[at]) == expected
    assert "must end in .npz" in kibitz("shed", "tables", "export", 6, tmp_path / "six").err


def test_a_home_that_cannot_be_looked_into_only_keeps_nothing(kibitz, monkeypatch, tmp_path):
    monkeypatch.setenv("KIBITZ_HOME", str(tmp_path / ("x" * 300)))  # not even root may stat this
    ran = kibitz("shed", "solve", "7-3", "--json")
    assert ran.json["moves"]
    assert "will not be kept" in ran.err
    assert "unsaved" in kibitz("play", "shed", 1, stdin="1\n").err
