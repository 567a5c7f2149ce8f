"""Asking a fitted model what drives its predictions: Shapley values and ICE curves.

These describe the model. They describe the real thing only as far as the model does.
"""

from collections.abc import Mapping
from itertools import product
from math import comb
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.inspection import partial_dependence
from sklearn.pipeline import Pipeline

from damlib._checks import check_choice, check_count
from damlib.augment import NoiseAugmentedRegressor

if TYPE_CHECKING:
    import shap

__all__ = ["coalition_values", "ice_curves", "importance", "shap_values", "shapley_value"]

_MOST_ROWS = 2_000_000


def coalition_values(
    model: Any, case: pd.Series, background: pd.DataFrame
) -> dict[frozenset[str], float]:
    """Return the mean prediction when only some of a case's inputs are known, for every such set.

    ``model`` is fitted, and ``case`` is one row of inputs. The unknown inputs take the values of
    each ``background`` row in turn. With d inputs that is 2^d predictions for each row, and more
    than two million in all are refused.

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> X = pd.DataFrame({"a": [0, 2, 1], "b": [0, 0, 3]})
    >>> model = LinearRegression().fit(X, 10 * X["a"] + X["b"])
    >>> value = coalition_values(model, X.iloc[1], X)
    >>> round(value[frozenset()]), round(value[frozenset({"a"})])
    (11, 21)
    """
    names = background.columns
    n_rows = 2 ** len(names) * len(background)
    if not 0 < n_rows <= _MOST_ROWS:
        raise ValueError(
            f"Brute force needs {n_rows:,} predictions here; it takes 1 to {_MOST_ROWS:,}."
        )
    known = np.array(list(product([False, True], repeat=len(names))))
    mixed = np.where(known[:, None], case[names].to_numpy(float), background.to_numpy(float))
    predicted = model.predict(pd.DataFrame(mixed.reshape(n_rows, -1), columns=names))
    means = predicted.reshape(len(known), -1).mean(axis=1, dtype=float)
    return {frozenset(names[mask]): float(mean) for mask, mean in zip(known, means, strict=True)}


def shapley_value(value: Mapping[frozenset[str], float], name: str) -> float:
    """Average what ``name`` adds over every order of arrival (Lundberg and Lee, 2017).

    Parameters
    ----------
    value : dict
        The value of every set of inputs, as from :func:`coalition_values`.
    name : str
        The input to be credited.

    Examples
    --------
    >>> value = {frozenset(): 0, frozenset("a"): 4, frozenset("b"): 2, frozenset("ab"): 10}
    >>> shapley_value(value, "a"), shapley_value(value, "b")
    (6.0, 4.0)
    """
    everyone = max(value, key=len)
    check_choice("name", name, sorted(everyone))
    d = len(everyone)
    if len(value) != 2**d:
        raise ValueError(f"{d} inputs make {2**d} sets, but value holds {len(value)}.")
    return sum(
        (value[known | {name}] - value[known]) / (d * comb(d - 1, len(known)))
        for known in value
        if name not in known
    )


def shap_values(
    model: Any, X: pd.DataFrame, background: pd.DataFrame | None = None
) -> "shap.Explanation":
    """Return the ``shap`` library's exact Shapley values for a fitted tree ensemble.

    Parameters
    ----------
    model : estimator
        A fitted forest, XGBoost or LightGBM model. It may sit inside pipelines and a
        :class:`~damlib.NoiseAugmentedRegressor`; the inputs explained are those that the trees see,
        with gaps filled.
    X : DataFrame
        The cases to explain.
    background : DataFrame, optional
        The rows that stand in for unknown inputs, as in :func:`coalition_values`. All of them are
        used. Without it, shap weighs the two sides of a split by their numbers of training rows.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    >>> tree = DecisionTreeRegressor().fit(X, 10 * X["a"] + X["b"])
    >>> shap_values(tree, X).values[3]
    array([5. , 0.5])
    """
    import shap

    trees, inputs = _unwrap(model, X)
    masker = None
    if background is not None:
        # Left to itself, shap would cut the background to 100 rows.
        masker = shap.maskers.Independent(_unwrap(model, background)[1], len(background))
    return shap.TreeExplainer(trees, masker)(inputs)


def _unwrap(model: Any, X: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    """Return the innermost model, and X as it reaches that model."""
    if isinstance(model, NoiseAugmentedRegressor):
        return _unwrap(model.estimator_, X)
    if isinstance(model, Pipeline):
        return _unwrap(model[-1], model[:-1].transform(X) if len(model) > 1 else X)
    return model, X


def importance(explanation: "shap.Explanation") -> pd.Series:
    """Return each input's mean absolute Shapley value, largest first.

    ``explanation`` is from :func:`shap_values`.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    >>> tree = DecisionTreeRegressor().fit(X, X["a"] - 10 * X["b"])
    >>> importance(shap_values(tree, X)).to_dict()
    {'b': 5.0, 'a': 0.5}
    """
    sizes = np.abs(explanation.values).mean(axis=0, dtype=float)
    return pd.Series(sizes, explanation.feature_names).sort_values(ascending=False, kind="stable")


def ice_curves(model: Any, X: pd.DataFrame, name: str, points: int = 40) -> pd.DataFrame:
    """Predict each case again as one input sweeps its range (Goldstein et al., 2015).

    ``model`` is fitted, ``X`` holds the cases, and ``name`` is the column to sweep.

    Returns
    -------
    DataFrame
        A row for each case and a column for each value of the input: ``points`` values from its
        least to its greatest, or its own values if it has fewer. The mean of the rows is the
        partial dependence.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    >>> tree = DecisionTreeRegressor().fit(X, 10 * X["a"] + X["b"])
    >>> ice_curves(tree, X, "a").head(2)
    a  0.0   1.0
    0  0.0  10.0
    1  1.0  11.0
    """
    check_choice("name", name, X.columns)
    check_count("points", points, 2)
    inner, inputs = _unwrap(model, X.astype(float))
    if inputs[name].isna().any():
        raise ValueError(f"{name} has gaps: fit the model inside fill_gaps.")
    result = partial_dependence(
        inner, inputs, [name], kind="individual", percentiles=(0, 1), grid_resolution=points
    )
    return pd.DataFrame(
        result["individual"][0], X.index, pd.Index(result["grid_values"][0], name=name)
    )
