import errno
import os
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kibitz.core.errors import StorageError
from kibitz.core.files.block_file import Part, write_part
from kibitz.core.files.tables import TableStore

TABLES = TableStore("game", layout=1)
VALUES = np.random.default_rng(1).integers(-99, 99, 100_000).astype(np.int16)


def build(key="13", compress=True):
    with TABLES.building(key) as draft:
        draft.write("values", VALUES, compress)
        draft.finish({"cards": 13})
    return TABLES.open(key)


@settings(max_examples=25)
@given(st.lists(st.integers(0, len(VALUES)), min_size=2, max_size=5), st.booleans())
def test_a_part_reads_like_the_array_however_it_was_cut(tmp_path_factory, cuts, compress):
    folder, cuts = tmp_path_factory.mktemp("part"), sorted(cuts)
    part = Part(folder, write_part(folder / "p", np.split(VALUES, cuts), compress))
    places = np.array(cuts[::-1]) % len(VALUES)
    assert np.array_equal(part.read(), VALUES)
    assert np.array_equal(part.read(cuts[0], cuts[-1]), VALUES[cuts[0] : cuts[-1]])
    assert np.array_equal(part.take(places), VALUES[places])
    assert [part[place] for place in places] == list(VALUES[places])


def test_a_table_is_listed_opened_and_removed():
    assert TABLES.open("13") is None
    assert build().facts == {"cards": 13}
    assert [(entry.key, entry.finished) for entry in TABLES.entries()] == [("13", True)]
    assert TABLES.remove("13")
    assert (TABLES.open("13"), TABLES.entries(), TABLES.remove("13")) == (None, [], False)


def test_an_interrupted_build_goes_on_from_its_checkpoint():
    def interrupted():
        with TABLES.building("13") as draft:
            draft.write("values", VALUES)
            draft.checkpoint({"done": 1})
            draft.write("values", VALUES + 1)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert TABLES.open("13") is None
    with TABLES.building("13") as draft:
        assert draft.facts == {"done": 1}
        assert np.array_equal(draft.parts["values"].read(), VALUES)
        assert len(list(draft.folder.glob("*.part"))) == 1


@pytest.mark.parametrize("compress", [True, False])
@pytest.mark.parametrize("pattern", ["*.part", "table.json"])
@pytest.mark.parametrize("share", [0, 0.3, 0.7, 0.99, 0.99999])
@pytest.mark.parametrize("harm", ["flip", "cut"])
def test_damage_anywhere_is_reported(compress, pattern, share, harm):
    (path,) = build(compress=compress).folder.glob(pattern)
    content = bytearray(path.read_bytes())
    place = int(share * (len(content) - 1))
    content[place] ^= 1
    path.write_bytes(content[:place] if harm == "cut" else content)
    with pytest.raises(StorageError, match="damaged"):
        TABLES.open("13").check()
    (entry,) = TABLES.entries()
    assert TABLES.remove(entry.key)


def test_a_full_disk_is_reported_and_leaves_nothing(monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        build()
    assert [path for path in TABLES.folder.iterdir() if path.is_dir()] == []


def test_a_second_builder_waits_and_finds_the_work_done():
    found = []

    def second():
        with TABLES.building("13") as draft:
            found.append(draft.finished)

    with TABLES.building("13") as draft:
        rival = threading.Thread(target=second)
        rival.start()
        rival.join(0.3)
        draft.finish({})
    rival.join()
    assert found == [True]


def test_a_newer_layout_is_refused():
    with TableStore("game", layout=2).building("13") as draft:
        draft.finish({})
    with pytest.raises(StorageError, match="newer Kibitz"):
        TABLES.open("13")
