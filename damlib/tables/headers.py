"""Working out which column, and which unit, each cell of a header row stands for."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import product

from damlib.tables.columns import CFRD, SLOPES, Column, Kind, Number, Text

__all__: list[str] = []

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_WORDS = re.compile(r"[^\W_]+|%")
_LONGEST_HEADER = 100


@dataclass(frozen=True)
class Heading:
    """A column found in a file: its position, its header as written, and its unit's factor."""

    column: Column
    position: int
    written: str
    factor: float


def _squeeze(text: str) -> str:
    """Ignore case, spaces and punctuation, so that "m/s²" and "M / s^2" are the same."""
    return "".join(_WORDS.findall(unicodedata.normalize("NFKC", text).casefold()))


def _names(column: Column) -> set[str]:
    return {_squeeze(name) for name in column.headers.split(",")}


def _factors(column: Column) -> dict[str, float]:
    units = column.units if isinstance(column, Number) else {}
    return {_squeeze(unit): factor for unit, factor in units.items()}


_NAMES = {column.name: _names(column) for column in CFRD.columns + SLOPES.columns}
_FACTORS = {column.name: _factors(column) for column in CFRD.columns + SLOPES.columns}
_ALL_UNITS = {unit for factors in _FACTORS.values() for unit in factors}


def _stated_units(header: str, column: Column) -> list[str] | None:
    """The units that a header states if it names ``column``, and None if it does not."""
    names = _NAMES[column.name]
    words = [_squeeze(word) for word in _WORDS.findall(_BRACKETS.sub(" ", header))]
    for length in range(len(words), 0, -1):
        if "".join(words[:length]) not in names:
            continue
        rest = [word for word in words[length:] if word not in names]  # "Dam height, H"
        unit = "".join(rest[1:] if len(rest) > 1 and rest[0] == "in" else rest)  # "H in ft"
        if unit and not (isinstance(column, Number) and unit in _ALL_UNITS):
            return None  # another quantity, such as "Height of parapet"
        stated = [unit, *map(_squeeze, _BRACKETS.findall(header))]
        return [unit for unit in stated if unit and unit not in names]
    return None


def _named_columns(header: object, kind: Kind) -> list[tuple[Column, list[str]]]:
    if not isinstance(header, str) or len(header) > _LONGEST_HEADER:
        return []
    found = [(column, _stated_units(header, column)) for column in kind.columns]
    return [(column, units) for column, units in found if units is not None]


def count_known(row: Sequence[object], kind: Kind) -> int:
    """Count the cells of ``row`` that name a column of ``kind``.

    Examples
    --------
    >>> count_known(["Dam", "H (ft)", "Owner"], CFRD)
    2
    """
    return sum(bool(_named_columns(cell, kind)) for cell in row if cell)


def is_unit_row(row: Sequence[object]) -> bool:
    """Tell whether a row holds units and no numbers, as the second line of a header does.

    Examples
    --------
    >>> is_unit_row(["", "(m)", "-", "mm"]), is_unit_row(["M", "100"])
    (True, False)
    """
    cells = [_squeeze(str(cell)) for cell in row]
    has_length = any(cell in _FACTORS["height_m"] for cell in cells)
    return has_length and not any(cell[:1].isdigit() for cell in cells)


def _heading(header: str, position: int, kind: Kind, row: int) -> Heading | None:
    named = _named_columns(header, kind)
    for column, units in named:
        factors = {_FACTORS[column.name].get(unit, 0) for unit in units} or {1}
        if len(factors) == 1 and 0 not in factors:
            return Heading(column, position, header, factors.pop())
    if not named:
        return None
    known = [unit for column, _ in named if isinstance(column, Number) for unit in column.units]
    advice = f"State one of: {', '.join(known)}." if known else "This column takes no unit."
    raise ValueError(
        f"Row {row}, column {header!r}: cannot convert this unit to {named[0][0].name}. {advice} "
        "If the column is something else, rename it."
    )


def _resembles(header: str, column: Column, kind: Kind) -> bool:
    words = _WORDS.findall(_BRACKETS.sub(" ", header[:_LONGEST_HEADER]).casefold())
    names = _NAMES[column.name]
    misspelt = get_close_matches("".join(words), names, cutoff=0.85)
    unknown_unit = _FACTORS[column.name] and "".join(words[:-1]) in names
    reworded = column.name == kind.target and any(name in "".join(words) for name in names - {"cs"})
    return bool(misspelt or unknown_unit or reworded)


def match_headers(headers: Sequence[str], kind: Kind, row: int) -> tuple[list[Heading], list[str]]:
    """Return the columns of ``kind`` that ``headers`` name, and the headers that name none.

    Examples
    --------
    >>> found, ignored = match_headers(["H (ft)", "Owner"], CFRD, row=1)
    >>> found[0].column.name, found[0].factor, ignored
    ('height_m', 0.3048, ['Owner'])
    """
    found: dict[str, Heading] = {}
    ignored = []
    for position, header in enumerate(headers):
        heading = _heading(header, position, kind, row)
        if heading is None:
            ignored += [header] if header else []
        elif found.setdefault(heading.column.name, heading) is not heading:
            raise ValueError(
                f"Row {row}: columns {found[heading.column.name].written!r} and {header!r} both "
                f"give {heading.column.name}. Keep one."
            )
    missing = [column for column in kind.columns if column.name not in found]
    for column in missing:
        if column.name in kind.required:
            raise ValueError(
                f"Row {row}: the column {column.name} is missing. Its header may be any of: "
                f"{column.headers}."
            )
    # A misspelt header must not turn a column of measurements into gaps.
    given = {heading.column.headers for heading in found.values()}
    for header, column in product(ignored, missing):
        wanted = not isinstance(column, Text) and column.headers not in given
        if wanted and _resembles(header, column, kind):
            raise ValueError(
                f"Row {row}, column {header!r}: this looks like {column.name}, but its name or "
                f"unit cannot be read. Call it {column.name}, or rename it if it is something else."
            )
    return list(found.values()), ignored
