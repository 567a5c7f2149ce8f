"""Figures of the squirrel search: squirrels on a landscape, and convergence curves."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from damlib._types import Floats
from damlib.plots.style import COLOURS, axes_or_new
from damlib.squirrel.moves import ACORN_TREES

__all__ = ["plot_convergence", "plot_landscape", "plot_squirrels"]

_OUTLINE: dict[str, Any] = {"edgecolors": "black", "linewidths": 0.8, "clip_on": False}
_ARROWS: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1, "minlength": 0}
_RANKS: dict[str, tuple[slice, dict[str, Any]]] = {
    "Hickory (best)": (slice(0, 1), {"marker": "*", "s": 190, "c": COLOURS["vermilion"]}),
    "Acorn": (slice(1, 1 + ACORN_TREES), {"marker": "D", "s": 40, "c": COLOURS["yellow"]}),
    "Normal": (slice(1 + ACORN_TREES, None), {"marker": "o", "s": 24, "c": "white"}),
}


def plot_landscape(
    objective: Callable[[Floats], Floats],
    bounds: Sequence[tuple[float, float]],
    *,
    ax: Axes | None = None,
) -> Axes:
    """Map a function of two variables, darker where it is lower.

    Parameters
    ----------
    objective : callable
        Takes an array with a row for each point, and returns a value for each.
    bounds : sequence of (low, high)
        The ranges of the two variables.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> box = [(0, 1), (0, 4)]
    >>> ax = plot_landscape(lambda points: points.sum(axis=1), box, ax=new_figure()[1])
    >>> ax.collections[0].levels[[0, -1]].tolist()
    [0.0, 5.0]
    """
    ax = axes_or_new(ax)
    across, up = np.meshgrid(*(np.linspace(low, high, 70) for low, high in bounds))
    heights = objective(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    # Bands are narrowest near the bottom, where the search ends.
    levels = np.unique(np.quantile(heights, np.linspace(0, 1, 10) ** 2.5))
    shades = [(0.3 + 0.67 * t, 0.58 + 0.4 * t, 0.8 + 0.2 * t) for t in np.linspace(0, 1, 9)]
    ax.contourf(across, up, heights, levels=levels, colors=shades)
    ax.set(xlim=bounds[0], ylim=bounds[1], box_aspect=1)
    return ax


def plot_squirrels(
    positions: Floats, came_from: Floats | None = None, *, ax: Axes | None = None
) -> Axes:
    """Mark each squirrel with the symbol of its tree: hickory, acorn or normal.

    Parameters
    ----------
    positions : ndarray
        Two coordinates for each squirrel, sorted from best to worst.
    came_from : ndarray, optional
        Their earlier positions, from which arrows are drawn.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_squirrels(np.zeros((10, 2)), ax=new_figure()[1])
    >>> {marks.get_label(): len(marks.get_offsets()) for marks in ax.collections}
    {'Hickory (best)': 1, 'Acorn': 3, 'Normal': 6}
    """
    ax = axes_or_new(ax)
    if came_from is not None:
        ax.quiver(*came_from.T, *(positions - came_from).T, color="#333333", width=0.006, **_ARROWS)
    for depth, (label, (rows, look)) in enumerate(_RANKS.items()):
        across, up = positions[rows].T
        ax.scatter(across, up, label=label, zorder=6 - depth, **look, **_OUTLINE)
    return ax


def plot_convergence(
    results: pd.DataFrame, model: str, population: int | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot one model's best RMSE by iteration, with a curve for each population.

    Parameters
    ----------
    results : DataFrame
        The results of :data:`damlib.studies.tuning.TUNING`.
    model : {"XGBoost", "RF", "LGBM"}
        Whose searches to plot.
    population : int, optional
        The number of squirrels to pick out; the other curves are faded.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> from damlib.studies.tuning import TUNING
    >>> ax = plot_convergence(TUNING.results(), "RF", 75, ax=new_figure()[1])
    >>> [line.get_label() for line in ax.lines if line.get_alpha() == 1]
    ['75 squirrels']
    """
    ax = axes_or_new(ax)
    runs = results[results["model"] == model].groupby("population")
    for (size, run), marker in zip(runs, cycle("osD^"), strict=False):
        (line,) = ax.step(run["iteration"], run["cv_rmse"], where="post", label=f"{size} squirrels")
        line.set(marker=marker, markevery=[-1], alpha=1 if population in (None, size) else 0.35)
    ax.set(xlabel="Iteration", ylabel="Best RMSE (m)", title=model)
    return ax
