"""Reporting the progress of long work to a callback."""

from collections.abc import Callable

#: Is told how much more has been done since it was last called, as `tqdm.update` expects.
Progress = Callable[[int], object]


def increments(progress: Progress, start: int) -> Callable[[int], None]:
    """A function that takes how far the work has come, and tells `progress` of any gain."""
    if not callable(progress):
        raise TypeError(
            f"progress is a function such as a bar's update, unlike this {type(progress).__name__}"
        )
    told = start

    def report(reached: int) -> None:
        nonlocal told
        if reached > told:
            gain, told = reached - told, reached
            progress(gain)

    return report
