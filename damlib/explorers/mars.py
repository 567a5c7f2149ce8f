"""Explorers of MARS's settings, and of the equations that Cai et al. (2020) print."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from damlib.datasets import LABELS
from damlib.explorers.controls import Choice, Explorer, Slider
from damlib.mars import MARSRegressor
from damlib.metrics import r2
from damlib.plots.mars import plot_gcv_path, plot_terms
from damlib.plots.style import COLOURS, WIDTH, mark_simulated, new_figure
from damlib.published import cai2020, sliding_block
from damlib.simulation import load_simulated_slopes, simulate_slopes

__all__ = ["mars_explorer", "published_slice_explorer"]

_AY_G = np.linspace(0.01, 0.55, 217)


def _along_ay(others: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(others.to_dict() | {"ay_g": _AY_G})[cai2020.INPUTS]


def mars_explorer() -> Explorer:
    """Vary the penalty, term limit, degree and form of MARS, fitted to ln D of simulated slopes.

    Examples
    --------
    >>> [control.name for control in mars_explorer().controls]
    ['penalty', 'max_terms', 'max_degree', 'form']
    """
    cases, fresh = load_simulated_slopes(), simulate_slopes(2000, seed=1)
    X, y = cases[cai2020.INPUTS], np.log(cases["displacement_m"])
    line = _along_ay(X.median())

    def draw(penalty: float, max_terms: int, max_degree: int, form: str) -> Figure:
        mars = MARSRegressor(
            penalty=penalty, max_terms=max_terms, max_degree=max_degree, cubic=form == "cubic"
        ).fit(X, y)
        on_fresh = r2(np.log(fresh["displacement_m"]), mars.model_.predict(fresh))
        # Fixed margins keep the panels still as the controls move, and are quicker to draw.
        figure = Figure(figsize=(WIDTH, 5.4))
        figure.set_layout_engine("none")
        margins = {"left": 0.1, "right": 0.98, "bottom": 0.16, "top": 0.84}
        axes = figure.subplot_mosaic(
            [["path", "terms"], ["slice", "terms"]],
            width_ratios=[3, 2],
            gridspec_kw=margins | {"hspace": 0.62, "wspace": 0.3},
        )
        plot_gcv_path(mars.path_, axes["path"]).set_title("Pruning path", y=1)
        plot_terms(mars.model_, axes["terms"]).set_title("Surviving terms", y=1)
        axes["slice"].plot(_AY_G, mars.model_.predict(line))
        axes["slice"].set(xlabel=LABELS["ay_g"], ylabel="ln D (D in m)", ylim=(-9, 2))
        axes["slice"].set(xticks=[0, 0.2, 0.4], yticks=[-8, -4, 0])
        axes["slice"].set_title("Fit, with other inputs at their medians", y=1)
        figure.suptitle(
            f"Penalty {penalty:g}, limit {max_terms}, degree {max_degree}, {form}: "
            f"{len(mars.model_.terms)} terms kept\nR² = {mars.score(X, y):.3f} on the {len(X)} "
            f"training cases and {on_fresh:.3f} on {len(fresh):,} new ones"
        )
        mark_simulated(axes["path"])
        return figure

    controls = [
        Slider("penalty", "Penalty", [0, 1, 2, 3, 4, 6, 10, 20], 2, live=np.arange(41) / 2),
        Slider("max_terms", "Term limit", [11, 31], default=31, live=range(3, 43, 2)),
        Slider("max_degree", "Degree", [1, 2], default=2, live=range(1, 5)),
        Choice("form", "Form", ["linear", "cubic"]),
    ]
    alt = (
        "MARS on simulated slopes: GCV and training error against the number of terms, the inputs "
        "used by each surviving term, and the fitted curve against yield acceleration."
    )
    return Explorer("mars-settings", draw, controls, alt)


def _draw_slice(mw: float, amax_g: float, height_m: float) -> Figure:
    means = cai2020.TABLE_1.loc["mean"]
    td_s = height_m * means["td_s"] / means["height_m"]
    slope = {"height_m": height_m, "td_s": td_s, "mw": mw, "amax_g": amax_g, "tp_s": means["tp_s"]}
    line = _along_ay(pd.Series(slope))
    figure, (left, right) = new_figure(2, height=3.9, sharex=True, sharey=True)
    # Logarithmic beyond 0.1 m either way, so that centimetres and tens of metres both show.
    left.set_yscale("symlog", linthresh=0.1)
    left.minorticks_off()
    ticks = [-10, -1, -0.1, 0, 0.1, 1, 10]
    left.set_yticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
    left.set_ylim(-100, 100)
    left.plot(_AY_G, cai2020.equation_9(line), color="black", label="Eq. 9")
    left.plot(_AY_G, cai2020.equation_10(line), "--", color=COLOURS["purple"], label="Eq. 10")
    left.set(title="Cai et al., as printed", ylabel=LABELS["displacement_m"])
    left.legend(loc="lower right", ncols=2, columnspacing=0.8, borderaxespad=0)

    relations = sliding_block.predict_all(line)
    valid = sliding_block.within_limits(line)
    looks = zip(("blue", "vermilion", "green", "orange"), ("-", "--", "-.", ":"), strict=True)
    for name, (colour, dashes) in zip(relations, looks, strict=True):
        look = {"color": COLOURS[colour], "linestyle": dashes}
        right.plot(_AY_G, relations[name], linewidth=0.7, **look)
        right.plot(_AY_G, relations[name].where(valid[name]), linewidth=2.2, label=name, **look)
    right.set_title("Sliding-block relations")
    right.legend(loc="lower left")
    for ax in (left, right):
        ax.set_xlabel(LABELS["ay_g"])
        ax.axhspan(-100, 0, color="0.93", zorder=0)
        ax.axvline(amax_g, ymin=0.35, color=COLOURS["grey"], linestyle=":", linewidth=1)
        ax.annotate(r" $a_\mathrm{max}$", (amax_g, 30))
        ax.set_xlim(0, _AY_G[-1])
    figure.suptitle(f"Magnitude {mw:g}, peak {amax_g:g} g, height {height_m:g} m")
    return figure


def published_slice_explorer() -> Explorer:
    """Slice Cai et al.'s Eqs. 9 and 10 and four sliding-block relations by yield acceleration.

    The dam's period is in proportion to its height, through Table 1's means, and the earthquake's
    period is Table 1's mean. A relation is drawn thick within its range of validity.

    Examples
    --------
    >>> [control.name for control in published_slice_explorer().controls]
    ['mw', 'amax_g', 'height_m']
    """
    controls = [
        Slider("mw", "Magnitude", [6.0, 7.0, 7.6, 8.2], default=7.0, live=np.arange(49, 84) / 10),
        Slider("amax_g", "Peak acceleration (g)", [0.3, 0.6], live=np.arange(1, 19) / 20),
        Slider("height_m", "Height (m)", [10, 40, 100], default=40, live=range(5, 200, 5)),
    ]
    alt = (
        "Displacement against yield acceleration: the two published MARS equations on the left, "
        "and four sliding-block relations, which fall to zero, on the right."
    )
    return Explorer("published-slice", _draw_slice, controls, alt)
