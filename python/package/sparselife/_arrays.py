"""Boards as NumPy arrays and as lists of lists."""

import math
import operator
from collections.abc import MutableSequence, Sequence
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._results import warn

Scalar = TypeVar("Scalar", bound=np.generic)


def flat_copy(boards: NDArray[Any]) -> NDArray[Any]:
    """The cells as a new contiguous vector of native integers. Floats are checked here, and integers by the library."""
    if boards.dtype.kind in "iub":
        return np.array(boards, _working_dtype(boards.dtype), order="C").reshape(-1)
    if boards.dtype.kind not in "fO":
        raise TypeError(f"a board holds the numbers 0 and 1 as bool, integers or floats, not {boards.dtype}")
    alive = boards == 1
    strays = np.flatnonzero(~alive & (boards != 0))
    if strays.size:
        height, width = boards.shape[-2:]
        board, cell = divmod(int(strays[0]), height * width)
        place = (
            f"board {board}, " * (boards.size > height * width)
            + f"row {cell // width}, column {cell % width}"
        )
        raise ValueError(f"{place} holds {boards.flat[strays[0]]}, but a cell is 0 or 1")
    return flat_copy(alive)


def one_board(board: ArrayLike) -> NDArray[Any]:
    """An array of two dimensions. An empty list is a board without cells."""
    array = np.asarray(board)
    if array.shape == (0,):
        return array.reshape(0, 0)
    if array.ndim != 2:
        raise ValueError(f"a board has the shape (m, n), not {array.shape}")
    return array


@overload
def step(
    boards: ArrayLike,
    generations: SupportsIndex | ArrayLike = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    out: NDArray[Scalar],
) -> NDArray[Scalar]: ...
@overload
def step(
    boards: NDArray[Scalar],
    generations: SupportsIndex | ArrayLike = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    out: None = None,
) -> NDArray[Scalar]: ...
@overload
def step(
    boards: ArrayLike,
    generations: SupportsIndex | ArrayLike = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]: ...
