"""A pattern of any size, and its analysis. They share a module because each of them gives the other."""

from __future__ import annotations

import functools
import io
import operator
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _indexing, _native
from ._arrays import flat_copy, one_board
from ._files import PathLike, writing
from ._pictures import Drawable
from ._progress import Progress, increments
from ._reading import parse, read
from ._results import Box, Corners, Front, Match, Window, box_of, corners_of, warn
from ._sparse import Sparse, from_sparse, is_sparse, to_sparse


class Universe(Drawable):
    """A pattern with a rule and a generation, on a board with no edges unless the rule gives it some.

    `pattern` is the name of a built-in pattern, an apgcode, the text of a file in any format, or a
    `pathlib.Path`. Without one the universe is empty. Cells are (x, y), with x to the right and y downwards.

    >>> glider = Universe("glider")
    >>> glider.advanced(4) == glider.translated(1, 1)
    True

    - `a | b`, `a & b`, `a ^ b` and `a - b` combine cells, and take all else from `a`. `a == b` compares cells alone.
    - `u[x, y]` is a cell, and `u[left:right, top:bottom]` a universe of those cells, where they are. Negative
      numbers are coordinates like any other. A slice can be assigned 0, 1, an array or a universe.
    - A universe can change, so it cannot be the key of a dict. Use `to_rle()` as the key.
    - `copy` and `pickle` work. A pickle keeps the cells, the rule, the generation and the notes.

    `rule` replaces the pattern's own, as in "B36/S23" or "B3/S23:T64,64". `edges` is "dead", "wrap" or "open",
    for a board or a grid. `threads`, `memory_limit` in bytes, and `engine` change no result.
    """

    __slots__ = ()

    def __init__(
        self,
        pattern: str | bytes | os.PathLike[str] | None = None,
        *,
        rule: str | None = None,
        edges: str | None = None,
        threads: int | None = None,
        memory_limit: int | None = None,
        engine: str | None = None,
    ) -> None:
        options = _native.Options(
            rule=rule, edges=edges, threads=threads, memory_limit=memory_limit, engine=engine
        )
        self._native = parse(pattern, options)
        warn(self._native.warnings())

    @classmethod
    def from_array(
        cls,
        board: ArrayLike | Sparse,
        edges: str | None = None,
        *,
        rule: str | None = None,
        threads: int | None = None,
        memory_limit: int | None = None,
    ) -> Universe:
        """A universe of an m×n board of 0s and 1s. One of SciPy's sparse arrays costs only its live cells.

        With "dead" edges, the default, or with "wrap", the board is a grid that is centred on the origin. Dead
        edges are walls, at which a glider dies. With "open" edges `board[y][x]` is the cell (x, y) of the plane.
        """
        options = _native.Options(rule=rule, edges=edges, threads=threads, memory_limit=memory_limit)
        if is_sparse(board):
            return wrap(from_sparse(board, options))
        array = one_board(board)
        return wrap(_native.Universe.from_flat(flat_copy(array), array.shape[1], options))

    @classmethod
    def from_cells(
        cls,
        cells: Iterable[Iterable[SupportsIndex]],
        *,
        rule: str | None = None,
        threads: int | None = None,
        memory_limit: int | None = None,
    ) -> Universe:
        """A universe with these live cells: pairs (x, y), or an array of shape (n, 2)."""
        options = _native.Options(rule=rule, threads=threads, memory_limit=memory_limit)
        return wrap(_native.Universe.from_cells(_indexing.coordinates(cells), options))

    # Time

    def advance(self, generations: int = 1, *, progress: Progress | None = None) -> None:
        """Advances in place. After Ctrl-C or a `MemoryError` the universe is right at its `generation`.

        `progress` is told about ten times a second how many more generations are done. It must not call this
        package, and stops the run if it raises.
        """
        if progress is None or operator.index(generations) < 0:
            self._native.advance(operator.index(generations))
        else:
            self.advance_to(self.generation + operator.index(generations), progress=progress)

    def advance_to(self, generation: int, *, progress: Progress | None = None) -> None:
        """Advances in place until `generation`, which must not be past."""
        report = None if progress is None else increments(progress, self.generation)
        self._native.advance_to(operator.index(generation), report)
        if report is not None:
            report(self.generation)

    def step(self) -> None:
        """Advances in place by one generation."""
        self._native.advance(1)

    def advanced(self, generations: int = 1, *, progress: Progress | None = None) -> Universe:
        """A copy that is some generations further on."""
        later = self.copy()
        later.advance(generations, progress=progress)
        return later

    def plan_until(self, generation: int) -> None:
        """Says that many short calls of `advance` will go on as far as `generation`. This changes no result.

        Such a loop can then be far faster on a regular pattern, but one of its calls may pause to try HashLife.
        """
        self._native.plan_until(operator.index(generation))

    def envelope(self, generations: int) -> Universe:
        """Every cell that is alive now or in the next `generations`. This universe does not advance.

        >>> Universe("blinker").envelope(1).to_rle()
        'bo$3o$bo!'
        """
        if operator.index(generations) < 0:
            raise ValueError("a number of generations cannot be negative")
        return wrap(self._native.envelope(generations))

    # Facts

    @property
    def generation(self) -> int:
        """The generation that the cells are at. Assigning to it renumbers them."""
        return self._native.generation()

    @generation.setter
    def generation(self, generation: int) -> None:
        self._native.set_generation(operator.index(generation))

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._native.population()

    @property
    def bounds(self) -> Box | None:
        """The box of the live cells, if there are any. Raises `ValueError` if it passes 64-bit coordinates."""
        corners = self._native.bounds()
        return None if corners is None else box_of(corners)

    @property
    def rule(self) -> str:
        """The rule, with its grid. Assigning to it leaves the cells where they are."""
        return self._native.rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        self._native.set_rule(rule)

    @property
    def background_is_alive(self) -> bool:
        """Whether a rule with B0 has brought empty space to life. The universe then lists the dead cells.

        Arrays still have the true cells, and so does a number that is assigned to a slice.
        """
        return self._native.background_is_alive()

    @property
    def name(self) -> str | None:
        """The pattern's name, which is saved with it."""
        return self._native.notes()[0]

    @name.setter
    def name(self, name: str | None) -> None:
        self._native.set_name(name or "")

    @property
    def author(self) -> str | None:
        """Who found or made the pattern."""
        return self._native.notes()[1]

    @author.setter
    def author(self, author: str | None) -> None:
        self._native.set_author(author or "")

    @property
    def comments(self) -> tuple[str, ...]:
        """The lines of comment."""
        return tuple(self._native.notes()[2])

    @comments.setter
    def comments(self, comments: Iterable[str]) -> None:
        self._native.set_comments([comments] if isinstance(comments, str) else list(comments))

    def analyze(self, limit: int | None = None) -> Analysis:
        """What the pattern is, how long it lives and what it leaves. It is `undecided` after `limit` generations.

        Without a limit the effort is that of the command, which runs a small pattern for longer than a large one.
        """
        return analysis_of(self._native.analyze(limit))

    def has_object(self, other: Universe | str) -> bool:
        """Whether the cells of `other` are alive just where they are, and all cells that border them are dead."""
        return self._native.has_object(_needle(other))

    def find(self, needle: Universe | str) -> list[Match]:
        """Every copy of `needle` whose bordering cells are dead, in any orientation and phase, in reading order."""
        found = self._native.find(_needle(needle))
        return [Match(*box_of(corners), orientation, phase) for corners, orientation, phase in found]

    def count(self, needle: Universe | str) -> int:
        """The number of matches that `find` gives, which may be far too many to list."""
        return self._native.count(_needle(needle))

    # Cells

    def cells(self) -> NDArray[np.int64]:
        """The (x, y) of each live cell in reading order, with the shape (n, 2). Too many are a `MemoryError`."""
        return self._native.coordinates().reshape(-1, 2)

    def to_array(self, window: Window | None = None) -> NDArray[np.uint8]:
        """The cells of `window`, which is (x, y, width, height), as rows of 0s and 1s.

        The default is the whole of a bounded grid, and otherwise the box of the live cells. An array past the
        memory limit is a `MemoryError` before anything is allocated.
        """
        corners = self._corners(window)
        if corners is None:
            return np.zeros((0, 0), np.uint8)
        return self._native.to_flat(corners).reshape(box_of(corners).height, -1)

    def to_sparse(self, window: Window | None = None) -> Sparse:
        """What `to_array` gives, as a `scipy.sparse.coo_array`. It costs only the live cells, and needs SciPy."""
        if self.background_is_alive:
            raise ValueError("under this rule with B0 all of empty space is alive now, so no array is sparse")
        corners = self._corners(window)
        if corners is None:
            return to_sparse(self.cells(), Box(0, 0, 0, 0))
        inside = self if window is None else wrap(self._native.sliced(corners))
        return to_sparse(inside.cells(), box_of(corners))

    def density(self, window: Window | None = None, zoom: int = 0) -> NDArray[np.float64]:
        """What `to_array` gives, with each square of `2**zoom` cells on a side as the share of them that are alive.

        The first square is at the top left of the window. Where the last ones reach past it, they count empty
        space. The cost of a huge regular pattern follows the squares, and not the cells.
        """
        if not 0 <= operator.index(zoom) < 64:
            raise ValueError(f"zoom must be from 0 to 63, not {zoom}: a square has a side of 2**zoom cells")
        corners = self._corners(window)
        if corners is None:
            return np.zeros((0, 0))
        rows = ((box_of(corners).height - 1) >> operator.index(zoom)) + 1
        return self._native.densities(corners, zoom).reshape(rows, -1)

    def _corners(self, window: Window | None) -> Corners | None:
        """The window, or else a finite grid, or else the box of the live cells."""
        if window is not None:
            return corners_of(window)
        grid = self._native.grid()
        return grid if grid is not None and _indexing.FIRST not in grid else self._native.bounds()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:  # noqa: ANN401
        if copy is False:
            raise ValueError("a universe holds no array to share")
        return np.asarray(self.to_array(), dtype)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((int(x), int(y)) for x, y in self.cells())

    def __contains__(self, cell: Iterable[SupportsIndex]) -> bool:
        x, y = cell
        return self._native.get((x, y))

    def __bool__(self) -> bool:
        return self.population > 0

    @overload
    def __getitem__(self, index: _indexing.Cell) -> bool: ...
    @overload
    def __getitem__(self, index: tuple[slice, _indexing.Axis] | tuple[_indexing.Axis, slice]) -> Universe: ...
    def __getitem__(self, index: _indexing.Index) -> bool | Universe:
        x, y = _indexing.axes(index)
        if not isinstance(x, slice) and not isinstance(y, slice):
            return self._native.get((x, y))
        ends = _indexing.select(self._native, x, y)
        return self - self if ends is None else wrap(self._native.sliced(ends))

    def __setitem__(self, index: _indexing.Index, value: ArrayLike | Universe) -> None:
        x, y = _indexing.axes(index)
        if not isinstance(x, slice) and not isinstance(y, slice):
            self._native.set((x, y), _indexing.is_alive(value))
        elif (ends := _indexing.select(self._native, x, y)) is not None:
            _indexing.assign(self._native, ends, value._native if isinstance(value, Universe) else value)

    # New universes

    def copy(self) -> Universe:
        """An independent copy."""
        return wrap(self._native.copy())

    def translated(self, dx: int, dy: int) -> Universe:
        """The pattern `dx` to the right and `dy` down. On a torus it goes round."""
        return wrap(self._native.translated(dx, dy))

    def transformed(self, symmetry: str) -> Universe:
        """The pattern turned or mirrored about (0, 0).

        `symmetry` is "cw", "ccw", "180", "left-right", "top-bottom", "diagonal", "anti-diagonal" or "identity".
        A rule that lacks the symmetry is turned too.
        """
        return wrap(self._native.transformed(symmetry))

    def reoriented(self, symmetry: str) -> Universe:
        """As `transformed`, but the top left corner of the pattern stays put. A bounded grid turns as a whole."""
        return wrap(self._native.reoriented(symmetry))

    def normalized(self) -> Universe:
        """The pattern on the plane, with the top left corner of its box at (0, 0)."""
        return wrap(self._native.normalized())

    def canonical(self) -> Universe:
        """One `normalized` form for all eight orientations. A rule that lacks a symmetry is turned with the cells."""
        return wrap(self._native.canonical())

    def components(self, distance: int = 1) -> list[Universe]:
        """The parts that stay together when any two cells at most `distance` king's moves apart do.

        They keep their places, and come in the reading order of their first cells. No move crosses a seam of a grid.
        """
        if operator.index(distance) < 0:
            raise ValueError("a distance cannot be negative")
        return [wrap(part) for part in self._native.components(distance)]

    def _combined(self, other: object, how: str) -> Universe:
        if not isinstance(other, Universe):
            return NotImplemented  # type: ignore[no-any-return]
        return wrap(self._native.combined(other._native, how))

    def __or__(self, other: Universe) -> Universe:
        return self._combined(other, "or")

    def __and__(self, other: Universe) -> Universe:
        return self._combined(other, "and")

    def __xor__(self, other: Universe) -> Universe:
        return self._combined(other, "xor")

    def __sub__(self, other: Universe) -> Universe:
        return self._combined(other, "minus")

    def __eq__(self, other: object) -> bool:
        return self._native.same_cells(other._native) if isinstance(other, Universe) else NotImplemented

    def __copy__(self) -> Universe:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Universe:
        return self.copy()

    def __reduce__(self) -> tuple[type[Universe], tuple[()], str]:
        return Universe, (), self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native = _native.Universe.from_json(state)

    # Files

    def save(self, file: PathLike | IO[Any], format: str | None = None) -> None:
        """Writes a pattern file to a path or an open file. A path is replaced only once the new file is whole.

        `format` is "rle", "macrocell", "plaintext", "life105", "life106", "json" or "csv". By default the
        extension names it, and `.gz` compresses. What the format cannot keep is a `PatternWarning`.
        Saving over the file that was loaded is a `ValueError` if any of that file would be lost.
        """
        format = format or (_native.format_of_path(file) if isinstance(file, str | os.PathLike) else "rle")
        if isinstance(file, str | os.PathLike):
            self._native.check_save(os.fspath(file), format)
        with writing(file) as write:
            losses, warnings = self._native.write(write, format)
        warn([f"{format} cannot keep {', '.join(losses)}; RLE and macrocell can"] if losses else [])
        warn(warnings)

    def to_text(self, format: str = "rle") -> str:
        """What `save` would write."""
        text = io.StringIO()
        self.save(text, format)
        return text.getvalue()

    def to_rle(self) -> str:
        """The cells alone on one line, without their position or the rule: a key for a dict or a set.

        >>> Universe("glider").translated(7, 7).to_rle()
        'bo$2bo$3o!'
        """
        return self._native.to_rle()

    def __str__(self) -> str:
        return self._native.display()

    def __repr__(self) -> str:
        return f"<Universe {self.rule}, generation {self.generation}, population {self.population}>"


