"""One look for every figure: safe for colour-blind readers, legible in grey and on dark pages."""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

__all__ = ["COLOURS", "mark_simulated", "new_figure"]

#: Okabe and Ito's palette, and a grey.
COLOURS = {
    "blue": "#0072B2",
    "vermilion": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#000000",
    "yellow": "#F0E442",
    "grey": "#767676",
}
# The width of a figure, in inches.
WIDTH = 6.8

_DASHES = ["-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 3)), (0, (2, 2))]
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=list(COLOURS.values())[:7]) + cycler(linestyle=_DASHES),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "figure.figsize": (WIDTH, 3.6),
    "figure.dpi": 130,
    "figure.titlesize": 11,
    "figure.constrained_layout.use": True,
    # An opaque card keeps black labels legible in the dark theme.
    "figure.facecolor": "white",
    "font.size": 10.5,
    "grid.color": "#E3E3E3",
    "image.cmap": "cividis",
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
}


def use_style() -> None:
    """Draw every later Matplotlib figure in the book's style."""
    mpl.rcParams.update(STYLE)


def new_figure(
    columns: int = 1, rows: int = 1, height: float = 3.6, **subplots: Any
) -> tuple[Figure, Any]:
    """Return a figure and its axes that pyplot does not track, as an explorer needs.

    Parameters
    ----------
    columns, rows : int
        The number of panels across and down.
    height : float
        In inches. The width is the book's.
    **subplots
        Passed to ``Figure.subplots``.

    Examples
    --------
    >>> figure, axes = new_figure(columns=2, height=3)
    >>> len(axes), figure.get_size_inches().tolist()
    (2, [6.8, 3.0])
    """
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **subplots)


def axes_or_new(ax: Axes | None) -> Axes:
    """Return ``ax``, or the axes of a new pyplot figure if it is None."""
    import matplotlib.pyplot as plt

    return plt.subplots()[1] if ax is None else ax


def mark_simulated(ax: Axes) -> None:
    """Stamp a figure with "Simulated data", once, under its lower right.

    Parameters
    ----------
    ax : Axes
        Any panel of the figure.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> figure, ax = new_figure()
    >>> mark_simulated(ax)
    >>> figure.get_supxlabel()
    'Simulated data'
    """
    figure = ax.figure
    if figure is not None and not figure.get_supxlabel():
        colour = COLOURS["vermilion"]
        figure.supxlabel("Simulated data", x=0.99, ha="right", size=10, weight="bold", color=colour)