def step(
    boards: ArrayLike,
    generations: SupportsIndex | ArrayLike = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """A board, or a batch of boards, some generations later: a new array of the same shape and dtype.

    `boards` has the shape (..., m, n), and every cell is 0 or 1. `generations` is one number, or an array with
    one for each board. `edges` is "dead", "wrap" or "open"; the default is "dead", unless `rule` names a grid.
    An open board is a window on the plane, and there is a `PatternWarning` if live cells end outside it.

    >>> step([[0, 1, 0], [0, 1, 0], [0, 1, 0]]).tolist()
    [[0, 0, 0], [1, 1, 1], [0, 0, 0]]

    With `out` the result is written to that array, which may have another dtype or be `boards` itself. After
    Ctrl-C only some of its boards may be finished.

    Raises `ValueError`, which names the place, for a value other than 0 or 1.
    """
    array = _batch(boards)
    counts = _counts(generations, array.shape[:-2])
    options = _native.Options(rule=rule, edges=edges, threads=threads)
    cells = _view_of_out(out, array.shape, array.dtype)
    # Boards with a value other than 0 or 1 are not copied to `out`, so that it is unchanged after the error.
    if cells is None or (out is not boards and _has_strays(array)):
        cells = flat_copy(array)
    elif out is not boards:
        np.copyto(np.asarray(out), array)
    _warn_of_overflow(_native.step_boards(cells, array.shape[-1], array.shape[-2], counts, options))
    return _result(cells, array.shape, array.dtype, out)


def trajectory(
    boards: ArrayLike,
    generations: int,
    every: int = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
    out: NDArray[Any] | None = None,
) -> NDArray[Any]:
    """The frames of a run, `every` generations apart, with the shape (generations // every + 1, ..., m, n).

    Frame 0 is `boards`, and frame i is `step(boards, i * every)`. The other choices are those of `step`.

    >>> trajectory([[0, 1, 0], [0, 1, 0], [0, 1, 0]], 2)[:, 1].tolist()
    [[0, 1, 0], [1, 1, 1], [0, 1, 0]]

    An array past `memory_limit` bytes is a `MemoryError` before it is made. A contiguous `out` with the dtype of
    `boards`, if that is of integers or bool, is filled directly, so a `numpy.memmap` may be larger than memory.
    """
    array = _batch(boards)
    shape = (_frame_count(generations, every), *array.shape)
    options = _native.Options(rule=rule, edges=edges, threads=threads, memory_limit=memory_limit)
    frames = _view_of_out(out, shape, array.dtype)
    if frames is None:
        working = _working_dtype(array.dtype)
        is_converted = out is None and not _is_workable(array.dtype)
        size = math.prod(shape) * (working.itemsize + is_converted * array.dtype.itemsize)
        _check_size("a trajectory", shape, size, options)
        frames = np.empty(math.prod(shape), working)
    width, height = array.shape[-1], array.shape[-2]
    _warn_of_overflow(_native.record_boards(flat_copy(array), width, height, every, frames, options))
    return _result(frames, shape, array.dtype, out)


def populations(
    boards: ArrayLike,
    generations: int,
    every: int = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> NDArray[np.int64]:
    """The live cells of each board in each frame of a run, with the shape (generations // every + 1, ...).

    This is `trajectory(...).sum((-1, -2))`, but no frame is ever stored.

    >>> populations([[1, 1, 0], [1, 0, 0], [0, 0, 0]], 2).tolist()
    [3, 4, 4]
    """
    array = _batch(boards)
    shape = (_frame_count(generations, every), *array.shape[:-2])
    options = _native.Options(rule=rule, edges=edges, threads=threads, memory_limit=memory_limit)
    _check_size("a table of populations", shape, 8 * math.prod(shape), options)
    counts = np.zeros(math.prod(shape), np.uint64)
    width, height, filled = array.shape[-1], array.shape[-2], counts if array.size else counts[:0]
    _warn_of_overflow(_native.record_populations(flat_copy(array), width, height, every, filled, options))
    return counts.view(np.int64).reshape(shape)


def _frame_count(generations: int, every: int) -> int:
    if _count(every, "every") == 0:
        raise ValueError("every must be at least 1")
    return _count(generations) // _count(every) + 1


def _check_size(what: str, shape: tuple[int, ...], size: int, options: _native.Options) -> None:
    if size > (limit := options.memory_limit()):
        raise MemoryError(
            f"{what} of the shape {shape} takes {size:,} bytes, which is past the memory limit of {limit:,}"
        )


def _batch(boards: ArrayLike) -> NDArray[Any]:
    array = np.asarray(boards)
    if array.ndim < 2:
        raise ValueError(f"boards have the shape (..., m, n), not {array.shape}")
    return array


def _count(number: SupportsIndex, name: str = "generations") -> int:
    if not 0 <= operator.index(number) < 2**64:
        raise ValueError(f"{name} must be from 0 to 2**64 - 1, not {number}")
    return operator.index(number)


def _counts(generations: Any, shape: tuple[int, ...]) -> int | NDArray[np.uint64]:  # noqa: ANN401
    """One count for all the boards of a batch of this shape, or a vector with one for each."""
    if isinstance(generations, int) or np.ndim(generations) == 0:
        return _count(generations)
    if isinstance(generations, np.ndarray) and generations.dtype.kind in "iu":
        _count(generations.min(initial=0))
    else:
        # NumPy would round a list of large numbers to floats.
        generations = np.frompyfunc(_count, 1, 1)(np.array(generations, object))
    try:
        return np.array(np.broadcast_to(generations, shape), np.uint64, order="C").reshape(-1)
    except ValueError:
        raise ValueError(
            f"generations has the shape {generations.shape}, but the batch of boards has {shape}"
        ) from None


def _working_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The integers in which the library gets cells of this dtype."""
    return dtype.newbyteorder("=") if dtype.kind in "iu" else np.dtype(np.uint8)


def _is_workable(dtype: np.dtype[Any]) -> bool:
    """Whether the library can work on such cells where they lie."""
    return dtype.kind in "iub" and dtype.isnative


def _has_strays(boards: NDArray[Any]) -> bool:
    return bool(boards.view(f"u{boards.itemsize}").max(initial=0) > 1)


def _view_of_out(
    out: NDArray[Any] | None, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> NDArray[Any] | None:
    """Checks `out`, and gives its cells as a vector if the library can write boards of `dtype` there."""
    if out is None:
        return None
    if not isinstance(out, np.ndarray) or out.dtype.kind not in "iubfO":
        raise TypeError(f"out is an array of numbers, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, but the result has {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if out.dtype == dtype and _is_workable(dtype) and out.flags.c_contiguous and out.flags.aligned:
        return np.asarray(out).reshape(-1).view(_working_dtype(dtype))
    return None


def _result(
    cells: NDArray[Any], shape: tuple[int, ...], dtype: np.dtype[Any], out: NDArray[Any] | None
) -> NDArray[Any]:
    """The vector that the library has filled, as `out` or as an array of this shape and dtype."""
    if out is None:
        return (cells.view(dtype) if dtype.kind == "b" else cells.astype(dtype, copy=False)).reshape(shape)
    if not np.may_share_memory(cells, out):
        out[...] = cells.reshape(shape)
    return out


def _warn_of_overflow(boards: int) -> None:
    if boards:
        warn([f"live cells lie outside the open edges of {boards} of the boards; a Universe keeps them"])


def game_of_life(board: NDArray[Any] | Sequence[MutableSequence[Any]]) -> None:
    """Advances an m×n board of 0s and 1s by one generation of Life, in place, with dead edges.

    >>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    >>> game_of_life(board)
    >>> board
    [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]

    Raises `ValueError` if the rows differ in length or a value is neither 0 nor 1. The board is then as it was.
    """
    if isinstance(board, np.ndarray):
        array = one_board(board)
        step(array, out=array)
        return
    first_use: dict[int, int] = {}
    for y, row in enumerate(board):
        if not isinstance(row, MutableSequence) and not (isinstance(row, np.ndarray) and row.flags.writeable):
            raise TypeError(f"row {y} is a {type(row).__name__} that cannot be changed in place")
        if len(row) != len(board[0]):
            raise ValueError(f"row {y} has length {len(row)}, but row 0 has length {len(board[0])}")
        if len(row) and first_use.setdefault(id(row), y) != y:
            raise ValueError(
                f"rows {first_use[id(row)]} and {y} are the same list, so they cannot differ afterwards"
            )
    for row, cells in zip(board, step(one_board(board)).tolist(), strict=True):
        if isinstance(row, list):
            row[:] = cells
        else:
            for x, cell in enumerate(cells):
                row[x] = cell
