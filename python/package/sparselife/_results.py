"""The plain values that calls return, and the warning that they give."""

import operator
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple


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
