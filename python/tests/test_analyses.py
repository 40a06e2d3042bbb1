"""Many verdicts at once, their objects, and the progress of long work."""

import dataclasses
import functools
import io
import itertools
import json
import multiprocessing
import operator
import os
import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pytest
from tqdm import tqdm

import sparselife as sl
from test_manners import ENDLESS, interrupted

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


@pytest.mark.parametrize("threads", [1, 3])
def test_the_verdicts_are_those_of_each_pattern_in_order(threads: int) -> None:
    def soups() -> Iterator[sl.Universe]:
        for seed in range(600):
            assert threading.current_thread() is threading.main_thread()
            yield sl.random_soup(6, 6, seed=seed)

    assert sl.analyze(soups(), threads=threads) == [soup.analyze() for soup in soups()]
    assert sl.analyze([]) == []


def test_a_pattern_is_a_universe_a_text_or_a_board_on_the_plane() -> None:
    glider = sl.Universe("glider")
    patterns: list[Any] = [glider, "glider", "xq4_153", b"bo$2bo$3o!", glider.to_array(), glider.to_sparse()]
    assert [verdict.name for verdict in sl.analyze(patterns)] == ["glider"] * 6
    assert {verdict.kind for verdict in sl.analyze(patterns, rule="B/S012345678")} == {"still_life"}
    assert glider.rule == "B3/S23"
    boards = np.pad(glider.to_array(), (0, 5))[None]
    assert sl.analyze(boards, rule="B3/S23:P8,8")[0].final_population == 4
    assert sl.analyze(["acorn"], 10)[0].kind == "undecided"


def test_a_universe_is_analyzed_as_it_was_when_it_was_given() -> None:
    def generations() -> Iterator[sl.Universe]:
        u = sl.Universe("b2o$2o$bo!")
        for _ in range(20):
            yield u
            u.step()

    assert [verdict.lifespan for verdict in sl.analyze(generations())] == list(range(1103, 1083, -1))


