"""Signals, threads, forks and limits."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable

import numpy as np
import pytest

import sparselife as sl

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

#: Chaos that never ends and never repeats.
ENDLESS = "B34/S34"


def interrupted(work: Callable[[], object]) -> None:
    """Sends Ctrl-C from another thread, which can run only if `work` has released the interpreter's lock."""
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, before)


def test_ctrl_c_leaves_a_universe_that_is_right_at_its_generation() -> None:
    start = sl.random_soup(64, 64, seed=1, rule=ENDLESS)
    u = start.copy()
    interrupted(lambda: u.advance(10**12))
    assert 0 < u.generation < 10**12
    assert u == start.advanced(u.generation)


def test_ctrl_c_stops_every_long_call() -> None:
    soup = sl.random_soup(256, 256, seed=1, rule=f"{ENDLESS}:T256,256")
    interrupted(lambda: soup.analyze(limit=10**12))
    interrupted(lambda: soup.animate(step=10**9))
    interrupted(lambda: sl.step(soup.to_array(), 10**12, "wrap", rule=ENDLESS))
    census = sl.SoupCensus()
    interrupted(lambda: census.search(10**9, "k_stopped"))
    assert census.census == sl.search(census.soups, "k_stopped").census


def test_a_universe_at_work_is_refused_to_a_signal_handler() -> None:
    u = sl.random_soup(64, 64, seed=1, rule=ENDLESS)
    before = signal.signal(signal.SIGALRM, lambda *_: u.analyze())
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(RuntimeError, match="within one of its own calls"):
            u.analyze(limit=10**12)
    finally:
        signal.signal(signal.SIGALRM, before)


def test_the_memory_limit_is_a_memory_error_that_loses_nothing() -> None:
    start = sl.random_soup(seed=1, rule="B2/S")
    u = sl.Universe(start.to_text(), memory_limit=1 << 20)
    with pytest.raises(MemoryError, match="1 MiB"):
        u.advance(10**6)
    assert u.generation > 0
    assert u == start.advanced(u.generation)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_its_parents_threads() -> None:
    board = np.random.default_rng(0).integers(0, 2, (2000, 2000))
    u = sl.Universe.from_array(board)
    expected, census = u.advanced(8), sl.search(50, "k_fork").census

    def child() -> None:
        u.advance(8)
        assert u == expected == sl.Universe.from_array(board).advanced(8)
        assert sl.search(50, "k_fork").census == census

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0
