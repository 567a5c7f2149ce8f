"""What we measure for each claim of Behnia et al. in ``data/claims/behnia2013.csv``."""

import numpy as np
import pandas as pd

from damlib.claims.judging import Finding, Measured
from damlib.claims.reading import published
from damlib.datasets import LABELS, THREE_INPUTS, load_cfrd
from damlib.metrics import r2, rmse, squared_correlation
from damlib.published.behnia2013 import (
    ANFIS_PRESETS,
    GEP_PRESETS,
    clements_first_filling,
    clements_ten_years,
    equation_12,
    equation_13,
    preset,
)
from damlib.studies.behnia2013 import (
    ALL_DAMS,
    LEAKY_REPLICATION,
    SELECTION,
    best_on_test,
    pooled_rmse,
)
from damlib.studies.behnia2013_protocol import TARGET, complete_cases, stand_in
from damlib.validation import spanning_split, summarise

__all__ = ["CLAIM_PREFIXES", "measurements"]

#: How the ids of each model's claims begin. They end in ``-r2`` or, for ANFIS, ``-rmse``.
CLAIM_PREFIXES = {
    "ANFIS grid": "behnia-grid",
    "ANFIS subtractive": "behnia-subtractive",
    "ANFIS c-means": "behnia-fcm",
    "GEP with constants": "behnia-gep-constants",
    "GEP without constants": "behnia-gep-no-constants",
}
_ANFIS, _GEP = list(ANFIS_PRESETS), list(GEP_PRESETS)


def measurements(cases: pd.DataFrame | None = None) -> dict[str, Measured]:
    """Return a value for each claim of Behnia et al. that can be measured.

    ``cases`` replaces :func:`~damlib.studies.behnia2013_protocol.stand_in` in the claims about one
    split. Claims about 200 splits, or about all our dams, are always measured on the book's table.

    Examples
    --------
    >>> measurements()["behnia-grid-rules"]
    64
    """
    cases = stand_in() if cases is None else cases
    dams = complete_cases(cases)
    return {
        **_one_split(cases),
        **_structures(dams),
        **_clements(dams),
        **_many_splits(),
        **_printed_equations(complete_cases()),
    }


def _gep_beats_anfis(errors: pd.Series) -> Finding:
    gep, anfis = errors[_GEP].max(), errors[_ANFIS].min()
    return Finding(f"worse of the two GEPs {gep:.3f} m, best ANFIS {anfis:.3f} m", gep < anfis)


def _one_split(cases: pd.DataFrame) -> dict[str, Measured]:
    scores = summarise(best_on_test(LEAKY_REPLICATION.results(cases)).query("is_test"))
    found: dict[str, Measured] = {"behnia-gep-beats-anfis": _gep_beats_anfis(scores["rmse"])}
    for name, prefix in CLAIM_PREFIXES.items():
        found[f"{prefix}-r2"] = scores.loc[name, "squared_correlation"]
        if name in _ANFIS:
            found[f"{prefix}-rmse"] = scores.loc[name, "rmse"]
    highest = max(_ANFIS, key=lambda name: published(f"{CLAIM_PREFIXES[name]}-r2"))
    closest = min(_ANFIS, key=lambda name: published(f"{CLAIM_PREFIXES[name]}-rmse"))
    winners = f"highest r²: {highest}; least RMSE: {closest}"
    return found | {"behnia-r2-not-enough": Finding(winners, highest != closest)}


def _structures(dams: pd.DataFrame) -> dict[str, Measured]:
    training = dams.iloc[spanning_split(dams["height_m"])[0]]
    grid, subtractive = (
        preset(name, epochs=1).fit(training[THREE_INPUTS], training[TARGET])
        for name in ("ANFIS grid", "ANFIS subtractive")
    )
    counts = f"{grid.consequents_.size} linear, {grid.premise_.parameters.size} nonlinear"
    return {
        "behnia-split": len(spanning_split(range(24))[0]),
        "behnia-grid-rules": grid.n_rules_,
        "behnia-grid-parameters": counts,
        "behnia-subtractive-rules": subtractive.n_rules_,
    }


