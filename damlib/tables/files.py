"""From a file to its rows of cells, starting at the header."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from damlib.tables.columns import CFRD, SLOPES, Kind
from damlib.tables.headers import count_known

__all__: list[str] = []

# The largest file that is read. A workbook may unpack to five times this.
MAX_BYTES = 50_000_000
Source = str | PathLike[str] | IO[bytes] | IO[str]
Cell = str | float
Row = tuple[int, list[Cell]]

_HEADER_ROWS, _HEADER_COLUMNS = 30, 200
# A few accented names are too little to tell one Windows code page from another.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_NO_HEADER = (
    f"None of the first {_HEADER_ROWS} rows is a header: the column height_m (or H) is missing. "
    "The file must be CSV, TSV or xlsx, with one case to a row."
)


@dataclass(frozen=True)
class Sheet:
    """A table's kind and header, and the rows below it, numbered as a spreadsheet shows them."""

    kind: Kind
    header_row: int
    header: list[Cell]
    rows: Iterator[Row]
    known: int
    delimiter: str


def open_sheet(source: Source, sheet: str | None, encoding: str | None) -> Sheet:
    """Find the table in a text file or a workbook.

    Examples
    --------
    >>> table = open_sheet(io.StringIO("Our dams\\nDam;H\\nUpper;90"), None, None)
    >>> table.header_row, table.header, list(table.rows)
    (2, ['Dam', 'H'], [(3, ['Upper', '90'])])
    """
    content = _content(source)
    if isinstance(content, str):
        return _text_sheet(content.removeprefix("\ufeff"))
    if content.startswith(b"PK\x03\x04"):
        return _workbook_sheet(content, sheet)
    match = charset_normalizer.from_bytes(
        content, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=1.0
    ).best()
    if match is None:
        raise ValueError(
            "The file is neither xlsx nor text in a known encoding. Save it as xlsx or as "
            '"CSV UTF-8", or name its encoding, such as encoding="gbk".'
        )
    return _text_sheet(str(match))


def _content(source: Source) -> bytes | str:
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _content(file)
    content = source.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"The file is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return content


def _find_header(rows: Iterable[list[Cell]], delimiter: str = "") -> Sheet | None:
    """The header is the early row that names most columns; a title names few or none."""
    numbered = enumerate(rows, start=1)
    top = list(islice(numbered, _HEADER_ROWS))
    known, number, kind = max(
        (
            (count_known(row[:_HEADER_COLUMNS], kind), number, kind)
            for number, row in top
            for kind in (CFRD, SLOPES)
        ),
        key=lambda candidate: candidate[0],
        default=(0, 0, CFRD),
    )
    below = (row for part in (top[number:], numbered) for row in part)
    return Sheet(kind, number, top[number - 1][1], below, known, delimiter) if known else None


def _text_rows(text: str, delimiter: str, strict: bool) -> Iterator[Any]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for row in reader:
            number += 1
            yield row
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1}: cannot be split into cells ({error}). Look for a stray quotation "
            "mark."
        ) from error


def _text_sheet(text: str) -> Sheet:
    def columns_named(delimiter: str) -> int:
        found = _find_header(_text_rows(text[:100_000], delimiter, strict=False))
        return found.known if found else 0

    delimiter = max(",;\t|", key=columns_named)
    if not columns_named(delimiter):
        raise ValueError(_NO_HEADER)
    found = _find_header(_text_rows(text, delimiter, strict=True), delimiter)
    assert found is not None
    return found


def _workbook_cell(cell: Any) -> Cell:
    if cell.value is None:
        return ""
    if cell.data_type != "n":
        return str(cell.value)
    # A cell that shows 0.25% holds 0.0025.
    return f"{100 * cell.value:.12e}%" if "%" in cell.number_format else float(cell.value)


def _workbook_rows(worksheet: Any) -> Iterator[list[Cell]]:
    worksheet.reset_dimensions()  # some programs record too small a size, which would drop rows
    return ([_workbook_cell(cell) for cell in row] for row in worksheet.iter_rows())


def _workbook_sheet(content: bytes, name: str | None) -> Sheet:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > 5 * MAX_BYTES:
            raise ValueError(f"The workbook unpacks to more than {5 * MAX_BYTES // 10**6} MB.")
        workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(f"The file is not a readable xlsx workbook ({error}).") from error
    if name is not None and name not in workbook.sheetnames:
        raise ValueError(f"There is no sheet {name!r}; the sheets are {workbook.sheetnames}.")
    tables = {
        worksheet.title: table
        for worksheet in workbook.worksheets
        if name in (None, worksheet.title) and (table := _find_header(_workbook_rows(worksheet)))
    }
    if not tables:
        raise ValueError(_NO_HEADER)
    # A sheet of notes may name one column to a row; a table names several.
    several = [title for title, table in tables.items() if table.known > 1] or list(tables)
    if len(several) > 1:
        raise ValueError(f"The sheets {several} each hold a table. Choose one with sheet=.")
    return tables[several[0]]
