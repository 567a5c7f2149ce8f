"""What a table of cases must satisfy, declared as a pandera schema."""

from collections.abc import Mapping
from math import inf

import pandas as pd
import pandera.pandas as pa

from damlib.tables.columns import CFRD, MOVEMENTS, Category, Column, Kind, Number

__all__: list[str] = []

_SUMMARIES = ["total", "sum", "mean", "average", "median", "minimum", "maximum", "min", "max"]


def _checks(column: Column, heights: pd.Series) -> list[pa.Check]:
    if isinstance(column, Category):
        cause = f"is an unknown class. Use one of {', '.join(column.classes)}"
        return [pa.Check.isin(column.classes, error=cause)]
    if isinstance(column, Number):
        closed, capped = column.smallest is not None, column.largest < inf
        cause = f"is impossible: {column.name} must be {column.limits}"
        limits = {"min_value": column.smallest or 0, "max_value": column.largest}
        checks = [pa.Check.in_range(**limits, include_min=closed, include_max=capped, error=cause)]
        if column.name.removesuffix("_m") in MOVEMENTS:
            # Catches millimetres or centimetres under a header that gives no unit.
            cause = "is impossible: over a tenth of the height. If not metres, state the unit"
            checks.append(pa.Check(lambda metres: ~heights.lt(10 * metres), error=cause))
        return checks
    if column.name == "dam":
        cause = "is a summary of other rows, not a dam. Delete the row"
        return [pa.Check(lambda names: ~names.str.casefold().isin(_SUMMARIES), error=cause)]
    return []


def _typed(values: pd.Series, column: Column) -> pd.Series:
    if not isinstance(column, Number):
        return values.reset_index(drop=True).astype("string")
    try:
        return values.reset_index(drop=True).astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The column {column.name} must hold numbers ({error}).") from None


def place(row: object, name: str, written: str) -> str:
    """Name a cell for an error message, by the book's column name and by the file's own header.

    Examples
    --------
    >>> place(4, "height_m", "H (ft)")
    "Row 4, column 'H (ft)' (height_m)"
    """
    return f"Row {row}, column " + (name if written == name else f"{written!r} ({name})")


def check_cases(
    table: pd.DataFrame, kind: Kind = CFRD, written: Mapping[str, str] | None = None
) -> None:
    """Raise a ValueError that names the row, the column and the cause of the first fault.

    Parameters
    ----------
    table : DataFrame
        Cases under the book's column names. A row is named by its index label.
    kind : Kind
        ``CFRD`` or ``SLOPES``, from :mod:`damlib.tables.columns`.
    written : dict, optional
        Each column's header in the user's file, for the message.

    Examples
    --------
    >>> check_cases(pd.DataFrame({"height_m": [90.0, -5.0]}))
    Traceback (most recent call last):
    ValueError: Row 1, column height_m: -5.0 is impossible: height_m must be above 0 and ...
    """
    for name in kind.required:
        if name not in table:
            raise ValueError(f"The column {name} is missing; the table has {list(table.columns)}.")
    columns = [column for column in kind.columns if column.name in table]
    numbered = pd.DataFrame({column.name: _typed(table[column.name], column) for column in columns})
    schema = pa.DataFrameSchema(
        {
            column.name: pa.Column(
                checks=_checks(column, numbered["height_m"]), nullable=column.name != "height_m"
            )
            for column in columns
        }
    )
    try:
        schema.validate(numbered, lazy=True, inplace=True)
    except pa.errors.SchemaErrors as errors:
        faults = errors.failure_cases.sort_values(["index", "check_number"], kind="stable")
        position, name, value, cause = faults.iloc[0][["index", "column", "failure_case", "check"]]
        where = place(table.index[position], name, (written or {}).get(name, name))
        shown = f"{value!r:.60}" if isinstance(value, str) else f"{value}"
        fault = "is empty, but every row needs a height" if pd.isna(value) else f"{shown} {cause}"
        others = faults["index"].nunique() - 1
        more = f" Later rows with faults: {others}." if others else ""
        raise ValueError(f"{where}: {fault}.{more}") from None
