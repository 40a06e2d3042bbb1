"""Conway's Game of Life on a board with no edges.

`step`, `trajectory`, `populations` and `game_of_life` advance arrays. A `Universe` holds a pattern of any size, and
runs it for any number of generations:

>>> import sparselife as sl
>>> gun = sl.Universe("gosper-gun")
>>> gun.advance(10**9)
>>> gun.population
166666713
"""

import os

from . import _native
from ._analyses import analyze
from ._arrays import game_of_life, populations, step, trajectory
from ._pictures import Picture
from ._results import Box, Front, Match, PatternWarning
from ._soups import SoupCensus, random_soup, search, soup
from ._universe import Analysis, Object, Universe, load, patterns

__all__ = [
    "Analysis",
    "Box",
    "Front",
    "Match",
    "Object",
    "PatternWarning",
    "Picture",
    "SoupCensus",
    "Universe",
    "analyze",
    "game_of_life",
    "load",
    "patterns",
    "populations",
    "random_soup",
    "search",
    "soup",
    "step",
    "trajectory",
]

__version__: str = _native.VERSION

# A pickle names a class by its module, and must go on loading when the private modules are rearranged.
for _name in __all__:
    globals()[_name].__module__ = __name__

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
