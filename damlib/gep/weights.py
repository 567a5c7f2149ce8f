"""The intercept and weights that fit each chromosome's terms to y best."""

import math

import numpy as np
from numba import njit

from damlib._types import Floats

__all__: list[str] = []

# A term is only rounding error, as (a + b) - a - b is, if its mean square is below TINY, or if
# the terms before it leave less than the share REDUNDANT of it unexplained.
TINY, REDUNDANT = 1e-14, 1e-8


@njit(cache=True, error_model="numpy")
def eliminate(sums: Floats, weights: Floats) -> None:
    """Solve each chromosome's normal equations for its intercept and weights, in place.

    Gaussian elimination, with y as a last row, leaves the sum of squared errors in the corner, so
    the cases need no second visit. The chromosomes lie along the last axis of both arrays, where
    the processor takes several at once.
    """
    last, members = len(weights), range(weights.shape[1])
    negligible, squares = np.empty(weights.shape[1]), np.zeros(weights.shape[1])
    for j in range(last + 1):
        for m in members:
            negligible[m] = REDUNDANT * sums[j, j, m] + TINY * sums[0, 0, m]
            squares[m] += sums[j, j, m]
        for k in range(j, last + 1):
            for i in range(j):
                for m in members:
                    sums[j, k, m] -= sums[i, j, m] * sums[i, k, m] / sums[i, i, m]
        for m in members:
            if j < last and sums[j, j, m] <= negligible[m]:
                sums[j, j, m] = math.inf  # an infinite pivot gives this term a weight of zero
    for j in range(last - 1, -1, -1):
        for m in members:
            remainder = sums[j, last, m]
            for k in range(j + 1, last):
                remainder -= sums[j, k, m] * weights[k, m]
            weights[j, m] = remainder / sums[j, j, m]
    for m in members:
        error = sums[last, last, m]
        sums[last, last, m] = max(error, 0.0) if math.isfinite(squares[m] + error) else math.inf
