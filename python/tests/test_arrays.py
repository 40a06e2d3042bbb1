"""`step` and `game_of_life`, held to a plain NumPy version on seeded boards."""

from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import sparselife as sl

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]
NEXT = [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]


def reference(
    boards: NDArray[Any], generations: int = 1, edges: str = "dead", rule: str = "B3/S23"
) -> NDArray[Any]:
    birth, survival = ([int(count) for count in part[1:]] for part in rule.split("/"))
    cells, (m, n) = boards.astype(int), boards.shape[-2:]
    for _ in range(generations):
        margins = [(0, 0)] * (cells.ndim - 2) + [(1, 1)] * 2
        padded = np.pad(cells, margins, "wrap") if edges == "wrap" else np.pad(cells, margins)
        neighbours = sum(padded[..., y : y + m, x : x + n] for y in range(3) for x in range(3)) - cells
        cells = np.where(cells, np.isin(neighbours, survival), np.isin(neighbours, birth)).astype(int)
    return cells


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_step_equals_the_reference(seed: int, edges: str) -> None:
    random = np.random.default_rng(seed)
    shape = (*random.integers(1, 4, seed % 3), *random.integers(1, 130, 2))
    boards = random.integers(0, 2, shape)
    rule, generations = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678"][seed % 4], [0, 1, 2, 7, 120][seed % 5]
    assert np.array_equal(
        sl.step(boards, generations, edges, rule=rule), reference(boards, generations, edges, rule)
    )


@pytest.mark.parametrize("rule", ["B03/S23", "B0123478/S01234678"])
@pytest.mark.parametrize("generations", [1, 2, 5])
def test_a_board_holds_the_true_cells_under_b0(rule: str, generations: int) -> None:
    boards = np.random.default_rng(0).integers(0, 2, (2, 9, 70))
    assert np.array_equal(
        sl.step(boards, generations, "wrap", rule=rule), reference(boards, generations, "wrap", rule)
    )
    with pytest.raises(ValueError, match="give it wrapping edges"):
        sl.step(boards, generations, rule=rule)


def test_an_open_board_is_a_window_on_the_plane() -> None:
    board = np.random.default_rng(0).integers(0, 2, (12, 17))
    with pytest.warns(sl.PatternWarning, match="outside the open edges of 1 of the boards") as caught:
        later = sl.step(board, 20, "open")
    assert np.array_equal(later, reference(np.pad(board, 20), 20)[20:-20, 20:-20])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "q", ">i4", "f4", "f8", "O"]
)
def test_any_dtype_and_strides_come_back(dtype: str) -> None:
    whole = np.random.default_rng(0).integers(0, 2, (3, 20, 30)).astype(dtype)
    whole.flags.writeable = False
    for boards in [whole, whole.T, whole[::-1, ::2, ::-3], np.broadcast_to(whole[0], (2, 20, 30))]:
        later = sl.step(boards)
        assert later.dtype == boards.dtype
        assert later.flags.writeable
        assert np.array_equal(later, reference(boards))


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (0, 3, 3), (2, 0, 3)])
def test_boards_without_cells_keep_their_shape(shape: tuple[int, ...]) -> None:
    assert sl.step(np.zeros(shape, np.int8)).shape == shape


@pytest.mark.parametrize(
    ("dtype", "value"), [("i1", -1), ("u2", 256), ("i8", 2), ("f8", 0.5), ("f8", np.nan), ("O", 2**70)]
)
def test_another_value_is_named_with_its_place(dtype: str, value: float) -> None:
    boards = np.ones((4, 3, 5), dtype)
    boards[2, 1, 4] = value
    before = boards.tobytes()
    with pytest.raises(ValueError, match=f"^board 2, row 1, column 4 holds {value}, but"):
        sl.step(boards)
    with pytest.raises(ValueError, match=f"^row 1, column 4 holds {value}, but"):
        sl.game_of_life(boards[2])
    assert boards.tobytes() == before


def test_wrong_arguments_are_refused() -> None:
    with pytest.raises(ValueError, match="shape"):
        sl.step([0, 1])
    with pytest.raises(ValueError, match="generations"):
        sl.step(GLIDER, -1)
    with pytest.raises(ValueError, match="dead, wrap, open"):
        sl.step(GLIDER, edges="round")
    with pytest.raises(ValueError, match="not the size of the grid"):
        sl.step(GLIDER, rule="B3/S23:T9,9")
    with pytest.raises(TypeError, match="numbers 0 and 1"):
        sl.step([["0", "1"]])


def test_game_of_life_changes_the_rows_that_it_is_given() -> None:
    board = [list(row) for row in GLIDER]
    rows = list(board)
    sl.game_of_life(board)
    assert rows == NEXT
    flags = [[bool(cell) for cell in row] for row in GLIDER]
    sl.game_of_life(flags)
    assert repr(flags) == repr([[bool(cell) for cell in row] for row in NEXT])
    empty: list[list[int]] = [[], []]
    sl.game_of_life(empty)
    sl.game_of_life([])
    assert empty == [[], []]


def test_game_of_life_changes_a_view_and_nothing_around_it() -> None:
    whole = np.full((8, 3), 7)
    whole[::2] = GLIDER
    sl.game_of_life(whole[::2])
    assert whole[::2].tolist() == NEXT
    assert (whole[1::2] == 7).all()


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ([[1, 1, 1], [0, 0]], ValueError, "row 1 has length 2"),
        ([[1, 1, 1]] * 3, ValueError, "rows 0 and 1 are the same list"),
        ([[1, 1, 1], (0, 0, 0)], TypeError, "row 1 is a tuple"),
        ([[1, 1, 1], [0, 0, 2]], ValueError, "row 1, column 2 holds 2"),
        (np.broadcast_to(1, (3, 3)), ValueError, "read-only"),
    ],
)
def test_game_of_life_leaves_a_bad_board_alone(
    board: list[list[int]], error: type[Exception], message: str
) -> None:
    before = repr(board)
    with pytest.raises(error, match=message):
        sl.game_of_life(board)
    assert repr(board) == before
