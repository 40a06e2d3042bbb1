"""Random soups, and searches of them."""

from __future__ import annotations

import operator
import secrets

from . import _native
from ._progress import Progress, increments
from ._universe import Universe, wrap


def soup(id: str, symmetry: str = "C1", *, rule: str | None = None) -> Universe:
    """The soup with this id, as Catagolue and `search` make it."""
    return wrap(_native.Universe.soup(id, symmetry, _native.Options(rule=rule)))


def random_soup(
    width: int = 16, height: int = 16, density: float = 0.5, *, seed: int, rule: str | None = None
) -> Universe:
    """A rectangle in which each cell is alive with the chance `density`. One seed always gives one soup."""
    return wrap(_native.Universe.random(width, height, density, seed, _native.Options(rule=rule)))


class SoupCensus:
    """What the soups of one rule and symmetry leave, summed over any number of searches.

    With `limit`, a soup that has not settled after that many generations is counted as unsettled.
    """

    def __init__(self, rule: str = "B3/S23", symmetry: str = "C1", *, limit: int | None = None) -> None:
        self._native = _native.SoupCensus(rule, symmetry, limit)

    def search(
        self,
        soups: int,
        prefix: str,
        first: int = 0,
        *,
        threads: int | None = None,
        memory_limit: int | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Adds the soups whose ids are `prefix` followed by `first`, `first + 1` and so on.

        After Ctrl-C the census is exact for the `ranges` that it reports. `progress` is told about ten times a
        second how many more soups are done. It must not call this package.
        """
        if operator.index(soups) < 0 or operator.index(first) < 0:
            raise ValueError("the number of soups and the first one cannot be negative")
        options = _native.Options(threads=threads, memory_limit=memory_limit)
        report = None if progress is None else increments(progress, self.soups)
        self._native.search(prefix, first, first + soups, options, report)
        if report is not None:
            report(self.soups)

    def merge(self, other: SoupCensus) -> None:
        """Adds a census of other soups of the same rule and symmetry."""
        if other is self:
            raise ValueError("a census cannot be merged with itself")
        self._native.merge(other._native)

    @property
    def soups(self) -> int:
        """How many soups have been searched."""
        return self._native.soups()

    @property
    def ranges(self) -> list[tuple[str, range]]:
        """Which soups have been searched: each prefix with its numbers."""
        return [(prefix, range(first, end)) for prefix, first, end in self._native.ranges()]

    @property
    def census(self) -> dict[str, int]:
        """How many there are of each object, by apgcode, the commonest first."""
        return self._native.census()

    @property
    def names(self) -> dict[str, str]:
        """The usual names of the well-known objects in the census, by apgcode."""
        return self._native.names()

    @property
    def samples(self) -> dict[str, list[str]]:
        """For each apgcode, the ids of the first few soups that leave it."""
        return {apgcode: self._native.samples(apgcode) for apgcode in self.census}

    @property
    def unsettled(self) -> list[str]:
        """The ids of the soups that did not settle, and so are not in the census."""
        return self._native.unsettled()

    @property
    def longest_lived(self) -> list[tuple[str, int]]:
        """The ids and the lifespans of the soups that lived longest."""
        return self._native.longest_lived()

    def to_json(self) -> str:
        """The census as `sparselife search --json` prints it."""
        return self._native.to_json()

    @classmethod
    def from_json(cls, text: str) -> SoupCensus:
        """Reads what `to_json` or the command wrote."""
        census = cls.__new__(cls)
        census.__setstate__(text)
        return census

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._native = _native.SoupCensus.from_json(text)

    def __repr__(self) -> str:
        return f"<SoupCensus of {self.soups} soups, with {len(self.census)} kinds of object>"


def search(
    soups: int,
    prefix: str | None = None,
    first: int = 0,
    *,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    limit: int | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
    progress: Progress | None = None,
) -> SoupCensus:
    """Runs many soups on all cores, and counts what they leave.

    Their ids are `prefix`, which by default is random, followed by `first`, `first + 1` and so on. To keep what
    was found before a Ctrl-C, make a `SoupCensus` and call its `search`.
    """
    census = SoupCensus(rule, symmetry, limit=limit)
    prefix = f"k_{secrets.token_hex(6)}_" if prefix is None else prefix
    census.search(soups, prefix, first, threads=threads, memory_limit=memory_limit, progress=progress)
    return census
