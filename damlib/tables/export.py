"""Writing a table so that a spreadsheet shows its text as text."""

import csv
import io
import re

import pandas as pd

from damlib._checks import check_choice

__all__ = ["export_table"]

_FORMULA_START = re.compile(r"^(?=\s*[=+\-@])")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def export_table(table: pd.DataFrame, file_type: str = "xlsx") -> bytes:
    """Return ``table`` as the bytes of a file in which no text can run as a formula.

    ``file_type`` is ``"xlsx"`` or ``"csv"``. A workbook stores such text as text. CSV has no types,
    so there it gets a leading apostrophe.

    Examples
    --------
    >>> table = pd.DataFrame({"dam": ["=1+1"], "x": [-2]})
    >>> export_table(table, "csv").decode("utf-8-sig").split()
    ['"dam","x"', '"\\'=1+1",-2']
    """
    check_choice("file_type", file_type, ("xlsx", "csv"))
    return _workbook(table) if file_type == "xlsx" else _csv(table)


def _replace_in_text(table: pd.DataFrame, pattern: re.Pattern[str], new: str) -> pd.DataFrame:
    def replace(value: object) -> object:
        return pattern.sub(new, value) if isinstance(value, str) else value

    safe = table.apply(
        lambda column: column if column.dtype.kind in "biuf" else column.map(replace)
    )
    return safe.rename(columns=replace)


def _csv(table: pd.DataFrame) -> bytes:
    # Quoting keeps "a;=1+1" in one cell, and the byte-order mark tells Excel that this is UTF-8.
    safe = _replace_in_text(table, _FORMULA_START, "'")
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def _workbook(table: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        _replace_in_text(table, _CONTROL_CHARACTERS, " ").to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"
    return file.getvalue()
