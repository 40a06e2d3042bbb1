"""Pictures and animations, as files and in notebooks."""

import base64
import io
import operator
from dataclasses import dataclass, field
from typing import IO

from . import _native
from ._files import PathLike, writing
from ._results import Window, corners_of, warn


@dataclass(frozen=True)
class Picture:
    """A PNG or a GIF file in memory. A notebook shows it."""

    format: str
    """`png` or `gif`."""
    data: bytes = field(repr=False)

    def save(self, file: PathLike | IO[bytes]) -> None:
        """Writes the picture to a path or a binary file."""
        with writing(file) as write:
            write(self.data)

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        # Not every notebook shows a GIF as an image of its own, but all do within HTML.
        if self.format == "png":
            return None
        return f'<img alt="animation" src="data:image/gif;base64,{base64.b64encode(self.data).decode()}">'


class Drawable:
    """The part of `Universe` that draws."""

    __slots__ = ("__weakref__", "_native")
    _native: _native.Universe

    def picture(
        self,
        window: Window | None = None,
        *,
        size: tuple[int, int] | None = None,
        cell_size: int | None = None,
        theme: str = "light",
        grid_lines: bool = True,
        show_all: bool = False,
        history: "Drawable | None" = None,
    ) -> Picture:
        """A PNG of `window`, which is (x, y, width, height), or else of the pattern, at any scale.

        `size` is the width and height in pixels, and `cell_size` the pixels of a cell. `theme` is "light" or "dark".
        Without a window, spaceships that have flown far away are left out unless `show_all` is given. `history` is a
        universe, such as an `envelope`, to draw in a quiet colour under the live cells.
        """
        picture, warnings = self._draw(window, size, cell_size, theme, grid_lines, show_all, history)
        warn(warnings)
        return picture

    def animate(
        self,
        frames: int | None = None,
        *,
        step: int = 1,
        fps: float = 10,
        follow: bool = False,
        window: Window | None = None,
        size: tuple[int, int] | None = None,
        cell_size: int | None = None,
        theme: str = "light",
        grid_lines: bool = True,
        show_all: bool = False,
        history: "Drawable | None" = None,
    ) -> Picture:
        """A GIF of the generations to come, `step` apart. The universe does not change.

        By default it has one loop of a periodic pattern, and otherwise 100 frames. With `follow` the window moves
        with the pattern. `history` grows as the animation plays, so `u.animate(history=u)` shows where `u` goes.
        The other choices are those of `picture`.
        """
        animation = {"frames": frames, "step": operator.index(step), "fps": fps, "follow": follow}
        picture, warnings = self._draw(
            window, size, cell_size, theme, grid_lines, show_all, history, animation
        )
        warn(warnings)
        return picture

    def _repr_png_(self) -> bytes:
        return self._draw()[0].data

    def _draw(
        self,
        window: Window | None = None,
        size: tuple[int, int] | None = None,
        cell_size: int | None = None,
        theme: str = "light",
        grid_lines: bool = True,
        show_all: bool = False,
        history: "Drawable | None" = None,
        animation: object = None,
    ) -> tuple[Picture, list[str]]:
        """The picture, and the library's warnings about it."""
        if not isinstance(history, Drawable | None):
            raise TypeError(f"history is a universe, such as an envelope, not {type(history).__name__}")
        choices = {
            "window": None if window is None else corners_of(window),
            "size": None if size is None else tuple(size),
            "cell_size": cell_size,
            "theme": theme,
            "grid_lines": grid_lines,
            "show_all": show_all,
            "animation": animation,
        }
        file = io.BytesIO()
        warnings = self._native.draw(file.write, None if history is None else history._native, choices)
        return Picture("png" if animation is None else "gif", file.getvalue()), warnings
