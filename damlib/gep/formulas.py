"""Expression trees as SymPy formulas."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import sympy
from numpy.typing import ArrayLike

from damlib._types import Floats
from damlib.gep.functions import FUNCTIONS
from damlib.gep.genes import Node
from damlib.gep.scaling import Scaling

__all__ = ["tree_to_sympy"]


def tree_to_sympy(tree: Node, inputs: Mapping[str, sympy.Expr] | None = None) -> sympy.Expr:
    """Write a tree as a formula.

    Parameters
    ----------
    tree : Node
        The root, as from :func:`~damlib.gep.decode`.
    inputs : mapping, optional
        What to write for each input; by default, a symbol with its name.

    Examples
    --------
    >>> from damlib.gep import decode, gene_layout, read_gene
    >>> layout = gene_layout(1, head_length=6)
    >>> gene = read_gene("* + + / * * a a a a a a a", layout, ["a"])
    >>> tree_to_sympy(decode(gene, layout, ["a"])).expand()
    a**4 + a**3 + a**2 + a
    """
    if tree.kind == "constant":
        return sympy.Float(tree.value)
    name = str(tree.value)
    if tree.kind == "input":
        return inputs[name] if inputs else sympy.Symbol(name)
    arguments = [tree_to_sympy(child, inputs) for child in tree.children]
    return _template(name).xreplace(dict(zip(sympy.symbols("a b"), arguments, strict=False)))


def scaled_symbols(names: Sequence[str], scaling: Scaling, clip: bool) -> dict[str, sympy.Expr]:
    """Write each input as the genes see it."""
    symbols = {}
    for name, low, high, origin, unit in zip(names, *scaling, strict=True):
        symbol = held_within(sympy.Symbol(name), low, high) if clip else sympy.Symbol(name)
        symbols[name] = symbol if (origin, unit) == (0, 1) else (symbol - origin) / unit
    return symbols


def link(
    genes: Sequence[sympy.Expr], linking: str, intercept: float, weights: Floats
) -> sympy.Expr:
    """Join the genes' formulas, writing no weight of 1 and no term or intercept of 0."""
    terms = genes if linking == "add" else [sympy.Mul(*genes)]
    pairs = zip([intercept, *weights.tolist()], [sympy.S.One, *terms], strict=True)
    return sympy.Add(*(term if weight == 1 else weight * term for weight, term in pairs if weight))


def held_within(value: sympy.Expr, low: ArrayLike, high: ArrayLike) -> sympy.Expr:
    """Write the clipping of a value; infinite limits need none."""
    if np.isinf(low):
        return value
    # Left to itself, SymPy spends seconds trying to decide which argument is the larger.
    return sympy.Min(sympy.Max(value, low, evaluate=False), high, evaluate=False)


@cache
def _template(name: str) -> sympy.Expr:
    return sympy.sympify(FUNCTIONS[name].formula)
