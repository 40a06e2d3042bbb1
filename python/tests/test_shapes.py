"""Shapes as keys, slices, sparse arrays and densities."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import ndimage, sparse

import sparselife as sl

SYMMETRIES = ["identity", "cw", "ccw", "180", "left-right", "top-bottom", "diagonal", "anti-diagonal"]


def test_one_shape_has_one_key() -> None:
    soup = sl.random_soup(9, 7, seed=1).advanced(3)
    turned = [soup.transformed(symmetry).translated(-90, 2**62) for symmetry in SYMMETRIES]
    assert len({u.to_rle() for u in turned}) == 8
    assert len({u.canonical().to_rle() for u in turned}) == 1
    assert soup.canonical() in [u.normalized() for u in turned]
    for u in turned:
        assert sl.Universe(u.to_rle()) == u.normalized()
        assert (u.normalized().generation, u.canonical().generation) == (3, 3)
    assert sl.Universe(sl.Universe().canonical().normalized().to_rle()) == sl.Universe()


def test_a_shape_leaves_its_grid_and_keeps_its_behaviour() -> None:
    board = sl.Universe.from_array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], "wrap", rule="B36/S23")
    assert (board.normalized(), board.normalized().rule) == (sl.Universe("glider"), "B36/S23")
    for seed in range(8):
        hexagonal = sl.random_soup(6, 5, seed=seed, rule="B2/S34H")
        assert hexagonal.canonical().advanced(5).canonical() == hexagonal.advanced(5).canonical()
    gun = sl.Universe("gosper-gun").advanced(3 * 10**15)
    assert gun.translated(-5, 9).normalized() == gun


def test_components_are_those_of_scipy() -> None:
    board = np.random.default_rng(0).random((40, 50)) < 0.25
    labels, count = ndimage.label(board, np.ones((3, 3)))
    parts = sl.Universe.from_array(board, "open").components(1)
    assert np.array_equal(
        [part.to_array((0, 0, 50, 40)) for part in parts], [labels == label + 1 for label in range(count)]
    )
    pair = sl.Universe("2o2b2o$2o2b2o!", rule="B36/S23:T9,9").advanced(2)
    assert (len(pair.components(2)), pair.components(3)) == (2, [pair])
    assert {(part.rule, part.generation) for part in pair.components()} == {(pair.rule, 2)}


def test_an_object_must_be_at_its_place_and_clear_of_other_cells() -> None:
    block = sl.Universe("block").translated(5, 5)
    u = block | sl.Universe("glider")
    assert (u.has_object(block), u.has_object("glider"), u.has_object("block")) == (True, True, False)
    u[7, 7] = 1
    assert not u.has_object(block)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the memory of a process from /proc")
@pytest.mark.parametrize(
    "making",
    [
        "sl.Universe('glider')",
        "sl.random_soup(8, 8, seed=i).advanced(10)",
        "sl.Universe.from_array([[1, 1, 1]], 'open').canonical()",
    ],
)
def test_a_small_universe_takes_two_kilobytes(making: str) -> None:
    program = f"""
import os, sparselife as sl
resident = lambda: int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
first = [{making} for i in range(100)]
before = resident()
kept = [{making} for i in range(10_000)]
print((resident() - before) // len(kept))
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) <= 2048


def test_a_row_of_cells_is_a_cell() -> None:
    u = sl.Universe("glider")
    assert all(cell in u and u[cell] for cell in u.cells())
    assert ([1, 0] in u, np.array([0, 0]) in u) == (True, False)
    u[u.cells()[0]] = 0
    assert (1, 0) not in u


def test_an_open_end_of_a_slice_goes_on_beyond_64_bits() -> None:
    gun = sl.Universe("gosper-gun").advanced(3 * 10**30)
    body = sl.Universe("gosper-gun")
    assert (gun[:, :], gun[:, 9:], gun[:, :9], gun[:36, :9]) == (gun, gun - body, body, body)
    assert gun[-(10**40) : 36, :9] == body
    for columns, expected in [(slice(10**25), body), (slice(10**25, None), sl.Universe())]:
        with pytest.raises(ValueError, match="64-bit"):
            gun[columns, :]
        assert body[columns, :] == expected
    stream = gun.copy()
    gun[:, 9:] = 0
    assert gun == body
    gun[:, 9:] = stream[:, 9:]
    assert gun == stream


