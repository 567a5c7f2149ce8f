"""How much a test score owes to the luck of the split."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from sklearn.base import BaseEstimator, clone
from sklearn.tree import DecisionTreeRegressor

from damlib._types import Floats
from damlib.baselines import PowerLawRegressor
from damlib.datasets import load_cfrd
from damlib.explorers.controls import Choice, Explorer, Slider
from damlib.metrics import r2, rmse
from damlib.plots.dams import plot_split
from damlib.plots.style import COLOURS, new_figure
from damlib.validation import Split, random_split

__all__ = ["split_explorer"]

# On one input, a tree grown to the end copies the training dam of nearest height.
_MODELS = {"power law": PowerLawRegressor(), "nearest dam": DecisionTreeRegressor(random_state=0)}
_SEEDS = range(50)
_LOWEST_R2 = -2.0
_dams = cache(load_cfrd)


@cache
def _fit(seed: int, test_percent: int, model: str) -> tuple[BaseEstimator, Split, Floats, Floats]:
    """Return the fitted model, its split, and every dam's measurement and prediction."""
    X, y = _dams()["height_m"].to_numpy()[:, None], _dams()["crest_settlement_m"].to_numpy()
    train, test = random_split(len(y), test_percent / 100, seed)
    fitted = clone(_MODELS[model]).fit(X[train], y[train])
    return fitted, (train, test), y, fitted.predict(X)


def _test_r2(seed: int, test_percent: int, model: str) -> float:
    _, (_, test), y, predicted = _fit(seed, test_percent, model)
    return r2(y[test], predicted[test])


def _draw(seed: int, test_percent: int, model: str) -> Figure:
    """Draw one split and its fitted curve, beside the test R² of every seed."""
    fitted, (train, test), y, predicted = _fit(seed, test_percent, model)
    figure, (ax, strip) = new_figure(columns=2, height=3.9)
    # Fixed margins keep the axes still from frame to frame, and are quicker to draw.
    figure.set_layout_engine("none")
    ax.set_position((0.09, 0.13, 0.66, 0.71))
    strip.set_position((0.86, 0.13, 0.12, 0.71))

    plot_split(_dams(), (train, test), ax=ax)
    heights = np.linspace(20, 240, 441)
    ax.plot(heights, fitted.predict(heights[:, None]), color="black", linewidth=1.3, label="Fit")
    tested = _dams()["height_m"].iloc[test]
    ax.vlines(tested, y[test], predicted[test], color=COLOURS["vermilion"], linewidth=0.8)
    ax.set(xlim=(15, 245), ylim=(-0.03, 1.12))
    ax.legend(loc="upper left")

    every = np.maximum([_test_r2(other, test_percent, model) for other in _SEEDS], _LOWEST_R2)
    strip.axhline(0, color="black", linewidth=0.8)
    strip.scatter(_SEEDS, every, s=9, color=COLOURS["grey"])
    score = _test_r2(seed, test_percent, model)
    strip.scatter(seed, max(score, _LOWEST_R2), s=50, marker="D", color=COLOURS["vermilion"])
    strip.set_yticks([_LOWEST_R2, -1, 0, 1], ["≤ −2", "−1", "0", "1"])
    strip.set(xlim=(-6, len(_SEEDS) + 4), ylim=(_LOWEST_R2 - 0.12, 1), xlabel="Seed")
    strip.set_ylabel("Test R²", labelpad=-6)

    scores = (
        f"Training R² {r2(y[train], predicted[train]):.2f}     Test R² {score:.2f}     "
        f"Test RMSE {rmse(y[test], predicted[test]):.3f} m"
    ).replace("-", "−")
    figure.suptitle(f"{model.capitalize()}, seed {seed}, {test_percent}% held out\n{scores}")
    return figure


def split_explorer() -> Explorer:
    """Return the explorer of split seed, test share and model.

    Examples
    --------
    >>> [control.name for control in split_explorer().controls]
    ['seed', 'test_percent', 'model']
    """
    return Explorer(
        "splits",
        _draw,
        [
            Slider("seed", "Split seed", range(20), live=_SEEDS),
            Slider("test_percent", "Test share (%)", [20, 50], live=range(10, 70, 10)),
            Choice("model", "Model", list(_MODELS)),
        ],
        alt="Crest settlement against height, with the test dams marked and the fitted curve "
        "drawn. A strip beside it shows how widely the test R² varies from seed to seed.",
    )
