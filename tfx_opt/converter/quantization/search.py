"""Finds how many of the worst layers have to stay float, in a number of trials that grows with its logarithm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

Layer = TypeVar("Layer")
Trial = TypeVar("Trial")


def keep_fewest(
    first: Trial,
    attempt: Callable[[Sequence[Layer]], Trial],
    is_good: Callable[[Trial], bool],
    worst_layers: Callable[[Trial], Sequence[Layer]],
) -> Trial:
    """A good trial with few layers kept, or else the last one, in which no layer is left to blame.

    `first` is the trial with none kept. The kept layers double until a trial is good, and bisection then finds how
    many of the last addition are needed. They are ranked anew after each failure, since keeping one in float can show
    that another was the cause.
    """
    kept: list[Layer] = []
    best, too_few = first, -1
    while not is_good(best):
        more = [layer for layer in worst_layers(best) if layer not in kept]
        if not more:
            return best
        too_few = len(kept)
        kept = [*kept, *more[: max(1, len(kept))]]
        best = attempt(kept)
    enough = len(kept)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if is_good(trial := attempt(kept[:middle])):
            best, enough = trial, middle
        else:
            too_few = middle
    return best
