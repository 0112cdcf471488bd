"""Percentile bootstrap intervals."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Integers

RESAMPLES = 1000

Figures = Callable[[Integers], Mapping[str, float]]
"""Named figures, computed on the given rows."""


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. Each is None where the data leave it undefined."""

    value: float | None
    low: float | None
    high: float | None

    @classmethod
    def of(cls, draws: Floats) -> "Estimate":
        """From the figure itself, followed by its value in each resample."""
        if np.isnan(draws[0]):
            return cls(None, None, None)
        value = round(float(draws[0]), 4)
        defined = draws[1:][~np.isnan(draws[1:])]
        if not len(defined):
            return cls(value, None, None)
        low, high = np.percentile(defined, [2.5, 97.5]).round(4).tolist()
        return cls(value, low, high)


def _resamples(units: Integers, count: int, seed: int) -> Iterator[Integers]:
    _, numbers, sizes = np.unique(units, return_inverse=True, return_counts=True)
    rows = np.argsort(numbers, kind="stable")
    starts = np.cumsum(sizes) - sizes
    random = np.random.default_rng(seed)
    # One unit, drawn again and again, would give an interval of no width.
    for _ in range(count if len(sizes) > 1 else 0):
        drawn = random.integers(len(sizes), size=len(sizes))
        ends = np.cumsum(sizes[drawn])
        yield rows[
            np.arange(ends[-1]) + np.repeat(starts[drawn] - ends + sizes[drawn], sizes[drawn])
        ]


def bootstrap(
    figures: Figures, units: Integers, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Floats]:
    """Each figure on all rows, then on each resample. Rows of one unit are drawn together."""
    whole = figures(np.arange(len(units)))
    draws = np.full((1 + resamples, len(whole)), np.nan)
    draws[0] = list(whole.values())
    for number, rows in enumerate(_resamples(units, resamples, seed), 1):
        draws[number] = list(figures(rows).values())
    return dict(zip(whole, draws.T, strict=True))


def estimates(draws: Mapping[str, Floats]) -> dict[str, Estimate]:
    return {name: Estimate.of(values) for name, values in draws.items()}
