"""The fitness of many settings of one estimator: their scores on the same folds."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.metrics import check_scoring, get_scorer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.parallel import Parallel, delayed

from damlib._types import Floats
from damlib.augment import NoiseAugmentedRegressor, noisy_copies
from damlib.squirrel.shortcuts import shortcut_for
from damlib.validation import Split

__all__: list[str] = []

Setting = Mapping[str, Any]


class _Echo(RegressorMixin, BaseEstimator):
    """Lets a scikit-learn scorer score predictions that are already made."""

    def predict(self, X: Floats) -> Floats:
        return X


def _innermost(estimator: Any) -> tuple[Any, str]:
    """Return the model inside pipelines and augmentation, and the prefix of its settings."""
    if type(estimator) is Pipeline:
        name, inner = estimator.steps[-1]
    elif type(estimator) is NoiseAugmentedRegressor:
        name, inner = "estimator", estimator.estimator
    else:
        return estimator, ""
    model, prefix = _innermost(inner)
    return model, f"{name}__{prefix}"


def _as_the_model_sees(estimator: Any, X: Any, y: Any, X_test: Any) -> tuple[Any, Any, Any]:
    """Put one fold through every step that comes before the innermost model."""
    if type(estimator) is Pipeline:
        if len(estimator) > 1:
            steps = clone(estimator[:-1])
            X, X_test = steps.fit_transform(X, y), steps.transform(X_test)
        return _as_the_model_sees(estimator[-1], X, y, X_test)
    if type(estimator) is NoiseAugmentedRegressor:
        settings = clone(estimator).get_params(deep=False)
        inner = settings.pop("estimator")
        more = noisy_copies(X, y, **settings)
        return _as_the_model_sees(inner, more.X, more.y, X_test)
    return X, y, X_test


def _is_numeric(table: Any, ndim: int) -> bool:
    if not isinstance(table, np.ndarray | pd.DataFrame | pd.Series) or table.ndim != ndim:
        return False
    dtypes = table.dtypes if isinstance(table, pd.DataFrame) else [table.dtype]
    return all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in dtypes)


class Fitness:
    """Score settings of ``estimator`` on fixed folds, exactly as ``cross_val_score`` would.

    When only the settings of an XGBoost, LightGBM or random-forest regressor vary, the data are
    numeric and ``scoring`` is a name, each fold is prepared once (see ``shortcuts``).

    Attributes
    ----------
    fast : bool
        Whether that is so.
    last_error : Exception or None
        The latest error raised by a setting that failed.

    Examples
    --------
    >>> from sklearn.dummy import DummyRegressor
    >>> fitness = Fitness(DummyRegressor(), ["strategy"], [[0]] * 4, [0, 0, 6, 3],
    ...                   [([0, 1, 2], [3])], "neg_mean_absolute_error")
    >>> fitness([{"strategy": "mean"}, {"strategy": "median"}])
    array([[-1.],
           [-3.]])
    """

    def __init__(
        self,
        estimator: Any,
        searched: Collection[str],
        X: Any,
        y: Any,
        splits: Sequence[Split],
        scoring: Any = None,
        n_jobs: int | None = None,
        fit_params: Setting | None = None,
    ) -> None:
        self.estimator, self.X, self.y, self.splits = estimator, X, y, splits
        self.scorer = check_scoring(estimator, scoring)
        self.n_jobs, self.fit_params = n_jobs, fit_params
        self.last_error: Exception | None = None
        model, self.prefix = _innermost(estimator)
        shortcut = shortcut_for(model, [name.removeprefix(self.prefix) for name in searched])
        plain = isinstance(scoring, str | None) and not fit_params
        self.folds = self._prepare(shortcut, model) if shortcut and plain else []
        self.fast = bool(self.folds)
        if self.fast:
            self.scorer = get_scorer(scoring or "r2")

    def _prepare(self, shortcut: Any, model: Any) -> list[tuple[Any, Any]]:
        folds = []
        for train, test in self.splits:
            X, y, X_test = _as_the_model_sees(
                self.estimator,
                _safe_indexing(self.X, train),
                _safe_indexing(self.y, train),
                _safe_indexing(self.X, test),
            )
            if not (_is_numeric(X, 2) and _is_numeric(y, 1)):
                return []
            arrays = [np.array(values, dtype=float) for values in (X, y, X_test)]
            folds.append((shortcut(model, *arrays), np.asarray(_safe_indexing(self.y, test))))
        return folds

    def __call__(self, settings: Sequence[Setting]) -> Floats:
        """Return a row of fold scores for each setting, with NaN where it failed."""
        if self.fast:
            # A prepared fold cannot move to another process, so each gets a thread.
            jobs = (delayed(self._score_fold)(*fold, settings) for fold in self.folds)
            return np.transpose(Parallel(self.n_jobs, require="sharedmem")(jobs))
        shared = (self.X, self.y, self.splits, self.scorer, self.fit_params)
        jobs = (delayed(_cross_validate)(self.estimator, setting, *shared) for setting in settings)
        scores, errors = zip(*Parallel(self.n_jobs)(jobs), strict=True)
        self.last_error = next(filter(None, errors), self.last_error)
        return np.array(scores)

    def _score_fold(self, fold: Any, observed: Floats, settings: Sequence[Setting]) -> Floats:
        scores = np.full(len(settings), np.nan)
        for row, setting in enumerate(settings):
            own = {name.removeprefix(self.prefix): value for name, value in setting.items()}
            try:
                scores[row] = self.scorer(_Echo(), fold.predict(own), observed)
            except Exception as error:
                self.last_error = error
        return scores


def _cross_validate(
    estimator: Any, setting: Setting, X: Any, y: Any, splits: Any, scorer: Any, fit_params: Any
) -> tuple[Floats, Exception | None]:
    model = clone(estimator).set_params(**clone(dict(setting), safe=False))
    try:
        return cross_val_score(
            model, X, y, cv=splits, scoring=scorer, params=fit_params, error_score="raise"
        ), None
    except Exception as error:
        return np.full(len(splits), np.nan), error
