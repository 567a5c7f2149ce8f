"""The columns of the two kinds of table: their other names, their units and their limits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

import pandas as pd

__all__ = ["CFRD", "SLOPES", "Kind", "describe"]


def _units(factors: Mapping[str, float]) -> dict[str, float]:
    return {unit: factor for units, factor in factors.items() for unit in units.split()}


# Each spelling of a unit, and what one of it is in the unit that the column is returned in.
_LENGTH = _units(
    {
        "m metre metres meter meters": 1,
        "cm centimetres centimeters": 0.01,
        "mm millimetres millimeters": 0.001,
        "ft foot feet": 0.3048,
        "in inch inches": 0.0254,
    }
)
_YEARS = _units({"years year yr yrs y a": 1, "months month mo": 1 / 12, "days day d": 1 / 365.25})
_SECONDS = _units({"s sec second seconds": 1, "ms": 0.001})
_GRAVITY = _units({"g": 1, "m/s2": 1 / 9.80665, "cm/s2 gal": 1 / 980.665, "%g": 0.01})
_PER_CENT = _units({"% pct percent %h %ofh %height %ofheight": 1})
_FLOW = _units({"l/s lpers": 1, "l/min": 1 / 60, "m3/s": 1000})
_RATIO = _units({"– dimensionless": 1, "%": 0.01})
_AREA_RATIO = _units({"– dimensionless a/h2": 1})


@dataclass(frozen=True)
class Column:
    """A column's name, and the headers (without a unit, comma-separated) that stand for it."""

    name: str
    headers: str


@dataclass(frozen=True)
class Text(Column):
    """A column of free text."""


@dataclass(frozen=True)
class Category(Column):
    """A column of classes; ``words`` maps other spellings, in capitals, to a class."""

    classes: tuple[str, ...]
    words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Number(Column):
    """A column of numbers up to ``largest``: above zero, or from ``smallest`` if that is given."""

    largest: float
    smallest: float | None = None
    units: Mapping[str, float] = field(default_factory=dict)

    @property
    def limits(self) -> str:
        """The allowed values, in words."""
        low = "above 0" if self.smallest is None else f"at least {self.smallest:g}"
        return f"{low} and " + (f"at most {self.largest:g}" if self.largest < inf else "finite")


@dataclass(frozen=True)
class Kind:
    """One kind of table: :data:`CFRD` or :data:`SLOPES`.

    Attributes
    ----------
    columns : tuple
        What each column accepts, which :func:`describe` puts in words.
    required : tuple of str
        The columns that a file must have.
    target : str
        The column that is to be predicted.

    Examples
    --------
    >>> CFRD.required, CFRD.target
    (('height_m',), 'crest_settlement_m')
    """

    columns: tuple[Column, ...]
    required: tuple[str, ...]
    target: str


# The movements of a rockfill dam, each held in metres (``_m``) and in % of height (``_pct``).
MOVEMENTS = {
    "internal_settlement": (
        "internal settlement, construction settlement, settlement during construction"
    ),
    "crest_settlement": "crest settlement, CS, settlement, maximum crest settlement",
    "face_deflection": "face deflection, face slab deflection",
}

_HEIGHT = Number("height_m", "height, H, dam height", 400, units=_LENGTH)

#: Concrete-face rockfill dams, in the columns of :func:`damlib.load_cfrd`.
CFRD = Kind(
    columns=(
        Number("table_row", "table row", 1e9, smallest=0),
        Text("dam", "dam, name, dam name"),
        Text("country", "country"),
        Number("year_completed", "year completed", 2200, smallest=1800),
        _HEIGHT,
        Number("crest_length_m", "crest length", 100_000, units=_LENGTH),
        Category(
            "foundation",
            "foundation, Fc, foundation condition, foundation type, foundation class",
            ("R", "G", "WR", "R+G", "G+R"),
            {"ROCK": "R", "ALLUVIUM": "G", "GRAVEL": "G", "WEATHEREDROCK": "WR"},
        ),
        Number("foundation_depth_m", "foundation depth", 1000, smallest=0, units=_LENGTH),
        Text("rock_type", "rock type"),
        Category(
            "strength_class",
            "strength class, IRS, intact rock strength, rock strength, strength",
            ("M", "M-MH", "MH", "MH-VH", "M-VH", "VH"),
        ),
        Number("void_ratio", "void ratio, e", 1.5, units=_RATIO),
        Number("shape_factor", "shape factor, SF, valley shape factor", 1000, units=_AREA_RATIO),
        *(
            Number(f"{movement}_{suffix}", headers, largest, smallest=0, units=units)
            for movement, headers in MOVEMENTS.items()
            for suffix, largest, units in (("m", 40, _LENGTH), ("pct", 10, _PER_CENT))
        ),
        Number("leakage_l_per_s", "leakage", 1e6, smallest=0, units=_FLOW),
        Number(
            "period_yr",
            "period, MP, measuring period, measurement period, monitoring period, time, t",
            200,
            units=_YEARS,
        ),
        Text("cited_from", "cited from"),
        Number("in_seo2009", "in seo2009", 1, smallest=0),
    ),
    required=("height_m",),
    target="crest_settlement_m",
)

_SLOPE_COLUMNS = (
    _HEIGHT,
    Number("td_s", "Td, dam period, fundamental period", 10, smallest=0, units=_SECONDS),
    Number("ay_g", "ay, ky, yield acceleration", 5, smallest=0, units=_GRAVITY),
    Number("mw", "Mw, magnitude, moment magnitude", 10, smallest=1),
    Number("amax_g", "amax, PGA, peak acceleration, peak ground acceleration", 5, units=_GRAVITY),
    Number("tp_s", "Tp, earthquake period, predominant period", 10, units=_SECONDS),
    Number("displacement_m", "displacement, Dave, deformation", 100, smallest=0, units=_LENGTH),
)

#: Earth dams in earthquakes, in the columns of :func:`damlib.load_simulated_slopes`.
SLOPES = Kind(
    columns=_SLOPE_COLUMNS,
    required=tuple(column.name for column in _SLOPE_COLUMNS),
    target="displacement_m",
)


def describe(kind: Kind) -> pd.DataFrame:
    """List the headers, units and values that each column of a ``kind`` of table accepts.

    Examples
    --------
    >>> describe(SLOPES).iloc[0].tolist()
    ['height_m', 'height, H, dam height', 'm, cm, mm, ft, in', 'above 0 and at most 400']
    """
    rows = []
    for column in kind.columns:
        units, values = "", "text"
        if isinstance(column, Number):
            spellings: dict[float, str] = {}
            for unit, factor in column.units.items():
                spellings.setdefault(factor, unit)
            units, values = ", ".join(spellings.values()), column.limits
        elif isinstance(column, Category):
            values = ", ".join(column.classes)
        rows.append((column.name, column.headers, units, values))
    return pd.DataFrame(rows, columns=["Column", "Other headers", "Units", "Values"])
