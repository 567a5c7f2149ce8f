"""From cells as they were typed to numbers, classes and text."""

import re
from collections.abc import Iterable
from math import nan

from damlib.tables.columns import Category
from damlib.tables.files import Cell

__all__: list[str] = []

_BLANKS = {"", "-", "--", "–", "—", "−", "n/a", "#n/a"}
# "Nan" and "Na" could be names, so these words are gaps only among numbers and classes.
_GAPS = _BLANKS | {"na", "n.a.", "nan", "null", "none", "?", "unknown"}


def _number_pattern(mark: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping} '’\u00a0\u202f]\d{{3}})+"
    digits = rf"(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+]?\d+)?")


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_SPACING = dict.fromkeys(" '’\u00a0\u202f") | {"−": "-"}
_TO_PYTHON = {
    ".": str.maketrans(_SPACING | {",": None}),
    ",": str.maketrans(_SPACING | {".": None, ",": "."}),
}


def decimal_mark(cells: Iterable[Cell], delimiter: str) -> str | None:
    """Return the decimal mark that most numbers show, or None if they do not show one.

    Examples
    --------
    >>> decimal_mark(["1.104", "0,23"], ";"), decimal_mark(["1.104", "90"], ";")
    (',', None)
    """
    points, commas = _PATTERNS["."].fullmatch, _PATTERNS[","].fullmatch
    texts = [cell.strip() for cell in cells if isinstance(cell, str)]
    lead = sum(bool(points(text)) - bool(commas(text)) for text in texts)
    if lead:
        return "." if lead > 0 else ","
    # Programs that separate cells with commas write decimal points.
    return "." if delimiter == "," and not any("," in text for text in texts) else None


def to_number(cell: Cell, mark: str | None, per_cent: bool = False) -> float:
    """Read a number written with the decimal ``mark``; with no mark it must read only one way.

    Examples
    --------
    >>> to_number("1.104,5", ","), to_number("n/a", ",")
    (1104.5, nan)
    """
    if not isinstance(cell, str):
        return cell
    text = (cell.strip().removesuffix("%") if per_cent else cell).strip()
    if mark and _PATTERNS[mark].fullmatch(text):
        return float(text.translate(_TO_PYTHON[mark]))
    if text.casefold() in _GAPS:
        return nan
    readings = {to_number(text, each) for each in ".," if _PATTERNS[each].fullmatch(text)}
    if not readings:
        raise ValueError("is not a number. Put units in the header, and leave a gap empty")
    if mark:
        raise ValueError(f"is ambiguous, as the file's decimal mark is {mark!r}")
    if len(readings) > 1:
        raise ValueError(
            f"is ambiguous: it could be {min(readings):g} or {max(readings):g}. "
            'Say which with decimal="." or decimal=","'
        )
    return readings.pop()


def to_text(cell: Cell) -> str | None:
    """Read free text, without the spaces round it.

    Examples
    --------
    >>> to_text(" Upper dam "), to_text(12.0), to_text("-")
    ('Upper dam', '12', None)
    """
    text = cell.strip() if isinstance(cell, str) else f"{cell:.15g}"
    return None if text.casefold() in _BLANKS else text


def to_class(cell: Cell, column: Category) -> str | None:
    """Spell a class as the book does. Whether the class exists is for the schema to say.

    Examples
    --------
    >>> to_class("mh – vh", Category("strength_class", "IRS", ("MH-VH",)))
    'MH-VH'
    """
    text = to_text(cell)
    if text is None or text.casefold() in _GAPS:
        return None
    spelling = re.sub("[–—−_]", "-", "".join(text.upper().split()))
    return spelling if spelling in column.classes else column.words.get(spelling, text)
