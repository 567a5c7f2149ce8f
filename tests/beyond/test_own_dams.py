import io
import re
from base64 import b64decode
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from damlib import load_cfrd, load_simulated_slopes, predict_settlement
from damlib.explorers.own_dams import own_dam_explorer
from damlib.explorers.upload import MOST_ROWS, UploadPanel
from damlib.plots.comparison import plot_band
from damlib.settlement import SCOPE
from damlib.studies.own_table import SLOPES_SCOPE


def upload(content, panel=None):
    panel = panel or UploadPanel()
    content = content.encode()
    file = {
        "name": "t.csv",
        "type": "text/csv",
        "size": len(content),
        "content": memoryview(content),
    }
    panel.upload.value = [file | {"last_modified": datetime(2020, 1, 1)}]
    return panel


def downloaded(panel):
    workbook, text = (b64decode(x) for x in re.findall(r'base64,([^"]+)', panel.downloads.value))
    table = pd.read_excel(io.BytesIO(workbook), engine="openpyxl")
    assert table.shape == pd.read_csv(io.BytesIO(text)).shape
    return table


def test_the_explorer_shows_the_estimate_its_scope_and_a_warning_out_of_range():
    draw = own_dam_explorer().draw
    figure = draw(height=120, shape_factor=2.0, foundation="rock", coverage=80)
    expected = predict_settlement({"height_m": 120}, coverage=0.8).iloc[0]
    title = figure.axes[0].get_title("left") + figure.axes[0].get_title()
    assert f"{expected['lower_m']:.2f} to {expected['upper_m']:.2f} m" in title
    assert figure.get_supxlabel().split() == SCOPE.split()
    assert not figure.axes[0].texts
    beyond = draw(height=270, shape_factor=0.5, foundation="alluvium", coverage=90)
    assert "height and shape factor" in beyond.axes[0].texts[0].get_text()


def test_a_name_is_drawn_as_it_is_written():
    dams = load_cfrd().head(2).assign(dam=[r"$\notmath{$", "_Lower"])
    ax = plot_band(predict_settlement(dams).set_axis(dams["height_m"]), dams, dams)
    ax.figure.canvas.draw()
    names = [text.get_text().split(":")[0].strip() for text in ax.get_legend().get_texts()]
    assert names == dams["dam"].tolist()


def test_new_dams_get_estimates_at_once_and_their_names_stay_text():
    panel = upload("Dam;H (ft);<i>Owner\n<b>Upper</b>;300;x\n=1+1;400;y")
    assert "&lt;b&gt;Upper" in panel.summary.value
    assert "<b>" not in panel.summary.value
    assert "not read: &lt;i&gt;Owner" in panel.summary.value
    table = downloaded(panel)
    assert table["dam"].tolist() == ["<b>Upper</b>", "=1+1"]
    expected = predict_settlement({"height_m": [91.44, 121.92]})
    np.testing.assert_allclose(table["upper_m"], expected["upper_m"])
    assert set(table["note"]) == {SCOPE}
    panel.button.click()
    assert "at least 15 rows" in panel.scores.value


@pytest.mark.parametrize(
    ("content", "message"),
    [("H,Fc\n90,<img>", "&lt;img&gt;"), ("H\n" + "90\n" * (MOST_ROWS + 1), "2,000 rows")],
    ids=["unknown class", "too long"],
)
def test_a_faulty_file_clears_the_last_results(content, message):
    panel = upload(content, upload("H\n90"))
    assert message in panel.summary.value
    assert (panel.cases, panel.downloads.value, panel.button.disabled) == (None, "", True)


@pytest.mark.parametrize(
    ("table", "target", "note"),
    [
        (load_cfrd()[["height_m", "crest_settlement_m"]], "crest_settlement_m", SCOPE),
        (load_simulated_slopes(), "displacement_m", SLOPES_SCOPE),
    ],
    ids=["dams", "slopes"],
)
def test_comparing_predicts_every_row_without_using_it(table, target, note):
    table = table.head(21).copy()
    table.loc[4, target] = np.nan
    panel = upload(table.to_csv(index=False))
    panel.button.click()
    assert panel.progress.value == 1
    assert all(name in panel.scores.value for name in ("ANFIS", "GEP", "LightGBM", "GMDH"))
    result = downloaded(panel)
    assert result.filter(like=" (m)").notna().all(axis=None)
    assert result["Training mean (m)"][4] == pytest.approx(table[target].mean())
    assert result["Training mean (m)"][table[target].idxmax()] < table[target].mean()
    assert set(result["note"]) == {note}


def test_the_panel_displays_as_a_widget():
    assert "application/vnd.jupyter.widget-view+json" in UploadPanel()._repr_mimebundle_()
