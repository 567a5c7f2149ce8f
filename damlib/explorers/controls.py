"""One definition of an explorer, shown as widgets with a kernel and as frames without one."""

import json
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import matplotlib as mpl
from IPython.display import HTML, display
from matplotlib.figure import Figure

from damlib._checks import check_choice
from damlib._display import frames_folder
from damlib.plots.style import STYLE

__all__ = ["Choice", "Control", "Explorer", "Slider", "kernel_only"]


class Control(ABC):
    """One argument of an explorer's drawing function: the base of ``Slider`` and ``Choice``.

    Parameters
    ----------
    name, label : str
        The argument's name, and what the reader sees.
    values : iterable
        The values that get a frame on the static site.
    default : optional
        One of ``values``; the first if not given.
    live : iterable, optional
        Finer values for a reader with a kernel. They must include the default.

    Examples
    --------
    >>> control = Slider("seed", "Split seed", range(3), live=range(100))
    >>> control.default, control.values, len(control.live)
    (0, [0, 1, 2], 100)
    """

    def __init__(
        self,
        name: str,
        label: str,
        values: Iterable[Any],
        default: Any = None,
        live: Iterable[Any] | None = None,
    ) -> None:
        self.name, self.label, self.values = name, label, list(values)
        self.default = self.values[0] if default is None else default
        self.live = self.values if live is None else list(live)
        check_choice(f"The default of {name}", self.default, self.values)
        check_choice(f"The default of {name}", self.default, self.live)

    @staticmethod
    def text(value: Any) -> str:
        """Return a value as the reader sees it."""
        return f"{value:g}" if isinstance(value, float) else str(value)

    @abstractmethod
    def widget(self) -> widgets.Widget:
        """Return the live control."""

    @abstractmethod
    def html(self, element_id: str) -> str:
        """Return the static control. Its value is a position in ``values``."""

    def _widget_settings(self) -> dict[str, Any]:
        return {
            "options": [(self.text(value), value) for value in self.live],
            "value": self.default,
            "description": self.label,
            "style": {"description_width": "initial"},
            "layout": {"width": "22em", "max_width": "100%"},
        }


class Slider(Control):
    """A slider, for ordered values. Its parameters are those of :class:`Control`.

    Examples
    --------
    >>> Slider("radius", "Radius", [0.25, 0.5, 1.0], default=0.5).widget().label
    '0.5'
    """

    def widget(self) -> widgets.Widget:
        return widgets.SelectionSlider(continuous_update=False, **self._widget_settings())

    def html(self, element_id: str) -> str:
        texts = escape(json.dumps([self.text(value) for value in self.values]))
        shown = escape(self.text(self.default))
        return (
            f'<input id="{element_id}" type="range" min="0" max="{len(self.values) - 1}" '
            f'value="{self.values.index(self.default)}" data-texts="{texts}" '
            f'aria-valuetext="{shown}"><output for="{element_id}">{shown}</output>'
        )


class Choice(Control):
    """A menu, for named alternatives. Its parameters are those of :class:`Control`.

    Examples
    --------
    >>> Choice("model", "Model", ["MARS", "GMDH"]).widget().value
    'MARS'
    """

    def widget(self) -> widgets.Widget:
        return widgets.Dropdown(**self._widget_settings())

    def html(self, element_id: str) -> str:
        options = "".join(
            f'<option value="{position}"{" selected" * (value == self.default)}>'
            f"{escape(self.text(value))}</option>"
            for position, value in enumerate(self.values)
        )
        return f'<select id="{element_id}">{options}</select>'


