"""Tuning the three ensembles on five folds, against mealpy's search over ``cross_val_score``.

The table is simulated, and has the shape of the augmented dams: 295 rows, four measured inputs and
five flags. The ranges are those of the replication. The peers' environment has no damlib, so they
are stated here.
"""

import numpy as np

from benchmarks.cases.squirrel import run_mealpy
from benchmarks.harness import Case, Peer, timed

SCORING = "neg_root_mean_squared_error"


def table(seed):
    """Return 295 training rows and 2,000 test rows."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.random((2295, 4)), rng.integers(2, size=(2295, 5))])
    y = X[:, 0] ** 2 * (1 + X[:, 4]) + 0.3 * X[:, 1] + rng.normal(0, 0.1, len(X))
    return X[:295], y[:295], X[295:], y[295:]


def ensembles():
    """Return each model with its ranges."""
    from lightgbm import LGBMRegressor
    from scipy.stats import loguniform, randint, uniform
    from sklearn.ensemble import RandomForestRegressor
    from xgboost import XGBRegressor

    same = {"n_jobs": 1, "random_state": 0}
    trees = {"n_estimators": randint(20, 151)}
    boosting = trees | {"learning_rate": loguniform(0.01, 0.3), "reg_lambda": loguniform(0.1, 10)}
    boosting["subsample"] = uniform(0.5, 0.5)
    forest = trees | {"max_depth": randint(2, 11), "max_features": randint(1, 10)}
    forest |= {"min_samples_split": randint(2, 11), "min_samples_leaf": randint(1, 6)}
    lgbm = LGBMRegressor(subsample_freq=1, force_col_wise=True, verbose=-1, **same)
    return [
        (XGBRegressor(max_bin=64, **same), boosting | {"max_depth": randint(2, 7)}),
        (lgbm, boosting | {"num_leaves": randint(4, 17)}),
        (RandomForestRegressor(**same), forest),
    ]


def trial(tune, budget, seed):
    X, y, new, truth = table(seed)
    population, iterations = map(int, budget.split(" × "))
    models = ensembles()
    seconds, fitted = timed(
        lambda: [
            tune(model, ranges, X, y, population, iterations, seed) for model, ranges in models
        ]
    )
    return seconds, np.mean([np.sqrt(np.mean((m.predict(new) - truth) ** 2)) for m in fitted])


def tune_with_damlib(model, ranges, X, y, population, iterations, seed):
    from damlib import SquirrelSearchCV

    budget = {"population_size": population, "iterations": iterations}
    return SquirrelSearchCV(model, ranges, scoring=SCORING, random_state=seed, **budget).fit(X, y)


def tune_with_mealpy(model, ranges, X, y, population, iterations, seed):
    from scipy.stats import rv_discrete
    from sklearn.model_selection import cross_val_score

    def configure(position):
        for (name, distribution), share in zip(ranges.items(), position, strict=True):
            value = distribution.ppf(share)
            whole = isinstance(distribution.dist, rv_discrete)
            model.set_params(**{name: int(value) if whole else value})
        return model

    def loss(position):
        return -cross_val_score(configure(position), X, y, scoring=SCORING).mean()

    box = [1e-9] * len(ranges), [1 - 1e-9] * len(ranges)
    return configure(run_mealpy(loss, *box, population, iterations, seed).solution).fit(X, y)


CASE = Case(
    title="Tuning XGBoost, LightGBM and a forest (size: squirrels × iterations)",
    sizes=["12 × 10"],
    error="mean test RMSE",
    ours=lambda budget, seed: trial(tune_with_damlib, budget, seed),
    peers={
        "mealpy over cross_val_score": Peer(
            lambda budget, seed: trial(tune_with_mealpy, budget, seed), target=2
        )
    },
    seeds=3,
    rounds=1,  # a turn takes minutes
)
