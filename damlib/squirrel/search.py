"""The loop of the squirrel search: score, sort, move, and again."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, OptimizeResult

from damlib._checks import check_choice, check_count, check_number
from damlib._types import Floats
from damlib.squirrel import moves

__all__ = ["move_squirrels", "squirrel_search"]

_MOST_VALUES = 10**8  # 800 MB of history


def move_squirrels(
    positions: Floats,
    threshold: float,
    rng: np.random.Generator,
    predator_probability: float = 0.1,
    relocation: str = "own_position",
) -> tuple[Floats, bool]:
    """Make one iteration's moves, and say whether winter ended (Li et al., section 2.4).

    ``positions`` lie in the unit cube, sorted from best to worst; ``threshold`` is from
    :func:`season_threshold`. A squirrel moves whether or not the new place is better. The other
    settings are those of :func:`squirrel_search`.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> before = rng.random((6, 2))
    >>> after, spring = move_squirrels(before, 1e-5, rng)
    >>> (after == before).all(axis=1), spring
    (array([ True, False, False, False, False, False]), False)
    """
    count = len(positions)
    destinations = positions.take(moves.choose_destinations(count, rng), axis=0)
    moved = moves.glide(positions, destinations, moves.gliding_distances(count, rng))
    moved = moves.flee_predators(moved, predator_probability, rng)
    spring = moves.winter_is_over(moved, threshold)
    if spring:
        normal = slice(1 + moves.ACORN_TREES, None)
        moved[normal] = moves.relocate(moved[normal], rng, relocation)
    return moved, spring


def _corners(bounds: ArrayLike | Bounds) -> tuple[Floats, Floats]:
    pairs = np.column_stack([bounds.lb, bounds.ub]) if isinstance(bounds, Bounds) else bounds
    table = np.asarray(pairs, dtype=float)
    if table.ndim != 2 or table.shape[1] != 2 or not len(table):
        raise ValueError("bounds must hold one (lower, upper) pair for each variable.")
    lower, upper = table.T.copy()
    if not np.isfinite(table).all() or (lower > upper).any():
        raise ValueError("bounds must be finite, with no lower bound above its upper bound.")
    return lower, upper


class _Objective:
    """The user's function, with a failed evaluation counted as infinitely bad."""

    def __init__(self, function: Callable[[Floats], Any], vectorised: bool) -> None:
        self.function, self.vectorised = function, vectorised
        self.last_error: Exception | None = None

    def __call__(self, points: Floats) -> Floats:
        found = self.function(points) if self.vectorised else self._one_by_one(points)
        values = np.asarray(found, dtype=float)
        if values.size != len(points):
            raise ValueError(
                f"The objective must give one number for each point: it gave {values.size} "
                f"for {len(points)}."
            )
        return np.where(np.isfinite(values), values, np.inf).ravel()

    def _one_by_one(self, points: Floats) -> list[Any]:
        values = []
        for point in points:
            try:
                values.append(self.function(point))
            except Exception as error:
                self.last_error = error
                values.append(np.nan)
        return values


def squirrel_search(
    objective: Callable[[Floats], Any],
    bounds: ArrayLike | Bounds,
    *,
    population_size: int = 50,
    iterations: int = 100,
    predator_probability: float = 0.1,
    relocation: str = "own_position",
    vectorised: bool = False,
    random_state: int | np.random.Generator | None = None,
) -> OptimizeResult:
    """Minimise a function inside a box by the squirrel search (Jain, Singh and Rani 2019).

    Parameters
    ----------
    objective : callable
        Takes one point and returns a number. A point at which it raises an error or returns NaN or
        an infinity counts as the worst possible, and the search goes on.
    bounds : sequence of (lower, upper), or scipy.optimize.Bounds
        The box: one pair for each variable.
    population_size : int
        At least 5: one squirrel on the hickory, three on acorn trees and one on a normal tree.
    iterations : int
        Rounds of moves after the random start. With 0 this is a random search. Every position is
        kept, so iterations × squirrels × variables may not pass 10⁸.
    predator_probability : float
        The chance that a squirrel lands at a random place instead of gliding.
    relocation : {"own_position", "as_printed"}
        See :func:`relocate`.
    vectorised : bool
        Whether ``objective`` takes many points, one in each row, and returns a value for each.
        Such an objective marks a failed point with NaN; an error in it ends the search.
    random_state : int or numpy.random.Generator, optional
        Seeds the squirrels.

    Returns
    -------
    scipy.optimize.OptimizeResult
        ``x`` and ``fun`` are the best point and its value; ``nit``, ``nfev`` and ``nfailed`` count
        iterations, evaluations and failed evaluations. ``positions[t]`` and ``fitness[t]`` are the
        population after ``t`` iterations, best first; ``best_values[t]`` is the least value so
        far; ``relocations`` lists the iterations in which winter ended.

    Examples
    --------
    >>> def bowl(x):
    ...     return (x[0] - 3) ** 2 + (x[1] + 1) ** 2
    >>> squirrel_search(bowl, [(-10, 10), (-10, 10)], random_state=0).x.round(3)
    array([ 3., -1.])
    """
    lower, upper = _corners(bounds)
    check_count("population_size", population_size, moves.ACORN_TREES + 2)
    check_count("iterations", iterations, 0)
    check_number("predator_probability", predator_probability, 0, 1)
    check_choice("relocation", relocation, moves.RELOCATIONS)
    if (int(iterations) + 1) * int(population_size) * len(lower) > _MOST_VALUES:
        raise ValueError(f"The history of this search would hold over {_MOST_VALUES:,} numbers.")
    rng = np.random.default_rng(random_state)
    score = _Objective(objective, vectorised)
    # A row for each squirrel, since NumPy is slow to repeat one short row.
    lower, upper = np.tile(lower, (population_size, 1)), np.tile(upper, (population_size, 1))
    width = upper - lower

    def in_box(unit: Floats) -> Floats:
        points = unit * width
        points += lower
        # Rounding can carry lower + width a hair past the upper bound.
        return np.minimum(points, upper, out=points)

    positions = np.empty((iterations + 1, *lower.shape))
    values = np.empty((iterations + 1, population_size))
    relocations = []
    squirrels = rng.random(positions.shape[1:])
    points = in_box(squirrels)
    fitness = score(points.copy())
    for t in range(iterations + 1):
        if t > 0:
            threshold = moves.season_threshold(t, iterations)
            squirrels, spring = move_squirrels(
                squirrels, threshold, rng, predator_probability, relocation
            )
            if spring:
                relocations.append(t)
            points = in_box(squirrels)
            # The hickory squirrel has not moved. The objective may write on what it is given.
            fitness[1:] = score(points[1:].copy())
        order = fitness.argsort(kind="stable")
        squirrels, fitness = squirrels.take(order, axis=0), fitness[order]
        positions[t], values[t] = points.take(order, axis=0), fitness

    if np.isinf(fitness[0]):
        cause = repr(score.last_error) if score.last_error else "it was never finite"
        raise ValueError(f"The objective failed at every point: {cause}.") from score.last_error
    if score.last_error:
        message = f"The objective failed at some points, last with {score.last_error!r}."
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return OptimizeResult(
        x=positions[-1, 0].copy(),
        fun=float(fitness[0]),
        success=True,
        message="All iterations were made.",
        nit=iterations,
        nfev=population_size + iterations * (population_size - 1),
        nfailed=int(np.isinf(values).sum() - np.isinf(values[:-1, 0]).sum()),
        positions=positions,
        fitness=values,
        best_values=values[:, 0],
        relocations=relocations,
    )
