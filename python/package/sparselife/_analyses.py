"""Verdicts on many patterns at once."""

import os
from collections.abc import Iterable, Iterator

from numpy.typing import ArrayLike

from . import _native
from ._progress import Progress, increments
from ._sparse import is_sparse
from ._universe import Analysis, Universe, analysis_of

Pattern = Universe | str | bytes | os.PathLike[str] | ArrayLike


def analyze(
    patterns: Iterable[Pattern],
    limit: int | None = None,
    edges: str | None = None,
    *,
    rule: str | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> list[Analysis]:
    """The verdict of `Universe.analyze` on each pattern, in order. The work runs on all cores.

    A pattern is a `Universe`, anything that `Universe()` takes, or an m×n board. `edges` is as for `step`, but by
    default a board lies on the open plane, unless `rule` names a grid. `rule` replaces the rule of every pattern, and
    its grid only if `rule` has one. `patterns` is read as the work goes on, and a universe is copied when it is read.
    `progress` is told how many more verdicts are in.

    >>> [verdict.kind for verdict in analyze(["glider", "3o!", [[1, 1], [1, 1]]])]
    ['spaceship', 'oscillator', 'still_life']

    The first pattern that fails ends the call. Its error says which it is, counting from 0.
    """
    if isinstance(patterns, Universe | str | bytes | os.PathLike) or is_sparse(patterns):
        raise TypeError("analyze takes many patterns: put one in a list, or use Universe.analyze")
    verdicts: list[Analysis] = []
    report = None if progress is None else increments(progress, 0)

    def receive(batch: list[_native.Analysis]) -> None:
        verdicts.extend(map(analysis_of, batch))
        if report is not None:
            report(len(verdicts))

    def universes() -> Iterator[_native.Universe]:
        for index, pattern in enumerate(patterns):
            try:
                universe = _universe(pattern, edges, rule, memory_limit)
            except (ValueError, TypeError, MemoryError) as error:
                kind = next(kind for kind in (ValueError, TypeError, MemoryError) if isinstance(error, kind))
                raise kind(f"pattern {index}: {error}") from None
            yield universe._native

    options = _native.Options(threads=threads, memory_limit=memory_limit)
    _native.analyze_each(universes(), limit, options, receive)
    return verdicts


def _universe(pattern: Pattern, edges: str | None, rule: str | None, memory_limit: int | None) -> Universe:
    if isinstance(pattern, Universe):
        if edges is not None:
            raise ValueError("edges is for boards, but a Universe has the grid of its rule")
        if rule is not None:
            pattern = pattern.copy()
            _, colon, grid = pattern.rule.partition(":")
            pattern.rule = rule if ":" in rule else rule + colon + grid
        return pattern
    if isinstance(pattern, str | bytes | os.PathLike):
        return Universe(pattern, rule=rule, edges=edges, memory_limit=memory_limit)
    if edges is None and (rule is None or not _native.has_grid(rule)):
        edges = "open"
    return Universe.from_array(pattern, edges, rule=rule, memory_limit=memory_limit)
