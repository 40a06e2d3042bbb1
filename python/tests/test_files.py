"""Files, paths and pictures."""

import gzip
import io
import struct
from pathlib import Path

import pytest

import sparselife as sl


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.mc.gz", "a.RLE", "a"])
def test_a_saved_file_loads_by_any_kind_of_path(tmp_path: Path, name: str) -> None:
    u, path = sl.Universe("acorn").advanced(100), tmp_path / name
    u.save(path)
    with path.open("rb") as file:
        for loaded in [sl.load(path), sl.load(str(path)), sl.load(file), sl.Universe(path)]:
            assert (loaded, loaded.generation) == (u, 100)
    text = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    assert text.startswith(b"[M2]") == (".mc" in name)
    assert list(tmp_path.iterdir()) == [path]


def test_text_files_are_read_and_written() -> None:
    text = io.StringIO()
    sl.Universe("glider").save(text)
    assert sl.load(io.StringIO(text.getvalue())) == sl.Universe("glider")


def test_a_failed_save_leaves_the_old_file(tmp_path: Path) -> None:
    path = tmp_path / "old.cells"
    path.write_text("OOO\n")
    with pytest.raises(ValueError, match="macrocell"):
        sl.Universe("gosper-gun").advanced(10**30).save(path)
    with pytest.raises(ValueError, match="names no pattern format"):
        sl.Universe("glider").save(tmp_path / "glider.doc")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("OOO\n", [path])


def test_errors_of_files_are_pythons_own(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        sl.load(tmp_path / "missing.rle")
    with pytest.raises(FileNotFoundError, match=r"glider\.rle"):
        sl.Universe("glider").save(tmp_path / "missing" / "glider.rle")
    (bad := tmp_path / "bad.rle").write_text("x = 1, y = 1\no?!")
    with pytest.raises(ValueError, match=r"bad\.rle: line 2"):
        sl.load(bad)
    with pytest.raises(ValueError, match=r"use sparselife\.load"):
        sl.Universe(str(bad))

    class Full(io.BytesIO):
        def write(self, _: object) -> int:
            raise BlockingIOError("full")

    with pytest.raises(BlockingIOError, match="full"):
        sl.Universe("glider").save(Full())


def test_doubts_and_losses_are_warnings_at_the_callers_line(tmp_path: Path) -> None:
    with pytest.warns(sl.PatternWarning, match="does not end") as doubts:
        sl.Universe("x = 3, y = 3\nbo$2bo$3o")
    with pytest.warns(sl.PatternWarning, match="cannot keep.*B36/S23") as losses:
        sl.Universe("glider", rule="HighLife").save(tmp_path / "glider.cells")
    assert doubts[0].filename == losses[0].filename == __file__


def test_a_notebook_gets_a_picture_and_an_animation(tmp_path: Path) -> None:
    glider = sl.Universe("glider")
    for u in [glider, sl.Universe(), sl.Universe("gosper-gun").advanced(10**30)]:
        assert u._repr_png_().startswith(b"\x89PNG")
    assert struct.unpack(">II", glider.picture(size=(50, 30), theme="dark").data[16:24]) == (50, 30)
    animation = glider.animate(8, window=(0, 0, 10, 5), cell_size=4)
    assert (animation.data[:6], struct.unpack("<HH", animation.data[6:10])) == (b"GIF89a", (40, 20))
    assert "data:image/gif;base64,R0lGODlh" in (animation._repr_html_() or "")
    animation.save(tmp_path / "glider.gif")
    assert ((tmp_path / "glider.gif").read_bytes(), glider.generation) == (animation.data, 0)
