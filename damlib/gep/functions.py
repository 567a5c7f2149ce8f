"""The function set: what each symbol of a gene stands for."""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from damlib._types import Floats

__all__ = ["FUNCTIONS", "Function"]


class Function(NamedTuple):
    """One function that a gene may use; :data:`FUNCTIONS` holds them all by name.

    Angles are in radians. Nothing is "protected": dividing by zero, or taking the root or the
    logarithm of a negative number, gives NaN.

    Attributes
    ----------
    sign : str
        How the function is written in a gene and in a tree.
    arity : int
        The number of its arguments.
    formula : str
        Its value for the arguments ``a`` and ``b``, as SymPy reads it.

    Examples
    --------
    >>> FUNCTIONS["avg"]
    Function(sign='avg', arity=2, formula='(a + b) / 2')
    """

    sign: str
    arity: int
    formula: str


#: Every function that a gene can hold, by name. Of two arguments: ``add``, ``sub``, ``mul``,
#: ``div``, ``aq`` and ``avg``. Of one: ``neg``, ``inv``, ``abs``, ``sqrt``, ``square``, ``cube``,
#: ``pow4``, ``pow5``, ``exp``, ``ln``, ``log10``, ``sin``, ``cos``, ``tan`` and ``atan``.
FUNCTIONS = {
    "add": Function("+", 2, "a + b"),
    "sub": Function("-", 2, "a - b"),
    "mul": Function("*", 2, "a * b"),
    "div": Function("/", 2, "a / b"),
    "aq": Function("aq", 2, "a / sqrt(1 + b**2)"),  # the analytic quotient, which has no pole
    "avg": Function("avg", 2, "(a + b) / 2"),
    "neg": Function("neg", 1, "-a"),
    "inv": Function("inv", 1, "1 / a"),
    "abs": Function("abs", 1, "Abs(a)"),
    "sqrt": Function("sqrt", 1, "sqrt(a)"),
    "square": Function("^2", 1, "a**2"),
    "cube": Function("^3", 1, "a**3"),
    "pow4": Function("^4", 1, "a**4"),
    "pow5": Function("^5", 1, "a**5"),
    "exp": Function("exp", 1, "exp(a)"),
    "ln": Function("ln", 1, "log(a)"),
    "log10": Function("log10", 1, "log(a) / log(10)"),
    "sin": Function("sin", 1, "sin(a)"),
    "cos": Function("cos", 1, "cos(a)"),
    "tan": Function("tan", 1, "tan(a)"),
    "atan": Function("atan", 1, "atan(a)"),
}

# A gene holds whole numbers: the functions in the order above, then "?", then the inputs.
ADD, SUB, MUL, DIV, AQ, AVG, NEG, INV, ABS, SQRT, SQUARE, CUBE, POW4, POW5 = range(14)
EXP, LN, LOG10, SIN, COS, TAN, ATAN, CONSTANT, FIRST_INPUT = range(14, 23)
ARITY = np.array([function.arity for function in FUNCTIONS.values()])


@register_jitable(error_model="numpy")
def apply_function(symbol: int, table: Floats, n_cases: int, a: int, b: int, out: int) -> None:
    """Fill row ``out`` of ``table`` with a function of rows ``a`` and ``b``."""
    cases = range(n_cases)
    # The commonest functions have a loop each, so that the processor does several cases at once.
    if symbol in (ADD, SUB, AVG):
        first = 0.5 if symbol == AVG else 1.0
        second = -1.0 if symbol == SUB else first
        for i in cases:
            table[out, i] = first * table[a, i] + second * table[b, i]
    elif symbol == MUL:
        for i in cases:
            table[out, i] = table[a, i] * table[b, i]
    elif symbol == DIV:
        for i in cases:
            quotient = table[a, i] / table[b, i]
            table[out, i] = quotient if table[b, i] != 0 else math.nan
    elif symbol == AQ:
        for i in cases:
            table[out, i] = table[a, i] / math.sqrt(1 + table[b, i] * table[b, i])
    else:
        for i in cases:
            table[out, i] = _of_one_argument(symbol, table[a, i])


@register_jitable(error_model="numpy")
def _of_one_argument(symbol: int, a: float) -> float:
    if symbol == NEG:
        return -a
    if symbol == INV:
        return 1 / a if a != 0 else math.nan
    if symbol == ABS:
        return abs(a)
    if symbol == SQRT:
        return math.sqrt(a)
    if symbol == SQUARE:
        return a * a
    if symbol == CUBE:
        return a * a * a
    if symbol == POW4:
        return a * a * a * a
    if symbol == POW5:
        return a * a * a * a * a
    if symbol == EXP:
        return math.exp(a)
    if symbol == LN:
        return math.log(a) if a > 0 else math.nan
    if symbol == LOG10:
        return math.log10(a) if a > 0 else math.nan
    if symbol == SIN:
        return math.sin(a)
    if symbol == COS:
        return math.cos(a)
    if symbol == TAN:
        return math.tan(a)
    return math.atan(a)
