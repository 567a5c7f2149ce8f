"""Answers to the exercises on the last part of the book."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor

from damlib._types import Floats
from damlib.baselines import PowerLawRegressor
from damlib.datasets import load_cfrd
from damlib.exercises.questions import Question
from damlib.metrics import rmse
from damlib.settlement import predict_settlement
from damlib.studies.comparison import comparison_results
from damlib.studies.significance import corrected_t_test, fold_errors
from damlib.validation import evaluate, repeated_folds, summarise

__all__: list[str] = []

_DEFLECTION = "face_deflection_m"
_COLUMNS = {"height": "height_m", "construction": "internal_settlement_m"}


@cache
def _errors() -> pd.DataFrame:
    return fold_errors(comparison_results())


def _p_value(differences: Floats, test_to_train: float) -> float:
    return corrected_t_test(differences, test_to_train).p


def _probe(p_value: Callable[[Floats, float], float]) -> list[float]:
    errors = _errors()
    gaps = (errors["Height + stiffness"] - errors["Power law"]).to_numpy()
    return [p_value(gaps, 1 / 4), p_value(gaps[:5], 1 / 9)]


def _population_variance(differences: Floats, test_to_train: float) -> float:
    mean, shrink = differences.mean(), np.sqrt(1 - 1 / len(differences))
    return _p_value(mean + shrink * (differences - mean), test_to_train)


def _exceeded_by(share: float) -> float:
    result = predict_settlement({"height_m": 140}, coverage=1 - 2 * share)
    return float(result["upper_m"].iloc[0])


def _deflection_scores(held_out: bool = True) -> dict[str, float]:
    dams = load_cfrd(_DEFLECTION).dropna(subset=_COLUMNS["construction"])
    X, y = dams[list(_COLUMNS.values())], dams[_DEFLECTION]
    models = {name: PowerLawRegressor(column=column) for name, column in _COLUMNS.items()}
    models["mean"] = DummyRegressor()
    if not held_out:
        return {name: rmse(y, model.fit(X, y).predict(X)) for name, model in models.items()}
    lines = evaluate(models, X, y, repeated_folds(len(dams), repeats=10), progress=False)
    return {str(name): score for name, score in summarise(lines)["rmse"].items()}


QUESTIONS = {
    "beyond-allowance": Question(
        expected=lambda: _exceeded_by(0.10),
        slips={
            "A two-sided interval misses at both ends. What share lies above yours?": lambda: (
                _exceeded_by(0.05)
            ),
            "That is the estimate itself, which many dams exceed.": lambda: float(
                predict_settlement({"height_m": 140})["settlement_m"].iloc[0]
            ),
        },
        rtol=0.02,
    ),
    "beyond-corrected-test": Question(
        expected=lambda: _probe(_p_value),
        slips={
            "That is the ordinary t-test, which treats the folds as independent.": lambda: _probe(
                lambda differences, _: _p_value(differences, 0)
            ),
            "That is one tail only; either model could have been the better.": lambda: [
                p / 2 for p in _probe(_p_value)
            ],
            "The sample variance divides by J − 1, which NumPy does not do unasked.": lambda: (
                _probe(_population_variance)
            ),
        },
        probe=_probe,
    ),
    "beyond-face-deflection": Question(
        expected=_deflection_scores,
        slips={
            "Those are errors on the dams that the models were fitted to.": lambda: (
                _deflection_scores(held_out=False)
            ),
        },
        rtol=0.02,
    ),
}
