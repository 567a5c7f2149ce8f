"""What the book's pages need from their kernel."""

import re

import pandas as pd

from damlib._display import frames_folder
from damlib.datasets import LABELS
from damlib.plots.style import use_style

__all__ = ["quote", "readable", "set_up"]

# A table cannot typeset the axis labels that hold mathematics.
_HEADINGS = {name: label for name, label in LABELS.items() if "$" not in label} | {
    "dam": "Dam",
    "strength_class": "Rock strength",
    "foundation": "Foundation",
    "settlement_m": "Estimate (m)",
    "lower_m": "Lower (m)",
    "upper_m": "Upper (m)",
    "rmse": "RMSE (m)",
    "mae": "MAE (m)",
    "r2": "R²",
    "squared_correlation": "r²",
    "change": "Change (%)",
}


def set_up() -> None:
    """Apply the book's style to figures, and show tables whole and to three decimals.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> import pandas as pd
    >>> with mpl.rc_context():  # undoes the style afterwards
    ...     set_up()
    ...     print(mpl.rcParams["figure.figsize"], pd.get_option("display.precision"))
    [6.8, 3.6] 3
    >>> pd.reset_option("display.(precision|max_col)")
    """
    use_style()
    pd.set_option("display.precision", 3, "display.max_colwidth", None, "display.max_columns", None)


def readable(table: pd.DataFrame, **headings: str) -> pd.DataFrame:
    """Return a table for show, with words and units in place of its columns' names in code.

    Parameters
    ----------
    table : DataFrame
        Of dams, of estimates, or of scores whose errors are in metres.
    **headings
        Headings for other columns, or in place of the usual ones.

    Examples
    --------
    >>> import pandas as pd
    >>> scores = pd.DataFrame({"rmse": [0.14], "r2": [0.24], "n": [74]}, index=["Power law"])
    >>> readable(scores, n="Dams")
               RMSE (m)    R²  Dams
    Power law      0.14  0.24    74
    """
    unnamed = [None] * table.index.nlevels
    return table.rename(columns=_HEADINGS | headings).rename_axis(index=unnamed)


def quote(**values: object) -> None:
    """Hand values to the page's prose, which quotes them with ``{glue:text}``.

    Only the site's build can put them into a sentence, so a live notebook prints them instead.

    Parameters
    ----------
    **values
        Each value, under the name by which the prose asks for it.

    Examples
    --------
    >>> quote(dams=74, score=f"{-0.312:.2f}")
    Quoted in the text: dams = 74; score = −0.31
    """
    # A leading hyphen is typeset as a minus sign.
    texts = {name: re.sub(r"^-(?=\d)", "−", str(value)) for name, value in values.items()}
    if frames_folder() is None:
        print("Quoted in the text:", "; ".join(f"{name} = {text}" for name, text in texts.items()))
        return
    from myst_nb import glue

    for name, text in texts.items():
        glue(name, text, display=False)
