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
Cell = tuple[SupportsIndex, SupportsIndex] | list[int] | NDArray[np.int64]
Index = tuple[Axis, Axis] | Cell

#: The left, top, right and bottom of a slice, all included. An open end is None.
Ends = tuple[int | None, int | None, int | None, int | None]


def axes(index: object) -> tuple[Axis, Axis]:
    if isinstance(index, list) or (isinstance(index, np.ndarray) and index.ndim == 1):
        index = tuple(index)
    if not isinstance(index, tuple) or len(index) != 2:
        raise TypeError("a universe takes two indices, as in u[x, y] or u[left:right, top:bottom]")
    return index


def select(universe: _native.Universe, x: Axis, y: Axis) -> Ends | None:
    """The part of `universe` that two indices select, or None if it is empty."""
    columns, rows = _span(x), _span(y)
    if any(first is not None and last is not None and first > last for first, last in (columns, rows)):
        return None
    (left, right), (top, bottom) = _widened(*columns), _widened(*rows)
    if (left, right, top, bottom) != (*columns, *rows):
        # The library cannot cut beyond 64 bits, so it takes a wider slice. `bounds` raises if that has cells
        # beyond 64 bits, which might not belong to the slice that was asked for.
        universe.sliced((left, top, right, bottom)).bounds()
        if any((first or 0) > LAST or (last or 0) < FIRST for first, last in (columns, rows)):
            return None
    return left, top, right, bottom


def _span(axis: Axis) -> tuple[int | None, int | None]:
    if not isinstance(axis, slice):
        return operator.index(axis), operator.index(axis)
    if axis.step not in (None, 1):
        raise ValueError("a slice of a universe has no step")
    first = None if axis.start is None else operator.index(axis.start)
    return first, None if axis.stop is None else operator.index(axis.stop) - 1


def _widened(first: int | None, last: int | None) -> tuple[int | None, int | None]:
    """The least span around this one whose ends are open or fit in 64 bits."""
    first = None if first is None or first < FIRST else min(first, LAST)
    return first, None if last is None or last > LAST else max(last, FIRST)


def assign(universe: _native.Universe, ends: Ends, value: ArrayLike | _native.Universe) -> None:
    """Replaces the cells of a slice. A universe's cells stay where they are. An open end is that of the grid."""
    sides = universe.grid() or (FIRST, FIRST, LAST, LAST)
    left, top, right, bottom = (side if end is None else end for end, side in zip(ends, sides, strict=True))
    if left > right or top > bottom:
        return
    area = left, top, right, bottom
    if not isinstance(value, _native.Universe):
        universe.replace(ends, _filling(universe, area, value))
        return
    inside = value.sliced(area if universe.grid() else ends)
    if inside.population() != value.population():
        raise ValueError(f"the assigned universe has live cells outside {box_of(area)}: move it there first")
    if value.background_is_alive() != universe.background_is_alive():
        raise ValueError("one pattern lies on a live background, and the other on a dead one")
    universe.replace(ends, inside)


def _filling(universe: _native.Universe, area: Corners, value: ArrayLike) -> _native.Universe:
    """The cells that differ from the background of `universe` once `area` has the true cells of `value`."""
    box, board, plane = box_of(area), np.asarray(value), _native.Options(edges="open")
    if board.ndim == 0:
        if is_alive(value) == universe.background_is_alive():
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
