"""From a name, a text, a path or an open file to a native universe."""

import os
import re
from typing import IO, Any

from . import _native
from ._files import PathLike


def read(file: PathLike | IO[Any], options: _native.Options) -> _native.Universe:
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as opened:
            try:
                return read(opened, options)
            except ValueError as error:
                raise ValueError(f"{os.fspath(file)}: {error}") from None
    if not hasattr(file, "read"):
        raise TypeError(f"a file is a path or has a read method, unlike this {type(file).__name__}")
    if isinstance(file.read(0), str):
        universe = _native.Universe.from_bytes(file.read().encode(), options)
    else:
        universe = _native.Universe.read(file.read, options)
    if isinstance(name := getattr(file, "name", None), str):
        universe.set_original(name)
    return universe


def parse(pattern: object, options: _native.Options) -> _native.Universe:
    if pattern is None:
        return _native.Universe.from_bytes(b"b!", options)
    if isinstance(pattern, os.PathLike):
        return read(pattern, options)
    if isinstance(pattern, bytes):
        return _native.Universe.from_bytes(pattern, options)
    if not isinstance(pattern, str):
        raise TypeError(
            f"a pattern is text or a path, not {type(pattern).__name__}: see from_array and from_cells"
        )
    # A word is a name, unless it is an apgcode or a row of plaintext.
    if re.fullmatch(r"(?![xy][a-z]*\d+_|O+$)[A-Za-z][\w '’-]*", pattern):
        return _native.Universe.named(pattern, options)
    try:
        return _native.Universe.from_bytes(pattern.encode(), options)
    except ValueError as error:
        if os.path.isfile(pattern):
            raise ValueError(
                f"{pattern!r} is a file's name and not a pattern: use sparselife.load"
            ) from error
        raise
