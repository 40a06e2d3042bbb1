"""The plain values that calls return, and the warning that they give."""

from __future__ import annotations

import operator
import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ._universe import Universe


class PatternWarning(UserWarning):
    """Something doubtful about a pattern, or something that a result could not keep."""


def warn(messages: Iterable[str]) -> None:
    """Gives each message as a `PatternWarning` at the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, PatternWarning, stacklevel=level)


class Box(NamedTuple):
    """A rectangle of cells: its top left cell and its size."""

    x: int
    y: int
    width: int
    height: int


#: A `Box` or a plain tuple like it.
Window = tuple[int, int, int, int]

#: The left, top, right and bottom of a rectangle, all included, as the native module has them.
Corners = tuple[int, int, int, int]


def box_of(corners: Corners) -> Box:
    left, top, right, bottom = corners
    return Box(left, top, right - left + 1, bottom - top + 1)


def corners_of(box: Window) -> Corners:
    x, y, width, height = map(operator.index, box)
    if width < 1 or height < 1:
        raise ValueError(f"a window is (x, y, width, height) with a size above zero, not {box}")
    return x, y, x + width - 1, y + height - 1


class Match(NamedTuple):
    """One copy of a needle: the box of its cells, and how the needle is turned after `phase` generations."""

    x: int
    y: int
    width: int
    height: int
    orientation: str
    phase: int


class Front(NamedTuple):
    """A place where linear growth goes on: it moves by `displacement` in each `period`."""

    period: int
    displacement: tuple[int, int]
    speed: str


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

    def _made(self, slot: str) -> Any:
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
