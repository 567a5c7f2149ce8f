"""Faster ways to fit one tree ensemble to one fold many times, with unchanged predictions.

On a few hundred rows, most of the time of ``fit`` goes on checking and converting the same data
again. Each class here does that once, and then answers ``predict(setting)`` through its library's
public interface. ``KNOWN`` names the settings that it handles; any other is left to ``fit``.
"""

from collections.abc import Collection, Mapping
from functools import lru_cache
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.tree import DecisionTreeRegressor

from damlib._checks import check_count
from damlib._types import Floats

__all__: list[str] = []

_BOOSTING = frozenset(
    {"n_estimators", "learning_rate", "max_depth", "subsample", "colsample_bytree", "max_bin"}
    | {"reg_alpha", "reg_lambda", "min_child_weight", "verbosity"}
)
_BINNINGS_KEPT = 8
_FOREST_BYTES_KEPT = 2**25  # for each fold


class _XGBoostFold:
    """Bin the training rows once, and boost through the native loop."""

    KNOWN = _BOOSTING | {
        *("gamma", "colsample_bylevel", "colsample_bynode", "max_leaves", "grow_policy"),
        *("max_delta_step", "tree_method"),
    }

    def __init__(self, model: Any, X: Floats, y: Floats, X_test: Floats) -> None:
        import xgboost

        @lru_cache(_BINNINGS_KEPT)
        def binned(max_bin: int | None) -> xgboost.DMatrix:
            return xgboost.QuantileDMatrix(X, y, max_bin=max_bin, nthread=model.n_jobs)

        def data(params: dict[str, Any]) -> xgboost.DMatrix:
            if params["tree_method"] in ("exact", "approx"):
                # Training by "approx" leaves its mark on the matrix, so it cannot be used again.
                return xgboost.DMatrix(X, y, nthread=model.n_jobs)
            return binned(params["max_bin"])

        self.data, self.new_booster, self.X_test = data, xgboost.Booster, X_test
        self.base = model.get_xgb_params() | {"n_estimators": model.get_num_boosting_rounds()}

    def predict(self, setting: Mapping[str, Any]) -> Floats:
        params = {**self.base, **setting}
        rounds = params.pop("n_estimators")
        data = self.data(params)
        booster = self.new_booster(params, [data])
        for number in range(rounds):
            booster.update(data, number)
        return booster.inplace_predict(self.X_test)


class _LightGBMFold:
    """Bin the training rows once, and boost through the native loop."""

    KNOWN = _BOOSTING | {
        *("num_leaves", "min_child_samples", "min_split_gain", "subsample_freq"),
        *("verbose", "deterministic", "force_col_wise", "force_row_wise"),
    }
    # Binning drops the columns that no leaf of the least size could split, and takes the seed.
    _BINNING = ("max_bin", "min_child_samples", "random_state", "verbose", "verbosity", "n_jobs")

    def __init__(self, model: Any, X: Floats, y: Floats, X_test: Floats) -> None:
        import joblib
        import lightgbm

        @lru_cache(_BINNINGS_KEPT)
        def binned(**params: Any) -> lightgbm.Dataset:
            return lightgbm.Dataset(X, y, params=params, free_raw_data=False).construct()

        self.binned, self.new_booster, self.X_test = binned, lightgbm.Booster, X_test
        self.base = {name: value for name, value in model.get_params().items() if value is not None}
        del self.base["importance_type"]
        self.base |= {
            "objective": "regression",
            "n_jobs": joblib.effective_n_jobs(model.n_jobs or 1),
        }

    def predict(self, setting: Mapping[str, Any]) -> Floats:
        params = {**self.base, **setting}
        rounds = params.pop("n_estimators")
        check_count("n_estimators", rounds)
        data = self.binned(**{name: params[name] for name in self._BINNING if name in params})
        booster = self.new_booster(params, data)
        for _ in range(rounds):
            booster.update()
        return np.asarray(booster.predict(self.X_test, num_threads=params["n_jobs"]))


