"""A screening estimate of crest settlement, with an interval and a warning outside the data.

The model is the power law S = a·H^b, because no model in the book's comparison is clearly better.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from math import ceil, inf
from typing import Any

import numpy as np
import pandas as pd
from mapie.regression import CrossConformalRegressor
from sklearn.base import BaseEstimator
from sklearn.model_selection import KFold

from damlib._checks import check_count, check_number
from damlib._types import Floats
from damlib.baselines import PowerLawRegressor
from damlib.datasets import load_cfrd
from damlib.features import NUMERIC_FEATURES, one_hot_features
from damlib.tables.columns import CFRD, Number
from damlib.tables.schema import check_cases

__all__ = ["predict_settlement", "similar_dams"]

# What an estimate is, and is not. Every row of a result carries it.
SCOPE = (
    "Screening estimate, for concrete-face rockfill dams only, of crest settlement in the first "
    "years after construction (typically six). Not lifetime camber, not earthquake settlement, "
    "not a design."
)
# Settlements are recorded to 0.01 m, so a zero is taken as this where a ratio or a log is needed.
SMALLEST_M = 0.005

_TARGET = CFRD.target
_DESCRIPTION = (
    "height_m",
    "period_yr",
    "shape_factor",
    "void_ratio",
    "crest_length_m",
    "foundation_depth_m",
    "internal_settlement_m",
    "strength_class",
    "foundation",
)
# A proposed dam may be larger than any that exists: it is flagged, not refused.
_PROPOSED = replace(
    CFRD,
    columns=tuple(
        replace(column, largest=inf) if isinstance(column, Number) else column
        for column in CFRD.columns
        if column.name in _DESCRIPTION
    ),
)
_MOST_LEFT_OUT_SINGLY = 100


def conformal_model(
    model: BaseEstimator, cases: pd.DataFrame, coverage: float, score: str = "gamma"
) -> CrossConformalRegressor:
    """Fit ``model`` to height, and size its intervals by its errors on dams that it did not see.

    This is the jackknife of Barber et al. (2021): each dam is left out in turn or, past 100 dams,
    each tenth of them. The ``"gamma"`` score is the error over the estimate, so its intervals grow
    with the estimate and stay positive; ``"absolute"`` gives one width for every dam.

    Examples
    --------
    >>> model = conformal_model(PowerLawRegressor(), load_cfrd(), coverage=0.9)
    >>> estimate, interval = model.predict_interval([[100.0]], aggregate_point_predictions=None)
    >>> interval.shape
    (1, 2, 1)
    """
    check_number("coverage", coverage, 0, 1, strict=True)
    # Each end of the interval must be set by a case that was really seen.
    missed = round(1 - coverage, 15)
    needed = 2 * ceil(1 / max(min(missed, 1 - missed), 1e-15))
    if len(cases) < needed:
        raise ValueError(
            f"A coverage of {100 * coverage:g}% needs at least {needed} dams with a measured "
            f"settlement, but there are {len(cases)}."
        )
    folds = len(cases) if len(cases) <= _MOST_LEFT_OUT_SINGLY else 10
    splitter = KFold(folds, shuffle=True, random_state=0)
    conformal = CrossConformalRegressor(model, coverage, score, method="base", cv=splitter)
    measured = cases[_TARGET].to_numpy(dtype=float)
    return conformal.fit_conformalize(_heights(cases), np.where(measured, measured, SMALLEST_M))


def predict_settlement(
    dams: pd.DataFrame | Mapping[str, Any],
    *,
    coverage: float = 0.9,
    cases: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Estimate the crest settlement of concrete-face rockfill dams from their height.

    This is a screening estimate of the first years after construction (typically six). It is not
    lifetime camber, not earthquake settlement and not a design.

    Parameters
    ----------
    dams : DataFrame or dict
        Under the column names of :func:`damlib.load_cfrd`. Only ``height_m`` is required. The
        other values do not move the estimate, but are checked against the range of the cases.
    coverage : float
        The share of dams, like those measured, that the intervals should hold.
    cases : DataFrame, optional
        Measured dams to learn from in place of the book's. Rows with no settlement are not used.

    Returns
    -------
    DataFrame
        One row for each dam, on the same index: ``settlement_m``, ``lower_m`` and ``upper_m``; the
        same in per cent of height (``_pct``); ``in_range``; ``outside``, which names the values
        beyond the range of the cases; and ``note``, which says what the estimate is.

    Examples
    --------
    >>> result = predict_settlement({"height_m": [100, 280]})
    >>> result[["settlement_m", "lower_m", "upper_m", "in_range", "outside"]].round(2)
       settlement_m  lower_m  upper_m  in_range   outside
    0          0.18     0.04     0.45      True
    1          0.55     0.11     1.35     False  height_m
    """
    check_number("coverage", coverage, 0, 1, strict=True)
    table, measured = _proposed(dams), _measured(cases)
    if cases is None:
        model = _book_model(coverage)
    else:
        model = conformal_model(PowerLawRegressor(), measured, coverage)
    heights = _heights(table)
    estimate, interval = model.predict_interval(heights, aggregate_point_predictions=None)
    # At a low coverage the interval, which sits round the median, could miss the mean.
    lower, upper = np.minimum(interval[:, 0, 0], estimate), np.maximum(interval[:, 1, 0], estimate)
    metres = {"settlement": estimate, "lower": lower, "upper": upper}
    outside = _outside(table, measured)
    return pd.DataFrame(
        {
            **{f"{name}_m": values for name, values in metres.items()},
            **{f"{name}_pct": 100 * values / heights[:, 0] for name, values in metres.items()},
            "in_range": outside == "",
            "outside": outside,
            "note": pd.Categorical([SCOPE]).repeat(len(table)),
        },
        index=table.index,
    )


