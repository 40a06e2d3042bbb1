"""The modules of the package import each other in one direction."""

import ast
import graphlib
from pathlib import Path

import pytest

import sparselife as sl


def imports_of(source: str) -> set[str]:
    """The modules of the package that `source` imports, also within functions or for annotations alone."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom) and node.level]
    return {node.module or name.name for node in nodes for name in node.names}


def test_no_modules_import_each_other_in_a_circle() -> None:
    files = Path(sl.__file__).parent.glob("*.py")
    imports = {file.stem: imports_of(file.read_text("utf-8")) for file in files}
    assert {"_native", "_results"} <= imports["_universe"]
    graphlib.TopologicalSorter(imports).prepare()


def test_a_circle_through_annotations_is_noticed() -> None:
    imports = {"a": imports_of("from . import b"), "b": imports_of("if TYPE_CHECKING:\n    from .a import A")}
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(imports).prepare()
