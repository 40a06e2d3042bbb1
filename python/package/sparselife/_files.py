"""Paths and file objects."""

import codecs
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from . import _native

PathLike = str | os.PathLike[str]
Write = Callable[[bytes], int | None]


@contextmanager
def writing(file: PathLike | IO[Any]) -> Iterator[Write]:
    """A function that writes bytes to `file`. A path is replaced only when all of them are written."""
    if not isinstance(file, str | os.PathLike):
        yield _writer(file)
        return
    output = _native.OutputFile(file)
    try:
        yield output.write
        output.commit()
    finally:
        output.discard()


def _writer(file: IO[Any]) -> Write:
    """Writes bytes, or text if `file` refuses them. Not every text file can be recognised by its class."""
    decoder, is_text = codecs.getincrementaldecoder("utf-8")(), isinstance(file, io.TextIOBase)

    def write(data: bytes) -> int | None:
        nonlocal is_text
        if not is_text:
            try:
                return file.write(data)
            except TypeError:
                is_text = True
        file.write(decoder.decode(data))
        return len(data)

    return write
