"""Rebuilding and scoring the models that the searches of :mod:`damlib.studies.tuning` chose.

``results`` are those of ``TUNING``, ``GROUPED_TUNING`` or ``PERCENT_TUNING``. A search is named by
its ``model`` and its ``population`` of squirrels.
"""

import json
from collections.abc import Iterable

import pandas as pd
from sklearn.pipeline import Pipeline

from damlib.published import li
from damlib.validation import summarise

__all__ = ["final_lines", "predict_tuned", "score_table", "settled_at", "tuned_model"]


def final_lines(results: pd.DataFrame) -> pd.DataFrame:
    """Return the last line of each search, indexed by model and population.

    Examples
    --------
    >>> from damlib.studies.tuning import TUNING
    >>> len(final_lines(TUNING.results()))
    12
    """
    return results.groupby(["model", "population"], sort=False).last()


def best_runs(results: pd.DataFrame) -> pd.DataFrame:
    """Return, for each model, the last line of the search that reached the lowest RMSE.

    Examples
    --------
    >>> from damlib.studies.tuning import TUNING
    >>> best_runs(TUNING.results()).index.tolist()
    ['XGBoost', 'RF', 'LGBM']
    """
    lines = final_lines(results).reset_index()
    return lines.loc[lines.groupby("model", sort=False)["cv_rmse"].idxmin()].set_index("model")


def settled_at(results: pd.DataFrame, tolerance: float = 0.01) -> pd.Series:
    """Return the first iteration at which each search was within ``tolerance`` of its last RMSE.

    ``tolerance`` is a share of that RMSE: 0.01 is 1%.

    Examples
    --------
    >>> run = {"model": "RF", "population": 25, "iteration": [0, 1, 2], "cv_rmse": [2, 1.005, 1]}
    >>> settled_at(pd.DataFrame(run)).to_dict()
    {('RF', 25): 1}
    """
    keys = ["model", "population"]
    last = results.groupby(keys)["cv_rmse"].transform("min")
    close = results[results["cv_rmse"] <= (1 + tolerance) * last]
    return close.groupby(keys, sort=False)["iteration"].min()


def tuned_model(results: pd.DataFrame, model: str, population: int) -> Pipeline:
    """Return the pipeline that one search chose, not yet fitted.

    Examples
    --------
    >>> from damlib.studies.tuning import GROUPED_TUNING
    >>> list(tuned_model(GROUPED_TUNING.results(), "XGBoost", 25).named_steps)
    ['fill', 'model']
    """
    settings = final_lines(results)["settings"]
    if (model, population) not in settings:
        raise ValueError(f"These results hold no search of {model} with {population} squirrels.")
    return li.augmented_model(model, json.loads(settings[model, population]))


def predict_tuned(
    results: pd.DataFrame, searches: Iterable[tuple[str, int]], cases: pd.DataFrame, unit: str = "m"
) -> pd.DataFrame:
    """Fit each search's winner to the training dams, and predict both sets.

    ``searches`` are pairs of model and population. ``cases`` and ``unit`` (``"m"`` or ``"pct"``)
    are the dams and the unit that they were run on. The training ``set`` is the rows that the
    model was fitted to, copies included; the test set is the held-out dams alone.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> from damlib.studies.tuning import GROUPED_TUNING
    >>> table = predict_tuned(GROUPED_TUNING.results(), [("LGBM", 25)], load_cfrd())
    >>> table.groupby(["model", "set"]).size().to_dict()
    {('LGBM-25', 'test'): 15, ('LGBM-25', 'training'): 295}
    """
    X, y = li.inputs_and_target(cases, unit)
    train, test = li.split(len(y))
    rows = li.augmented_rows(X.iloc[train], y[train])
    sets = {"training": (rows.X, rows.y), "test": (X.iloc[test], y[test])}
    tables = []
    for model, population in searches:
        fitted = tuned_model(results, model, population).fit(X.iloc[train], y[train])
        for name, (inputs, observed) in sets.items():
            lines = {"observed": observed, "predicted": fitted.predict(inputs).astype(float)}
            tables.append(pd.DataFrame({"model": f"{model}-{population}", "set": name, **lines}))
    return pd.concat(tables, ignore_index=True)


def score_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the five measures of Li et al.: models down, and ``(set, measure)`` across.

    ``predictions`` is from :func:`predict_tuned`.

    Examples
    --------
    >>> lines = {"model": "m", "set": "test", "observed": [1, 2], "predicted": [2, 3]}
    >>> score_table(pd.DataFrame(lines))["test"]
            r2  rmse  mae    vaf  a20
    model
    m     -3.0   1.0  1.0  100.0  0.0
    """
    sets = predictions.groupby("set", sort=False)
    return pd.concat({name: summarise(lines)[list(li.MEASURES)] for name, lines in sets}, axis=1)
