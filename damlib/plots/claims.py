"""The whole claims ledger in one picture."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from damlib.claims import PAPERS, VERDICTS
from damlib.plots.style import COLOURS, axes_or_new

__all__ = ["plot_scorecard"]

_MARKS = [("o", "green"), ("v", "orange"), ("X", "purple"), ("s", "grey")]
_ACROSS = 10


def plot_scorecard(ledger: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw one mark for each claim: papers across, verdicts down.

    Parameters
    ----------
    ledger : DataFrame
        From :func:`damlib.claims.ledger`. Only ``paper`` and ``verdict`` are used.
    ax : Axes, optional
        Where to draw; a new figure if not given.

    Examples
    --------
    >>> import pandas as pd
    >>> from damlib.plots.style import new_figure
    >>> claims = pd.DataFrame({"paper": ["li", "li", "cai2020"], "verdict": "reproduced"})
    >>> [count.get_text() for count in plot_scorecard(claims, new_figure()[1]).texts[:3]]
    ['0', '2', '1']
    """
    ax = axes_or_new(ax)
    counts = pd.crosstab(ledger["verdict"], ledger["paper"])
    counts = counts.reindex(index=list(VERDICTS), columns=list(PAPERS), fill_value=0)
    top, middles, pitch = 0.0, [], _ACROSS + 3.5
    for (_, row), (marker, colour) in zip(counts.iterrows(), _MARKS, strict=True):
        for column, count in enumerate(row):
            down, across = np.divmod(np.arange(count), _ACROSS)
            ax.scatter(
                column * pitch + across, top + down, 48, COLOURS[colour], marker=marker, lw=0
            )
            ax.text(column * pitch - 1, top, str(count), ha="right", va="center_baseline")
        lines = max(2, np.ceil(row.max() / _ACROSS))
        middles.append(top + (lines - 1) / 2)
        ax.axhline(top - 1, color="#CCCCCC", linewidth=0.8, linestyle="-")
        top += lines + 1
    names = [name.capitalize().replace(" on", "\non").replace(" wi", "\nwi") for name in VERDICTS]
    ax.set_yticks(middles, names)
    ax.set_xticks(np.arange(len(PAPERS)) * pitch + _ACROSS / 2 - 1, PAPERS.values(), weight="bold")
    ax.set(xlim=(-3, len(PAPERS) * pitch - 3.5), ylim=(top - 1, -1.1))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    return ax
