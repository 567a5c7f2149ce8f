"""The ledger as a table, and a student's result set beside one of its rows."""

import csv
from dataclasses import asdict
from functools import cache
from html import escape
from importlib import import_module
from importlib.resources import files

import pandas as pd

from damlib._checks import check_choice
from damlib._display import Shown
from damlib.claims.judging import VERDICTS, Claim, Measured, as_text

__all__ = ["PAPERS", "compare", "ledger", "published", "show_claims"]

#: Each paper's name in ``data/claims/`` and in this package, and its name in prose.
PAPERS = {"behnia2013": "Behnia et al.", "li": "Li et al.", "cai2020": "Cai et al."}
# A page shows its claims a few at a time, so each paper is measured once for each table.
_MEASURED: dict[tuple[str, str | None], dict[str, Measured]] = {}


@cache
def _claims(paper: str) -> dict[str, Claim]:
    with (files("damlib.data") / "claims" / f"{paper}.csv").open(encoding="utf-8") as file:
        return {row["id"]: Claim(**row) for row in csv.DictReader(file)}


def _find(claim_id: str) -> tuple[str, Claim]:
    for paper in PAPERS:
        if paper.startswith(claim_id.partition("-")[0]) and claim_id in _claims(paper):
            return paper, _claims(paper)[claim_id]
    raise ValueError(f"The ledger has no claim {claim_id!r}; ledger().index lists them all.")


def _measure(paper: str, cases: pd.DataFrame | None) -> dict[str, Measured]:
    key = paper, None if cases is None else cases.to_csv()
    if key not in _MEASURED:
        _MEASURED[key] = import_module(f"damlib.claims.{paper}").measurements(cases)
    return _MEASURED[key]


def ledger(paper: str | None = None, cases: pd.DataFrame | None = None) -> pd.DataFrame:
    """Judge the claims of one paper, or of all three.

    Parameters
    ----------
    paper : {"behnia2013", "li", "cai2020"}, optional
        Whose claims to judge; all three papers' by default.
    cases : DataFrame, optional
        A table to use in place of the book's, for that paper.

    Returns
    -------
    DataFrame
        Indexed by claim: the stored columns, and ``paper``, ``rule``, ``ours`` and ``verdict``.

    Examples
    --------
    >>> ledger("cai2020")["verdict"].isin(VERDICTS).all()
    np.True_
    """
    if paper is None:
        if cases is not None:
            raise ValueError("Name the paper whose table these cases replace.")
        return pd.concat([ledger(name) for name in PAPERS])
    check_choice("paper", paper, PAPERS)
    measured = _measure(paper, cases)
    if strays := set(measured) - set(_claims(paper)):
        raise ValueError(f"Measured, but not in the ledger: {', '.join(sorted(strays))}.")
    rows = [
        asdict(claim)
        | {"paper": paper, "rule": claim.rule(), "ours": as_text(measured.get(name))}
        | {"verdict": claim.verdict(measured.get(name))}
        for name, claim in _claims(paper).items()
    ]
    return pd.DataFrame(rows).set_index("id")


def published(claim_id: str) -> float:
    """Return the number that a paper prints for a claim, given its name in :func:`ledger`.

    Examples
    --------
    >>> published("behnia-clements-coefficient")
    0.002
    """
    return float(_find(claim_id)[1].published)


def show_claims(*claim_ids: str, cases: pd.DataFrame | None = None) -> Shown:
    """Show claims with their rules and verdicts; a paper's name stands for all of its claims.

    ``cases`` is as for :func:`ledger`.

    Examples
    --------
    >>> show_claims("behnia-clements-coefficient")
                                published    ours                        verdict
    id
    behnia-clements-coefficient     0.002  0.0002  inconsistent within the paper
    """
    papers = {name if name in PAPERS else _find(name)[0] for name in claim_ids}
    table = pd.concat([ledger(paper, cases) for paper in papers])
    rows = pd.concat(
        table[table["paper"] == name] if name in PAPERS else table.loc[[name]] for name in claim_ids
    )
    cards = "".join(_card(row) for _, row in rows.iterrows())
    text = rows[["published", "ours", "verdict"]].to_string()
    return Shown(text, f'<ul class="damlib-claims">{cards}</ul>')


def _card(row: pd.Series) -> str:
    text = row.map(escape)
    values = "".join(
        f"<span>{name}: <b>{text[column]}</b></span> "
        for name, column in (("Published", "published"), ("Ours", "ours"))
        if text[column]
    )
    return (
        f"<li><div>{text['claim']} "
        f"<small>({text['place']}; <code>{escape(str(row.name))}</code>)</small></div>"
        # The book's build turns the empty anchor into a link to the section.
        f'<div><small>{text["rule"]} <a data-section="{text["section"]}"></a></small></div>'
        f'<div class="damlib-values">{values}<b class="damlib-verdict '
        f'damlib-verdict-{VERDICTS.index(row["verdict"])}">{text["verdict"]}</b></div></li>'
    )


def compare(claim_id: str, yours: float | str | None) -> Shown:
    """Set your own result beside a published one, and apply the ledger's rule to it.

    ``claim_id`` is the claim's name in :func:`ledger`, and ``yours`` is your value for it.

    Examples
    --------
    >>> compare("behnia-clements-coefficient", 0.0002)
    Behnia et al., Sections 1 and 5: Clements' formula for first filling has this coefficient.
    Published: 0.002. Yours: 0.0002.
    The ledger asks that it round to 0.002: yours does not meet that.
    """
    paper, claim = _find(claim_id)
    if yours is None or yours is ...:
        return Shown("Not answered yet: there is nothing to compare.")
    lines = [
        f"{PAPERS[paper]}, {claim.place}: {claim.claim}",
        f"Published: {claim.published}. Yours: {as_text(yours)}.",
    ]
    if claim.evidence == "none":
        lines.append(f"This cannot test the claim. Lacking: {claim.lacks.rstrip('.')}.")
    elif claim.test == "holds":
        lines.append(f"The ledger's rule: {claim.rule()}")
    else:
        outcome = "does" if claim.is_met_by(yours) else "does not"
        lines.append(f"The ledger asks that it {claim.condition()}: yours {outcome} meet that.")
    return Shown("\n".join(lines))
