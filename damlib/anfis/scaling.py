"""Mapping columns to [−1, 1], and a fitted model back to the data's own units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from damlib._types import Floats
from damlib.anfis.layers import Premise
from damlib.anfis.memberships import SHAPES

__all__: list[str] = []


def spans(table: Floats) -> Floats:
    """Return each column's range, with 1 for a column that is constant but for rounding.

    Examples
    --------
    >>> spans(np.array([[30.0, 5.0], [190.0, 5.0]]))
    array([160.,   1.])
    """
    span, size = np.ptp(table, axis=0), np.abs(table).max(axis=0)
    return np.where(span > 1e-14 * size, span, np.maximum(size * 1e-3, 1.0))


@dataclass(frozen=True)
class Scale:
    """The map (value − middle)/half_range, for each column.

    Examples
    --------
    >>> heights = np.array([30.0, 70.0, 190.0])
    >>> Scale.of(heights).apply(heights)
    array([-1. , -0.5,  1. ])
    """

    middle: Floats
    half_range: Floats

    @classmethod
    def of(cls, table: Floats) -> Self:
        """Return the scale that takes each column of ``table`` to [−1, 1]."""
        return cls(table.min(axis=0) / 2 + table.max(axis=0) / 2, spans(table) / 2)

    @classmethod
    def identity(cls, table: Floats) -> Self:
        """Return the scale that leaves ``table`` as it is."""
        return cls(np.zeros(table.shape[1:]), np.ones(table.shape[1:]))

    def apply(self, values: Floats) -> Floats:
        """Scale ``values``."""
        return (values - self.middle) / self.half_range

    def undo(self, values: Floats) -> Floats:
        """Return scaled ``values`` to their own units."""
        return values * self.half_range + self.middle


def unscale_premise(premise: Premise, inputs: Scale) -> Premise:
    """Express sets that were learnt on scaled inputs in the inputs' own units.

    Examples
    --------
    >>> premise = Premise("gaussian", np.array([[[0.5]], [[-1.0]]]), grid=True)
    >>> unscale_premise(premise, Scale.of(np.array([[30.0], [190.0]]))).parameters.ravel()
    array([40., 30.])
    """
    kinds = np.array(SHAPES[premise.shape].kinds)
    parameters = premise.parameters.copy()
    parameters[kinds != "number"] *= inputs.half_range[:, None]
    parameters[kinds == "place"] += inputs.middle[:, None]
    return replace(premise, parameters=parameters)


def unscale_consequents(consequents: Floats, inputs: Scale, target: Scale) -> Floats:
    """Express linear functions that were learnt on scaled data in the data's own units.

    Examples
    --------
    >>> inputs, target = Scale.of(np.array([[0.0], [10.0]])), Scale.of(np.array([1.0, 3.0]))
    >>> unscale_consequents(np.array([[1.0, 0.0]]), inputs, target)
    array([[0.2, 1. ]])
    """
    slopes = consequents[:, :-1] * target.half_range / inputs.half_range
    return np.column_stack([slopes, target.undo(consequents[:, -1]) - slopes @ inputs.middle])
