from dataclasses import replace

import numpy as np
import pytest

from damlib import load_simulated_slopes
from damlib.claims import (
    PAPERS,
    VERDICTS,
    Finding,
    cai2020,
    compare,
    ledger,
    published,
    show_claims,
)
from damlib.claims.judging import Claim

REPRODUCED, NOT_REPRODUCED, INCONSISTENT, NOT_CHECKABLE = VERDICTS
CLAIM = Claim("x-r2", "Table 1", "R² is high.", "0.830", "dams", "R²", "at_least", "0.05", "", "s")


@pytest.mark.parametrize(
    ("change", "ours", "verdict"),
    [
        ({}, 0.78, REPRODUCED),
        ({}, 0.779, NOT_REPRODUCED),
        ({}, np.nan, NOT_REPRODUCED),
        ({"evidence": "paper"}, 0.779, INCONSISTENT),
        ({"test": "at_most"}, 0.88, REPRODUCED),
        ({"test": "at_most"}, 0.881, NOT_REPRODUCED),
        ({"test": "within"}, 0.9, NOT_REPRODUCED),
        ({"test": "rounds_to"}, 0.8304, REPRODUCED),
        ({"test": "rounds_to"}, 0.8306, NOT_REPRODUCED),
        ({"test": "same", "published": "H"}, "SF", NOT_REPRODUCED),
        ({"test": "holds"}, Finding(0.1, True), REPRODUCED),
        ({"test": "holds"}, Finding(0.83, False), NOT_REPRODUCED),
        ({"evidence": "none", "lacks": "the table"}, 0.83, NOT_CHECKABLE),
    ],
)
def test_the_rule_decides_the_verdict(change, ours, verdict):
    assert replace(CLAIM, **change).verdict(ours) == verdict


def test_the_stated_rule_is_the_applied_one():
    assert CLAIM.rule() == "R². It must be at least 0.78."


def test_a_claim_needs_a_measurement_or_a_reason():
    with pytest.raises(ValueError, match="Nothing measures"):
        CLAIM.verdict(None)
    with pytest.raises(ValueError, match="lacking"):
        replace(CLAIM, evidence="none")


@pytest.mark.parametrize("paper", PAPERS)
def test_each_paper_is_judged_in_full(paper):
    table = ledger(paper)
    assert len(table) > 10
    assert table[["place", "claim", "rule", "section"]].map(bool).all(axis=None)
    assert (table["ours"][table["verdict"] != NOT_CHECKABLE] != "").all()
    assert show_claims(paper).html.count("<li>") == len(table)


def test_a_students_value_is_judged_by_the_ledgers_rule():
    name = ledger("behnia2013").query("test == 'at_least' and evidence == 'dams'").index[0]
    assert "yours does meet" in compare(name, published(name)).text
    assert "yours does not meet" in compare(name, -1.0).text
    assert "Not answered yet" in compare(name, None).text


def test_a_table_changed_in_place_is_measured_again(monkeypatch):
    measured = []
    real = cai2020.measurements
    monkeypatch.setattr(cai2020, "measurements", lambda cases: measured.append(1) or real(cases))
    cases = load_simulated_slopes().head(7).copy()
    ledger("cai2020", cases)
    ledger("cai2020", cases.copy())
    assert len(measured) == 1
    cases.loc[0, "height_m"] += 1
    ledger("cai2020", cases)
    assert len(measured) == 2
