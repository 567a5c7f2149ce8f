"""Figures for tree ensembles and for augmented tables."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import ScalarFormatter

from damlib.datasets import LABELS
from damlib.features import FEATURE_LABELS
from damlib.plots.style import COLOURS, axes_or_new, mark_simulated

__all__ = ["plot_before_after", "plot_correlations", "plot_dams_needed", "plot_height_fit"]


def plot_height_fit(dams: pd.DataFrame, *models: Any, ax: Axes | None = None, **line: Any) -> Axes:
    """Plot the dams, and the curve of each model that was fitted to their heights alone.

    Parameters
    ----------
    dams : DataFrame
        With ``height_m`` and ``crest_settlement_m``.
    *models : estimator
        Each fitted to ``dams[["height_m"]]``.
    ax : Axes, optional
        Where to draw. Pass the same one again to add curves.
    **line
        Passed to ``Axes.plot``.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> from damlib import load_cfrd
    >>> from damlib.plots.style import new_figure
    >>> dams = load_cfrd()
    >>> X, y = dams[["height_m"]], dams["crest_settlement_m"]
    >>> tree = DecisionTreeRegressor(max_depth=2).fit(X, y)
    >>> (curve,) = plot_height_fit(dams, tree, ax=new_figure()[1]).lines
    >>> len(np.unique(curve.get_ydata()))  # one level for each leaf
    4
    """
    ax = axes_or_new(ax)
    if not ax.collections:
        ax.scatter(dams["height_m"], dams["crest_settlement_m"], s=12, color=COLOURS["grey"])
    heights = pd.DataFrame({"height_m": np.linspace(0, 1.2 * dams["height_m"].max(), 600)[1:]})
    for model in models:
        ax.plot(heights, model.predict(heights), **{"c": COLOURS["blue"], "ls": "-", **line})
    ax.set(xlabel=LABELS["height_m"], ylabel=LABELS["crest_settlement_m"])
    return ax


def plot_before_after(before: pd.Series, after: pd.Series, *, ax: Axes | None = None) -> Axes:
    """Plot two histograms of one input on the same bins, as shares of their rows.

    Parameters
    ----------
    before, after : Series
        The input without and with its noisy copies. The name of ``before`` labels the axis.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> heights = pd.Series([40, 90, 150], name="H")
    >>> plot_before_after(heights, 1.05 * heights, ax=new_figure()[1]).get_xlabel()
    'Height H (m)'
    """
    ax = axes_or_new(ax)
    edges = np.histogram_bin_edges(pd.concat([before, after]).dropna(), 12)
    old, new = (100 * np.histogram(v.dropna(), edges)[0] / v.count() for v in (before, after))
    ax.stairs(old, edges, label="Before", fill=True, color=COLOURS["sky"])
    ax.stairs(new, edges, label="After", color="black", linewidth=1.3)
    name = str(before.name)
    ax.set_xlabel(FEATURE_LABELS.get(name, name), parse_math=False)
    ax.set_ylabel("Share of rows (%)")
    return ax


def plot_correlations(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Map the Pearson correlation of each pair of columns, over the rows that have both.

    Parameters
    ----------
    table : DataFrame
        Two or more numeric columns.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> table = pd.DataFrame({"a": [1, 2, 3], "b": [1, 3, 2]})
    >>> [text.get_text() for text in plot_correlations(table, ax=new_figure()[1]).texts]
    ['0.50']
    """
    ax = axes_or_new(ax)
    lower = table.corr().iloc[1:, :-1]
    values = np.where(np.tri(len(lower), dtype=bool), lower, np.nan)
    image = ax.imshow(values, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto")
    for row, column in np.argwhere(~np.isnan(values)):
        r = values[row, column]
        colour = "white" if abs(r) > 0.6 else "black"
        ax.text(column, row, f"{r:z.2f}".replace("-", "−"), ha="center", va="center", c=colour)
    places = range(len(lower))
    ax.set_xticks(places, map(str, lower.columns), rotation=35, ha="right", parse_math=False)
    ax.set_yticks(places, map(str, lower.index), parse_math=False)
    ax.figure.colorbar(image, ax=ax, label="Correlation (–)", shrink=0.8)
    return ax


def plot_dams_needed(ratios: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot the median and middle half of each model's RMSE, as a share of the power law's.

    Parameters
    ----------
    ratios : DataFrame
        A column for each model and a row for each simulated table, indexed by its ``n_dams``.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> sizes = pd.Index([30, 30, 60, 60], name="n_dams")
    >>> ratios = pd.DataFrame({"trees": [1.0, 1.5, 0.5, 1.0]}, sizes)
    >>> plot_dams_needed(ratios, ax=new_figure()[1]).lines[-1].get_ydata().tolist()
    [1.25, 0.75]
    """
    ax = axes_or_new(ax)
    ax.axhline(1, color="black", linewidth=1, linestyle="-", label="power law")
    for model, marker in zip(ratios, "os^vD", strict=False):
        by_size = ratios[model].groupby("n_dams")
        (line,) = ax.plot(by_size.median(), marker=marker, markersize=4, label=model)
        low, high = by_size.quantile(0.25), by_size.quantile(0.75)
        ax.fill_between(low.index, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    ax.set(xscale="log", xlabel="Simulated training dams", ylabel="RMSE ÷ the power law's")
    ax.xaxis.set_major_formatter(ScalarFormatter())
    mark_simulated(ax)
    return ax
