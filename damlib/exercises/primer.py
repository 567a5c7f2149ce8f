"""The answers to the primer's exercises, and the slips that students make on the way."""

from collections.abc import Callable

import numpy as np

from damlib._types import Floats
from damlib.baselines import PowerLawRegressor
from damlib.datasets import load_cfrd
from damlib.exercises.questions import Question
from damlib.metrics import r2, squared_correlation

__all__: list[str] = []

_MEASURED, _PREDICTED = [0.1, 0.2, 0.3, 0.4], [0.3, 0.3, 0.5, 0.5]
# The test values pass one end of the training range, so that each slip gives its own answer.
_TRAINING, _TEST = np.array([40.0, 70.0, 90.0, 160.0]), np.array([55.0, 100.0, 190.0])


def _correlation() -> float:
    return squared_correlation(_MEASURED, _PREDICTED)


def _law(fit_in: str = "logs") -> tuple[float, float]:
    dams = load_cfrd()
    law = PowerLawRegressor(fit_in=fit_in).fit(dams[["height_m"]], dams["crest_settlement_m"])
    return law.a_, law.b_


def _law_with_a(change: Callable[[float], float]) -> tuple[float, float]:
    a, b = _law()
    return change(a), b


def _scaled_by(reference: Floats) -> Floats:
    return 2 * (_TEST - reference.min()) / np.ptp(reference) - 1


QUESTIONS = {
    "primer-r2": Question(
        expected=lambda: r2(_MEASURED, _PREDICTED),
        slips={
            "That is the squared correlation. R² compares sums of squares, and can be negative.": (
                _correlation
            ),
            "The denominator needs the spread of the measurements, not of the predictions.": (
                lambda: r2(_PREDICTED, _MEASURED)
            ),
            "That is the ratio of the two sums of squares. One step remains.": (
                lambda: 1 - r2(_MEASURED, _PREDICTED)
            ),
        },
    ),
    "primer-correlation": Question(
        expected=_correlation,
        slips={
            "That is R². The squared correlation centres each column on its own mean.": (
                lambda: r2(_MEASURED, _PREDICTED)
            ),
            "That is the correlation. Square it.": (lambda: _correlation() ** 0.5),
        },
    ),
    "primer-power-law": Question(
        expected=_law,
        slips={
            "Wrong logarithm: np.exp undoes np.log, but you took base-10 logarithms.": (
                lambda: _law_with_a(lambda a: np.exp(np.log10(a)))
            ),
            "Wrong logarithm: np.log is the natural one, and 10 ** does not undo it.": (
                lambda: _law_with_a(lambda a: 10 ** np.log(a))
            ),
            "The intercept is the logarithm of a. Undo the logarithm.": lambda: _law_with_a(np.log),
            "That a gives centimetres. Keep the settlement in metres.": (
                lambda: _law_with_a(lambda a: 100 * a)
            ),
            "That is the fit to the values. Fit a line to their logarithms.": (
                lambda: _law("values")
            ),
        },
        rtol=0.01,
    ),
    "primer-scaling": Question(
        expected=lambda: _scaled_by(_TRAINING),
        probe=lambda scale: scale(_TRAINING.copy(), _TEST.copy()),
        slips={
            "That is scaling before the split: the test values helped to set the range.": (
                lambda: _scaled_by(np.concatenate([_TRAINING, _TEST]))
            ),
            "The test values set their own range. Use the training values' range.": (
                lambda: _scaled_by(_TEST)
            ),
            "That maps the training range to [0, 1], not to [−1, 1].": (
                lambda: (_scaled_by(_TRAINING) + 1) / 2
            ),
            "Do not clip: a test dam may lie outside the training range.": (
                lambda: _scaled_by(_TRAINING).clip(-1, 1)
            ),
        },
    ),
}
