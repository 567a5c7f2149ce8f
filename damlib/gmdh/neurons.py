"""The steps that grow one layer of a GMDH network (Ivakhnenko 1971).

A *signal* is a column that a layer reads: an input, or the output of a neuron one layer back.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from damlib._types import Floats

__all__ = [
    "Layer",
    "Neuron",
    "candidate_neurons",
    "error_threshold",
    "fit_quadratic",
    "layer_outputs",
    "quadratic_terms",
    "select_neurons",
    "used_neurons",
]

# Errors this close are a tie, so that rounding, and with it the units, never picks a survivor.
TIE = 1e-9


def quadratic_terms(u: ArrayLike, v: ArrayLike) -> Floats:
    """Return the six columns 1, u, v, u², v² and uv.

    Examples
    --------
    >>> quadratic_terms([2], [3])
    array([[1., 2., 3., 4., 9., 6.]])
    """
    terms = np.empty((6, np.size(u)))
    terms[0], terms[1], terms[2] = 1.0, u, v
    np.square(terms[1:3], out=terms[3:5])
    np.multiply(terms[1], terms[2], out=terms[5])
    return terms.T


def fit_quadratic(terms: Floats, y: Floats, ridge: float = 0.0) -> Floats:
    """Find the six coefficients by least squares, given the columns of :func:`quadratic_terms`.

    ``ridge`` times the sum of their squares, the constant's apart, is added to the squared error.
    With no ridge this is the pseudo-inverse solution, as in the Yarpiz code.

    Examples
    --------
    >>> u, v = np.random.default_rng(0).random((2, 20))
    >>> abs(fit_quadratic(quadratic_terms(u, v), 1 + 5 * u * v)).round(6)
    array([1., 0., 0., 0., 0., 5.])
    """
    if ridge == 0:
        return np.linalg.lstsq(terms, y)[0].astype(float)
    penalty = ridge * np.diag([0.0, 1, 1, 1, 1, 1])
    return np.linalg.solve(terms.T @ terms + penalty, y @ terms).astype(float)


@dataclass(frozen=True, eq=False)
class Neuron:
    """A quadratic in two signals.

    Attributes
    ----------
    inputs : (int, int)
        The positions of u and v among the signals.
    coefficients : ndarray
        Of 1, u, v, u², v² and uv.
    error : float
        The RMSE on the validation rows, which took no part in fitting the coefficients.
    limits : (float, float)
        The output is clipped to these.

    Examples
    --------
    >>> product = Neuron((0, 1), np.array([0, 0, 0, 0, 0, 1.0]), error=0.0, limits=(0, 10))
    >>> product(np.array([[2, 3], [4, 5]]))
    array([ 6., 10.])
    """

    inputs: tuple[int, int]
    coefficients: Floats
    error: float
    limits: tuple[float, float]

    def __call__(self, signals: Floats) -> Floats:
        """Return the output for each row of ``signals``."""
        u, v = self.inputs
        output = quadratic_terms(signals[:, u], signals[:, v]) @ self.coefficients
        return output.clip(*self.limits)


#: Neurons that read the same signals, best first.
Layer = list[Neuron]


def candidate_neurons(
    signals: Floats, y: Floats, n_fit: int, ridge: float = 0.0, clip: bool = False
) -> Layer:
    """Fit a neuron to every pair of signals, and rank them by validation error.

    The first ``n_fit`` rows fit the coefficients and the rest validate. With ``clip``, a neuron's
    output stays within the range that it had on the fitting rows. A lone signal is paired with
    itself. Neurons whose error overflows are left out.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((30, 3))
    >>> ranked = candidate_neurons(X, X[:, 0] * X[:, 2], n_fit=20)
    >>> len(ranked), ranked[0].inputs
    (3, (0, 2))
    """
    neurons = []
    with np.errstate(over="ignore", invalid="ignore"):
        for u, v in list(combinations(range(signals.shape[1]), 2)) or [(0, 0)]:
            terms = quadratic_terms(signals[:, u], signals[:, v])
            coefficients = fit_quadratic(terms[:n_fit], y[:n_fit], ridge)
            output = terms @ coefficients
            limits = (output[:n_fit].min(), output[:n_fit].max()) if clip else (-np.inf, np.inf)
            misses = output[n_fit:].clip(*limits) - y[n_fit:]
            error = float(np.sqrt(misses @ misses / len(misses)))
            if np.isfinite(error):
                neurons.append(Neuron((u, v), coefficients, error, limits))
    return sorted(neurons, key=lambda neuron: neuron.error)


def error_threshold(errors: ArrayLike, selection_pressure: float) -> float:
    """Return α·best + (1 − α)·worst, the largest error that survives (Cai et al. 2020, Eq. 4).

    α is ``selection_pressure``; best and worst are the least and the greatest of the ``errors``.

    Examples
    --------
    >>> error_threshold([1.0, 2.0, 5.0], selection_pressure=0.75)
    2.0
    """
    best, worst = np.min(errors), np.max(errors)
    return float(selection_pressure * best + (1 - selection_pressure) * worst)


def select_neurons(ranked: Layer, selection_pressure: float, max_neurons: int) -> Layer:
    """Keep the neurons within :func:`error_threshold`, best first, up to ``max_neurons``.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((30, 3))
    >>> ranked = candidate_neurons(X, X[:, 0] * X[:, 2], n_fit=20)
    >>> [len(select_neurons(ranked, pressure, max_neurons=4)) for pressure in (0, 1)]
    [3, 1]
    """
    threshold = error_threshold([neuron.error for neuron in ranked], selection_pressure)
    return [neuron for neuron in ranked if neuron.error <= threshold * (1 + TIE)][:max_neurons]


def layer_outputs(layer: Layer, signals: Floats) -> Floats:
    """Return the signals for the next layer: one column for each neuron.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((30, 4))
    >>> layer_outputs(candidate_neurons(X, X.sum(axis=1), n_fit=20), X).shape
    (30, 6)
    """
    return np.array([neuron(signals) for neuron in layer]).T


def used_neurons(layers: list[Layer]) -> list[list[int]]:
    """List, for each layer, the positions of the neurons that reach the network's output.

    Examples
    --------
    >>> neuron = Neuron((0, 2), np.zeros(6), error=0.0, limits=(0, 1))
    >>> used_neurons([[neuron, neuron, neuron], [neuron]])
    [[0, 2], [0]]
    """
    used = [[0]]
    for layer in reversed(layers[1:]):
        used.insert(0, sorted({source for at in used[0] for source in layer[at].inputs}))
    return used
