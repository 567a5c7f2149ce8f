"""The book's seven methods, each with a small search that sees only its own training dams."""

from collections.abc import Iterable
from typing import Any

from scipy.stats import randint
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV, KFold

from damlib.anfis import ANFISRegressor
from damlib.gep import GEPRegressor
from damlib.gmdh import GMDHRegressor
from damlib.mars import MARSRegressor
from damlib.published import li
from damlib.squirrel import SquirrelSearchCV
from damlib.studies.contenders import on_inputs, six_inputs

__all__ = ["SQUIRRELS", "tuned_methods"]

_ENSEMBLES = {"XGBoost": "XGBoost", "LightGBM": "LGBM", "Random forest": "RF"}

_INNER_FOLDS = 3

#: The settings of the ensembles' search, fixed before it was run: a few squirrels in chapter 2's
#: ranges.
SQUIRRELS: dict[str, Any] = {
    "inner_folds": _INNER_FOLDS,
    "population_size": 6,
    "iterations": 3,
    "ranges": li.RANGES,
}
# The other methods' search, also fixed beforehand: each setting of a small grid.
GRIDS: dict[str, Any] = {
    "inner_folds": _INNER_FOLDS,
    "ANFIS": {"n_clusters": [2, 4, 8]},
    "GEP": {"n_genes": [1, 3]},
    "MARS": {"max_degree": [1, 2], "penalty": [2, 4]},
    "GMDH": {"max_layers": [1, 2, 4]},
}


def untuned_methods() -> dict[str, BaseEstimator]:
    """The seven methods at their default settings, seeded.

    Examples
    --------
    >>> list(untuned_methods())
    ['ANFIS', 'GEP', 'XGBoost', 'LightGBM', 'Random forest', 'MARS', 'GMDH']
    """
    return {
        "ANFIS": ANFISRegressor(random_state=0),
        "GEP": GEPRegressor(random_state=0),
        "XGBoost": li.ensemble("XGBoost"),
        # Its default of 20 rows a leaf would leave 39 inner training dams unsplit.
        "LightGBM": li.ensemble("LGBM", min_child_samples=4),
        "Random forest": li.ensemble("RF"),
        "MARS": MARSRegressor(),
        "GMDH": GMDHRegressor(random_state=0),
    }


def _search(name: str, model: BaseEstimator) -> BaseEstimator:
    inner = KFold(_INNER_FOLDS, shuffle=True, random_state=0)
    judging = {"cv": inner, "scoring": "neg_mean_squared_error"}
    if name not in _ENSEMBLES:
        return GridSearchCV(model, GRIDS[name], **judging)
    ranges = li.search_ranges(_ENSEMBLES[name])
    if "max_features" in ranges:
        ranges["max_features"] = randint(1, 7)  # six inputs here, not nine
    budget = {key: SQUIRRELS[key] for key in ("population_size", "iterations")}
    return SquirrelSearchCV(model, ranges, random_state=0, **budget, **judging)


def tuned_methods(names: Iterable[str]) -> dict[str, BaseEstimator]:
    """The named methods as models of a table of dams, each tuned whenever it is fitted.

    The ``names`` are any of ANFIS, GEP, XGBoost, LightGBM, Random forest, MARS and GMDH.

    Examples
    --------
    >>> tuned_methods(["MARS"])["MARS"]["model"].param_grid
    {'max_degree': [1, 2], 'penalty': [2, 4]}
    """
    methods = untuned_methods()
    return {name: on_inputs(six_inputs, _search(name, methods[name])) for name in names}