def similar_dams(
    dam: pd.DataFrame | Mapping[str, Any], count: int = 5, *, cases: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return the measured dams most like ``dam``, nearest first, on the values that it gives.

    Distance is in standard deviations of the logarithm of height, shape factor, void ratio and
    period, with height counted double. A different class of rock or foundation adds one to its
    square, and a gap in a measured dam is as far away as the average dam.

    Parameters
    ----------
    dam : DataFrame or dict
        One dam, as for :func:`predict_settlement`.
    count : int
        How many dams to return.
    cases : DataFrame, optional
        Measured dams to search in place of the book's.

    Examples
    --------
    >>> similar_dams({"height_m": 230}, count=2)["dam"].tolist()
    ['Shuibuya', 'Aguamilpa']
    """
    check_count("count", count)
    table, measured = _proposed(dam), _measured(cases)
    if len(table) != 1:
        raise ValueError(f"similar_dams takes one dam, not {len(table)}.")
    theirs, ours = (one_hot_features(t.reindex(columns=_DESCRIPTION)) for t in (measured, table))
    logs = np.log(theirs[NUMERIC_FEATURES])
    squares = (theirs - ours.iloc[0]) ** 2 / 2  # a different class differs in two columns
    squares[NUMERIC_FEATURES] = (logs - np.log(ours[NUMERIC_FEATURES].iloc[0])) ** 2 / logs.var()
    squares["H"] *= 2**2
    distance = squares.fillna(squares.mean()).sum(axis="columns").to_numpy()
    return measured.iloc[np.argsort(distance, kind="stable")[:count]]


def _heights(dams: pd.DataFrame) -> Floats:
    return dams[["height_m"]].to_numpy(dtype=float)


def _proposed(dams: pd.DataFrame | Mapping[str, Any]) -> pd.DataFrame:
    if not isinstance(dams, pd.DataFrame | pd.Series | Mapping):
        raise ValueError('Give dams as a DataFrame or a dict, such as {"height_m": 120}.')
    if not isinstance(dams, pd.DataFrame):
        one_dam = all(np.ndim(value) == 0 for _, value in dams.items())
        dams = pd.DataFrame([dict(dams)] if one_dam else dams)
    if "td_s" in dams:
        raise ValueError(f"This is a table of slopes in earthquakes. The model gives: {SCOPE}")
    check_cases(dams, _PROPOSED)
    if dams.empty:
        raise ValueError("There are no dams to predict.")
    return dams


def _measured(cases: pd.DataFrame | None) -> pd.DataFrame:
    if cases is None:
        return _book_dams()
    check_cases(cases, replace(CFRD, required=("height_m", _TARGET)))
    return cases.dropna(subset=_TARGET)


_book_dams = lru_cache(load_cfrd)


@lru_cache(maxsize=32)
def _book_model(coverage: float) -> CrossConformalRegressor:
    return conformal_model(PowerLawRegressor(), _book_dams(), coverage)


def _outside(dams: pd.DataFrame, cases: pd.DataFrame) -> pd.Categorical:
    """For each dam, the names of its values that no measured dam reaches."""
    shared = [name for name in _DESCRIPTION if name in dams and name in cases]
    pattern = np.zeros(len(dams), dtype=int)
    for bit, name in enumerate(shared):
        given, seen = dams[name], cases[name].dropna()
        if name in ("strength_class", "foundation"):
            inside = given.isin(seen.unique())
        else:
            inside = given.astype(float).between(seen.astype(float).min(), seen.astype(float).max())
        pattern |= (given.notna() & ~inside & (not seen.empty)).to_numpy(dtype=int) << bit
    codes, patterns = pd.factorize(pattern)
    names = [", ".join(n for bit, n in enumerate(shared) if each >> bit & 1) for each in patterns]
    return pd.Categorical.from_codes(codes, names)
