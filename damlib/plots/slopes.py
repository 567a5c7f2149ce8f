"""Figures of slopes in earthquakes, and of the searches that chapter 3 runs on them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from damlib.plots.style import COLOURS, axes_or_new

__all__ = ["plot_block_sketch", "plot_redraws", "plot_sliding", "plot_sweep"]


def plot_block_sketch(ax: Axes | None = None) -> Axes:
    """Sketch a sliding mass in an earth dam, beside the block on a plane that stands for it.

    Parameters
    ----------
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> "Rigid block" in [text.get_text() for text in plot_block_sketch(new_figure()[1]).texts]
    True
    """
    ax = axes_or_new(ax)
    earth: dict[str, Any] = {
        "facecolor": "#EFE6D2",
        "edgecolor": "black",
        "linewidth": 1,
        "linestyle": "-",
    }
    mass: dict[str, Any] = earth | {"facecolor": COLOURS["orange"]}

    def arrow(start: tuple[float, float], end: tuple[float, float], style: str = "->") -> None:
        ax.annotate("", end, start, arrowprops={"arrowstyle": style, "linewidth": 1.4})

    ax.fill([-0.5, 0, 3.2, -0.5], [0, 0, 2.4, 2.4], color=COLOURS["sky"], alpha=0.4, linewidth=0)
    ax.fill([0, 4, 5.2, 10], [0, 3, 3, 0], **earth)
    share = np.linspace(0, 1, 30)[:, None]
    crest, bulge, toe = np.array([[4.5, 3], [5.4, 0.3], [9.2, 0.5]])
    surface = (1 - share) ** 2 * crest + 2 * share * (1 - share) * bulge + share**2 * toe
    ax.fill(*np.vstack([surface, [5.2, 3]]).T, **mass)
    arrow((5.7, 1.9), (7.1, 1.1))
    ax.text(6.9, 2.3, "Sliding mass")
    ax.text(-0.4, 2.6, "Reservoir")

    ax.fill([12, 12, 17.5], [0, 2.2, 0], **earth)
    ax.fill([13.3, 14.9, 15.26, 13.66], [1.68, 1.04, 1.94, 2.58], **mass)
    arrow((15.3, 1.4), (16.7, 0.84))
    ax.text(16.0, 1.4, "Slip $D$")
    ax.text(14.3, 2.75, "Rigid block", ha="center")
    for middle in (5, 14.75):
        arrow((middle - 1.5, -0.45), (middle + 1.5, -0.45), "<->")
        ax.text(middle, -0.8, "Ground shakes", ha="center", va="top")
    ax.set(aspect="equal", xlim=(-0.6, 18), ylim=(-1.4, 3.4))
    ax.set_axis_off()
    return ax


def plot_sliding(history: pd.DataFrame, ay_g: float, axes: Sequence[Axes]) -> Sequence[Axes]:
    """Plot the ground's acceleration and a block's slip velocity and displacement.

    Parameters
    ----------
    history : DataFrame
        The result of :func:`damlib.newmark.slide`.
    ay_g : float
        The block's yield acceleration, in g.
    axes : sequence of Axes
        Three axes, one above another.

    Examples
    --------
    >>> from damlib.newmark import slide
    >>> from damlib.plots.style import new_figure
    >>> history = slide([0.5] * 30, step_s=0.01, ay_g=0.2)
    >>> axes = plot_sliding(history, 0.2, new_figure(rows=3)[1])
    >>> print(f"{axes[2].lines[0].get_ydata()[-1]:.2f} m")
    0.33 m
    """
    time, ground = history["time_s"], history["acceleration_g"]
    blue, vermilion = COLOURS["blue"], COLOURS["vermilion"]
    axes[0].plot(time, ground, color=COLOURS["grey"], linewidth=0.8)
    axes[0].fill_between(time, ay_g, ground.clip(lower=ay_g), color=vermilion, linewidth=0)
    axes[0].axhline(ay_g, color=vermilion, linewidth=1, linestyle="--")
    axes[0].annotate("$a_y$", (1, ay_g), xycoords=("axes fraction", "data"), va="center")
    axes[1].plot(time, history["velocity_m_per_s"], color=blue, linewidth=1.2)
    axes[2].plot(time, history["displacement_m"], color=blue)
    labels = ["Ground\nacceleration (g)", "Slip velocity\n(m/s)", "Displacement\n(m)"]
    for ax, label in zip(axes, labels, strict=True):
        ax.set_ylabel(label)
    axes[2].set_xlabel("Time (s)")
    return axes


def plot_sweep(
    values: ArrayLike,
    scores: Mapping[str, ArrayLike],
    label: str,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Plot R² against one setting. A score below −0.5 is a triangle on the bottom edge.

    Parameters
    ----------
    values : array-like
        The values of the setting.
    scores : mapping of str to array-like
        For each line, its name and its R² at each value. All but the first have hollow markers.
    label : str
        The name of the setting.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_sweep([2, 4], {"Test": [0.6, -9]}, "Layers", ax=new_figure()[1])
    >>> ax.collections[0].get_offsets().tolist()  # the triangle
    [[4.0, -0.5]]
    """
    ax = axes_or_new(ax)
    settings, lowest = np.asarray(values), -0.5
    for position, (name, given) in enumerate(scores.items()):
        r2 = np.asarray(given, dtype=float)
        shown = r2 >= lowest
        (line,) = ax.plot(settings, np.where(shown, r2, np.nan), marker="o", label=name)
        # The first line's triangles are larger, so that they show behind the others.
        fill, size = ("white", 30) if position else (line.get_color(), 130)
        line.set_markerfacecolor(fill)
        below = settings[~shown]
        look: dict[str, Any] = {"facecolors": fill, "edgecolors": line.get_color(), "zorder": 3}
        ax.scatter(below, np.full(len(below), lowest), size, marker="v", clip_on=False, **look)
    ax.axhline(0, color=COLOURS["grey"], linewidth=0.6, zorder=0)
    ax.tick_params(axis="x", pad=5)
    ax.set(xlabel=label, ylabel="$R^2$", ylim=(lowest, 1.05), xticks=settings)
    return ax


def plot_redraws(test_r2: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Plot the test R² of each split in the order drawn, with the median and the best so far.

    Parameters
    ----------
    test_r2 : array-like
        One score for each split. A score below −1 is a triangle on the bottom edge.
    ax : Axes, optional
        Where to draw. A new figure by default.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> ax = plot_redraws([0.2, 0.6, 0.4], ax=new_figure()[1])
    >>> ax.lines[0].get_ydata().tolist()  # the best so far
    [0.2, 0.6, 0.6]
    """
    ax = axes_or_new(ax)
    r2, lowest = np.asarray(test_r2, dtype=float), -1.0
    draws, shown = np.arange(1, len(r2) + 1), r2 >= lowest
    dots: dict[str, Any] = {"s": 18, "color": COLOURS["blue"], "alpha": 0.6, "linewidths": 0}
    ax.scatter(draws[shown], r2[shown], label="One split", **dots)
    ax.scatter(draws[~shown], np.full(np.sum(~shown), lowest), marker="v", clip_on=False, **dots)
    best = np.maximum.accumulate(r2)
    ax.step(draws, best, where="post", color=COLOURS["vermilion"], label="Best so far")
    ax.axhline(np.median(r2), color="black", linestyle="--", linewidth=1.2, label="Median")
    ax.set(xlabel="Splits drawn", ylabel="Test $R^2$", ylim=(lowest, 1))
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3)
    return ax
