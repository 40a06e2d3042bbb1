"""Saving to text files of every kind, and over a file that has rights of its own."""

import codecs
import errno
import io
import os
import pickle
import struct
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import pytest

import sparselife as sl


def test_any_open_file_gets_text_or_bytes_as_it_needs() -> None:
    u = sl.Universe("glider")
    u.name = "Gleiter für " + "é" * 40
    for mode, encoding in [("w+", "utf-16"), ("w+b", None)]:
        with (
            tempfile.NamedTemporaryFile(mode, encoding=encoding) as named,
            tempfile.SpooledTemporaryFile(mode=mode, encoding=encoding) as spooled,
        ):
            for file in (named, spooled):
                u.save(file)
                file.seek(0)
                assert sl.load(file).to_text() == u.to_text()
    raw = io.BytesIO()
    wrapped: Any = codecs.getwriter("latin-1")(raw)
    u.save(wrapped)
    assert raw.getvalue().decode("latin-1") == u.to_text()


def test_saving_over_the_loaded_file_is_refused_if_any_of_it_would_be_lost(tmp_path: Path) -> None:
    text = '{"name": "mine", "board": [[0, 1, 0], [0, 1, 0], [0, 1, 0]], "score": 12}'
    (path := tmp_path / "s.json").write_text(text)
    with path.open() as opened:
        for u in (sl.load(path), sl.Universe(path).advanced(1), sl.load(opened)):
            with pytest.raises(ValueError, match="would lose the keys"):
                u.save(str(path))
    assert path.read_text() == text
    sl.load(path).save(bare := tmp_path / "bare.json")
    sl.load(bare).save(bare)
    assert sl.load(bare) == sl.load(path)


def test_saving_warns_of_marks_and_of_golly_but_pickling_does_not() -> None:
    marked = sl.Universe("x = 3, y = 1, rule = LifeHistory\nABC!")
    for u, cause in [(marked, "marks"), (sl.Universe("glider").translated(2**40, 0), "Golly")]:
        with pytest.warns(sl.PatternWarning, match=cause):
            u.save(io.BytesIO())
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            assert pickle.loads(pickle.dumps(u)) == u


def test_an_error_has_its_number_and_its_path(tmp_path: Path) -> None:
    path = tmp_path / "missing" / "glider.rle"
    with pytest.raises(FileNotFoundError) as failure:
        sl.Universe("glider").save(path)
    assert (failure.value.errno, failure.value.filename) == (errno.ENOENT, str(path))


@pytest.mark.skipif(sys.platform != "linux", reason="access lists are kept on Linux")
@pytest.mark.parametrize("name", ["glider.rle", "glider.mc.gz", "glider.png"])
def test_a_replaced_file_keeps_its_owner_and_its_access_list(tmp_path: Path, name: str) -> None:
    (path := tmp_path / name).write_text("old")
    # Only root may give a file away. Others may give it to one of their groups.
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    os.chown(path, *owner)
    # The owner may write, and the user 4321 may read. Each entry is a tag, its rights and an id.
    entries = [(1, 6, -1), (2, 4, 4321), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    access_list = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    os.setxattr(path, "system.posix_acl_access", access_list)
    before, glider = path.stat(), sl.Universe("glider")
    (glider.picture() if name.endswith(".png") else glider).save(path)
    after = path.stat()
    assert after.st_ino != before.st_ino
    assert (after.st_uid, after.st_gid, after.st_mode) == (*owner, before.st_mode)
    assert os.getxattr(path, "system.posix_acl_access") == access_list
