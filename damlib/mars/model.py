"""A MARS model as an equation: terms, coefficients, and ways to write them down."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from damlib._types import Floats
from damlib.mars.hinges import Hinge, Term, basis_matrix, term_values

__all__ = ["MARSModel", "fit_terms"]


@dataclass(frozen=True)
class MARSModel:
    """A weighted sum of basis functions: Cai et al. (2020), Eq. 7.

    Parameters
    ----------
    terms : sequence of Term
        The basis functions. The first is the intercept, ``()``.
    coefficients : sequence of float
        One for each term.
    names : sequence of str
        The inputs' names, in the order of the columns.

    Examples
    --------
    >>> model = MARSModel([(), (Hinge(0, 50.0, 1),)], [0.1, 0.002], ["height_m"])
    >>> model.predict([[30.0], [100.0]])
    array([0.1, 0.2])
    >>> model.table()
                    basis function  coefficient
    BF0                          1        0.100
    BF1      max(0, height_m - 50)        0.002
    >>> model.to_sympy()
    0.002*Max(0, height_m - 50.0) + 0.1
    """

    terms: Sequence[Term]
    coefficients: Sequence[float]
    names: Sequence[str]

    def as_array(self, X: ArrayLike) -> Floats:
        """Return the inputs as checked numbers. A DataFrame's named columns are found by name."""
        if isinstance(X, pd.DataFrame) and not set(self.names).isdisjoint(X.columns):
            if missing := [name for name in self.names if name not in X.columns]:
                raise ValueError(f"The table lacks the columns {missing}.")
            X = X[list(self.names)]
        table = np.atleast_2d(np.asarray(X, dtype=float))
        if table.ndim != 2 or table.shape[1] != len(self.names):
            raise ValueError(
                f"X must have the {len(self.names)} columns {list(self.names)}, "
                f"but its shape is {table.shape}."
            )
        if not np.isfinite(table).all():
            row, column = np.argwhere(~np.isfinite(table))[0]
            raise ValueError(f"{self.names[column]} is missing or infinite in row {row}.")
        return table

    def predict(self, X: ArrayLike) -> Floats:
        """Return the equation's value in each row."""
        table = np.asfortranarray(self.as_array(X))
        total = np.zeros(len(table))
        for term, coefficient in zip(self.terms, self.coefficients, strict=True):
            total += coefficient * term_values(term, table)
        return total

    def table(self, digits: int = 4) -> pd.DataFrame:
        """List the basis functions as Cai et al. (2020) do in Tables 3 and 6.

        A product is written with an earlier row's name where it can be.
        ``C(x | sign, low, knot, high)`` is a hinge with a rounded corner. Knots are written to
        ``digits`` significant figures.
        """
        labels: dict[Term, str] = {}
        texts = []
        for number, term in enumerate(self.terms):
            factors = [_text(hinge, self.names[hinge.column], digits) for hinge in term]
            if len(term) > 1 and term[:-1] in labels:
                factors = [labels[term[:-1]], factors[-1]]
            texts.append(" * ".join(factors) or "1")
            labels[term] = f"BF{number}"
        return pd.DataFrame(
            {"basis function": texts, "coefficient": self.coefficients},
            index=[f"BF{number}" for number in range(len(texts))],
        )

    def to_sympy(self) -> Any:
        """Return the equation as a SymPy expression, with a symbol for each input's name."""
        import sympy

        def factor(hinge: Hinge) -> Any:
            x = sympy.Symbol(self.names[hinge.column])
            ramp = hinge.sign * (x - hinge.knot)
            # SymPy would spend most of its time trying to simplify what is already simple.
            if hinge.sides is None:
                return sympy.Max(0, ramp, evaluate=False)
            start, width, square, cube = hinge.corner(hinge.sides)
            u = hinge.sign * (x - start) / width
            inside = square * u**2 + cube * u**3
            flat, curved = sympy.Le(u, 0, evaluate=False), sympy.Lt(u, 1, evaluate=False)
            return sympy.Piecewise((0, flat), (inside, curved), (ramp, True), evaluate=False)

        pairs = zip(self.terms, self.coefficients, strict=True)
        return sympy.Add(*(sympy.Mul(weight, *map(factor, term)) for term, weight in pairs))


def _text(hinge: Hinge, name: str, digits: int) -> str:
    knot = f"{hinge.knot:.{digits}g}"
    if hinge.sides is not None:
        low, high = (f"{side:.{digits}g}" for side in hinge.sides)
        return f"C({name} | {hinge.sign:+d}, {low}, {knot}, {high})"
    if hinge.sign < 0:
        return f"max(0, {knot} - {name})"
    return f"max(0, {name} {'+' if hinge.knot < 0 else '-'} {knot.removeprefix('-')})"


def fit_terms(terms: Sequence[Term], X: ArrayLike, y: ArrayLike, names: Sequence[str]) -> MARSModel:
    """Find the least-squares coefficients of the given basis functions.

    ``names`` names the columns of ``X``. The result is a :class:`MARSModel`.

    Examples
    --------
    >>> model = fit_terms([(), (Hinge(0, 1.0, 1),)], [[0], [1], [2]], [5, 5, 8], ["x"])
    >>> np.round(model.coefficients, 6)
    array([5., 3.])
    """
    basis = basis_matrix(terms, X)
    sizes = column_sizes(basis)
    coefficients = np.linalg.lstsq(basis / sizes, np.asarray(y, dtype=float))[0] / sizes
    return MARSModel(tuple(terms), tuple(coefficients.tolist()), tuple(names))


def column_sizes(table: Floats) -> Floats:
    """Return each column's largest magnitude (1 for zeros). Dividing by it removes the units."""
    sizes = np.abs(table).max(axis=0)
    return np.where(sizes > 0, sizes, 1.0)
