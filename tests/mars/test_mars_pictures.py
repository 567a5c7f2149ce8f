"""The MARS plots show the model that they are given."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from damlib.explorers.mars import mars_explorer, published_slice_explorer
from damlib.mars import Hinge, MARSModel, MARSRegressor
from damlib.plots.mars import plot_gcv_path, plot_surface, plot_surfaces, plot_terms
from damlib.plots.style import new_figure
from damlib.published.cai2020 import LINEAR_MODEL, TABLE_1, equation_9

CASES = pd.DataFrame({"a": [0.0, 1, 4], "$b^$": [0.0, 1, 2], "c": [0.0, 3, 9]})
PLANE = MARSModel([(), (Hinge(0, 0.0, 1),), (Hinge(2, 0.0, 1),)], [-5, 1, 1], list(CASES))


def test_a_surface_holds_other_inputs_at_their_medians_and_hatches_negatives():
    figure, ax = new_figure()
    filled, hatched = plot_surface(PLANE, CASES, "a", "$b^$", ax=ax).collections
    assert (filled.zmin, filled.zmax) == pytest.approx((-2, 2))
    assert hatched.get_paths()[0].vertices[:, 0].max() == pytest.approx(2)
    figure.draw_without_rendering()  # the odd name must not be read as mathematics


def test_each_pair_of_inputs_gets_a_panel_and_only_negatives_are_blue():
    pairs = [("mw", "ay_g"), ("tp_s", "mw"), ("mw", "td_s")]
    figure = plot_surfaces([(LINEAR_MODEL, *pair) for pair in pairs], TABLE_1, [-1, 0, 1, 10])
    *maps, _colour_bar = figure.axes
    assert [ax.get_xlim()[0] for ax in maps] == TABLE_1.loc["min", ["mw", "tp_s", "mw"]].tolist()
    red, _, blue, _ = maps[0].collections[0].get_facecolor().T
    assert (blue > red).tolist() == [True, True, False, False, False]
    plt.close(figure)


@pytest.mark.filterwarnings("error")
def test_a_constant_model_can_be_drawn():
    mars = MARSRegressor().fit(CASES, np.ones(3))
    figure, axes = new_figure(3)
    plot_gcv_path(mars.path_, axes[0])
    plot_surface(mars.model_, CASES, "a", "c", ax=axes[1])
    assert plot_terms(mars.model_, axes[2]).collections[0].get_segments() == []
    figure.draw_without_rendering()


def test_a_higher_penalty_never_keeps_more_terms():
    explorer = mars_explorer()
    penalties = explorer.controls[0].values
    assert len(penalties) == 8 and {0, 1, 2} <= set(penalties)
    figures = [explorer.draw(penalty, 31, 2, "linear") for penalty in penalties]
    kept = [len(figure.axes[1].collections[0].get_segments()) for figure in figures]
    assert kept == sorted(kept, reverse=True) and kept[0] > kept[-1]


def test_the_slice_draws_equation_9():
    figure = published_slice_explorer().draw(mw=7.045, amax_g=0.293, height_m=40.389)
    line = next(line for line in figure.axes[0].lines if line.get_label() == "Eq. 9")
    assert np.interp(0.176, *line.get_data()) == pytest.approx(equation_9(TABLE_1.loc[["mean"]])[0])
