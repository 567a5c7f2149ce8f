"""Figures of Shapley values and ICE curves, from the results of :mod:`damlib.explain`."""

from typing import TYPE_CHECKING

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from damlib.features import FEATURE_LABELS
from damlib.plots.style import COLOURS, axes_or_new

if TYPE_CHECKING:
    import shap

__all__ = [
    "plot_beeswarm",
    "plot_dependence",
    "plot_ice",
    "plot_importance",
    "plot_rank_shares",
    "plot_waterfall",
]


def plot_waterfall(case: "shap.Explanation", *, ax: Axes | None = None) -> Axes:
    """Plot one case's Shapley values end to end, from the mean prediction to its own.

    Parameters
    ----------
    case : shap.Explanation
        One row of the result of :func:`damlib.explain.shap_values`, in metres.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> import shap
    >>> from damlib.plots.style import new_figure
    >>> values, inputs = np.array([-0.02, 0.1]), np.array([0.2, 150])
    >>> case = shap.Explanation(values, 0.18, inputs, feature_names=["e", "H"])
    >>> [text.get_text() for text in plot_waterfall(case, ax=new_figure()[1]).texts]
    ['+0.100', '−0.020']
    """
    ax = axes_or_new(ax)
    order = np.argsort(-np.abs(case.values), kind="stable")
    steps, rows = case.values[order], np.arange(len(order))
    ends = case.base_values + np.cumsum(steps)
    colours = np.where(steps > 0, COLOURS["vermilion"], COLOURS["sky"])
    ax.use_sticky_edges = False
    ax.barh(rows, steps, left=ends - steps, height=0.6, color=colours)
    for row, step in enumerate(steps):
        text = f"{step:+z.3f}".replace("-", "−")
        ax.text(1.01, row, text, transform=ax.get_yaxis_transform(), va="center")
    ax.axvline(case.base_values, color=COLOURS["grey"], ls=":", lw=1.2, label="Mean prediction")
    ax.axvline(ends[-1], color="black", ls="--", lw=1, label="This prediction")
    names = [f"{case.feature_names[column]} = {case.data[column]:g}" for column in order]
    ax.set_yticks(rows, names, parse_math=False)
    ax.set(xlabel="Prediction (m)", ylim=(len(rows) - 0.4, -0.6))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0)
    return ax


def plot_beeswarm(explanation: "shap.Explanation", *, ax: Axes | None = None) -> Axes:
    """Draw shap's beeswarm plot, in colours that also read in grey.

    Parameters
    ----------
    explanation : shap.Explanation
        From :func:`damlib.explain.shap_values`, in metres.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> import shap
    >>> from damlib.plots.style import new_figure
    >>> values = np.array([[0.01, -0.1], [-0.01, 0.1]])
    >>> explanation = shap.Explanation(values, data=values, feature_names=["e", "H"])
    >>> ax = plot_beeswarm(explanation, ax=new_figure()[1])
    >>> ax.get_yticklabels()[-1].get_text()  # top row
    'H'
    """
    import shap

    ax = axes_or_new(ax)
    shades = mpl.colormaps["viridis_r"].resampled(11)(range(1, 11))
    colours = mpl.colors.LinearSegmentedColormap.from_list("low to high", shades)
    shap.plots.beeswarm(explanation, None, color=colours, ax=ax, plot_size=None, show=False)
    size = mpl.rcParams["font.size"]
    ax.figure.axes[-1].set_ylabel("Value of the input", size=size)  # the colour bar
    ax.tick_params(labelsize=size)
    ax.set_xlabel("Shapley value (m)", size=size)
    return ax


