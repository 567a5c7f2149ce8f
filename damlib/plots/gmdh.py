"""Figures of a GMDH network and of the contest in one of its layers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from damlib._checks import column_names
from damlib.gmdh import GMDHRegressor
from damlib.gmdh.neurons import Layer, error_threshold, select_neurons, used_neurons
from damlib.plots.style import COLOURS, axes_or_new

__all__ = ["plot_network", "plot_selection"]


def plot_network(model: GMDHRegressor, ax: Axes | None = None) -> Axes:
    """Draw a fitted network from its inputs, on the left, to its output.

    Each layer has its best neuron at the top. Those that reach the output are filled and wired in
    blue; the other survivors are hollow.

    Parameters
    ----------
    model : GMDHRegressor
        A fitted network.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> X = np.random.default_rng(0).uniform(-1, 1, (50, 3))
    >>> model = GMDHRegressor(max_layers=1).fit(X, X[:, 0] * X[:, 2])
    >>> [tick.get_text() for tick in plot_network(model, new_figure()[1]).get_xticklabels()]
    ['Inputs', '1']
    """
    ax = axes_or_new(ax)
    names = column_names(model)
    sizes = [len(names), *map(len, model.layers_)]
    heights = [(size - 1) / 2 - np.arange(size) for size in sizes]
    blue, grey = COLOURS["blue"], COLOURS["grey"]

    for depth, (layer, used) in enumerate(
        zip(model.layers_, used_neurons(model.layers_), strict=True), start=1
    ):
        reaches = np.isin(range(len(layer)), used)
        for chosen, colour, width in ((~reaches, "#C8C8C8", 0.7), (reaches, blue, 1.5)):
            wires = [
                [(depth - 1, heights[depth - 1][source]), (depth, heights[depth][at])]
                for at in np.flatnonzero(chosen)
                for source in layer[at].inputs
            ]
            ax.add_collection(LineCollection(wires, colors=colour, linewidths=width))
        fills, edges = np.where(reaches, blue, "white"), np.where(reaches, blue, grey).tolist()
        ax.scatter([depth] * len(layer), heights[depth], s=90, c=fills, edgecolors=edges, zorder=3)

    ax.scatter([0] * len(names), heights[0], s=50, marker="s", color="black", zorder=3)
    ax.set_yticks(heights[0], names, parse_math=False)
    ax.set_xticks(range(len(sizes)), ["Inputs", *map(str, range(1, len(sizes)))])
    ax.set(xlabel="Layer", ylim=(-max(sizes) / 2, max(sizes) / 2))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def plot_selection(
    ranked: Layer,
    names: Sequence[str],
    selection_pressure: float,
    max_neurons: int,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot each candidate's validation error, with the threshold that decides which survive.

    Parameters
    ----------
    ranked : list of Neuron
        A layer's candidates, from :func:`damlib.gmdh.neurons.candidate_neurons`.
    names : sequence of str
        The names of the layer's inputs.
    selection_pressure : float
        From 0, where every neuron passes the threshold, to 1, where only the best does.
    max_neurons : int
        The most neurons that are kept.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.gmdh.neurons import candidate_neurons
    >>> from damlib.plots.style import new_figure
    >>> X = np.random.default_rng(0).uniform(-1, 1, (50, 3))
    >>> ranked = candidate_neurons(X, X[:, 0] * X[:, 2], 35)
    >>> ax = plot_selection(ranked, ["a", "b", "c"], 0.4, 4, ax=new_figure()[1])
    >>> ax.get_yticklabels()[0].get_text()  # the winning pair
    'a, c'
    """
    ax = axes_or_new(ax)
    errors, rows = [neuron.error for neuron in ranked], range(len(ranked))
    kept = len(select_neurons(ranked, selection_pressure, max_neurons))
    ax.barh(rows[:kept], errors[:kept], color=COLOURS["blue"], label="Kept")
    ax.barh(rows[kept:], errors[kept:], color="white", edgecolor=COLOURS["grey"], label="Dropped")
    threshold = error_threshold(errors, selection_pressure)
    ax.axvline(threshold, color=COLOURS["vermilion"], linestyle="--", label="Threshold")
    pairs = [", ".join(names[source] for source in neuron.inputs) for neuron in ranked]
    ax.set_yticks(rows, pairs, parse_math=False)
    ax.set(xlabel="Validation RMSE (m)", ylim=(len(ranked) - 0.5, -0.5))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3)
    return ax
