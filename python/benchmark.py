"""Times `sparselife.step` against the usual NumPy version of Life, and prints how many times as fast it is.

Then times the calls for training data against `step`.
"""

import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import sparselife as sl


def with_roll(boards: NDArray[np.uint8], generations: int) -> NDArray[np.uint8]:
    """Life on a torus. Adding rows before columns takes four rolls, where most versions take eight or more."""
    for _ in range(generations):
        rows = boards + np.roll(boards, 1, -1) + np.roll(boards, -1, -1)
        block = rows + np.roll(rows, 1, -2) + np.roll(rows, -1, -2)
        boards = ((block == 3) | ((block == 4) & (boards == 1))).view(np.uint8)
    return boards


def compare(shape: tuple[int, ...], generations: int) -> None:
    """Prints the best of seven times for each, on random cells."""
    boards = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    assert np.array_equal(sl.step(boards, generations, "wrap"), with_roll(boards, generations))
    ours = min(timeit.repeat(lambda: sl.step(boards, generations, "wrap", threads=1), number=1, repeat=7))
    theirs = min(timeit.repeat(lambda: with_roll(boards, generations), number=1, repeat=7))
    print(
        f"{shape} for {generations}: {ours * 1e3:.1f} ms against {theirs * 1e3:.1f} ms, {theirs / ours:.1f} times"
    )


def compare_with_step(shape: tuple[int, int, int], generations: int) -> None:
    """Prints the time of each call over that of `step` for the same generations, as the best of seven."""
    boards = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    counts, out = np.arange(len(boards)) % (2 * generations + 1), np.empty_like(boards)

    def best(call: Callable[[], object]) -> float:
        return min(timeit.repeat(call, number=1, repeat=7))

    once, far = best(lambda: sl.step(boards)), best(lambda: sl.step(boards, generations))
    ratios = {
        "trajectory": best(lambda: sl.trajectory(boards, generations)) / (generations * once),
        "a count for each": best(lambda: sl.step(boards, counts)) / far,
        "out": best(lambda: sl.step(boards, out=out)) / once,
    }
    print(f"{shape} for {generations}:", ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()))


def compare_populations(shape: tuple[int, int, int], generations: int) -> None:
    """Prints the time of `populations` over that of `step` for the same run, as the best of seven."""
    boards = np.random.default_rng(1).integers(0, 2, shape, np.uint8)
    curve = min(timeit.repeat(lambda: sl.populations(boards, generations, 1, "wrap"), number=1, repeat=7))
    end = min(timeit.repeat(lambda: sl.step(boards, generations, "wrap"), number=1, repeat=7))
    print(f"{shape} for {generations}: populations {curve * 1e3:.1f} ms, {curve / end:.2f} times step")


if __name__ == "__main__":
    compare((10_000, 32, 32), 1)
    compare((2_048, 2_048), 1)
    compare((1_000, 100, 100), 50)
    compare((512, 512), 1_000)
    compare_with_step((10_000, 32, 32), 20)
    compare_populations((100, 128, 128), 500)
