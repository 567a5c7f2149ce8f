"""The models of the comparison. Each takes a table of dams, and learns only inside ``fit``."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from damlib._types import Floats
from damlib.baselines import PowerLawRegressor
from damlib.datasets import THREE_INPUTS
from damlib.features import NUMERIC_FEATURES, one_hot_features
from damlib.published import behnia2013
from damlib.settlement import SMALLEST_M
from damlib.studies.candidates import CANDIDATES, GrowthLawRegressor, physical_terms
from damlib.validation import fill_gaps

__all__ = ["physics_candidates"]


def six_inputs(dams: pd.DataFrame) -> pd.DataFrame:
    """Li et al.'s six inputs, one column each: rock is 0 (very strong), ½ (mixed) or 1 (weaker).

    Examples
    --------
    >>> from damlib import load_cfrd
    >>> six_inputs(load_cfrd()).head(1)
          H   SF     e    MP  weak_rock  alluvium
    0  26.0  8.1  0.23  12.8        1.0       0.0
    """
    classes = physical_terms(dams)[["weak_rock", "alluvium"]]
    return one_hot_features(dams)[NUMERIC_FEATURES].join(classes)


def on_inputs(inputs: Callable[[pd.DataFrame], pd.DataFrame], model: BaseEstimator) -> Pipeline:
    """Make a model of whole tables: work out ``inputs``, fill their gaps, and fit ``model``.

    Examples
    --------
    >>> list(on_inputs(six_inputs, DummyRegressor()).named_steps)
    ['inputs', 'fill', 'model']
    """
    return Pipeline([("inputs", FunctionTransformer(inputs)), *fill_gaps(model).steps])


class _FormulaRegressor(RegressorMixin, BaseEstimator):
    """A published formula of ``columns``, which predicts the training mean where it is undefined.

    Examples
    --------
    >>> root = _FormulaRegressor(formula=np.sqrt, columns=["x"]).fit(None, [1, 2])
    >>> with np.errstate(invalid="ignore"):
    ...     root.predict(pd.DataFrame({"x": [9, -1]}))
    array([3. , 1.5])
    """

    def __init__(self, *, formula: Callable[..., Floats], columns: Sequence[str]) -> None:
        self.formula = formula
        self.columns = columns

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Keep the mean of ``y``. The formula itself is not refitted."""
        self.mean_ = float(np.asarray(y).mean())
        return self

    def predict(self, X: pd.DataFrame) -> Floats:
        """Evaluate the formula."""
        known = X.where(X != 0)  # a column that no training dam has is filled with zeros
        values = self.formula(*(known[column].to_numpy() for column in self.columns))
        return np.where(np.isfinite(values), values, self.mean_)


def _three_inputs(dams: pd.DataFrame) -> pd.DataFrame:
    return dams[THREE_INPUTS]


def _log_inputs(dams: pd.DataFrame) -> pd.DataFrame:
    inputs = six_inputs(dams)
    inputs[NUMERIC_FEATURES] = np.log(inputs[NUMERIC_FEATURES])
    return inputs


def _log_settlement(metres: Floats) -> Floats:
    return np.log(np.where(metres, metres, SMALLEST_M))


def _in_logs(model: BaseEstimator) -> Pipeline:
    scaled = make_pipeline(StandardScaler(), model)
    logged = TransformedTargetRegressor(
        scaled, func=_log_settlement, inverse_func=np.exp, check_inverse=False
    )
    return on_inputs(_log_inputs, logged)


def simple_models() -> dict[str, BaseEstimator]:
    """The training mean, the power law, and two standard models of ln S on six logged inputs.

    Examples
    --------
    >>> list(simple_models())
    ['Training mean', 'Power law', 'Log-linear', 'Gaussian process']
    """
    trend = ConstantKernel(0.1) * DotProduct(sigma_0_bounds="fixed")
    kernel = trend + ConstantKernel(0.1) * RBF(2.0, (0.5, 20)) + WhiteKernel(0.5)
    return {
        "Training mean": DummyRegressor(),
        "Power law": on_inputs(_three_inputs, PowerLawRegressor(column="height_m")),
        "Log-linear": _in_logs(RidgeCV(alphas=np.logspace(-2, 3, 11))),
        "Gaussian process": _in_logs(GaussianProcessRegressor(kernel, normalize_y=True)),
    }


def published_formulas() -> dict[str, BaseEstimator]:
    """The five published formulas for crest settlement, with their printed coefficients.

    Examples
    --------
    >>> len(published_formulas())
    5
    """
    formulas: dict[str, tuple[Callable[..., Floats], list[str]]] = {
        "Clements, first filling": (behnia2013.clements_first_filling, ["height_m"]),
        "Clements, ten years": (behnia2013.clements_ten_years, ["height_m"]),
        "Lawton and Lester": (behnia2013.lawton_lester, ["height_m"]),
        "Behnia, Eq. 12": (behnia2013.equation_12, THREE_INPUTS),
        "Behnia, Eq. 13": (behnia2013.equation_13, THREE_INPUTS),
    }
    return {
        name: on_inputs(_three_inputs, _FormulaRegressor(formula=formula, columns=columns))
        for name, (formula, columns) in formulas.items()
    }


def physics_candidates() -> dict[str, BaseEstimator]:
    """Return the six models of :mod:`damlib.studies.candidates` by name, not yet fitted.

    Examples
    --------
    >>> list(physics_candidates())[:2]
    ['Height', 'Height + time']
    """
    return {
        name: on_inputs(physical_terms, GrowthLawRegressor(terms=terms))
        for name, terms in CANDIDATES.items()
    }
