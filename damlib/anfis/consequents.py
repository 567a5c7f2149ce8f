"""Finding the THEN parts by least squares, while the IF parts are held still.

``weights`` has a row for each rule, from :func:`~damlib.anfis.layers.rule_weights`. ``X`` and ``y``
are the inputs and the target of the same cases.
"""

import numpy as np
from scipy.linalg import svd
from scipy.linalg.lapack import dposv

from damlib._types import Floats

__all__ = ["choose_ridge", "design_matrix", "fit_consequents"]

_RIDGES = np.logspace(-6, 1, 15)


def _with_ones(X: Floats) -> Floats:
    terms = np.ones((X.shape[1] + 1, len(X)))
    terms[:-1] = X.T
    return terms


def _solve_ridge(gram: Floats, right: Floats, ridge: float) -> Floats:
    gram.flat[:: len(gram) + 1] += ridge
    _, solution, failed = dposv(gram.T, right, lower=True, overwrite_a=True)
    if failed:
        raise ValueError("The consequents cannot be solved for. Use scale=True or a larger ridge.")
    return solution


def design_matrix(weights: Floats, X: Floats) -> Floats:
    """Return the matrix A for which the predictions are ``A @ consequents.ravel()``.

    It has a row for each case, holding weight × (inputs, 1) for one rule after another.

    Examples
    --------
    >>> design_matrix(np.array([[0.75], [0.25]]), np.array([[4.0]]))
    array([[3.  , 0.75, 1.  , 0.25]])
    """
    return (weights[:, None] * _with_ones(X)).reshape(-1, len(X)).T


def fit_consequents(weights: Floats, X: Floats, y: Floats, ridge: float) -> Floats:
    """Minimise Σ error² + ridge × Σ coefficient²: the forward pass of Jang's (1993) hybrid rule.

    Returns a row for each rule: a slope for each input, then the constant.

    Examples
    --------
    >>> X = np.array([[0.0], [1.0], [2.0]])
    >>> fit_consequents(np.ones((1, 3)), X, 2 * X[:, 0] + 1, ridge=0)
    array([[2., 1.]])
    """
    terms = _with_ones(X)
    trace = np.vecdot(weights.T, weights.T) @ np.vecdot(terms.T, terms.T)
    if ridge <= 1e-12 * trace:
        # So small a ridge would be lost in the rounding of AᵀA. The SVD is slower, but keeps it.
        U, s, Vt = svd(design_matrix(weights, X), full_matrices=False)
        gains = np.divide(s, s**2 + ridge, out=np.zeros_like(s), where=s > 1e-13 * s[0])
        return ((gains * (y @ U)) @ Vt).reshape(len(weights), -1)
    if len(X) < len(weights) * len(terms):
        # With fewer cases than coefficients, solve for one unknown a case. AAᵀ then factorises.
        pulls = _solve_ridge((weights.T @ weights) * (terms.T @ terms), y, ridge)
        return (weights * pulls) @ terms.T
    A = design_matrix(weights, X)
    return _solve_ridge(A.T @ A, y @ A, ridge).reshape(len(weights), -1)


def choose_ridge(weights: Floats, X: Floats, y: Floats) -> float:
    """Return the ridge, from 10⁻⁶ to 10, whose consequents best predict each case left out.

    No refitting is needed: a case's left-out error is its residual divided by 1 − its leverage.
    Rules that almost coincide, as fuzzy c-means leaves them among many inputs, get at least 0.01,
    because training will pull them apart and give them freedom that this test cannot yet see.

    Examples
    --------
    >>> one_rule, X = np.ones((1, 9)), np.linspace(-1, 1, 9)[:, None]
    >>> line, zigzag = X[:, 0], (-1.0) ** np.arange(9)
    >>> choose_ridge(one_rule, X, line), choose_ridge(one_rule, X, zigzag)
    (1e-06, 10.0)
    """
    U, s, _ = svd(design_matrix(weights, X), full_matrices=False)
    kept = s**2 / (s**2 + _RIDGES[:, None])
    residuals, leverages = y - (kept * (y @ U)) @ U.T, kept @ (U**2).T
    left_out_errors = residuals / np.maximum(1 - leverages, 1e-15)
    ridge = float(_RIDGES[np.argmin((left_out_errors**2).sum(axis=1))])
    rules_coincide = len(weights) > 1 and np.ptp(weights) < 0.5 / len(weights)
    return max(ridge, 0.01) if rules_coincide else ridge


def fit_plane(X: Floats, y: Floats) -> Floats:
    """Return the consequents of a model with one rule: a single linear function for all cases.

    Examples
    --------
    >>> X = np.array([[-1.0], [0.0], [1.0]])
    >>> fit_plane(X, 2 * X[:, 0] + 1).round(3)
    array([[2., 1.]])
    """
    weights = np.ones((1, len(X)))
    return fit_consequents(weights, X, y, choose_ridge(weights, X, y))
