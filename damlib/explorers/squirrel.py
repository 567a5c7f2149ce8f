"""Explorers of the squirrel search: on a landscape, and tuning the three ensembles."""

import ipywidgets as widgets
import numpy as np
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from damlib._types import Floats
from damlib.datasets import load_cfrd
from damlib.explorers.controls import Choice, Explorer, Slider, kernel_only
from damlib.plots.squirrel import plot_convergence, plot_landscape, plot_squirrels
from damlib.plots.style import COLOURS, new_figure
from damlib.published import li
from damlib.squirrel import squirrel_search
from damlib.studies.tuned_models import final_lines
from damlib.studies.tuning import TUNING

__all__ = ["convergence_explorer", "landscape_explorer", "small_search", "two_valleys"]

_SQUARE = [(0.0, 1.0), (0.0, 1.0)]
_ITERATIONS = 30


def two_valleys(points: Floats) -> Floats:
    """Return the height of a made-up landscape on the unit square, for each row of ``points``.

    A broad valley at (0.3, 0.3) falls to about 0.4, and a narrow one at (0.8, 0.75) to about 0.

    Examples
    --------
    >>> two_valleys(np.array([[0.3, 0.3], [0.8, 0.75]])).round(1)
    array([0.4, 0. ])
    """
    broad = np.exp(-((points - [0.3, 0.3]) ** 2).sum(axis=1) / 0.15)
    narrow = np.exp(-((points - [0.8, 0.75]) ** 2).sum(axis=1) / 0.008)
    return (1 - 0.6 * broad) * (1 - narrow)


def _draw_landscape(population: int, iteration: int, predators: float) -> Figure:
    result = squirrel_search(
        two_valleys,
        _SQUARE,
        population_size=population,
        iterations=_ITERATIONS,
        predator_probability=predators,
        vectorised=True,
        random_state=0,
    )
    figure, (land, curve) = new_figure(columns=2, height=3.7)
    plot_landscape(two_valleys, _SQUARE, ax=land)
    plot_squirrels(result.positions[iteration], ax=land)
    land.set(
        xlabel="First variable (–)", ylabel="Second variable (–)", xticks=[0, 1], yticks=[0, 1]
    )
    best = result.best_values[: iteration + 1]
    curve.plot(best, drawstyle="steps-post", marker="o", markevery=[-1], clip_on=False)
    curve.axhline(0.4, color=COLOURS["grey"], ls=":", lw=1, label="Floor of the broad valley")
    curve.set(xlabel="Iteration", ylabel="Least value so far (–)")
    curve.set(xlim=(0, _ITERATIONS), ylim=(-0.02, 0.8))
    figure.legend(loc="outside lower center", ncols=4, columnspacing=1, handletextpad=0.3)
    figure.suptitle(
        f"{population} squirrels, predator probability {predators:g}: "
        f"best {best[-1]:.3f} at iteration {iteration}"
    )
    return figure


def landscape_explorer() -> Explorer:
    """Watch squirrels on :func:`two_valleys`, by population, iteration and predator probability.

    Examples
    --------
    >>> landscape_explorer().draw(population=25, iteration=30, predators=0).get_suptitle()
    '25 squirrels, predator probability 0: best 0.400 at iteration 30'
    """
    controls = [
        Slider("population", "Squirrels", [8, 25, 50], default=25, live=range(5, 101)),
        Slider("iteration", "Iteration", [0, 1, 3, 10, 30], 3, live=range(_ITERATIONS + 1)),
        Slider("predators", "Predators", [0.0, 0.1, 0.5], 0.1, live=[k / 20 for k in range(21)]),
    ]
    alt = "Squirrels on a map with a broad and a narrow valley, beside their best value so far."
    return Explorer("squirrel-landscape", _draw_landscape, controls, alt=alt)


def convergence_explorer(cases: pd.DataFrame | None = None) -> Explorer:
    """Compare the twelve searches of the replication, by model and population.

    Parameters
    ----------
    cases : DataFrame, optional
        Dams to use in place of the book's. Their searches run afresh the first time.

    Examples
    --------
    >>> (ax,) = convergence_explorer().draw(model="RF", population=75).axes
    >>> [line.get_label() for line in ax.lines]
    ['25 squirrels', '50 squirrels', '75 squirrels', '100 squirrels']
    """
    results = TUNING.results(cases)

    def draw(model: str, population: int) -> Figure:
        figure, ax = new_figure()
        plot_convergence(results, model, population, ax=ax).legend(loc="upper right")
        last = final_lines(results).loc[model, population]
        ax.set_title(
            f"{model}, {population} squirrels: RMSE {last['cv_rmse']:.4f} m "
            f"after {last['evaluations']:,} distinct settings"
        )
        return figure

    controls = [
        Choice("model", "Model", li.MODELS),
        Slider("population", "Squirrels", li.POPULATIONS),
    ]
    alt = "The best cross-validated RMSE against iteration, with the chosen population in bold."
    return Explorer("squirrel-convergence", draw, controls, alt=alt)


def _search_panel(cases: pd.DataFrame) -> widgets.Widget:
    X, y = li.inputs_and_target(cases)
    train, _ = li.split(len(y))
    rows = li.augmented_rows(X.iloc[train], y[train])
    model = widgets.Dropdown(options=li.MODELS, description="Model")
    folds = widgets.Dropdown(options=["dams", "leaky rows"], description="Folds of")
    population = widgets.IntSlider(10, min=5, max=30, description="Squirrels")
    iterations = widgets.IntSlider(5, min=1, max=20, description="Iterations")
    button = widgets.Button(description="Run the search", button_style="primary")
    progress, report = widgets.Output(), widgets.Label()

    def run(_: object) -> None:
        budget = {"population_size": population.value, "iterations": iterations.value}
        search = li.search(model.value, folds.value, refit=False, progress=True, **budget)
        button.disabled, report.value = True, ""
        try:
            with progress:  # shows the bar, and any error
                search.fit(rows.X, rows.y, groups=rows.origin if folds.value == "dams" else None)
                chosen = ", ".join(f"{k} {value:.3g}" for k, value in search.best_params_.items())
                first, last = -search.best_scores_[[0, -1]]
                report.value = f"RMSE {first:.4f} m at the start, {last:.4f} m with {chosen}"
        finally:
            button.disabled = False

    button.on_click(run)
    return widgets.VBox([model, folds, population, iterations, button, progress, report])


def small_search(cases: pd.DataFrame | None = None) -> widgets.Widget | HTML:
    """Return controls and a button that run a small search of Li et al.'s kind.

    Parameters
    ----------
    cases : DataFrame, optional
        Dams to use in place of the book's. The search sees only the training dams.

    Examples
    --------
    >>> [control.description for control in small_search().children[:5]]
    ['Model', 'Folds of', 'Squirrels', 'Iterations', 'Run the search']
    """
    note = "In a live notebook, a button here runs a small search of your own in a few seconds."
    return kernel_only(lambda: _search_panel(load_cfrd() if cases is None else cases), note)
