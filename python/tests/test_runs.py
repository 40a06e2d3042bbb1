"""`trajectory`, a count for each board, and `out`, held to `step` of one board."""

import tracemalloc
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import sparselife as sl

#: Short runs on the kernel, and those that need a universe.
SETTINGS = [("dead", "B3/S23"), ("wrap", "B36/S23"), ("wrap", "B03/S23"), ("open", "B3/S23")]

pytestmark = pytest.mark.filterwarnings("ignore:live cells lie outside")


def random_boards(*shape: int, dtype: str = "u1") -> NDArray[Any]:
    return np.random.default_rng(sum(shape)).integers(0, 2, shape).astype(dtype)


@pytest.mark.parametrize(("edges", "rule"), SETTINGS)
@pytest.mark.parametrize(("generations", "every"), [(0, 1), (5, 1), (11, 3), (2, 3), (250, 120)])
@pytest.mark.parametrize("shape", [(9, 130), (2, 40, 7, 5)])
def test_each_frame_is_that_step(
    shape: tuple[int, ...], generations: int, every: int, edges: str, rule: str
) -> None:
    boards = random_boards(*shape)
    expected = [sl.step(boards, count, edges, rule=rule) for count in range(0, generations + 1, every)]
    assert np.array_equal(sl.trajectory(boards, generations, every, edges, rule=rule), expected)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", ">i4", "i8", "f4", "O"])
def test_a_trajectory_has_the_dtype_of_its_boards(dtype: str) -> None:
    boards = random_boards(3, 20, 30, dtype=dtype).T
    frames = sl.trajectory(boards, 1)
    assert frames.dtype == boards.dtype
    assert np.array_equal(frames, [boards, sl.step(boards)])
    assert sl.trajectory(np.zeros((0, 4, 4), dtype), 2).shape == (3, 0, 4, 4)


def test_a_cell_outside_an_open_board_in_any_frame_is_a_warning() -> None:
    with pytest.warns(sl.PatternWarning, match="of 1 of the boards"):
        sl.trajectory([[[1, 1, 1]], [[0, 0, 0]]], 2, edges="open")


def test_too_large_a_trajectory_is_refused_before_it_is_made() -> None:
    board = random_boards(100, 100)
    tracemalloc.start()
    with pytest.raises(MemoryError, match="memory limit"):
        sl.trajectory(board, 10**15)
    with pytest.raises(MemoryError, match="10,010,000 bytes"):
        sl.trajectory(board, 1000, memory_limit=10**7)
    with pytest.raises(MemoryError, match="memory limit"):
        sl.trajectory(board.astype(float), 200, memory_limit=10**7)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


def test_a_trajectory_fills_a_file_that_is_past_the_memory_limit(tmp_path: Path) -> None:
    board = random_boards(100, 100)
    out = np.lib.format.open_memmap(tmp_path / "run.npy", "w+", np.uint8, (301, 100, 100))
    assert sl.trajectory(board, 300, memory_limit=10**6, out=out) is out
    assert np.array_equal(np.load(tmp_path / "run.npy"), sl.trajectory(board, 300))


@pytest.mark.parametrize(("edges", "rule"), SETTINGS)
def test_each_board_has_its_own_count(edges: str, rule: str) -> None:
    boards, counts = random_boards(3, 50, 12, 60), np.random.default_rng(0).integers(0, 130, (3, 50))
    later = sl.step(boards, counts, edges, rule=rule)
    for place in np.ndindex(3, 50):
        assert np.array_equal(later[place], sl.step(boards[place], counts[place], edges, rule=rule))
    assert np.array_equal(sl.step(boards, counts.tolist(), edges, rule=rule), later)
    assert np.array_equal(sl.step(boards, counts[0], edges, rule=rule)[0], later[0])


