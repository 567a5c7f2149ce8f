"""Three ways to place the rules before training, as in MATLAB's Fuzzy Logic Toolbox.

Each takes the training inputs ``X``, a row for each case, and a ``shape`` of
:func:`~damlib.anfis.memberships.membership`. The two that cluster take the target ``y`` too.
"""

from math import sqrt

import numpy as np
from sklearn.utils import check_random_state

from damlib._checks import check_choice, check_count
from damlib._types import Floats
from damlib.anfis.clustering import fuzzy_c_means, subtractive_clustering
from damlib.anfis.layers import Premise
from damlib.anfis.memberships import HALF_HEIGHT, SHAPES
from damlib.anfis.scaling import spans

__all__ = ["fcm_partition", "grid_partition", "subtractive_partition"]

# The most rules that a model may have.
_MAX_RULES = 10_000
# The most that rows × rules × (inputs + 1) may come to. Training holds several such arrays.
_MAX_CELLS = 20_000_000


def _check_size(n_rules: int, X: Floats, remedy: str) -> None:
    n_rows, n_inputs = X.shape
    allowed = min(_MAX_RULES, _MAX_CELLS // (n_rows * (n_inputs + 1)))
    if n_rules > allowed:
        count = f"{n_rules:,}" if n_rules < 10**15 else "over 10^15"
        raise ValueError(
            f"Too many rules for memory: {count}, where {n_rows:,} rows of {n_inputs} inputs "
            f"allow {allowed:,}. {remedy}"
        )


def _premise(shape: str, centres: Floats, half_widths: Floats, grid: bool) -> Premise:
    check_choice("membership", shape, SHAPES)
    parameters = np.broadcast_arrays(*SHAPES[shape].start(centres, half_widths))
    return Premise(shape, np.array(parameters, dtype=float), grid)


def grid_partition(X: Floats, n_memberships: int, shape: str = "gaussian") -> Premise:
    """Space sets evenly over each input, crossing at ½, and make every combination a rule.

    Each input gets ``n_memberships`` sets.

    Examples
    --------
    >>> premise = grid_partition(np.array([[30.0, 1.0], [190.0, 9.0]]), 3)
    >>> premise.n_rules, premise.parameters[1, 0]
    (9, array([ 30., 110., 190.]))
    """
    check_count("n_memberships", n_memberships, 2)
    remedy = 'A grid has n_memberships ** inputs rules: use fewer of either, or partition="fcm".'
    _check_size(int(n_memberships) ** X.shape[1], X, remedy)
    centres = np.linspace(X.min(axis=0), X.max(axis=0), n_memberships, axis=1)
    return _premise(shape, centres, spans(X)[:, None] / (2 * (n_memberships - 1)), grid=True)


def subtractive_partition(X: Floats, y: Floats, radius: float, shape: str = "gaussian") -> Premise:
    """Put a rule on each case that subtractive clustering picks from the inputs and the target.

    On each input its Gaussian has the standard deviation radius × range/√8 (Chiu, 1994).
    ``radius`` is the reach of a cluster, as a share of each column's range.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [2.0], [8.0], [9.0], [10.0]])
    >>> subtractive_partition(X, X[:, 0], radius=0.5).parameters[1]
    array([[1., 9.]])
    """
    points = np.column_stack([X, y])
    centres = subtractive_clustering((points - points.min(axis=0)) / spans(points), radius)
    _check_size(len(centres), X, "Use a larger radius.")
    widths = radius * spans(X)[:, None] / sqrt(8)
    return _premise(shape, X[centres].T, HALF_HEIGHT * widths, grid=False)


def fcm_partition(
    X: Floats,
    y: Floats,
    n_clusters: int,
    shape: str = "gaussian",
    random_state: int | np.random.RandomState | None = 0,
) -> Premise:
    """Put a rule on each centre that fuzzy c-means finds in the inputs and the target.

    A case with share u in a cluster implies the Gaussian width abs(x − c)/√(−2 ln u). The rule
    takes the mean over the cases, and at least 1% of the input's range. There are
    ``n_clusters`` rules, but never more than cases. ``random_state`` seeds the first shares.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [9.0], [10.0]])
    >>> np.sort(fcm_partition(X, X[:, 0], n_clusters=2).parameters[1]).round(1)
    array([[0.5, 9.5]])
    """
    check_count("n_clusters", n_clusters)
    n_rules = min(n_clusters, len(X))
    _check_size(n_rules, X, "Use fewer clusters or fewer rows.")
    start = check_random_state(random_state).uniform(size=(n_rules, len(X)))
    centres, shares = fuzzy_c_means(np.column_stack([X, y]), start / start.sum(axis=0))
    centres = centres[:, :-1].T
    deviations = np.sqrt(-2 * np.log(shares))
    # A case that belongs wholly to a cluster says nothing of its width, and counts as zero.
    deviations[shares > 1 - 1e-12] = np.inf
    widths = (np.abs(X.T[:, None] - centres[..., None]) / deviations).mean(axis=2)
    widths = np.maximum(widths, 0.01 * spans(X)[:, None])
    return _premise(shape, centres, HALF_HEIGHT * widths, grid=False)
