"""Plots of the measured dams."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from damlib._types import Floats
from damlib.datasets import LABELS
from damlib.metrics import rmse
from damlib.plots.style import COLOURS, axes_or_new
from damlib.validation import Split

__all__ = ["name_dams", "plot_dams", "plot_split", "use_log_axes"]

_Style = dict[str, Any]


def plot_dams(
    dams: pd.DataFrame,
    x: str = "height_m",
    y: str = "crest_settlement_m",
    *,
    ax: Axes | None = None,
    **scatter: Any,
) -> Axes:
    """Plot one column against another, with a point for each dam.

    Parameters
    ----------
    dams : DataFrame
        With the columns of :func:`damlib.load_cfrd`.
    x, y : str
        The columns to plot across and up.
    ax : Axes, optional
        Where to draw; a new figure if not given.
    **scatter
        The style of the points, passed to ``Axes.scatter``.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> from damlib.plots.style import new_figure
    >>> plot_dams(load_cfrd(), "void_ratio", ax=new_figure()[1]).get_xlabel()
    'Void ratio (–)'
    """
    ax = axes_or_new(ax)
    style: _Style = {"s": 22, "color": COLOURS["blue"], "alpha": 0.8, **scatter}
    ax.scatter(dams[x], dams[y], **style)
    ax.set(xlabel=LABELS[x], ylabel=LABELS[y])
    return ax


def plot_split(
    dams: pd.DataFrame, split: Split, x: str = "height_m", ax: Axes | None = None
) -> Axes:
    """Plot crest settlement, with training dams hollow and test dams solid.

    Parameters
    ----------
    dams : DataFrame
        With the columns of :func:`damlib.load_cfrd`.
    split : pair of arrays
        The positions of the training dams and of the test dams.
    x : str
        The column to plot across.
    ax : Axes, optional
        Where to draw; a new figure if not given.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_split(load_cfrd(), ([0, 1, 2], [3, 4]), ax=new_figure()[1])
    >>> ax.get_legend_handles_labels()[1]
    ['3 training dams', '2 test dams']
    """
    train, test = split
    hollow: _Style = {"facecolor": "none", "edgecolor": COLOURS["blue"], "color": None}
    ax = plot_dams(dams.iloc[train], x, ax=ax, label=f"{len(train)} training dams", **hollow)
    solid: _Style = {"marker": "D", "color": COLOURS["vermilion"], "alpha": 1, "zorder": 3}
    return plot_dams(dams.iloc[test], x, ax=ax, label=f"{len(test)} test dams", **solid)


def plot_scored_split(
    dams: pd.DataFrame, split: Split, predicted: Floats, ax: Axes | None = None
) -> Axes:
    """Plot the training and test dams, each labelled with the RMSE of ``predicted`` on them."""
    ax = axes_or_new(ax)
    looks = [("Training", "o", "blue"), ("Test", "^", "vermilion")]
    for rows, (name, marker, colour) in zip(split, looks, strict=True):
        error = rmse(dams["crest_settlement_m"].iloc[rows], predicted[rows])
        label = f"{name} dams: RMSE {error:.3f} m"
        plot_dams(dams.iloc[rows], ax=ax, marker=marker, color=COLOURS[colour], label=label)
    ax.legend(loc="upper left")
    return ax


def name_dams(ax: Axes, dams: pd.DataFrame, names: Iterable[str]) -> None:
    """Write dams' names to the left of their points.

    Parameters
    ----------
    ax : Axes
        A plot of crest settlement against height.
    dams : DataFrame
        With the columns of :func:`damlib.load_cfrd`.
    names : iterable of str
        The dams to name.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> from damlib.plots.style import new_figure
    >>> _, ax = new_figure()
    >>> name_dams(ax, load_cfrd(), ["Ita"])
    >>> [(text.get_text(), *map(float, text.xy)) for text in ax.texts]
    [('Ita', 125.0, 0.6)]
    """
    style: _Style = {"textcoords": "offset points", "ha": "right", "va": "center", "size": 9.5}
    for name, dam in dams.set_index("dam").loc[list(names)].iterrows():
        ax.annotate(
            str(name),
            (dam["height_m"], dam["crest_settlement_m"]),
            (-6, 0),
            parse_math=False,
            **style,
        )


def use_log_axes(ax: Axes, x_ticks: Iterable[float], y_ticks: Iterable[float]) -> None:
    """Make both axes logarithmic, and label them with plain numbers.

    Parameters
    ----------
    ax : Axes
        The plot to change.
    x_ticks, y_ticks : iterable of float
        The values to label on each axis.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_dams(load_cfrd(), ax=new_figure()[1])
    >>> use_log_axes(ax, [50, 100], [0.1, 1])
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['0.1', '1']
    """
    ax.set(xscale="log", yscale="log")
    for axis, ticks in ((ax.xaxis, x_ticks), (ax.yaxis, y_ticks)):
        axis.set_ticks(list(ticks))
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_formatter(NullFormatter())
