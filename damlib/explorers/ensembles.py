"""Explorers for tree ensembles, augmentation and Shapley values."""

from typing import Any

from matplotlib.figure import Figure
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import cross_val_predict

from damlib.augment import noisy_copies
from damlib.datasets import LABELS, load_cfrd
from damlib.explain import shap_values
from damlib.explorers.controls import Choice, Explorer, Slider
from damlib.features import one_hot_features
from damlib.metrics import r2, rmse
from damlib.plots.ensembles import plot_height_fit
from damlib.plots.scores import plot_parity
from damlib.plots.shap import plot_waterfall
from damlib.plots.style import COLOURS, WIDTH, new_figure
from damlib.studies.ensembles import COPYING, ORDERS, predict_one_split, untuned_model
from damlib.validation import repeated_folds

__all__ = ["augmentation_explorer", "ensemble_explorer", "shap_explorer"]


def ensemble_explorer() -> Explorer:
    """Vary the number and depth of the trees in a forest, or in boosting, on height alone.

    Examples
    --------
    >>> (ax,) = ensemble_explorer().draw(kind="Boosting", trees=1, depth=1).axes
    >>> len(set(ax.lines[0].get_ydata()))  # a stump has two leaves
    2
    """
    dams = load_cfrd()
    X, y = dams[["height_m"]], dams["crest_settlement_m"]
    kinds = {"Random forest": RandomForestRegressor, "Boosting": GradientBoostingRegressor}
    folds = repeated_folds(len(dams), repeats=1)

    def draw(kind: str, trees: int, depth: int) -> Figure:
        model = kinds[kind](n_estimators=trees, max_depth=depth, random_state=0).fit(X, y)
        unseen = cross_val_predict(model, X.to_numpy(), y.to_numpy(), cv=folds)
        figure, ax = new_figure()
        plot_height_fit(dams, model, ax=ax)
        ax.set_title(
            f"{kind}; trees: {trees}; depth: {depth}\n"
            f"RMSE {rmse(y, model.predict(X)):.3f} m on training dams, "
            f"{rmse(y, unseen):.3f} m cross-validated"
        )
        return figure

    controls = [
        Choice("kind", "Ensemble", kinds, default="Boosting"),
        Slider("trees", "Trees", [1, 3, 10, 25, 50], default=10, live=range(1, 51)),
        Slider("depth", "Depth", [1, 2, 6], default=2, live=range(1, 9)),
    ]
    alt = "Crest settlement against height for the 74 dams, with the ensemble's stepped curve."
    return Explorer("ensembles", draw, controls, alt=alt)


def augmentation_explorer() -> Explorer:
    """Vary the noise and the copies, and make them after or before the split.

    Examples
    --------
    >>> left, _ = augmentation_explorer().draw(percent=5, copies=1, order="split first").axes
    >>> {rows.get_label(): len(rows.get_offsets()) for rows in left.collections}
    {'Training rows': 118, 'Test rows': 15}
    """
    dams = load_cfrd()
    X, y = one_hot_features(dams), dams["crest_settlement_m"]

    def draw(percent: int, copies: int, order: str) -> Figure:
        copying: dict[str, Any] = {"noise": percent / 100, "copies": copies}
        test = predict_one_split(X, y, order, **copying).query("model == 'XGBoost'")
        if order == "split first":
            kept = ~X.index.isin(test["row"])
            more = noisy_copies(X[kept], y[kept], **COPYING | copying, random_state=0)
            trained, tested = (more.X["H"], more.y), X["H"][test["row"]]
        else:
            more = noisy_copies(X, y, **COPYING | copying, random_state=0)
            kept = ~more.X.index.isin(test["row"])
            trained, tested = (more.X["H"][kept], more.y[kept]), more.X["H"][test["row"]]

        figure, (left, right) = new_figure(2, height=4)
        look: dict[str, Any] = {"marker": "^", "color": COLOURS["vermilion"], "s": 22}
        left.scatter(*trained, s=6, color=COLOURS["blue"], alpha=0.45, label="Training rows")
        left.scatter(tested, test["observed"], label="Test rows", **look)
        left.set(xlabel=LABELS["height_m"], ylabel=LABELS["crest_settlement_m"])
        left.set_title(f"{test['seen'].sum()} of {len(test)} test rows are of training dams")
        figure.legend(loc="outside lower left", ncols=2, handletextpad=0.1)
        plot_parity(test["observed"], test["predicted"], ax=right, **look)
        right.set_title(
            f"Test R² = {r2(test['observed'], test['predicted']):.2f}".replace("-", "−")
        )
        figure.suptitle(f"{order.capitalize()}; copies of each dam: {copies}; noise: {percent}%")
        return figure

    controls = [
        Slider("percent", "Noise (%)", [0, 2, 5, 20], default=5, live=range(21)),
        Slider("copies", "Copies", [1, 4, 9], default=4, live=range(10)),
        Choice("order", "Order of work", ORDERS),
    ]
    alt = (
        "Left: training and test rows on axes of height and settlement. "
        "Right: XGBoost's predictions for the test rows against their measured values."
    )
    return Explorer("augmentation", draw, controls, alt=alt)


def shap_explorer() -> Explorer:
    """Choose a dam, and see its prediction built up from Shapley values.

    Examples
    --------
    >>> (ax,) = shap_explorer().draw(dam="Shuibuya").axes
    >>> ax.get_yticklabels()[0].get_text()  # the input that counts most
    'H = 233'
    """
    dams = load_cfrd()
    X, y = one_hot_features(dams), dams["crest_settlement_m"]
    model = untuned_model().fit(X, y)
    explanation, fitted = shap_values(model, X, background=X), model.predict(X)
    names = dams["dam"].tolist()

    def draw(dam: str) -> Figure:
        row = names.index(dam)
        # Fixed margins hold the axes still from dam to dam, and spare a pass of layout.
        figure = Figure(figsize=(WIDTH, 3.5))
        figure.set_layout_engine("none")
        plot_waterfall(explanation[row], ax=figure.add_axes((0.21, 0.15, 0.68, 0.67)))
        figure.suptitle(f"{dam}: fitted {fitted[row]:z.2f} m, measured {y[row]:.2f} m")
        return figure

    largest = names[y.argmax()]
    alt = "One bar for each input, end to end, from the mean prediction to that for the chosen dam."
    return Explorer("shap", draw, [Choice("dam", "Dam", sorted(names), default=largest)], alt=alt)
