"""One row of the ledger, and how its rule turns a measurement into a verdict."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from damlib._checks import check_choice

__all__ = ["VERDICTS", "Claim", "Finding", "as_text"]

REPRODUCED = "reproduced"
NOT_REPRODUCED = "not reproduced on our data"
INCONSISTENT = "inconsistent within the paper"
NOT_CHECKABLE = "not checkable"
#: The four verdicts, from "reproduced" to "not checkable".
VERDICTS = (REPRODUCED, NOT_REPRODUCED, INCONSISTENT, NOT_CHECKABLE)
_ON_FAILURE = {"dams": NOT_REPRODUCED, "paper": INCONSISTENT}
_TESTS = ("rounds_to", "at_least", "at_most", "within", "same", "holds")


class Finding(NamedTuple):
    """What we found, and whether the claim holds, where the rule is more than a comparison.

    Attributes
    ----------
    ours : float or str
        What the ledger prints.
    holds : bool
        Whether the claim passes its rule.

    Examples
    --------
    >>> claim = Claim("doe-best", "Table 2", "A beats B.", "", "dams", "A's RMSE is less",
    ...               test="holds", tolerance="", lacks="", section="")
    >>> claim.verdict(Finding("0.12 m against 0.15 m", holds=0.12 < 0.15))
    'reproduced'
    """

    ours: float | str
    holds: bool


Measured = float | str | Finding


@dataclass(frozen=True)
class Claim:
    """One checkable statement of a paper, with the rule that tests it.

    It is a row of ``data/claims/<paper>.csv``, and every field is text.

    Parameters
    ----------
    id, place, claim, published
        Its name, where the paper makes it, what it says, and the value as printed.
    evidence : {"paper", "dams", "none"}
        What can test it: the paper's own figures, a table of cases, or nothing that we have.
    measure
        What is computed, in words.
    test : {"rounds_to", "at_least", "at_most", "within", "same", "holds"}
        How the measurement is compared with the published value. ``"holds"`` takes a
        :class:`Finding`.
    tolerance
        The slack of ``"at_least"``, ``"at_most"`` and ``"within"``.
    lacks
        What is lacking, if there is no evidence.
    section
        The label of the section of the book that computes it.

    Examples
    --------
    >>> claim = Claim("doe-r2", "Table 2", "Test R² is 0.91.", "0.91", "dams", "Test R²",
    ...               test="at_least", tolerance="0.05", lacks="", section="")
    >>> claim.rule()
    'Test R². It must be at least 0.86.'
    >>> claim.verdict(0.88), claim.verdict(0.5)
    ('reproduced', 'not reproduced on our data')
    """

    id: str
    place: str
    claim: str
    published: str
    evidence: str
    measure: str
    test: str
    tolerance: str
    lacks: str
    section: str

    def __post_init__(self) -> None:
        check_choice(f"The evidence of {self.id}", self.evidence, ("paper", "dams", "none"))
        if self.evidence == "none" and not self.lacks:
            raise ValueError(f"{self.id} has no evidence, so it must say what is lacking.")
        if self.evidence != "none" or self.test:
            check_choice(f"The test of {self.id}", self.test, _TESTS)

    def bounds(self) -> tuple[float, float]:
        """Return the least and greatest value that a numeric rule accepts."""
        printed = Decimal(self.published)
        if self.test == "rounds_to":
            slack = Decimal(5).scaleb(int(printed.as_tuple().exponent) - 1)
        else:
            slack = Decimal(self.tolerance or 0)
        low = "-inf" if self.test == "at_most" else printed - slack
        high = "inf" if self.test == "at_least" else printed + slack
        return float(low), float(high)

    def condition(self) -> str:
        """Return what the measurement must do, in words made from the test that is applied."""
        if self.test == "same":
            return f"be “{self.published}”"
        if self.test == "rounds_to":
            return f"round to {self.published}"
        low, high = (f"{bound:.10g}" for bound in self.bounds())
        wording = {"at_least": f"be at least {low}", "at_most": f"be at most {high}"}
        return wording.get(self.test, f"lie between {low} and {high}")

    def rule(self) -> str:
        """Return the whole rule, or what is lacking, as a sentence or two."""
        measure = f"{self.measure.rstrip('.')}." if self.measure else ""
        if self.evidence == "none":
            return f"{measure} Lacking: {self.lacks.rstrip('.')}.".strip()
        return measure if self.test == "holds" else f"{measure} It must {self.condition()}."

    def is_met_by(self, ours: Measured) -> bool:
        """Apply the rule to the measurement ``ours``."""
        if isinstance(ours, Finding) != (self.test == "holds"):
            raise ValueError(f"{self.id}: the test 'holds', and no other, takes a Finding.")
        if isinstance(ours, Finding):
            return bool(ours.holds)
        if self.test == "same":
            return ours == self.published
        low, high = self.bounds()
        return low <= float(ours) <= high

    def verdict(self, ours: Measured | None) -> str:
        """Return the one of :data:`VERDICTS` that the measurement ``ours`` earns."""
        if self.evidence == "none":
            return NOT_CHECKABLE
        if ours is None:
            raise ValueError(f"Nothing measures the claim {self.id}.")
        return REPRODUCED if self.is_met_by(ours) else _ON_FAILURE[self.evidence]


def as_text(ours: Measured | None) -> str:
    """Return the measurement ``ours`` as the ledger prints it.

    Examples
    --------
    >>> as_text(0.123456), as_text(Finding("3 of 4", False)), as_text(None)
    ('0.1235', '3 of 4', '')
    """
    value = ours.ours if isinstance(ours, Finding) else ours
    if value is None or isinstance(value, str):
        return value or ""
    return f"{value:,.0f}" if abs(value) >= 1e4 else f"{value:.4g}"