def test_a_failure_names_its_pattern() -> None:
    with pytest.raises(ValueError, match=r"pattern 1: .*gilder"):
        sl.analyze(["glider", "gilder"])
    with pytest.raises(ValueError, match=r"pattern 2: .*64-bit"):
        sl.analyze(["glider", "block", sl.Universe("glider").advanced(10**30), "block"])
    with pytest.raises(ZeroDivisionError):
        sl.analyze(sl.random_soup(seed=9 // (3 - seed)) for seed in range(9))
    with pytest.raises(TypeError, match="many patterns"):
        sl.analyze("OOO")


@posix
def test_ctrl_c_stops_one_endless_analysis_and_an_endless_stream() -> None:
    soup = sl.random_soup(256, 256, seed=1, rule=f"{ENDLESS}:T256,256")
    interrupted(lambda: sl.analyze([soup], 10**12))
    interrupted(lambda: sl.analyze(itertools.repeat(soup), 10**12))
    interrupted(lambda: sl.analyze(itertools.repeat("glider")))
    interrupted(lambda: sl.trajectory(soup.to_array(), 10**12, 10**11, "wrap", rule=ENDLESS))


@posix
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_analyzes_alone() -> None:
    soups = [sl.random_soup(seed=seed) for seed in range(20)]
    expected = sl.analyze(soups)

    def child() -> None:
        assert sl.analyze(soups) == expected

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


def test_without_a_limit_an_analysis_goes_as_far_as_the_command() -> None:
    bar = sl.Universe("72o$72o!", rule="B36/S125")
    assert bar.analyze().period == sl.analyze([bar])[0].period == 174_762


@pytest.mark.parametrize(
    ("pattern", "rule"),
    [
        ("b2o$2o$bo!", "B3/S23"),
        ("3o7b2o$10b2o!", "B3/S23"),
        ("x = 7, y = 1\n7o!", "B3/S23:T40,40"),
        ("o!", "B0/S"),
    ],
)
def test_the_objects_are_the_board_at_its_lifespan(pattern: str, rule: str) -> None:
    u = sl.Universe(pattern, rule=rule).advanced(1)
    for verdict in (u.analyze(), *sl.analyze([u])):
        ash, objects = u.advanced(verdict.lifespan or 0), verdict.objects
        assert objects
        assert Counter(each.apgcode for each in objects) == verdict.census
        assert functools.reduce(operator.or_, (each.cells for each in objects)) == ash
        for each in objects:
            assert (each.cells.rule, each.cells.generation) == (u.rule, ash.generation)
            assert each.cells.advanced(each.period) == each.cells.translated(*each.displacement)


def test_the_rotor_and_the_stator_are_those_of_a_naive_loop() -> None:
    u = sl.Universe("pulsar").translated(40, -7)
    phases = [u.advanced(generation) for generation in range(3)]
    always = functools.reduce(operator.and_, phases)
    for verdict in (u.analyze(), pickle.loads(pickle.dumps(u.analyze()))):
        assert verdict.stator == always
        assert verdict.rotor == functools.reduce(operator.or_, phases) - always
    assert sl.Universe("glider").analyze().rotor is None


def test_a_verdict_stays_a_plain_value() -> None:
    verdict = sl.Universe("7o!").analyze()
    assert json.loads(json.dumps(vars(verdict))) == json.loads(json.dumps(dataclasses.asdict(verdict)))
    again = pickle.loads(pickle.dumps(verdict))
    assert (again, again.objects) == (verdict, verdict.objects)
    assert [each.name for each in again.objects] == ["beehive"] * 4
    assert sl.Universe("gosper-gun").analyze().objects is None


def test_progress_adds_up_to_the_work() -> None:
    with tqdm(total=10**30, file=io.StringIO()) as bar:
        sl.Universe("gosper-gun").advanced(7).advance(10**30, progress=bar.update)
        assert bar.n == 10**30
    census, gains = sl.search(5, "k_progress"), list[int]()
    census.search(30, "k_progress", 5, progress=gains.append)
    assert sum(gains) == 30
    gains.clear()
    sl.analyze(["glider"] * 700, progress=gains.append)
    assert (sum(gains), min(gains) > 0) == (700, True)


def test_progress_comes_during_the_work_and_can_stop_it() -> None:
    def stop(gain: int) -> None:
        assert threading.current_thread() is threading.main_thread()
        raise InterruptedError(gain)

    start = sl.random_soup(64, 64, seed=1, rule=ENDLESS)
    u = start.copy()
    with pytest.raises(InterruptedError) as stopped:
        u.advance(10**12, progress=stop)
    assert 0 < stopped.value.args[0] <= u.generation < 10**12
    u.advance(2)
    assert u == start.advanced(u.generation)
    with pytest.raises(InterruptedError):
        sl.search(10**9, progress=stop)
    with pytest.raises(InterruptedError):
        sl.analyze(itertools.repeat("glider"), progress=stop)


def test_a_rule_without_a_grid_keeps_the_grid_of_a_universe() -> None:
    text = "x = 3, y = 3, rule = B36/S23:T8,8\nbo$2bo$3o!"
    verdicts = sl.analyze([text, sl.Universe(text)], rule="B3/S23")
    assert verdicts[0] == verdicts[1] == sl.Universe(text, rule="B3/S23:T8,8").analyze()
    assert verdicts[1] != sl.Universe("glider").analyze()


@pytest.mark.parametrize("edges", ["dead", "wrap", "open"])
def test_boards_get_the_edges_that_are_asked_for(edges: str) -> None:
    board = sl.Universe("glider").to_array((-2, -2, 8, 8))
    expected = sl.Universe.from_array(board, edges).analyze()
    assert sl.analyze([board, str(board.tolist())], edges=edges) == [expected] * 2
    assert (expected == sl.analyze([board])[0]) == (edges == "open")
    with pytest.raises(ValueError, match="pattern 0: edges is for boards"):
        sl.analyze([sl.Universe("glider")], edges=edges)
