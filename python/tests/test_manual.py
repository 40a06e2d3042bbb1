"""The examples of the manual and of the docstrings."""

import doctest
from pathlib import Path

import pytest

import sparselife as sl


def test_the_manual_shows_what_python_prints(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    examples = doctest.DocTestParser().get_doctest(page.replace("```", ""), {}, "docs/python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 20) == (0, True)


def test_the_docstrings_show_what_python_prints() -> None:
    public = {name: getattr(sl, name) for name in sl.__all__}
    assert all(value.__doc__ for value in public.values())
    failed, attempted = doctest.testmod(sl, extraglobs=public)
    assert (failed, attempted > 8) == (0, True)
