"""ANFIS as a scikit-learn regressor."""

from collections.abc import Iterator
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from damlib._checks import check_choice, check_count, check_number, column_names
from damlib._types import Floats
from damlib.anfis import layers
from damlib.anfis.consequents import choose_ridge, fit_plane
from damlib.anfis.partitions import fcm_partition, grid_partition, subtractive_partition
from damlib.anfis.rules import write_rules
from damlib.anfis.scaling import Scale, unscale_consequents, unscale_premise
from damlib.anfis.training import Epoch, train

__all__ = ["ANFISRegressor"]


class ANFISRegressor(RegressorMixin, BaseEstimator):
    """An adaptive network-based fuzzy inference system with linear rules (Jang, 1993).

    Each rule says IF the inputs lie in these fuzzy sets THEN the target is this linear function.
    The prediction is the mean of the rules' answers, weighted by how well each IF part is met.

    The defaults suit small, noisy tables. For Jang's own recipe, which MATLAB follows, pass
    ``partition="grid", membership="bell", ridge=1e-6, scale=False, clip=False``.

    Parameters
    ----------
    partition : {"fcm", "subtractive", "grid"}
        How the rules are placed. More than 10,000 rules are refused, and so is a fit in which
        rows × rules × (inputs + 1) exceeds 20 million.
    n_memberships : int
        The sets on each input of a grid, which has ``n_memberships ** inputs`` rules.
    membership : {"gaussian", "bell", "gaussian2", "triangular", "trapezoidal"}
        The shape of every set: see :func:`~damlib.anfis.memberships.membership`.
    radius : float
        The reach of a subtractive cluster, as a share of each column's range.
    n_clusters : int
        The rules of fuzzy c-means; a table with fewer rows gets one rule a row.
    epochs : int
        Passes through the data. The epoch of least error is kept. With 1, the sets stay where the
        partition put them.
    learning : {"hybrid", "backpropagation"}
        Whether the THEN parts are solved by least squares, or follow the gradient like the rest.
    step_size : float
        The length of the first gradient step. Later steps adapt.
    ridge : float or "auto"
        A number penalises the squared coefficients of the THEN parts, so a rule with few cases
        answers about zero. ``"auto"`` penalises their departure from one plane fitted to all the
        cases, so such a rule falls back on that plane; it picks the strength by leave-one-out
        error on the training rows, before the sets move.
    scale : bool
        Whether to map the inputs and the target to [−1, 1] while learning. Everything that is
        reported is in the data's own units either way.
    clip : bool
        Whether to treat an input beyond its training range as if it were at the end of it.
    random_state : int, RandomState or None
        Seeds the start of fuzzy c-means. Nothing else is random.

    Attributes
    ----------
    premise_ : Premise
        The IF parts.
    consequents_ : ndarray
        The THEN parts, a row for each rule: a slope for each input, then the constant.
    n_rules_ : int
        The number of rules.
    ridge_ : float
        The strength of the penalty.
    history_ : DataFrame
        ``epoch`` (from 1), ``training_rmse`` and ``checking_rmse`` (NaN without checking data).
    best_epoch_ : int
        The epoch that was kept.

    Examples
    --------
    >>> x = np.linspace(0, 6, 60)[:, None]
    >>> model = ANFISRegressor(partition="grid", n_memberships=4).fit(x, np.sin(x[:, 0]))
    >>> model.n_rules_, model.predict([[np.pi / 2]]).round(1)
    (4, array([1.]))
    """

    def __init__(
        self,
        *,
        partition: str = "fcm",
        n_memberships: int = 2,
        membership: str = "gaussian",
        radius: float = 0.5,
        n_clusters: int = 8,
        epochs: int = 20,
        learning: str = "hybrid",
        step_size: float = 0.01,
        ridge: float | str = "auto",
        scale: bool = True,
        clip: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.partition = partition
        self.n_memberships = n_memberships
        self.membership = membership
        self.radius = radius
        self.n_clusters = n_clusters
        self.epochs = epochs
        self.learning = learning
        self.step_size = step_size
        self.ridge = ridge
        self.scale = scale
        self.clip = clip
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, checking: tuple[ArrayLike, ArrayLike] | None = None
    ) -> Self:
        """Place the rules and train them.

        Parameters
        ----------
        X, y : array-like
            The training cases.
        checking : (X, y), optional
            Cases that choose the epoch to keep, in place of the training cases. Having helped to
            choose the model, they no longer give a fair test of it.
        """
        self._check_settings()
        self._target_name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else "y"
        inputs, target = self._read_cases(X, y, reset=True)
        self._limits = inputs.min(axis=0), inputs.max(axis=0)
        scale_of = Scale.of if self.scale else Scale.identity
        self._x_scale, self._y_scale = scale_of(inputs), scale_of(target)
        inputs, target = self._x_scale.apply(inputs), self._y_scale.apply(target)
        if checking is not None:
            if not isinstance(checking, tuple | list) or len(checking) != 2:
                raise ValueError("checking must be a pair (X, y).")
            check_inputs, check_target = self._read_cases(*checking, reset=False)
            check_inputs = self._prepare(check_inputs)
            check_target = self._y_scale.apply(check_target)

        premise = self._place_rules(inputs, target)
        epochs = self._train(premise, inputs, target)
        history, least = [], np.inf
        for number, epoch in enumerate(islice(epochs, self.epochs), start=1):
            check_rmse = np.nan if checking is None else _rmse(epoch, check_inputs, check_target)
            history.append((epoch.rmse, check_rmse))
            error = epoch.rmse if checking is None else check_rmse
            if number == 1 or error < least:
                least, self._kept, self.best_epoch_ = error, epoch, number

        training_rmse, checking_rmse = np.transpose(history) * self._y_scale.half_range
        self.history_ = pd.DataFrame(
            {
                "epoch": np.arange(1, self.epochs + 1),
                "training_rmse": training_rmse,
                "checking_rmse": checking_rmse,
            }
        )
        self.n_rules_ = premise.n_rules
        self.premise_ = unscale_premise(self._kept.premise, self._x_scale)
        self.consequents_ = unscale_consequents(
            self._kept.consequents, self._x_scale, self._y_scale
        )
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """Return the weighted mean of the rules' answers for each row."""
        check_is_fitted(self, "premise_")
        table = validate_data(self, X, dtype=np.float64, reset=False)
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = layers.predict(
                self._kept.premise, self._kept.consequents, self._prepare(table)
            )
            predicted = self._y_scale.undo(scaled)
        if not np.isfinite(predicted).all():
            raise ValueError("An input is too far outside the training data. Use clip=True.")
        return predicted

    def rules(self, digits: int = 3) -> list[str]:
        """Return each rule as IF … THEN …, in the data's own units and column names.

        Numbers have ``digits`` significant figures. With ``clip``, the rules apply to inputs that
        have been held within their training ranges.
        """
        check_is_fitted(self, "premise_")
        check_count("digits", digits)
        names = column_names(self)
        return write_rules(self.premise_, self.consequents_, names, self._target_name, digits)

    def _check_settings(self) -> None:
        check_choice("partition", self.partition, ("fcm", "subtractive", "grid"))
        check_choice("learning", self.learning, ("hybrid", "backpropagation"))
        check_choice("scale", self.scale, (True, False))
        check_choice("clip", self.clip, (True, False))
        check_count("epochs", self.epochs)
        check_number("step_size", self.step_size, 0, strict=True)
        if self.ridge != "auto":
            check_number('ridge, unless "auto",', self.ridge, 0)

    def _read_cases(self, X: ArrayLike, y: ArrayLike, reset: bool) -> tuple[Floats, Floats]:
        # Column-major order lets the layers read one input at a time without a copy.
        inputs, target = validate_data(
            self, X, y, dtype=np.float64, order="F", y_numeric=True, reset=reset
        )
        target = target.astype(float)
        if not all((np.abs(values) < 1e50).all() for values in (inputs, target)):
            raise ValueError("X and y must hold finite numbers that are smaller than 1e50.")
        return inputs, target

    def _prepare(self, X: Floats) -> Floats:
        return self._x_scale.apply(np.clip(X, *self._limits) if self.clip else X)

    def _place_rules(self, X: Floats, y: Floats) -> layers.Premise:
        if self.partition == "grid":
            return grid_partition(X, self.n_memberships, self.membership)
        if self.partition == "subtractive":
            return subtractive_partition(X, y, self.radius, self.membership)
        return fcm_partition(X, y, self.n_clusters, self.membership, self.random_state)

    def _train(self, premise: layers.Premise, X: Floats, y: Floats) -> Iterator[Epoch]:
        hybrid = self.learning == "hybrid"
        if self.ridge != "auto":
            self.ridge_ = float(self.ridge)
            return train(premise, X, y, self.ridge_, self.step_size, hybrid)
        # The weights add up to 1, so adding one plane to every rule adds it to the prediction.
        plane = fit_plane(X, y)
        rest = y - layers.rule_outputs(plane, X)[0]
        self.ridge_ = choose_ridge(layers.rule_weights(premise, X), X, rest)
        epochs = train(premise, X, rest, self.ridge_, self.step_size, hybrid)
        return (epoch._replace(consequents=epoch.consequents + plane) for epoch in epochs)


def _rmse(epoch: Epoch, X: Floats, y: Floats) -> float:
    errors = layers.predict(epoch.premise, epoch.consequents, X) - y
    return float(np.sqrt(errors @ errors / len(y)))
