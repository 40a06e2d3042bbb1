"""Boards as NumPy arrays and as lists of lists."""

import operator
from collections.abc import MutableSequence, Sequence
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._results import warn

Scalar = TypeVar("Scalar", bound=np.generic)


def flat_copy(boards: NDArray[Any]) -> NDArray[Any]:
    """The cells as a new contiguous vector of native integers. The library checks those that were integers."""
    if boards.dtype.kind in "iu":
        return np.array(boards, boards.dtype.newbyteorder("="), order="C").reshape(-1)
    if boards.dtype.kind == "b":
        return np.array(boards, np.uint8, order="C").reshape(-1)
    if boards.dtype.kind not in "fO":
        raise TypeError(f"a board holds the numbers 0 and 1, not {boards.dtype}")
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
    boards: NDArray[Scalar],
    generations: int = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
) -> NDArray[Scalar]: ...
@overload
def step(
    boards: ArrayLike,
    generations: int = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
) -> NDArray[Any]: ...
def step(
    boards: ArrayLike,
    generations: int = 1,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """A board, or a batch of boards, some generations later: a new array of the same shape and dtype.

    `boards` has the shape (..., m, n), and every cell is 0 or 1. `edges` is "dead", "wrap" or "open"; the
    default is "dead", unless `rule` names a grid. An open board is a window on the plane, and there is a
    `PatternWarning` if live cells end outside it.

    >>> step([[0, 1, 0], [0, 1, 0], [0, 1, 0]]).tolist()
    [[0, 0, 0], [1, 1, 1], [0, 0, 0]]

    Raises `ValueError`, which names the place, for a value other than 0 or 1.
    """
    array = np.asarray(boards)
    if array.ndim < 2:
        raise ValueError(f"boards have the shape (..., m, n), not {array.shape}")
    if not 0 <= operator.index(generations) < 2**64:
        raise ValueError(f"generations must be from 0 to 2**64 - 1, not {generations}")
    cells = flat_copy(array)
    options = _native.Options(rule=rule, edges=edges, threads=threads)
    if overflowed := _native.step_boards(cells, array.shape[-1], array.shape[-2], generations, options):
        warn([f"live cells lie outside the open edges of {overflowed} of the boards; a Universe keeps them"])
    if array.dtype.kind == "b":
        return cells.view(np.bool_).reshape(array.shape)
    return cells.reshape(array.shape).astype(array.dtype, copy=False)


def game_of_life(board: NDArray[Any] | Sequence[MutableSequence[Any]]) -> None:
    """Advances an m×n board of 0s and 1s by one generation of Life, in place, with dead edges.

    >>> board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
    >>> game_of_life(board)
    >>> board
    [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]

    Raises `ValueError` if the rows differ in length or a value is neither 0 nor 1. The board is then as it was.
    """
    if isinstance(board, np.ndarray):
        board[...] = step(one_board(board)).reshape(board.shape)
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
