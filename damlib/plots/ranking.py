"""The diagram that goes with a Friedman test."""

from matplotlib.axes import Axes

from damlib.plots.style import COLOURS, axes_or_new
from damlib.ranking import FriedmanResult

__all__ = ["plot_mean_ranks"]


def plot_mean_ranks(result: FriedmanResult, title: str = "", *, ax: Axes | None = None) -> Axes:
    """Plot each model's mean rank, best at the top, against the rank that all would share if equal.

    Parameters
    ----------
    result : FriedmanResult
        From :func:`damlib.ranking.friedman_test`.
    title : str
        The test's statistic and p-value follow it.
    ax : Axes, optional
        Where to draw; a new figure by default.

    Examples
    --------
    >>> import pandas as pd
    >>> from damlib.plots.style import new_figure
    >>> result = FriedmanResult(1.6, 0.449, pd.Series({"a": 2.4, "b": 1.6, "c": 2.0}))
    >>> ax = plot_mean_ranks(result, ax=new_figure()[1])
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['b', 'c', 'a']
    """
    ax = axes_or_new(ax)
    ranks = result.mean_ranks.sort_values(kind="stable")
    rows, middle = range(len(ranks)), (len(ranks) + 1) / 2
    ax.axvline(middle, color=COLOURS["grey"], linestyle=":", linewidth=1)
    ax.hlines(rows, middle, ranks, color=COLOURS["grey"], linewidth=1)
    ax.scatter(ranks, rows, s=45, color=COLOURS["blue"], zorder=3)
    card = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    for row, rank in enumerate(ranks):
        ax.text(rank, row - 0.2, f"{rank:.1f}", ha="center", bbox=card)
    ax.set_yticks(rows, map(str, ranks.index), parse_math=False)
    ax.set(xticks=range(1, len(ranks) + 1), xlabel="Mean rank (1 is best)")
    ax.set(xlim=(0.75, len(ranks) + 0.25), ylim=(len(ranks) - 0.6, -0.7))
    test = f"χ² = {result.statistic:.2f}, p = {result.pvalue:.3f}"
    ax.set_title(f"{title}\n{test}".strip(), parse_math=False)
    return ax
