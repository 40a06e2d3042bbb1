"""A universe as a Python value, held to Python's own sets."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import sparselife as sl


def random_cells(seed: int) -> set[tuple[int, int]]:
    return {(int(x), int(y)) for x, y in np.random.default_rng(seed).integers(-40, 40, (900, 2))}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("engine", ["sparse", "tiled", "hashlife"])
def test_operators_and_slices_equal_those_of_sets(seed: int, engine: str) -> None:
    first, second = random_cells(seed), random_cells(seed + 100)
    a, b = sl.Universe(sl.Universe.from_cells(first).to_text(), engine=engine), sl.Universe.from_cells(second)
    assert [set(a | b), set(a & b), set(a ^ b), set(a - b)] == [
        first | second,
        first & second,
        first ^ second,
        first - second,
    ]
    assert a != b
    assert a == sl.Universe.from_cells(a.cells())
    assert set(a.translated(3, -5)) == {(x + 3, y - 5) for x, y in first}
    assert set(a.transformed("cw")) == {(-y, x) for x, y in first}
    assert set(a[-7:12, 3:]) == {(x, y) for x, y in first if -7 <= x < 12 and y >= 3}
    assert set(a[5, :]) == {(x, y) for x, y in first if x == 5}
    assert not a[5:5, :]
    assert all(a[x, y] == ((x, y) in first) == ((x, y) in a) for x, y in second)
    assert a.cells().tolist() == sorted(map(list, first), key=lambda cell: cell[::-1])


def test_cells_and_slices_are_assigned() -> None:
    u = sl.Universe()
    u[-2:2, 0:2] = 1
    u[0:, 1:] = 0
    u[-2, 0] = False
    u[5:8, 0:1] = [[1, 0, 1]]
    u[10:12, :] = sl.Universe("block").translated(10, 5)
    assert set(u) == {
        (-1, 0),
        (0, 0),
        (1, 0),
        (-2, 1),
        (-1, 1),
        (5, 0),
        (7, 0),
        (10, 5),
        (11, 5),
        (10, 6),
        (11, 6),
    }


@pytest.mark.parametrize(
    ("index", "value", "message"),
    [
        ((0, 0), 2, "a cell is 0 or 1"),
        ((9, 0), 1, "outside the 8×8 grid"),
        (np.s_[0:9, 0:2], 1, "outside the 8×8 grid"),
        (np.s_[0:2, 0:2], [[1, 1]], "shape"),
        (np.s_[0:2, 0:2], sl.Universe("glider"), "live cells outside"),
        (np.s_[::2, :], 0, "no step"),
    ],
)
def test_a_bad_assignment_changes_nothing(index: tuple[slice, slice], value: int, message: str) -> None:
    u = sl.Universe("glider", rule="B3/S23:P8,8")
    before = u.copy()
    with pytest.raises(ValueError, match=message):
        u[index] = value
    assert u == before


def test_a_huge_pattern_has_plain_ints_and_is_refused_as_an_array() -> None:
    gun = sl.Universe("gosper-gun")
    gun.advance(3 * 10**13)
    listings: list[Callable[[], object]] = [
        gun.to_array,
        gun.cells,
        lambda: gun.find("glider"),
        lambda: np.asarray(gun),
    ]
    for listing in listings:
        with pytest.raises(MemoryError, match="memory limit"):
            listing()
    with pytest.raises(MemoryError):
        gun[:, :] = 1
    gun.advance_to(3 * 10**30)
    assert (gun.generation, gun.population, gun.count("glider")) == (3 * 10**30, 5 * 10**29 + 36, 10**29)
    assert np.array_equal(gun.to_array((0, 0, 36, 9)), sl.Universe("gosper-gun").to_array())
    assert pickle.loads(pickle.dumps(gun)) == gun
    with pytest.raises(ValueError, match="64-bit"):
        gun.to_array()


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_a_board_goes_in_and_comes_out(edges: str) -> None:
    board = np.random.default_rng(0).integers(0, 2, (31, 70))
    u = sl.Universe.from_array(board, edges=edges)
    u.advance(9)
    assert np.array_equal(u.to_array(), sl.step(board, 9, edges))
    assert np.array_equal(u.reoriented("ccw"), np.rot90(u.to_array()))
    assert sl.Universe().to_array().shape == (0, 0)
    assert sl.Universe().cells().shape == (0, 2)


def test_an_assigned_array_holds_the_true_cells_on_a_live_background() -> None:
    u = sl.Universe(rule="B03/S23").advanced(1)
    u[0:3, 0:1] = [[1, 0, 1]]
    assert (u.background_is_alive, u.to_array((-1, 0, 5, 1)).tolist(), set(u)) == (
        True,
        [[1, 1, 0, 1, 1]],
        {(1, 0)},
    )


def test_copies_and_pickles_keep_everything_and_share_nothing() -> None:
    u = sl.Universe("glider", rule="B36/S23:T9,9")
    u.advance(7)
    u.name, u.author, u.comments = "Name", "Author", ["One", "Two"]
    for other in [u.copy(), copy.copy(u), copy.deepcopy(u), pickle.loads(pickle.dumps(u))]:
        assert (other, other.rule, other.generation) == (u, "B36/S23:T9,9", 7)
        assert (other.name, other.author, other.comments) == ("Name", "Author", ("One", "Two"))
        other.step()
        assert other != u


def test_a_saved_pickle_still_loads() -> None:
    glider, census = pickle.loads((Path(__file__).parent / "saved" / "version1.pickle").read_bytes())
    assert (glider, glider.generation) == (sl.Universe("glider").translated(1, 1), 4)
    assert census.census == sl.search(3, "k_sample").census


def test_patterns_come_by_name_apgcode_and_text() -> None:
    block = sl.Universe.from_cells([(0, 0), (1, 0), (0, 1), (1, 1)])
    for pattern in ["block", "xs4_33", "2o$2o!", "OO\nOO", "x = 2, y = 2\n2o$2o!"]:
        assert sl.Universe(pattern) == block
    assert sl.Universe(b"2o$2o!") == block
    assert sl.Universe("OOO").bounds == (0, 0, 3, 1)
    assert all(sl.Universe(name) for name in sl.patterns())
    for name in ["pond", "Kok's galaxy", "eater 1", "lightweight spaceship", "octagon II"]:
        assert sl.Universe(name).analyze().name == name
    with pytest.raises(ValueError, match="glider"):
        sl.Universe("gilder")
    with pytest.raises(ValueError, match="line 2, column 2"):
        sl.Universe("x = 1, y = 1\no?!")


def test_coordinates_are_never_rounded_or_wrapped() -> None:
    with pytest.raises(TypeError):
        sl.Universe.from_cells(np.array([[0.5, 1]]))
    with pytest.raises(OverflowError):
        sl.Universe.from_cells(np.array([[2**63, 1]], np.uint64))
    with pytest.raises(ValueError, match="shape"):
        sl.Universe.from_cells([(1, 2, 3), (4, 5, 6)])
    with pytest.raises(ValueError, match="64-bit"):
        sl.Universe("glider").translated(2**63 - 1, 0)
    with pytest.raises(ValueError, match="negative"):
        sl.Universe("glider").advance(-1)


def test_find_and_analyze_give_plain_values() -> None:
    u = sl.Universe("glider").advanced(1).transformed("180").translated(20, 10) | sl.Universe("block")
    assert u.find("glider") == [sl.Match(x=18, y=7, width=3, height=3, orientation="180", phase=1)]
    glider = sl.Universe("glider").analyze()
    assert (glider.kind, glider.period, glider.displacement, glider.apgcode) == (
        "spaceship",
        4,
        (1, 1),
        "xq4_153",
    )
    row = sl.Universe("7o!").analyze()
    assert (row.kind, row.lifespan, row.census) == ("settles", 14, {"xs6_696": 4})
    puffer = sl.Universe("6bo$4bob2o$4bobo$4bo$2bo$obo!").analyze()
    assert (puffer.kind, puffer.growth, puffer.leaves) == ("linear_growth", 32, {"xs4_33": 8})
    assert (puffer.fronts[0].speed, glider.heat, glider.population_range) == ("c/12 diagonal", 4, (5, 5))
    assert sl.Universe("acorn").analyze(limit=10).kind == "undecided"
    with pytest.raises(ValueError, match="no live cells"):
        u.find(sl.Universe())


def test_a_search_sums_the_analyses_of_its_soups() -> None:
    expected: dict[str, int] = {}
    for number in range(20):
        for apgcode, count in (sl.soup(f"k_test{number}").analyze().census or {}).items():
            expected[apgcode] = expected.get(apgcode, 0) + count
    found = sl.search(12, "k_test")
    found.merge(pickle.loads(pickle.dumps(sl.search(8, "k_test", first=12))))
    assert (found.census, found.soups, found.ranges, found.unsettled) == (
        expected,
        20,
        [("k_test", range(20))],
        [],
    )
    assert found.names["xs4_33"] == "block"
    rarest = list(found.census)[-1]
    assert rarest in (sl.soup(found.samples[rarest][0]).analyze().census or {})
    soup, lifespan = found.longest_lived[0]
    assert sl.soup(soup).analyze().lifespan == lifespan
    assert sl.random_soup(seed=1) == sl.random_soup(seed=1) != sl.random_soup(seed=2)


def test_a_pickled_board_still_keeps_its_true_cells_under_b0() -> None:
    board = np.random.default_rng(0).integers(0, 2, (6, 8))
    made = sl.Universe.from_array(board, "wrap")
    for u, expected in [(made, board), (sl.Universe(made.to_text()), 1 - board)]:
        for each in [pickle.loads(pickle.dumps(u)), u]:
            each.rule = "B0/S8:T8,6"
            assert np.array_equal(each.to_array(), expected)


def test_an_envelope_has_the_cells_of_every_generation() -> None:
    start = sl.Universe("r-pentomino")
    u, seen = start.copy(), set(start)
    u.plan_until(200)
    for _ in range(200):
        u.step()
        seen |= set(u)
    assert (set(start.envelope(200)), start.generation) == (seen, 0)
    assert u.picture(history=start.envelope(200)) != u.picture()
    assert start.animate(5, history=start) != start.animate(5)
    with pytest.raises(ValueError, match="negative"):
        start.envelope(-1)
