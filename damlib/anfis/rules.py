"""A fitted model in words."""

from collections.abc import Sequence

from damlib._types import Floats
from damlib.anfis.layers import Premise
from damlib.anfis.memberships import SHAPES

__all__: list[str] = []


def write_rules(
    premise: Premise, consequents: Floats, inputs: Sequence[str], target: str, digits: int = 3
) -> list[str]:
    """Write each rule as IF … THEN …, with every parameter to ``digits`` significant figures.

    Examples
    --------
    >>> import numpy as np
    >>> premise = Premise("gaussian", np.array([[[40.0]], [[150.0]]]), grid=True)
    >>> write_rules(premise, np.array([[0.002, -0.05]]), ["H"], "S")
    ['IF H is gaussian(s=40, c=150) THEN S = 0.002*H - 0.05']
    """

    def number(value: float) -> str:
        # Rounding first keeps 1230 from being written as 1.23e+03.
        return f"{float(f'{value:.{digits}g}'):.{max(digits, 6)}g}"

    def condition(column: int, fuzzy_set: int) -> str:
        named = zip(
            SHAPES[premise.shape].names, premise.parameters[:, column, fuzzy_set], strict=True
        )
        settings = ", ".join(f"{name}={number(value)}" for name, value in named)
        return f"{inputs[column]} is {premise.shape}({settings})"

    def line(coefficients: Floats) -> str:
        factors = [f"*{name}" for name in inputs] + [""]
        terms = [
            f"{'-' if value < 0 else '+'} {number(abs(value))}{factor}"
            for value, factor in zip(coefficients, factors, strict=True)
        ]
        return ("-" if coefficients[0] < 0 else "") + " ".join(terms)[2:]

    return [
        f"IF {' AND '.join(condition(*pair) for pair in enumerate(sets))} "
        f"THEN {target} = {line(coefficients)}"
        for sets, coefficients in zip(premise.sets_of_rules(), consequents, strict=True)
    ]