@pytest.mark.parametrize("generation", [0, 1])
@pytest.mark.parametrize("value", [0, 1])
def test_a_number_is_assigned_as_an_array_of_it_is(generation: int, value: int) -> None:
    first = sl.random_soup(seed=1, rule="B03/S23").advanced(generation)
    second = first.copy()
    first[2:7, 3:6], second[2:7, 3:6] = value, np.full((3, 5), value)
    assert first == second
    assert (first.to_array((2, 3, 5, 3)) == value).all()


@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.csr_array, sparse.csc_matrix, sparse.dok_array])
@pytest.mark.parametrize("edges", [None, "wrap", "open"])
def test_a_sparse_array_is_its_dense_one(kind: type, edges: str | None) -> None:
    board = np.random.default_rng(0).random((31, 70)) < 0.2
    u, dense = sl.Universe.from_array(kind(board), edges), sl.Universe.from_array(board, edges)
    assert (u, u.rule) == (dense, dense.rule)
    for window in [None, (-5, 3, 20, 9), (999, 999, 2, 3)]:
        assert np.array_equal(u.to_sparse(window).toarray(), u.to_array(window))
    assert sl.Universe().to_sparse().shape == (0, 0)


def test_a_huge_sparse_board_is_never_dense() -> None:
    side = 10**12
    board = sparse.coo_array(([1, 1, 1], ([0, 0, 0], [side - 1, 0, 1])), shape=(side, side))
    later = sl.Universe.from_array(board, "wrap").advanced().to_sparse()
    assert (later.shape, later.row.tolist(), later.col.tolist()) == (
        (side, side),
        [0, 1, side - 1],
        [0, 0, 0],
    )


def test_the_values_of_a_sparse_array_are_checked() -> None:
    stored_zero = sparse.coo_array(([0, 1], ([0, 0], [0, 1])), shape=(1, 2))
    assert set(sl.Universe.from_array(stored_zero, "open")) == {(1, 0)}
    twice = sparse.coo_array(([1, 1], ([2, 2], [1, 1])), shape=(3, 3))
    with pytest.raises(ValueError, match="row 2, column 1 holds 2"):
        sl.Universe.from_array(twice)
    assert twice.nnz == 2
    with pytest.raises(ValueError, match="dense array"):
        sl.Universe.from_array(stored_zero, "wrap", rule="B0123478/S01234678")
    with pytest.raises(ValueError, match="no array is sparse"):
        sl.Universe("glider", rule="B03/S23").advanced().to_sparse()


def test_scipy_is_not_needed_for_anything_else() -> None:
    program = "import sys, sparselife as sl; sl.Universe.from_array([[1]]); print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


@pytest.mark.parametrize("rule", ["B3/S23", "B03/S23", "B3/S23:T96,96"])
@pytest.mark.parametrize("zoom", [0, 1, 4])
def test_a_density_is_the_mean_of_a_square(rule: str, zoom: int) -> None:
    u, side = sl.random_soup(40, 40, seed=1, rule=rule).advanced(9), 2**zoom
    window = (-13, -6, 48, 32)
    means = u.to_array(window).reshape(32 // side, side, 48 // side, side).mean((1, 3))
    assert np.array_equal(u.density(window, zoom), means)


def test_the_density_of_a_huge_pattern_costs_its_squares() -> None:
    gun = sl.Universe("gosper-gun").advanced(10**12)
    density = gun.density(zoom=30)
    assert (density.shape, density.sum() * 4**30) == ((233, 233), gun.population)
    with pytest.raises(MemoryError):
        gun.density()
    with pytest.raises(ValueError, match="zoom"):
        gun.density(zoom=256)


def test_an_animation_takes_any_step_and_names_a_number_that_is_too_large() -> None:
    assert sl.Universe("block").animate(2, step=10**30).format == "gif"
    with pytest.warns(sl.PatternWarning, match="64-bit"):
        assert sl.Universe("glider").animate(3, step=10**30).format == "gif"
    with pytest.raises(OverflowError):
        sl.Universe("glider").animate(10**30)
    with pytest.raises(OverflowError):
        sl.Universe("glider").picture((10**30, 0, 5, 5))


def test_a_picture_can_show_the_ships_that_have_left() -> None:
    ash = sl.Universe("acorn").advanced(10**5)
    assert ash.picture().data == ash._repr_png_() != ash.picture(show_all=True).data