def plot_importance(sizes: pd.Series, *, ax: Axes | None = None) -> Axes:
    """Plot each input's importance as a bar.

    Parameters
    ----------
    sizes : Series
        From :func:`damlib.explain.importance`, in metres.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_importance(pd.Series({"H": 0.08, "e": 0.02}), ax=new_figure()[1])
    >>> [text.get_text() for text in ax.texts]
    ['0.080', '0.020']
    """
    ax = axes_or_new(ax)
    rows = range(len(sizes))
    ax.bar_label(ax.barh(rows, sizes, color=COLOURS["blue"]), fmt="%.3f", padding=3)
    ax.set_yticks(rows, map(str, sizes.index), parse_math=False)
    ax.set(xlabel="Mean absolute Shapley value (m)", xmargin=0.18)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    return ax


def plot_dependence(
    explanation: "shap.Explanation", name: str, *, unit: str = "m", ax: Axes | None = None
) -> Axes:
    """Plot each case's Shapley value for one input against the value of that input.

    Parameters
    ----------
    explanation : shap.Explanation
        From :func:`damlib.explain.shap_values`.
    name : str
        The input.
    unit : str
        The unit of the prediction.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> import shap
    >>> from damlib.plots.style import new_figure
    >>> values, inputs = np.array([[-0.1], [0.1]]), np.array([[50], [150]])
    >>> explanation = shap.Explanation(values, data=inputs, feature_names=["H"])
    >>> ax = plot_dependence(explanation, "H", ax=new_figure()[1])
    >>> ax.collections[0].get_offsets().tolist()
    [[50.0, -0.1], [150.0, 0.1]]
    """
    ax = axes_or_new(ax)
    column = explanation[:, name]
    ax.axhline(0, color=COLOURS["grey"], linewidth=0.8, linestyle="-")
    ax.scatter(column.data, column.values, s=16, alpha=0.7, color=COLOURS["blue"])
    ax.set_xlabel(FEATURE_LABELS.get(name, name), parse_math=False)
    ax.set_ylabel(f"Shapley value ({unit})")
    return ax


def plot_ice(curves: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Plot a thin ICE curve for each case, and their mean.

    Parameters
    ----------
    curves : DataFrame
        From :func:`damlib.explain.ice_curves`, in metres.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> curves = pd.DataFrame([[0.0, 0.25], [0.5, 0.75]], columns=pd.Index([50, 150], name="H"))
    >>> plot_ice(curves, ax=new_figure()[1]).lines[-1].get_ydata().tolist()
    [0.25, 0.5]
    """
    ax = axes_or_new(ax)
    ax.plot(curves.T, color=COLOURS["blue"], linestyle="-", linewidth=0.6, alpha=0.3)
    ax.plot(curves.mean(), color="black", linestyle="--", linewidth=2, label="Mean")
    name = str(curves.columns.name)
    ax.set_xlabel(FEATURE_LABELS.get(name, name), parse_math=False)
    ax.set_ylabel("Prediction (m)")
    return ax


def plot_rank_shares(sizes: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Show how often each input takes each rank of importance.

    Parameters
    ----------
    sizes : DataFrame
        Importances, with a column for each input and a row for each refit of the model.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> sizes = pd.DataFrame({"H": [3, 3, 3, 1], "e": [2, 2, 2, 2]})
    >>> [text.get_text() for text in plot_rank_shares(sizes, ax=new_figure()[1]).texts]
    ['75', '25', '25', '75']
    """
    ax = axes_or_new(ax)
    ranks = sizes.rank(axis=1, ascending=False, method="first")
    ranks = ranks[ranks.mean().sort_values().index]
    places = np.arange(1, ranks.shape[1] + 1)
    shares = 100 * (ranks.to_numpy()[:, :, None] == places).mean(axis=0)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for row, place in np.argwhere(shares > 0.5):
        colour = "white" if shares[row, place] > 60 else "black"
        ax.text(place, row, f"{shares[row, place]:.0f}", ha="center", va="center", c=colour)
    ax.set_xticks(places - 1, map(str, places))
    ax.set_yticks(places - 1, map(str, ranks.columns), parse_math=False)
    ax.set_xlabel("Rank (1 is the most important)")
    return ax
