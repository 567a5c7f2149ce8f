"""Whether the settlement intervals hold the dams that they never saw."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from sklearn.dummy import DummyRegressor

from damlib.baselines import PowerLawRegressor
from damlib.datasets import load_cfrd
from damlib.settlement import conformal_model
from damlib.studies.store import Study

__all__ = ["INTERVALS", "coverage_table"]

_KINDS = {
    "Power law, ratio": (PowerLawRegressor(), "gamma"),
    "Power law, constant width": (PowerLawRegressor(), "absolute"),
    "Training mean, ratio": (DummyRegressor(), "gamma"),
}


def leave_out(cases: pd.DataFrame, row: int, kind: str, coverage: float) -> dict[str, Any]:
    """Fit and calibrate one kind of interval without one dam, and then predict that dam."""
    model, score = _KINDS[kind]
    conformal = conformal_model(model, cases.drop(cases.index[row]), coverage, score)
    dam = cases.iloc[row]
    _, interval = conformal.predict_interval([[dam["height_m"]]], aggregate_point_predictions=None)
    lower, upper = interval.ravel().round(5)
    measured = dam[["height_m", "crest_settlement_m"]].to_dict()
    return {"interval": kind, "row": row, **measured, "lower_m": lower, "upper_m": upper}


def _run(cases: pd.DataFrame, settings: Mapping[str, Any], kind: str) -> pd.DataFrame:
    rows = range(len(cases))
    return pd.DataFrame([leave_out(cases, row, kind, settings["coverage"]) for row in rows])


#: Each dam's 90% intervals, from models fitted and calibrated on the other dams.
INTERVALS = Study("intervals", load_cfrd, {"coverage": 0.9}, [{"kind": k} for k in _KINDS], _run)


def coverage_table(lines: pd.DataFrame) -> pd.DataFrame:
    """Score each kind of interval: on all dams, on those up to the median height and on the rest.

    ``lines`` are the results of :data:`INTERVALS`. ``width_m`` is the mean width. The other
    columns are shares of intervals: those that hold the measurement, or reach ``below_zero``.

    Examples
    --------
    >>> coverage_table(INTERVALS.results()).columns.tolist()
    ['covered', 'covered_low', 'covered_high', 'width_m', 'below_zero']
    """
    held = lines["crest_settlement_m"].between(lines["lower_m"], lines["upper_m"]).astype(float)
    low = lines["height_m"] <= lines["height_m"].median()
    columns = {
        "covered": held,
        "covered_low": held.where(low),
        "covered_high": held.where(~low),
        "width_m": lines["upper_m"] - lines["lower_m"],
        "below_zero": lines["lower_m"] < 0,
    }
    return pd.DataFrame(columns).groupby(lines["interval"], sort=False).mean()
