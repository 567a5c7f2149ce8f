import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2

from damlib.metrics import scores
from damlib.ranking import friedman_statistic, friedman_test, rank_models, zorlu_scores


def test_the_better_model_ranks_first_on_every_measure():
    y = np.array([1.0, 2, 3, 4, 6])
    error = np.array([0.1, -0.1, 0.1, -0.2, 0.1])
    table = pd.DataFrame({"far": scores(y, y + 9 * error), "near": scores(y, y + error)}).T
    assert (rank_models(table).loc["near"] == 1).all()
    both = pd.concat({"training": table, "test": table}, axis=1)
    assert (zorlu_scores(both).loc["near"] == 2).all()


@pytest.mark.parametrize("seed", range(5))
def test_friedman_statistic_is_demsars_formula(seed):
    k, n = 3 + seed, 8
    errors = pd.DataFrame(np.random.default_rng(seed).random((k, n)), columns=["rmse"] * n)
    result = friedman_test(errors)
    mean_ranks = (errors.to_numpy().argsort(axis=0).argsort(axis=0) + 1).mean(axis=1)
    statistic = 12 * n / (k * (k + 1)) * (np.sum(mean_ranks**2) - k * (k + 1) ** 2 / 4)
    np.testing.assert_allclose(result.mean_ranks, mean_ranks)
    assert result.statistic == pytest.approx(statistic)
    assert friedman_statistic(mean_ranks, n) == pytest.approx(result.statistic)
    assert result.pvalue == pytest.approx(chi2.sf(statistic, k - 1))


def test_ties_share_their_points():
    table = pd.DataFrame(np.random.default_rng(0).integers(2, size=(4, 9)), columns=["a20"] * 9)
    assert (zorlu_scores(table).sum() == 1 + 2 + 3 + 4).all()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"r2": [0.1, np.nan, 0.3]}, "needs a score"),
        ({"accuracy": [0.1, 0.2, 0.3]}, "'accuracy'"),
        ({"r2": [0.1, 0.2]}, "three models"),
        ({"r2": [0.1, 0.1, 0.1]}, "tie"),
    ],
)
def test_tables_that_cannot_be_ranked(table, cause):
    with pytest.raises(ValueError, match=cause):
        friedman_test(pd.DataFrame(table))
