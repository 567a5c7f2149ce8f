"""Measurements for the claims of Li et al.: its own arithmetic, and its protocol on our dams."""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from damlib.claims.judging import Finding, Measured
from damlib.claims.li_explanations import explanation_measurements
from damlib.claims.reading import published
from damlib.datasets import load_cfrd
from damlib.features import NUMERIC_FEATURES
from damlib.published import li
from damlib.ranking import friedman_statistic, friedman_test, rank_models, zorlu_scores
from damlib.squirrel import levy_steps, relocate
from damlib.studies import tuned_models
from damlib.studies.ensembles import UNTUNED_SPLITS
from damlib.studies.tuning import NESTED_TUNING, PERCENT_TUNING, TUNING
from damlib.validation import summarise

__all__ = ["measurements"]

_SETS = {"train": "training", "test": "test"}
_CORRELATED = {
    "vh-mmh": ("IRS_VH", "IRS_M-MH"),
    "g-r": ("Fc_G", "Fc_R"),
    "h-sf": ("H", "SF"),
    "e-r": ("e", "Fc_R"),
    "sf-mmh": ("SF", "IRS_M-MH"),
}


def _printed(prefix: str) -> pd.Series:
    return pd.Series({model: published(f"{prefix}-{model.lower()}") for model in li.MODELS})


def _by_model(prefix: str, values: pd.Series) -> dict[str, Measured]:
    pairs = zip(li.MODELS, values, strict=True)
    return {f"{prefix}-{model.lower()}": float(value) for model, value in pairs}


def _arithmetic() -> dict[str, Measured]:
    blocks, k = len(li.MEASURES), len(li.MODELS)
    found: dict[str, Measured] = {}
    for part in _SETS:
        statistic = friedman_statistic(_printed(f"li-rank-{part}"), blocks)
        found[f"li-friedman-{part}-statistic"] = statistic
        found[f"li-friedman-{part}-p"] = chi2.sf(statistic, k - 1)
    totals = _printed("li-zorlu-total")
    # Rank r earns k + 1 - r points, on each of two sets.
    implied_rank = 2 * (k + 1) - totals / blocks - _printed("li-rank-train")
    n_test = 0.2 * published("li-case-count")
    shares = np.concatenate([np.arange(n + 1) / n for n in (np.floor(n_test), np.ceil(n_test))])
    bias = published("li-test-vaf") / 100 - published("li-test-r2")
    return found | {
        "li-zorlu-sum": Finding(totals.sum(), totals.sum() == blocks * k * (k + 1)),
        "li-zorlu-against-ranks": implied_rank["XGBoost"],
        "li-rf-rank-order": _printed("li-train-r2").rank()["RF"],
        "li-a20-fraction": shares[np.abs(shares - published("li-test-a20")).argmin()],
        "li-vaf-against-r2": Finding(bias, bias >= 0),
    }


def _levy_flight() -> dict[str, Measured]:
    rng = np.random.default_rng(li.SEED)
    negative = float(np.mean(levy_steps(*rng.random((2, 100_000))) < 0))
    landed = relocate(rng.random((100_000, 1)), rng, "as_printed")
    return {
        "li-levy-mantegna": Finding(f"{negative:.0%}", 0.45 <= negative <= 0.55),
        "li-levy-relocation": f"{np.mean(landed < 0.1):.1%}",
    }


def _data(cases: pd.DataFrame) -> dict[str, Measured]:
    X, y = li.inputs_and_target(cases)
    train, _ = li.split(len(y))
    rows = li.augmented_rows(X.iloc[train], y[train])
    before, after = (
        table[NUMERIC_FEATURES].agg(["mean", "median", "std"])
        for table in (rows.X[: len(train)], rows.X)
    )
    change = (after / before - 1).abs().max(axis=None)
    folds = li.search("RF", "leaky rows").cv.split(rows.X)
    seen = np.concatenate([np.isin(rows.origin[held], rows.origin[kept]) for kept, held in folds])
    whole, half = (
        li.ensemble("LGBM", subsample=share, subsample_freq=0).fit(rows.X, rows.y).predict(rows.X)
        for share in (1.0, 0.5)
    )
    correlations = X.corr()
    return {f"li-corr-{name}": correlations.loc[pair] for name, pair in _CORRELATED.items()} | {
        "li-case-count": len(y),
        "li-augmentation-keeps-distributions": Finding(f"{change:.1%}", change < 0.05),
        "li-folds": f"{seen.mean():.1%}",
        "li-lgbm-subsample": np.abs(whole - half).max(),
    }


