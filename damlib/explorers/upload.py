"""Upload a table, compare the methods on it, and download the predictions."""

import io
from base64 import b64encode
from html import escape

import ipywidgets as widgets
import pandas as pd

from damlib.notebook import readable
from damlib.studies.own_table import compare_methods, kind_of, prediction_table
from damlib.studies.significance import league_table
from damlib.tables import export_table, read_cases
from damlib.tables.columns import CFRD

__all__ = ["UploadPanel"]

# Results travel to the browser inside the page, so longer tables are for code.
MOST_ROWS = 2000
_SHOWN = ["dam", "height_m", "settlement_m", "lower_m", "upper_m", "outside"]
_FILE_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv",
}


class UploadPanel(widgets.VBox):
    """A panel that reads a CSV or Excel file of dams or of slopes. It needs a kernel.

    It takes no arguments.

    Attributes
    ----------
    cases : DataFrame or None
        The table last read, for use in later cells.

    Examples
    --------
    >>> panel = UploadPanel()
    >>> panel.load(b"Dam,H\\nUpper,90")
    >>> panel.cases["height_m"].tolist()
    [90.0]
    """

    def __init__(self) -> None:
        self.cases: pd.DataFrame | None = None
        wide = {"width": "12em"}
        self.upload = widgets.FileUpload(
            accept=".csv,.tsv,.txt,.xlsx", description="Upload a table", layout=wide
        )
        self.button = widgets.Button(description="Compare methods", disabled=True, layout=wide)
        self.progress = widgets.FloatProgress(max=1, description="Progress")
        self.summary, self.scores, self.downloads = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.upload.observe(self._uploaded, names="value")
        self.button.on_click(lambda _: self._compare_methods())
        warning = widgets.HTML("<b>Do not upload a client's data to a public Binder.</b>")
        row = widgets.Box(
            [self.upload, self.button, self.progress], layout={"flex_flow": "row wrap"}
        )
        super().__init__([warning, row, self.summary, self.scores, self.downloads])

    def load(self, content: bytes) -> None:
        """Read a file's bytes, and show its first estimates or its fault."""
        self.cases, self.button.disabled, self.progress.value = None, True, 0
        self.summary.value = self.scores.value = self.downloads.value = ""
        try:
            cases = read_cases(io.BytesIO(content))
            if len(cases) > MOST_ROWS:
                raise ValueError(
                    f"This panel takes {MOST_ROWS:,} rows, not {len(cases):,}. For more, call "
                    "read_cases and predict_settlement in a cell."
                )
        except ValueError as error:
            self.summary.value = _alert(error)
            return
        self.cases, self.button.disabled = cases, False
        kind = kind_of(cases)
        read = f"Read {len(cases)} rows, {cases[kind.target].count()} of them with {kind.target}."
        if ignored := cases.attrs["ignored"]:
            read += f" Columns not read: {', '.join(ignored)}."
        self.summary.value = f"<p>{escape(read)}</p>"
        if kind is CFRD:
            table = prediction_table(cases)
            self.summary.value += "<p>First rows, with 90% intervals from the book's dams:</p>"
            self.summary.value += _as_html(table.filter(_SHOWN).head(10))
            self._offer(table)

    def _uploaded(self, change: dict) -> None:
        for file in change["new"]:
            self.load(bytes(file["content"]))

    def _compare_methods(self) -> None:
        assert self.cases is not None
        self.button.disabled = True
        try:
            compared = compare_methods(
                self.cases, lambda share: self.progress.set_trait("value", share)
            )
            reference = "Power law" if kind_of(self.cases) is CFRD else "Training mean"
            league = league_table(compared.dropna(subset="observed"), reference)
        except ValueError as error:
            self.scores.value = _alert(error)
            return
        finally:
            self.button.disabled = False
        self.scores.value = (
            "<p>Default settings on your measured rows, in two repeats of five folds. "
            f"The p-value is for the difference from the {reference.lower()}.</p>"
        ) + _as_html(league[["rmse", "mae", "r2", "p"]].reset_index())
        self._offer(prediction_table(self.cases, compared))

    def _offer(self, table: pd.DataFrame) -> None:
        links = [
            f'<a download="predictions.{suffix}" style="text-decoration: underline" '
            f'href="data:{media};base64,{b64encode(export_table(table, suffix)).decode()}">'
            f"predictions.{suffix}</a>"
            for suffix, media in _FILE_TYPES.items()
        ]
        note = escape(table["note"].iloc[0])
        self.downloads.value = f"<p>{note}</p><p>Download {' or '.join(links)}.</p>"


def _alert(error: ValueError) -> str:
    return f'<p role="alert"><b>{escape(str(error))}</b></p>'


def _as_html(table: pd.DataFrame) -> str:
    html = readable(table).to_html(index=False, float_format="{:.3f}".format, na_rep="", border=0)
    # The widget would otherwise typeset a name that holds dollar signs.
    return f'<div class="jp-RenderedHTMLCommon">{html.replace("$", "<span>$</span>")}</div>'
