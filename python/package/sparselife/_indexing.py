"""Cells and slices of a universe, and lists of cells."""

import operator
from collections.abc import Iterable
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import flat_copy
from ._results import Corners, box_of

#: The ends of the coordinates that can be addressed.
FIRST, LAST = -(2**63), 2**63 - 1

Axis = SupportsIndex | slice


def axes(index: object) -> tuple[Axis, Axis]:
    if not isinstance(index, tuple) or len(index) != 2:
        raise TypeError("a universe takes two indices, as in u[x, y] or u[left:right, top:bottom]")
    return index


def area(x: Axis, y: Axis, grid: Corners | None) -> Corners | None:
    """The rectangle that two indices select, or None if it is empty. An open end is that of the grid."""
    left, top, right, bottom = grid or (FIRST, FIRST, LAST, LAST)
    (left, right), (top, bottom) = _span(x, left, right), _span(y, top, bottom)
    return (left, top, right, bottom) if left <= right and top <= bottom else None


def _span(axis: Axis, first: int, last: int) -> tuple[int, int]:
    if not isinstance(axis, slice):
        axis = slice(axis, operator.index(axis) + 1)
    if axis.step not in (None, 1):
        raise ValueError("a slice of a universe has no step")
    start = first if axis.start is None else operator.index(axis.start)
    stop = last + 1 if axis.stop is None else operator.index(axis.stop)
    return max(start, FIRST), min(stop - 1, LAST)


def filling(
    universe: _native.Universe, area: Corners, value: ArrayLike | _native.Universe
) -> _native.Universe:
    """What `area` of `universe` holds once `value` is assigned to it. A universe's cells stay where they are."""
    box = box_of(area)
    if isinstance(value, _native.Universe):
        inside = value.cropped(area)
        if inside.population() != value.population():
            raise ValueError(f"the assigned universe has live cells outside {box}: move it there first")
        if value.background_is_alive() != universe.background_is_alive():
            raise ValueError("one pattern lies on a live background, and the other on a dead one")
        return inside
    board, plane = np.asarray(value), _native.Options(edges="open")
    if board.ndim == 0:
        if not is_alive(value):
            return _native.Universe.from_bytes(b"b!", plane)
        # The library allocates the array, and so holds it to the memory limit.
        board = universe.to_flat(area)
        board[:] = 1
    elif board.shape != (box.height, box.width):
        raise ValueError(f"the slice has the shape {box.height, box.width}, but the array has {board.shape}")
    elif universe.background_is_alive():
        board = np.where(board == 1, 0, np.where(board == 0, 1, board))
    return _native.Universe.from_flat(flat_copy(board), box.width, plane).translated(box.x, box.y)


def is_alive(value: object) -> bool:
    if value not in (0, 1):
        raise ValueError(f"a cell is 0 or 1, not {value!r}")
    return bool(value)


def coordinates(cells: Iterable[Iterable[SupportsIndex]]) -> NDArray[np.int64]:
    """A new contiguous array of shape (n, 2). No number is rounded or wrapped on the way."""
    if not isinstance(cells, np.ndarray) or cells.dtype.kind != "i":
        cells = [[operator.index(number) for number in cell] for cell in cells]
    array = np.array(cells, np.int64, order="C")
    if array.shape != (0,) and array.shape[1:] != (2,):
        raise ValueError(f"cells have the shape (n, 2), not {array.shape}")
    return array.reshape(-1, 2)