class _ForestFold:
    """Draw the bootstrap samples once, and share trees between forests of different sizes.

    With a given seed, a forest of 50 trees is the first 50 trees of a forest of 100.
    """

    KNOWN = frozenset(
        {"n_estimators", "max_depth", "min_samples_split", "min_samples_leaf", "max_features"}
        | {"max_leaf_nodes", "min_impurity_decrease", "ccp_alpha"}
    )

    def __init__(self, model: Any, X: Floats, y: Floats, X_test: Floats) -> None:
        self.model, self.y = model, y
        self.X, self.X_test = X.astype(np.float32), X_test.astype(np.float32)
        self.has_gaps = not (np.isfinite(self.X).all() and np.isfinite(self.X_test).all())
        self.base = {name: getattr(model, name) for name in sorted(self.KNOWN)}
        self.bootstraps: list[tuple[int, Floats]] = []
        # For each shape of tree, the summed predictions of its first 1, 2, 3, ... trees.
        self.sums: dict[str, Floats] = {}
        self.bytes_kept = 0

    def predict(self, setting: Mapping[str, Any]) -> Floats:
        shape = {**self.base, **setting}
        size = shape.pop("n_estimators")
        check_count("n_estimators", size)
        split, leaf = shape["min_samples_split"], shape["min_samples_leaf"]
        if isinstance(split, Integral) and isinstance(leaf, Integral) and int(split) >= 2:
            # No node of fewer than two leaves' worth of rows is ever split.
            shape["min_samples_split"] = max(int(split), 2 * int(leaf))
        key = repr(shape)  # as text, max_features of 1 (column) and 1.0 (all of them) differ
        known = self.sums.get(key, np.empty((0, len(self.X_test))))
        sums = known if len(known) >= size else self._grow(shape, known, size)
        self._remember(key, sums)
        return sums[size - 1] / size

    def _grow(self, shape: dict[str, Any], known: Floats, size: int) -> Floats:
        if len(self.bootstraps) < size:
            self._draw_bootstraps(2 * size)
        rng = np.random.RandomState()  # reseeding one is far cheaper than making one for each tree
        tree = DecisionTreeRegressor(**shape, random_state=rng)
        rows = [known[-1] if len(known) else np.zeros(len(self.X_test))]
        for seed, counts in self.bootstraps[len(known) : size]:
            rng.seed(seed)
            with config_context(skip_parameter_validation=len(rows) > 1, assume_finite=True):
                tree.fit(self.X, self.y, sample_weight=counts, check_input=self.has_gaps)
                rows.append(rows[-1] + tree.predict(self.X_test, check_input=self.has_gaps))
        return np.vstack([known, *rows[1:]])

    def _draw_bootstraps(self, size: int) -> None:
        """Let a forest of trees that never split reveal its seeds and samples."""
        stumps = clone(self.model).set_params(
            n_estimators=size, min_samples_split=len(self.y) + 1, n_jobs=1
        )
        stumps.fit(self.X, self.y)
        self.bootstraps = [
            (tree.random_state, np.bincount(rows, minlength=len(self.y)).astype(float))
            for tree, rows in zip(stumps.estimators_, stumps.estimators_samples_, strict=True)
        ]

    def _remember(self, key: str, sums: Floats) -> None:
        """Keep the shapes most recently used, within a fixed amount of memory."""
        self.bytes_kept += sums.nbytes - self.sums.pop(key, np.empty(0)).nbytes
        self.sums[key] = sums
        while self.bytes_kept > _FOREST_BYTES_KEPT:
            self.bytes_kept -= self.sums.pop(next(iter(self.sums))).nbytes


_SHORTCUTS: dict[tuple[str, str], Any] = {
    ("xgboost", "XGBRegressor"): _XGBoostFold,
    ("lightgbm", "LGBMRegressor"): _LightGBMFold,
    ("sklearn", "RandomForestRegressor"): _ForestFold,
}


def shortcut_for(model: Any, searched: Collection[str]) -> Any:
    """Return the class that refits ``model`` quickly as ``searched`` vary, or None if none does.

    Examples
    --------
    >>> from sklearn.ensemble import RandomForestRegressor
    >>> shortcut_for(RandomForestRegressor(), ["max_depth"]) is None
    False
    >>> shortcut_for(RandomForestRegressor(), ["max_samples"]) is None
    True
    """
    kind = type(model)
    shortcut = _SHORTCUTS.get((kind.__module__.partition(".")[0], kind.__name__))
    if shortcut is None or not isinstance(model.random_state, Integral | None):
        return None
    defaults = kind().get_params()
    changed = {
        name
        for name, value in model.get_params().items()
        if repr(value) != repr(defaults.get(name)) and name not in ("random_state", "n_jobs")
    }
    return shortcut if changed.union(searched) <= shortcut.KNOWN else None
