"""Telling a real difference between two models from the luck of the folds."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from damlib._checks import check_choice, check_number
from damlib._types import Floats
from damlib.validation import summarise

__all__ = ["Difference", "corrected_t_test", "fold_errors", "holm", "league_table"]


class Difference(NamedTuple):
    """A mean difference, with its 95% confidence interval and its two-sided p-value.

    Attributes
    ----------
    mean : float
        The difference, in the unit of the values tested.
    low : float
        The lower end of its interval.
    high : float
        The upper end.
    p : float
        The p-value.

    Examples
    --------
    >>> mean, low, high, p = corrected_t_test([1, 2, 3, 2, 0, 4], 1 / 4)
    >>> mean, round(low, 2), round(high, 2)
    (2.0, -0.35, 4.35)
    """

    mean: float
    low: float
    high: float
    p: float


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> Difference:
    """The paired t-test for overlapping folds (Nadeau and Bengio 2003).

    For J ``differences`` of variance s², one for each split, the variance of their mean is taken as
    (1/J + ``test_to_train``) s², where ``test_to_train`` is the ratio of test rows to training
    rows. Zero gives the ordinary test.

    Examples
    --------
    >>> gaps = [1, 2, 3, 2, 0, 4]
    >>> round(corrected_t_test(gaps, 0).p, 3), round(corrected_t_test(gaps, 1 / 4).p, 3)
    (0.018, 0.08)
    """
    check_number("test_to_train", test_to_train, 0)
    values = np.asarray(differences, dtype=float)
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        raise ValueError("differences must be a list of at least two finite numbers.")
    mean = float(values.mean())
    error = np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1))
    if error == 0:
        return Difference(mean, mean, mean, float(mean == 0))
    student = stats.t(len(values) - 1)
    margin = float(student.ppf(0.975) * error)
    return Difference(mean, mean - margin, mean + margin, float(2 * student.sf(abs(mean) / error)))


def holm(p_values: ArrayLike) -> Floats:
    """Raise ``p_values`` by Holm's step-down rule, to allow for having made several tests.

    Examples
    --------
    >>> holm([0.01, 0.04, 0.03])
    array([0.03, 0.06, 0.06])
    """
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    raised = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(raised, 1)[np.argsort(order)]


def fold_errors(predictions: pd.DataFrame) -> pd.DataFrame:
    """Each model's squared error on each split, scaled so that a column's mean is its pooled MSE.

    ``predictions`` is from :func:`damlib.validation.evaluate`.

    Examples
    --------
    >>> lines = {"model": "m", "split": [0, 1], "observed": [0, 0], "predicted": [1, 3]}
    >>> fold_errors(pd.DataFrame(lines))["m"].tolist()
    [1.0, 9.0]
    """
    squared = (predictions["predicted"] - predictions["observed"]) ** 2
    by_split = squared.groupby([predictions["split"], predictions["model"]])
    return by_split.sum().unstack() / by_split.size().unstack().mean()


def league_table(predictions: pd.DataFrame, reference: str = "Power law") -> pd.DataFrame:
    """Rank the models of a cross-validation, and test each against ``reference``.

    Parameters
    ----------
    predictions : DataFrame
        From :func:`damlib.validation.evaluate`, on repeated k-fold splits.
    reference : str
        The name of the model to beat.

    Returns
    -------
    DataFrame
        Best first: pooled ``rmse``, ``mae`` and ``r2``; ``change``, the RMSE's change from the
        reference's in per cent, with its 95% interval from ``low`` to ``high``; and ``p``,
        from :func:`corrected_t_test`, with no allowance for the number of models.

    Examples
    --------
    >>> from damlib.studies.comparison import comparison_results
    >>> league_table(comparison_results()).columns.tolist()
    ['rmse', 'mae', 'r2', 'change', 'low', 'high', 'p']
    """
    errors = fold_errors(predictions)
    check_choice("reference", reference, errors.columns)
    own = predictions[predictions["model"] == reference]
    tested = len(own) / len(errors)
    ratio = tested / (own["row"].nunique() - tested)
    tests = pd.DataFrame(
        [corrected_t_test(errors[name] - errors[reference], ratio) for name in errors],
        index=errors.columns,
    )
    relative_mse = 1 + tests[["mean", "low", "high"]] / errors[reference].mean()
    changes = 100 * (relative_mse.clip(lower=0) ** 0.5 - 1).rename(columns={"mean": "change"})
    scores = summarise(predictions)[["rmse", "mae", "r2"]]
    return scores.join(changes).join(tests["p"]).sort_values("rmse")
