"""Learning, one epoch at a time: Jang's (1993) hybrid rule, and plain back-propagation.

``X`` and ``y`` are the training cases. ``weights``, ``outputs`` and ``derivatives`` are what layers
3, 4 and 1 of :mod:`damlib.anfis.layers` return for them, and ``grid`` is the premise's.
"""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from damlib._types import Floats
from damlib.anfis.consequents import fit_consequents
from damlib.anfis.layers import (
    Premise,
    combine,
    log_firing_strengths,
    log_memberships,
    normalise,
    rule_outputs,
)
from damlib.anfis.memberships import SHAPES

__all__ = ["Epoch", "consequent_gradient", "premise_gradient", "step_factor", "train"]


class Epoch(NamedTuple):
    """The model as one epoch found it, its training RMSE, and the step taken from it.

    Attributes
    ----------
    premise : Premise
        The IF parts.
    consequents : ndarray
        The THEN parts.
    rmse : float
        Their error on the training cases.
    step_size : float
        The length of the gradient step that leads to the next epoch.

    Examples
    --------
    >>> from damlib.anfis.partitions import grid_partition
    >>> X = np.linspace(-1, 1, 21)[:, None]
    >>> first = next(train(grid_partition(X, 2), X, 3 * X[:, 0], ridge=0, step_size=0.01))
    >>> first.consequents[:, 0].round(3), round(first.rmse, 6)
    (array([3., 3.]), 0.0)
    """

    premise: Premise
    consequents: Floats
    rmse: float
    step_size: float


def premise_gradient(
    weights: Floats, outputs: Floats, y: Floats, derivatives: list[Floats], grid: bool
) -> Floats:
    """Return the derivative of ½ Σ error² by each premise parameter, by the chain rule.

    Raising ln w of one rule draws the prediction towards that rule's output, at the rate
    weight × (output − prediction). Each set answers for all the rules that use it.

    Examples
    --------
    >>> premise = Premise("gaussian", np.array([[[1.0, 1.0]], [[0.0, 2.0]]]), grid=True)
    >>> log_mu, derivatives = log_memberships(premise, np.array([[1.0]]))
    >>> weights, outputs = normalise(log_mu[0]), np.array([[3.0], [5.0]])
    >>> premise_gradient(weights, outputs, np.array([3.0]), derivatives, grid=True)[1]
    array([[-0.5, -0.5]])
    """
    predicted = combine(weights, outputs)
    blame = (predicted - y) * weights * (outputs - predicted)
    if grid:
        n_inputs, n_sets, n_cases = derivatives[0].shape
        blame_of_sets = []
        for _ in range(n_inputs):
            blame = blame.reshape(n_sets, -1, n_cases)
            blame_of_sets.append(blame.sum(axis=1))
            blame = blame.sum(axis=0)
        blame = np.array(blame_of_sets)
    return np.array([np.vecdot(derivative, blame) for derivative in derivatives])


def consequent_gradient(weights: Floats, outputs: Floats, X: Floats, y: Floats) -> Floats:
    """Return the derivative of ½ Σ error² by each rule's slopes and constant.

    Examples
    --------
    >>> weights, outputs = np.ones((1, 1)), np.array([[5.0]])
    >>> consequent_gradient(weights, outputs, X=np.array([[3.0]]), y=np.array([4.0]))
    array([[3., 1.]])
    """
    blame = weights * (combine(weights, outputs) - y)
    return np.column_stack([blame @ X, blame.sum(axis=1)])


def step_factor(errors: list[float]) -> float:
    """Return what to multiply the step by, from the last five ``errors`` (Jang, 1993).

    Four falls give 1.1. Up, down, up, down gives 0.9.

    Examples
    --------
    >>> step_factor([5, 4, 3, 2, 1]), step_factor([1, 2, 1, 2, 1]), step_factor([1, 2, 3, 2, 1])
    (1.1, 0.9, 1.0)
    """
    if len(errors) < 5:
        return 1.0
    a, b, c, d, e = errors[-5:]
    if a > b > c > d > e:
        return 1.1
    return 0.9 if a < b > c < d > e else 1.0


def train(
    premise: Premise, X: Floats, y: Floats, ridge: float, step_size: float, hybrid: bool = True
) -> Iterator[Epoch]:
    """Yield one :class:`Epoch` after another, starting from ``premise``, without end.

    A hybrid epoch solves for the consequents, notes the error, and moves the premise parameters
    a distance ``step_size`` down their gradient. Back-propagation (``hybrid=False``) starts the
    consequents at zero and moves them with the rest. Both lower Σ error² + ridge × Σ coefficient².

    Examples
    --------
    >>> from damlib.anfis.partitions import grid_partition
    >>> X = np.linspace(-1, 1, 21)[:, None]
    >>> epochs = train(grid_partition(X, 2), X, np.abs(X[:, 0]), ridge=1e-6, step_size=0.01)
    >>> next(epochs).rmse > next(epochs).rmse
    True
    """
    consequents = np.zeros((premise.n_rules, X.shape[1] + 1))
    recent_errors: list[float] = []
    while True:
        log_mu, derivatives = log_memberships(premise, X)
        weights = normalise(log_firing_strengths(log_mu, premise.grid))
        if hybrid:
            consequents = fit_consequents(weights, X, y, ridge)
        outputs = rule_outputs(consequents, X)
        errors = combine(weights, outputs) - y
        recent_errors.append(sqrt(errors @ errors / len(y)))
        yield Epoch(premise, consequents, recent_errors[-1], step_size)

        gradient = premise_gradient(weights, outputs, y, derivatives, premise.grid)
        squared_length = np.vdot(gradient, gradient)
        if not hybrid:
            by_consequent = consequent_gradient(weights, outputs, X, y) + ridge * consequents
            squared_length += np.vdot(by_consequent, by_consequent)
        rate = step_size / sqrt(squared_length) if squared_length else 0.0
        if not hybrid:
            consequents = consequents - rate * by_consequent
        moved = SHAPES[premise.shape].repair(premise.parameters - rate * gradient)
        premise = Premise(premise.shape, moved, premise.grid)
        if (factor := step_factor(recent_errors)) != 1:
            step_size *= factor
            del recent_errors[:-1]
