"""Pictures of a MARS model: its pruning path, and its surface over two inputs."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from damlib._checks import check_choice
from damlib._types import Floats
from damlib.datasets import LABELS
from damlib.mars import MARSModel, PruningPath
from damlib.plots.style import COLOURS, WIDTH, axes_or_new

__all__ = ["plot_gcv_path", "plot_surface", "plot_surfaces"]

_GRID_POINTS = 60


def _label(name: str) -> str:
    return LABELS.get(name, name.replace("$", r"\$"))


def plot_gcv_path(path: PruningPath, ax: Axes | None = None) -> Axes:
    """Draw training error and GCV against the number of terms, and ring the chosen model.

    Parameters
    ----------
    path : PruningPath
        The result of :func:`damlib.mars.prune`, or a fitted estimator's ``path_``.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> path = PruningPath([[()]], np.array([2.0]), np.array([2.5]), n_rows=10)
    >>> plot_gcv_path(path, new_figure()[1]).get_xlabel()
    'Terms, with the intercept'
    """
    ax = axes_or_new(ax)
    best = len(path.best)
    ax.plot(path.n_terms, path.gcv, "o-", markersize=4, label="GCV")
    ax.plot(path.n_terms, path.rss / path.n_rows, "s--", markersize=3, label="Training")
    ax.plot(
        best,
        path.gcv[best - 1],
        "ko",
        markersize=12,
        fillstyle="none",
        linestyle="",
        label="Chosen",
    )
    # GCV soars as the parameters use up the rows, and would flatten the part that matters.
    ax.set_ylim(0, 1.4 * path.gcv[0] if 0 < path.gcv[0] < np.inf else None)
    ax.set(xlabel="Terms, with the intercept", ylabel="Mean squared error")
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(
        loc="upper right", ncols=3, columnspacing=1, borderaxespad=0, frameon=True, framealpha=1
    )
    return ax


def plot_terms(model: MARSModel, ax: Axes) -> Axes:
    """Draw a row for each term, with a triangle under each input that it uses.

    A triangle points to the side of its knot on which the hinge is not zero.
    """
    terms = dict(enumerate(model.terms[1:], start=1))
    columns = [[hinge.column for hinge in term] for term in terms.values()]
    ax.hlines(list(terms), list(map(min, columns)), list(map(max, columns)), COLOURS["grey"])
    hinges = [(hinge, number) for number, term in terms.items() for hinge in term]
    for sign, marker, colour in ((1, ">", "blue"), (-1, "<", "vermilion")):
        points = [(hinge.column, number) for hinge, number in hinges if hinge.sign == sign]
        ax.scatter(*np.reshape(points, (-1, 2)).T, marker=marker, color=COLOURS[colour], zorder=3)
    ax.set_xticks(range(len(model.names)), model.names, rotation=45, ha="right", parse_math=False)
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter("BF{x:.0f}")
    ax.set(xlim=(-0.5, len(model.names) - 0.5), ylim=(max(2, len(model.terms)) - 0.3, 0.3))
    ax.grid(axis="x")
    return ax


def _surface(
    model: MARSModel, cases: pd.DataFrame, across: str, up: str
) -> tuple[Floats, Floats, Floats]:
    for name in (across, up):
        check_choice("An axis", name, model.names)
    inputs = pd.DataFrame(model.as_array(cases), columns=list(model.names))
    axes = (
        np.linspace(inputs[name].min(), inputs[name].max(), _GRID_POINTS) for name in (across, up)
    )
    x, y = np.meshgrid(*axes)
    grid = pd.DataFrame(inputs.median().to_dict() | {across: x.ravel(), up: y.ravel()})
    return x, y, model.predict(grid).reshape(x.shape)


def _draw_map(
    ax: Axes, surface: tuple[Floats, Floats, Floats], across: str, up: str, **contours: Any
) -> ContourSet:
    x, y, z = surface
    filled = ax.contourf(x, y, z, **contours)
    if z.min() < 0:
        hatched = ax.contourf(x, y, z, [2 * z.min(), 0], colors="none", hatches=["///"])
        hatched.set(edgecolor="white", linewidth=0.8)
    ax.set(xlabel=_label(across), ylabel=_label(up))
    return filled


def plot_surface(
    model: MARSModel,
    cases: pd.DataFrame,
    across: str,
    up: str,
    *,
    label: str = "Prediction",
    ax: Axes | None = None,
) -> Axes:
    """Draw a contour map of a model over two inputs. Hatching marks negative values.

    Parameters
    ----------
    model : MARSModel
        Such as a fitted estimator's ``model_``.
    cases : DataFrame
        The two inputs span their ranges here, and the others are held at their medians.
    across, up : str
        The inputs on the horizontal and vertical axes.
    label : str
        The colour bar's label.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> from damlib.published.cai2020 import LINEAR_MODEL, TABLE_1
    >>> plot_surface(LINEAR_MODEL, TABLE_1, "mw", "ay_g", ax=new_figure()[1]).get_xlim()
    (np.float64(4.9), np.float64(8.3))
    """
    ax = axes_or_new(ax)
    x, y, z = _surface(model, cases, across, up)
    # A flat surface has only rounding error to contour.
    margin = 0 if np.ptp(z) > 1e-9 * np.abs(z).max() else 1
    levels = MaxNLocator(8).tick_values(z.min() - margin, z.max() + margin)
    filled = _draw_map(ax, (x, y, z), across, up, levels=levels)
    ax.figure.colorbar(filled, ax=ax, label=label, format="%g")
    return ax


def plot_surfaces(
    panels: Sequence[tuple[MARSModel, str, str]], cases: pd.DataFrame, levels: Sequence[float]
) -> Figure:
    """Draw maps of displacement, two across, on one colour scale.

    Negative values are blue and hatched, and positive ones run from pale yellow to brown.

    Parameters
    ----------
    panels : sequence of (MARSModel, str, str)
        For each map, the model and the inputs on its horizontal and vertical axes.
    cases : DataFrame
        As in :func:`plot_surface`. With ``cai2020.TABLE_1``, the medians are that paper's means.
    levels : sequence of float
        The contours in metres, rising and including zero. Uneven steps help when one corner
        dwarfs the rest.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from damlib.published.cai2020 import LINEAR_MODEL, TABLE_1
    >>> figure = plot_surfaces([(LINEAR_MODEL, "mw", "height_m")], TABLE_1, [-1, 0, 1])
    >>> [ax.get_ylabel() for ax in figure.axes]
    ['Height (m)', 'Displacement (m)']
    >>> plt.close(figure)
    """
    import matplotlib.pyplot as plt

    n_negative = sum(level <= 0 for level in levels)
    colours = [
        *colormaps["Blues"](np.linspace(0.95, 0.55, n_negative)),
        *colormaps["YlOrBr"](np.linspace(0.08, 0.95, len(levels) + 1 - n_negative)),
    ]
    rows = ceil(len(panels) / 2)
    figure = plt.figure(figsize=(WIDTH, 2.6 * rows), layout="constrained")
    for position, (model, across, up) in enumerate(panels, start=1):
        ax, surface = figure.add_subplot(rows, 2, position), _surface(model, cases, across, up)
        filled = _draw_map(ax, surface, across, up, levels=levels, colors=colours, extend="both")
    label = LABELS["displacement_m"]
    figure.colorbar(filled, ax=figure.axes, label=label, format="%g", aspect=15 * rows, pad=0.03)
    return figure