@dataclass(frozen=True)
class Object:
    """A still life, an oscillator or a spaceship of a census, where it lies on the board."""

    apgcode: str
    name: str | None
    period: int
    displacement: tuple[int, int]
    """How far it moves in a period."""
    cells: Universe
    """Its cells alone, with the rule of the pattern and the generation at which they lie there."""


@dataclass(frozen=True)
class Analysis:
    """What a pattern is. Every verdict is proven, and a field that does not apply is None."""

    # Cells are kept apart from the fields, so that `vars` and `asdict` give plain values.
    __slots__ = ("__dict__", "__weakref__", "_objects", "_rotor", "_stator")

    kind: str
    """As in the command's JSON: `still_life`, `oscillator`, `spaceship`, `settles`, `undecided` and others."""
    summary: str = field(repr=False)
    """The verdict as a sentence, which `str` gives too."""
    generations: int = field(repr=False)
    """How many generations were run."""
    period: int | None
    displacement: tuple[int, int] | None
    """How far the pattern moves in a period."""
    speed: str | None
    apgcode: str | None
    name: str | None
    lifespan: int | None
    """The generations until it settles."""
    final_population: int | None
    census: dict[str, int] | None
    """The objects that it leaves, counted by apgcode."""
    emits: dict[str, int] | None
    """The spaceships that a gun or other linear growth gives off in a period."""
    leaves: dict[str, int] | None
    """The still lifes and oscillators that linear growth leaves in a period."""
    growth: int | None
    """The cells that linear growth gains in a period."""
    fronts: list[Front]
    population_range: tuple[int, int] | None
    """The least and the greatest population of an oscillator or a spaceship."""
    heat: float | None
    """The births and deaths in an average generation."""
    volatility: float | None
    """Of the cells that are ever alive, the share that are not always."""
    rule_range: tuple[str, str] | None
    """The least and the greatest isotropic rule in which the pattern goes through the same phases."""
    trend: str | None
    """What the population of an undecided pattern was seen to do. This alone is not proven."""

    @property
    def objects(self) -> list[Object] | None:
        """The objects of the census in reading order: where they are at the lifespan, or now if it is periodic.

        They are made when they are first asked for. There are none if a cell lies beyond 64-bit coordinates.
        """
        objects: list[Object] | None = self._made("_objects")
        return objects

    @property
    def rotor(self) -> Universe | None:
        """The cells of an oscillator that are alive at some times and dead at others."""
        cells: Universe | None = self._made("_rotor")
        return cells

    @property
    def stator(self) -> Universe | None:
        """The cells of an oscillator that are always alive."""
        cells: Universe | None = self._made("_stator")
        return cells

    def _made(self, slot: str) -> Any:  # noqa: ANN401
        """The value of `slot`, which holds the function that makes it until it is first asked for."""
        value = getattr(self, slot, None)
        if callable(value):
            value = value()
            object.__setattr__(self, slot, value)
        return value

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_objects": self.objects, "_rotor": self.rotor, "_stator": self.stator}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        return self.summary


