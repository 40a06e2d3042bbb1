"""Paths and file objects."""

import gzip
import io
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from . import _native

PathLike = str | os.PathLike[str]
Write = Callable[[bytes], int | None]


def format_for(path: PathLike) -> str:
    """The format that the extension names, with or without `.gz`. Without an extension it is RLE."""
    name = Path(path)
    extension = (name.with_suffix("") if _is_compressed(name) else name).suffix
    found = _native.format_of_extension(extension[1:]) if extension else "rle"
    if found is None:
        raise ValueError(
            f"{extension} names no pattern format: use .rle, .mc, .cells, .lif, .json or .csv, or give format="
        )
    return found


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@contextmanager
def writing(file: PathLike | IO[Any]) -> Iterator[Write]:
    """A function that writes bytes to `file`. A path is replaced only when all of them are written."""
    if isinstance(file, io.TextIOBase):
        text = io.BytesIO()
        yield text.write
        file.write(text.getvalue().decode())
    elif not isinstance(file, str | os.PathLike):
        yield file.write
    elif _is_compressed(Path(file)):
        with _replacing(Path(file)) as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as compressed:
            yield compressed.write
    else:
        with _replacing(Path(file)) as raw:
            yield raw.write


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists():
        # Opening it refuses a folder or a read-only file. A pipe or a device cannot be replaced.
        with path.open("ab") as existing:
            if not path.is_file():
                yield existing
                return
    target = path.resolve()
    temporary = target.with_name(f".sparselife-{secrets.token_hex(8)}")
    try:
        new = temporary.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with new:
            if target.exists():
                shutil.copymode(target, temporary)
            yield new
            new.flush()
            os.fsync(new.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
