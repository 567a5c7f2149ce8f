"""Enter a dam, and see its estimate among the measured dams."""

from textwrap import fill

import numpy as np
from matplotlib.figure import Figure

from damlib.datasets import load_cfrd
from damlib.explorers.controls import Choice, Explorer, Slider
from damlib.plots.comparison import plot_band
from damlib.plots.style import COLOURS, new_figure
from damlib.settlement import SCOPE, predict_settlement, similar_dams

__all__ = ["own_dam_explorer"]

_FOUNDATIONS = {"rock": "R", "alluvium": "G"}
_OUTSIDE = {"height_m": "height", "shape_factor": "shape factor"}


def _draw(height: int, shape_factor: float, foundation: str, coverage: int) -> Figure:
    dam = {"height_m": height, "shape_factor": shape_factor, "foundation": _FOUNDATIONS[foundation]}
    result = predict_settlement(dam, coverage=coverage / 100).iloc[0]
    heights = np.linspace(10, 300, 60)
    band = predict_settlement({"height_m": heights}, coverage=coverage / 100).set_axis(heights)

    figure, ax = new_figure(height=4.9)
    plot_band(band, load_cfrd(), similar_dams(dam, count=4), ax=ax)
    estimate, lower, upper = result[["settlement_m", "lower_m", "upper_m"]]
    reach = [[estimate - lower], [upper - estimate]]
    red = COLOURS["vermilion"]
    ax.errorbar(height, estimate, reach, fmt="*", ms=14, capsize=5, color=red, zorder=4)
    ax.set(xlim=(0, 305), ylim=(0, 1.6))
    ax.set_title(
        f"{height} m high, on {foundation}, shape factor {shape_factor:g}\n"
        f"Estimate {estimate:.2f} m ({result['settlement_pct']:.2f}% of height); "
        f"{coverage}% interval {lower:.2f} to {upper:.2f} m"
    )
    if not result["in_range"]:
        names = " and ".join(_OUTSIDE[name] for name in result["outside"].split(", "))
        ax.text(175, 1.56, f"Outside the data:\n{names}", color=red, weight="bold", va="top")
    figure.supxlabel(fill(SCOPE, 70), size=10)
    return figure


def own_dam_explorer() -> Explorer:
    """Return the explorer of one dam's estimate, its interval and its nearest neighbours.

    Examples
    --------
    >>> [control.name for control in own_dam_explorer().controls]
    ['height', 'shape_factor', 'foundation', 'coverage']
    """
    heights = [40, 80, 120, 180, 270]
    shapes = [tenths / 10 for tenths in range(5, 151)]
    controls = [
        Slider("height", "Height (m)", heights, default=120, live=range(10, 301)),
        Slider("shape_factor", "Shape factor", [2.0, 7.0], live=shapes),
        Choice("foundation", "Foundation", _FOUNDATIONS),
        Slider("coverage", "Coverage (%)", [80, 90], default=90, live=[50, 60, 70, 80, 90, 95]),
    ]
    alt = (
        "Crest settlement against height. A band that widens with height holds most measured dams; "
        "a star with a bar marks the chosen dam, and four similar dams are named."
    )
    return Explorer("own-dam", _draw, controls, alt=alt)
