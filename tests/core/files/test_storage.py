import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from kibitz import StorageError
from kibitz.core.files import storage
from kibitz.core.files.formats import Format
from kibitz.core.files.tables import TableStore


def test_saving_keeps_a_link_a_link_and_a_private_file_private(tmp_path):
    link, real = tmp_path / "link.json", tmp_path / "elsewhere" / "real.json"
    link.symlink_to(real)
    storage.write_text(link, "one")
    real.chmod(0o600)
    storage.write_text(link, "two")
    assert (link.is_symlink(), real.read_text()) == (True, "two")
    assert real.stat().st_mode & 0o777 == 0o600


def refusing(method, times):
    """As Windows does while another program has the file open."""
    refusals = iter(range(times))

    def refuse(path, *arguments):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return method(path, *arguments)

    return refuse


def test_a_solve_outlasts_a_reader_on_windows(monkeypatch):
    monkeypatch.setattr(storage, "RENAME_PAUSES", [0] * 4)
    store = TableStore("test", 1)
    with store.building("key") as draft:
        draft.write("part", np.zeros(3))
        draft.checkpoint({})
        draft.write("part", np.ones(3))
        monkeypatch.setattr(Path, "replace", refusing(Path.replace, 3))
        monkeypatch.setattr(Path, "unlink", refusing(Path.unlink, 2))
        draft.finish({})
    table = store.open("key")
    assert table.parts["part"].read().tolist() == [1, 1, 1]
    assert len(list(table.folder.iterdir())) == 2


def test_a_rename_that_never_works_loses_nothing(tmp_path, monkeypatch):
    storage.write_text(tmp_path / "file", "old")
    monkeypatch.setattr(storage, "RENAME_PAUSES", [0] * 4)
    monkeypatch.setattr(Path, "replace", refusing(Path.replace, 10**6))
    with pytest.raises(StorageError, match="Access is denied"):
        storage.write_text(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_killed_writers_file_is_removed_but_not_a_living_ones(tmp_path):
    script = """if True:
        import sys, pathlib
        from kibitz.core.files.storage import replacing
        with replacing(pathlib.Path(sys.argv[1])) as file:
            file.write(b"half"), file.flush(), print(flush=True), input()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path / "game"], **pipes) as writer:
        writer.stdout.readline()
        (tmp_path / ".notes.tmp").write_text("not ours")
        storage.write_text(tmp_path / "other", "")
        assert len(list(tmp_path.glob(".game.*.tmp"))) == 1
        writer.kill()
    storage.remove_leftovers.cache_clear()  # as in the next run
    storage.write_text(tmp_path / "other", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == [".notes.tmp", "other"]


def test_each_version_gets_the_migrations_after_it():
    steps = [lambda fields: {"n": fields["n"] + 1}, lambda fields: {"n": fields["n"] * 10}]
    latest = Format("f", 3, "a file", steps)
    read = [latest.unwrap({"format": "f", "version": version, "n": 1}) for version in (1, 2, 3)]
    assert read == [{"n": 20}, {"n": 10}, {"n": 1}]
