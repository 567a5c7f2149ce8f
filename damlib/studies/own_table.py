"""A quick comparison of the book's methods on a reader's table of either kind."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyRegressor

from damlib.settlement import predict_settlement
from damlib.studies.contenders import on_inputs, simple_models, six_inputs
from damlib.studies.learners import untuned_methods
from damlib.tables.columns import CFRD, SLOPES, Kind
from damlib.validation import evaluate, repeated_folds

__all__: list[str] = []

_FEWEST_CASES = 15
# What a prediction for a table of slopes is, and is not.
SLOPES_SCOPE = (
    "Screening estimates of slope displacement in an earthquake, learned from this table alone "
    "with default settings. Not a design."
)
_FOLDS, _REPEATS, _COVERAGE = 5, 2, 0.9


def kind_of(cases: pd.DataFrame) -> Kind:
    """Tell which kind of table :func:`damlib.read_cases` returned.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> kind_of(load_cfrd()).target
    'crest_settlement_m'
    """
    return SLOPES if SLOPES.target in cases else CFRD


def _slope_inputs(slopes: pd.DataFrame) -> pd.DataFrame:
    return slopes[[name for name in SLOPES.required if name != SLOPES.target]]


def _models(kind: Kind) -> dict[str, BaseEstimator]:
    models: dict[str, BaseEstimator] = {"Training mean": DummyRegressor()}
    if kind is CFRD:
        models["Power law"] = simple_models()["Power law"]
    inputs = six_inputs if kind is CFRD else _slope_inputs
    return models | {name: on_inputs(inputs, model) for name, model in untuned_methods().items()}


def compare_methods(
    cases: pd.DataFrame, report: Callable[[float], None] = lambda share: None
) -> pd.DataFrame:
    """Cross-validate the seven methods, untuned, and the baselines: two repeats of five folds.

    Parameters
    ----------
    cases : DataFrame
        From :func:`damlib.read_cases`.
    report : callable
        Called with the share of the work that is done.

    Returns
    -------
    DataFrame
        As from :func:`damlib.validation.evaluate`. Rows with no measurement are predicted from all
        the others, and have a gap in ``observed``.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> compare_methods(load_cfrd().head(9))
    Traceback (most recent call last):
    ValueError: Comparing methods needs at least 15 rows with crest_settlement_m, not 9.
    """
    kind = kind_of(cases)
    y = cases[kind.target]
    measured, unmeasured = np.flatnonzero(y.notna()), np.flatnonzero(y.isna())
    if len(measured) < _FEWEST_CASES:
        raise ValueError(
            f"Comparing methods needs at least {_FEWEST_CASES} rows with {kind.target}, "
            f"not {len(measured)}."
        )
    folds = repeated_folds(len(measured), _FOLDS, _REPEATS)
    splits = [(measured[train], measured[test]) for train, test in folds]
    splits += [(measured, unmeasured)] if len(unmeasured) else []
    models, lines = _models(kind), []
    for name, model in models.items():
        lines.append(evaluate({name: model}, cases, y, splits, progress=False))
        report(len(lines) / len(models))
    return pd.concat(lines, ignore_index=True)


def prediction_table(cases: pd.DataFrame, compared: pd.DataFrame | None = None) -> pd.DataFrame:
    """Put ``cases`` beside their predictions, with a note of what those are.

    Rockfill dams get :func:`damlib.predict_settlement`, which learns from the book's dams. The
    result of :func:`compare_methods` adds each method's mean prediction, made without that row.

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> prediction_table(load_cfrd()).columns[-3:].tolist()
    ['in_range', 'outside', 'note']
    """
    table = cases.reset_index(drop=True).dropna(axis="columns", how="all")
    if compared is not None:
        by_method = compared.pivot_table("predicted", "row", "model", sort=False)
        table = table.join(by_method.add_suffix(" (m)"))
    if kind_of(cases) is SLOPES:
        return table.assign(note=SLOPES_SCOPE)
    return table.assign(coverage=_COVERAGE).join(predict_settlement(table, coverage=_COVERAGE))
