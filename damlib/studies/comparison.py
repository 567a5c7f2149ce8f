"""Every model on the same folds of the measured dams, with all tuning inside the folds."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from damlib.datasets import load_cfrd
from damlib.studies.contenders import physics_candidates, published_formulas, simple_models
from damlib.studies.learners import GRIDS, SQUIRRELS, tuned_methods
from damlib.studies.store import Study
from damlib.validation import Split, evaluate, repeated_folds, summarise

__all__ = ["SIMPLE", "comparison_results", "learning_curves"]

TARGET = "crest_settlement_m"
_FOLDS = {"folds": 5, "repeats": 10, "seed": 0}
_CURVE_REPEATS = 5
_SHARES = {"quarter": 0.25, "half": 0.5, "three quarters": 0.75}

# The families of models, each a function that returns its models by name.
FAMILIES: dict[str, Callable[[], dict[str, BaseEstimator]]] = {
    "simple": simple_models,
    "formulas": published_formulas,
    "physics": physics_candidates,
    "equations": lambda: tuned_methods(["ANFIS", "GEP", "MARS", "GMDH"]),
    "ensembles": lambda: tuned_methods(["XGBoost", "LightGBM", "Random forest"]),
}


def trial_splits(y: pd.Series, settings: Mapping[str, Any], trial: str) -> list[Split]:
    """The outer folds, as one trial uses them.

    ``"all"`` leaves them whole. ``"without largest"`` takes the largest settlement out of both
    sides. ``"quarter"``, ``"half"`` and ``"three quarters"`` keep that much of each training set.

    Examples
    --------
    >>> train, test = trial_splits(pd.Series(range(100)), _FOLDS, "half")[0]
    >>> len(train), len(test)
    (40, 20)
    """
    splits = repeated_folds(len(y), settings["folds"], settings["repeats"], settings["seed"])
    if trial == "without largest":
        largest = y.argmax()
        return [(train[train != largest], test[test != largest]) for train, test in splits]
    if trial == "all":
        return splits
    # The same shuffle for every share, so that a larger training set holds the smaller ones.
    rng = np.random.default_rng(settings["seed"])
    return [
        (rng.permutation(train)[: round(_SHARES[trial] * len(train))], test)
        for train, test in splits
    ]


def _run_repeat(
    cases: pd.DataFrame, settings: Mapping[str, Any], trial: str, repeat: int
) -> pd.DataFrame:
    first = repeat * settings["folds"]
    splits = trial_splits(cases[TARGET], settings, trial)[first : first + settings["folds"]]
    models = FAMILIES[settings["family"]]()
    # The models never see the answer, nor anything else that is measured after construction.
    inputs = cases.drop(columns=cases.filter(regex="crest_settlement|face_defl|leakage").columns)
    with warnings.catch_warnings():
        # The Gaussian process warns when it switches a part of its kernel off, which it may.
        warnings.simplefilter("ignore", ConvergenceWarning)
        lines = evaluate(models, inputs, cases[TARGET], splits, progress=False)
    lines["split"] += first
    wide = lines.pivot(index=["split", "row"], columns="model", values="predicted")
    return wide[list(models)].round(5).reset_index().assign(trial=trial)


def _study(family: str, curves: bool, **settings: Any) -> Study:
    repeats = dict.fromkeys(["all", "without largest"], _FOLDS["repeats"])
    repeats |= dict.fromkeys(_SHARES if curves else [], _CURVE_REPEATS)
    tasks = [{"trial": trial, "repeat": n} for trial in repeats for n in range(repeats[trial])]
    settings |= {"family": family, **_FOLDS}
    return Study(f"comparison_{family}", load_cfrd, settings, tasks, _run_repeat)


#: The study of the simple models. Its ``settings`` give the folds, which all the families share.
SIMPLE = _study("simple", curves=True)
FORMULAS = _study("formulas", curves=False)
PHYSICS = _study("physics", curves=True)
EQUATIONS = _study("equations", curves=True, search=GRIDS)
ENSEMBLES = _study("ensembles", curves=True, search=SQUIRRELS)

# The stored study of each family. All use the same folds.
STUDIES = dict(zip(FAMILIES, [SIMPLE, FORMULAS, PHYSICS, EQUATIONS, ENSEMBLES], strict=True))


def _measured(cases: pd.DataFrame | None) -> pd.DataFrame:
    return load_cfrd() if cases is None else cases.dropna(subset=TARGET).reset_index(drop=True)


def _all_trials(cases: pd.DataFrame) -> pd.DataFrame:
    lines = pd.concat(
        study.results(cases)
        .melt(["trial", "split", "row"], var_name="model", value_name="predicted")
        .assign(family=family)
        for family, study in STUDIES.items()
    )
    return lines.assign(observed=cases[TARGET].to_numpy()[lines["row"]]).reset_index(drop=True)


def comparison_results(
    cases: pd.DataFrame | None = None, *, without_largest: bool = False
) -> pd.DataFrame:
    """Return every model's held-out predictions, as :func:`damlib.validation.evaluate` does.

    Parameters
    ----------
    cases : DataFrame, optional
        Your own dams, on which the studies are run afresh. The result's ``row`` is then a position
        among those with a measured settlement.
    without_largest : bool
        Refit without the dam that settled most, which in the book's table is Tianshengqiao.

    Examples
    --------
    >>> comparison_results().columns.tolist()
    ['family', 'model', 'split', 'row', 'observed', 'predicted']
    """
    lines = _all_trials(_measured(cases))
    chosen = lines["trial"] == ("without largest" if without_largest else "all")
    columns = ["family", "model", "split", "row", "observed", "predicted"]
    return lines.loc[chosen, columns].reset_index(drop=True)


def learning_curves(cases: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return each fitted model's RMSE (columns) against the number of training dams (rows).

    ``cases`` is as for :func:`comparison_results`.

    Examples
    --------
    >>> learning_curves().index.tolist()
    [15, 30, 44, 59]
    """
    dams = _measured(cases)
    lines = _all_trials(dams)
    share = lines["trial"].map(_SHARES | {"all": 1})
    lines["dams"] = (share * len(dams) * (1 - 1 / _FOLDS["folds"])).round()
    lines = lines[share.notna() & (lines["split"] < _CURVE_REPEATS * _FOLDS["folds"])]
    curves = summarise(lines, by=["dams", "model"])["rmse"].unstack().dropna(axis="columns")
    return curves.rename(index=int).sort_index()
