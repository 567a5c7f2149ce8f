"""The squirrel search as a scikit-learn search over hyperparameters."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.exceptions import FitFailedWarning
from sklearn.metrics import check_scoring
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted
from tqdm.auto import tqdm

from damlib._checks import check_choice, check_count
from damlib._types import Floats
from damlib.squirrel.fitness import Fitness
from damlib.squirrel.ranges import check_distributions, setting_from_key, setting_keys
from damlib.squirrel.search import squirrel_search

__all__ = ["SquirrelSearchCV"]


def _best_has(method: str) -> Callable[["SquirrelSearchCV"], bool]:
    def check(search: "SquirrelSearchCV") -> bool:
        if not search.refit:
            raise AttributeError(f"{method} needs refit=True.")
        return hasattr(getattr(search, "best_estimator_", search.estimator), method)

    return check


class SquirrelSearchCV(MetaEstimatorMixin, BaseEstimator):
    """Tune an estimator by the squirrel search, scoring each setting by cross-validation.

    It is used like scikit-learn's ``RandomizedSearchCV``. No setting is scored twice. XGBoost,
    LightGBM and random-forest regressors, alone or at the end of a pipeline, are scored by a faster
    route that gives the scores of ``cross_val_score``.

    Parameters
    ----------
    estimator : estimator
        The model to tune.
    param_distributions : dict
        For each setting, a SciPy distribution (``randint``, ``uniform``, ``loguniform``) or a list
        of choices. A squirrel's coordinate, from 0 to 1, picks that quantile.
    population_size, iterations, predator_probability, relocation
        As in :func:`squirrel_search`. At most ``population_size + iterations *
        (population_size - 1)`` settings are scored.
    scoring : str or callable, optional
        One score, the higher the better. By default, the estimator's own.
    cv : int, splitter or list of splits, optional
        Five folds by default. They are drawn once, so that every setting meets the same ones.
    refit : bool
        Whether to fit the best setting to all rows, which ``predict`` needs.
    n_jobs : int, optional
        Workers, through joblib. The answer does not depend on it.
    progress : bool
        Whether to show a progress bar.
    random_state : int or numpy.random.Generator, optional
        Seeds the squirrels. The estimator and the splitter keep their own seeds.

    Attributes
    ----------
    best_params_ : dict
        The winning setting, which is entry ``best_index_`` of ``cv_results_``.
    best_estimator_ : estimator
        The model with that setting, fitted to all rows.
    best_score_ : float
        Its mean score on the folds. It was the best of many tries, so it flatters: judge the tuned
        model on rows that the search never saw.
    cv_results_ : dict
        One entry for each distinct setting, in the order tried: ``params``, ``param_<name>``,
        ``iteration``, ``split<k>_test_score``, and ``mean_``, ``std_`` and ``rank_test_score``.
        A setting that failed has a mean of NaN and is ranked last.
    best_scores_ : ndarray
        The best score after 0, 1, ... ``iterations`` iterations.

    Examples
    --------
    >>> from scipy.stats import randint
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X = np.tile(np.arange(4), 10).reshape(-1, 1)
    >>> search = SquirrelSearchCV(DecisionTreeRegressor(), {"max_depth": randint(1, 3)},
    ...                           random_state=0).fit(X, X.ravel())
    >>> search.best_params_, len(search.cv_results_["params"])
    ({'max_depth': 2}, 2)
    """

    def __init__(
        self,
        estimator: Any,
        param_distributions: Mapping[str, Any],
        *,
        population_size: int = 20,
        iterations: int = 10,
        predator_probability: float = 0.1,
        relocation: str = "own_position",
        scoring: Any = None,
        cv: Any = None,
        refit: bool = True,
        n_jobs: int | None = None,
        progress: bool = False,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.estimator = estimator
        self.param_distributions = param_distributions
        self.population_size = population_size
        self.iterations = iterations
        self.predator_probability = predator_probability
        self.relocation = relocation
        self.scoring = scoring
        self.cv = cv
        self.refit = refit
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, *, groups: Any = None, **fit_params: Any) -> Self:
        """Search. ``groups`` goes to the splitter, and ``fit_params`` to the estimator's fit."""
        ranges = self.param_distributions
        check_distributions(ranges, self.estimator)
        check_count("iterations", self.iterations, 0)
        check_choice("refit", self.refit, (True, False))
        if isinstance(self.scoring, list | tuple | set | dict):
            raise ValueError("scoring must be one score: the squirrels can follow only one.")
        if y is None and get_tags(self.estimator).target_tags.required:
            raise ValueError("This estimator requires y to be passed, but the target y is None.")
        X, y, groups = indexable(X, y, groups)
        splitter = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        splits = list(splitter.split(X, y, groups))
        if not splits:
            raise ValueError("cv gave no splits. A generator of splits can be used only once.")
        fitness = Fitness(
            self.estimator, list(ranges), X, y, splits, self.scoring, self.n_jobs, fit_params
        )
        scores: dict[tuple[Any, ...], Floats] = {}
        new_counts: list[int] = []

        def loss(positions: Floats) -> list[float]:
            keys = setting_keys(ranges, positions)
            new = [key for key in dict.fromkeys(keys) if key not in scores]
            if new:
                scores.update(
                    zip(new, fitness([setting_from_key(ranges, k) for k in new]), strict=True)
                )
            new_counts.append(len(new))
            bar.update()
            return [-scores[key].mean() for key in keys]

        with tqdm(total=self.iterations + 1, disable=not self.progress, leave=False) as bar:
            try:
                result = squirrel_search(
                    loss,
                    [(0, 1)] * len(ranges),
                    population_size=self.population_size,
                    iterations=self.iterations,
                    predator_probability=self.predator_probability,
                    relocation=self.relocation,
                    vectorised=True,
                    random_state=self.random_state,
                )
            except ValueError:
                if fitness.last_error is None:
                    raise
                fitness.last_error.add_note("Every setting failed; this was the last to be tried.")
                raise fitness.last_error from None
        if fitness.last_error:
            message = f"Some settings failed and were ranked last: {fitness.last_error}"
            warnings.warn(message, FitFailedWarning, stacklevel=2)

        settings = [setting_from_key(ranges, key) for key in scores]
        self.cv_results_ = _results(settings, np.array(list(scores.values())), new_counts)
        self.best_index_ = int(self.cv_results_["rank_test_score"].argmin())
        self.best_params_ = settings[self.best_index_]
        self.best_score_, self.best_scores_ = -result.fun, -result.best_values
        self.n_splits_ = len(splits)
        self.__dict__.pop("best_estimator_", None)
        if self.refit:
            best = clone(self.estimator).set_params(**clone(self.best_params_, safe=False))
            self.best_estimator_ = best.fit(X, y, **fit_params)
        return self

    @available_if(_best_has("predict"))
    def predict(self, X: Any) -> Any:
        """Predict with the best estimator."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    @available_if(_best_has("predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        """Give the best classifier's probabilities."""
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    @available_if(_best_has("decision_function"))
    def decision_function(self, X: Any) -> Any:
        """Give the best classifier's decision values."""
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)

    @available_if(_best_has("fit"))
    def score(self, X: Any, y: Any = None) -> float:
        """Score the best estimator by ``scoring``."""
        check_is_fitted(self)
        return check_scoring(self.best_estimator_, self.scoring)(self.best_estimator_, X, y)

    @property
    def classes_(self) -> Any:
        """The classes, for a classifier."""
        return self.best_estimator_.classes_

    @property
    def n_features_in_(self) -> int:
        """The number of inputs."""
        return self.best_estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        """The inputs' names, if they had any."""
        return self.best_estimator_.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags, inner = super().__sklearn_tags__(), deepcopy(get_tags(self.estimator))
        tags.estimator_type, tags.input_tags = inner.estimator_type, inner.input_tags
        tags.classifier_tags, tags.regressor_tags = inner.classifier_tags, inner.regressor_tags
        tags.target_tags = inner.target_tags
        return tags


def _results(
    settings: Sequence[dict[str, Any]], scores: Floats, new_counts: list[int]
) -> dict[str, Any]:
    means = scores.mean(axis=1)
    losses = np.where(np.isfinite(means), -means, np.inf)
    return {
        "params": settings,
        **{f"param_{name}": [setting[name] for setting in settings] for name in settings[0]},
        "iteration": np.repeat(np.arange(len(new_counts)), new_counts),
        **{f"split{fold}_test_score": column for fold, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": rankdata(losses, method="min").astype(int),
    }