@dataclass(frozen=True)
class Explorer:
    """Controls round a figure. Leave it as a cell's last line to show it.

    Parameters
    ----------
    name : str
        Unique in the book; it names the folder of frames.
    draw : callable
        Takes each control as a keyword and returns a Matplotlib figure.
    controls : sequence of Slider or Choice
        One for each keyword of ``draw``.
    alt : str
        What the picture shows, for a reader who cannot see it.

    Examples
    --------
    >>> from damlib.plots.style import new_figure
    >>> def draw(power):
    ...     figure, ax = new_figure()
    ...     ax.plot([x**power for x in range(9)])
    ...     return figure
    >>> explorer = Explorer("powers", draw, [Slider("power", "Power", [1, 2])], alt="A curve")
    >>> explorer.picture(power=1) == explorer.picture(power=2)
    False
    """

    name: str
    draw: Callable[..., Figure]
    controls: Sequence[Control]
    alt: str

    def picture(self, **settings: Any) -> bytes:
        """Draw the figure for these settings, the rest at their defaults, as a WebP image."""
        defaults = {control.name: control.default for control in self.controls}
        image = BytesIO()
        with mpl.rc_context(STYLE):
            figure = self.draw(**defaults | settings)
            figure.savefig(image, format="webp", dpi=120, pil_kwargs={"quality": 85, "method": 1})
        return image.getvalue()

    def widget(self) -> widgets.Widget:
        """Return the live explorer: its controls, then its picture."""
        inputs = {control.name: control.widget() for control in self.controls}
        image = widgets.HTML(self._inline_picture(), layout={"max_width": "45em"})

        def redraw(_: object) -> None:
            # An error in a callback reaches only the log, and the old picture would mislead.
            try:
                image.value = self._inline_picture(**{k: box.value for k, box in inputs.items()})
            except ValueError as error:
                image.value = escape(str(error))

        for box in inputs.values():
            box.observe(redraw, names="value")
        row = widgets.Box(list(inputs.values()), layout={"flex_flow": "row wrap"})
        return widgets.VBox([row, image]).add_class("damlib-live-explorer")

    def _inline_picture(self, **settings: Any) -> str:
        source = f"data:image/webp;base64,{b64encode(self.picture(**settings)).decode()}"
        return f'<img src="{source}" alt="{escape(self.alt)}" style="width: 100%">'

    def write_frames(self, folder: Path) -> str:
        """Write a picture for every setting under ``folder``, and return the static explorer.

        A frame is named by the position of each control's value, such as ``3-0-1.webp``.
        """
        frames = folder / self.name
        frames.mkdir(parents=True, exist_ok=True)
        for positions in product(*(range(len(control.values)) for control in self.controls)):
            chosen = zip(self.controls, positions, strict=True)
            picture = self.picture(**{control.name: control.values[at] for control, at in chosen})
            (frames / f"{'-'.join(map(str, positions))}.webp").write_bytes(picture)
        rows = []
        for control in self.controls:
            element_id = escape(f"explorer-{self.name}-{control.name}")
            label = f'<label for="{element_id}">{escape(control.label)}</label>'
            rows.append(f'<div class="damlib-control">{label}{control.html(element_id)}</div>')
        # The first picture is inline, so that it shows without scripts and in print.
        return (
            f'<div class="damlib-explorer" data-frames="{escape(self.name)}" role="group" '
            f'aria-label="Explorer"><div class="damlib-controls">{"".join(rows)}</div>'
            f"{self._inline_picture()}</div>"
        )

    def _ipython_display_(self) -> None:
        folder = frames_folder()
        display(HTML(self.write_frames(folder)) if folder else self.widget())


def kernel_only(make_widget: Callable[[], widgets.Widget], note: str) -> widgets.Widget | HTML:
    """Return a widget that needs a kernel or, on the static site, a note that says so.

    Parameters
    ----------
    make_widget : callable
        Takes no arguments and returns the widget. The site's build does not call it.
    note : str
        What the site shows in its place.

    Examples
    --------
    >>> from ipywidgets import Button
    >>> kernel_only(lambda: Button(description="Run"), "This needs a kernel.").description
    'Run'
    """
    if frames_folder():
        return HTML(f'<p class="damlib-kernel-only">{escape(note)}</p>')
    return make_widget()