def test_counts_are_never_rounded_or_wrapped() -> None:
    blinkers = np.array([[[0, 1, 0]] * 3] * 2)
    assert np.array_equal(sl.step(blinkers, [2**64 - 1, 2]), [blinkers[0].T, blinkers[0]])
    for counts in ([1, -1], np.array([1, -1]), [1, 2**64]):
        with pytest.raises(ValueError, match="generations must be from 0"):
            sl.step(blinkers, counts)
    for numbers in ([1, 1.5], np.ones(2)):
        with pytest.raises(TypeError):
            sl.step(blinkers, numbers)
    with pytest.raises(ValueError, match=r"shape \(3,\), but the batch of boards has \(2,\)"):
        sl.step(blinkers, [1, 2, 3])
    with pytest.raises(ValueError, match="every must be"):
        sl.trajectory(blinkers, 5, 0)


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", ">i4", "f4"])
@pytest.mark.parametrize("out_dtype", ["?", "u1", "i8", ">i4", "f4"])
@pytest.mark.parametrize("stride", [1, 2])
def test_out_may_have_any_dtype_and_strides(dtype: str, out_dtype: str, stride: int) -> None:
    boards = random_boards(3, 8, 9, dtype=dtype)
    out = np.ones((3, 3, 8, 9 * stride), out_dtype)[..., ::stride]
    assert sl.trajectory(boards, 2, out=out) is out
    assert np.array_equal(out, sl.trajectory(boards, 2))
    first = out[0]
    assert sl.step(boards, 2, out=first) is first
    assert np.array_equal(first, out[2])
    assert np.array_equal(boards, random_boards(3, 8, 9))
    sl.step(boards, 2, out=boards)
    assert np.array_equal(boards, out[2])


def test_out_may_overlap_the_boards() -> None:
    boards = random_boards(5, 8, 9)
    expected = sl.step(boards[:4])
    assert np.array_equal(sl.step(boards[:4], out=boards[1:]), expected)
    expected = sl.trajectory(boards[2], 4)
    assert np.array_equal(sl.trajectory(boards[2], 4, out=boards), expected)


def test_a_bad_board_or_a_bad_out_is_refused_and_changes_nothing() -> None:
    boards, out = random_boards(2, 4, 4, dtype="i2"), np.full((1, 2, 4, 4), 9, "i2")
    for value in (-1, 256):
        boards[1, 2, 3] = value
        with pytest.raises(ValueError, match=f"board 1, row 2, column 3 holds {value}"):
            sl.step(boards, out=out[0])
        with pytest.raises(ValueError, match=f"board 1, row 2, column 3 holds {value}"):
            sl.trajectory(boards, 0, out=out)
    assert (out == 9).all()
    with pytest.raises(ValueError, match="out has the shape"):
        sl.step(boards, out=out)
    with pytest.raises(ValueError, match="read-only"):
        sl.step(boards, out=np.broadcast_to(0, boards.shape))
    with pytest.raises(TypeError, match="array of numbers"):
        sl.step(boards, out=np.zeros(boards.shape, str))


@pytest.mark.parametrize(("edges", "rule"), [*SETTINGS, (None, "B3/S23:K57*,9")])
@pytest.mark.parametrize(("generations", "every"), [(0, 1), (7, 1), (11, 3), (2, 3), (250, 121)])
@pytest.mark.parametrize("batch", [(), (2, 40)])
def test_populations_are_those_of_a_loop_of_steps(
    batch: tuple[int, ...], generations: int, every: int, edges: str | None, rule: str
) -> None:
    boards = random_boards(*batch, 9, 57, dtype="f4" if batch else "bool")
    counts = range(0, generations + 1, every)
    expected = [sl.step(boards, count, edges, rule=rule).sum((-1, -2)) for count in counts]
    assert np.array_equal(sl.populations(boards, generations, every, edges, rule=rule), expected)


def test_populations_take_no_memory_for_frames() -> None:
    boards = random_boards(4, 128, 128)
    tracemalloc.start()
    curves = sl.populations(boards, 2000, edges="wrap", memory_limit=1 << 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (curves.shape, peak < 4 * boards.nbytes) == ((2001, 4), True)
    assert sl.populations(np.zeros((3, 0, 5)), 1).tolist() == [[0, 0, 0]] * 2
    with pytest.raises(MemoryError, match="memory limit"):
        sl.populations(boards, 10**15)
    with pytest.raises(ValueError, match="row 0, column 1"):
        sl.populations([[0, 2]], 1)