def wrap(native: _native.Universe) -> Universe:
    universe = Universe.__new__(Universe)
    universe._native = native
    return universe


def analysis_of(native: _native.Analysis) -> Analysis:
    fields = native.fields()
    analysis = Analysis(fronts=[Front(*front) for front in fields.pop("fronts")], **fields)
    object.__setattr__(analysis, "_objects", functools.partial(_objects, native))
    object.__setattr__(analysis, "_rotor", lambda: _wrap_any(native.rotor()))
    object.__setattr__(analysis, "_stator", lambda: _wrap_any(native.stator()))
    return analysis


def _wrap_any(native: _native.Universe | None) -> Universe | None:
    return None if native is None else wrap(native)


def _objects(native: _native.Analysis) -> list[Object] | None:
    objects = native.objects()
    if objects is None:
        return None
    return [
        Object(apgcode, name, period, moves, wrap(cells)) for apgcode, name, period, moves, cells in objects
    ]


def load(
    file: PathLike | IO[Any],
    *,
    rule: str | None = None,
    edges: str | None = None,
    format: str | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
    engine: str | None = None,
) -> Universe:
    """Reads a pattern from a path or an open file. Its content decides the format, unless `format` does.

    The other choices are those of `Universe`. Anything ambiguous in the file is a `ValueError`.
    """
    options = _native.Options(
        rule=rule, edges=edges, format=format, threads=threads, memory_limit=memory_limit, engine=engine
    )
    native = read(file, options)
    warn(native.warnings())
    return wrap(native)


def patterns() -> dict[str, str]:
    """The name of each built-in pattern, with a description."""
    return dict(_native.patterns())


def _needle(needle: Universe | str) -> _native.Universe:
    return (needle if isinstance(needle, Universe) else Universe(needle))._native