def _convergence(results: pd.DataFrame) -> dict[str, Measured]:
    settled = tuned_models.settled_at(results)
    early = int((settled <= li.ITERATIONS - 10).sum())
    forest = tuned_models.final_lines(results).loc["RF", "cv_rmse"]
    gap = forest.max() / forest.min() - 1
    return {
        "li-converged": Finding(f"{early} of {len(settled)}", early >= 9),
        "li-rf-populations-close": Finding(f"{gap:.1%}", gap < 0.02),
        **_by_model("li-best-population", tuned_models.best_runs(results)["population"]),
        **{f"li-lgbm-{size}-iterations": settled["LGBM", size] for size in li.POPULATIONS[1:]},
    }


def _scores(results: pd.DataFrame, cases: pd.DataFrame) -> dict[str, Measured]:
    table = tuned_models.score_table(tuned_models.predict_tuned(results, li.WINNERS.items(), cases))
    in_percent = tuned_models.score_table(
        tuned_models.predict_tuned(PERCENT_TUNING.results(cases), [("XGBoost", 25)], cases, "pct")
    )
    found = _by_model("li-train-r2", table["training", "r2"])
    found |= _by_model("li-zorlu-total", zorlu_scores(table).sum(axis=1))
    for measure in li.MEASURES:
        found[f"li-test-{measure}"] = table.loc["XGBoost-25", ("test", measure)]
        found[f"li-test-{measure}-pct"] = in_percent.loc["XGBoost-25", ("test", measure)]
    tests = {part: friedman_test(table[name]) for part, name in _SETS.items()}
    for part, test in tests.items():
        found |= _by_model(f"li-rank-{part}", test.mean_ranks)
    ranks = rank_models(table)
    alike = sum(ranks[name, "r2"].equals(ranks[name, "rmse"]) for name in _SETS.values())
    least_a20 = table.xs("a20", axis=1, level=1).min(axis=None)
    return found | {
        "li-train-differs": Finding(tests["train"].pvalue, tests["train"].pvalue < 0.05),
        "li-test-does-not-differ": Finding(tests["test"].pvalue, tests["test"].pvalue >= 0.05),
        "li-friedman-blocks": alike,
        "li-within-band": Finding(least_a20, least_a20 >= 0.75),
        "li-scatter-order": ", ".join(table["test", "rmse"].sort_values().index),
    }


def _other_splits(cases: pd.DataFrame) -> dict[str, Measured]:
    untuned = UNTUNED_SPLITS.results(cases).query("unit == 'm' and model == 'XGBoost'")
    leaked = untuned.query("order == 'augment first'")[["rmse", "a20"]].median()
    nested = NESTED_TUNING.results(cases).query("model == 'tuned on folds of dams'")
    outside = summarise(nested, by=["split"])["rmse"].mean()
    ratio = outside / nested.groupby("split")["cv_rmse"].first().mean()
    return {
        "li-test-r2-any-split": untuned.query("order == 'split first'")["r2"].max(),
        "li-split-first": f"{leaked['rmse']:.3f} m and {leaked['a20']:.2f}",
        "li-search-avoids-overfitting": Finding(ratio, ratio <= 1.25),
    }


def measurements(cases: pd.DataFrame | None = None) -> dict[str, Measured]:
    """Return a value for each claim, from our dams or from ``cases``.

    Other ``cases`` run the tuning studies afresh the first time, which takes most of an hour.

    Examples
    --------
    >>> measurements()["li-case-count"]
    74
    """
    cases = load_cfrd() if cases is None else cases
    results = TUNING.results(cases)
    X, y = li.inputs_and_target(cases)
    train, _ = li.split(len(y))
    winner = tuned_models.tuned_model(results, "XGBoost", 25).fit(X.iloc[train], y[train])
    on_paper = _arithmetic() | _levy_flight()
    on_dams = _data(cases) | _convergence(results) | _scores(results, cases) | _other_splits(cases)
    return on_paper | on_dams | explanation_measurements(winner, X)
