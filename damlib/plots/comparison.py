"""Figures that compare models, and that test their intervals."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from damlib.datasets import LABELS
from damlib.plots.style import COLOURS, axes_or_new

__all__ = ["plot_changes", "plot_learning_curves", "plot_left_out_intervals"]

_AXIS_LABELS = {"xlabel": LABELS["height_m"], "ylabel": LABELS["crest_settlement_m"]}


def plot_changes(
    league: pd.DataFrame,
    *,
    goal: float | None = None,
    limits: tuple[float, float] = (-30, 70),
    ax: Axes | None = None,
) -> Axes:
    """Plot each model's change in RMSE from the power law's, with its 95% interval.

    Parameters
    ----------
    league : DataFrame
        From :func:`damlib.studies.significance.league_table`.
    goal : float, optional
        A change to mark with a line, in per cent.
    limits : pair of float
        The ends of the axis, in per cent. A model past the right one is written there.
    ax : Axes, optional
        Where to draw; a new figure if not given.

    Examples
    --------
    >>> import pandas as pd
    >>> from damlib.plots.style import new_figure
    >>> columns = {"change": [5, 680], "low": [0, 550], "high": [9, 790]}
    >>> league = pd.DataFrame(columns, index=["a", "b"])
    >>> [text.get_text() for text in plot_changes(league, ax=new_figure()[1]).texts]
    ['+680% →']
    """
    ax = axes_or_new(ax)
    rows = np.arange(len(league))
    ax.axvline(0, color="black", linewidth=1, linestyle="-")
    if goal is not None:
        ax.axvline(goal, color=COLOURS["green"], linewidth=1.2, linestyle="--")
        ax.annotate(" Goal", (goal, 1), xycoords=ax.get_xaxis_transform(), va="top", size=9.5)
    shown = (league["change"] <= limits[1]).to_numpy()
    ax.hlines(rows[shown], league["low"][shown], league["high"][shown], color=COLOURS["blue"])
    ax.scatter(league["change"][shown], rows[shown], color=COLOURS["blue"], zorder=3)
    for row, change in zip(rows[~shown], league["change"][~shown], strict=True):
        ax.text(limits[1], row, f"{change:+.0f}% →", ha="right", va="center", size=9.5)
    ax.set_yticks(rows, league.index)
    ax.set(xlim=limits, ylim=(len(league) - 0.4, -0.9))
    ax.set_xlabel("Change in RMSE from the power law (%); left is better")
    ax.grid(axis="y", linestyle="-")
    return ax


def plot_learning_curves(
    curves: pd.DataFrame, models: Sequence[str], *, top: float, ax: Axes | None = None
) -> Axes:
    """Plot RMSE against the number of training dams, beside the training mean and the power law.

    Parameters
    ----------
    curves : DataFrame
        From :func:`damlib.studies.comparison.learning_curves`.
    models : sequence of str
        The columns to draw, besides the two baselines.
    top : float
        The top of the axis, in metres. The legend gives the start of any curve that is above it.
    ax : Axes, optional
        Where to draw; a new figure if not given.

    Examples
    --------
    >>> import pandas as pd
    >>> from damlib.plots.style import new_figure
    >>> errors = {"Training mean": [0.3, 0.3], "Power law": [0.9, 0.1], "GEP": [0.3, 0.2]}
    >>> curves = pd.DataFrame(errors, index=[10, 20])
    >>> ax = plot_learning_curves(curves, ["GEP"], top=0.4, ax=new_figure()[1])
    >>> ax.get_legend_handles_labels()[1]
    ['Training mean', 'Power law (from 0.90)', 'GEP']
    """
    ax = axes_or_new(ax)
    styles: dict[str, dict[str, Any]] = {
        "Training mean": {"color": COLOURS["grey"], "linestyle": ":"},
        "Power law": {"color": "black", "linestyle": "-"},
    }
    colours = cycle(["blue", "vermilion", "green", "orange"])
    for name, colour, marker in zip(models, colours, cycle("os^D"), strict=False):
        styles[name] = {"color": COLOURS[colour], "marker": marker, "linestyle": "--"}
    for name, style in styles.items():
        first = curves[name].iloc[0]
        label = f"{name} (from {first:.2f})" if first > top else name
        ax.plot(curves.index, curves[name].to_numpy(), label=label, **style)
    ax.set(xlabel="Training dams", ylabel="RMSE on unseen dams (m)", xticks=curves.index)
    ax.set_ylim(0.95 * curves.min(axis=None), top)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2))
    return ax


def plot_left_out_intervals(lines: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot each dam's interval at its height, and mark the measurements that it misses.

    Parameters
    ----------
    lines : DataFrame
        A row for each dam: ``height_m``, ``crest_settlement_m``, ``lower_m`` and ``upper_m``.
    ax : Axes, optional
        Where to draw; a new figure if not given.

    Examples
    --------
    >>> import pandas as pd
    >>> from damlib.plots.style import new_figure
    >>> dams = pd.DataFrame({"height_m": [50, 90], "crest_settlement_m": [0.1, 0.7]})
    >>> ax = plot_left_out_intervals(dams.assign(lower_m=0.0, upper_m=0.4), ax=new_figure()[1])
    >>> held, missed = ax.get_legend_handles_labels()[0]
    >>> missed.get_offsets().tolist()
    [[90.0, 0.7]]
    """
    ax = axes_or_new(ax)
    height, measured = lines["height_m"], lines["crest_settlement_m"]
    held = measured.between(lines["lower_m"], lines["upper_m"])
    ax.axhline(0, color="black", linewidth=0.8, linestyle="-")
    ax.vlines(height, lines["lower_m"], lines["upper_m"], color=COLOURS["sky"], linewidth=1)
    ax.scatter(height[held], measured[held], s=10, color=COLOURS["blue"], zorder=3, label="Held")
    red = COLOURS["vermilion"]
    ax.scatter(height[~held], measured[~held], s=40, marker="x", c=red, zorder=3, label="Missed")
    ax.set(**_AXIS_LABELS)
    ax.legend(loc="upper left")
    return ax


def plot_band(
    band: pd.DataFrame, cases: pd.DataFrame, similar: pd.DataFrame, *, ax: Axes | None = None
) -> Axes:
    """Plot estimates against height over the measured dams, and name the ``similar`` ones.

    ``band`` is a result of :func:`damlib.predict_settlement`, indexed by height.
    """
    ax = axes_or_new(ax)
    ax.fill_between(band.index, band["lower_m"], band["upper_m"], color=COLOURS["sky"], alpha=0.25)
    ax.plot(band.index, band["settlement_m"].to_numpy(), color=COLOURS["blue"], linestyle="-")
    ax.scatter(cases["height_m"], cases["crest_settlement_m"], s=10, color=COLOURS["grey"])
    style: dict[str, Any] = {"s": 45, "c": COLOURS["orange"], "edgecolors": "black", "zorder": 3}
    for dam, marker in zip(similar.itertuples(), cycle("s^Dv"), strict=False):
        # Matplotlib hides a label that starts with an underscore, hence the space.
        label = f" {dam.dam}: {dam.crest_settlement_m:.2f} m by year {dam.period_yr:g}"
        ax.scatter(dam.height_m, dam.crest_settlement_m, marker=marker, label=label, **style)
    legend = ax.legend(loc="upper left", title="Most similar measured dams", alignment="left")
    for text in legend.get_texts():
        text.set_parse_math(False)  # a name between dollar signs is still a name
    ax.set(**_AXIS_LABELS)
    return ax