def _clements(dams: pd.DataFrame) -> dict[str, Measured]:
    old = dams[dams["period_yr"] >= 10]
    first = dams[TARGET], clements_first_filling(dams["height_m"])
    ten = old[TARGET], clements_ten_years(old["height_m"])
    # A reader's table may hold too few old dams to score.
    fits = r2(*first), r2(*ten) if len(old) > 2 else np.nan
    links = complete_cases()[[*THREE_INPUTS, TARGET]].corr("spearman")[TARGET].drop(TARGET)
    strongest = links.abs().idxmax()
    return {
        "behnia-height-matters-most": Finding(
            f"{LABELS[strongest].partition(' (')[0].lower()}, {links[strongest]:.2f}",
            strongest == "height_m",
        ),
        "behnia-clements-coefficient": float(clements_first_filling(1)),
        "behnia-clements-first-r2": squared_correlation(*first),
        "behnia-clements-ten-r2": squared_correlation(*ten) if len(old) > 2 else np.nan,
        "behnia-old-dams": len(old),
        "behnia-clements-inaccurate": Finding(
            "R² {:.2f} and {:.2f}".format(*fits), bool(np.nanmax(fits) < 0.5)
        ),
        "behnia-allowance": load_cfrd()["crest_settlement_pct"].max(),
    }


def _many_splits() -> dict[str, Measured]:
    splits = SELECTION.results()
    fair = splits.query("chosen != 'on test'").groupby("model")["rmse"].median()
    anfis = splits[splits["model"].isin(_ANFIS)].groupby("chosen")["rmse"].median()
    best_anfis, best_gep = fair[_ANFIS].min(), fair[_GEP].min()
    pooled = ALL_DAMS.results().groupby("model")["rmse"].agg(pooled_rmse)
    best = pooled[_ANFIS + _GEP].idxmin()  # not the defaults, which were tried out on these dams
    return {
        "behnia-test-dams": anfis["on training"] / anfis["on test"],
        "behnia-generalise": Finding(
            f"ANFIS {best_anfis:.3f} m, GEP {best_gep:.3f} m, mean {fair['Mean']:.3f} m",
            max(best_anfis, best_gep) < fair["Mean"],
        ),
        "behnia-gep-preferred": _gep_beats_anfis(fair),
        "behnia-more-inputs": Finding(
            f"{best} {pooled[best]:.3f} m, power law {pooled['Power law']:.3f} m",
            pooled[best] < pooled["Power law"],
        ),
    }


def _printed_equations(dams: pd.DataFrame) -> dict[str, Measured]:
    height, shape, period = (dams[column].to_numpy() for column in THREE_INPUTS)
    table = dams.assign(
        eq12=equation_12(height, shape, period), eq13=equation_13(height, shape, period)
    )
    found: dict[str, Measured] = {}
    for name in ("eq12", "eq13"):
        defined = table.dropna(subset=name)
        y, predicted = defined[TARGET], defined[name]
        ratio, error = (predicted / y).median(), rmse(y, predicted)
        formulas = (clements_first_filling, clements_ten_years)
        clements = min(rmse(y, formula(defined["height_m"])) for formula in formulas)
        found[f"behnia-{name}-size"] = Finding(ratio, 0.8 <= ratio <= 1.25)
        found[f"behnia-{name}-r2"] = squared_correlation(y, predicted)
        found[f"behnia-{name}-beats-clements"] = Finding(
            f"{error:.3f} m against {clements:.3f} m", error < clements
        )
    both = table.dropna(subset=["eq12", "eq13"])
    errors = rmse(both[TARGET], both["eq12"]), rmse(both[TARGET], both["eq13"])
    change = np.nanmedian(np.abs(equation_12(height, 1.01 * shape, period) / table["eq12"] - 1))
    heights = np.arange(30, 191)
    beyond = heights[~(equation_13(heights, 3, 10) < heights)]
    return found | {
        "behnia-eq12-preferred": Finding(
            "{:.3f} m against {:.3f} m".format(*errors), errors[0] < errors[1]
        ),
        "behnia-eq12-usable": Finding(f"{change:.0%}", change < 0.1),
        "behnia-eq13-usable": Finding(
            f"exceeds the height at {len(beyond)} of {len(heights)} heights", not len(beyond)
        ),
    }
