"""SciPy's sparse arrays. SciPy is imported only to make one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._results import Box

#: One of SciPy's sparse arrays or matrices, which have no type to name without SciPy.
Sparse = Any


def is_sparse(board: object) -> bool:
    return hasattr(board, "tocoo")


def from_sparse(board: Sparse, options: _native.Options) -> _native.Universe:
    if len(board.shape) != 2:
        raise ValueError(f"a board has the shape (m, n), not {board.shape}")
    # An entry that is stored twice stands for the sum, and a stored 0 is a dead cell.
    entries = board.tocoo(copy=True)
    entries.sum_duplicates()
    alive = entries.data == 1
    if (strays := np.flatnonzero(~alive & (entries.data != 0))).size:
        row, column, value = entries.row[strays[0]], entries.col[strays[0]], entries.data[strays[0]]
        raise ValueError(f"row {row}, column {column} holds {value}, but a cell is 0 or 1")
    cells = np.stack([entries.col[alive], entries.row[alive]], axis=1, dtype=np.int64)
    return _native.Universe.from_sparse(cells, board.shape[1], board.shape[0], options)


def to_sparse(cells: NDArray[np.int64], box: Box) -> Sparse:
    """The array of `box`, in which all the `cells` lie. Only COO needs no entry for each row or column."""
    try:
        from scipy.sparse import coo_array
    except ImportError as error:
        raise ImportError("to_sparse needs SciPy: pip install scipy") from error
    if max(box.width, box.height) >= 2**63:
        raise ValueError(f"a side of a sparse array is less than 2**63, unlike that of {box}")
    places = cells[:, 1] - box.y, cells[:, 0] - box.x
    return coo_array((np.ones(len(cells), np.uint8), places), shape=(box.height, box.width))
